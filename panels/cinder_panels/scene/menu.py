"""The Scene menu, and its keys."""

from functools import partial

from cinder import printable
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.palette import PiecePalette
from cinder_panels.scene.pieces import PIECES
from cinder_panels.scene.possession import Possession
from cinder_panels.scene.prefab_actions import PrefabActions
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.selection import Selection, Tool
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests

TOOL_KEYS: dict[Tool, str] = {"select": "1", "move": "2", "rotate": "3", "scale": "4"}
SCENE_PANELS = ("Viewport", "Outliner", "Inspector")
"""The panels in which the scene's shortcuts work."""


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
        prefabs: PrefabActions,
    ) -> None:
        self._doc = doc
        self._view = view
        self._selection = selection
        self._window = window
        self._actions = actions
        self._palette = palette
        self._possession = possession
        self.prefabs = prefabs

    def selection_commands(self) -> list[MenuCommand]:
        """Returns the commands that act on the selection."""
        scene = self._doc.current.scene
        ids = self._selection.entities
        some, nested = bool(ids), any(id in scene and scene[id].parent for id in ids)
        return [
            MenuCommand("Edit", "Cut", self._actions.cut, "Ctrl+X", some, panels=SCENE_PANELS),
            MenuCommand("Edit", "Copy", self._actions.copy, "Ctrl+C", some, panels=SCENE_PANELS),
            MenuCommand("Edit", "Paste", self._actions.paste, "Ctrl+V", panels=SCENE_PANELS),
            MenuCommand("Scene", "Rename", self._actions.rename, "F2", some, panels=SCENE_PANELS),
            MenuCommand("Scene", "Duplicate", self._actions.duplicate, "Ctrl+D", some, panels=SCENE_PANELS),
            MenuCommand("Scene", "Delete", self._actions.delete, "Delete", some, panels=SCENE_PANELS),
            MenuCommand("Scene", "Group", self._actions.group, "Ctrl+G", some, panels=SCENE_PANELS),
            MenuCommand("Scene", "Clear parent", partial(self._actions.reparent, None), "", nested),
            MenuCommand(
                "Scene",
                "Frame the selection",
                self._actions.frame,
                "Ctrl+F",
                bool(self._selection.ids),
                other_shortcut="F",
                panels=SCENE_PANELS,
            ),
            *self.prefabs.commands(),
            *self._possession.commands(),
        ]

    def scene_commands(self) -> list[MenuCommand]:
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
                    "Scene/Add", f"Add prefab {printable(each.id)}", partial(self._palette.add_instance, each)
                )
                for each in self._doc.current.prefabs
            ),
            *(
                MenuCommand(
                    "Scene/Tool",
                    f"{tool.capitalize()} tool",
                    partial(setattr, self._selection, "tool", tool),
                    key,
                    checked=self._selection.tool == tool,
                    panels=SCENE_PANELS,
                )
                for tool, key in TOOL_KEYS.items()
            ),
            toggle("snapping", "Snap"),
            toggle("local_axes", "Use local axes"),
            MenuCommand("Scene", "Select all", self._actions.select_all, "Ctrl+A", panels=SCENE_PANELS),
            *self.selection_commands(),
            MenuCommand(
                "Scene",
                "Free camera",
                self._actions.toggle_camera,
                "Ctrl+E",
                checked=bool(self._view.free_camera),
            ),
            MenuCommand("Scene", "Collision layers", partial(self._window.show_panel, "Layers")),
        ]
