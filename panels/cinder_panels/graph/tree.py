"""An open state: one node of its tree, with that node's children."""

from functools import partial

from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import printable
from cinder.anim import Blend1D, Blend2D, Leaf, State
from cinder_panels import widgets
from cinder_panels.graph import edits, events, forms, plane, plants
from cinder_panels.graph.context import GraphContext
from cinder_panels.state.document import KeyPath
from cinder_panels.widgets import controls, fields, ruler, theme

_KINDS: tuple[edits.TreeKind, ...] = ("Nothing", "Clip", "1D blend", "2D blend")


class TreeEditor:
    """Edits the blend tree of one state."""

    def __init__(self) -> None:
        # Held still during a drag, or the diagram would stretch under the pointer.
        self._span = (0.0, 1.0)
        self._bounds = (0.0, 0.0, 1.0)

    def draw(self, context: GraphContext, index: int, opened: tuple[int, ...]) -> None:
        """Draws the node of a state's tree that the child indices in `opened` lead to."""
        state, state_path = context.layer.states[index], (*context.path, "states", index)
        tree, path, depth = state.tree, (*state_path, "tree"), 0
        for child in opened:
            if not isinstance(tree, Blend1D | Blend2D) or child >= len(tree.children):
                break
            tree, path, depth = tree.children[child], (*path, "children", child), depth + 1
        opened = opened[:depth]
        _trail(context, index, state, opened)
        _kind(context, path, tree, _KINDS[bool(opened) :])
        if isinstance(tree, Leaf):
            forms.complaints(context, path)
            forms.number(
                context, (*path, "ground_speed"), widgets.em(12), "Ground speed", "ground speed %.3g m/s", 0
            )
            fields.row(context.doc, (*path, "in_place"))
            plants.draw(context, path, tree)
        elif tree:
            for key in ("parameter",) if isinstance(tree, Blend1D) else ("x", "y"):
                forms.complaints(context, (*path, key))
            self._diagram(context, path, tree)
            imgui.begin_group()
            _children(context, path, tree, index, opened)
            imgui.end_group()
        else:
            widgets.note("It shows the layers below." if context.layer_index else "It shows the rest pose.")
        events.draw(context, state_path, state)

    def _diagram(self, context: GraphContext, path: KeyPath, tree: Blend1D | Blend2D) -> None:
        settled = not imgui.is_any_item_active()
        if isinstance(tree, Blend1D):
            self._span = ruler.span_of(tree) if settled else self._span
            value = context.status.parameters.get(tree.parameter, 0)
            if (pressed := ruler.draw(context.doc, path, tree, self._span, value, pins=True)) is not None:
                context.pin(tree.parameter, pressed)
            return
        self._bounds = plane.bounds_of(tree) if settled else self._bounds
        room, em = imgui.get_content_region_avail(), widgets.em()
        side = min(max(imgui.get_window_height() - em * 9, em * 11), em * 26, room.x)
        beside = room.x - em * 23 >= em * 11
        plane.draw(
            context, path, tree, self._bounds, max(min(side, room.x - em * 23) if beside else side, em)
        )
        if beside:
            imgui.same_line()


def _trail(context: GraphContext, index: int, state: State, opened: tuple[int, ...]) -> None:
    if widgets.button("\uf060 States", "back to states", tip="Back to the graph."):
        context.later(partial(context.select, state=index))
    for depth in range(len(opened) + 1):
        text = (
            f"child {opened[depth - 1] + 1}" if depth else widgets.elided(printable(state.id), widgets.em(10))
        )
        controls.wrap_for(text)
        if widgets.button(text, f"trail {depth}", on=depth == len(opened)):
            context.later(partial(context.open, index, opened[:depth]))


def _kind(
    context: GraphContext, path: KeyPath, tree: edits.Tree | None, kinds: tuple[edits.TreeKind, ...]
) -> None:
    width = min(controls.room() / 3 - widgets.em(0.4), widgets.em(10))
    picked = controls.choice("tree kind", edits.kind_of(tree), kinds, width)
    if picked is not None and kinds[picked] != edits.kind_of(tree):
        _convert(context, path, tree, kinds[picked])
    if isinstance(tree, Leaf):
        imgui.same_line()
        _pick_clip(context, path, tree, width * 2)
    elif tree:
        for key in ("parameter",) if isinstance(tree, Blend1D) else ("x", "y"):
            imgui.same_line()
            forms.pick(context, (*path, key), context.floats, width, "Pick a blend's parameter")


