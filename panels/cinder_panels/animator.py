"""The Animator panel: what is playing, and the thresholds and fades that decide it."""

from imgui_bundle import ImVec2, imgui

from cinder.anim import AnimatorStatus, Blend1D, Leaf, State
from cinder_panels import fields, theme, widgets
from cinder_panels.editor import Editor, KeyPath

_GRAPH = ("player", "animator")


class AnimatorPanel:
    title = "Animator"

    def __init__(self) -> None:
        self._selected = ""
        self._held_span: tuple[float, float] | None = None

    def draw(self, editor: Editor) -> None:
        states, status = editor.document.player.animator.states, editor.sim.animator.status
        state = next((each for each in states if each.id == self._selected), states[0])
        self._state_buttons(states, state, status)
        path = (*_GRAPH, "states", states.index(state))
        if not imgui.is_any_item_active():
            self._held_span = None
        if isinstance(state.tree, Blend1D):
            self._blend(editor, (*path, "tree"), state.tree, status, (state.id, ()))
        elif isinstance(state.tree, Leaf):
            widgets.note(f'Plays the clip "{state.tree.clip}" {"in a loop" if state.loop else "once"}.')
        fields.row(editor, (*path, "speed"), "Playback rate")
        if isinstance(state.tree, Blend1D):
            _speed_matching(editor, path, state, state.tree)
        if imgui.collapsing_header("Crossfades out of this state"):
            for index, transition in enumerate(editor.document.player.animator.transitions):
                if transition.source == state.id or (
                    transition.source is None and transition.target != state.id
                ):
                    fields.row(editor, (*_GRAPH, "transitions", index, "duration"), f"To {transition.target}")

    def _state_buttons(self, states: tuple[State, ...], selected: State, status: AnimatorStatus) -> None:
        style, available = imgui.get_style(), imgui.get_content_region_avail().x
        columns = max(1, min(len(states), int(available / widgets.em(3.6))))
        width = (available - style.item_spacing.x * (columns - 1)) / columns
        for index, state in enumerate(states):
            if index % columns:
                imgui.same_line()
            tip = f'The state "{state.id}". The green line is its share of the pose. Click to edit it.'
            if widgets.button(state.id, f"state {state.id}", on=state is selected, width=width, tip=tip):
                self._selected = state.id
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            end = low.x + width * status.state_weights.get(state.id, 0)
            imgui.get_window_draw_list().add_rect_filled(
                (low.x, high.y - widgets.em(0.15)), (end, high.y), theme.packed(theme.GREEN)
            )

    def _blend(
        self,
        editor: Editor,
        path: KeyPath,
        tree: Blend1D,
        status: AnimatorStatus,
        node: tuple[str, tuple[int, ...]],
    ) -> None:
        thresholds = [child.threshold for child in tree.children]
        low, high = min(0, *thresholds), max(1, *thresholds)
        # Held still during a drag, or pulling the last threshold would stretch the ruler under the pointer.
        span = self._held_span or (low, high + (high - low) * 0.25)
        value = status.parameters.get(tree.parameter, 0)
        _ruler(editor, path, tree, span, value)
        width = imgui.get_content_region_avail().x
        for index, child in enumerate(tree.children):
            inner = (node[0], (*node[1], index))
            name = child.clip if isinstance(child, Leaf) else "Blend"
            _weight_bar(name, status.node_weights.get(inner, 0), width * 0.62, index)
            imgui.same_line()
            threshold = (*path, "children", index, "threshold")
            fields.slider(
                editor, threshold, f"{name} threshold", imgui.get_content_region_avail().x, span=span
            )
            if isinstance(child, Blend1D):
                imgui.indent()
                self._blend(editor, threshold[:-1], child, status, inner)
                imgui.unindent()
        if imgui.is_any_item_active() and not node[1]:
            self._held_span = span


