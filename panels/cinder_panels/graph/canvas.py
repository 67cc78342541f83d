"""The diagram of a layer: its states as nodes and its transitions as arrows, to select, drag and connect."""

import math
from functools import partial
from typing import Literal

from imgui_bundle import ImVec2, imgui

from cinder import printable
from cinder.anim import Layer
from cinder_panels import widgets
from cinder_panels.graph import actions, arrows, edits, nodes
from cinder_panels.graph.arrange import ANY, NODE, Point, any_state_place, positions
from cinder_panels.graph.context import GraphContext
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.widgets import controls, theme

_LEFT, _RIGHT, _MIDDLE = imgui.MouseButton_.left, imgui.MouseButton_.right, imgui.MouseButton_.middle
_LEAST_ZOOM, _MOST_ZOOM, _FRAMED_ZOOM = 0.02, 2.0, 1.1
_GRID, _FRAME_MARGIN, _MOST_MARKS = 32.0, 36.0, 40


class Canvas:
    """Draws the layer on show, pans and zooms it, and handles the pointer."""

    def __init__(self) -> None:
        self.arrows = arrows.Arrows()
        self._centre, self._zoom = (0.0, 0.0), 1.0
        self._view = arrows.View(0, 0, 1)
        self._box: widgets.Rect = (0, 0, 1, 1)
        self._wants_framing, self._is_framed = True, True
        self._shown: tuple[object, ...] = ()
        self._layer: Layer | None = None
        self._saved: dict[int, Point] = {}
        self._corners: dict[int, Point] = {}
        """Each node's top left corner, by its state's index or `ANY`. It leaves `_saved` only in a drag."""
        self._drag: Literal["move", "connect", "box"] | None = None
        self._pressed_at: Point = (0, 0)
        self._pressed_on: int | None = None
        self._selected_before: frozenset[int] = frozenset()
        self._connecting: int | None = None
        """The node whose "Make transition" was chosen, while its arrow follows the pointer."""
        self._menu: tuple[int | None, int | None, Point] = (None, None, (0, 0))

    def frame_all(self) -> None:
        """Zooms to show every state."""
        self._wants_framing = True

    def place_at(self, x: float, y: float) -> Point | None:
        """Returns the position of a node that is centred on a pixel, or None if that is off the canvas."""
        if not widgets.is_within("graph canvas", x, y):
            return None
        across, down = self._view.on_canvas(ImVec2(x, y))
        return round(across - NODE[0] / 2), round(down - NODE[1] / 2)

    def draw(self, context: GraphContext) -> None:
        """Draws the layer on show, and handles the pointer."""
        low, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        if min(room.x, room.y) < 8:
            return
        self._box = (low.x, low.y, low.x + room.x, low.y + room.y)
        imgui.invisible_button("canvas", room, imgui.ButtonFlags_.mouse_button_mask_)
        widgets.mark("graph canvas")
        is_hovered, is_active = imgui.is_item_hovered(), imgui.is_item_active()
        self._follow(context)
        self._navigate(context, room, is_hovered=is_hovered, is_active=is_active)
        view, canvas = self._view, imgui.get_window_draw_list()
        canvas.add_rect_filled(low, low + room, theme.packed(theme.WELL))
        self._draw_grid()
        seen, pointer = (
            (view.on_canvas(low), view.on_canvas(low + room)),
            view.on_canvas(imgui.get_mouse_pos()),
        )
        node = next(reversed(self._nodes_in(pointer, pointer)), None) if is_hovered else None
        arrow = self.arrows.draw(context, view, seen, pointing=is_hovered and node is None and not self._drag)
        self._draw_nodes(context, self._nodes_in(*seen), node)
        if is_hovered:
            self._press(context, node, arrow, pointer)
        self._go_on_dragging(context, node, pointer)
        controls.context_menu("canvas menu", partial(self._commands, context))

    def _follow(self, context: GraphContext) -> None:
        """Puts the nodes where the document says, if it has changed."""
        layer = context.layer
        if layer != self._layer:
            if self._layer is None or len(layer.states) != len(self._layer.states):
                self._drag = self._connecting = None
            places = positions(layer)
            self._layer, self._saved = layer, dict(enumerate(places)) | {ANY: any_state_place(places)}
            self._corners = self._saved
            self.arrows.lay_out(layer, self._corners)

    def _navigate(self, context: GraphContext, room: ImVec2, *, is_hovered: bool, is_active: bool) -> None:
        io, scale, shown = (
            imgui.get_io(),
            widgets.em() / theme.FONT_SIZE,
            (context.layer_index, room.x, room.y),
        )
        if shown != self._shown:
            self._wants_framing |= self._is_framed or shown[:1] != self._shown[:1]
            self._shown = shown
        if context.reveals_selection:
            low, high = (self._view.on_canvas(ImVec2(*each)) for each in (self._box[:2], self._box[2:]))
            inner = self._nodes_in(
                (low[0] + NODE[0], low[1] + NODE[1]), (high[0] - NODE[0], high[1] - NODE[1])
            )
            self._wants_framing |= not context.states <= {*inner}
            context.reveals_selection = False
        if self._wants_framing:
            xs, ys = zip(*self._corners.values(), strict=True)
            self._centre = (min(xs) + max(xs) + NODE[0]) / 2, (min(ys) + max(ys) + NODE[1]) / 2
            wide, tall = (
                max(each) - min(each) + n + 2 * _FRAME_MARGIN for each, n in ((xs, NODE[0]), (ys, NODE[1]))
            )
            self._zoom = min(room.x / wide / scale, room.y / tall / scale, _FRAMED_ZOOM)
            self._wants_framing, self._is_framed = False, True
        middle, (x, y) = ImVec2(self._box[0] + room.x / 2, self._box[1] + room.y / 2), self._centre
        if is_hovered and io.mouse_wheel:
            zoom = min(max(self._zoom * 1.15**io.mouse_wheel, min(_LEAST_ZOOM, self._zoom)), _MOST_ZOOM)
            shift = (imgui.get_mouse_pos() - middle) * ((1 / self._zoom - 1 / zoom) / scale)
            self._centre, self._zoom, self._is_framed = (x + shift.x, y + shift.y), zoom, False
        elif is_active and (imgui.is_mouse_dragging(_RIGHT) or imgui.is_mouse_dragging(_MIDDLE)):
            shift = io.mouse_delta / (self._zoom * scale)
            self._centre, self._is_framed = (x - shift.x, y - shift.y), False
        zoom = self._zoom * scale
        self._view = arrows.View(middle.x - self._centre[0] * zoom, middle.y - self._centre[1] * zoom, zoom)

    def _draw_grid(self) -> None:
        canvas, view, (left, top, right, bottom) = imgui.get_window_draw_list(), self._view, self._box
        step, color = _GRID * view.zoom, theme.packed(theme.DIM, 0.07)
        step *= 2 ** max(math.ceil(math.log2(widgets.em(2) / step)), 0)
        for count in range(math.ceil((left - view.x) / step), math.ceil((right - view.x) / step)):
            canvas.add_line((view.x + count * step, top), (view.x + count * step, bottom), color)
        for count in range(math.ceil((top - view.y) / step), math.ceil((bottom - view.y) / step)):
            canvas.add_line((left, view.y + count * step), (right, view.y + count * step), color)

    def _nodes_in(self, low: Point, high: Point) -> list[int]:
        left, top, (right, bottom) = low[0] - NODE[0], low[1] - NODE[1], high
        return [i for i, (x, y) in self._corners.items() if left <= x <= right and top <= y <= bottom]

    def _draw_nodes(self, context: GraphContext, seen: list[int], pointed: int | None) -> None:
        view, states = self._view, context.layer.states
        corners = {index: view.on_screen(self._corners[index]) for index in seen}
        if not (is_readable := nodes.is_readable(view.zoom)):
            nodes.draw_specks(context, corners, view.zoom)
        for index, low in corners.items():
            if is_readable:
                nodes.draw(context, index, low, view.zoom, is_pointed=index == pointed)
            if len(seen) <= _MOST_MARKS or index == pointed:
                name = "Any state" if index == ANY else states[index].id
                right, bottom = low.x + NODE[0] * view.zoom, low.y + NODE[1] * view.zoom
                widgets.marks[f"node {name}"] = (low.x, low.y, right, bottom)
                widgets.marks[f"grip {name}"] = (right - nodes.GRIP * view.zoom, low.y, right, bottom)
        if pointed == ANY:
            widgets.tooltip("Any state", "A transition from here can start in every other state.")
        elif pointed is not None:
            lines = [nodes.summary(states[pointed]), *["The layer starts in this state."] * (pointed == 0)]
            widgets.tooltip(printable(states[pointed].id), "\n".join(lines))

    def _press(self, context: GraphContext, node: int | None, arrow: int | None, pointer: Point) -> None:
        io, state = imgui.get_io(), None if node == ANY else node
        if imgui.is_mouse_released(_RIGHT) and io.mouse_drag_max_distance_sqr[1] < io.mouse_drag_threshold**2:
            if (state is not None and state not in context.states) or arrow is not None:
                context.later(partial(context.select, state=state, transition=arrow))
            self._menu, self._connecting = (node, arrow, _centred_on(pointer)), None
            imgui.open_popup("canvas menu")
        if not imgui.is_mouse_clicked(_LEFT):
            return
        is_adding, source, self._connecting = io.key_ctrl or io.key_shift, self._connecting, None
        self._pressed_at, self._pressed_on = pointer, node
        if source is not None:
            if state is not None:
                actions.connect(context, source, state)
        elif imgui.is_mouse_double_clicked(_LEFT) and not is_adding:
            if state is not None:
                context.later(partial(context.open, state))
            elif node is None and arrow is None:
                actions.add_state(context, _centred_on(pointer))
        elif node is not None and pointer[0] > self._corners[node][0] + NODE[0] - nodes.GRIP:
            self._drag = "connect"
        elif state is None:
            self._selected_before = context.states if is_adding else frozenset()
            self._drag = "box" if node is None and arrow is None else None
            if arrow is not None or not is_adding:
                context.later(partial(context.select, transition=arrow))
        elif is_adding:
            context.later(partial(context.select_states, context.states ^ {state}))
        else:
            self._drag = "move"
            if state not in context.states:
                context.later(partial(context.select, state=state))

    def _go_on_dragging(self, context: GraphContext, node: int | None, pointer: Point) -> None:
        if imgui.is_key_pressed(imgui.Key.escape):
            self._drag, self._connecting, self._layer = None, None, None
        is_held, is_far, view = imgui.is_mouse_down(_LEFT), not widgets.is_click(), self._view
        source = self._pressed_on if self._drag == "connect" else self._connecting
        if source is not None:
            x, y = self._corners[source]
            start = view.on_screen((x + NODE[0] - nodes.GRIP / 2, y + NODE[1] / 2))
            arrows.draw_one([start, imgui.get_mouse_pos()], theme.EMBER, max(view.zoom, 0.6))
        if self._drag == "connect" and source is not None and not is_held:
            if not is_far:
                context.later(partial(context.select, state=None if source == ANY else source))
            elif node is not None and node != ANY:
                actions.connect(context, source, node)
            elif node is None and (place := self.place_at(*imgui.get_mouse_pos())):
                actions.add_state(context, place, source)
        elif self._drag == "box" and is_far:
            (left, right), (top, bottom) = (
                sorted(each) for each in zip(self._pressed_at, pointer, strict=True)
            )
            corners, canvas = (
                (view.on_screen((left, top)), view.on_screen((right, bottom))),
                imgui.get_window_draw_list(),
            )
            canvas.add_rect_filled(*corners, theme.packed(theme.EMBER, 0.1))
            canvas.add_rect(*corners, theme.packed(theme.EMBER, 0.7))
            inside = {*self._nodes_in((left, top), (right, bottom))} - {ANY}
            context.later(partial(context.select_states, self._selected_before | inside))
        elif self._drag == "move" and is_far:
            self._move(context, pointer, is_dropped=not is_held)
        elif self._drag == "move" and not is_held:
            context.later(partial(context.select, state=self._pressed_on))
        if not is_held:
            self._drag = None

    def _move(self, context: GraphContext, pointer: Point, *, is_dropped: bool) -> None:
        across, down = pointer[0] - self._pressed_at[0], pointer[1] - self._pressed_at[1]
        moved = {
            i: (round(x + across), round(y + down))
            for i, (x, y) in self._saved.items()
            if i in context.states
        }
        if (corners := self._saved | moved) != self._corners:
            self._corners, self._is_framed = corners, False
            self.arrows.lay_out(context.layer, corners)
        if is_dropped:
            places, self._layer = list(corners.values())[:-1], None
            label = "Move states" if len(moved) > 1 else "Move a state"
            context.change_layer(label, lambda layer: edits.placed(layer, places))

    def _commands(self, context: GraphContext) -> list[MenuCommand]:
        """Returns the context menu of the node, the arrow or the empty space that was right-clicked."""
        (node, arrow, place), command = self._menu, partial(MenuCommand, "")
        connect = command("Make transition", partial(setattr, self, "_connecting", node))
        if node == ANY:
            return [connect]
        editing = actions.edit_commands(context, place)
        if node is not None and node < len(context.layer.states):
            offered = [
                command("Open", partial(context.open, node)),
                command("Preview", partial(context.play, context.layer.states[node].id)),
                connect,
                command(
                    "Set as default state", partial(actions.make_default, context, node), enabled=node > 0
                ),
            ]
            return context.deferred([*offered, *editing])
        if arrow is not None:
            return context.deferred(editing[:-1])
        return context.deferred(
            [
                command("Add state", partial(actions.add_state, context, place)),
                *(each for each in editing if each.text in ("Paste", "Select all")),
                command("Arrange", partial(self.arrange, context)),
                command("Frame all", self.frame_all, "F"),
            ]
        )

    def arrange(self, context: GraphContext) -> None:
        """Lays the layer's states out automatically, and shows them all."""
        context.change_layer("Arrange the states", edits.rearranged)
        context.later(self.frame_all)


def _centred_on(point: Point) -> Point:
    return round(point[0] - NODE[0] / 2), round(point[1] - NODE[1] / 2)
