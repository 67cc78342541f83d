"""What a move's hit volume strikes, and how."""

import types

import numpy as np
import pytest
from msgspec import Struct
from msgspec.structs import replace

import cinder
from cinder.physics import BodySettings
from cinder.project import Character, Entity, HitVolume, Move
from cinder.sim import Teleport
from tests.support.moves import DASH, POUND, PUNCH, block, doing, playing, said
from tests.support.scenes import crate, run, scene

DUMMY = Entity(id="dummy", position=(0, 0, -1), character=Character())


def floating(id, position, mass=10):
    return crate(id, position, body=BodySettings(mass=mass, gravity_scale=0, linear_damping=0))


def hits(results):
    return [(tick, hit.attacker, hit.target) for tick, each in enumerate(results) for hit in each.hits]


@pytest.mark.parametrize(("mass", "speed"), [(1, 5), (70, 5), (350, 1)])
def test_a_body_is_struck_once_and_what_is_heavier_than_the_attacker_moves_less(mass, speed):
    with playing([PUNCH], floating("bag", (0, 1, -1), mass), floating("behind", (0, 1, 1))) as sim:
        assert hits(run(sim, 30, punch=1)) == [(6, None, "bag")]
        assert sim.body("bag").velocity == pytest.approx((0, 0, -speed), abs=0.001)


def test_the_next_use_strikes_it_again():
    with playing([replace(PUNCH, hit=replace(PUNCH.hit, push=0))], floating("bag", (0, 1, -1))) as sim:
        assert [tick for tick, *_ in hits(run(sim, 30, punch=1) + run(sim, 1) + run(sim, 30, punch=1))] == [
            6,
            37,
        ]


def test_a_thin_wall_shields_what_is_behind_it():
    with playing([PUNCH], floating("bag", (0, 1, -1)), block("pane", (-2, 0, -0.41), (2, 3, -0.4))) as sim:
        assert hits(run(sim, 30, punch=1)) == []


def test_a_volume_rides_on_its_bone():
    punch = replace(PUNCH, hit=HitVolume(bone="LeftHand", offset=(0.1, 0.2, 0.3)))
    with playing([punch], player__heading_degrees=90, player__scale=1.5, player__position=(3, 0, 2)) as sim:
        assert sim.hit_volumes() == []
        run(sim, 8, punch=1)
        transform, pose = sim.player_pose()
        hand = transform @ (*pose.bones[sim.animator.rig.skeleton.find("LeftHand")][:3, 3], 1)
        ((centre, radius),) = sim.hit_volumes()
        # Facing -X, its right is -Z and its back is +X.
        assert (*centre, radius) == pytest.approx((*np.add(hand[:3], (0.3, 0.2, -0.1)), 0.3), abs=1e-4)


def test_a_pound_throws_up_everything_around_it_as_it_lands():
    ring = [crate(f"crate {n}", (1.5 * np.cos(n), 0.25, 1.5 * np.sin(n))) for n in range(6)]
    with playing([POUND], *ring, crate("far", (4, 0.25, 0))) as sim:
        sim.submit(Teleport((0, 3, 0)))
        run(sim, 2)
        while not (result := sim.step({"pound": 1})).hits:
            assert sim.ticks < 100
        assert [hit.target for hit in result.hits] == [each.id for each in ring]
        assert sim.body("crate 0").velocity == pytest.approx((3, 4, 0), abs=0.02)


def test_a_struck_character_is_pushed_loses_its_move_and_its_control_and_reacts():
    wait, flinch = (
        Move(id="wait", action="wait", duration=2),
        Move(id="flinch", trigger="struck", duration=0.2),
    )
    with playing([PUNCH, DASH, wait, flinch], DUMMY) as sim:
        results = [sim.step({"punch": 1}, {"dummy": {"wait": 1}}) for _ in range(8)]
        assert (hits(results), doing(sim, "dummy")) == ([(6, None, "dummy")], ["flinch"])
        assert said(results[-1:]) == ["wait ended: staggered by a hit", "flinch started"]
        results = [sim.step({}, {"dummy": {"dash": 1, "jump": 1, "move_x": 1}}) for _ in range(23)]
        assert "dash refused: staggered by a hit" in said(results)
        # Braking at 30 m/s² from 5 m/s, a tick at a time.
        assert sim.character("dummy").position == pytest.approx((0, 0, -1.375), abs=0.002)
        sim.step({}, {"dummy": {"move_x": 1}})
        assert sim.character("dummy").velocity[0] > 0


def test_rules_start_a_placed_characters_move_and_read_its_hit():
    class State(Struct):
        blows: int = 0

    def before_move(game, settings, state):
        if not game.character("dummy").moves and not state.blows:
            game.character("dummy").start_move("punch")

    def after_physics(game, settings, state):
        state.blows += sum(
            (hit.attacker, hit.move, hit.target) == ("dummy", "punch", None) for hit in game.hits
        )

    rules = types.ModuleType("rules")
    vars(rules).update(State=State, before_move=before_move, after_physics=after_physics)
    project = scene(replace(DUMMY, angles=(0, 180, 0)), player__moves=(PUNCH,))
    with cinder.Simulation(project, rules=rules, check_rules=True) as sim:
        run(sim, 60)
        assert (sim.rules_state.blows, sim.player.position[2]) == (1, pytest.approx(0.375, abs=0.002))
