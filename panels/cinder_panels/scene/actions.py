"""What the menus, the keys and the panels do with the selection."""

import numpy as np
from imgui_bundle import imgui
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder import Simulation
from cinder.project import Document
from cinder.sim import Overlays, build_render_scene
from cinder_panels.scene import clipboard, edits
from cinder_panels.scene.placement import CORNERS, Placement
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices
from cinder_panels.state.selection import PLAYER, Selection
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests


class SceneActions:
    """The edits and camera moves that act on the selection."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        view: ViewportState,
        selection: Selection,
        notices: Notices,
        window: WindowRequests,
        placement: Placement,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._view = view
        self._selection = selection
        self._notices = notices
        self._window = window
        self._placement = placement
        self.inspected_at = -2
        """The last frame in which the Inspector was drawn."""

    def select(self, *ids: str | None) -> None:
        """Selects those entities, and shows the Inspector."""
        self._selection.ids = ids
        self.show_inspector()

    def select_all(self) -> None:
        """Selects every entity."""
        self._selection.ids = tuple(entity.id for entity in self._doc.current.entities)

    def show_inspector(self) -> None:
        """Brings the Inspector to the front, unless it can be seen already."""
        if self.inspected_at < imgui.get_frame_count() - 1:
            self._window.show_panel("Inspector")

    def described(self) -> str:
        """Returns the selection in words, for the label of an edit."""
        ids = self._selection.ids
        if len(ids) != 1:
            return f"{len(ids)} entities"
        return "the player's start" if ids[0] is PLAYER else self._doc.current.scene[ids[0]].label

    def with_children(self) -> tuple[str | None, ...]:
        """Returns the selected IDs, and those of every entity under them."""
        scene = self._doc.current.scene
        chosen = self._selection.ids
        return tuple(each for id in chosen for each in ([PLAYER] if id is PLAYER else scene.family(id)))

    def delete(self, verb: str = "Delete") -> None:
        """Deletes the selected entities and their children."""
        ids = self._selection.entities
        if self._doc.try_edit(f"{verb} {self.described()}", lambda: edits.deleted(self._doc.current, ids)):
            root = self._selection.prefab_being_edited
            self._selection.ids = (root,) if root and root in self._doc.current.scene else ()

    def duplicate(self) -> None:
        """Puts a copy of the selection beside it, since two bodies in one place would fly apart."""
        scene = self._doc.current.scene
        roots = edits.outermost(self._doc.current, self._selection.entities)
        tops = [replace(scene[id], parent=None).placed_at(scene.transform(id)) for id in roots]
        below = [scene[id] for root in roots for id in scene.family(root)[1:]]
        offset = self._placement.beside(self._placement.box_of([*tops, *below]))
        new, copies = edits.duplicated(self._doc.current, self._selection.entities, offset)
        if self._doc.try_edit(f"Duplicate {self.described()}", lambda: new):
            self._selection.ids = tuple(copies)

    def copy(self) -> None:
        """Puts the selected entities and their children on the clipboard."""
        imgui.set_clipboard_text(clipboard.as_text(self._doc.project, self._selection.entities))
        self._notices.tell(f"Copied {self.described()}.")

    def cut(self) -> None:
        """Puts the selection on the clipboard, and deletes it."""
        imgui.set_clipboard_text(clipboard.as_text(self._doc.project, self._selection.entities))
        self.delete("Cut")

    def paste(self) -> None:
        """Adds the entities that are on the clipboard, in view and clear of others, and selects them."""
        if (content := clipboard.from_text(imgui.get_clipboard_text() or "")) is None:
            self._notices.tell("The clipboard holds no entities. Select some, and copy them.", is_error=True)
            return
        count, told = len(self._doc.current.entities), list[str]()

        def pasted() -> Document:
            document, entities, changes = clipboard.taken_into(self._doc.project, content)
            told.extend(changes)
            return edits.added(document, self._placement.pasted(entities))

        if self._doc.try_edit("Paste", pasted):
            self.select(*(each.id for each in self._doc.current.entities[count:] if each.parent is None))
            if told:
                self._notices.tell(" ".join(told))

    def group(self) -> None:
        """Puts the selected entities under a new one."""
        new, id = edits.grouped(self._doc.current, self._selection.entities)
        if self._doc.try_edit(f"Group {self.described()}", lambda: new):
            self._selection.ids = (id,)

    def reparent(self, parent: str | None) -> None:
        """Moves the selected entities under `parent`, or with None to the top."""
        ids = self._selection.entities
        self._doc.try_edit(
            f"Parent of {self.described()}", lambda: edits.reparented(self._doc.current, ids, parent)
        )

    def rename(self) -> None:
        """Starts renaming the last selected entity in the Outliner."""
        self._selection.renaming = self._selection.entities[-1]
        self._window.show_panel("Outliner")

    def toggle_camera(self) -> None:
        """Switches between the free camera and the follow camera."""
        if self._view.free_camera:
            self._view.use_follow_camera()
        else:
            self._view.use_free_camera()
            self._notices.tell(
                "Free camera: hold the right button and use the move keys to fly. The middle button pans."
            )

    def frame(self) -> None:
        """Moves the free camera to show the selection."""
        self._view.frame(*self.bounds())
        self._window.show_panel("Viewport")

    def bounds(self) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """Returns the low and high corners of the box round the selection, as it is drawn now."""
        ids, scene = self.with_children(), self._doc.current.scene
        drawn = build_render_scene(self._sim, overlays=Overlays(outlined=ids)).outlined
        points = []
        for batch in drawn.batches if drawn else ():
            low, high = batch.geometry.positions.min(axis=0), batch.geometry.positions.max(axis=0)
            points.append(_corners(low, high, batch.transforms))
        for each in drawn.models if drawn else ():
            points.append(_corners(*each.model.sample().bounds(), each.transform[..., :3, :]))
        points = points or [scene.transform(id)[None, :3, 3] for id in ids if id is not PLAYER]
        return np.concatenate(points).min(axis=0), np.concatenate(points).max(axis=0)


def _corners(low: object, high: object, transforms: NDArray[np.floating]) -> NDArray[np.floating]:
    corners = np.column_stack([np.where(CORNERS, np.asarray(high), np.asarray(low)), np.ones(8)])
    return np.asarray(np.einsum("nij,cj->nci", transforms.reshape(-1, 3, 4), corners).reshape(-1, 3))
