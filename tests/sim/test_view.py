"""What is drawn of a simulation, and from where."""

from functools import partial

import numpy as np
import pytest

from cinder import BadValueError
from cinder.input import InputState
from cinder.physics import (
    BodySettings,
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    HeightField,
    Part,
    Sphere,
)
from cinder.project import Entity, load_example
from cinder.sim import TICK, Camera, FollowCamera, Overlays, Spawn, build_render_scene
from tests.support.scenes import STATIC, crate, run, scene


def drawn_centres(render_scene):
    return np.concatenate([batch.transforms[:, :, 3] for batch in render_scene.batches])


def test_drawing_blends_the_last_two_poses_even_when_a_body_has_just_come(make_sim):
    sim = make_sim(scene(crate("a", (3, 9, 0))))
    run(sim, 30, move_y=1)
    crate_before, player_before = sim.body("a").position, sim.player.position
    sim.submit(Spawn(crate("b", (7, 9, 0))))
    sim.step({"move_y": 1})
    drawn = build_render_scene(sim, alpha=0.25)
    _, a, b = drawn_centres(drawn)
    assert a == pytest.approx(0.75 * np.array(crate_before) + 0.25 * np.array(sim.body("a").position))
    assert b == pytest.approx(0.75 * np.array((7, 9, 0)) + 0.25 * np.array(sim.body("b").position))
    assert drawn.player_position[2] == pytest.approx(player_before[2] - 4 * TICK / 4, abs=1e-4)


