"""When moves start and end, and what is said of it."""

import pytest
from msgspec.structs import replace

import cinder
from cinder import BadValueError
from cinder.anim import Layer, Leaf, State
from cinder.fit import add_move
from cinder.project import Character, Entity, Move, MoveWindow, load_project, save_project, set_value
from cinder.sim import Edit, Reset, StartMove, Teleport
from cinder.takes import Timeline, replay
from tests.support.moves import (
    ALL,
    ANY,
    DASH,
    DOUBLE_JUMP,
    GLIDE,
    MANTLE,
    PUNCH,
    WALL_JUMP,
    block,
    doing,
    path,
    playing,
    said,
)
from tests.support.scenes import cues_of, playground, run, scene

WAIT = Move(id="wait", action="wait", duration=0.5)


def tap(sim, action, ticks=1, **held):
    """Presses it for one tick, and returns that tick's result with those of the rest."""
    return run(sim, 1, **{action: 1}, **held) + run(sim, ticks - 1, **held)


def test_a_scene_runs_the_same_with_moves_that_are_not_used():
    with playing(ALL[1:]) as sim, playing([]) as plain:
        for ticks, actions in ((40, {"move_y": 1}), (50, {"move_x": 1, "jump": 1}), (30, {"dodge": 1})):
            assert path(sim, ticks, **actions) == path(plain, ticks, **actions)


def test_phases_last_whole_ticks():
    with playing([replace(WAIT, windup=0.05, duration=0.1, recovery=0.034)]) as sim:
        phases = [(sim.step({"wait": 1}), sim.active_moves())[1] for _ in range(12)]
    assert "".join(each[0].phase[0] if each else "-" for each in phases) == "wwwaaaaaarr-"
    assert phases[10][0].time == pytest.approx(11 / 60)


def test_a_cooldown_is_counted_from_the_end_and_the_buffer_saves_a_press():
    with playing([replace(DASH, cooldown=0.5)]) as sim:
        tap(sim, "dash", 12 + 12)
        assert said(tap(sim, "dash", 14)) == ["dash refused: 0.30 s of cooldown left"]
        assert said(tap(sim, "dash", 6)) == [
            "dash refused: 0.07 s of cooldown left",
            "dash started: 0.07 s after the press",
        ]


def test_uses_come_back_on_landing():
    with playing([DOUBLE_JUMP]) as sim:
        for _ in range(2):
            reports = said(tap(sim, "jump", 8) + tap(sim, "jump", 8) + tap(sim, "jump", 90))
            assert reports == [
                "double_jump refused: not in the air",
                "double_jump started",
                "double_jump ended",
                "double_jump refused: no uses left until it lands",
            ]


def test_a_late_jump_is_still_the_jump_and_leaves_the_double_jump():
    with playing([DOUBLE_JUMP], block("cliff", (-1, 0, -1), (1, 5, 1)), player__position=(0, 5, 0)) as sim:
        while sim.player.grounded:
            sim.step({"move_y": 1})
        run(sim, 3)
        tap(sim, "jump")
        assert sim.player.state.jumped
        assert said(run(sim, 20) + tap(sim, "jump")) == ["double_jump started"]


def test_a_move_on_the_jump_button_takes_the_press_from_the_jump():
    with playing([Move(id="high", action="jump", when=("ground",), min_speed=4, height=3)]) as sim:
        assert said(run(sim, 1, jump=1)) == ["high refused: going at 0.0 m/s, and it needs 4"]
        run(sim, 90, move_y=1)
        heights = [y for _, y, _ in path(sim, 120, move_y=1, jump=1)]
        assert (max(heights), heights[-1]) == pytest.approx((3, 0), abs=0.003)


def test_the_higher_priority_takes_a_shared_press_and_refills_the_other():
    with playing([DOUBLE_JUMP, WALL_JUMP], block("wall", (-5, 0, -3), (5, 30, -2))) as sim:
        sim.submit(Teleport((0, 20, -1.2)))
        run(sim, 2)
        assert "double_jump started" in said(tap(sim, "jump", 30, move_y=1))
        assert said(tap(sim, "jump", 30)) == [
            "wall_jump started",
            "double_jump refused: the press went to wall_jump",
            "wall_jump ended",
        ]
        assert "double_jump started" in said(tap(sim, "jump"))