def _ruler(editor: Editor, path: KeyPath, tree: Blend1D, span: tuple[float, float], value: float) -> None:
    """Each child's weight against the parameter, with a handle on each threshold."""
    origin, em = imgui.get_cursor_screen_pos(), widgets.em()
    size = ImVec2(imgui.get_content_region_avail().x, em * 4.6)
    left, right = origin.x + em * 0.7, origin.x + size.x - em * 0.7
    top, bottom = origin.y + em * 1.7, origin.y + size.y - em * 0.3
    canvas = imgui.get_window_draw_list()
    canvas.add_rect_filled(origin, origin + size, theme.packed(theme.WELL), imgui.get_style().frame_rounding)

    def x_of(parameter: float) -> float:
        return left + (right - left) * min(max((parameter - span[0]) / (span[1] - span[0]), 0), 1)

    order = sorted(range(len(tree.children)), key=lambda index: tree.children[index].threshold)
    xs = [x_of(tree.children[index].threshold) for index in order]
    for rank, index in enumerate(order):
        color = theme.SERIES[index % len(theme.SERIES)]
        start = [(xs[rank - 1], bottom)] if rank else [(left, bottom), (left, top)]
        end = [(xs[rank + 1], bottom)] if rank + 1 < len(xs) else [(right, top), (right, bottom)]
        outline = [ImVec2(*point) for point in dict.fromkeys([*start, (xs[rank], top), *end])]
        canvas.add_convex_poly_filled(list(outline), theme.packed(color, 0.25))

    for rank, index in enumerate(order):
        threshold = (*path, "children", index, "threshold")
        imgui.set_cursor_screen_pos((xs[rank] - em * 0.5, top - em * 0.5))
        imgui.invisible_button(fields.mark_name(threshold), (em, bottom - top + em * 0.5))
        widgets.mark(f"handle {fields.mark_name(threshold)}")
        widgets.tooltip("Drag to move this threshold.")
        radius = em * (0.4 if imgui.is_item_hovered() or imgui.is_item_active() else 0.3)
        color = theme.SERIES[index % len(theme.SERIES)]
        canvas.add_line((xs[rank], top), (xs[rank], bottom), theme.packed(color), em * 0.08)
        canvas.add_circle_filled((xs[rank], top), radius, theme.packed(color))
        if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1):
            share = min(max((imgui.get_mouse_pos().x - left) / (right - left), 0), 1)
            editor.edit(
                threshold, round(span[0] + share * (span[1] - span[0]), 2), "Move threshold", threshold
            )

    needle = x_of(value)
    canvas.add_line((needle, top - em * 0.45), (needle, bottom), theme.packed(theme.TEXT), em * 0.12)
    with widgets.small_font():
        text = f"{tree.parameter} {value:.2f}"
        widgets.draw_text(text, needle, origin.y + em * 0.2, theme.TEXT, (needle - left) / (right - left))
    imgui.set_cursor_screen_pos(origin)
    imgui.dummy(size)


def _weight_bar(name: str, weight: float, width: float, index: int) -> None:
    color, em = theme.SERIES[index % len(theme.SERIES)], widgets.em()
    widgets.bar(weight, width, theme.faded(color, 0.4))
    imgui.dummy((width, imgui.get_frame_height()))
    low = imgui.get_item_rect_min()
    y = low.y + imgui.get_style().frame_padding.y
    imgui.get_window_draw_list().add_circle_filled(
        (low.x + em * 0.7, y + em / 2), em * 0.25, theme.packed(color)
    )
    widgets.draw_text(widgets.fitted(name, width - em * 4.5), low.x + em * 1.3, y, theme.TEXT)
    widgets.draw_text(f"{weight:.0%}", low.x + width - em * 0.4, y, theme.TEXT if weight else theme.DIM, 1)


def _speed_matching(editor: Editor, path: KeyPath, state: State, tree: Blend1D) -> None:
    changed, matching = imgui.checkbox(
        "Match the stride to the ground speed", state.match_ground_speed is not None
    )
    widgets.mark("match ground speed")
    widgets.tooltip("On, the cycle runs as fast as the ground passes. Off, it runs at the clips' own rates.")
    if changed:
        editor.edit((*path, "match_ground_speed"), tree.parameter if matching else None, "Match ground speed")
