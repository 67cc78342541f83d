"""The options screen, which rebinds controls and sets the volumes of the audio buses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from cinder.audio import Mixer
from cinder.input import Device, InputMap, InputState, Listener, binding_label
from preferences import Preferences

CONTROLS = {
    "Forward": ("move_y", 1),
    "Back": ("move_y", -1),
    "Left": ("move_x", -1),
    "Right": ("move_x", 1),
    "Jump": ("jump", 1),
    "Sprint": ("sprint", 1),
}
BUSES = {"Music": "music", "Effects": "effects", "Footsteps": "footsteps"}


@dataclass
class Row:
    name: str
    value: str = ""
    choose: Callable[[], None] | None = None
    adjust: Callable[[int], None] | None = None


class Options:
    def __init__(
        self,
        controls: InputState,
        mixer: Mixer,
        preferences: Preferences,
        key_character: Callable[[str], str | None],
        buttons: dict[str, Callable[[], None]],
    ) -> None:
        self.is_open = False
        self.chosen = 0
        self.message = preferences.problem
        self._controls, self._mixer, self._preferences = controls, mixer, preferences
        self._key_character, self._buttons = key_character, buttons
        self._authored_db = {bus: mixer[bus].volume_db for bus in BUSES.values()}
        self._listener: Listener | None = None
        self._apply()

    def rows(self) -> list[Row]:
        volumes = self._preferences.volumes
        return [
            *(Row(name, self._label(*end), partial(self._listen, *end)) for name, end in CONTROLS.items()),
            *(
                Row(name, f"{volumes.get(bus, 10) * 10}%", adjust=partial(self._turn, bus))
                for name, bus in BUSES.items()
            ),
            Row("Reset these options", choose=self._reset),
            *(Row(name, choose=action) for name, action in self._buttons.items()),
        ]

    def update(self) -> None:
        """Call it once a frame."""
        pressed = self._controls.pressed
        if self._listener:
            self._hear(self._listener)
        elif pressed("menu"):
            self.is_open = not self.is_open
        elif self.is_open:
            rows = self.rows()
            self.chosen = (self.chosen + pressed("menu_down") - pressed("menu_up")) % len(rows)
            row = rows[self.chosen]
            if row.choose and pressed("menu_choose"):
                row.choose()
            if row.adjust and (step := pressed("menu_right") - pressed("menu_left")):
                row.adjust(step)

    def _slot(self, control: str, direction: int) -> int:
        """The index of the binding for the kind of device in use, so that rebinding a key keeps the pad's."""
        on_pad = bool(self._controls.last_device and self._controls.last_device.on_pad)
        own = self._controls.map[control]
        slots = (slot for slot in own.slots(direction) if own.bindings[slot].device.on_pad == on_pad)
        return next(slots, len(own.bindings))

    def _label(self, control: str, direction: int) -> str:
        slot, bindings = self._slot(control, direction), self._controls.map[control].bindings
        if slot == len(bindings):
            return "none"
        return binding_label(bindings[slot], direction, key_character=self._key_character)

    def _listen(self, control: str, direction: int) -> None:
        self._listener = Listener(
            control,
            slot=self._slot(control, direction),
            direction=direction,
            devices={Device.KEY, Device.MOUSE_BUTTON, Device.PAD_BUTTON, Device.PAD_AXIS},
            cancel_on=self._controls.map["menu"].bindings,
        )
        self._controls.listen(self._listener)

    def _hear(self, listener: Listener) -> None:
        self.message = f"Press a key or a button ({math.ceil(listener.remaining)})"
        if not listener.done:
            return
        self._listener = None
        # Leave the menu's own controls out of any swap, so that the player cannot be locked out of the menu.
        whole = self._preferences.bindings
        playing = InputMap(tuple(each for each in whole.controls if not each.name.startswith("menu")))
        swapped = listener.conflicts(playing)
        for control in listener.apply(playing, "swap").controls:
            whole = whole.with_control(control)
        self._preferences.bindings = whole
        self._keep("That was in use, so the two have swapped." if swapped else "")

    def _turn(self, bus: str, step: int) -> None:
        volumes = self._preferences.volumes
        volumes[bus] = min(max(volumes.get(bus, 10) + step, 0), 10)
        self._keep()

    def _reset(self) -> None:
        self._preferences.reset()
        self._keep()

    def _keep(self, message: str = "") -> None:
        self._apply()
        self._preferences.save()
        self.message = self._preferences.problem or message

    def _apply(self) -> None:
        self._controls.map = self._preferences.bindings
        for bus, authored in self._authored_db.items():
            tenths = self._preferences.volumes.get(bus, 10)
            self._mixer[bus].muted = tenths == 0
            self._mixer[bus].volume_db = authored + 20 * math.log10(max(tenths, 1) / 10)