@pytest.mark.parametrize(
    ("trigger", "held", "expected"),
    [("hold", 12, []), ("hold", 13, [12]), ("release", 11, []), ("release", 12, [12]), ("release", 40, [40])],
)
def test_a_hold_and_a_release_wait_for_their_hold_time(trigger, held, expected):
    with playing([replace(WAIT, trigger=trigger, hold_time=0.2)]) as sim:
        results = run(sim, held, wait=1) + run(sim, 5)
    assert [tick for tick, each in enumerate(results) if "wait started" in said([each])] == expected


def test_a_move_keeps_out_others_and_the_jump_until_a_window_lets_them_in():
    window = MoveWindow(start=0.25, end=0.3, moves=("dash", "jump"))
    with playing([replace(WAIT, windows=(window,)), replace(DASH, buffer=0), PUNCH]) as sim:
        start = sim.snapshot()
        for action, after, expected in [
            ("dash", 9, ["dash refused: wait is running, and lets it in after 0.10 s more"]),
            ("dash", 15, ["wait ended: cut short by dash", "dash started"]),
            ("dash", 19, ["dash refused: wait is running"]),
            ("punch", 16, ["punch refused: wait is running"]),
            ("jump", 5, []),
            ("jump", 16, ["wait ended: cut short by the jump"]),
        ]:
            sim.restore(start)
            tap(sim, "wait", after)
            assert said(tap(sim, action)) == expected
            assert sim.player.state.jumped == (after == 16 and action == "jump")


def test_a_combo_follows_on_only_if_it_is_pressed_in_time():
    first = replace(PUNCH, windows=(MoveWindow(start=0.2, moves=("second",), kind="follow"),))
    with playing([first, replace(PUNCH, id="second", during=("punch",), priority=1)]) as sim:
        assert said(tap(sim, "punch", 14)) == ["second refused: not during punch", "punch started"]
        results = tap(sim, "punch", 11)
        assert said(results)[0] == "second refused: waiting for punch to finish"
        assert said(results[-1:]) == ["punch ended", "second started"]
        run(sim, 30)
        assert "second started" not in said(tap(sim, "punch", 2) + tap(sim, "punch", 60))


def test_during_needs_no_window():
    with playing([WAIT, replace(DASH, during=("wait",))]) as sim:
        assert said(tap(sim, "dash", 10)) == ["dash refused: not during wait"]
        assert said(tap(sim, "wait", 5) + tap(sim, "dash"))[-1] == "dash started"


def test_an_overlay_leaves_the_run_and_the_jump_alone():
    with playing([PUNCH]) as sim, playing([]) as plain:
        assert path(sim, 10, move_y=1, punch=1) == path(plain, 10, move_y=1)
        assert path(sim, 10, move_y=1, jump=1) == path(plain, 10, move_y=1, jump=1)
        assert doing(sim) == ["punch"]


@pytest.mark.parametrize(("windows", "expected"), [((), ["dash"]), (ANY, ["dash", "punch"])])
def test_a_move_ends_an_overlay_that_it_has_no_window_for(windows, expected):
    with playing([PUNCH, replace(DASH, windows=windows)]) as sim:
        tap(sim, "punch", 3)
        tap(sim, "dash")
        assert doing(sim) == expected


def test_two_held_moves_do_not_take_turns():
    with playing([GLIDE, replace(GLIDE, id="float", action="float", buffer=0)]) as sim:
        sim.submit(Teleport((0, 20, 0)))
        assert [each for each in said(run(sim, 60, glide=1, float=1)) if "started" in each] == [
            "glide started"
        ]


def test_a_roll_and_a_limp_player_start_no_move():
    with playing([DASH]) as sim:
        tap(sim, "dodge", 10)
        assert said(tap(sim, "dash", 90)) == ["dash refused: a state with root motion is playing"]
        tap(sim, "dash", 2)
        assert said(tap(sim, "limp", 3)) == ["dash ended: the player is limp"]


