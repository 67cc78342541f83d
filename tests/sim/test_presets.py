"""The preset moves, played all together."""

import functools

import pytest
from msgspec.structs import replace

from cinder.physics import Box
from cinder.project import Character, Entity
from tests.support.moves import block, doing
from tests.support.presets import with_presets
from tests.support.scenes import playground, scene

AHEAD = {"move_y": 1}
JUMP, CROUCH, DASH, GLIDE, ATTACK = ({name: 1} for name in ("jump", "crouch", "dash", "glide", "attack"))


@functools.cache
def with_every_preset():
    return with_presets(playground())


@pytest.fixture
def play(make_sim):
    """Plays stretches of input on a floor, and returns the simulation with the moves that it started."""

    def played(*legs, entities=(), start=None):
        project = with_every_preset()
        sim = make_sim(
            replace(project, document=replace(project.document, entities=scene(*entities).document.entities))
        )
        if start:
            sim.player.teleport(start)
        results = [sim.step(held) for ticks, held in ((2, {}), *legs) for _ in range(ticks)]
        return sim, [each.move for result in results for each in result.moves if each.outcome == "started"]

    return played


def test_a_dash_from_rest_ends_its_distance_ahead(play):
    sim, started = play((1, DASH), (60, {}))
    assert (started, sim.player.position) == (["dash"], pytest.approx((0, 0, -4), abs=0.02))


def test_a_double_jump_and_a_dash_each_work_once_in_a_flight(play):
    taps = [(3, JUMP), (3, {}), (3, DASH), (3, {})] * 8
    assert play((3, {}), *taps, start=(0, 30, 0))[1] == ["double_jump", "dash"]


def test_a_held_glide_lets_a_dash_and_a_double_jump_through_and_then_goes_on(play):
    sim, started = play(
        (10, GLIDE), (1, GLIDE | DASH), (30, GLIDE), (1, GLIDE | JUMP), (60, GLIDE), start=(0, 9, 0)
    )
    assert started == ["glide", "dash", "glide", "double_jump", "glide"]
    assert sim.player.position[2] == pytest.approx(-4, abs=0.05)
    assert sim.player.velocity[1] == pytest.approx(-1.3, abs=0.01)


def test_crouch_slides_at_a_run_pounds_in_the_air_and_otherwise_only_crouches(play):
    assert play((40, AHEAD), (60, AHEAD | CROUCH))[1] == ["slide"]
    assert play((40, AHEAD | {"walk": 1}), (60, AHEAD | CROUCH))[1] == []
    sim, started = play((40, AHEAD), (20, AHEAD | JUMP), (1, AHEAD | CROUCH))
    over = sim.player.position[2]
    while doing(sim):
        sim.step(AHEAD)
    assert (started, sim.player.position[2]) == (["ground_pound"], pytest.approx(over, abs=0.02))


def test_a_jump_cuts_a_slide_short(play):
    sim, _ = play((40, AHEAD), (15, AHEAD | CROUCH), (10, AHEAD | JUMP))
    assert (doing(sim), sim.player.position[1] > 0.5) == ([], True)


def test_the_mantle_comes_before_the_wall_slide_and_leaves_a_ledge_that_a_jump_clears(play):
    def at_a_ledge(height):
        ledge = block("ledge", (-5, 0, -30), (5, height, -1))
        sim, started = play((30, AHEAD), (100, AHEAD | JUMP), entities=[ledge])
        return started, round(sim.player.position[1], 2)

    assert at_a_ledge(0.9) == ([], 0.9)
    assert at_a_ledge(3) == (["mantle"], 3)
    assert at_a_ledge(3.4) == (["wall_slide"], 0)


@pytest.mark.parametrize("ticks_apart", [6, 12, 18, 25])
def test_three_presses_make_the_combo_at_any_likely_pace_and_each_blow_lands(play, ticks_apart):
    rival = Entity(id="rival", position=(0, 0, -0.9), character=Character())
    presses = [(2, ATTACK), (ticks_apart - 2, {})] * (3 if ticks_apart > 12 else 36 // ticks_apart)
    sim, started = play(*presses, (60, {}), entities=[rival])
    assert started[:3] == ["attack", "attack_2", "attack_3"]
    assert sim.character("rival").position[2] < -4


def test_an_attack_does_not_slow_a_run(play):
    sim, started = play((40, AHEAD), (10, AHEAD | ATTACK))
    assert (started, sim.player.position) == (["attack"], play((50, AHEAD))[0].player.position)


def test_a_blow_reaches_a_crate_on_the_ground(play):
    crate = Entity(id="crate", position=(0, 0.3, -0.9), shape=Box((0.3, 0.3, 0.3)))
    sim, _ = play((2, ATTACK), (40, {}), entities=[crate])
    assert sim.body("crate").position[2] < -1.2


def kicks_up(play, walls, stick):
    """Kicks off each wall that it touches and dashes along `stick`. Returns the height of each kick."""
    sim, _ = play(entities=walls, start=(0, 50, -0.69))
    heights, since = [], 99
    for tick in range(240):
        touches = abs(sim.player.position[2]) > 0.65 and sim.player.position[2] < 0.75
        held = {
            "move_y": stick(len(heights)),
            "jump": touches and since > 20 and tick % 2,
            "dash": since == 15,
        }
        since += 1
        if any((each.move, each.outcome) == ("wall_jump", "started") for each in sim.step(held).moves):
            heights, since = [*heights, sim.player.position[1] - 50], 0
    return heights


def test_wall_jumps_climb_between_two_walls_and_not_up_one(play):
    near, far = block("near", (-9, 0, -2), (9, 99, -1)), block("far", (-9, 0, 1), (9, 99, 2))
    alone = kicks_up(play, [near], lambda _: 1)
    assert (len(alone) > 1, max(alone)) == (True, alone[0])
    assert kicks_up(play, [near, far], lambda kicks: (-1) ** kicks)[-1] > 5
