"""The live state of the controls: gathered once a frame, consumed once a tick."""

import math
from collections import defaultdict, deque

from cinder._maths import scalar
from cinder._schema import checked
from cinder.input._codes import Device, InputEvent
from cinder.input._listen import Listener
from cinder.input._map import Binding, Control, InputMap

_Source = tuple[Device, str]
_HELD_FROM = 0.5
# Enough for a double tap in one slow frame. More would play back long after a pause.
_MOST_WAITING_EDGES = 4


class InputState:
    """Feed it each frame's events with `handle`, and call `tick` for each simulation step."""

    def __init__(self, input_map: InputMap) -> None:
        self._levels: dict[_Source, float] = {}
        self._frame_motion: defaultdict[_Source, float] = defaultdict(float)
        self._tick_motion: defaultdict[_Source, float] = defaultdict(float)
        self._muted: set[_Source] = set()
        self._held: dict[str, bool] = {}
        self._edges: dict[str, deque[bool]] = {}
        self._listener: Listener | None = None
        self._levels_at_listen: dict[_Source, float] = {}
        self.map = input_map

    @property
    def map(self) -> InputMap:
        return self._map

    @map.setter
    def map(self, input_map: InputMap) -> None:
        self._map = checked(input_map, InputMap)
        self._actions = [control for control in self._map.controls if control.kind == "action"]
        self._note_edges()

    @property
    def listener(self) -> Listener | None:
        """The one that is still waiting, if any."""
        return self._listener if self._listener and not self._listener.done else None

    def listen(self, listener: Listener) -> None:
        """Until it is done, new presses go to it. None of them drives a control before it is let go."""
        self._map[listener.control]
        self._listener = listener
        self._levels_at_listen = dict(self._levels)

    def begin_frame(self, dt: float) -> None:
        self._frame_motion.clear()
        if listener := self.listener:
            listener.remaining -= scalar(dt, "dt", 0)

    def handle(self, event: InputEvent) -> None:
        source, value = (event.device, event.code), scalar(event.value, "an input event's value")
        listener = self.listener
        if listener:
            listener._hear(event, self._levels_at_listen)
        if not event.device.relative:
            self._levels[source] = value
            if listener and abs(value) >= _HELD_FROM:
                self._muted.add(source)
            elif abs(value) < _HELD_FROM / 2:
                self._muted.discard(source)
            self._note_edges()
        elif not listener:
            self._frame_motion[source] += value
            self._tick_motion[source] += value
            # A notch of the wheel is a tap.
            self._levels[source] = value
            self._note_edges()
            del self._levels[source]
            self._note_edges()

    def release_all(self, *devices: Device) -> None:
        """Lets go of everything, or of some devices, as when focus is lost or a pad is unplugged."""
        for source in list(self._levels):
            if not devices or source[0] in devices:
                del self._levels[source]
                self._muted.discard(source)
        self._note_edges()

    def held(self, action: str) -> bool:
        return self._is_held(self._map[action])

    def axis(self, name: str) -> float:
        """What keys and sticks give now. Several pushing the same way give no more than the strongest."""
        values = [self._value(binding) for binding in self._map[name].bindings]
        return max([0.0, *values]) + min([0.0, *values])

    def motion(self, name: str) -> float:
        """What the mouse has added to an axis in this frame."""
        return _moved(self._map[name], self._frame_motion)

    def tick(self) -> dict[str, float | bool]:
        """Every control's value for one tick. A tap between two ticks still holds its action for one."""
        values: dict[str, float | bool] = {}
        for control in self._map.controls:
            if control.kind == "axis":
                values[control.name] = self.axis(control.name) + _moved(control, self._tick_motion)
            else:
                edges = self._edges.get(control.name)
                values[control.name] = edges.popleft() if edges else self._held[control.name]
        self._tick_motion.clear()
        return values

    def _value(self, binding: Binding) -> float:
        source = (binding.device, binding.code)
        level = 0.0 if source in self._muted else self._levels.get(source, 0.0)
        beyond = max(abs(level) - binding.dead_zone, 0) / (1 - binding.dead_zone)
        return math.copysign(beyond, level) * binding.scale

    def _is_held(self, action: Control) -> bool:
        return any(self._value(binding) >= _HELD_FROM * abs(binding.scale) > 0 for binding in action.bindings)

    def _note_edges(self) -> None:
        for action in self._actions:
            held = self._is_held(action)
            if held != self._held.get(action.name, False):
                self._edges.setdefault(action.name, deque(maxlen=_MOST_WAITING_EDGES)).append(held)
            self._held[action.name] = held


def _moved(axis: Control, motion: defaultdict[_Source, float]) -> float:
    return sum(motion[binding.device, binding.code] * binding.scale for binding in axis.bindings)
