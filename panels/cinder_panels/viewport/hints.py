"""The hint of the controls, along the bottom of the viewport."""

import math
from collections.abc import Sequence

from imgui_bundle import ImVec2, imgui

from cinder.input import Binding, Device
from cinder.project import Move
from cinder_panels import widgets
from cinder_panels.input import labels
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.widgets import theme

Hint = tuple[list[str], str]
"""The caps of some keys, and what they do."""
_Ways = tuple[tuple[str, int], ...]

_MOVE = (("move_y", 1), ("move_x", -1), ("move_y", -1), ("move_x", 1))
_LOOK = (("look_y", -1), ("look_x", -1), ("look_y", 1), ("look_x", 1))
# These work the sandbox and not the character. With a keyboard, the mouse and the toolbar do their jobs.
_SANDBOX_ACTIONS = ("grab", "throw", "reset")
_LINE = 2.05  # ems
_MOST_HEIGHT = 0.45  # the share of the viewport that the hints may take
_SECONDS_TO_CLOSE = 2.0  # longer than a jump, or the hints would jump too
_MOUSE_HINTS = [(["Right-drag"], "look"), (["Drag"], "grab a prop")]


def current_hints(inputs: PlayerInput, moves: Sequence[Move] = ()) -> list[Hint]:
    """Returns the keys or buttons for each control, on whichever device was used last, and what they do."""
    on_pad = inputs.on_pad
    left_out = (*_SANDBOX_ACTIONS, "pause", *(["walk"] if on_pad else []))  # half a push of the stick walks
    actions = [each.name for each in inputs.state.map.controls if each.kind == "action"]
    wanted: dict[str, _Ways] = {"move": _MOVE} | {
        name: ((name, 1),) for name in actions if name not in left_out
    }
    if on_pad:
        wanted |= {"look": _LOOK} | {name: ((name, 1),) for name in _SANDBOX_ACTIONS}
    hints = [
        (caps, _with_moves(what, moves))
        for what, ways in wanted.items()
        if (caps := _caps(inputs, ways, on_pad))
    ]
    return hints if on_pad else hints + _MOUSE_HINTS


def _with_moves(action: str, moves: Sequence[Move]) -> str:
    """Returns an action's name, and those of the moves that it starts, but for the later ones of a combo."""
    names = dict.fromkeys([action, *(each.id for each in moves if each.action == action and not each.during)])
    return ", ".join(names).replace("_", " ")


def _caps(inputs: PlayerInput, ways: _Ways, on_pad: bool) -> list[str]:
    input_map = inputs.state.map
    firsts: list[tuple[Binding, int]] = []
    for control, direction in ((input_map[name], way) for name, way in ways if name in input_map):
        bindings = (control.bindings[slot] for slot in control.slots(direction))
        pressed = (each for each in bindings if each.device is not Device.MOUSE_MOTION)
        firsts += [(each, direction) for each in pressed if each.device.on_pad == on_pad][:1]
    sticks = {binding.stick for binding, _ in firsts}
    if len(firsts) > 1 and len(sticks) == 1 and (side := sticks.pop()):
        return [f"{side[0]} stick"]
    return [labels.binding_label(inputs, *first) for first in firsts]


