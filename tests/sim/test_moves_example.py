"""The `moves` example: its take finishes the course, and cannot without any one of the presets."""

import math

import pytest

from cinder.fit import move_presets
from cinder.project import load_example
from cinder.sim import TICK, FollowCamera
from cinder.takes import replay
from cinder_app.cli import main
from tests.support.presets import with_player, with_presets
from tests.support.scenes import playground, run
from tests.support.takes import course_of


def closest_to_the_finish(project):
    x, y, z = project.document.scene["finish"].position
    return min(math.dist(place, (x, y - 1, z)) for place in replay(project, course_of(project)).path)


def test_the_take_finishes_and_meets_its_limits(capsys):
    project = load_example("moves")
    assert closest_to_the_finish(project) < 0.5
    assert main(["check", str(project.folder), "--strict"]) == 0
    assert "all 8 limits met" in capsys.readouterr().out


@pytest.mark.parametrize("name", move_presets())
def test_the_take_needs_each_preset(name):
    project = load_example("moves")
    gone = [move.id for move in with_presets(playground(), name).document.player.moves]
    kept = tuple(move for move in project.document.player.moves if move.id not in gone)
    assert closest_to_the_finish(with_player(project, moves=kept)) > 4


def test_the_doors_cannot_be_pushed_open(make_sim):
    sim = make_sim(load_example("moves"))
    x, y, z = sim.body("door left").position
    sim.player.teleport((x + 0.3, y - 1.2, z + 3))
    for _ in range(10):
        run(sim, 1, move_y=1, dash=True)
        run(sim, 59, move_y=1, sprint=True)
    assert sim.player.position[2] > z


def test_a_crouching_walk_does_not_get_out_of_the_cage(make_sim):
    sim = make_sim(load_example("moves"))
    x, _, z = sim.body("lintel").position
    sim.player.teleport((x, 2.5, z + 2))
    run(sim, 300, move_y=1, crouch=True)
    assert sim.player.position[1] < 0


def test_the_camera_follows_a_slide_under_the_wall_and_then_comes_back_up(make_sim):
    sim = make_sim(load_example("moves"))
    x, _, z = sim.body("lintel").position
    sim.player.teleport((x, 2.5, z + 4))
    follow = FollowCamera(sim)
    for _ in range(150):
        run(sim, 1, move_y=1, sprint=True, crouch=z < sim.player.position[2] < z + 2.2)
        camera = follow.follow(sim.player.position, TICK)
        assert math.dist(camera.position, sim.player.position) > 3
    assert sim.player.position[2] < z - 5
    assert camera.pitch == pytest.approx(follow.pitch, abs=0.02)
