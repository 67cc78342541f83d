"""The warnings about parameters that nothing sets, and actions that nothing reads."""

from msgspec.structs import replace

from cinder.anim import Parameter
from cinder.input import Control
from cinder.project import Move, example_names, load_example, set_value
from cinder_panels import widgets
from cinder_panels.state.connections import unread_actions, unset_parameters
from tests.support.scenes import scene


def with_loose_ends(parameter="kick", action="punch"):
    project = scene()
    parameters = (*project.document.player.animator.parameters, Parameter(parameter, kind="trigger"))
    document = set_value(project.document, "player.animator.parameters", parameters)
    document = set_value(document, "bindings", document.bindings.with_control(Control(action, "action")))
    return replace(project, document=document)


def test_the_examples_have_no_loose_ends():
    for document in (load_example(name).document for name in example_names()):
        assert (unset_parameters(document, set()), unread_actions(document, set())) == ({}, {})


def test_a_move_reads_an_action_and_an_unused_or_unbound_pair_is_still_pointed_out():
    document = with_loose_ends().document
    assert [*unset_parameters(document, set()), *unread_actions(document, set())] == ["kick", "punch"]
    assert not unread_actions(set_value(document, "player.moves", (Move(id="a", action="punch"),)), set())
    paired = with_loose_ends("punch").document
    assert "has no key" in unset_parameters(paired, set())["punch"]
    assert "no transition or blend uses" in unread_actions(paired, set())["punch"]
    assert "Rename it" in unread_actions(with_loose_ends(action="speed").document, set())["speed"]


def test_the_graph_warns_until_running_rules_name_the_parameter_and_offers_the_action(open_sandbox, tmp_path):
    ui = open_sandbox(with_loose_ends())
    ui.click("workspace Animate")
    ui.frames(2)
    ui.click("problem 0")
    assert "add action kick" in widgets.marks
    (tmp_path / "rules.py").write_text(
        'def before_move(game, *_):\n    game.player.animator.set("kick", 0)\n'
    )
    ui.editor.rules.run(tmp_path / "rules.py")
    ui.frames(2)
    assert not {"problem 0", "add action kick"} & widgets.marks.keys()
    ui.editor.rules.stop()
    ui.frames(2)
    ui.click("add action kick")
    ui.frames(4)
    assert "binding kick + keys 0" in widgets.marks
