"""The Inspector panel: every setting of what is selected, or of the world if nothing is."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Protocol

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from cinder import printable
from cinder.project import Character, CharacterDesign, Document, Entity
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.scene import components, prefab_rows
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.components import COMPONENTS
from cinder_panels.scene.edits import design_named, without_design
from cinder_panels.scene.form import Choices, Form
from cinder_panels.scene.prefab_actions import PrefabActions
from cinder_panels.scene.prefabs import root_of
from cinder_panels.scene.schema import spec_of
from cinder_panels.scene.slope_rows import draw_slope
from cinder_panels.scene.slopes import slope_of
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.naming import bus_names
from cinder_panels.state.selection import PLAYER, Selection
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import fields, theme
from cinder_panels.widgets.file_slots import FileSlots

_USUAL = ("motion", "layer", "mass", "friction", "restitution", "sensor")
_OF_A_DESIGN = ("offset", "material", "character", "reactions", "look", "animator")
_NONE = {
    "design": "Same as the player",
    "to": "The world",
    "layer": "Automatic",
    "route_map": "Default routes",
    "material": "None (silent)",
}


class DesignRows(Protocol):
    """Draws the Inspector's rows that fit models as character designs."""

    def draw_model_button(self, id: str | None) -> None:
        """Draws the button that chooses a model's file for a placed character, or with None the player."""

    def draw_fit(self, design: CharacterDesign) -> None:
        """Draws what fitting found in a design's model, with controls that correct it."""


class InspectorPanel(Panel):
    """Edits the selected entity's components, or the player's or the world's settings."""

    title = "Inspector"

    def __init__(
        self,
        doc: OpenDocument,
        selection: Selection,
        window: WindowRequests,
        files: FileSlots,
        actions: SceneActions,
        designs: DesignRows,
        prefabs: PrefabActions,
    ) -> None:
        self._prefabs = prefabs
        self._doc = doc
        self._selection = selection
        self._window = window
        self._files = files
        self._actions = actions
        self._designs = designs

    def draw(self) -> None:
        document = self._doc.current
        self._actions.inspected_at = imgui.get_frame_count()
        form = Form(
            partial(_change, self._doc), partial(_choices, document), partial(_named, document), self._files
        )
        chosen = [id for id in self._selection.ids if id is PLAYER or id in document.scene]
        if not chosen:
            _draw_world(self._doc, self._window, form)
            for design in document.characters:
                _draw_design(self._doc, self._designs, form, design, is_listed=True)
        elif (id := chosen[-1]) is PLAYER:
            _draw_player(self._doc, self._window, self._designs, form)
        else:
            if len(chosen) > 1:
                widgets.note(f"{len(chosen):,} are selected. These are the settings of the last.")
            if root := root_of(document.scene[id]):
                found = self._prefabs.overrides(root)
                form.overridden = {("entities", each.entity.id, *each.keys) for each in found}
                is_editing = self._selection.prefab_being_edited == root
                prefab_rows.draw_instance(self._doc, self._prefabs, root, is_editing=is_editing)
                imgui.separator()
            if id in self._doc.current.scene:  # reverting may have removed it
                _draw_entity(self._doc, self._window, self._designs, form, self._doc.current.scene[id])


def _draw_world(doc: OpenDocument, window: WindowRequests, form: Form) -> None:
    document = doc.current
    widgets.note(
        "These are the world's settings. Click something in the viewport or the Outliner for its own."
    )
    form.rows((), document, only=("name", "seed"))
    if _section("Physics"):
        form.rows(("physics",), document.physics, only=("gravity",))
        _link(window, "Collision layers…", "Layers")
    if _section("Camera"):
        form.rows(("camera",), document.camera)
    if _section("Sound of notices", at_first=False):
        form.rows(("audio",), document.audio, only=("chime",))
    if _section("Ragdolls and crowd"):
        form.rows((), document, only=("ragdolls", "crowd") if document.crowd else ("ragdolls",))
    if _section("Prefabs"):
        prefab_rows.draw_list(doc)


