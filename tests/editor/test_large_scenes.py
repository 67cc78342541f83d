import cProfile
import pstats

import numpy as np
import pytest

from cinder.anim import Leaf, State
from cinder.physics import Box
from cinder.project import Entity
from cinder.sim import TICK
from cinder_panels import widgets
from cinder_panels.graph.arrange import NODE, positions
from tests.support.scenes import STATIC, scene


def python_calls(work):
    """Those of functions written in Python, counting each turn of a generator."""
    profile = cProfile.Profile(builtins=False)
    profile.runcall(work)
    return pstats.Stats(profile).total_calls


def costs(open_sandbox, count):
    shape = Box((0.1, 0.1, 0.1))
    blocks = (
        Entity(id=f"block {n}", position=(200 + n % 100, 0, 200 + n // 100), shape=shape, body=STATIC)
        for n in range(count)
    )
    ui = open_sandbox(scene(*blocks), size=(800, 600))
    editor, actions = ui.editor, ui.sandbox.host.panels["Outliner"]._actions
    ui.click("panel Assets")
    ui.click("panel Outliner")
    ui.click("entity block 1")
    editor.doc.edit(("entities", "block 1", "color"), "#123456", "Warm up")
    ui.frames(2)
    edits = {
        "move": lambda: editor.doc.edit(("entities", "block 1", "position"), (3, 1, 0), "Move"),
        "retune": lambda: editor.doc.edit(("entities", "block 1", "body", "friction"), 0.9, "Friction"),
        "undo": editor.doc.undo,
        "rename": lambda: editor.doc.edit(("entities", "block 1", "name"), "Other", "Rename"),
        "jump": lambda: editor.doc.edit(("player", "character", "jump_height"), 2, "Jump"),
        "duplicate": actions.duplicate,
        "reparent": lambda: actions.reparent("block 2"),
        "delete": actions.delete,
        "nothing": lambda: None,
    }
    found = {}
    for name, edit in edits.items():
        before = editor.doc.current
        found[name] = python_calls(lambda edit=edit: (edit(), ui.frames(1, TICK * 1.001)))
        assert (editor.sim.project.document != before) == (name != "nothing")
    return ui, found


def test_an_edit_and_its_frame_make_as_many_calls_among_10000_entities_as_among_100(open_sandbox):
    few = costs(open_sandbox, 100)[1]
    ui, many = costs(open_sandbox, 10_000)
    assert all(many[name] < 1.1 * few[name] for name in few), (many, few)

    assert len([name for name in widgets.marks if name.startswith("entity ")]) < 20
    ui.click("outliner search")
    ui.type("9876")
    ui.press("Enter")
    ui.click("entity block 9876")
    assert ui.editor.selection.ids == ("block 9876",)


def test_a_state_among_hundreds_is_selected_and_dragged_though_few_are_widgets(ui):
    graph = ui.editor.doc.current.player.animator
    more = tuple(State(f"move {i}", Leaf("Idle")) for i in range(300))
    ui.editor.doc.edit(("player", "animator", "states"), (*graph.states, *more), "Add states")
    ui.editor.window.show_panel("Graph")
    ui.frames(6)
    for step in range(10):  # until the pointer is on a state, and not between two
        ui.point_at("graph canvas", 0.6 + step / 130, 0.6 + step / 170)
        if nodes := [each for each in widgets.marks if each.startswith("node ")]:
            break
    (node,) = nodes
    ui.drag(node, (0.3, 0.5), (1.3, 2.5), (2.3, 4.5))
    context = ui.sandbox.host.panels["Graph"].context
    assert f"node {context.layer.states[context.state].id}" == node
    ui.editor.doc.undo()
    before = positions(context.layer)
    ui.editor.doc.redo()
    moves = np.subtract(positions(context.layer), before)
    assert np.flatnonzero(moves.any(axis=1)).tolist() == [context.state]
    assert moves[context.state] == pytest.approx((2 * NODE[0], 4 * NODE[1]), abs=20)
