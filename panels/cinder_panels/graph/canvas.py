"""The states as nodes, and the transitions as arrows between them."""

import contextlib
import math
from collections.abc import Iterator, Sequence

from imgui_bundle import ImVec2, ImVec4, imgui
from imgui_bundle import imgui_node_editor as nodes
from msgspec.structs import replace

from cinder import printable
from cinder.anim import GraphProblem, Layer, Leaf, State
from cinder_panels import widgets
from cinder_panels.graph import arrows, edits, forms
from cinder_panels.graph.arrange import NODE, Point, any_state_place, positions
from cinder_panels.graph.arrows import ANY
from cinder_panels.graph.context import GraphContext
from cinder_panels.state.move_lists import state_ids
from cinder_panels.state.naming import free_name
from cinder_panels.widgets import controls, theme

_CORNERS = (-2, -3)
_FRAMES_TO_MEASURE = 3
_FAR, _TOO_FAR_TO_READ, _LARGEST_LABEL = 1.25, 3.5, 2.0
_MOST_LIVE = 40


def _id(index: int) -> nodes.NodeId:
    return nodes.NodeId(index + 4)


def add_state(context: GraphContext, place: Point | None = None, source: int | None = None) -> None:
    """Adds a state and selects it, with a transition to it from `source` if that is given."""
    clips, layer = context.clips, context.layer
    name = free_name("state", state_ids(context.graph))
    grown = edits.with_state(layer, State(name, Leaf(clips[0]) if clips else None, position=place))
    if source is not None:
        grown = edits.connected(grown, None if source == ANY else layer.states[source].id, name)
    context.change_layer("Add a state", lambda _: grown)
    context.later(lambda: context.select(state=len(layer.states)))


def delete_selection(context: GraphContext) -> None:
    """Deletes the selected state or transition."""
    if (index := context.transition) is not None:
        kept = edits.without(context.layer.transitions, index)
        context.change_layer(
            "Delete a transition", lambda layer: replace(edits.placed(layer), transitions=kept)
        )
    elif context.state is not None:
        id = context.layer.states[context.state].id
        context.change_layer("Delete a state", lambda layer: edits.without_states(layer, {id}))
    context.later(context.select)


