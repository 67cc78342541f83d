"""The Animator panel: what is playing, and the thresholds and fades that decide it."""

import math
from collections.abc import Iterator, Sequence

from imgui_bundle import ImVec4, imgui

from cinder import Simulation
from cinder.anim import AnimatorStatus, Blend1D, Blend2D, Layer, State
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.blend_trees import is_speed, name_of, rows_of
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.text.times import frames
from cinder_panels.widgets import controls, fields, rows, ruler, theme

_GRAPH = ("player", "animator")
_MOST_LINES = 5
_WEIGHT_TIP = "Each clip, with its share of the pose in the game now."


class AnimatorPanel(Panel):
    """Shows the player's layers, states and blend weights live, and tunes their thresholds and fades."""

    title = "Animator"

    def __init__(self, doc: OpenDocument, sim: Simulation) -> None:
        self._doc = doc
        self._sim = sim
        self._layer, self._selected = 0, ""
        self._held_rows: dict[tuple[str, tuple[int, ...]], list[list[int]]] = {}
        self._held_span: tuple[float, float] | None = None

    def draw(self) -> None:
        layers, status = self._doc.current.player.animator.all_layers, self._sim.animator.status
        number = self._layer = min(self._layer, len(layers) - 1)
        layer, layer_path = layers[number], (*_GRAPH, "layers", number - 1) if number else _GRAPH
        if len(layers) > 1:
            self._draw_layers(layers, status)
        if number:
            live = status.layer_weights[number] if number < len(status.layer_weights) else 0
            aside = f"now {live:.2f}" if layer.weight_parameter else ""
            fields.row(self._doc, (*layer_path, "weight"), "Layer weight", aside=aside)
        states = layer.states
        state = next((each for each in states if each.id == self._selected), states[0])
        self._draw_states(states, state, status)
        path = (*layer_path, "states", states.index(state))
        if not imgui.is_any_item_active():
            self._held_span = None
        if isinstance(state.tree, Blend1D):
            self._blend((*path, "tree"), state.tree, status, (state.id, ()))
        elif isinstance(state.tree, Blend2D):
            controls.column_headings(("Clip and weight", controls.room(), _WEIGHT_TIP))
            for index, child in enumerate(state.tree.children):
                weight = status.node_weights.get((state.id, (index,)), 0)
                _weight_bar(name_of(child), weight, imgui.get_content_region_avail().x, index)
        elif state.tree:
            widgets.note(f'Plays the clip "{state.tree.clip}" {"in a loop" if state.loop else "once"}.')
        else:
            widgets.note(f"Plays nothing, so {'the layers below show' if number else 'the rest pose shows'}.")
        fields.row(self._doc, (*path, "speed"), "Playback rate")
        if isinstance(state.tree, Blend1D):
            _speed_matching(self._doc, path, state, state.tree)
        if imgui.collapsing_header("Crossfades out of this state"):
            for index, transition in enumerate(layer.transitions):
                if transition.source == state.id or (
                    transition.source is None and transition.target != state.id
                ):
                    duration = (*layer_path, "transitions", index, "duration")
                    fields.row(
                        self._doc, duration, f"To {transition.target}", aside=frames(transition.duration)
                    )

    def _draw_layers(self, layers: Sequence[Layer], status: AnimatorStatus) -> None:
        for index, width in _grid("layers", len(layers), 8.5):
            name, is_live = layers[index].name, index < len(status.layers)
            text = f"{name}: {status.layers[index][-1].state}" if is_live else name
            tip = f'The layer "{name}", and the state that it plays. The blue line is its weight.'
            if widgets.button(text, f"animator layer {name}", on=index == self._layer, width=width, tip=tip):
                self._layer = index
            _underline(status.layer_weights[index] if is_live else 0, theme.BLUE)

    def _draw_states(self, states: Sequence[State], selected: State, status: AnimatorStatus) -> None:
        longest = imgui.calc_text_size(max((each.id for each in states), key=len)).x / widgets.em()
        for index, width in _grid("states", len(states), min(max(longest + 0.8, 3.6), 6.6)):
            id = states[index].id
            tip = f'The state "{id}". The green line is its share of the pose. Click to edit it.'
            if widgets.button(id, f"state {id}", on=states[index] is selected, width=width, tip=tip):
                self._selected = id
            _underline(status.state_weights.get(id, 0), theme.GREEN)

    def _blend(
        self,
        path: KeyPath,
        tree: Blend1D,
        status: AnimatorStatus,
        node: tuple[str, tuple[int, ...]],
    ) -> None:
        # Held still during a drag, or pulling the last threshold would stretch the ruler under the pointer.
        span = self._held_span or ruler.span_of(tree)
        value = status.parameters.get(tree.parameter, 0)
        ruler.draw(self._doc, path, tree, span, value)
        width = imgui.get_content_region_avail().x
        held = self._held_rows.get(node)
        if not (imgui.is_any_item_active() and held and sum(map(len, held)) == len(tree.children)):
            held = self._held_rows[node] = rows_of(tree)  # or a row would move from under the pointer
        tip = "The value at which a clip plays alone. Two values are the ends of a range in which it does."
        controls.column_headings(
            ("Clip and weight", width * 0.6, _WEIGHT_TIP), ("Threshold", width * 0.3, tip)
        )
        for row in held:
            child, gap = tree.children[row[0]], imgui.get_style().item_spacing.x
            weight = sum(status.node_weights.get((node[0], (*node[1], index)), 0) for index in row)
            _weight_bar(name_of(child), weight, width * 0.6, min(row))
            ends = list(dict.fromkeys((row[0], row[-1])))  # of the range over which it plays alone
            for index in ends:
                imgui.same_line(0, gap if index == ends[0] else 2)
                threshold, each = (*path, "children", index, "threshold"), (width * 0.4 - gap + 2) / len(ends)
                fields.slider(self._doc, threshold, f"{name_of(child)} threshold", each - 2, span=span)
            if isinstance(child, Blend1D):
                imgui.indent()
                self._blend((*path, "children", row[0]), child, status, (node[0], (*node[1], row[0])))
                imgui.unindent()
        if imgui.is_any_item_active() and not node[1]:
            self._held_span = span


