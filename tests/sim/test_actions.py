"""Any action that the bindings name reaches the graph, the take and the timeline."""

from types import ModuleType

import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Condition, Leaf, Parameter, State, Transition
from cinder.input import Control, InputMap
from cinder.project import Character, Entity, set_value
from cinder.sim import Edit, Reset
from cinder.takes import Timeline, load_take, replay, save_take
from tests.support.scenes import run, scene
from tests.support.takes import recorded


def project(*entities, extra=()):
    """`dash` plays a state for a moment, `guard` is a bool, and `lean` is an axis."""
    base = scene(*entities)
    graph, controls = base.document.player.animator, base.document.bindings.controls
    graph = replace(
        graph,
        parameters=(
            *extra,
            *graph.parameters,
            Parameter("dash", kind="trigger"),
            Parameter("guard", kind="bool"),
            Parameter("lean"),
        ),
        states=(*graph.states, State("dash", Leaf("Land"), loop=False)),
        transitions=(
            *graph.transitions,
            Transition(source="move", target="dash", conditions=(Condition("dash"),), duration=0),
            Transition(source="dash", target="move", exit_phase=0.2, duration=0),
        ),
    )
    bound = InputMap(
        (*controls, Control("dash", "action"), Control("guard", "action"), Control("lean", "axis"))
    )
    document = set_value(set_value(base.document, "player.animator", graph), "bindings", bound)
    return replace(base, document=document)


def states(sim, ticks, **actions):
    return [sim.step(actions) and sim.animator.status.state for _ in range(ticks)]


def parameter(sim, name):
    return sim.animator.status.parameters[name]


def test_each_press_sets_a_trigger_once(make_sim):
    sim = make_sim(project())
    assert set(states(sim, 5)) == {"move"}
    held = states(sim, 90, dash=True)
    assert (held[0], set(held[45:])) == ("dash", {"move"}), "holding it does not fire it again"
    assert states(sim, 1) + states(sim, 1, dash=True) == ["move", "dash"]


def test_a_bool_follows_its_button_and_a_float_its_axis(make_sim):
    sim, seen = make_sim(project()), []
    for actions in ({"guard": True, "lean": -0.25}, {"guard": 0.3, "lean": 2}, {"guard": False}, {}):
        sim.step(actions)
        seen.append((parameter(sim, "guard"), parameter(sim, "lean")))
    assert seen == [(1, -0.25), (1, 2), (0, 0), (0, 0)]


def test_built_in_actions_set_parameters_too_but_never_one_of_the_controllers(make_sim):
    base = project(extra=(Parameter("sprint", kind="bool"), Parameter("move_x")))
    bound = InputMap((*base.document.bindings.controls, Control("speed", "axis")))
    sim = make_sim(replace(base, document=set_value(base.document, "bindings", bound)))
    sim.step({"sprint": True, "move_x": 0.5, "speed": 50})
    assert (parameter(sim, "sprint"), parameter(sim, "move_x")) == (1, 0.5)
    assert 0 < parameter(sim, "speed") < 1


def test_a_parameter_that_no_action_drives_is_left_to_the_game(make_sim):
    sim = make_sim(project(extra=(Parameter("mood", default=0.5),)))
    sim.animator.set("lean", 0.75)
    run(sim, 3, guard=True)
    assert (parameter(sim, "mood"), parameter(sim, "lean")) == (0.5, 0.75)


def test_a_held_action_is_not_pressed_again_by_an_edit_and_not_left_on_by_a_reset(make_sim):
    sim = make_sim(project())
    states(sim, 60, dash=True, lean=1)
    sim.submit(Edit(project(Entity(id="new", character=Character()), extra=(Parameter("aim"),)).document))
    assert set(states(sim, 10, dash=True, lean=1)) == {"move"}
    sim.submit(Reset())
    sim.step()
    assert parameter(sim, "lean") == 0


def test_a_mirror_gets_every_action_and_a_limp_player_gets_none(make_sim):
    kinds = ("mirror", "stand")
    others = (
        Entity(id=kind, position=(3 + 3 * n, 0, 0), character=Character(behaviour=kind))
        for n, kind in enumerate(kinds)
    )
    sim = make_sim(project(*others))
    run(sim, 3, limp=True)
    sim.step({"lean": 0.5})
    animators = map(sim.animation.lookup, sim._world.characters.batch.animators)
    assert [each.status.parameters["lean"] for each in animators] == [0, 0.5, 0]


def test_the_player_and_a_mirror_move_alike(make_sim):
    sim = make_sim(project(Entity(id="twin", position=(8, 0, 0), character=Character(behaviour="mirror"))))
    run(sim, 10)
    for actions in ({"move_y": 1}, {"move_y": 1, "jump": 1}, {"move_x": -1}, {"dodge": 1}, {"crouch": 1}):
        run(sim, 45, **actions)
        assert sim.transform("twin")[:3, 3] - (8, 0, 0) == pytest.approx(sim.player.position, abs=1e-3)


def test_a_take_holds_any_action_and_plays_it_under_any_bindings(tmp_path):
    legs = (5, {}), (10, {"dash": True, "lean": -0.5, "move_y": 1}), (7, {"guard": True})
    take, expected = recorded(project(), *legs)
    save_take(take, tmp_path / "a.take")
    take = load_take(tmp_path / "a.take")
    assert take.describe()["actions"] == ["move_y", "dash", "guard", "lean"]
    unbound = replace(project(), document=set_value(project().document, "bindings", InputMap()))
    for each in (project(), unbound):
        result = replay(each, take)
        assert (result.state_hash, result.warnings) == (expected, ())
    assert recorded(project(), legs[0], (10, {"move_y": 1}), legs[2])[1] != expected


def test_the_timeline_keeps_any_action_and_rewinds_through_it(make_sim):
    sim = make_sim(project())
    timeline, hashes = Timeline(sim), []
    for tick in range(50):
        timeline.step({"dash": 32 < tick < 40, "lean": tick / 50})
        hashes.append(sim.state_hash())
    before, during = (each.actions for each in timeline.moments(32, 34))
    assert (before["dash"], during["dash"], during["lean"], during["jump"]) == (0, 1, 0.66, 0)
    for tick in (35, 34, 41, 33):
        timeline.seek(tick)
        assert sim.state_hash() == hashes[tick - 1]


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"dsah": True}, 'no action "dsah". Did you mean "dash"'),
        ({"lean": float("nan")}, "lean"),
        ({"dash": "yes"}, "dash"),
    ],
)
def test_a_bad_action_is_refused_before_the_tick(make_sim, actions, message):
    sim = make_sim(project())
    with pytest.raises(cinder.BadValueError, match=message):
        sim.step(actions)
    assert sim.ticks == 0


def test_rules_may_give_a_placed_character_another_graph_and_a_rewind_takes_it_back():
    def before_move(game, settings, state):
        animator = game.character("twin").animator
        if game.pressed("guard"):
            graph = animator.graph
            animator.use(animator.rig, replace(graph, parameters=graph.parameters[::-1]))
        seen.update(animator.status.parameters)

    rules, seen = ModuleType("rules"), {}
    rules.before_move = before_move
    twin = Entity(id="twin", position=(3, 0, 0), character=Character(behaviour="mirror"))
    with cinder.Simulation(project(twin), workers=0, rules=rules) as sim:
        sim.step()
        before = sim.snapshot()
        for guard in (1, 0):
            run(sim, 3, guard=guard, lean=0.5)
            assert seen == sim.animator.status.parameters
            sim.restore(before)
