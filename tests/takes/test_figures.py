"""A take's figures, against cases worked out by hand."""

import math
import re
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.audio import load_sound
from cinder.physics import Box
from cinder.project import Entity, Limit, Mover, describe_fields, example_names, load_example, set_value
from cinder.sim import TICK, Edit, Grab
from cinder.takes import Metrics, Sweep, Trial, replay
from tests.support.scenes import KINEMATIC, STATIC, crate, playground, scene
from tests.support.takes import course_of, recorded

AHEAD, REST = {"move_y": 1}, {}
HEIGHT, BRAKING = "player.character.jump_height", "player.character.braking"
FIELD = scene(
    player__character__run_speed=6,
    player__character__acceleration=12,
    player__character__braking=9,
    player__character__jump_height=2,
    player__character__time_to_apex=0.5,
    player__character__fall_multiplier=4,
)
LAP = [(5, REST), (60, AHEAD), (60, AHEAD | {"jump": 1}), (10, AHEAD), (60, REST)]


@pytest.fixture(scope="module")
def lap():
    return recorded(FIELD, *LAP)[0]


def test_a_run_a_jump_and_a_stop(lap):
    figures = replay(FIELD, lap).metrics
    assert (figures.jump_height, figures.top_speed, figures.time_to_top_speed) == (2, 6, 6 / 12)
    # Half a second up. Under four times the gravity it comes down in half of that.
    assert figures.air_time == pytest.approx(0.75, abs=TICK * 1.1)
    assert figures.air_distance == pytest.approx(6 * figures.air_time, abs=0.005)
    # v² / 2a, less the half tick by which a speed that changes at the start of each tick is ahead.
    assert figures.stopping_distance == pytest.approx(6**2 / (2 * 9) - 6 * TICK / 2, abs=0.002)


def test_standing_still_has_no_stop_and_no_sound():
    figures = replay(FIELD, recorded(FIELD, (30, REST))[0]).metrics
    assert (figures.jump_height, figures.top_speed, figures.footsteps, figures.peak_level) == (0, 0, 0, -120)
    assert (figures.time_to_top_speed, figures.stopping_distance) == (None, None)


def test_a_jump_is_measured_from_take_off_and_the_highest_counts():
    ledge = Entity(id="ledge", position=(0, 1.5, 0), shape=Box((1, 1.5, 1)), body=STATIC)
    project = scene(ledge, player__position=(0, 3, 0))
    take, _ = recorded(
        project, (5, REST), (2, {"jump": 1}), (60, REST), (90, AHEAD | {"jump": 1}), (20, REST)
    )
    figures = replay(project, take).metrics
    fall = math.sqrt(2 * (3 + 1.2) / (1.4 * 2 * 1.2 / 0.42**2))
    assert (figures.jump_height, figures.air_time) == (1.2, pytest.approx(0.42 + fall, abs=TICK * 1.1))


def test_riding_a_platform_is_no_speed_and_a_stop_cut_short_is_no_stop():
    mover = Mover(travel=(40, 0, 0), period=8, eased=False)
    project = scene(
        Entity(id="tram", shape=Box((30, 0.1, 30)), body=KINEMATIC, mover=mover), player__position=(0, 0.1, 0)
    )
    take, _ = recorded(project, (20, REST), (30, AHEAD), (3, REST), (30, AHEAD | {"walk": 1}), (20, REST))
    figures = replay(project, take).metrics
    assert figures.top_speed == pytest.approx(4, abs=0.01)
    assert figures.stopping_distance == pytest.approx(1.5**2 / 60 - 1.5 * TICK / 2, abs=0.003)


def test_a_stop_that_a_wall_ends_is_no_stop():
    # It lets go 4.55 m along, and would stop within 2 m more.
    wall = Entity(id="wall", position=(0, 1, -6), shape=Box((3, 1, 0.2)), body=STATIC)
    project = scene(wall, player__character__run_speed=6, player__character__acceleration=12)
    take, _ = recorded(project, (5, REST), (60, AHEAD), (60, REST))
    hard, soft = (replay(project, take, {BRAKING: each}).metrics.stopping_distance for each in (36, 9))
    assert hard == pytest.approx(6**2 / (2 * 36) - 6 * TICK / 2, abs=0.002)
    assert soft is None


def test_footsteps_and_impacts_are_counted_apart_whether_or_not_they_sound():
    project = scene(crate("loud", (5, 1, 0)), crate("mute", (-5, 1, 0), material=None))
    take, _ = recorded(project, (10, REST), (60, {"jump": 1}), (40, REST))
    figures = replay(project, take).metrics
    assert (figures.footsteps, figures.impacts_played, figures.impacts_dropped) == (1, 1, 1)
    figures = replay(project, take, {"audio.routes": ()}).metrics
    assert (figures.footsteps, figures.impacts_played, figures.impacts_dropped) == (1, 0, 2)