def _draw_player(doc: OpenDocument, window: WindowRequests, designs: DesignRows, form: Form) -> None:
    player = doc.current.player
    widgets.note("The player. It starts at this position, and returns there on a reset.")
    form.rows(("player",), player, only=("position", "heading_degrees", "material"))
    if _section("Model"):
        widgets.note(printable(doc.project.path_of(player.model).name), theme.TEXT)
        designs.draw_model_button(PLAYER)
    if _section("Character"):
        form.rows(("player", "character"), player.character)
        _link(window, "Edit its moves…", "Moves")
    if _section("Animator"):
        form.rows(("player", "animator"), player.animator)
        _link(window, "Open the Graph…", "Graph")


def _draw_entity(
    doc: OpenDocument,
    window: WindowRequests,
    designs: DesignRows,
    form: Form,
    entity: Entity,
) -> None:
    path = ("entities", entity.id)
    if (name := widgets.finished_text(fields.mark_name((*path, "name")), entity.label, -1)) is not None:
        doc.edit((*path, "name"), "" if name == entity.id else name, f"Rename {entity.label}")
    widgets.tooltip(
        "Its name. Renaming is safe, since joints, takes and code use its ID.", f"ID: {printable(entity.id)}"
    )
    form.rows(path, entity, only=("parent", "position", "angles"))
    if (slope := slope_of(entity.shape)) and _section("Stairs" if slope.steps else "Ramp"):
        draw_slope(
            doc, entity, slope, is_overridden=any(each[:3] == (*path, "shape") for each in form.overridden)
        )
    for field, component in COMPONENTS.items():
        if value := getattr(entity, field):
            remove = partial(components.without_component, doc.current, entity.id, field)
            remover = partial(doc.try_edit, f"Remove {component.title.lower()}", remove)
            if _section(component.title, remover, at_first=not (slope and field == "shape")):
                if field == "character":
                    designs.draw_model_button(entity.id)
                _draw_component(form, entity, field, value)
                if field == "character":
                    _link(window, "Edit its moves…", "Moves")
            if field == "character" and (design := design_named(doc.current, value.design)):
                _draw_design(doc, designs, form, design, is_listed=False)
            if field in ("shape", "model") and _section("Physics body"):
                form.rows((*path, "body"), entity.body, only=_USUAL)
                if _section("Advanced physics", at_first=False):
                    form.rows((*path, "body"), entity.body, but=_USUAL)
    if (entity.has_body or entity.ragdoll) and _section("Look and sound"):
        looks = () if entity.model else ("color", "finish")
        form.rows(path, entity, only=("material", *looks, *(("part_materials",) if entity.has_body else ())))
    imgui.spacing()
    _draw_adder(doc, entity)


def _draw_component(form: Form, entity: Entity, field: str, value: object) -> None:
    path, spec = ("entities", entity.id, field), spec_of(Entity, field)
    imgui.push_id(field)
    if isinstance(value, Character):
        form.rows(path, value, but=("moves",))
    elif isinstance(value, Struct):
        form.variant(path, spec, value)
    elif isinstance(value, tuple):
        form.items(path, spec, value, unfold=True)
    else:
        form.row(path, spec, value)
    if field in ("ragdoll", "character"):
        form.rows((*path[:2], "body"), entity.body, only=("layer",))
    imgui.pop_id()


def _draw_design(
    doc: OpenDocument, designs: DesignRows, form: Form, design: CharacterDesign, *, is_listed: bool
) -> None:
    """Draws a character design. Among the world's settings it `is_listed`: folded, and can be removed."""
    path, name = ("characters", design.id), printable(design.id)
    remove = partial(
        doc.try_edit, f"Remove the design {name}", partial(without_design, doc.current, design.id)
    )
    imgui.push_id(f"design {name}")
    if _section(f"Design: {name}", remove if is_listed else None, at_first=not is_listed):
        designs.draw_fit(design)
        form.rows(path, design, only=_OF_A_DESIGN)
    imgui.pop_id()