def _pick_clip(context: GraphContext, path: KeyPath, leaf: Leaf, width: float) -> None:
    """Draws the choice of a leaf's clip. The plants change with it, or they would lock the feet wrongly."""
    color = forms.color_of(context.problems_under((*path, "clip")), theme.TEXT)
    picked = controls.choice(fields.mark_name((*path, "clip")), leaf.clip, context.clips, width, color)
    if picked is not None and (clip := context.clips[picked]) != leaf.clip:
        fit = context.doc.current.player.fit
        known = next((each for each in (fit.clips if fit else ()) if each.clip == clip), None)
        marks, in_place = (known.plants, known.travels) if known else ((), False)
        context.set(path, replace(leaf, clip=clip, plants=marks, in_place=in_place), "Pick a clip")


def _convert(context: GraphContext, path: KeyPath, tree: edits.Tree | None, kind: edits.TreeKind) -> None:
    if not context.clips and kind != "Nothing":
        context.notices.tell(
            "The player's model has no clips. Give it some in the Assets panel.", is_error=True
        )
        return

    def convert() -> None:
        gesture = object()
        for _ in range({"1D blend": 1, "2D blend": 2}.get(kind, 0) - len(context.floats)):
            context.doc.edit(
                path[:2], edits.with_new_parameter(context.graph, "float"), "Change a tree", gesture
            )
        clip = next(iter(context.clips), "")
        context.doc.edit(path, edits.converted(tree, kind, clip, context.floats), "Change a tree", gesture)

    context.later(convert)


def _children(
    context: GraphContext, path: KeyPath, tree: Blend1D | Blend2D, state: int, opened: tuple[int, ...]
) -> None:
    em, gap, id = widgets.em(), imgui.get_style().item_spacing.x, context.layer.states[state].id
    places: list[KeyPath] = [("threshold",)] if isinstance(tree, Blend1D) else [("point", 0), ("point", 1)]
    box, speed_box = em * 2.7, em * 3.7
    width = controls.room() - len(places) * (box + gap) - speed_box - gap - 2 * controls.square() - em * 2.8
    for index, child in enumerate(tree.children):
        at, color = (*path, "children", index), theme.SERIES[index % len(theme.SERIES)]
        weight, low = (
            context.status.node_weights.get((id, (*opened, index)), 0),
            imgui.get_cursor_screen_pos(),
        )
        widgets.bar(weight, em * 2.8 - gap / 2, theme.faded(color, 0.5))
        imgui.get_window_draw_list().add_rect_filled(
            low, (low.x + em * 0.2, low.y + imgui.get_frame_height()), theme.packed(color)
        )
        with widgets.small_font():
            widgets.draw_text(f"{weight:.0%}", low.x + em * 2.45, low.y + em * 0.27, theme.TEXT, 1)
        imgui.dummy((em * 2.8 - gap, imgui.get_frame_height()))
        imgui.same_line()
        enter = partial(context.open, state, (*opened, index))
        if isinstance(child, Leaf):
            _pick_clip(context, at, child, max(width, em * 3))
        else:
            shade = forms.color_of(context.problems_under(at), theme.TEXT)
            if widgets.button(
                edits.kind_of(child), f"child {index}", width=max(width, em * 3), color=shade, align=0
            ):
                context.later(enter)
        for place in places:
            imgui.same_line()
            forms.number(context, (*at, *place), box, str(place[0]).capitalize(), "%.3g")
        imgui.same_line()
        if isinstance(child, Leaf):
            forms.number(context, (*at, "ground_speed"), speed_box, "Ground speed", "%.3g m/s", 0)
        else:
            imgui.dummy((speed_box, 0))
        imgui.same_line()
        if controls.icon(
            "\uf0e8", f"open child {index}", "Open it, to edit its sync markers or make it a blend."
        ):
            context.later(enter)
        if len(tree.children) > 1:
            imgui.same_line()
            if controls.icon(controls.NO, f"delete child {index}", "Remove it from the blend."):
                context.set(
                    path, replace(tree, children=edits.without(tree.children, index)), "Remove a clip"
                )
        for key in ("clip", "plants"):
            forms.complaints(context, (*at, key))
    if (picked := controls.choice("add clip", "Add a clip", context.clips, em * 9)) is not None:
        context.set(path, edits.with_child(tree, context.clips[picked]), "Add a clip")