def _grid(name: str, count: int, ems: float) -> Iterator[tuple[int, float]]:
    """Lays buttons out in lines, at least `ems` wide, and yields the index and width of each one in view."""
    across = max(1, min(count, int(imgui.get_content_region_avail().x / widgets.em(ems))))
    lines, gap = math.ceil(count / across), imgui.get_style().item_spacing
    # A long list scrolls by itself, or it would push the selected state's settings out of sight.
    if imgui.begin_child(name, (0, min(lines, _MOST_LINES) * imgui.get_frame_height_with_spacing() - gap.y)):
        width = (imgui.get_content_region_avail().x - gap.x * (across - 1)) / across
        for line in rows.visible(lines):
            for index in range(line * across, min((line + 1) * across, count)):
                if index % across:
                    imgui.same_line()
                yield index, width
    imgui.end_child()


def _underline(share: float, color: ImVec4) -> None:
    low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
    corners = (low.x, high.y - widgets.em(0.15)), (low.x + (high.x - low.x) * share, high.y)
    imgui.get_window_draw_list().add_rect_filled(*corners, theme.packed(color))


def _weight_bar(name: str, weight: float, width: float, index: int) -> None:
    color, em = theme.SERIES[index % len(theme.SERIES)], widgets.em()
    widgets.bar(weight, width, theme.faded(color, 0.4))
    imgui.dummy((width, imgui.get_frame_height()))
    low = imgui.get_item_rect_min()
    y = low.y + imgui.get_style().frame_padding.y
    imgui.get_window_draw_list().add_circle_filled(
        (low.x + em * 0.7, y + em / 2), em * 0.25, theme.packed(color)
    )
    widgets.draw_text(widgets.elided(name, width - em * 4.5), low.x + em * 1.3, y, theme.TEXT)
    widgets.draw_text(f"{weight:.0%}", low.x + width - em * 0.4, y, theme.TEXT if weight else theme.DIM, 1)


def _speed_matching(doc: OpenDocument, path: KeyPath, state: State, tree: Blend1D) -> None:
    changed, matching = imgui.checkbox("Speed matching", state.match_ground_speed is not None)
    widgets.mark("match ground speed")
    widgets.tooltip("Plays the clips faster or slower, so that the feet keep up with the ground.")
    if changed:
        has_speed = any(each.name == "speed" for each in doc.current.player.animator.parameters)
        speed = "speed" if has_speed and not is_speed(tree.parameter, state) else tree.parameter
        doc.edit((*path, "match_ground_speed"), speed if matching else None, "Match ground speed")
