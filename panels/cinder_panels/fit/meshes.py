"""The Fit panel's Meshes page: which of the player's meshes show, and what is attached to its bones."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import NODEFAULT

from cinder import BadFileError, Simulation, printable
from cinder.models import load_model
from cinder.physics import Box
from cinder.project import BoneAttachment, set_value
from cinder_panels import widgets
from cinder_panels.fit.body import pick_button
from cinder_panels.fit.bones import Bones, bones_of, own_map
from cinder_panels.scene.form import Form
from cinder_panels.scene.schema import spec_of
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.fitting import Bone, Fitting
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls, rows, theme
from cinder_panels.widgets.file_chooser import FileChooser
from cinder_panels.widgets.file_slots import FileSlots

_HIDDEN, _ATTACHMENTS = ("player", "hidden"), ("player", "attachments")
_BATON = Box((0.04, 0.04, 0.3))  # bones mostly run along X or Y, so this sticks out of a fist
_IN_CENTIMETRES = 10  # times the player's height


class MeshesPage:
    """Attaches models and shapes to the player's bones, and hides its meshes."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        view: ViewportState,
        fitting: Fitting,
        notices: Notices,
        window: WindowRequests,
        chooser: FileChooser,
        files: FileSlots,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._view = view
        self._fitting = fitting
        self._notices = notices
        self._window = window
        self._chooser, self._files = chooser, files
        self._open: int | None = None
        """The attachment whose settings show."""

    def draw(self) -> None:
        """Draws the attachments, and then the meshes."""
        bones = bones_of(self._view.player.model)
        for problem in self._sim.outfit_problems:
            widgets.note(problem, theme.RED)
        controls.heading("Attachments")
        half = (controls.room() - imgui.get_style().item_spacing.x) / 2
        if widgets.button(
            f"{icons.ICON_FA_PLUS} Model…", "attach model", width=half, tip="Attach a model to a bone."
        ):
            self._chooser.ask("Attach a model", partial(self._attach_model, bones))
        imgui.same_line()
        if widgets.button(
            f"{icons.ICON_FA_PLUS} Shape", "attach shape", width=half, tip="Attach a shape to a bone."
        ):
            self._attach(BoneAttachment(bone=_hand(self._doc, bones), shape=_BATON, color="#f07a3c"))
        for index, attachment in enumerate(self._doc.current.player.attachments):
            self._draw_attachment(bones, index, attachment)
        controls.heading("Meshes")
        _draw_meshes(self._doc, bones)

    def _attach_model(self, bones: Bones, file: Path) -> None:
        model = load_model(file)
        if not model.parts:
            raise BadFileError(f"{printable(file.name)} has no mesh to attach. Choose a model that has one.")
        is_huge = (
            np.ptp(model.sample().bounds(), axis=0).max() > _IN_CENTIMETRES * self._sim.player.settings.height
        )
        asset, scale = self._doc.project.asset_of(file), 0.01 if is_huge else 1.0
        self._sim.preload(self._doc.playable, model)
        self._attach(BoneAttachment(bone=_hand(self._doc, bones), model=asset, scale=scale))
        if is_huge:
            self._notices.tell(f"{printable(file.name)} seems to be in centimetres, so its scale is 0.01.")

    def _attach(self, new: BoneAttachment) -> None:
        attachments = self._doc.current.player.attachments
        self._doc.edit(_ATTACHMENTS, (*attachments, new), f"Attach {_title(self._doc, new)}")
        self._open = len(attachments)

    def _draw_attachment(self, bones: Bones, index: int, attachment: BoneAttachment) -> None:
        path, is_open, title = (*_ATTACHMENTS, index), index == self._open, _title(self._doc, attachment)
        arrow = icons.ICON_FA_CARET_DOWN if is_open else icons.ICON_FA_CARET_RIGHT
        text, width = (
            f" {arrow}  {title} on {bones.label(attachment.bone)}",
            controls.room() - controls.square(),
        )
        if widgets.button(text, f"attachment {index}", width=width, align=0, on=is_open):
            self._open = None if is_open else index
        imgui.same_line()
        is_removed = controls.icon(controls.TRASH, f"remove attachment {index}", "Remove it.")
        if is_open:
            imgui.push_id(index)
            _draw_settings(self._doc, self._fitting, self._window, self._files, bones, path, attachment)
            imgui.pop_id()
            imgui.spacing()
        if is_removed:
            kept = self._doc.current.player.attachments
            self._doc.edit(_ATTACHMENTS, kept[:index] + kept[index + 1 :], f"Remove {title}")
            self._open = self._fitting.picking = None


