"""Draws the paths of moving platforms over the viewport, with handles that drag them."""

import itertools
import operator
from dataclasses import dataclass

import numpy as np
from imgui_bundle import ImVec2, imgui
from numpy.typing import NDArray

from cinder.project import Entity, Mover
from cinder_panels import widgets
from cinder_panels.scene.placement import CORNERS, Placement
from cinder_panels.scene.scaling import vector
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.selection import Selection
from cinder_panels.state.viewport import ViewportState
from cinder_panels.text.keys import modifier
from cinder_panels.widgets import theme

Points = NDArray[np.floating]

_MOST_DRAWN = 40
_FARTHEST = 500.0
_TURNS = np.linspace(0, 2 * np.pi, 49)
_EDGES = [
    pair
    for pair in itertools.combinations(range(8), 2)
    if np.abs(np.diff(CORNERS[[*pair]], axis=0)).sum() == 1
]
_TIPS = {
    "travel": (
        "The far end of the platform's path. Drag to move it.",
        f"Shift keeps its height. {modifier()} snaps.",
    ),
    "orbit_radius": ("The radius of the platform's orbit. Drag to change it.", f"{modifier()} snaps."),
}


@dataclass
class _Drag:
    """The plane that a handle moves in, and where on it the pointer and the handle began."""

    axis: int
    handle: Points
    pointer: Points


