"""An open state: one node of its tree, with that node's children."""

from functools import partial

from imgui_bundle import imgui

from cinder import printable
from cinder.anim import Blend1D, Blend2D, Leaf, State
from cinder_panels import widgets
from cinder_panels.graph import children, edits, events, forms, plane, plants, slide_plot
from cinder_panels.graph.context import GRAPH, GraphContext, OpenNode
from cinder_panels.graph.slide_map import Point, SlideMap
from cinder_panels.state import blend_trees
from cinder_panels.state.blend_trees import Blend
from cinder_panels.widgets import controls, fields, ruler, theme
from cinder_panels.widgets.file_slots import FileSlots

_KINDS: tuple[edits.TreeKind, ...] = ("Empty", "Clip", "1D blend", "2D blend")
_MAPS = ("Foot slide", "Weights")
_TABLE_EMS = 30


class TreeEditor:
    """Edits the blend tree of one state."""

    def __init__(self, slides: SlideMap, files: FileSlots) -> None:
        self._files = files
        self.slides = slides
        self._table = children.ChildTable()
        self._map = _MAPS[0]
        # Held still during a drag, or the diagram would stretch under the pointer.
        self._span = (0.0, 1.0)
        self._bounds = (0.0, 0.0, 1.0)

    def draw(self, context: GraphContext, node: OpenNode) -> None:
        """Draws the open node of a state's tree, and the state's events."""
        tree, path = node.tree, node.path
        _trail(context, node)
        _kind(context, node)
        if isinstance(tree, Leaf):
            forms.complaints(context, path)
            children.fault(context, node.state, node.indices)
            fields.row(context.doc, (*path, "ground_speed"))
            fields.row(context.doc, (*path, "in_place"))
            _hold(context, node, tree)
            plants.draw(context, path, tree)
        elif tree:
            for key in ("parameter",) if isinstance(tree, Blend1D) else ("x", "y"):
                forms.complaints(context, (*path, key))
            _offer_to_match_speed(context, node, tree)
            if isinstance(tree, Blend1D):
                pressed = self._line(context, node, tree)
                self._table.draw(context, node, tree)
            else:
                pressed = self._plane(context, node, tree)
            if pressed:
                values = dict(zip(blend_trees.parameters_of(tree), pressed, strict=True))
                context.preview_blend(node.state.id, node.fixed | values)
        else:
            shows = "the layers below show through" if context.layer_index else "it shows the rest pose"
            widgets.note(f"This state plays no clip, so {shows}.")
        events.draw(context, self._files, (*context.path, "states", node.state_index), node.state)

    def _follow_slide(
        self, context: GraphContext, node: OpenNode, tree: Blend, points: tuple[Point, ...]
    ) -> bool:
        """Keeps the blend's slide up to date, and returns whether it has one. If not, it says why."""
        if context.layer_index or not any(leaf.ground_speed for leaf in node.state.leaves()):
            return False
        if not context.graph.planting.legs:
            widgets.note("Foot slide is measured only for a graph that names legs. The Fit panel sets them.")
        elif context.is_broken:
            widgets.note("Foot slide is measured once the graph's errors are fixed.", theme.AMBER)
        else:
            axes = blend_trees.parameters_of(tree)
            self.slides.follow(node.state, (node.state.id, node.indices), node.fixed, axes, points)
            slide_plot.summary(self.slides, axes)
            return True
        return False

    def _line(self, context: GraphContext, node: OpenNode, tree: Blend1D) -> Point | None:
        marked = _speeds_in_play(context, node.state, tree)
        if not imgui.is_any_item_active():
            self._span = ruler.span_of(tree, max(marked.values(), default=0))
        value = context.status.parameters.get(tree.parameter, 0)
        pressed = ruler.draw(context.doc, node.path, tree, self._span, value, pins=True)
        if self._follow_slide(context, node, tree, slide_plot.points_along(self._span, *marked.values())):
            on_curve = slide_plot.draw_curve(self.slides, self._span, marked)
            pressed = on_curve if pressed is None else pressed
        return None if pressed is None else (pressed,)

    def _plane(self, context: GraphContext, node: OpenNode, tree: Blend2D) -> Point | None:
        if not imgui.is_any_item_active():
            self._bounds = plane.bounds_of(tree)
        points = plane.points_over(tree, context.doc.current.player.character.walk_speed)
        has_slide = self._follow_slide(context, node, tree, points)
        room, em = controls.room(), widgets.em()
        # The table goes beside the plane or under it, whichever leaves the plane larger.
        tall = imgui.get_window_height() - imgui.get_cursor_pos_y() - em * 3.5
        beside = min(room - em * _TABLE_EMS, tall)
        above = min(room, tall - (len(tree.children) + 2) * imgui.get_frame_height_with_spacing())
        is_beside = beside >= max(above, em * 14)
        side = max(min(max(beside if is_beside else above, em * 22), em * 28, room), em)
        imgui.begin_group()
        slides = self.slides if has_slide and self._map == _MAPS[0] else None
        pressed = plane.draw(context, node.path, tree, self._bounds, side, slides)
        if has_slide:
            if not is_beside and room - side > em * 12:
                imgui.same_line()
            imgui.begin_group()
            self._map = widgets.tabs("plane map", _MAPS, self._map, min(controls.room(), side, em * 14))
            if slides:
                slide_plot.draw_key()
            imgui.end_group()
        imgui.end_group()
        if is_beside:
            imgui.same_line()
        imgui.begin_group()
        self._table.draw(context, node, tree)
        imgui.end_group()
        return pressed