def test_the_peak_is_that_of_the_saved_mix_and_follows_a_fader(lap, tmp_path):
    loud = replay(FIELD, lap, wav=tmp_path / "mix.wav")
    with wave.open(str(tmp_path / "mix.wav")) as file:
        assert (file.getnframes(), file.getframerate()) == (lap.ticks * 800, 48_000)
    peak = np.abs(load_sound(tmp_path / "mix.wav").samples()).max()
    assert loud.metrics.peak_level == pytest.approx(20 * math.log10(peak), abs=0.01)
    soft = replay(FIELD, lap, {"audio.mixer.buses.footsteps.volume_db": -6})
    assert soft.metrics.peak_level == pytest.approx(loud.metrics.peak_level - 6, abs=0.01)
    assert soft.state_hash == loud.state_hash


def test_a_set_value_wins_over_a_logged_edit_of_it_and_other_edits_still_play():
    edited = set_value(set_value(FIELD.document, HEIGHT, 3), "player.character.run_speed", 8)
    take, expected = recorded(FIELD, (5, REST), Edit(edited), *LAP)
    assert (replay(FIELD, take).metrics.jump_height, replay(FIELD, take).state_hash) == (3, expected)
    for values, height in (({HEIGHT: 2}, 2), ({HEIGHT: 1}, 1), (set_value(FIELD.document, HEIGHT, 1), 1)):
        result = replay(FIELD, take, values)
        assert (result.metrics.jump_height, result.metrics.top_speed, result.warnings) == (height, 8, ())


def test_an_edit_that_the_project_kept_is_not_there_before_its_time():
    edited = replace(FIELD.document, entities=(*FIELD.document.entities, crate("new", (3, 9, 0))))
    take, expected = recorded(FIELD, (40, REST), Edit(edited), (20, REST))
    kept = replace(FIELD, document=edited)
    assert replay(kept, take).state_hash == expected
    assert replay(replace(kept, document=set_value(edited, "seed", 3)), take).warnings == ()


def test_a_command_whose_entity_has_gone_is_left_out_with_one_warning():
    project = scene(crate("box", (0, 0.25, -2)))
    grab = Grab("box", (0, 0, 0), (0, 2, -2))
    result = replay(scene(), recorded(project, grab, (5, REST), grab, (5, AHEAD))[0])
    assert [('no entity "box"' in each) for each in result.warnings] == [True]
    assert result.path[-1][2] < 0


@pytest.mark.parametrize("name", [name for name in example_names() if name != "moves"])
def test_every_course_has_a_full_jump_a_sprint_and_a_stop(name):
    project = load_example(name)
    result = replay(project, course_of(project))
    figures = result.metrics
    assert (result.ticks >= 600, figures.jump_height, figures.top_speed, result.warnings) == (
        True,
        1.2,
        6.5,
        (),
    )
    assert all(limit.allows(getattr(figures, limit.figure)) for limit in project.document.limits)
    assert figures.stopping_distance == pytest.approx(6.5**2 / 60 - 6.5 * TICK / 2, abs=0.002)


def test_the_playground_course_climbs_the_stairs_and_knocks_the_crates_over():
    result = replay(playground(), course_of(playground()))
    on_stairs = {round(y, 1) for x, y, z in result.path if x < -3 and -12 < z < -9}
    assert on_stairs >= {0.2, 0.4, 0.6, 0.8, 1.0, 1.2}
    assert result.metrics.impacts_played >= 3


def test_a_sweep_follows_the_formula_and_notes_what_will_not_do(lap):
    with ThreadPoolExecutor(2) as pool:
        sweep = Sweep(pool, FIELD, lap, BRAKING, [18, -1, 36], {"player.character.run_speed": 3})
        found = {braking: each.stopping_distance for braking, each in sweep.results().items()}
        assert found == pytest.approx({each: 9 / (2 * each) - 3 * TICK / 2 for each in (18, 36)}, abs=0.002)
        assert (sweep.progress, list(sweep.problems), "braking" in sweep.problems[-1]) == (1, [-1], True)
        with pytest.raises(cinder.BadValueError, match="jump_height"):
            Trial(pool, FIELD, lap, {"player.character.jump_hieght": 1}).result()


def test_a_ghost_stands_where_the_path_goes(lap, make_sim):
    with ThreadPoolExecutor(1) as pool:
        result = Trial(pool, FIELD, lap, set_value(FIELD.document, HEIGHT, 1), ghost=True).result()
    sim = make_sim(FIELD)
    between = np.mean(result.path[80:82], axis=0)
    assert result.ghost(sim, 80.5).transform[:3, 3] == pytest.approx(between, abs=1e-4)
    assert max(y for _, y, _ in result.path) == pytest.approx(1, abs=0.002)
    assert replay(FIELD, lap).ghost(sim, 0) is None


def test_a_limit_can_name_every_figure():
    limits = tuple(Limit(take="a", figure=name, min=0) for name in Metrics.__struct_fields__)
    assert set_value(FIELD.document, "limits", limits).limits == limits


def test_the_manual_lists_the_figures_as_the_schema_has_them():
    page = (Path(__file__).parents[2] / "docs" / "takes.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| ?(\S*) \| ([^|]*) \|$", page, re.MULTILINE)
    assert rows == [(field.name, field.unit, field.help) for field in describe_fields(Metrics)]