class PathHandles:
    """Shows where selected platforms go, and with an editing tool where the others do."""

    def __init__(
        self, doc: OpenDocument, view: ViewportState, selection: Selection, placement: Placement
    ) -> None:
        self._doc, self._view, self._selection, self._placement = doc, view, selection, placement
        self._entities: tuple[Entity, ...] = ()
        self._platforms: list[Entity] = []
        self._drag: _Drag | None = None
        self._outline: tuple[object, Points] | None = None

    def draw(self, origin: ImVec2, size: tuple[int, int]) -> None:
        """Draws the paths, and applies a drag. Call it before the gizmo and the picture's own button."""
        document, selection = self._doc.current, self._selection
        if selection.tool == "select" and not selection.ids:
            return
        if self._entities is not document.entities:
            self._entities = document.entities
            self._platforms = [*filter(operator.attrgetter("mover"), document.entities)]
        chosen = set(selection.ids)
        others = [] if selection.tool == "select" else self._platforms[:_MOST_DRAWN]
        own = [each for each in self._platforms if each.id in chosen][-_MOST_DRAWN:]
        for entity in (*(each for each in others if each.id not in chosen), *own):
            assert entity.mover
            place, color = (
                document.scene.transform(entity.id),
                theme.AMBER if entity.id in chosen else theme.GHOST,
            )
            self._draw_lines(_path(entity.mover, place[:3, 3]), origin, size, theme.packed(color, 0.9), 2)
            if entity.id == (selection.ids or (None,))[-1]:
                self._draw_ends(entity, entity.mover, place, origin, size)

    def _draw_ends(
        self, entity: Entity, mover: Mover, place: Points, origin: ImVec2, size: tuple[int, int]
    ) -> None:
        start, form = place[:3, 3], (entity.shape, entity.model)
        if not self._outline or self._outline[0] != form:
            self._outline = form, self._placement.outline(entity)
        if any(mover.travel) and not mover.orbit_radius:
            corners = self._outline[1] @ place[:3, :3].T + start
            for box, edge in itertools.product((corners, corners + mover.travel), _EDGES):
                self._draw_lines(box[[*edge]], origin, size, theme.packed(theme.AMBER, 0.6), 1)
        path = ("entities", entity.id, "mover")
        if any(mover.travel) or not mover.orbit_radius:
            is_level = imgui.get_io().key_shift
            if (end := self._handle("travel", start + mover.travel, is_level, origin, size)) is not None:
                travel = self._snapped(end - start, mover.travel)
                self._doc.edit((*path, "travel"), vector(travel), f"Path of {entity.label}", "path")
        if mover.orbit_radius:
            rim = np.add(start, (mover.orbit_radius, 0, 0))
            if (end := self._handle("orbit_radius", rim, True, origin, size)) is not None:
                radius = float(self._snapped(np.array([np.linalg.norm(end - start)]), (0.0,))[0])
                self._doc.edit((*path, "orbit_radius"), max(radius, 0.05), f"Orbit of {entity.label}", "path")

    def _snapped(self, values: Points, before: tuple[float, ...]) -> Points:
        is_snapped = self._selection.snapping != imgui.get_io().key_ctrl
        step = self._selection.snap_steps["move"] if is_snapped else 0.01
        return np.where(np.isclose(values, before), before, (np.round(values / step) * step).round(3))

    def _handle(
        self, name: str, point: Points, is_level: bool, origin: ImVec2, size: tuple[int, int]
    ) -> Points | None:
        """Draws a handle, and returns the place in the world to which it is being dragged."""
        camera, radius = self._view.camera, widgets.em(0.45)
        x, y = widgets.on_screen(camera.view_projection(size[0] / size[1]), point[None], origin, size)[
            0
        ].tolist()
        is_shown = 0 < x - origin.x < size[0] and 0 < y - origin.y < size[1]
        if not (is_shown or self._drag):
            return None
        imgui.set_cursor_screen_pos((x - 1.5 * radius, y - 1.5 * radius) if is_shown else origin)
        imgui.invisible_button(f"path {name}", (3 * radius, 3 * radius))
        widgets.mark(f"path {name}")
        widgets.tooltip(*_TIPS[name])
        if is_shown:
            color = theme.TEXT if imgui.is_item_hovered() or imgui.is_item_active() else theme.AMBER
            imgui.get_window_draw_list().add_circle_filled((x, y), radius + 1.5, theme.packed(theme.BACKDROP))
            imgui.get_window_draw_list().add_circle_filled((x, y), radius, theme.packed(color))
        if not imgui.is_item_active():
            self._drag = None if imgui.is_item_deactivated() else self._drag
            return None
        pointer = imgui.get_mouse_pos() - origin
        ray = camera.ray(2 * pointer.x / size[0] - 1, 1 - 2 * pointer.y / size[1], size[0] / size[1])
        # The plane is square to the world's axes, so that a path that was straight along one stays so.
        axis = 1 if is_level else int(np.argmax(np.abs(camera.axes[:, 2])))
        drag = (
            self._drag if self._drag and self._drag.axis == axis and not imgui.is_item_activated() else None
        )
        distance = ((drag.handle if drag else point)[axis] - camera.position[axis]) / (ray[axis] or 1e-9)
        if not 0 < distance < _FARTHEST:
            return None
        met = camera.position + ray * distance
        self._drag = drag = drag or _Drag(axis, point, met)
        return None if widgets.is_click() else drag.handle + met - drag.pointer

    def _draw_lines(
        self, points: Points, origin: ImVec2, size: tuple[int, int], color: int, width: float
    ) -> None:
        pixels = widgets.on_screen(self._view.camera.view_projection(size[0] / size[1]), points, origin, size)
        canvas, limit = imgui.get_window_draw_list(), 20 * max(size)
        for a, b in itertools.pairwise(pixels.tolist()):
            if all(abs(each) < limit for each in (*a, *b)):  # not NaN, as a point behind the camera is
                canvas.add_line(a, b, color, width * widgets.em() / theme.FONT_SIZE)


def _path(mover: Mover, start: Points) -> Points:
    """Returns points along one period of a platform's motion."""
    if not mover.orbit_radius:
        return np.asarray(start + np.outer(np.linspace(0, 1, 9), mover.travel))
    along = (1 - np.cos(_TURNS)) / 2 if mover.eased else 1 - np.abs(_TURNS / np.pi - 1)
    orbit = np.column_stack([np.cos(_TURNS), 0 * _TURNS, -np.sin(_TURNS)]) * mover.orbit_radius
    return np.asarray(start + np.outer(along, mover.travel) + orbit)
