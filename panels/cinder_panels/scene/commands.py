"""The Scene menu, and its keys."""

from functools import partial

from cinder_panels.scene import actions, palette
from cinder_panels.scene.pieces import PIECES
from cinder_panels.state.editor import Editor
from cinder_panels.state.menu_command import Command
from cinder_panels.state.selection import Tool

TOOL_KEYS: dict[Tool, str] = {"select": "1", "move": "2", "rotate": "3", "scale": "4"}


def selection_commands(editor: Editor, *, has_keys: bool = True) -> list[Command]:
    """Other panels have their own use for Delete, so it is offered only while the scene has the keys."""
    bench, scene = editor.view.bench, editor.document.scene
    ids = bench.entities
    some, nested = bool(ids), any(id in scene and scene[id].parent for id in ids)
    return [
        Command("Scene", "Rename", partial(actions.rename, editor), "F2", some),
        Command("Scene", "Duplicate", partial(actions.duplicate, editor), "Ctrl+D", some),
        Command("Scene", "Delete", partial(actions.delete, editor), "Delete" if has_keys else "", some),
        Command("Scene", "Group", partial(actions.group, editor), "Ctrl+G", some),
        Command("Scene", "Move out of its parent", partial(actions.reparent, editor, None), "", nested),
        Command(
            "Scene", "Frame the selection", partial(actions.frame, editor), "Ctrl+F", bool(bench.selection)
        ),
    ]


def scene_commands(editor: Editor, *, has_keys: bool) -> list[Command]:
    bench = editor.view.bench

    def toggle(flag: str, text: str) -> Command:
        is_on = getattr(bench, flag)
        return Command("Scene/Tool", text, partial(setattr, bench, flag, not is_on), checked=is_on)

    return [
        *(Command("Scene/Add", f"Add {name.lower()}", partial(palette.add, editor, name)) for name in PIECES),
        *(
            Command(
                "Scene/Tool",
                f"{tool.capitalize()} tool",
                partial(setattr, bench, "tool", tool),
                key,
                checked=bench.tool == tool,
            )
            for tool, key in TOOL_KEYS.items()
        ),
        toggle("snapping", "Snap to steps"),
        toggle("local_axes", "Use its own axes"),
        *selection_commands(editor, has_keys=has_keys),
        Command(
            "Scene",
            "Free camera",
            partial(actions.toggle_camera, editor),
            "Ctrl+E",
            checked=bool(bench.free_camera),
        ),
        Command("Scene", "Collision layers", partial(setattr, editor.view, "wanted_panel", "Layers")),
    ]
