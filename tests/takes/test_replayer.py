"""A warm replay gives just what a cold one does, and each jump, start, stop and turn has its figures."""

import math
import random

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.project import Character, Entity, load_example, set_value
from cinder.sim import TICK, Despawn, Edit
from cinder.takes import Replayer, replay
from cinder.takes._resuming import _ALWAYS, _ONCE_STARTED, _ONLY_IN_THE_AIR, _ONLY_WITH
from tests.support.moves import ALL, DOUBLE_JUMP, block
from tests.support.scenes import crate, playground, scene
from tests.support.takes import course_of, played

CHARACTER = "player.character."
SILENT = dict.fromkeys(("impacts_played", "impacts_dropped", "peak_level"))


def assert_as_cold(trace, project, take, values):
    cold = replay(project, take, values)
    assert (trace.state_hash, trace.warnings) == (cold.state_hash, cold.warnings)
    assert (trace.metrics, trace.episodes) == (replace(cold.metrics, **SILENT), cold.episodes)
    assert trace.position.tolist() == list(map(list, cold.path))


@pytest.fixture(scope="module")
def varied():
    """Each setting is first used well into it, and then used again."""
    project = scene(
        crate("crate", (0, 0.25, -9)), block("step", (-9, 0, -40), (9, 0.3, -14)), player__moves=ALL
    )
    go, script = {"move_y": 1}, [(35, {})]
    for extra in (
        "walk",
        "sprint",
        "slide",
        "jump",
        "dash",
        "jump",
        "glide",
        "crouch",
        "punch",
        "jump",
        "pound",
    ):
        script += [(14, {**go, extra: 1}), (8, go)]
    return project, played(project, *script, (40, {}))


def test_any_setting_that_it_would_resume_for_gives_the_cold_result(varied):
    project, take = varied
    settings = project.document.player.character
    changes = [
        {CHARACTER + name: getattr(settings, name) * 0.8}
        for name in sorted([*_ONLY_IN_THE_AIR, *_ONLY_WITH, *_ALWAYS])
    ]
    wild = {"curve": (1, 3), "hit": None, "fall_speed": 3.0, "speed": 2.0}
    changes += [{f"player.moves.dash.{name}": wild.get(name, 0.3)} for name in sorted(_ONCE_STARTED)]
    changes += [{"player.moves.punch.hit.push": 9}, {"player.moves.dash.min_speed": 9}]
    with Replayer(project, take) as replayer:
        replayer.run()
        resumed = set()
        for values in changes:
            trace = replayer.run(values)
            resumed.add(trace.resumed_at)
            with Replayer(project, take) as fresh:
                cold = fresh.run(values)
            assert (trace.state_hash, trace.metrics) == (cold.state_hash, cold.metrics), values
    assert {0, 30, 60, 120, 210} <= resumed


@pytest.mark.parametrize("seed", range(2))
def test_any_run_may_follow_any_other(seed):
    project, rng = playground(), random.Random(seed)
    take = course_of(project).trimmed(330)
    choices = [
        {CHARACTER + "jump_height": 0.7},
        {CHARACTER + "radius": 0.4, CHARACTER + "sprint_speed": 5},
        {"entities.ground.position": (0, -0.6, 0)},
        {"player.scale": 1.2},
        {},
    ]
    with Replayer(project, take) as replayer:
        for values in rng.sample(choices, len(choices)):
            assert_as_cold(replayer.run(values), project, take, values)


def test_it_skips_the_ticks_before_the_first_jump_unless_another_character_may_jump_sooner():
    script, values = ((100, {"move_y": 1}), (60, {"jump": 1})), {CHARACTER + "jump_height": 2}
    for others, expected in (
        ((), 90),
        ((Entity(id="dropped", position=(3, 5, 0), character=Character()),), 0),
    ):
        project = scene(*others)
        take = played(project, *script)
        with Replayer(project, take) as replayer:
            replayer.run()
            trace = replayer.run(values)
        assert trace.resumed_at == expected
        assert_as_cold(trace, project, take, values)


