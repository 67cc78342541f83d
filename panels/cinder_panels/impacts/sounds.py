"""The materials, the variants of one of them, and sound files that are dropped on the window."""

from pathlib import Path, PurePosixPath

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import CinderError, printable
from cinder.audio import AudioSource, Material
from cinder.sim import Soundscape
from cinder_panels import widgets
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.naming import bus_names
from cinder_panels.state.notices import Notices
from cinder_panels.widgets import fields, theme
from cinder_panels.widgets.file_slots import FileSlots

_MATERIALS = ("audio", "materials")
# The system says where the pointer is only once the drag is over, so a drop waits that long for its target.
_POINTER_SECONDS = 0.4


class SoundsPage:
    """Lists the materials, and edits the sounds of the chosen one."""

    def __init__(self, doc: OpenDocument, soundscape: Soundscape, notices: Notices, files: FileSlots) -> None:
        self._files = files
        self._doc = doc
        self._soundscape = soundscape
        self._notices = notices
        self._chosen: str | None = None
        self._new_id = ""
        self._dropped: list[str] = []
        self._pointer_seconds = 0.0
        self._drawn_at = -2

    def drop(self, path: Path) -> None:
        """Loads a dropped sound file, and holds it until a material is pointed at or clicked."""
        try:
            self._soundscape.engine.load(path)
            self._dropped.append(self._doc.project.asset_of(path))
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)
        # Unless the materials were on screen, none can have been aimed at.
        self._pointer_seconds = _POINTER_SECONDS if self._drawn_at == imgui.get_frame_count() else 0

    def draw_materials(self) -> None:
        """Draws a button for each material, and the field that adds one."""
        self._drawn_at = imgui.get_frame_count()
        widgets.note("A material is a surface or a sound. Drop sound files on one.")
        room, gap = imgui.get_content_region_avail().x, imgui.get_style().item_spacing.x
        columns = max(int((room + gap) // (widgets.em(8.4) + gap)), 1)
        width = (room + gap) // columns - gap
        for index, material in enumerate(self._doc.current.audio.materials):
            text = material.id + (f" ({len(material.variants)})" if material.variants else "")
            broken = any(self._soundscape.problem_with(each.path) for each in material.variants)
            color = theme.RED if broken else theme.TEXT if material.variants else theme.DIM
            on = material.id == self._chosen
            with widgets.small_font():
                clicked = widgets.button(text, f"material {material.id}", on=on, width=width, color=color)
            if clicked or (self._dropped and self._pointer_seconds > 0 and imgui.is_item_hovered()):
                self._chosen = material.id
                self._take_dropped(index)
            if (index + 1) % columns:
                imgui.same_line()
        self._draw_new(width)
        self._take_for_open_material()
        self._pointer_seconds -= imgui.get_io().delta_time

    def draw_chosen(self) -> None:
        """Draws the chosen material's family, bus, volume and sounds."""
        if self._dropped:
            self._draw_question()
            return
        ids = [each.id for each in self._doc.current.audio.materials]
        if self._chosen not in ids:
            widgets.note("Click a material to see its family, bus and sounds.")
            return
        index = ids.index(self._chosen)
        material, path = self._doc.current.audio.materials[index], (*_MATERIALS, index)
        imgui.push_id(index)
        family = widgets.text_field("family", material.family or "", widgets.row_label("Family"), "None")
        widgets.tooltip("A group of materials, such as wood. A route can match a whole family.")
        imgui.pop_id()
        if family is not None:
            self._doc.edit((*path, "family"), family or None, f"Family of {material.id}", path)
        if (
            bus := widgets.choice("bus", material.bus, bus_names(self._doc.current), widgets.row_label("Bus"))
        ) != material.bus:
            self._doc.edit((*path, "bus"), bus, f"Bus of {material.id}")
        fields.slider(
            self._doc, (*path, "volume_db"), f"Volume of {material.id}", widgets.row_label("Volume")
        )
        with widgets.small_font():
            for number in range(len(material.variants)):
                _draw_variant(self._doc, self._soundscape, material, (*path, "variants"), number)
        if not material.variants:
            widgets.note("It has no sound files. A surface needs none: a route chooses what plays on it.")
        self._files.button(
            "choose variant",
            "sound",
            lambda asset: self._files.add_variations(material.id, [asset]),
            width=imgui.get_content_region_avail().x,
        )

    def _draw_question(self) -> None:
        """Asks what the dropped files are for. It is beside the list, which must not move under a drop."""
        count = len(self._dropped)
        what = printable(PurePosixPath(self._dropped[0]).name) if count == 1 else f"{count} sound files"
        widgets.note(f"Make a new sound of {what}, or click a material to add variations to it.", theme.AMBER)
        tip = "Make a sound material, which an animation event, a move or an impact can play."
        if widgets.button("Make a new sound", "drop as new", on=True, tip=tip):
            self._chosen = self._files.material_for(self._dropped)
            self._dropped.clear()
        imgui.same_line()
        if widgets.button("Cancel", "cancel drop"):
            self._dropped.clear()

    def _take_for_open_material(self) -> None:
        """Gives sounds that were dropped on the page beside the list to the material open there."""
        ids = [each.id for each in self._doc.current.audio.materials]
        low, size, pointer = imgui.get_window_pos(), imgui.get_window_size(), imgui.get_mouse_pos()
        beside = pointer.x > low.x + size.x and low.y < pointer.y < low.y + size.y
        if beside and self._pointer_seconds > 0 and self._chosen in ids:
            self._take_dropped(ids.index(self._chosen))

    def _take_dropped(self, index: int) -> None:
        if not self._dropped:
            return
        self._files.add_variations(self._doc.current.audio.materials[index].id, self._dropped)
        self._dropped.clear()

    def _draw_new(self, width: float) -> None:
        with widgets.small_font():
            if (
                typed := widgets.text_field("new material", self._new_id, width, "+ New material")
            ) is not None:
                self._new_id = typed
        finished = imgui.is_item_deactivated()
        widgets.tooltip("Type a name for it, and press Enter.")
        if finished and self._new_id:
            self._chosen, self._new_id = self._new_id, ""
            self._doc.edit(
                _MATERIALS, (*self._doc.current.audio.materials, Material(self._chosen)), "Add a material"
            )


def _draw_variant(
    doc: OpenDocument, soundscape: Soundscape, material: Material, path: KeyPath, number: int
) -> None:
    variant, square, gap = (
        material.variants[number],
        imgui.get_frame_height(),
        imgui.get_style().item_spacing.x,
    )
    problem, weight_width = soundscape.problem_with(variant.path), widgets.em(3.4)
    if widgets.button(
        PurePosixPath(variant.path.replace("\\", "/")).name,
        f"variant {number}",
        width=imgui.get_content_region_avail().x - weight_width - square - 2 * gap,
        tip=problem or f"{variant.path}. Click to hear it.",
        color=theme.RED if problem else theme.TEXT,
    ):
        heard = AudioSource(path=variant.path, bus=material.bus, volume_db=material.volume_db, loop=False)
        soundscape.play_source(heard)
    imgui.same_line()
    weight = widgets.slider(
        f"weight {number}", variant.weight, (0.1, 10), "%.2f", weight_width, logarithmic=True
    )
    widgets.tooltip("Weight: how often this variation is picked, relative to the others.")
    if weight is not None:
        doc.edit((*path, number, "weight"), weight, f"A weight in {material.id}", (path, number))
    imgui.same_line()
    if widgets.button(
        icons.ICON_FA_XMARK, f"remove variant {number}", width=square, tip="Remove this variation"
    ):
        kept = material.variants[:number] + material.variants[number + 1 :]
        doc.edit(path, kept, f"Remove a sound from {material.id}")
