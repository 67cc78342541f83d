"""The palette, which adds a piece where the camera looks."""

import itertools
import math

import numpy as np
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import Simulation
from cinder.physics import Box, Distance, JointSettings, Motion
from cinder.project import Attachment, Entity
from cinder_panels import widgets
from cinder_panels.scene import edits
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.pieces import PIECES, with_a_ragdoll_design
from cinder_panels.scene.scaling import vector
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.selection import Selection
from cinder_panels.state.viewport import ViewportState
from cinder_panels.widgets import theme

POPUP = "palette"

_AHEAD, _FARTHEST, _GRID = 3.0, 40.0, 0.25
_ROOM = Box((1.0, 0.4, 1.0))
# To one side at first, since straight ahead is hidden behind the player.
_SPOTS = [(across * 1.25, -away * 1.25) for away in range(8) for across in (1, -1, 2, -2, 0)]


class PiecePalette:
    """The Add popup, which puts a ready-made piece in the scene."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        view: ViewportState,
        selection: Selection,
        actions: SceneActions,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._view = view
        self._selection = selection
        self._actions = actions

    def draw_popup(self) -> None:
        """Draws the popup of pieces, if it is open."""
        if not imgui.begin_popup(POPUP):
            return
        for group, names in itertools.groupby(PIECES, lambda name: PIECES[name].group):
            widgets.note(group, theme.DIM)
            for index, name in enumerate(names):
                if index % 4:
                    imgui.same_line()
                piece = PIECES[name]
                text = f"{piece.icon}  {name}"
                if widgets.button(text, f"add {name}", width=widgets.em(6.8), tip=piece.tip, align=0.04):
                    self.add(name)
                    imgui.close_current_popup()
        imgui.end_popup()

    def add(self, name: str) -> None:
        """Adds the named piece in view and selects it.

        With two bodies selected, a joint joins them instead.
        """
        piece, document = PIECES[name], self._doc.current
        bodies = [each for each in map(document.scene.__getitem__, self._selection.entities) if each.has_body]
        if piece.joint and len(bodies) == len(self._selection.ids) == 2:
            self._join(bodies, piece.joint, name)
            return
        first, *others = piece.make(document)
        first = first.placed_at(self.free_place().transform @ first.transform)
        new = edits.added(with_a_ragdoll_design(document) if first.ragdoll else document, [first, *others])
        if self._doc.try_edit(f"Add {name.lower()}", lambda: new):
            self._actions.select(new.entities[len(document.entities)].id)
            self._selection.tool = "move" if self._selection.tool == "select" else self._selection.tool

    def _join(self, bodies: list[Entity], joint: JointSettings, name: str) -> None:
        other, holder = sorted(bodies, key=lambda each: each.body.motion is Motion.DYNAMIC)
        scene = self._doc.current.scene
        apart = np.linalg.solve(scene.transform(holder.id), scene.transform(other.id)[:, 3])[:3]
        joint = Distance() if isinstance(joint, Distance) else replace(joint, anchor=vector(apart / 2))
        holder = replace(holder, attachments=(*holder.attachments, Attachment(to=other.id, joint=joint)))
        label = f"Join {holder.label} to {other.label} by a {name.lower()} joint"
        if self._doc.try_edit(label, lambda: edits.with_entities(self._doc.current, [holder])):
            self._actions.select(holder.id)
            self._view.overlays = replace(self._view.overlays, joints=True)

    def free_place(self) -> Entity:
        """Returns a place on the ground ahead, square to the world's axes, and clear of what is there."""
        physics, camera, free = self._sim.physics, self._view.camera, self._view.free_camera
        if free:
            hit = physics.cast_ray(camera.position, -camera.axes[:, 2], _FARTHEST, dynamic=False)
            middle = np.subtract(camera.position, camera.axes[:, 2] * (hit.distance if hit else free.reach))
        else:
            ahead = (-math.sin(camera.heading) * _AHEAD, 0, -math.cos(camera.heading) * _AHEAD)
            middle = np.add(self._sim.player.position, ahead)
        angles = (0.0, round(math.degrees(camera.heading) / 90) * 90.0, 0.0)
        frame = Entity(id="place", position=vector(middle), angles=angles).transform
        spots = []
        for across, away in [(0.0, 0.0), *_SPOTS] if free else _SPOTS:
            x, y, z = (frame @ (across, 0, away, 1))[:3].tolist()
            x, z = round(x / _GRID) * _GRID, round(z / _GRID) * _GRID
            ground = physics.cast_ray((x, y + 0.5, z), (0, -1, 0), 3, dynamic=False, ignore=self._sim.player)
            spots.append((x, round(ground.point[1] if ground else y, 3), z))
        clear = (
            at for at in spots if not physics.overlap_shape(_ROOM, np.add(at, (0, 0.45, 0)), sensors=True)
        )
        return Entity(id="place", position=next(clear, spots[0]), angles=angles)
