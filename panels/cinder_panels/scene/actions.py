"""What the menus, the keys and the panels do with the selection."""

import math
from collections.abc import Callable, Hashable

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from cinder import CinderError
from cinder.project import Document
from cinder.sim import Overlays, build_render_scene
from cinder_panels.scene import edits
from cinder_panels.state.editor import Editor
from cinder_panels.state.selection import PLAYER, FreeCamera

_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T
_GAP, _WIDEST_STEP = 0.25, 8.0


def commit(editor: Editor, label: str, change: Callable[[], Document], gesture: Hashable = None) -> bool:
    """Whether the document changed. If the change is refused, the status bar says why."""
    before = editor.document
    try:
        editor.edit((), change(), label, gesture)
    except CinderError as error:
        editor.tell(str(error), is_error=True)
    return editor.document is not before


def select(editor: Editor, *ids: str | None) -> None:
    editor.view.bench.selection = ids
    show_inspector(editor)


def show_inspector(editor: Editor) -> None:
    if editor.view.bench.inspected_at < imgui.get_frame_count() - 1:
        editor.view.wanted_panel = "Inspector"


def note_focus(editor: Editor) -> None:
    if imgui.is_window_focused(imgui.FocusedFlags_.child_windows):
        editor.view.bench.focused_at = imgui.get_frame_count()


def described(editor: Editor) -> str:
    """The selection, for the label of an edit."""
    ids = editor.view.bench.selection
    if len(ids) != 1:
        return f"{len(ids)} entities"
    return "the player's start" if ids[0] is PLAYER else editor.document.scene[ids[0]].label


def with_children(editor: Editor) -> tuple[str | None, ...]:
    scene = editor.document.scene
    chosen = editor.view.bench.selection
    return tuple(each for id in chosen for each in ([PLAYER] if id is PLAYER else scene.family(id)))


def delete(editor: Editor) -> None:
    ids = editor.view.bench.entities
    if commit(editor, f"Delete {described(editor)}", lambda: edits.deleted(editor.document, ids)):
        editor.view.bench.selection = ()


def duplicate(editor: Editor) -> None:
    """The copy goes beside the original, since two bodies in one place would fly apart."""
    low, high = bounds(editor)
    right = editor.camera.axes[:, 0]
    axis = 0 if abs(right[0]) > abs(right[2]) else 2
    offset = np.eye(3)[axis] * math.copysign(
        round(min(high[axis] - low[axis], _WIDEST_STEP) + _GAP, 2), right[axis]
    )
    new, copies = edits.duplicated(editor.document, editor.view.bench.entities, offset)
    if commit(editor, f"Duplicate {described(editor)}", lambda: new):
        editor.view.bench.selection = tuple(copies)


def group(editor: Editor) -> None:
    new, id = edits.grouped(editor.document, editor.view.bench.entities)
    if commit(editor, f"Group {described(editor)}", lambda: new):
        editor.view.bench.selection = (id,)


def reparent(editor: Editor, parent: str | None) -> None:
    ids = editor.view.bench.entities
    commit(editor, f"Parent of {described(editor)}", lambda: edits.reparented(editor.document, ids, parent))


def rename(editor: Editor) -> None:
    editor.view.bench.renaming = editor.view.bench.entities[-1]
    editor.view.wanted_panel = "Outliner"


def toggle_camera(editor: Editor) -> None:
    if free := editor.view.bench.free_camera:
        editor.follow.zoom, editor.view.bench.free_camera = free.follow_zoom, None
    else:
        _free_camera(editor)
        editor.tell(
            "Free camera: hold the right button and use the move keys to fly. The middle button pans."
        )


def _free_camera(editor: Editor) -> FreeCamera:
    bench = editor.view.bench
    if bench.free_camera is None:
        bench.free_camera = FreeCamera(np.array(editor.camera.position), follow_zoom=editor.follow.zoom)
        editor.follow.zoom = 1
    return bench.free_camera


def frame(editor: Editor, points: NDArray[np.floating] | None = None) -> None:
    """Has the free camera show those points or else the selection, from the side that it is seen from now."""
    low, high = bounds(editor) if points is None else (points.min(axis=0), points.max(axis=0))
    radius = max(float(np.linalg.norm(high - low)) / 2, 0.5)
    reach = min(1.15 * radius / math.sin(math.radians(editor.camera.field_of_view_degrees) / 2), 300.0)
    free = _free_camera(editor)
    free.position, free.reach = (low + high) / 2 + editor.camera.axes[:, 2] * reach, reach
    editor.view.wanted_panel = "Viewport"


def bounds(editor: Editor) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
    """Of the selection as it is drawn now."""
    ids, scene = with_children(editor), editor.document.scene
    drawn = build_render_scene(editor.sim, overlays=Overlays(outlined=ids)).outlined
    points = []
    for batch in drawn.batches if drawn else ():
        low, high = batch.geometry.positions.min(axis=0), batch.geometry.positions.max(axis=0)
        points.append(_corners(low, high, batch.transforms))
    for each in drawn.models if drawn else ():
        points.append(_corners(*each.model.sample().bounds(), each.transform[..., :3, :]))
    points = points or [scene.transform(id)[None, :3, 3] for id in ids if id is not PLAYER]
    return np.concatenate(points).min(axis=0), np.concatenate(points).max(axis=0)


def _corners(low: object, high: object, transforms: NDArray[np.floating]) -> NDArray[np.floating]:
    corners = np.column_stack([np.where(_CORNERS, np.asarray(high), np.asarray(low)), np.ones(8)])
    return np.asarray(np.einsum("nij,cj->nci", transforms.reshape(-1, 3, 4), corners).reshape(-1, 3))
