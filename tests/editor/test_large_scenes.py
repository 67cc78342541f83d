import cProfile
import pstats

from cinder.physics import Box
from cinder.project import Entity
from cinder.sim import TICK
from cinder_panels import widgets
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
