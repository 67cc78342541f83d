"""The table of a blend's children, with a row for each clip or inner blend."""

from functools import partial

from imgui_bundle import ImVec2, imgui

from cinder import printable
from cinder.anim import Blend1D, Leaf, State
from cinder_panels import widgets
from cinder_panels.graph import actions, edits, forms
from cinder_panels.graph.context import GraphContext, OpenNode
from cinder_panels.state import blend_trees
from cinder_panels.state.blend_trees import Blend, NodePath, rows_of
from cinder_panels.state.document import KeyPath
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.widgets import clip_picker, controls, fields, ruler, theme

_WEIGHT, _PLACE, _SPEED = 2.9, 3.7, 4.2  # the columns' widths, in ems
_RANGE_TIP = "The other end of a range in which the clip plays alone, faster or slower to keep up."


class ChildTable:
    """Lists a blend's children, and edits their clips, places and ground speeds."""

    def __init__(self) -> None:
        self._rows: list[list[int]] = []
        self._drawn_for: tuple[KeyPath, int] | None = None

    def draw(self, context: GraphContext, node: OpenNode, tree: Blend) -> None:
        """Draws the headings, a row for each child, and the buttons under them."""
        # The order is held during a drag, or the row would jump from under the pointer.
        if not imgui.is_any_item_active() or self._drawn_for != (node.path, len(tree.children)):
            self._rows, self._drawn_for = rows_of(tree), (node.path, len(tree.children))
        em, gap = widgets.em(), imgui.get_style().item_spacing.x
        width = controls.room() - em * (_WEIGHT + 2 * _PLACE + _SPEED) - 4 * gap - controls.square()
        width = max(width, em * 3)
        places = (
            [("Threshold", "The parameter's value at which the clip plays alone."), ("Up to", _RANGE_TIP)]
            if isinstance(tree, Blend1D)
            else [(axis, f"The value of {axis} at which the clip plays alone.") for axis in "XY"]
        )
        controls.column_headings(
            ("Weight", em * _WEIGHT, "The clip's share of the pose now."),
            ("Clip", width, "The clip that plays, or a blend inside this one."),
            *((text, em * _PLACE, tip) for text, tip in places),
            ("Ground speed", em * _SPEED, "How fast the ground passes under the clip's feet, as measured."),
        )
        for row in self._rows:
            _row(context, node, tree, row, width)
        picked = clip_picker.draw("add clip", "Add a clip", context.clip_list, em * 8)
        if picked is not None:
            context.set(node.path, edits.with_child(tree, Leaf(picked)), "Add a clip")
        if any(blend_trees.is_speed(each, node.state) for each in blend_trees.parameters_of(tree)):
            controls.wrap_for("Place by speed")
            tip = (
                "Move every walk and run to its ground speed and direction. Ranges become single thresholds."
            )
            if widgets.button("Place by speed", "place by speed", tip=tip):
                placed = blend_trees.all_placed(tree, node.state, context.measures.of)
                context.set(node.path, placed, "Place the clips by speed")
                if placed == tree:
                    context.notices.tell("Every clip is at its speed already.")


def pick_clip(context: GraphContext, path: KeyPath, leaf: Leaf, width: float) -> None:
    """Draws the choice of a leaf's clip."""
    color = forms.color_of(context.problems_under((*path, "clip")), theme.TEXT)
    picked = clip_picker.draw(fields.mark_name((*path, "clip")), leaf.clip, context.clip_list, width, color)
    if picked is not None and picked != leaf.clip:
        context.set(path, Leaf(picked, threshold=leaf.threshold, point=leaf.point), "Pick a clip")


def fault(context: GraphContext, state: State, leaf: NodePath, *twins: NodePath) -> None:
    """Says so if a gait has not been measured, with the button that measures it."""
    if text := context.measures.faults().get((state.id, leaf)):
        widgets.note(f"{controls.WARNING} {text}", theme.AMBER)
        if widgets.button("Measure it", f"measure {state.id} {leaf}", on=True):
            places = [(state.id, each) for each in (leaf, *twins)]
            context.later(partial(context.measures.measure_again, places))


