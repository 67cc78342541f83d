"""The Inspector's rows for a prefab instance, and its list of the project's prefabs."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import printable
from cinder_panels import widgets
from cinder_panels.scene import prefabs
from cinder_panels.scene.components import COMPONENTS
from cinder_panels.scene.prefab_actions import PrefabActions
from cinder_panels.scene.prefabs import Override
from cinder_panels.scene.slopes import slope_of
from cinder_panels.scene.wording import label_of
from cinder_panels.state.document import OpenDocument
from cinder_panels.widgets import controls, theme

_MOST_LISTED = 12


def draw_instance(doc: OpenDocument, actions: PrefabActions, root: str, *, is_editing: bool) -> None:
    """Draws an instance's prefab, its buttons, and its overrides."""
    found, prefab = actions.overrides(root), str(doc.current.scene[root].prefab)
    width = widgets.row_label("Prefab", 3.6)
    _draw_name(doc, prefab, width)
    half = (controls.room() - imgui.get_style().item_spacing.x) / 2
    tip = "While this is on, whatever you change in this instance changes the prefab, and so every instance."
    text = "Done editing" if is_editing else "Edit prefab"
    if widgets.button(text, "edit prefab", on=is_editing, width=half, tip=tip):
        actions.toggle_editing(root)
    imgui.same_line()
    if widgets.button("Unpack", "unpack", width=half, tip="Make ordinary entities of this instance."):
        actions.unpack(root)
        return
    if is_editing:
        widgets.note("Changes here reach every instance.", theme.EMBER)
    else:
        # They are in a popup, since rows that came and went here would move the slider being dragged below.
        text = f"{len(found):,} override{'s' * (len(found) > 1)}…" if found else "No overrides"
        tip = "A value that you change here is an override: only this instance has it, and its label is blue."
        color = theme.BLUE if found else theme.DIM
        if widgets.button(text, "overrides", width=controls.room(), tip=tip, color=color) and found:
            imgui.open_popup("overrides")
    if imgui.is_popup_open("overrides"):
        imgui.set_next_window_pos(imgui.get_item_rect_max(), imgui.Cond_.always, (1, 0))
    if imgui.begin_popup("overrides"):
        _draw_overrides(actions, root, found)
        imgui.end_popup()


def _draw_overrides(actions: PrefabActions, root: str, found: list[Override]) -> None:
    if not found:
        imgui.close_current_popup()
    for index, override in enumerate(found[:_MOST_LISTED]):
        imgui.align_text_to_frame_padding()
        widgets.colored(widgets.elided(_described(override), widgets.em(17)), theme.TEXT)
        imgui.same_line(widgets.em(18))
        if widgets.button("Revert", f"revert override {index}", tip="Take the prefab's again."):
            actions.revert(root, override)
        if override.keys:
            imgui.same_line()
            if widgets.button("Apply", f"apply override {index}", tip="Give this value to the prefab."):
                actions.apply(root, override)
    if len(found) > _MOST_LISTED:
        widgets.note(f"And {len(found) - _MOST_LISTED:,} more.")
    imgui.separator()
    if widgets.button("Revert all", "revert all", tip="Make this instance just as the prefab is."):
        actions.revert(root)
    imgui.same_line()
    if widgets.button("Apply all", "apply all", tip="Make the prefab just as this instance is."):
        actions.apply(root)


def _described(override: Override) -> str:
    if not override.keys:
        return f"{printable(override.entity.label)}: {'removed' if override.is_removal else 'added'}"
    first, *rest = map(str, override.keys)
    words = [COMPONENTS[first].title if first in COMPONENTS else label_of(first), *map(label_of, rest)]
    if first == "shape" and (slope := slope_of(override.entity.shape)):
        words = ["Stairs" if slope.steps else "Ramp"]
    return f"{printable(override.entity.label)}: {' > '.join(words)}"


def draw_list(doc: OpenDocument) -> None:
    """Draws a row for each prefab, in which it is renamed or removed."""
    if not doc.current.prefabs:
        widgets.note("None yet. Select something, and choose Scene > Prefab > Create prefab.")
    for prefab in doc.current.prefabs:
        _draw_name(doc, prefab.id, controls.room() - controls.square())
        imgui.same_line()
        tip = "Remove this prefab. Its instances stay, as ordinary entities."
        if controls.icon(icons.ICON_FA_XMARK, f"remove prefab {prefab.id}", tip):
            doc.try_edit(f"Remove the prefab {prefab.id}", partial(prefabs.removed, doc.current, prefab.id))


def _draw_name(doc: OpenDocument, prefab: str, width: float) -> None:
    if name := widgets.finished_text(f"prefab {prefab}", prefab, width):
        doc.try_edit(f"Rename the prefab {prefab}", partial(prefabs.renamed, doc.current, prefab, name))
    widgets.tooltip("The prefab's name, as the + button lists it.")
