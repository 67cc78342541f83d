"""Draws a state as a node of the canvas."""

from collections.abc import Mapping, Sequence

from imgui_bundle import ImVec2, imgui

from cinder import printable
from cinder.anim import GraphProblem, Leaf, State
from cinder_panels import widgets
from cinder_panels.graph import edits, forms
from cinder_panels.graph.arrange import ANY, NODE
from cinder_panels.graph.context import GraphContext
from cinder_panels.widgets import controls, theme

GRIP = 18.0
"""The width of the end of a node from which a transition is dragged, in the canvas's units."""
_NAME_ONLY, _UNREADABLE = 0.72, 0.36  # zooms, at a display scale of one
_SMALLEST_NAME = 10  # a font size


def is_readable(zoom: float) -> bool:
    """Returns whether nodes are drawn with their names at a zoom."""
    return zoom * theme.FONT_SIZE / widgets.em() > _UNREADABLE


def draw(context: GraphContext, index: int, low: ImVec2, zoom: float, *, is_pointed: bool) -> None:
    """Draws the node of a state, or of `ANY`, with its top left corner at a pixel."""
    canvas, high = imgui.get_window_draw_list(), ImVec2(low.x + NODE[0] * zoom, low.y + NODE[1] * zoom)
    state = None if index == ANY else context.layer.states[index]
    problems, is_selected = context.problems_under((*context.path, "states", index)), index in context.states
    playing = next((each for each in reversed(context.stack) if state and each.state == state.id), None)
    border = theme.EMBER if is_selected else forms.color_of(problems, theme.DIM if is_pointed else theme.LINE)
    canvas.add_rect_filled(low, high, theme.packed(theme.FIELD if state else theme.PANEL), 5 * zoom)
    if playing:
        weight = context.status.state_weights.get(playing.state, 0)
        canvas.add_rect_filled(low, high, theme.packed(theme.GREEN, 0.22 * weight), 5 * zoom)
        left, right, y = low.x + 5 * zoom, high.x - 5 * zoom, high.y - 4.5 * zoom
        color = theme.GREEN if playing is context.stack[-1] else theme.DIM
        canvas.add_line((left, y), (right, y), theme.packed(theme.WELL), 3 * zoom)
        canvas.add_line((left, y), (left + (right - left) * playing.phase, y), theme.packed(color), 3 * zoom)
    canvas.add_rect(low, high, theme.packed(border), rounding=5 * zoom, thickness=max(1.5 * zoom, 1))
    is_lit = is_pointed and imgui.get_mouse_pos().x > high.x - GRIP * zoom
    dot = (high.x - GRIP * zoom / 2, (low.y + high.y) / 2)
    canvas.add_circle_filled(
        dot, (6 if is_lit else 4) * zoom, theme.packed(theme.EMBER if is_lit else theme.DIM)
    )
    _label(state, index == 0, problems, low, zoom)


def draw_specks(context: GraphContext, corners: Mapping[int, ImVec2], zoom: float) -> None:
    """Draws nodes from so far off that their colour is all that can be seen of them."""
    canvas, size, path = imgui.get_window_draw_list(), ImVec2(*NODE) * zoom, (*context.path, "states")
    ids, plain = {each.state for each in context.stack}, theme.faded(theme.DIM, 0.5)
    colors = {i: theme.GREEN for i, state in enumerate(context.layer.states) if state.id in ids}
    colors |= dict.fromkeys(context.states, theme.EMBER)
    for index, low in corners.items():
        problems = context.problems_under((*path, index))
        color = colors[index] if index in colors else forms.color_of(problems, plain) if problems else plain
        canvas.add_rect_filled(low, low + size, theme.packed(color))


def summary(state: State | None) -> str:
    """Returns what a state plays, in a few words."""
    if state is None:
        return "From every state"
    plays = printable(state.tree.clip) if isinstance(state.tree, Leaf) else edits.kind_of(state.tree)
    return plays if state.loop else f"{plays}, once"


def _label(
    state: State | None, is_first: bool, problems: Sequence[GraphProblem], low: ImVec2, zoom: float
) -> None:
    """Draws a node's name and summary. From afar it draws only the name, enlarged to stay readable."""
    x, width, scale = low.x + 7 * zoom, (NODE[0] - GRIP - 5) * zoom, zoom * theme.FONT_SIZE / widgets.em()
    sign = f"{controls.WARNING} " if problems else "\uf04b " if is_first else ""
    title = sign + (printable(state.id) if state else "Any state")
    color = forms.color_of(problems, theme.TEXT if state else theme.DIM)
    is_far = scale < _NAME_ONLY
    size = theme.FONT_SIZE * (min(scale * 1.5, 0.9) if is_far else scale)
    # A long name is drawn smaller before any of it is cut.
    fitting = 0.96 * theme.FONT_SIZE * width / max(imgui.calc_text_size(title).x, 1)
    imgui.push_font(None, min(round(size), max(int(fitting), _SMALLEST_NAME)))
    y = low.y + ((NODE[1] * zoom - widgets.em()) / 2 - zoom if is_far else 5 * zoom)
    widgets.draw_text(widgets.elided(title, width), x, y, color)
    imgui.pop_font()
    if not is_far:
        is_cut_off = any(len(each.place) < 3 or each.place[-2] == "states" for each in problems)
        imgui.push_font(None, round(theme.SMALL_FONT_SIZE * scale))
        text = widgets.elided("Unreachable" if is_cut_off else summary(state).removesuffix(", once"), width)
        widgets.draw_text(text, x, low.y + 23 * zoom, theme.DIM)
        imgui.pop_font()
