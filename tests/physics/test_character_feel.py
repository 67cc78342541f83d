"""Each setting does what its name and its unit say."""

import math

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.physics import CharacterSettings, Ground
from tests.support.worlds import path_of, run, slab, track


def standing(world, **settings):
    slab(world)
    return world.add_character(CharacterSettings(**settings))


def air_time(states, rate=60):
    return sum(state.ground is Ground.AIR for state in states) / rate


@pytest.mark.parametrize("rate", [30, 60, 144, 240])
@pytest.mark.parametrize(("height", "time_to_apex"), [(0.3, 0.2), (1.2, 0.42), (1.6, 0.37), (5, 0.9)])
def test_a_held_jump_reaches_its_height_at_its_time(world, rate, height, time_to_apex):
    hero = standing(world, jump_height=height, time_to_apex=time_to_apex)
    hero.move((2, 0, 0), jump=True)
    states = track(world, hero, 2.5, rate)
    heights = path_of(states)[:, 1]
    assert heights.max() == pytest.approx(height, rel=0.02)
    assert (heights.argmax() + 1) / rate == pytest.approx(time_to_apex, abs=1 / rate)
    assert sum(state.jumped for state in states) == 1, "holding the button does not jump again"
    assert hero.grounded


def test_it_falls_faster_by_the_multiplier(world):
    hero = standing(world, jump_height=2, time_to_apex=0.5, fall_multiplier=4)
    hero.move((0, 0, 0), jump=True)
    states = track(world, hero, 1.5, 240)
    assert air_time(states, 240) == pytest.approx(0.5 + 0.5 / 2, abs=0.01)
    assert max(state.landing_speed for state in states) == pytest.approx(2 * 8, rel=0.02)  # twice take-off


def test_it_falls_no_faster_than_its_limit(world):
    hero = world.add_character(CharacterSettings(max_fall_speed=7))
    run(world, 2)
    assert hero.velocity == pytest.approx((0, -7, 0))


def test_letting_go_early_cuts_the_jump(world):
    hero = standing(world, jump_height=2, time_to_apex=0.5, release_multiplier=3)
    states = track(world, hero, 1, each_step=lambda time: hero.move((0, 0, 0), jump=time < 0.251))
    # By half the time to the apex it has three quarters of the height. The last quarter shrinks to a third.
    assert path_of(states)[:, 1].max() == pytest.approx(1.5 + 0.5 / 3, rel=0.005)


@pytest.mark.parametrize("held", [0.1, math.inf])
@pytest.mark.parametrize("max_fall_speed", [3, 40])
def test_the_drawn_arc_is_the_jump_that_it_makes(world, held, max_fall_speed):
    hero = standing(world, max_fall_speed=max_fall_speed)
    states = track(world, hero, 1.2, 240, lambda time: hero.move((0, 0, 0), jump=time < held + 1e-6))
    drawn = np.interp(np.arange(1, len(states) + 1) / 240, *hero.settings.jump_arc(held))
    assert path_of(states)[:, 1] == pytest.approx(drawn, abs=0.005)


def test_a_ceiling_ends_a_jump_at_once(world):
    hero = standing(world)
    slab(world, y=(2.1, 3))
    hero.move((0, 0, 0), jump=True)
    states = track(world, hero, 1)
    assert path_of(states)[:, 1].max() == pytest.approx(0.3, abs=0.005)
    assert air_time(states) < 0.28


@pytest.mark.parametrize(("late", "works"), [(1, True), (6, True), (8, False)])
def test_coyote_time(world, late, works):
    slab(world, x=(-5, 1))
    hero = world.add_character(CharacterSettings(coyote_time=0.1))
    hero.move((4, 0, 0))
    while hero.grounded:
        world.step()
    run(world, (late - 1) / 60)
    hero.move((4, 0, 0), jump=True)
    world.step()
    assert hero.state.jumped == works


def test_coyote_time_gives_no_second_jump(world):
    hero = standing(world, coyote_time=0.3, jump_buffer=0)
    states = track(
        world, hero, 0.4, each_step=lambda time: hero.move((0, 0, 0), jump=round(time * 60) % 2 == 1)
    )
    assert sum(state.jumped for state in states) == 1


@pytest.mark.parametrize(("early", "works"), [(1, True), (6, True), (8, False)])
def test_the_jump_buffer(world, early, works):
    slab(world)
    hero = world.add_character(CharacterSettings(jump_buffer=0.1), position=(0, 2, 0))
    start = world.snapshot()
    falling_steps = round(air_time(track(world, hero, 1)) * 60) + 1
    world.restore(start)
    run(world, (falling_steps - early) / 60)
    hero.move((0, 0, 0), jump=True)
    assert any(state.jumped for state in track(world, hero, 0.5)) == works


def test_acceleration_and_braking(world):
    hero = standing(world, acceleration=10, braking=25)
    hero.move((3, 0, 4))
    run(world, 0.3, 240)
    assert hero.velocity == pytest.approx((1.8, 0, 2.4), abs=0.01)
    run(world, 0.3, 240)
    start = hero.position
    hero.move((0, 0, 0))
    run(world, 1, 240)
    assert math.dist(start, hero.position) == pytest.approx(5**2 / (2 * 25), rel=0.03)


@pytest.mark.parametrize("share", [0, 0.25, 1])
def test_air_control(world, share):
    hero = world.add_character(CharacterSettings(acceleration=10, air_control=share))
    hero.move((9, 0, 0))
    run(world, 0.5)
    assert hero.velocity[0] == pytest.approx(5 * share, abs=0.01)


def test_it_turns_the_short_way_at_its_rate(world):
    slab(world)
    hero = world.add_character(CharacterSettings(turn_rate_degrees=60), heading=math.radians(170))
    hero.move((1, 0, 0))  # a heading of -90 degrees, which is 100 further on
    run(world, 0.5)
    assert math.degrees(hero.heading) == pytest.approx(-160, abs=0.01)
    run(world, 2)
    assert math.degrees(hero.heading) == pytest.approx(-90, abs=0.01)


def test_settings_change_in_mid_stride(world):
    hero = standing(world)
    slab(world, x=(6, 7), y=(0, 5))
    hero.move((3, 0, 0))
    run(world, 1)
    wider = replace(hero.settings, radius=0.55, height=2.3)
    hero.settings = wider
    assert hero.settings == wider
    states = track(world, hero, 2)
    assert states[0].velocity == pytest.approx((3, 0, 0), abs=0.01)
    assert all(state.ground is Ground.WALKABLE for state in states)
    assert hero.position == pytest.approx((6 - 0.55, 0, 0), abs=0.003)


def test_it_reports_what_it_stands_on(world):
    floor = slab(world)
    hero = world.add_character()
    assert (hero.grounded, hero.ground_body, hero.state.ground_normal) == (
        True,
        floor,
        pytest.approx((0, 1, 0), abs=1e-3),
    )
    world.remove(floor)
    world.step()
    assert (hero.grounded, hero.ground_body, hero.state.ground) == (False, None, Ground.AIR)
