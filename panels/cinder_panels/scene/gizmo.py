"""Moves, turns and scales the selection with ImGuizmo."""

import math
from dataclasses import dataclass

import numpy as np
from imgui_bundle import ImVec2, imgui, imguizmo
from msgspec.structs import replace

from cinder import CinderError, Simulation
from cinder.physics import Motion
from cinder.project import Document, Entity
from cinder_panels import widgets
from cinder_panels.scene import edits
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.edits import Matrix
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.selection import PLAYER, Selection
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState

_gizmo = imguizmo.im_guizmo
_OPERATIONS = {
    "move": _gizmo.OPERATION.translate,
    "rotate": _gizmo.OPERATION.rotate,
    "scale": _gizmo.OPERATION.scale,
}
_LENGTH_EMS = 5.5


@dataclass
class _Drag:
    """The document and transforms at the start of a drag.

    Each frame starts from them, so no rounding adds up.
    """

    document: Document
    starts: dict[str | None, Matrix]
    pivot: Matrix
    now: Matrix


class Gizmo:
    """The handles that move, rotate and scale the selection."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        transport: Transport,
        view: ViewportState,
        selection: Selection,
        actions: SceneActions,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._transport = transport
        self._view = view
        self._selection = selection
        self._actions = actions
        self._drag: _Drag | None = None

    def draw(self, origin: ImVec2, size: tuple[int, int]) -> bool:
        """Draws the handles, applies any drag, and returns whether they have the pointer."""
        camera = self._view.camera
        is_wanted = self._selection.tool != "select" and bool(self._selection.ids)
        if self._drag and (not is_wanted or not imgui.is_mouse_down(imgui.MouseButton_.left)):
            self._drag = None
            self._doc.history.end_gesture()
        if self._drag is None:
            _gizmo.enable(False)  # forgets a drag whose end it did not see
            _gizmo.enable(True)
        if not is_wanted:
            return False
        pivot = (
            self._drag.now
            if self._drag
            else _grip(self._doc, self._sim, self._transport, self._selection.ids[-1])
        )
        view = np.eye(4)
        view[:3] = camera.axes.T @ np.column_stack([np.eye(3), np.negative(camera.position)])
        if self._drag is None and (view @ pivot)[2, 3] > -0.2:
            return False
        projection = camera.view_projection(size[0] / size[1]) @ np.linalg.inv(view)
        _gizmo.begin_frame()
        _gizmo.set_drawlist(imgui.get_window_draw_list())
        _gizmo.set_rect(origin.x, origin.y, *size)
        _gizmo.set_gizmo_size_clip_space(2 * widgets.em(_LENGTH_EMS) / max(size))
        _gizmo.allow_axis_flip(False)
        matrix = _packed(pivot)
        is_snapped = self._selection.snapping != imgui.get_io().key_ctrl
        _gizmo.manipulate(
            _packed(view),
            _packed(projection),
            _OPERATIONS[self._selection.tool],
            _gizmo.MODE.local if self._selection.local_axes else _gizmo.MODE.world,
            matrix,
            snap=_gizmo.Matrix3([self._selection.snap_steps[self._selection.tool]] * 3)
            if is_snapped
            else None,
        )
        if _gizmo.is_using():
            self._follow(pivot, np.array(matrix.values, float).reshape(4, 4).T)
        return self._drag is not None or (_gizmo.is_over() and imgui.is_window_hovered())

    def _follow(self, before: Matrix, now: Matrix) -> None:
        if self._drag is None:
            roots = [
                *edits.outermost(self._doc.current, self._selection.entities),
                *({PLAYER} & {*self._selection.ids}),
            ]
            self._drag = _Drag(
                self._doc.current,
                {id: _grip(self._doc, self._sim, self._transport, id) for id in roots},
                before,
                before,
            )
        drag = self._drag
        if not np.isfinite(now).all() or np.allclose(now, drag.now, rtol=1e-6, atol=1e-5):
            return
        drag.now = now
        label = f"{self._selection.tool.capitalize()} {self._actions.described()}"
        self._doc.try_edit(label, lambda: _dragged(drag, self._selection.tool), gesture="gizmo")


def _dragged(drag: _Drag, tool: str) -> Document:
    document = drag.document
    if tool == "scale":
        factors = np.linalg.norm(drag.now[:3, :3], axis=0).round(4)
        held = {id: start for id, start in drag.starts.items() if id is not PLAYER}
        return edits.resized(edits.placed(document, held), held, factors)
    change = np.eye(4)
    if tool == "rotate":
        change[:3, :3] = _rounded_turn(drag.now[:3, :3] @ drag.pivot[:3, :3].T)
        change[:3, 3] = drag.pivot[:3, 3] - change[:3, :3] @ drag.pivot[:3, 3]
    else:
        change[:3, 3] = (drag.now - drag.pivot)[:3, 3].round(3)
    moved = {id: change @ start for id, start in drag.starts.items()}
    if (start := moved.pop(PLAYER, None)) is not None:
        heading = round(math.degrees(math.atan2(start[0, 2], start[2, 2])), 2)
        position = Entity(id="start").placed_at(start).position
        document = replace(
            document, player=replace(document.player, position=position, heading_degrees=heading)
        )
    return edits.placed(document, {id: at for id, at in moved.items() if id is not PLAYER})


def _rounded_turn(turn: Matrix) -> Matrix:
    """Returns a rotation rounded to a quarter of a degree, since ImGuizmo's floats miss its own steps."""
    axis = np.linalg.svd(turn - np.eye(3))[2][2].round(5)
    cross = np.cross(np.eye(3), axis / np.linalg.norm(axis))
    angle = math.radians(round(4 * math.degrees(math.atan2(np.sum(cross * turn), np.trace(turn) - 1))) / 4)
    return np.asarray(np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross)


def _grip(doc: OpenDocument, sim: Simulation, transport: Transport, id: str | None) -> Matrix:
    """Returns the transform that the gizmo sits at: the document's, or where a loose prop has moved to."""
    document = doc.current
    if id is PLAYER:
        player = document.player
        return Entity(id="start", position=player.position, angles=(0, player.heading_degrees, 0)).transform
    scene = document.scene
    entity, place = scene[id], scene.transform(id)
    is_tied = entity.attachments or scene.joined_to(id) or scene.children(id)
    is_loose = entity.has_body and entity.body.motion is Motion.DYNAMIC and not is_tied
    if is_loose and not transport.loop:  # in a loop it is the baseline's that lies there
        try:
            lies = sim.transform(id)
        except CinderError:  # it joins the running scene at the next tick
            return place
        return place if np.allclose(lies, place, rtol=0, atol=0.03) else lies
    return place


def _packed(matrix: Matrix) -> "imguizmo.im_guizmo.Matrix16":
    return _gizmo.Matrix16(matrix.T.ravel().tolist())