class Canvas:
    """The diagram of a layer.

    The node editor pans, zooms and drags it; the arrows are drawn here, since its own links all run left to
    right. Its nodes are costly, so in a crowded view it gets only those in use, and the rest are painted.
    """

    def __init__(self) -> None:
        config = nodes.Config()
        config.settings_file = None
        config.enable_smooth_zoom = True
        self._context = nodes.create_editor(config)
        self._fit_in = _FRAMES_TO_MEASURE
        self._shown: tuple[object, ...] = ()
        self._corners: dict[int, ImVec2] = {}
        self._dragging = False
        self._layer: Layer | None = None
        self._places: dict[int, Point] = {}
        self._arrows = arrows.Arrows()
        self._live: set[int] = set()
        self._pressed_at = ImVec2(0, 0)
        self._view: widgets.Rect = (0, 0, 0, 0)
        self._size = ImVec2(*NODE)

    def close(self) -> None:
        """Destroys the node editor."""
        nodes.destroy_editor(self._context)

    def fit(self) -> None:
        """Zooms to show every state."""
        self._fit_in = _FRAMES_TO_MEASURE

    def draw(self, context: GraphContext) -> None:
        """Draws the layer on show, and handles the pointer."""
        low, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        if min(room.x, room.y) < 8:
            return
        if (shown := (id(context), context.layer_index, room.x, room.y)) != self._shown:
            self._shown = shown
            self.fit()
        scale = widgets.em() / theme.FONT_SIZE
        if (size := ImVec2(*NODE) * scale).x != self._size.x:
            self._size, self._layer = size, None
        hovered = imgui.is_window_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item)
        self._view = (low.x, low.y, low.x + room.x, low.y + room.y)
        widgets.marks["graph canvas"] = self._view
        nodes.set_current_editor(self._context)
        _style(scale)
        with _editing(room):
            self._place(context, scale)
            pointed = self._node_under_pointer()
            seen = self._seen()
            arrow = self._arrows.draw(context, seen, self._size, pointing=hovered and pointed is None)
            self._draw_nodes(context, self._nodes_in(seen), pointed, scale)
            self._pad_the_view()
            if hovered:
                self._use_pointer(context, arrow, scale)
        if hovered and pointed is not None and pointed != ANY and nodes.get_current_zoom() > _TOO_FAR_TO_READ:
            imgui.set_tooltip(printable(context.layer.states[pointed].id))
        if self._fit_in:
            self._fit_in -= 1
            nodes.navigate_to_content(0)

    def _place(self, context: GraphContext, scale: float) -> None:
        """Puts the nodes where the document says, follows a drag, and saves their positions when it ends."""
        layer, was_dragging = context.layer, self._dragging
        self._dragging = imgui.is_mouse_down(imgui.MouseButton_.left)
        if layer != self._layer:
            places = positions(layer)
            self._layer, self._places = layer, dict(enumerate(places)) | {ANY: any_state_place(places)}
            self._corners = {index: ImVec2(x * scale, y * scale) for index, (x, y) in self._places.items()}
            self._live = set()
        elif was_dragging:
            now = {index: nodes.get_node_position(_id(index)) for index in self._live}
            dragged = {i: p for i, p in now.items() if math.dist(p, self._corners[i]) > 1}
            self._corners |= dragged
            if not self._dragging:
                self._drop(context, scale)
            if not dragged:
                return
        else:
            return
        self._arrows.lay_out(layer, self._corners, self._size)

    def _drop(self, context: GraphContext, scale: float) -> None:
        moved = {
            index: (round(corner.x / scale), round(corner.y / scale))
            for index, corner in self._corners.items()
            if math.dist((corner.x / scale, corner.y / scale), self._places[index]) > 2
        }
        if moved:
            self._layer = None  # whatever is not saved, such as the any-state node, goes back
        if moved.keys() - {ANY}:
            places = list((self._places | moved).values())[:-1]
            context.change_layer("Move a state", lambda layer: edits.placed(layer, places))

    def _seen(self) -> widgets.Rect:
        """Returns the part of the canvas that is in view, with a margin."""
        low = nodes.screen_to_canvas(ImVec2(*self._view[:2])) - self._size
        high = nodes.screen_to_canvas(ImVec2(*self._view[2:])) + self._size
        return low.x, low.y, high.x, high.y

    def _nodes_in(self, box: widgets.Rect) -> list[int]:
        left, top, right, bottom = box[0] - self._size.x, box[1] - self._size.y, box[2], box[3]
        return [
            i
            for i, corner in self._corners.items()
            if left <= corner.x <= right and top <= corner.y <= bottom
        ]

    def _draw_nodes(self, context: GraphContext, seen: list[int], pointed: int | None, scale: float) -> None:
        live = {index for index in self._live if nodes.is_node_selected(_id(index))}
        live.update(seen if len(seen) <= _MOST_LIVE else () if pointed is None else [pointed])
        pointer = imgui.get_mouse_pos()
        if imgui.is_mouse_clicked(imgui.MouseButton_.left):
            self._pressed_at = ImVec2(pointer.x, pointer.y)
        if self._dragging or imgui.is_mouse_released(imgui.MouseButton_.left):
            # The node that is held must stay, and so must those that a selecting box may take.
            xs, ys = sorted((self._pressed_at.x, pointer.x)), sorted((self._pressed_at.y, pointer.y))
            live |= self._live | set(self._nodes_in((xs[0], ys[0], xs[1], ys[1])))
        self._paint(context, [index for index in seen if index not in live], scale)
        for index in self._corners:
            if index in live:
                if not (self._dragging and index in self._live):
                    nodes.set_node_position(_id(index), self._corners[index])
                self._node(context, index, scale)
        self._live = live

    def _paint(self, context: GraphContext, indices: list[int], scale: float) -> None:
        canvas, states, path = imgui.get_window_draw_list(), context.layer.states, (*context.path, "states")
        is_readable, fill = nodes.get_current_zoom() <= _TOO_FAR_TO_READ, theme.packed(theme.FIELD)
        # From afar a node is a few pixels, and its colour is all that can be seen of it.
        plain = theme.packed(theme.LINE if is_readable else theme.faded(theme.DIM, 0.5))
        room, playing = self._size - ImVec2(20 * scale, 0), {each.state for each in context.stack}
        for index in indices:
            state, problems = None if index == ANY else states[index], context.problems_under((*path, index))
            low, color = self._corners[index], plain
            high = low + self._size
            if index == context.state:
                color = theme.packed(theme.EMBER)
            elif problems:
                color = theme.packed(forms.color_of(problems, theme.LINE))
            if not is_readable:
                is_playing = state and state.id in playing
                canvas.add_rect_filled(low, high, theme.packed(theme.GREEN) if is_playing else color)
                continue
            canvas.add_rect_filled(low, high, fill, 5 * scale)
            canvas.add_rect(low, high, color, rounding=5 * scale, thickness=1.5 * scale)
            if state and state.id in playing:
                _progress(context, state, low, high, scale)
            _label(state, index == 0, problems, low, room, scale)

    def _pad_the_view(self) -> None:
        """Adds two invisible nodes around the graph, which keep a small one from being zoomed in too far."""
        if not self._fit_in:
            return
        xs, ys = zip(*((each.x, each.y) for each in self._corners.values()), strict=True)
        middle = (ImVec2(min(xs) + max(xs), min(ys) + max(ys)) + self._size) / 2
        half = (ImVec2(max(xs) - min(xs), max(ys) - min(ys)) + self._size) / 2
        left, top, right, bottom = self._view
        reach = ImVec2(max((right - left) * 0.42, half.x), max((bottom - top) * 0.42, half.y))
        nodes.push_style_color(nodes.StyleColor.node_border, theme.CLEAR)
        for index, side in zip(_CORNERS, (-1, 1), strict=True):
            nodes.set_node_position(_id(index), middle + reach * side)
            nodes.begin_node(_id(index))
            imgui.dummy((1, 1))
            nodes.end_node()
        nodes.pop_style_color()

    def _node(self, context: GraphContext, index: int, scale: float) -> None:
        state = None if index == ANY else context.layer.states[index]
        problems = context.problems_under((*context.path, "states", index))
        border = theme.EMBER if index == context.state else forms.color_of(problems, theme.LINE)
        with _inside_node(index, border, theme.FIELD if state else theme.PANEL):
            low, size, name = imgui.get_cursor_screen_pos(), self._size, state.id if state else "Any state"
            high, grip = low + size, 20 * scale
            imgui.dummy(size)
            arrows.mark(f"node {name}", low, high)
            if state:
                _progress(context, state, low, high, scale)
            _label(state, index == 0, problems, low, ImVec2(size.x - grip, size.y), scale)

            imgui.set_cursor_screen_pos((high.x - grip, low.y))
            imgui.invisible_button(f"grip {index}", (grip, size.y))
            arrows.mark(f"grip {name}", ImVec2(high.x - grip, low.y), high)
            dot, lit = (
                ImVec2(high.x - grip / 2, low.y + size.y / 2),
                imgui.is_item_hovered() or imgui.is_item_active(),
            )
            imgui.get_window_draw_list().add_circle_filled(
                dot, (6 if lit else 4) * scale, theme.packed(theme.EMBER if lit else theme.DIM)
            )
            pulling, dropped = imgui.is_item_active(), imgui.is_item_deactivated()
        if pulling:
            arrows.draw_one([dot, imgui.get_mouse_pos()], theme.EMBER, 2 * scale)
        elif dropped and math.dist(imgui.get_mouse_pos(), dot) > grip:
            self._connect(context, index, scale)

    def _connect(self, context: GraphContext, source: int, scale: float) -> None:
        layer, target = context.layer, self._node_under_pointer()
        if target is None:
            pointer = nodes.canvas_to_screen(imgui.get_mouse_pos())
            if self._view[0] < pointer.x < self._view[2] and self._view[1] < pointer.y < self._view[3]:
                add_state(context, self._pointed_place(scale), source)
        elif target != ANY:
            name = None if source == ANY else layer.states[source].id
            context.change_layer(
                "Add a transition", lambda now: edits.connected(now, name, layer.states[target].id)
            )
            context.later(lambda: context.select(transition=len(layer.transitions)))

    def _pointed_place(self, scale: float) -> Point:
        place = (imgui.get_mouse_pos() - self._size / 2) / scale
        return round(place.x), round(place.y)

    def _node_under_pointer(self) -> int | None:
        x, y = imgui.get_mouse_pos()
        return next(iter(self._nodes_in((x, y, x, y))), None)

    def _use_pointer(self, context: GraphContext, arrow: int | None, scale: float) -> None:
        node = self._node_under_pointer()
        state = None if node == ANY else node
        if imgui.is_mouse_double_clicked(imgui.MouseButton_.left):
            if state is not None:
                context.later(lambda: context.open(state))
            elif node is None and arrow is None:
                add_state(context, self._pointed_place(scale))
        elif imgui.is_mouse_clicked(imgui.MouseButton_.left):
            context.later(lambda: context.select(state=state, transition=arrow))