def _speeds_in_play(context: GraphContext, state: State, tree: Blend1D) -> dict[str, float]:
    """Returns the controller's speeds, by name, if they are likely to be the ones that a blend meets."""
    character = context.doc.current.player.character
    if tree.parameter not in ("speed", "wanted_speed") or context.layer_index:
        return {}
    if state is context.layer.states[0]:
        return {"Walk": character.walk_speed, "Run": character.run_speed, "Sprint": character.sprint_speed}
    ways_in = (each for each in context.layer.transitions if each.target == state.id)
    crouches = any(c.parameter == "crouched" and c.equals is not False for t in ways_in for c in t.conditions)
    return {"Crouch": character.crouch_speed} if crouches else {}


def _trail(context: GraphContext, node: OpenNode) -> None:
    if widgets.button("\uf060 States", "back to states", tip="Go back to the layer's states."):
        context.later(partial(context.select, state=node.state_index))
    for depth, tree in enumerate(node.trail):
        name = blend_trees.name_of(tree) if depth and tree else printable(node.state.id)
        text = widgets.elided(name, widgets.em(14))
        controls.wrap_for(text)
        if widgets.button(text, f"trail {depth}", on=depth == len(node.indices)):
            context.later(partial(context.open, node.state_index, node.indices[:depth]))


def _kind(context: GraphContext, node: OpenNode) -> None:
    tree, path, kinds = node.tree, node.path, _KINDS[bool(node.indices) :]
    picked = controls.choice("tree kind", edits.kind_of(tree), kinds, widgets.em(6))
    widgets.tooltip("What this plays: one clip, or a blend of clips by one or two parameters.")
    if picked is not None and kinds[picked] != edits.kind_of(tree):
        _convert(context, node, kinds[picked])
    if isinstance(tree, Leaf):
        imgui.same_line()
        children.pick_clip(context, path, tree, min(controls.room(), widgets.em(20)))
    elif tree:
        keys = {"parameter": "Parameter"} if isinstance(tree, Blend1D) else {"x": "X", "y": "Y"}
        width = min((controls.room() - widgets.em(11)) / len(keys), widgets.em(10))
        for key, label in keys.items():
            imgui.same_line()
            widgets.colored(label, theme.DIM)
            imgui.same_line()
            forms.pick(
                context, (*path, key), context.floats, max(width, widgets.em(3)), "Pick a blend's parameter"
            )


def _hold(context: GraphContext, node: OpenNode, leaf: Leaf) -> None:
    fields.caption("Hold one pose", "Shows one moment of the clip, instead of playing it")
    changed, holds = imgui.checkbox("##hold", leaf.hold is not None)
    widgets.mark("hold pose")
    if changed:
        context.set((*node.path, "hold"), 0.0 if holds else None, "Hold one pose")
    if leaf.hold is not None:
        fields.row(context.doc, (*node.path, "hold"), "Pose at")


def _offer_to_match_speed(context: GraphContext, node: OpenNode, tree: Blend) -> None:
    state = node.state
    if state.match_ground_speed or state.root_motion or context.layer_index or "speed" not in context.floats:
        return
    by_speed = any(blend_trees.is_speed(each, state) for each in blend_trees.parameters_of(tree))
    if by_speed and any(leaf.ground_speed for leaf in state.leaves()):
        widgets.note("This state plays its clips at their own rates, whatever the ground speed.", theme.AMBER)
        if widgets.button("Match the ground speed", "match speed", on=True):
            path = (*context.path, "states", node.state_index, "match_ground_speed")
            context.set(path, "speed", "Match the ground speed")


def _convert(context: GraphContext, node: OpenNode, kind: edits.TreeKind) -> None:
    if not context.clips and kind != "Empty":
        context.notices.tell("The player's model has no clips. Add some in the Fit panel.", is_error=True)
        return
    axes = edits.usual_axes(kind, context.floats)
    tree = edits.converted(node.tree, kind, context.first_clip, axes)
    if isinstance(tree, Blend1D | Blend2D):
        tree = blend_trees.all_placed(tree, node.state, context.measures.of)
    graph = edits.with_floats(context.graph, axes)
    graph = edits.with_tree(graph, context.layer_index, node.state_index, node.indices, tree)
    context.set(GRAPH, graph, f"Change to {kind}")
