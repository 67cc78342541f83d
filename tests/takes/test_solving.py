"""Solving for values, timing windows, sweeps over two settings, and workers that lack the project's files."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import cinder
from cinder.project import save_project
from cinder.sim import TICK
from cinder.takes import Goal, GridSweep, Trial, replay, solve, suggest_settings, timing_windows
from tests.support.moves import DASH, block
from tests.support.scenes import scene
from tests.support.takes import played

C = "player.character."
LAP = ((30, {"move_y": 1}), (55, {"move_y": 1, "jump": 1}), (20, {}))


@pytest.fixture(scope="module")
def lap():
    return scene(), played(scene(), *LAP)


def want(figure, value=None, **more):
    return Goal(figure=figure, value=value, **more)


def test_it_finds_what_the_formulas_give_and_leaves_the_rest_alone(lap):
    goals = [want("jump_height", 1.6), want("stopping_distance", 0.5), want("time_to_top_speed", 0.3)]
    found = solve(
        *lap,
        goals,
        [C + name for name in ("jump_height", "braking", "acceleration", "sprint_speed", "air_control")],
    )
    values = {path.removeprefix(C): value for path, value in found.values.items()}
    assert (found.met, found.problems, values["sprint_speed"], values["air_control"]) == (True, [], 6.5, 0.4)
    assert (values["jump_height"], values["braking"]) == pytest.approx((1.6, 16 / (1 + 4 * TICK)), rel=0.01)
    assert math.ceil(4 / values["acceleration"] / TICK - 0.02) == 18
    assert replay(*lap, found.values).metrics.stopping_distance == found.results[1].value


def test_a_range_is_met_by_the_least_change_and_by_none_if_it_holds_already(lap):
    assert solve(*lap, [want("jump_height", low=1, high=2)], [C + "jump_height"]).values == {
        C + "jump_height": 1.2
    }
    assert (
        2 <= solve(*lap, [want("jump_height", low=2)], [C + "jump_height"]).values[C + "jump_height"] <= 2.03
    )


def test_it_says_which_goals_conflict_and_which_is_out_of_reach(lap):
    goals = [want("top_speed", 6), want("stopping_distance", 0.1), want("jump_height", 3)]
    found = solve(*lap, goals, {C + "run_speed": None, C + "jump_height": (1, 2)})
    assert [(each.met, each.met_alone) for each in found.results] == [
        (False, True),
        (False, True),
        (False, False),
    ]
    assert "top_speed = 6 can be met alone, but conflicts with stopping_distance = 0.1" in found.problems[0]
    assert found.problems[2].endswith("It came to 2.")
    assert found.problems[3] == f'A wider range may help for "{C}jump_height", which went to its end.'


def gap(far_edge):
    cliffs = block("near", (-3, 4, -3), (3, 5, 3)), block("far", (-3, 4, far_edge - 2), (3, 5, far_edge))
    return scene(*cliffs, player__position=(0, 5, 0))


def test_a_goal_may_be_a_place():
    project = gap(-8)
    take = played(project, (45, {"move_y": 1}), (90, {"move_y": 1, "jump": 1}))
    assert replay(project, take).episodes[-1].ground != "far"
    found = solve(project, take, [Goal(land_on="far")], [C + "time_to_apex"])
    jump = replay(project, take, found.values).episodes[-1]
    assert (found.met, jump.ground, jump.figures["distance"]) == (True, "far", pytest.approx(5.5, abs=0.25))


def test_goals_may_be_in_several_takes_and_the_settings_may_be_left_to_it(lap):
    project = scene(player__moves=(DASH,))
    takes = {"lap": lap[1], "dash": played(project, (20, {"dash": 1}))}
    goals = [want("jump1.time_to_apex", 0.3), want("dash_distance", 2.5, take="dash")]
    assert sorted(suggest_settings(project, takes, goals)) == [
        C + "time_to_apex",
        "player.moves.dash.distance",
    ]
    assert list(solve(project, takes, goals).values.values()) == pytest.approx([0.3, 2.5], rel=0.01)


def test_a_setting_of_the_rules_is_solved_for_their_figure(lap, tmp_path):
    rules = tmp_path / "rules.py"
    rules.write_text(
        "from msgspec import Struct\n"
        "class Settings(Struct, frozen=True):\n    drain: float = 1.0\n"
        "class State(Struct):\n    used: float = 0.0\n"
        "def before_move(game, settings, state):\n    state.used += settings.drain * game.dt\n"
        "def figures(state):\n    return {'used': state.used}\n"
    )
    found = solve(*lap, [want("used", 3)], ["rules.drain"], rules=rules)
    assert found.values == {"rules.drain": pytest.approx(3 / (105 * TICK), rel=0.01)}


def test_it_is_the_same_on_any_executor_and_can_be_cancelled(lap):
    goals, vary = [want("air_time", 1.1), want("air_distance", 3)], [C + "time_to_apex", C + "run_speed"]
    with ThreadPoolExecutor(2) as pool:
        assert solve(*lap, goals, vary, executor=pool) == solve(*lap, goals, vary)
    stop = threading.Event()
    found = solve(*lap, goals, vary, cancel=stop, progress=lambda best: best.runs == 3 and stop.set())
    assert (found.cancelled, found.met, found.runs, list(found.values)) == (True, False, 3, vary)


@pytest.mark.parametrize(
    ("goal", "vary", "message"),
    [
        (want("jump_hieght", 1), [C + "jump_height"], 'Did you mean "jump_height"'),
        (want("jump_height", 1), [C + "jump_hight"], 'Did you mean "jump_height"'),
        (want("jump_height", 1), [C + "stick_to_lifts"], "not a number"),
        (want("jump_height", 1), {C + "jump_height": (30, 40)}, "is empty.*within 0 and 20"),
        (want("jump_height", 1), ["rules.thrust"], "none are running"),
        (want("jump_height", 1, take="other"), [C + "jump_height"], 'no take "other"'),
        (Goal(land_on="flor"), [C + "jump_height"], 'Did you mean "floor"'),
    ],
)
def test_a_solve_that_cannot_be_done_says_why(lap, goal, vary, message):
    with pytest.raises(cinder.BadValueError, match=message):
        solve(*lap, [goal], vary)


@pytest.mark.parametrize("coyote_ticks", [0, 6])
def test_coyote_time_widens_the_window_of_a_jump_by_just_that_much(coyote_ticks):
    project = gap(-5.6)
    take = played(project, (48, {"move_y": 1}), (40, {"move_y": 1, "jump": 1}), (30, {"move_y": 1}))
    (window,) = timing_windows(project, take, {C + "coyote_time": coyote_ticks * TICK}, ticks=20)
    # The last tick that it can jump in is the first that begins with it off the edge, without coyote time.
    walk = replay(project, played(project, (90, {"move_y": 1})))
    leaves = next(tick for tick, (_, y, _) in enumerate(walk.path) if y < 4.9)
    assert (window.jump.ground, window.is_open) == ("far", (False, False))
    assert window.tick + window.late - coyote_ticks in range(leaves - 9, leaves)
    for shift, lands in (
        (-window.early - 1, False),
        (-window.early, True),
        (window.late, True),
        (window.late + 1, False),
    ):
        other = played(
            project, (48 + shift, {"move_y": 1}), (40, {"move_y": 1, "jump": 1}), (60, {"move_y": 1})
        )
        episodes = replay(project, other, {C + "coyote_time": coyote_ticks * TICK}).episodes
        assert any(each.kind == "jump" and each.ground == "far" for each in episodes) == lands


def test_a_sweep_goes_over_two_settings(lap):
    with ThreadPoolExecutor(2) as pool:
        results = GridSweep(
            pool, *lap, {C + "run_speed": (3, 5), C + "braking": (20, 50)}, quick=True
        ).results()
    expected = {(v, b): v * v / (2 * b) - v * TICK / 2 for v in (3, 5) for b in (20, 50)}
    assert {key: each.stopping_distance for key, each in results.items()} == pytest.approx(
        expected, abs=0.004
    )


def test_a_warm_worker_notices_that_a_file_has_changed(lap, tmp_path):
    project = save_project(lap[0], tmp_path / "game")
    with ThreadPoolExecutor(1) as pool:
        Trial(pool, project, lap[1], quick=True).result()
        project.path_of(project.document.player.model).write_bytes(b"not a model")
        with pytest.raises(cinder.BadValueError, match=r"mannequin\.glb"):
            Trial(pool, project, lap[1], quick=True).result()