def _style(scale: float) -> None:
    style = nodes.get_style()
    style.node_padding = ImVec4(0, 0, 0, 0)
    style.node_rounding, style.node_border_width = 5 * scale, 1.5 * scale
    for slot, color in (
        (nodes.StyleColor.bg, theme.WELL),
        (nodes.StyleColor.grid, theme.faded(theme.DIM, 0.07)),
        (nodes.StyleColor.hov_node_border, theme.faded(theme.TEXT, 0.25)),
        (nodes.StyleColor.sel_node_border, theme.faded(theme.EMBER, 0.25)),
    ):
        style.set_color_(slot, color)


def _label(
    state: State | None,
    is_first: bool,
    problems: Sequence[GraphProblem],
    low: ImVec2,
    room: ImVec2,
    scale: float,
) -> None:
    """Draws a node's name and summary. From afar it draws only the name, enlarged to stay readable."""
    x, width, distance = low.x + 8 * scale, room.x - 8 * scale, nodes.get_current_zoom()
    is_far = distance > _FAR
    sign = f"{controls.WARNING} " if problems else "\uf04b " if is_first and not is_far else ""
    title = sign + (printable(state.id) if state else "Any" if is_far else "Any state")
    color = forms.color_of(problems, theme.TEXT if state else theme.DIM)
    if is_far:
        fits = max(width / (imgui.calc_text_size(title).x + scale), 1)
        imgui.push_font(None, theme.FONT_SIZE * min(distance * 0.9, _LARGEST_LABEL, fits))
        widgets.draw_text(
            widgets.elided(title, width), x, low.y + (room.y - widgets.em()) / 2 - 2 * scale, color
        )
        imgui.pop_font()
        return
    widgets.draw_text(widgets.elided(title, width), x, low.y + 5 * scale, color)
    with widgets.small_font():
        summary = "Unreachable" if problems and not any(p.is_error for p in problems) else _summary(state)
        widgets.draw_text(widgets.elided(summary, width), x, low.y + 23 * scale, theme.DIM)


