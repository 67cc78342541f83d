"""The crowd: where it walks, and that it is saved, edited and released with everything else."""

import sys

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.project import load_example, save_project, set_value
from cinder.sim import TICK, Edit, Reset, build_render_scene
from tests.support.scenes import run


def project(**settings):
    example = load_example("crowd")
    crowd = replace(example.document.crowd, **settings)
    return replace(example, document=replace(example.document, crowd=crowd))


def drawn(sim, alpha=1):
    return build_render_scene(sim, alpha).models[-1]


def animators(sim):
    return next(each.live for each in sim.resources() if "animator" in each.kind)


def edit(sim, path, value):
    sim.submit(Edit(set_value(sim.project.document, path, value)))
    sim.step()


def test_hundreds_walk_the_way_that_they_face_and_keep_apart(make_sim):
    sim = make_sim(project())
    for _ in range(4):
        run(sim, 20)
        before, half, now = (drawn(sim, alpha).transform for alpha in (0, 0.5, 1))
        assert now.shape == (300, 4, 4)
        velocity = (now - before)[:, :3, 3] / TICK
        speed = np.linalg.norm(velocity, axis=1, keepdims=True)
        assert 1 < speed.min() < speed.max() < 2
        np.testing.assert_allclose(velocity / speed, half[:, :3, 2], atol=1e-6)
        gaps = np.linalg.norm(now[:, None, :3, 3] - now[:, :3, 3], axis=2) + 9 * np.eye(300)
        assert gaps.min() > 0.7
    assert len(np.unique(drawn(sim).palette.reshape(300, -1), axis=0)) == 300


def test_their_planted_feet_keep_up_with_the_ground(make_sim):
    sim = make_sim(project(count=20))
    part = drawn(sim).model.parts[0]
    sole = np.argmin(part.positions[:, 1] + np.abs(part.positions[:, 2] - 0.05))
    path = []
    for _ in range(70):
        sim.step()
        crowd = drawn(sim)
        point = crowd.palette[:, part.joints[sole, 0]] @ np.append(part.positions[sole], 1)
        path.append(np.einsum("nij,nj->ni", crowd.transform[:, :3, :3], point) + crowd.transform[:, :3, 3])
    speeds = np.linalg.norm(np.diff(path, axis=0), axis=2) / TICK
    assert np.quantile(speeds, 0.2, axis=0).max() < 0.2


def test_no_python_runs_for_each_of_them(make_sim):
    def lines(count):
        sim, seen = make_sim(project(count=count)), []
        sim.step()

        def trace(*_):
            seen.append(1)
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            sim.step()
            build_render_scene(sim, 0.5)
        finally:
            sys.settrace(before)
        return len(seen)

    assert lines(500) <= lines(2) + 20


def test_a_snapshot_brings_it_back_in_any_simulation(make_sim):
    sim, other = make_sim(project(count=30)), make_sim(project(count=7))
    run(sim, 10)
    snapshot = sim.snapshot()
    run(sim, 10)
    expected, state = drawn(sim), sim.state_hash()
    edit(sim, "crowd", None)
    for each in (sim, other):
        each.restore(snapshot)
        run(each, 10)
        assert each.state_hash() == state
        np.testing.assert_array_equal(drawn(each).palette, expected.palette)
        np.testing.assert_array_equal(drawn(each).transform, expected.transform)


def test_it_is_part_of_the_hash(make_sim):
    variants = [{}, {}, {"count": 6}, {"fastest": 3}]
    first, same, *others = (make_sim(project(**{"count": 5, **each})).state_hash() for each in variants)
    assert first == same
    assert first not in others


def test_it_follows_edits_and_resets(make_sim):
    sim = make_sim(project(count=10))
    sim.step()
    start = drawn(sim)
    run(sim, 20)
    sim.submit(Reset())
    sim.step()
    np.testing.assert_array_equal(drawn(sim).palette, start.palette)
    np.testing.assert_array_equal(drawn(sim).transform, start.transform)
    edit(sim, "crowd.count", 25)
    assert (len(drawn(sim, 0.5).transform), animators(sim)) == (25, 26)
    edit(sim, "crowd", None)
    assert (len(build_render_scene(sim, 0.5).models), animators(sim)) == (1, 1)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("crowd.model", "nobody.glb", "nobody.glb"),
        ("crowd.animator.states.0.tree.children.1.clip", "Wlak", 'crowd.animator: .*Did you mean "Walk"'),
        ("crowd.slowest", 9.0, "above fastest"),
        ("crowd.count", 0, "count"),
    ],
)
def test_a_bad_edit_is_refused_and_the_crowd_walks_on(make_sim, path, value, message):
    sim = make_sim(project(count=10))
    state = sim.state_hash()
    with pytest.raises(cinder.CinderError, match=message):
        edit(sim, path, value)
    assert sim.state_hash() == state
    sim.step()
    assert len(drawn(sim).transform) == 10


def test_a_saved_copy_takes_its_model_along(make_sim, tmp_path):
    save_project(project(count=3), tmp_path)
    model = drawn(make_sim(cinder.load_project(tmp_path))).model
    assert model.path.resolve().is_relative_to(tmp_path.resolve())
