"""The hint of the controls, along the bottom of the viewport."""

from collections.abc import Sequence

from imgui_bundle import ImVec2, imgui

from cinder.input import Binding, Device
from cinder.project import Move
from cinder_panels import widgets
from cinder_panels.input import labels
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.widgets import theme

_Ways = tuple[tuple[str, int], ...]

_MOVE = (("move_y", 1), ("move_x", -1), ("move_y", -1), ("move_x", 1))
_LOOK = (("look_y", -1), ("look_x", -1), ("look_y", 1), ("look_x", 1))
# These work the sandbox and not the character. With a keyboard, the mouse and the toolbar do their jobs.
_SANDBOX_ACTIONS = ("grab", "throw", "reset")
_MOUSE_HINTS = [(["Right-drag"], "look"), (["Drag"], "grab a prop")]


def current_hints(inputs: PlayerInput, moves: Sequence[Move] = ()) -> list[tuple[list[str], str]]:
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
        self._plates: list[tuple[ImVec2, ImVec2, int, float]] = []
        self._words: list[tuple[ImVec2, int, str]] = []

    def draw(self, low: ImVec2, high: ImVec2, moves: Sequence[Move]) -> None:
        """Draws the strip along the bottom of the box between two corners."""
        canvas, state = imgui.get_window_draw_list(), self._inputs.state
        with widgets.small_font():
            letters = (
                self._inputs.key_character("W"),
                self._inputs.key_character("Z"),
            )  # these tell layouts apart
            wanted = (
                state.map,
                moves,
                state.last_device,
                self._inputs.pad,
                letters,
                low.x,
                high.x,
                high.y,
                widgets.em(),
            )
            if wanted != self._made_for:
                self._made_for = wanted
                self._lay_out(current_hints(self._inputs, moves), low, high)
            for plate in self._plates:
                canvas.add_rect_filled(*plate)
            for word in self._words:
                canvas.add_text(*word)

    def _lay_out(self, hints: list[tuple[list[str], str]], low: ImVec2, high: ImVec2) -> None:
        em, self._plates, self._words = widgets.em(), [], []

        def width_of(keys: list[str], what: str) -> float:
            caps = sum(imgui.calc_text_size(key).x + em for key in keys)
            return caps + imgui.calc_text_size(what).x + em * 1.2

        def write(text: str, x: float, y: float, alpha: float) -> None:
            self._words.append((ImVec2(round(x), round(y)), theme.packed(theme.TEXT, alpha), text))

        lines: list[list[tuple[list[str], str]]] = [[]]
        for hint in hints:
            if lines[-1] and sum(width_of(*each) for each in [*lines[-1], hint]) > high.x - low.x - 2 * em:
                lines.append([])
            lines[-1].append(hint)
        for rank, line in enumerate(reversed(lines)):
            total = sum(width_of(*hint) for hint in line)
            x, y = (low.x + high.x - total) / 2 + em * 0.5, high.y - em * (2.2 + 2.3 * rank)
            corners = ImVec2(x - em * 0.5, y - em * 0.55), ImVec2(x + total - em * 0.5, y + em * 1.55)
            self._plates.append((*corners, theme.packed(theme.BACKDROP, 0.72), em * 0.5))
            for keys, what in line:
                for key in keys:
                    cap = imgui.calc_text_size(key).x + em * 0.8
                    corners = ImVec2(x, y - em * 0.2), ImVec2(x + cap, y + em * 1.2)
                    self._plates.append((*corners, theme.packed(theme.TEXT, 0.2), em / 4))
                    write(key, x + em * 0.4, y, 1)
                    x += cap + em * 0.2
                write(what, x + em * 0.2, y, 0.8)
                x += imgui.calc_text_size(what).x + em * 1.2
