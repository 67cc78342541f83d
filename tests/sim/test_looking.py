"""A head that looks where it is told."""

import types

import numpy as np
import pytest

import cinder
from cinder.project import Character, Entity
from cinder.sim import Despawn, Grab, LookAt, Reset
from cinder.takes import replay
from tests.support.poses import head_of, joints
from tests.support.scenes import crate, run, scene
from tests.support.takes import recorded


def gaze(sim, row=0):
    """Degrees to the left of -Z, and up. The mannequin's face is along its +Z."""
    x, y, z = head_of(sim, row)[:, 2]
    return np.degrees([np.arctan2(-x, -z), np.arcsin(y)])


def at(yaw, pitch, distance=30):
    yaw, pitch = np.radians([yaw, pitch])
    way = np.array([-np.sin(yaw) * np.cos(pitch), np.sin(pitch), -np.cos(yaw) * np.cos(pitch)])
    return tuple((way * distance + (0, 1.6, 0)).tolist())


@pytest.mark.parametrize(
    ("told", "settings", "seen"),
    [
        ((40, 20), {}, (40, 20)),
        ((-55, -30), {}, (-55, -30)),
        ((120, 70), {}, (70, 40)),
        ((120, 0), {"yaw_degrees": 30}, (30, 0)),
        ((60, 0), {"strength": 0.5}, (30, 0)),
        ((60, 0), {"enabled": False}, (0, 0)),
        ((175, 0), {}, (0, 0)),
    ],
)
def test_it_faces_the_point_within_its_limits(make_sim, told, settings, seen):
    sim = make_sim(scene(**{f"player__look__{key}": value for key, value in settings.items()}))
    sim.submit(LookAt(at(*told)))
    run(sim, 50)
    assert gaze(sim) == pytest.approx(seen, abs=0.3 if not settings and any(seen) else 2.5)


def test_it_turns_smoothly_and_comes_back_and_nothing_below_the_neck_moves(make_sim):
    sim, plain = make_sim(scene()), make_sim(scene())
    commands, yaws = {5: LookAt(at(70, 0)), 35: LookAt(at(-70, 0)), 70: LookAt()}, []
    for tick in range(100):
        if tick in commands:
            sim.submit(commands[tick])
        sim.step({}), plain.step({})
        yaws.append(gaze(sim)[0])
        assert joints(sim, "LeftHand", "Neck") == pytest.approx(joints(plain, "LeftHand", "Neck"), abs=1e-5)
    assert (yaws[34], yaws[69]) == pytest.approx((70, -70), abs=1)
    assert np.abs(np.diff(yaws)).max() < 14
    assert sim.state_hash() == plain.state_hash()


def test_it_follows_an_entity_until_that_goes_and_a_reset_frees_it(make_sim):
    sim = make_sim(scene(crate("box", (-2, 0.25, -2))))
    sim.submit(LookAt(entity="box"))
    run(sim, 40)
    assert gaze(sim) == pytest.approx((45, -26), abs=1.5)
    sim.body("box").teleport((2, 0.25, -2))
    run(sim, 40)
    assert gaze(sim)[0] == pytest.approx(-45, abs=1.5)
    snapshot = sim.snapshot()
    for command in (Despawn("box"), Reset()):
        sim.restore(snapshot)
        sim.submit(command)
        run(sim, 30)
        assert abs(gaze(sim)[0]) < 3


def test_untold_they_glance_at_whoever_is_near_and_the_player_watches_what_is_held(make_sim):
    near, far = (
        Entity(id=f"{x}", position=(x, 0, -2), angles=(0, 180, 0), character=Character()) for x in (2, -4)
    )
    sim = make_sim(scene(near, far, crate("box", (0, 0.25, 3))))
    run(sim, 40)
    assert [gaze(sim, 0)[0], gaze(sim, 1)[0], abs(gaze(sim, 2)[0])] == pytest.approx([-45, 135, 180], abs=2.5)
    sim.submit(Grab("box", (0, 0, 0), at(30, 0, 3)))
    sim.submit(LookAt(at_player=True, id="-4"))
    run(sim, 40)
    assert [gaze(sim, 0)[0], gaze(sim, 2)[0]] == pytest.approx([30, -116.6], abs=1.5)


def test_rules_tell_it_too_and_a_take_repeats_the_command(make_sim):
    rules = types.ModuleType("rules")
    rules.before_move = lambda game, *_: game.player.look_at(at(50, 0))
    with cinder.Simulation(scene(), rules=rules, check_rules=True, workers=0) as sim:
        run(sim, 30)
        assert gaze(sim)[0] == pytest.approx(50, abs=0.5)
    take, ended = recorded(scene(), (5, {}), LookAt(at(50, 10)), (20, {}))
    assert replay(scene(), take).state_hash == ended != recorded(scene(), (25, {}))[1]


def test_a_bad_target_is_refused(make_sim):
    sim = make_sim(scene())
    for command, words in ((LookAt(entity="flor"), "floor"), (LookAt(id="nobody"), "no character")):
        sim.submit(command)
        with pytest.raises(cinder.CinderError, match=words):
            sim.step({})
    with pytest.raises(cinder.CinderError, match="only one"):
        LookAt((0, 0, 0), "floor")
