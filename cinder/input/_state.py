"""The live state of the controls: gathered once a frame, consumed once a tick."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field

from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import scalar
from cinder._schema import checked
from cinder.input._codes import Device, InputEvent, canonical_code, device_named
from cinder.input._controls import Binding, Control, sign
from cinder.input._levels import Levels
from cinder.input._listen import Listener
from cinder.input._map import InputMap
from cinder.input._tick import TickInput

_Motion = defaultdict[tuple[Device, str], float]
# The gap keeps a trigger that trembles at the threshold from firing again and again.
_HELD_FROM, _RELEASED_BELOW = 0.5, 0.4
# Enough for a triple tap in one slow frame. More would play back long after a pause.
_MOST_WAITING_EDGES = 6
# How much movement is one tap of an action. A touchpad scrolls by fractions of a notch.
_TAP = {Device.MOUSE_WHEEL: 1 - 1e-6, Device.MOUSE_MOTION: 50}
_STICKS = ("Left", "Right")


@dataclass
class _Action:
    held: bool = False
    waiting: deque[bool] = field(default_factory=deque)
    this_frame: set[bool] = field(default_factory=set)

    def become(self, held: bool) -> None:
        if held == self.held:
            return
        self.held = held
        self.this_frame.add(held)
        self.waiting.append(held)
        if len(self.waiting) > _MOST_WAITING_EDGES:
            # A whole tap goes, so that presses and releases still take turns.
            self.waiting.popleft()
            self.waiting.popleft()


class InputState:
    """Turns input events into the values of a map's actions and axes.

    Each frame, call `begin_frame` and then `handle` for each event. Call `tick` for each simulation step. The
    other queries describe the frame, for cameras and menus, and consume nothing.
    """

    def __init__(self, input_map: InputMap) -> None:
        self._levels = Levels()
        self._frame_motion: _Motion = defaultdict(float)
        self._tick_motion: _Motion = defaultdict(float)
        self._toward_tap: _Motion = defaultdict(float)
        self._actions: dict[str, _Action] = {}
        self._listener: Listener | None = None
        self._last_device: Device | None = None
        self.map = input_map

    @property
    def map(self) -> InputMap:
        """The input map in use. Assign another to change the bindings at once."""
        return self._map

    @map.setter
    def map(self, input_map: InputMap) -> None:
        self._map = checked(input_map, InputMap)
        self._controls = {control.name: control for control in self._map.controls}
        names = (control.name for control in self._map.controls if control.kind == "action")
        self._actions = {name: self._actions.get(name, _Action()) for name in names}
        self._note_edges()

    @property
    def listener(self) -> Listener | None:
        """The listener that is still waiting for a press, if there is one."""
        return self._listener if self._listener and not self._listener.done else None

    @property
    def pad_in_use(self) -> int | None:
        """The number of the last pad to be pressed or pushed on purpose. Other pads' drift is ignored."""
        return self._levels.pad_in_use

    @property
    def last_device(self) -> Device | None:
        """The device of the last deliberate press or push, for choosing which prompts to show."""
        return self._last_device

    def listen(self, listener: Listener) -> None:
        """Sends new presses to a listener until it is done.

        None of them drives a control before it is let go.
        """
        listener._begin(self._map[listener.control])
        if self.listener and self.listener is not listener:
            self.listener.cancel()
        self._listener = listener

    def begin_frame(self, dt: float) -> None:
        """Starts a frame, `dt` seconds after the last, and clears that one's presses, releases and motion."""
        dt = scalar(dt, "dt", 0)
        self._frame_motion.clear()
        for action in self._actions.values():
            action.this_frame.clear()
        if listener := self.listener:
            listener._wait(dt)
        else:
            self._listener = None

    def handle(self, event: InputEvent) -> None:
        """Takes in one event from the keyboard, the mouse or a gamepad."""
        event = _checked_event(event)
        listener = self.listener
        if event.device.relative:
            if listener:
                listener._hear_movement(event)
            else:
                self._move(event)
            return
        # A listener that has just finished still hears the rest of its frame.
        settling = self._listener is not None and self._listener._prefers(event)
        if self._levels.update(event, suppress=bool(listener) or settling):
            self._last_device = event.device
            if self._listener and (listener or settling):
                self._listener._hear_press(event)
        self._note_edges()

    def release_all(self, *devices: Device) -> None:
        """Lets go of everything, as when focus is lost, or of some devices, as when typing begins."""
        self._levels.forget(lambda device, _: not devices or device in devices)
        self._note_edges()

    def unplug(self, pad: int) -> None:
        """Lets go of whatever a gamepad held, as when it is disconnected."""
        self._levels.forget(lambda device, which: device.on_pad and which == pad)
        if self._levels.pad_in_use == pad:
            self._levels.pad_in_use = None
        self._note_edges()

    def held(self, action: str) -> bool:
        """Whether an action is down now."""
        return self._action(action).held

    def pressed(self, action: str) -> bool:
        """Whether an action went down in this frame."""
        return True in self._action(action).this_frame

    def released(self, action: str) -> bool:
        """Whether an action came up in this frame."""
        return False in self._action(action).this_frame

    def axis(self, name: str) -> float:
        """The value that keys and sticks give an axis now, without the mouse's motion.

        Several that push the same way give no more than the strongest.
        """
        values = [self.value(binding) for binding in self._control(name).bindings]
        return max([0.0, *values]) + min([0.0, *values])

    def vector(self, x: str, y: str) -> tuple[float, float]:
        """The values of two axes, limited so that a diagonal is no faster than straight ahead."""
        across, along = self.axis(x), self.axis(y)
        excess = max(math.hypot(across / self._reach(x), along / self._reach(y)), 1)
        return across / excess, along / excess

    def motion(self, name: str) -> float:
        """The amount that the mouse and the wheel have added to an axis in this frame."""
        return _moved(self._control(name), self._frame_motion)

    def stick(self, side: str) -> tuple[float, float]:
        """The x and y of the "Left" or "Right" stick, before any dead zone. Down is positive."""
        if side not in _STICKS:
            raise BadValueError(f"there is no stick {quoted(side)}. {suggest(side, _STICKS)}")
        return self._levels.stick(side)

    def value(self, binding: Binding) -> float:
        """The value of one key, button, stick or trigger now, after the binding's dead zone and scale."""
        if side := binding.stick:
            place = self._levels.stick(side)
            level = place[binding.code.endswith("Y")]
            distance = math.hypot(*place) if binding.radial else abs(level)
        else:
            level = distance = self._levels.level(binding.device, binding.code)
        if distance <= binding.dead_zone:
            return 0.0
        beyond = (min(distance, 1) - binding.dead_zone) / (1 - binding.dead_zone)
        return level / distance * beyond * binding.scale

    def tick(self) -> TickInput:
        """Returns the input for one simulation step, and consumes one press or release of each action.

        So a tap that falls between two ticks still holds its action for one tick.
        """
        edges = {name: action.waiting.popleft() for name, action in self._actions.items() if action.waiting}
        values: dict[str, float | bool] = {}
        for control in self._map.controls:
            if control.kind == "axis":
                values[control.name] = self.axis(control.name) + _moved(control, self._tick_motion)
            else:
                values[control.name] = edges.get(control.name, self._actions[control.name].held)
        self._tick_motion.clear()
        return TickInput(values, edges)

    def discard_queued(self) -> None:
        """Drops the presses, releases and mouse motion that no tick has taken yet.

        Call it in each frame of a pause, or what is pressed meanwhile fires on resuming.
        """
        self._tick_motion.clear()
        for action in self._actions.values():
            action.waiting.clear()

    def _control(self, name: str) -> Control:
        known = self._controls.get(name) if isinstance(name, str) else None
        return known or self._map[name]  # which says what there is

    def _action(self, name: str) -> _Action:
        if self._control(name).kind != "action":
            raise BadValueError(f"{quoted(name)} is an axis; read it with axis().")
        return self._actions[name]

    def _reach(self, name: str) -> float:
        """The value that an axis would have if whatever pushes it now were fully on."""
        return max((abs(each.scale) for each in self._control(name).bindings if self.value(each)), default=1)

    def _move(self, event: InputEvent) -> None:
        source = (event.device, event.code)
        self._frame_motion[source] += event.value
        self._tick_motion[source] += event.value
        so_far = self._toward_tap.pop(source, 0)
        so_far = event.value + (so_far if so_far * event.value >= 0 else 0)
        if abs(so_far) < _TAP[event.device]:
            self._toward_tap[source] = so_far
            return
        for name, action in self._actions.items():
            bindings = self._control(name).bindings
            if any((each.device, each.code) == source and each.scale * so_far > 0 for each in bindings):
                action.become(True)
        self._note_edges()

    def _note_edges(self) -> None:
        for control in self._map.controls:
            if action := self._actions.get(control.name):
                least = _RELEASED_BELOW if action.held else _HELD_FROM
                action.become(any(self._pressure(binding) >= least for binding in control.bindings))

    def _pressure(self, binding: Binding) -> float:
        """How far an action's binding is pressed. The sign of its scale picks the half of a stick."""
        if not binding.scale:
            return 0
        return self.value(binding) / binding.scale * (sign(binding.scale) if binding.two_way else 1)


def _checked_event(event: InputEvent) -> InputEvent:
    if not isinstance(event, InputEvent):
        raise BadValueError(f"expected an InputEvent, not a {type(event).__name__}")
    device = device_named(event.device)
    value = scalar(event.value, "an input event's value")
    return replace(event, device=device, code=canonical_code(device, event.code), value=value)


def _moved(axis: Control, motion: _Motion) -> float:
    return sum(motion.get((each.device, each.code), 0.0) * each.scale for each in axis.bindings)