def with_states(*moves):
    graph = playground().document.player.animator
    states = (
        State(id="flip", tree=Leaf(clip="Jump"), loop=False),
        State(id="thud", tree=Leaf(clip="Land"), loop=False),
    )
    arms = Layer(
        name="Arms", states=(State(id="none"), State(id="swing", tree=Leaf(clip="Wave"), loop=False))
    )
    graph = replace(graph, states=graph.states + states, layers=(*graph.layers, arms))
    return cinder.Simulation(scene(player__animator=graph, player__moves=moves))


def test_a_state_is_stretched_over_its_move_and_needs_no_transitions():
    with with_states(replace(WAIT, recovery=0.25, state="flip", recovery_state="thud")) as sim:
        shown = [(sim.step({"wait": 1}), sim.animator.status)[1] for _ in range(60)]
    assert [each.state for each in shown] == ["flip"] * 30 + ["thud"] * 15 + ["move"] * 15
    assert [shown[tick].phase for tick in (14, 29, 34, 44)] == pytest.approx([0.5, 1, 1 / 3, 1], abs=1e-4)


def test_a_move_that_ends_in_the_air_shows_no_running_and_no_transition_takes_it_early():
    with with_states(replace(DASH, state="jump")) as sim:  # which the graph would leave at once
        assert {(sim.step({"dash": 1}), sim.animator.status.state)[1] for _ in range(12)} == {"jump"}
    with with_states(replace(DASH, state="flip")) as sim:
        sim.submit(Teleport((0, 30, 0)))
        run(sim, 60)
        weights = [(sim.step({"dash": 1}), sim.animator.status.state_weights)[1] for _ in range(40)]
        assert (max(each["move"] for each in weights), weights[-1]["fall"]) == (0, 1)


def test_an_overlay_plays_on_its_own_layer():
    with with_states(replace(PUNCH, state="swing")) as sim:
        tap(sim, "punch", 20, move_y=1)
        assert [sim.animator.status.state_weights[id] for id in ("move", "swing")] == [1, 1]
        run(sim, 20)
        assert sim.animator.status.state_weights["swing"] == 0


def test_a_climb_onto_a_low_ledge_joins_its_clip_part_way():
    with with_states(replace(MANTLE, state="flip")) as sim:
        sim.apply()
        document = sim.project.document
        sim.submit(
            Edit(
                replace(document, entities=(*document.entities, block("ledge", (-5, 0, -5), (5, 0.95, -0.3))))
            )
        )
        run(sim, 3, mantle=1)
        assert sim.animator.status.phase == pytest.approx(0.35, abs=1 / 36)


def test_a_running_move_follows_an_edit_and_leaves_its_state_if_it_is_removed():
    with with_states(replace(DASH, state="flip"), WAIT) as sim:
        run(sim, 6, dash=1)
        sim.submit(
            Edit(
                set_value(
                    sim.project.document, "player.moves", (WAIT, replace(DASH, state="flip", distance=8))
                )
            )
        )
        assert path(sim, 30)[-1][2] == pytest.approx(-6, abs=0.002)
        run(sim, 3, dash=1)
        sim.submit(Edit(set_value(sim.project.document, "player.moves", ())))
        run(sim, 1)
        assert (doing(sim), sim.animator.status.state) == ([], "move")


def test_a_reset_ends_a_move_and_its_cooldown():
    with playing([replace(DASH, cooldown=5)]) as sim:
        tap(sim, "dash", 20)
        sim.submit(Reset())
        assert said(tap(sim, "dash")) == ["dash started"]


def test_a_move_sounds_as_it_becomes_active_and_as_it_recovers():
    with playing(
        [replace(WAIT, windup=0.1, recovery=0.1, sound="impact_wood", recovery_sound="impact_metal")]
    ) as sim:
        heard = {
            tick: each.cues[0].output for tick, each in enumerate(tap(sim, "wait", 60)) if cues_of([each])
        }
    assert heard == {6: "impact_wood", 36: "impact_metal"}