def test_the_model_faces_the_way_that_the_player_goes(make_sim):
    sim = make_sim(scene())
    run(sim, 30, move_x=1)
    (model,) = build_render_scene(sim).models
    assert model.transform[:3, :3] @ (0, 0, 1) == pytest.approx((1, 0, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("shape", "volume"),
    [
        (Box((1, 2, 3)), 48),
        (Sphere(2), 4 / 3 * np.pi * 8),
        (Cylinder(1, 3), 3 * np.pi),
        (Capsule(1, 5), 3 * np.pi + 4 / 3 * np.pi),
        (ConvexHull(((0, 0, 0), (3, 0, 0), (0, 2, 0), (0, 0, 1), (0.1, 0.1, 0.1))), 1),
        (Compound((Part(Box((1, 1, 1)), (5, 0, 0)), Part(Box((1, 1, 2)), (0, 4, 0), (0, 1, 0, 1)))), 24),
    ],
)
def test_each_shape_is_drawn_at_its_size_and_facing_outward(make_sim, shape, volume):
    sim = make_sim(
        scene(floor=Entity(id="it", position=(0, 20, 0), angles=(10, 20, 30), shape=shape, body=STATIC))
    )
    total = 0
    for batch in build_render_scene(sim).batches:
        for transform in batch.transforms:
            corners = (batch.geometry.positions @ transform[:, :3].T)[batch.geometry.triangles]
            total += np.linalg.det(corners).sum() / 6
    assert total == pytest.approx(volume, rel=0.03)


def test_terrain_is_drawn_where_it_collides(make_sim):
    terrain = Entity(id="it", shape=HeightField(((0, 0, 0), (0, 1, 3)), spacing=2), body=STATIC)
    (batch,) = build_render_scene(make_sim(scene(floor=terrain))).batches
    points = batch.geometry.positions
    assert points[points[:, 1].argmax()] == pytest.approx((2, 3, 1), abs=0.02)


def test_each_overlay_marks_its_own_thing(make_sim):
    sim = make_sim(scene(crate("a", (3, 0.25, 0))))
    run(sim, 60)

    def ends(**overlay):
        lines = build_render_scene(sim, overlays=Overlays(**overlay)).lines
        return None if lines is None else lines[..., :3].reshape(-1, 3)

    assert ends() is None
    assert ends(ground_normal=True)[:2] == pytest.approx(np.array([(0, 0, 0), (0, 1, 0)]), abs=1e-3)
    assert np.abs(ends(contacts=True) - (3, 0, 0)).max() < 0.3
    assert ends(colliders=True)[:, 1].max() == pytest.approx(1.8, abs=1e-3)
    jointed = make_sim(load_example("joints"))
    points = build_render_scene(jointed, overlays=Overlays(joints=True)).lines[..., :3].reshape(-1, 3)
    for joint in jointed.physics.joints():
        assert np.linalg.norm(points - joint.anchors[0], axis=1).min() < 1e-5


def test_a_camera_ray_projects_back_to_its_place_in_the_picture():
    camera = Camera(position=(1, 2, 3), heading=0.7, pitch=0.3)
    clip = camera.view_projection(1.5) @ (*(camera.position + 9 * camera.ray(0.4, -0.6, 1.5)), 1)
    assert clip[:2] / clip[3] == pytest.approx((0.4, -0.6))
    assert Camera(position=(0, 0, 0), pitch=np.pi / 2).ray(0, 0, 1) == pytest.approx((0, -1, 0))


@pytest.mark.parametrize(("body", "blocks"), [(STATIC, True), (BodySettings(), False)])
def test_the_camera_stays_this_side_of_a_wall_but_ignores_props(make_sim, body, blocks):
    sim = make_sim(scene(Entity(id="wall", position=(0, 2, 2.1), shape=Box((5, 2, 0.1)), body=body)))
    camera = FollowCamera(sim).follow(sim.player.position, TICK)
    assert (camera.position[2] < 2 - 0.15) == blocks


@pytest.mark.parametrize("pitch", [-0.4, 0.2, 1])
def test_backed_against_a_wall_the_camera_rises_instead_of_entering_the_character(make_sim, pitch):
    sim = make_sim(scene(Entity(id="wall", position=(0, 5, 6.1), shape=Box((5, 5, 0.1)), body=STATIC)))
    follow, eyes = FollowCamera(sim), []
    follow.pitch = pitch
    for tick in range(420):  # into the wall, and away again
        sim.step({"move_y": -1 if tick < 150 else 1})
        camera = follow.follow(sim.player.position, TICK)
        eyes.append(camera.position)
        assert np.linalg.norm(np.subtract(camera.position, sim.player.position) - (0, 1.6, 0)) > 0.9
        assert camera.position[2] < 6 - 0.15
    assert eyes[149][1] > 2.7
    assert camera.pitch == pytest.approx(pitch, abs=1e-3)


def test_the_camera_is_never_inside_the_course_whichever_way_it_looks(sim):
    follow = FollowCamera(sim)
    sim.player.teleport((-3, 0, 5.5))
    for tick in range(260):  # crouching, under the low roof and out of its far side
        sim.step({"move_x": -1, "crouch": True})
        follow.turn(0.11, 0.09 * np.cos(tick / 9))
        eye = follow.follow(sim.player.position, TICK).position
        chest = np.add(sim.player.position, (0, 0.6, 0))
        assert not sim.physics.overlap_shape(Sphere(0.12), eye, dynamic=False, ignore=sim.player)
        assert np.linalg.norm(eye - chest) < 6
    assert sim.player.position[0] < -7.5


@pytest.mark.parametrize("bad", [float("nan"), -float("inf"), "1", None])
def test_a_bad_number_is_refused_and_leaves_the_camera_as_it_was(sim, bad):
    follow, untouched = FollowCamera(sim), FollowCamera(sim)
    feet, controls = sim.player.position, InputState(sim.project.document.bindings)
    assert follow.follow(feet, TICK) == untouched.follow(feet, TICK)
    for misuse in (
        lambda: follow.turn(bad, 0.1),
        lambda: follow.turn(0.1, bad),
        lambda: follow.zoom_in(float("nan")),
        lambda: follow.look(controls, bad),
        lambda: follow.follow((0, bad, 0), TICK),
        lambda: follow.follow((1, 0, 0), bad),
        lambda: follow.follow((1, 0, 0), -1000),
        *(partial(setattr, follow, name, bad) for name in ("heading", "pitch", "zoom")),
    ):
        with pytest.raises(BadValueError, match="must be"):
            misuse()
        assert follow.follow(feet, TICK) == untouched.follow(feet, TICK)