def _row(context: GraphContext, node: OpenNode, tree: Blend, row: list[int], width: float) -> None:
    em, index, top = widgets.em(), row[0], imgui.get_cursor_screen_pos()
    child, at, right = tree.children[index], (*node.path, "children", index), top.x + controls.room()
    bottom = ImVec2(right, top.y + imgui.get_frame_height())
    _weight(context, node, row)
    imgui.same_line()
    if isinstance(child, Leaf):
        pick_clip(context, at, child, width)
    else:
        shade = forms.color_of(context.problems_under(at), theme.TEXT)
        name = blend_trees.name_of(child)
        if widgets.button(name, f"child {index}", width=width, color=shade, align=0, tip="Open this blend."):
            context.later(partial(context.open, node.state_index, (*node.indices, index)))
    imgui.same_line()
    if isinstance(tree, Blend1D):
        forms.number(context, (*at, "threshold"), em * _PLACE, "Threshold", "%.3g")
        imgui.same_line()
        if row[1:]:
            forms.number(context, (*at[:-1], row[-1], "threshold"), em * _PLACE, "End of the range", "%.3g")
        elif widgets.button("+", f"add range {index}", width=em * _PLACE, color=theme.DIM, tip=_RANGE_TIP):
            context.set(node.path, edits.with_range(tree, index), "Give a clip a range")
    else:
        forms.number(context, (*at, "point", 0), em * _PLACE, f"Position on {printable(tree.x)}", "%.3g")
        imgui.same_line()
        forms.number(context, (*at, "point", 1), em * _PLACE, f"Position on {printable(tree.y)}", "%.3g")
    imgui.same_line()
    if isinstance(child, Leaf):
        forms.number(context, (*at, "ground_speed"), em * _SPEED, "Ground speed", "%.3g m/s", 0)
    else:
        imgui.dummy((em * _SPEED, 0))
    imgui.same_line()
    is_asked = controls.icon("\uf142", f"child menu {index}", "Open, copy, measure or remove it.")
    if index in context.children:
        imgui.get_window_draw_list().add_rect(top, bottom, theme.packed(theme.EMBER), rounding=em * 0.2)
    if is_asked or controls.is_right_clicked(top, bottom):
        if index not in context.children:
            context.select_children(row)
        imgui.open_popup(f"child {index}")
    controls.context_menu(f"child {index}", partial(_commands, context, node, tree, row))
    for key in ("clip", "plants"):
        forms.complaints(context, (*at, key))
    fault(context, node.state, *((*node.indices, each) for each in row))


def _weight(context: GraphContext, node: OpenNode, row: list[int]) -> None:
    em, low, color, io = widgets.em(), imgui.get_cursor_screen_pos(), ruler.color_of(row), imgui.get_io()
    weight = sum(context.status.node_weights.get((node.state.id, (*node.indices, each)), 0) for each in row)
    widgets.bar(weight, em * _WEIGHT, theme.faded(color, 0.5))
    imgui.get_window_draw_list().add_rect_filled(
        low, (low.x + em * 0.25, low.y + imgui.get_frame_height()), theme.packed(color)
    )
    with widgets.small_font():
        widgets.draw_text(f"{weight:.0%}", low.x + em * (_WEIGHT - 0.2), low.y + em * 0.27, theme.TEXT, 1)
    if imgui.invisible_button(f"row {row[0]}", (em * _WEIGHT, imgui.get_frame_height())):
        context.select_children(row, adding=io.key_ctrl or io.key_shift)
    widgets.mark(f"child row {row[0]}")
    widgets.tooltip(
        "Its share of the pose now.", "Click to select the row, and Ctrl+click to select several."
    )


def _commands(context: GraphContext, node: OpenNode, tree: Blend, row: list[int]) -> list[MenuCommand]:
    child, state = tree.children[row[0]], node.state
    values = dict(zip(blend_trees.parameters_of(tree), blend_trees.place_in(tree, child), strict=True))
    places = [(state.id, (*node.indices, each)) for each in sorted(context.children)]
    opening = "Open (foot plants, or make it a blend)" if isinstance(child, Leaf) else "Open"
    offered = [
        MenuCommand("", opening, partial(context.open, node.state_index, (*node.indices, row[0]))),
        MenuCommand("", "Preview", partial(context.preview_blend, state.id, node.fixed | values)),
    ]
    if isinstance(child, Leaf):
        offered.append(MenuCommand("", "Measure again", partial(context.measures.measure_again, places)))
    if row[1:]:
        single = edits.without_range(tree, row)
        offered.append(
            MenuCommand("", "Remove the range", partial(context.set, node.path, single, "Remove a range"))
        )
    return context.deferred([*offered, *actions.edit_commands(context)])