def _draw_adder(doc: OpenDocument, entity: Entity) -> None:
    if widgets.button(
        f"{icons.ICON_FA_PLUS} Add a component", "add component", width=imgui.get_content_region_avail().x
    ):
        imgui.open_popup("components")
    if not imgui.begin_popup("components"):
        return
    for field, component in COMPONENTS.items():
        if not getattr(entity, field):
            fits = component.needs(entity)
            if imgui.menu_item(component.title, "", False, fits)[0]:
                add = partial(components.with_component, doc.current, entity.id, field)
                doc.try_edit(f"Add {component.title.lower()} to {entity.label}", add)
            widgets.mark(f"component {field}")
            widgets.tooltip(spec_of(Entity, field).tip if fits else component.why_not)
    imgui.end_popup()


def _section(title: str, remove: Callable[[], object] | None = None, *, at_first: bool = True) -> bool:
    flags = imgui.TreeNodeFlags_.allow_overlap | (imgui.TreeNodeFlags_.default_open if at_first else 0)
    right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x
    is_open = imgui.collapsing_header(title if at_first else f"{title}##folded", flags)
    widgets.mark(f"component section {title}")
    if remove:
        imgui.same_line(right - widgets.em(1.5))
        with widgets.colors(button=theme.CLEAR):
            if widgets.button(
                icons.ICON_FA_XMARK,
                f"remove {title}",
                width=widgets.em(1.5),
                tip="Remove it",
                color=theme.DIM,
            ):
                remove()
    return is_open


def _link(window: WindowRequests, text: str, panel: str) -> None:
    if widgets.button(text, f"show {panel}", width=imgui.get_content_region_avail().x):
        window.show_panel(panel)


def _change(
    doc: OpenDocument, path: KeyPath, value: Callable[[], object], label: str, gesture: Hashable
) -> None:
    document = doc.current
    if path[0] == "entities":
        label = f"{label} of {document.scene[str(path[1])].label}"
    doc.try_edit(label, lambda: components.with_setting(document, path, value()), gesture)


def _choices(document: Document, path: KeyPath) -> Callable[[], Choices] | None:
    audio, scene, key = document.audio, document.scene, path[-1]

    def listed(*ids: str) -> Choices:
        return {id: _named(document, path, id) for id in ids}

    def others(is_fit: Callable[[Entity], bool]) -> Choices:
        return {each.id: each.label for each in document.entities if each.id != path[1] and is_fit(each)}

    def parents() -> Choices:
        family = set(scene.family(str(path[1])))
        return others(lambda each: each.id not in family)

    if path[0] == "entities" and path[2:] == ("parent",):
        return parents
    offers: dict[object, Callable[[], Choices]] = {
        "to": lambda: others(lambda each: each.has_body),
        "material": lambda: listed(*(each.id for each in audio.materials)),
        "layer": lambda: listed(*document.physics.collision.layers),
        "sound": lambda: listed(*(each.id for each in audio.materials if each.variants)),
        "bus": lambda: listed("master", *(each.id for each in audio.mixer.buses)),
        "route_map": lambda: listed(*(each.id for each in audio.route_maps)),
        "design": lambda: listed(*(each.id for each in document.characters)),
        "ragdoll": lambda: listed(*(each.id for each in document.ragdolls)),
    }
    if path[-2:] in (("audio_source", "path"), ("chime", "path")):
        return lambda: listed(*document.sound_paths())
    return offers.get(key)


def _named(document: Document, path: KeyPath, id: str | None) -> str:
    if id is None:
        return _NONE.get(str(path[-1]), "None")
    if path[-1] == "bus":
        return bus_names(document).get(id, id)
    if path[-1] == "path":
        return id.rpartition("/")[2]
    return document.scene[id].label if path[-1] in ("to", "parent") and id in document.scene else id
