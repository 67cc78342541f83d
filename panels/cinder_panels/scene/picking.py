"""Finds what is under the pointer, and marks the entities that have nothing to be seen by."""

import itertools
import math
import operator

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from numpy.typing import NDArray

from cinder import CinderError, Simulation
from cinder.project import Entity
from cinder_panels import widgets
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.outliner import icon_of
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices
from cinder_panels.state.selection import PLAYER, Selection
from cinder_panels.state.viewport import ViewportState
from cinder_panels.widgets import theme

_REACH = 600.0
_MOST_MARKERS = 100
_MARKED_WITHIN = 40.0


class Picker:
    """Selects what is clicked in the viewport."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        view: ViewportState,
        selection: Selection,
        notices: Notices,
        actions: SceneActions,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._view = view
        self._selection = selection
        self._notices = notices
        self._actions = actions
        self._entities: tuple[Entity, ...] = ()
        self._unseen: list[Entity] = []
        self._markers: list[tuple[str | None, float, float]] = []

    def draw_markers(self, origin: ImVec2, size: tuple[int, int]) -> None:
        """Draws an icon for each entity that has no shape.

        With the select tool, only the selected get one.
        """
        document, em = self._doc.current, widgets.em()
        self._markers = []
        if self._selection.tool == "select" and not self._selection.ids:
            return
        if self._entities is not document.entities:
            self._entities = document.entities
            shapeless = itertools.filterfalse(operator.attrgetter("shape"), document.entities)
            self._unseen = [each for each in shapeless if not (each.model or each.ragdoll or each.character)]
        chosen, matrix = set(self._selection.ids), self._view.camera.view_projection(size[0] / size[1])
        marked = (each for each in self._unseen if self._selection.tool != "select" or each.id in chosen)
        places: list[tuple[str | None, str, object]] = [
            (each.id, icon_of(each), _place(self._doc, self._sim, each))
            for each in itertools.islice(marked, _MOST_MARKERS)
        ]
        if PLAYER in chosen:
            places.append((PLAYER, icons.ICON_FA_FLAG, document.player.position))
        canvas = imgui.get_window_draw_list()
        for id, icon, place in places:
            x, y, _, depth = (matrix @ np.append(np.asarray(place), 1)).tolist()
            if depth < 0.1 or (depth > _MARKED_WITHIN and id not in chosen):
                continue
            x, y = origin.x + (1 + x / depth) * size[0] / 2, origin.y + (1 - y / depth) * size[1] / 2
            self._markers.append((id, x, y))
            if icon == icons.ICON_FA_FONT:  # a sign is seen already
                if id not in chosen:
                    continue
                y += em * 1.5
            color = theme.packed(theme.EMBER) if id in chosen else theme.packed(theme.BACKDROP, 0.55)
            canvas.add_circle_filled((x, y), em * 0.65, color)
            with widgets.small_font():
                widgets.draw_text(icon, x, y - widgets.em(0.5), theme.TEXT, 0.5)

    def click(self, ray: NDArray[np.floating]) -> None:
        """Selects what is under the pointer, or with Ctrl toggles it."""
        io = imgui.get_io()
        found = self._under_pointer(ray)
        if found and io.key_ctrl:
            self._selection.toggle(found[0])
        elif not io.key_ctrl:
            self._selection.ids = (
                () if found == self._selection.ids and self._selection.tool == "select" else found
            )
        # A click on the picture while tuning the character must not swap that panel for another.
        if found and self._selection.tool != "select":
            self._actions.show_inspector()

    def _under_pointer(self, ray: NDArray[np.floating]) -> tuple[str | None, ...]:
        sim, pointer = self._sim, imgui.get_mouse_pos()
        for id, x, y in self._markers:
            if math.dist((x, y), (pointer.x, pointer.y)) < widgets.em(0.7):
                return (id,)
        hit = sim.physics.cast_ray(self._view.camera.position, ray, _REACH, sensors=True)
        if hit and hit.distance < 1e-3:  # the camera is inside a sensor
            hit = sim.physics.cast_ray(self._view.camera.position, ray, _REACH)
        if hit and hit.body == sim.player:
            return (PLAYER,)
        found = sim.entity_of(hit.body) if hit else None
        if found and found[0] not in self._doc.current.scene:
            self._notices.tell("That was spawned while playing. It is not saved, so it cannot be edited.")
            return ()
        return (found[0],) if found else ()


def _place(doc: OpenDocument, sim: Simulation, entity: Entity) -> object:
    if entity.parent is None:
        return entity.position
    try:
        return sim.transform(entity.id)[:3, 3]
    except CinderError:  # it joins the running scene at the next tick
        return doc.current.scene.transform(entity.id)[:3, 3]
