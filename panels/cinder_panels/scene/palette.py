"""The palette, which adds a piece where the camera looks."""

import itertools
from collections.abc import Sequence

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import printable
from cinder.physics import Distance, JointSettings, Motion
from cinder.project import Attachment, Document, Entity, Prefab
from cinder_panels import widgets
from cinder_panels.scene import edits, prefabs
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.pieces import PIECES, with_a_ragdoll_design
from cinder_panels.scene.placement import Placement
from cinder_panels.scene.scaling import vector
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.selection import Selection
from cinder_panels.state.viewport import ViewportState
from cinder_panels.widgets import theme

POPUP = "palette"


class PiecePalette:
    """The Add popup, which puts a ready-made piece in the scene."""

    def __init__(
        self,
        doc: OpenDocument,
        placement: Placement,
        view: ViewportState,
        selection: Selection,
        actions: SceneActions,
    ) -> None:
        self._doc = doc
        self._placement = placement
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
        self._draw_prefabs()
        imgui.end_popup()

    def _draw_prefabs(self) -> None:
        widgets.note("Prefabs", theme.DIM)
        if not self._doc.current.prefabs:
            widgets.note("None yet. Select something, and choose Scene > Prefab > Create prefab.")
        width = widgets.em(13.6) + imgui.get_style().item_spacing.x
        for index, prefab in enumerate(self._doc.current.prefabs):
            if index % 2:
                imgui.same_line()
            text = f"{icons.ICON_FA_CUBES}  {printable(prefab.id)}"
            tip = f"An instance of {printable(prefab.id)}, which follows changes to the prefab."
            if widgets.button(text, f"add prefab {prefab.id}", width=width, tip=tip, align=0.02):
                self.add_instance(prefab)
                imgui.close_current_popup()

    def add_instance(self, prefab: Prefab) -> None:
        """Adds an instance of a prefab in view, and selects it."""
        self.place(self._doc.current, prefabs.new_instance(self._doc.current, prefab), f"Add {prefab.id}")

    def place(self, document: Document, entities: Sequence[Entity], label: str) -> bool:
        """Commits a document with entities added on free ground in view, and returns whether that worked.

        The first holds the rest, and is selected. While a prefab is being edited, it joins that.
        """
        new = edits.added(document, self._placement.ahead(entities))
        id = new.entities[len(document.entities)].id
        if (root := self._selection.prefab_being_edited) and not entities[0].prefab:
            new = edits.reparented(new, [id], root)
        if is_added := self._doc.try_edit(label, lambda: new):
            self._actions.select(id)
            self._selection.tool = "move" if self._selection.tool == "select" else self._selection.tool
        return is_added

    def add(self, name: str) -> None:
        """Adds the named piece in view and selects it.

        With two bodies selected, a joint joins them instead.
        """
        piece, document = PIECES[name], self._doc.current
        bodies = [each for each in map(document.scene.__getitem__, self._selection.entities) if each.has_body]
        if piece.joint and len(bodies) == len(self._selection.ids) == 2:
            self._join(bodies, piece.joint, name)
            return
        entities = piece.make(document)
        document = with_a_ragdoll_design(document) if entities[0].ragdoll else document
        self.place(document, entities, f"Add {name.lower()}")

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