def test_placed_characters_have_the_players_moves_or_their_own():
    others = [
        Entity(id="twin", position=(3, 0, 0), character=Character(behaviour="mirror")),
        Entity(id="long", position=(6, 0, 0), character=Character(moves=(replace(DASH, distance=7),))),
        Entity(id="none", position=(9, 0, 0), character=Character(behaviour="mirror", moves=())),
    ]
    with playing([DASH], *others) as sim:
        sim.submit(StartMove("dash", "long"))
        assert [each.character for each in sim.step({"dash": 1}).moves] == [None, "long"]
        run(sim, 30)
        assert [sim.character(each.id).position[2] for each in others] == pytest.approx(
            [-4, -7, 0], abs=0.002
        )
        sim.submit(StartMove("dash", "none"))
        with pytest.raises(BadValueError, match='"none" has no move "dash"'):
            sim.step({})


def test_a_take_with_moves_seeks_and_replays_exactly_and_gives_their_figures():
    project = scene(block("ledge", (-5, 0, -15), (5, 1.5, -7.3)), player__moves=ALL)
    script = (
        [{"dash": 1}] * 20 + [{"jump": 1}] * 20 + [{}] + [{"jump": 1}] * 70 + [{"move_y": 1, "punch": 1}] * 60
    )
    script += [{"mantle": 1}] * 60
    with cinder.Simulation(project) as sim:
        timeline, hashes = Timeline(sim), {}
        timeline.record()
        for tick, actions in enumerate(script):
            if tick == 225:
                sim.submit(StartMove("slide"))
            timeline.step(actions)
            hashes[sim.ticks] = sim.state_hash()
        take = timeline.take()
        for tick in (5, 50, 118, 190, 11, 228):
            timeline.seek(tick)
            assert sim.state_hash() == hashes[tick]
    result = replay(project, take, workers=2)
    metrics = result.metrics
    assert (result.state_hash, result.warnings) == (hashes[len(script)], ())
    assert (metrics.dash_distance, metrics.double_jump_height, metrics.mantle_height) == pytest.approx(
        (4, 1, 1.5), abs=0.005
    )
    assert (metrics.dash_count, metrics.slide_count, metrics.glide_count, metrics.glide_distance) == (
        1,
        1,
        0,
        None,
    )
    changed = replay(project, take, {"player.moves.dash.distance": 2.5})
    assert changed.metrics.dash_distance == pytest.approx(2.5, abs=0.002)


def test_moves_are_saved_and_read_again(tmp_path):
    mute = Entity(id="mute", character=Character(moves=()))
    project = scene(mute, player__moves=ALL)
    save_project(project, tmp_path / "game")
    document = load_project(tmp_path / "game").document
    assert (document.player.moves, document.scene["mute"].character.moves) == (ALL, ())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"id": "jump"}, "the controller's own jump"),
        ({"id": "air dash"}, "id"),
        ({"duration": 0}, "give it a duration"),
        ({"duration": 0.01}, "over 100 m/s"),
        ({"curve": (0, 0)}, "all zero"),
        ({"overlay": True}, "an overlay leaves the motion alone"),
        ({"climb": True}, "a climb needs"),
        ({"direction": "away"}, "must be at one"),
        ({"trigger": "hold", "action": None}, "needs an action"),
        ({"state": "jmup"}, 'no animator state "jmup". Did you mean "jump"'),
        ({"sound": "whoosh"}, 'no material "whoosh"'),
        ({"during": ("dsah",)}, 'no move "dsah"'),
        ({"windows": (MoveWindow(moves=("roll",)),)}, 'no move "roll"'),
        ({"hit": replace(PUNCH.hit, bone="Tail")}, 'no bone "Tail"'),
    ],
)
def test_a_move_that_cannot_work_is_refused(changes, message):
    with pytest.raises(cinder.CinderError, match=message):
        playing([replace(DASH, **changes)])


@pytest.mark.parametrize("start", [64, 68, 72])
def test_a_foot_that_was_planted_does_not_drag_a_leg_through_the_floor(start):
    project = scene()
    with cinder.Simulation(replace(project, document=add_move(project, "slide").document)) as sim:
        run(sim, start, move_y=1)
        for _ in range(16):
            sim.step({"move_y": 1, "crouch": 1})
            assert (doing(sim), sim.player_pose()[1].bones[:, 1, 3].min() > -0.01) == (["slide"], True)
