"""The Animator panel: what is playing, and the thresholds and fades that decide it."""

from imgui_bundle import imgui

from cinder import Simulation
from cinder.anim import AnimatorStatus, Blend1D, Blend2D, Leaf, State
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.widgets import fields, rows, ruler, theme

_GRAPH = ("player", "animator")
_MOST_LINES = 5


class AnimatorPanel(Panel):
    """Shows the player's states and blend weights live, and tunes their thresholds and fades."""

    title = "Animator"

    def __init__(self, doc: OpenDocument, sim: Simulation) -> None:
        self._doc = doc
        self._sim = sim
        self._selected = ""
        self._held_span: tuple[float, float] | None = None

    def draw(self) -> None:
        states, status = self._doc.current.player.animator.states, self._sim.animator.status
        state = next((each for each in states if each.id == self._selected), states[0])
        self._state_buttons(states, state, status)
        path = (*_GRAPH, "states", states.index(state))
        if not imgui.is_any_item_active():
            self._held_span = None
        if isinstance(state.tree, Blend1D):
            self._blend((*path, "tree"), state.tree, status, (state.id, ()))
        elif isinstance(state.tree, Blend2D):
            for index, child in enumerate(state.tree.children):
                weight = status.node_weights.get((state.id, (index,)), 0)
                name = child.clip if isinstance(child, Leaf) else "Blend"
                _weight_bar(name, weight, imgui.get_content_region_avail().x, index)
        elif state.tree:
            widgets.note(f'Plays the clip "{state.tree.clip}" {"in a loop" if state.loop else "once"}.')
        fields.row(self._doc, (*path, "speed"), "Playback rate")
        if isinstance(state.tree, Blend1D):
            _speed_matching(self._doc, path, state, state.tree)
        if imgui.collapsing_header("Crossfades out of this state"):
            for index, transition in enumerate(self._doc.current.player.animator.transitions):
                if transition.source == state.id or (
                    transition.source is None and transition.target != state.id
                ):
                    fields.row(
                        self._doc, (*_GRAPH, "transitions", index, "duration"), f"To {transition.target}"
                    )

    def _state_buttons(self, states: tuple[State, ...], selected: State, status: AnimatorStatus) -> None:
        longest = imgui.calc_text_size(max((each.id for each in states), key=len)).x
        least = min(max(longest + widgets.em(0.8), widgets.em(3.6)), widgets.em(6.6))
        count = max(1, min(len(states), int(imgui.get_content_region_avail().x / least)))
        lines = [states[start : start + count] for start in range(0, len(states), count)]
        # A long list scrolls by itself, or it would push the selected state's settings out of sight.
        gap = imgui.get_style().item_spacing
        height = min(len(lines), _MOST_LINES) * imgui.get_frame_height_with_spacing() - gap.y
        if imgui.begin_child("states", (0, height)):
            width = (imgui.get_content_region_avail().x - gap.x * (count - 1)) / count
            for line in rows.visible(len(lines)):
                for index, state in enumerate(lines[line]):
                    if index:
                        imgui.same_line()
                    self._state_button(state, state is selected, status.state_weights.get(state.id, 0), width)
        imgui.end_child()

    def _state_button(self, state: State, is_selected: bool, weight: float, width: float) -> None:
        tip = f'The state "{state.id}". The green line is its share of the pose. Click to edit it.'
        if widgets.button(state.id, f"state {state.id}", on=is_selected, width=width, tip=tip):
            self._selected = state.id
        low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
        imgui.get_window_draw_list().add_rect_filled(
            (low.x, high.y - widgets.em(0.15)), (low.x + width * weight, high.y), theme.packed(theme.GREEN)
        )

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
        for index, child in enumerate(tree.children):
            inner = (node[0], (*node[1], index))
            name = child.clip if isinstance(child, Leaf) else "Blend"
            _weight_bar(name, status.node_weights.get(inner, 0), width * 0.62, index)
            imgui.same_line()
            threshold = (*path, "children", index, "threshold")
            fields.slider(
                self._doc, threshold, f"{name} threshold", imgui.get_content_region_avail().x, span=span
            )
            if isinstance(child, Blend1D):
                imgui.indent()
                self._blend(threshold[:-1], child, status, inner)
                imgui.unindent()
        if imgui.is_any_item_active() and not node[1]:
            self._held_span = span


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
    changed, matching = imgui.checkbox(
        "Match the stride to the ground speed", state.match_ground_speed is not None
    )
    widgets.mark("match ground speed")
    widgets.tooltip("On, the cycle runs as fast as the ground passes. Off, it runs at the clips' own rates.")
    if changed:
        doc.edit((*path, "match_ground_speed"), tree.parameter if matching else None, "Match ground speed")