def _draw_settings(
    doc: OpenDocument,
    fitting: Fitting,
    window: WindowRequests,
    files: FileSlots,
    bones: Bones,
    path: KeyPath,
    attachment: BoneAttachment,
) -> None:
    def move_to(bone: Bone) -> None:
        doc.edit((*path, "bone"), bone, "Move the attachment to another bone")

    def change(place: KeyPath, value: Callable[[], object], label: str, gesture: Hashable) -> None:
        doc.try_edit(label, lambda: set_value(doc.current, place, value()), gesture)

    width = widgets.row_label("Bone", controls.room() * 0.31 / widgets.em()) - imgui.get_frame_height() - 2
    labels, color = list(bones.options), theme.RED if bones.find(attachment.bone) is None else theme.TEXT
    if (
        picked := controls.choice("attachment bone", bones.label(attachment.bone), labels, width, color)
    ) is not None:
        move_to(bones.options[labels[picked]])
    pick_button(fitting, window, f"attachment {path[-1]}", "the attachment", move_to)
    form = Form(change, lambda _: None, lambda _, name: name or "", files)
    if attachment.model:
        form.row(
            (*path, "model"),
            replace(spec_of(BoneAttachment, "model"), optional=False, default=NODEFAULT),
            attachment.model,
        )
    for name, label in (("position", "Position"), ("angles", "Rotation"), ("scale", "Scale")):
        form.row((*path, name), spec_of(BoneAttachment, name).titled(label), getattr(attachment, name))
    if attachment.shape:
        form.variant((*path, "shape"), spec_of(BoneAttachment, "shape"), attachment.shape)
        form.rows(path, attachment, only=("color",))


def _draw_meshes(doc: OpenDocument, bones: Bones) -> None:
    skeleton, hidden = bones.model.rig.skeleton, doc.current.player.hidden
    bone_of = {node: bone for bone, node in enumerate(skeleton.nodes)}
    meshes = [
        bone_of[node] for node in dict.fromkeys(part.node for part in bones.model.parts) if node in bone_of
    ]
    # A name finds the first mesh that has it, even if a bone has it too.
    found: dict[Bone, int] = {skeleton.names[bone]: bone for bone in reversed(meshes)}
    found |= {skeleton.nodes[bone]: bone for bone in meshes}
    unseen = {found[each] for each in hidden if each in found}
    if lost := [each for each in hidden if each not in found]:
        text = f"Forget {len(lost)} that the model lacks"
        if widgets.button(text, "forget meshes", width=controls.room(), on=True):
            doc.edit(_HIDDEN, tuple(each for each in hidden if each in found), "Forget hidden meshes")
    for bone in (meshes[row] for row in rows.visible(len(meshes))):
        name, node = skeleton.names[bone], skeleton.nodes[bone]
        is_named = 0 < len(name) <= 200 and found[name] == bone
        label = printable(name) if is_named else bones.labels[bone]
        changed, is_shown = imgui.checkbox(f"##mesh {node}", bone not in unseen)
        widgets.mark(f"mesh {label}")
        imgui.same_line()
        widgets.colored(widgets.elided(label, controls.room()), theme.TEXT if is_shown else theme.DIM)
        if changed and is_shown:
            doc.edit(_HIDDEN, tuple(each for each in hidden if found.get(each) != bone), f"Show {label}")
        elif changed:
            doc.edit(_HIDDEN, (*hidden, name if is_named else node), f"Hide {label}")
    if not meshes:
        widgets.note("The model has no meshes.")


def _hand(doc: OpenDocument, bones: Bones) -> Bone:
    """Returns the bone that a new attachment starts on: the right hand, or the nearest thing to it."""
    bone_map = own_map(doc.current.player.fit)
    mapped = (
        bone_map[slot].bone for slot in ("right.hand", "right.forearm", "head", "hips") if slot in bone_map
    )
    hands = (
        bones.references[bone] for bone in reversed(bones.joints) if "hand" in bones.labels[bone].casefold()
    )
    return next(iter([*mapped, *hands, *(bones.references[bone] for bone in bones.joints), 0]))


def _title(doc: OpenDocument, attachment: BoneAttachment) -> str:
    if attachment.model:
        return printable(doc.project.path_of(attachment.model).name)
    return type(attachment.shape).__name__
