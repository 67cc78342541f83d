"""The Scene menu, and its keys."""

from functools import partial

from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.palette import PiecePalette
from cinder_panels.scene.pieces import PIECES
from cinder_panels.scene.possession import Possession
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.selection import Selection, Tool
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests

TOOL_KEYS: dict[Tool, str] = {"select": "1", "move": "2", "rotate": "3", "scale": "4"}


class SceneMenu:
    """The commands of the Scene menu, some of which the Outliner's context menu shares."""

    def __init__(
        self,
        doc: OpenDocument,
        view: ViewportState,
        selection: Selection,
        window: WindowRequests,
        actions: SceneActions,
        palette: PiecePalette,
        possession: Possession,
    ) -> None:
        self._doc = doc
        self._view = view
        self._selection = selection
        self._window = window
        self._actions = actions
        self._palette = palette
        self._possession = possession

    def selection_commands(self, *, has_keys: bool = True) -> list[MenuCommand]:
        """Returns the commands that act on the selection.

        Other panels have their own use for Delete, so that key is offered only while the scene `has_keys`.
        """
        scene = self._doc.current.scene
        ids = self._selection.entities
        some, nested = bool(ids), any(id in scene and scene[id].parent for id in ids)
        return [
            MenuCommand("Scene", "Rename", self._actions.rename, "F2", some),
            MenuCommand("Scene", "Duplicate", self._actions.duplicate, "Ctrl+D", some),
            MenuCommand("Scene", "Delete", self._actions.delete, "Delete" if has_keys else "", some),
            MenuCommand("Scene", "Group", self._actions.group, "Ctrl+G", some),
            MenuCommand("Scene", "Move out of its parent", partial(self._actions.reparent, None), "", nested),
            MenuCommand(
                "Scene",
                "Frame the selection",
                self._actions.frame,
                "Ctrl+F",
                bool(self._selection.ids),
            ),
            *self._possession.commands(),
        ]

    def scene_commands(self, *, has_keys: bool) -> list[MenuCommand]:
        """Returns every command of the Scene menu."""

        def toggle(flag: str, text: str) -> MenuCommand:
            is_on = getattr(self._selection, flag)
            return MenuCommand(
                "Scene/Tool", text, partial(setattr, self._selection, flag, not is_on), checked=is_on
            )

        return [
            *(
                MenuCommand("Scene/Add", f"Add {name.lower()}", partial(self._palette.add, name))
                for name in PIECES
            ),
            *(
                MenuCommand(
                    "Scene/Tool",
                    f"{tool.capitalize()} tool",
                    partial(setattr, self._selection, "tool", tool),
                    key,
                    checked=self._selection.tool == tool,
                )
                for tool, key in TOOL_KEYS.items()
            ),
            toggle("snapping", "Snap to steps"),
            toggle("local_axes", "Use its own axes"),
            *self.selection_commands(has_keys=has_keys),
            MenuCommand(
                "Scene",
                "Free camera",
                self._actions.toggle_camera,
                "Ctrl+E",
                checked=bool(self._view.free_camera),
            ),
            MenuCommand("Scene", "Collision layers", partial(self._window.show_panel, "Layers")),
        ]