class HintStrip:
    """The strip of controls. Its text is arranged again only when what it shows may have changed."""

    def __init__(self, inputs: PlayerInput) -> None:
        self._inputs = inputs
        self._made_for: object = None
        self._hints: list[Hint] = []
        self.lines: list[widgets.Rect] = []
        """The box of each line of hints."""
        self._whole: list[widgets.Rect] = []
        """The boxes that the lines have when there is no gap."""
        self._gap: tuple[float, float] | None = None
        """The left and right of the room that is left for the character."""
        self._gap_fitted_at = 0.0
        self._plates: list[tuple[ImVec2, ImVec2, int, float]] = []
        self._words: list[tuple[ImVec2, int, str]] = []

    def draw(self, low: ImVec2, high: ImVec2, moves: Sequence[Move], character: widgets.Rect | None) -> None:
        """Draws the strip along the bottom of the box between two corners, clear of the character's box."""
        canvas, inputs = imgui.get_window_draw_list(), self._inputs
        with widgets.small_font():
            letters = inputs.key_character("W"), inputs.key_character("Z")  # these tell layouts apart
            shown = (inputs.state.map, moves, inputs.state.last_device, inputs.pad, letters)
            if (wanted := (*shown, low.x, low.y, high.x, high.y, widgets.em())) != self._made_for:
                self._made_for, self._hints, self._gap = wanted, current_hints(inputs, moves), None
                self._lay_out(low, high)
                self._whole = list(self.lines)
            if self._follow(character):
                self._lay_out(low, high)
            for plate in self._plates:
                canvas.add_rect_filled(*plate)
            for word in self._words:
                canvas.add_text(*word)
        widgets.marks.update({f"hints {index}": line for index, line in enumerate(self.lines)})

    def _follow(self, character: widgets.Rect | None) -> bool:
        """Opens a gap for the character at once, closes it only after a while, and says if it changed."""
        old, em, now = self._gap, widgets.em(), imgui.get_time()
        needed = None
        if character and _touches(character, self._whole + self.lines):
            needed = character[0] // em * em - em / 2, (character[2] // em + 1.5) * em
        if needed and character and _touches(character, self.lines):
            self._gap, self._gap_fitted_at = needed, now
        elif needed and old and needed[1] - needed[0] > old[1] - old[0] - 3 * em:
            self._gap_fitted_at = now
        elif now - self._gap_fitted_at > _SECONDS_TO_CLOSE:
            self._gap, self._gap_fitted_at = needed, now
        return self._gap != old

    def _lay_out(self, low: ImVec2, high: ImVec2) -> None:
        """Arranges as many hints as fit in centred lines, or on both sides of the gap."""
        em, self._plates, self._words, self.lines = widgets.em(), [], [], []
        left, right, gap = low.x + em / 2, high.x - em / 2, self._gap
        # At the left, the scene's tools may reach to the bottom.
        columns = [(left + 2.6 * em, gap[0], 0.0), (gap[1], right, 1.0)] if gap else [(left, right, 0.5)]
        waiting, most = list(self._hints), max(int((high.y - low.y) * _MOST_HEIGHT / (_LINE * em)), 1)
        for index, (start, stop, align) in enumerate(columns):
            lines = _wrapped(waiting, stop - start)
            lines = lines[: min(most, math.ceil(len(lines) / (len(columns) - index)))]
            for rank, line in enumerate(reversed(lines)):
                total = sum(map(_width_of, line))
                self._add_line(line, start + (stop - start - total) * align, high.y - em * (2 + _LINE * rank))
            waiting = [hint for hint in waiting if not any(hint in line for line in lines)]

    def _add_line(self, line: Sequence[Hint], x: float, y: float) -> None:
        em = widgets.em()

        def write(text: str, x: float, alpha: float) -> None:
            self._words.append((ImVec2(round(x), round(y)), theme.packed(theme.TEXT, alpha), text))

        box = (x, y - em * 0.45, x + sum(map(_width_of, line)), y + em * 1.45)
        self.lines.append(box)
        self._plates.append(
            (ImVec2(*box[:2]), ImVec2(*box[2:]), theme.packed(theme.BACKDROP, 0.72), em * 0.5)
        )
        x += em * 0.5
        for keys, what in line:
            for key in keys:
                cap = imgui.calc_text_size(key).x + em * 0.8
                corners = ImVec2(x, y - em * 0.2), ImVec2(x + cap, y + em * 1.2)
                self._plates.append((*corners, theme.packed(theme.TEXT, 0.2), em / 4))
                write(key, x + em * 0.4, 1)
                x += cap + em * 0.2
            write(what, x + em * 0.2, 0.8)
            x += imgui.calc_text_size(what).x + em * 1.2


def _width_of(hint: Hint) -> float:
    keys, what = hint
    return sum(imgui.calc_text_size(text).x + widgets.em() for text in (*keys, what)) + widgets.em(0.2)


def _wrapped(hints: Sequence[Hint], width: float) -> list[list[Hint]]:
    lines: list[list[Hint]] = []
    for hint in (each for each in hints if _width_of(each) <= width):
        if not lines or sum(map(_width_of, [*lines[-1], hint])) > width:
            lines.append([])
        lines[-1].append(hint)
    return lines


def _touches(box: widgets.Rect, others: Sequence[widgets.Rect]) -> bool:
    return any(box[0] < x1 and x0 < box[2] and box[1] < y1 and y0 < box[3] for x0, y0, x1, y1 in others)
