"""Going limp, and getting up."""

import numpy as np
import pytest

from cinder.project import set_value
from cinder.sim import TICK, Edit, Reset, build_render_scene
from tests.fit.rigs import KNIGHT, fitted
from tests.support.scenes import run, scene


def joints(sim):
    matrix, pose = sim.player_pose()
    return pose.bones[:, :, 3] @ matrix[:3, :3].T + matrix[:3, 3]


def bodies(sim):
    return next(count.live for count in sim.resources() if count.kind == "bodies")


def test_it_falls_from_its_pose_at_its_speed_and_gets_up_again(make_sim):
    sim = make_sim(scene())
    find, before = sim.animator.rig.skeleton.find, bodies(sim)
    body = [find(name) for name in ("Hips", "Head", "LeftFoot", "RightLowerLeg", "LeftHand")]
    run(sim, 60, move_y=1)
    track = np.array(
        [sim.step({"move_y": tick < 6, "limp": tick == 4}) and joints(sim)[body] for tick in range(420)]
    )
    speeds = np.diff(track, axis=0) / TICK
    assert speeds[6:9, 0, 2] == pytest.approx([-4] * 3, abs=0.6)
    assert np.linalg.norm(speeds, axis=-1).max() < 11
    assert track[:, 1, 1].min() < 0.35
    assert track[..., 1].min() > -0.03
    assert track[-1, 1, 1] > 1.5
    assert track[-1, 0, ::2] == pytest.approx(sim.player.position[::2], abs=0.05)
    assert bodies(sim) == before
    assert sim.physics.layers == sim.project.document.physics.collision


def test_the_skin_follows_the_bodies_and_holding_the_button_stays_down(make_sim, corpus):
    sim = make_sim(scene(player=fitted(corpus / KNIGHT).document.player))
    run(sim, 30, move_y=1)
    run(sim, 340, limp=True)
    drawn = build_render_scene(sim).models[0]
    part = max(drawn.model.parts, key=lambda part: part.positions[:, 1].max())
    rows = drawn.palette[part.joints[:, 0]]
    points = np.einsum("vij,vj->vi", rows[..., :3], part.positions) + rows[..., 3]
    matrix = drawn.transform @ part.transform
    assert (points @ matrix[:3, :3].T + matrix[:3, 3])[:, 1].max() < 1.7  # of 2.5 m


def test_knees_bend_only_one_way(make_sim):
    sim = make_sim(scene())
    find = sim.animator.rig.skeleton.find
    run(sim, 37, move_y=1, sprint=True)
    for _ in range(100):
        sim.step({"limp": True})
        bones = sim.player_pose()[1].bones
        hip, knee, ankle = (bones[find(f"Left{name}"), :, 3] for name in ("UpperLeg", "LowerLeg", "Foot"))
        bend = np.cross(knee - hip, ankle - knee) @ bones[find("LeftUpperLeg"), :, 0]
        assert bend > -0.04


@pytest.mark.parametrize("change", ["reset", "physics.gravity", "player.scale", "close"])
def test_whatever_interrupts_it_leaves_nothing_behind(change, make_sim):
    sim = make_sim(scene())
    before = bodies(sim)
    run(sim, 20, limp=True)
    assert bodies(sim) > before + 10
    if change == "close":
        assert sim.close().clean
        return
    value = (0, -5, 0) if change == "physics.gravity" else 1.2
    sim.submit(Reset() if change == "reset" else Edit(set_value(sim.project.document, change, value)))
    run(sim, 2)
    assert bodies(sim) == before


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_a_player_of_absurd_size_plays_on(scale, make_sim):
    sim = make_sim(scene(player__scale=scale))
    run(sim, 10, move_y=1)
    run(sim, 10, limp=True)
    assert np.isfinite(joints(sim)).all()
