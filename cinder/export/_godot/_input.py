"""The bindings as Godot's input map. An axis becomes two actions, named _positive and _negative."""

import contextlib
from collections.abc import Callable
from string import ascii_uppercase, digits

from cinder._errors import BadValueError
from cinder.export._godot._text import Code, Name, Properties, Resource, literal, scripted, vector
from cinder.input import Binding, Control, Device
from cinder.project import Document
from cinder.sim._internal import BUILT_IN_ACTIONS

_SPECIAL = 1 << 22


def _run(first: int, names: str) -> dict[str, int]:
    return {name: code for code, name in enumerate(names.split(), first) if name != "-"}


_KEYS = (
    {name: ord(name) for name in ascii_uppercase + digits}
    | {"Space": 32, "Apostrophe": 39, "Semicolon": 59, "Equals": 61, "Grave": 96}
    | _run(44, "Comma Minus Period Slash")
    | _run(91, "LeftBracket Backslash RightBracket")
    | _run(
        _SPECIAL + 1, "Escape Tab - Backspace Enter KeypadEnter Insert Delete Pause PrintScreen - - Home End"
    )
    | _run(
        _SPECIAL + 15, "Left Up Right Down PageUp PageDown Shift Ctrl Meta Alt CapsLock NumLock ScrollLock"
    )
    | {f"F{number}": _SPECIAL + 27 + number for number in range(1, 25)}
    | {"Menu": _SPECIAL + 66}
    | _run(_SPECIAL + 76, "VolumeDown Mute VolumeUp")
    | _run(_SPECIAL + 129, "KeypadMultiply KeypadDivide KeypadMinus KeypadPeriod KeypadPlus")
    | {f"Keypad{digit}": _SPECIAL + 134 + digit for digit in range(10)}
)
_SIDED = {
    f"{side}{key}": (_KEYS[key], location)
    for location, side in enumerate(("Left", "Right"), 1)
    for key in ("Shift", "Ctrl", "Meta", "Alt")
}
_MOUSE_BUTTONS = _run(1, "Left Right Middle - - - - Back Forward")
_WHEEL = {("Y", 1): 4, ("Y", -1): 5, ("X", -1): 6, ("X", 1): 7}
_PAD_BUTTONS = _run(
    0,
    """South East West North Back Guide Start LeftStick RightStick LeftShoulder RightShoulder DpadUp DpadDown
    DpadLeft DpadRight Misc1 RightPaddle1 LeftPaddle1 RightPaddle2 LeftPaddle2 Touchpad""",
)
_PAD_AXES = _run(0, "LeftX LeftY RightX RightY LeftTrigger RightTrigger")
_ANY_DEVICE = -1
_STICK = ("move_x", "move_y")
_CAMERA = ("look_x", "look_y", "zoom")
_SANDBOX = {
    "limp": "going limp as a ragdoll",
    "grab": "grabbing props",
    "throw": "throwing props",
    "pause": "pausing",
}


class GodotInput:
    def __init__(self, document: Document, note: Callable[[str], None]) -> None:
        self._note = note
        self._events: dict[str, list[Resource]] = {}
        self._dead_zones: dict[str, float] = {}
        self._mouse: dict[str, list[float]] = {}
        controls = {control.name: control for control in document.bindings.controls}
        # A take may hold actions that nothing is bound to.
        unbound = (*BUILT_IN_ACTIONS, *(move.action for move in document.player.moves if move.action))
        for name in (each for each in unbound if each != "heading"):
            with contextlib.suppress(BadValueError):  # No binding could have such a name either.
                controls.setdefault(name, Control(name, "axis" if name in _STICK else "action"))
        self._controls = list(controls.values())
        for control in self._controls:
            self._add(control)
        for name in _SANDBOX:
            if name in document.bindings:
                note(f"bindings: action {name}: {_SANDBOX[name]}; the action is there for your own use")

    def resource(self) -> Resource:
        return scripted(
            "bindings",
            controls=[Name(control.name) for control in self._controls],
            events={Name(action): events for action, events in self._events.items()},
            dead_zones={Name(action): each for action, each in self._dead_zones.items() if each},
            radial=[
                Name(each.name)
                for each in self._controls
                if each.kind == "axis" and any(b.radial for b in each.bindings)
            ],
            mouse={Name(name): vector(each) for name, each in self._mouse.items()},
        )

    def settings(self) -> Properties:
        """The input section of project.godot."""
        return {
            action: {"deadzone": self._dead_zones.get(action, 0.0), "events": list(map(_inline, events))}
            for action, events in self._events.items()
        }

    def _add(self, control: Control) -> None:
        name = control.name
        ways = {1: f"{name}_positive", -1: f"{name}_negative"} if control.kind == "axis" else {1: name}
        for action in ways.values():
            self._events.setdefault(action, [])
        for binding in control.bindings:
            place = f"bindings: {control.kind} {name} {binding}"
            if binding.device is Device.MOUSE_MOTION and name in _CAMERA:
                self._mouse.setdefault(name, [0.0, 0.0])["XY".index(binding.code)] += binding.scale
                continue
            sign = -1 if binding.scale < 0 else 1
            for way, action in ways.items():
                if not (binding.two_way or way == sign or len(ways) == 1):
                    continue
                if (event := _event(binding, way * sign)) is None:
                    self._note(f"{place}: Godot's input map has nothing like it")
                    continue
                self._events[action].append(event)
                if abs(binding.scale) != 1:
                    self._note(f"{place}: its scale, as Godot's input map has none")
                is_analogue = binding.device is Device.PAD_AXIS
                if (
                    is_analogue
                    and self._dead_zones.setdefault(action, binding.dead_zone) != binding.dead_zone
                ):
                    self._note(f"{place}: its dead zone, as Godot has only one for each action")


def _event(binding: Binding, way: int) -> Resource | None:
    code, found = binding.code, Properties()
    match binding.device:
        case Device.KEY if code in _SIDED or code in _KEYS:
            key, location = _SIDED.get(code) or (_KEYS[code], 0)
            kind, found = "Key", {"physical_keycode": key, "location": location}
        case Device.MOUSE_BUTTON if code in _MOUSE_BUTTONS:
            kind, found = "MouseButton", {"button_index": _MOUSE_BUTTONS[code]}
        case Device.MOUSE_WHEEL:
            kind, found = "MouseButton", {"button_index": _WHEEL[code, way]}
        case Device.PAD_BUTTON if code in _PAD_BUTTONS:
            kind, found = "JoypadButton", {"button_index": _PAD_BUTTONS[code]}
        case Device.PAD_AXIS:
            kind, found = (
                "JoypadMotion",
                {"axis": _PAD_AXES[code], "axis_value": float(way if binding.two_way else 1)},
            )
        case _:
            return None
    return Resource(f"InputEvent{kind}", {"device": _ANY_DEVICE, **found})


def _inline(event: Resource) -> Code:
    pairs = ",".join(f"{literal(key)}:{literal(value)}" for key, value in event.properties.items())
    return Code(f"Object({event.type},{pairs})")