def _summary(state: State | None) -> str:
    if state is None:
        return "Leaves any other"
    plays = printable(state.tree.clip) if isinstance(state.tree, Leaf) else edits.kind_of(state.tree)
    return plays if state.loop else f"{plays}, once"


def _progress(context: GraphContext, state: State, low: ImVec2, high: ImVec2, scale: float) -> None:
    """Draws a state's share of the pose as a tint, and its phase as a bar."""
    playing = next((each for each in reversed(context.stack) if each.state == state.id), None)
    if playing is None:
        return
    canvas, weight = imgui.get_window_draw_list(), context.status.state_weights.get(state.id, 0)
    canvas.add_rect_filled(low, high, theme.packed(theme.GREEN, 0.22 * weight), 5 * scale)
    left, right, y = low.x + 5 * scale, high.x - 5 * scale, high.y - 4.5 * scale
    color = theme.GREEN if playing is context.stack[-1] else theme.DIM
    canvas.add_line((left, y), (right, y), theme.packed(theme.WELL), 3 * scale)
    canvas.add_line((left, y), (left + (right - left) * playing.phase, y), theme.packed(color), 3 * scale)


# ImGui's own recovery from an exception cannot end what the node editor has begun.
@contextlib.contextmanager
def _editing(size: ImVec2) -> Iterator[None]:
    nodes.begin("states", size)
    try:
        yield
    finally:
        nodes.end()


@contextlib.contextmanager
def _inside_node(index: int, border: ImVec4, fill: ImVec4) -> Iterator[None]:
    nodes.push_style_color(nodes.StyleColor.node_border, border)
    nodes.push_style_color(nodes.StyleColor.node_bg, fill)
    nodes.begin_node(_id(index))
    try:
        yield
    finally:
        nodes.end_node()
        nodes.pop_style_color(2)