def test_it_does_not_skip_a_logged_edit_or_a_command_that_fails():
    project = scene(crate("crate", (5, 0.25, 0)))
    edit = Edit(set_value(project.document, CHARACTER + "run_speed", 3))
    for command, present in ((edit, project), (Despawn("crate"), scene())):
        take = played(project, (40, {"move_y": 1}), command, (60, {"move_y": 1}), (60, {"jump": 1}))
        with Replayer(present, take) as replayer:
            replayer.run({CHARACTER + "jump_height": 1})
            trace = replayer.run({CHARACTER + "jump_height": 2})
        assert trace.resumed_at == 30
        assert_as_cold(trace, present, take, {CHARACTER + "jump_height": 2})


def test_the_mix_is_the_same_warm_and_is_rendered_only_when_asked_for():
    project = load_example("impacts")
    take = course_of(project).trimmed(200)
    with Replayer(project, take) as replayer:
        assert replayer.run().metrics.peak_level is None
        assert replayer.run(mix=True).metrics == replay(project, take).metrics


def traced(*script, entities=(), **settings):
    project = scene(*entities, **settings)
    with Replayer(project, played(project, *script)) as replayer:
        return replayer.run()


def test_the_columns_line_up_with_the_ticks():
    trace = traced((10, {}), (30, {"move_y": 1}), (5, {"jump": 1}))
    assert (trace.position.shape, np.flatnonzero(trace.jumped).tolist()) == ((46, 3), [41])
    assert (np.flatnonzero(trace.action("move_y"))[0], np.flatnonzero(trace.speed)[0]) == (11, 11)
    assert (trace.ground[40], trace.ground[41], trace.speed[40]) == (
        "floor",
        None,
        pytest.approx(4, abs=1e-3),
    )


def test_each_jump_start_and_stop_is_measured():
    trace = traced(
        (60, {"jump": 1}),
        (30, {"move_y": 1}),
        (20, {}),
        (40, {"move_y": 1, "sprint": 1}),
        (20, {}),
        (1, {"jump": 1}),
        (50, {}),
    )
    assert [each.name for each in trace.episodes] == ["jump1", "start1", "stop1", "start2", "stop2", "jump2"]
    gravity = 2 * 1.2 / 0.42**2
    tap = (gravity * 0.42 - gravity * TICK) / (
        gravity * 2.2
    )  # its rise after the one tick for which it is held
    expected = {
        "jump1.height": 1.2,
        "jump1.time_to_apex": 0.42,
        "jump2.time_to_apex": TICK + tap,
        "start1.time": math.ceil(4 / 24 / TICK - 1e-6) * TICK,
        "start2.speed": 6.5,
        "stop1.distance": 4**2 / 60 - 4 * TICK / 2,  # it brakes before it moves, in each tick
        "stop2.distance": 6.5**2 / 60 - 6.5 * TICK / 2,
        "stopping_distance": 6.5**2 / 60 - 6.5 * TICK / 2,
    }
    assert {name: trace.figure(name) for name in expected} == pytest.approx(expected, abs=0.002)
    assert trace.figure("jump3.height") is None
    for name, message in (
        ("jump1.speed", 'a jump has no figure "speed"'),
        ("jump_hight", 'Did you mean "jump_height"'),
    ):
        with pytest.raises(cinder.BadValueError, match=message):
            trace.figure(name)


@pytest.mark.parametrize(("turn_rate", "expected"), [(720, 4 / 30 + 4 / 24), (180, 175 / 180)])
def test_a_turn_lasts_until_it_has_both_its_speed_and_its_facing(turn_rate, expected):
    trace = traced((40, {"move_y": 1}), (90, {"move_y": -1}), player__character__turn_rate_degrees=turn_rate)
    assert trace.metrics.time_to_turn == pytest.approx(expected, abs=1.01 * TICK)


@pytest.mark.parametrize("second_press", [20, 32])
def test_a_double_jump_counts_whole(second_press):
    trace = traced((second_press - 1, {"jump": 1}), (1, {}), (90, {"jump": 1}), player__moves=(DOUBLE_JUMP,))
    assert trace.metrics.jump_height == pytest.approx(trace.position[second_press, 1] + 1, abs=0.002)
