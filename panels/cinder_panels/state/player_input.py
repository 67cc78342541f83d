"""The player's controls: what is held, which gamepads there are, and rebinding."""

from collections.abc import Callable, Mapping
from typing import Literal

from cinder.input import Device, InputState, Listener
from cinder.platform import Pad
from cinder_panels.state.document import OpenDocument


class PlayerInput:
    """The state of the document's bindings, and the rebinding that is under way."""

    def __init__(
        self, doc: OpenDocument, pads: Mapping[int, Pad], key_character: Callable[[str], str | None]
    ) -> None:
        self.state = InputState(doc.current.bindings)
        self.pads = pads
        self.possessed: str | None = None
        """The ID of the placed character that the controls drive, or None while they drive the player."""
        self.second_character: str | None = None
        """The ID of the placed character that the last gamepad to be plugged in drives, if any."""
        self.second_state = InputState(doc.current.bindings)
        self.key_character = key_character
        """Returns what is printed on a key of the user's keyboard, given the key's code."""
        self.opened_bindings = doc.current.bindings
        """The bindings that the project had when it was opened."""
        self.conflict: Listener | None = None
        """A listener that heard something already bound, and waits for the user to choose in `rebind`."""
        self.wanted_control: str | None = None
        """The name of a control that the Input panel is to turn to."""
        self._doc = doc
        self._listener: Listener | None = None

    @property
    def pad(self) -> Pad | None:
        """The gamepad in use, or else any that is plugged in."""
        in_use = (pad for number, pad in self.pads.items() if number == self.state.pad_in_use)
        return next(in_use, None) or next(iter(self.pads.values()), None)

    @property
    def on_pad(self) -> bool:
        """Whether the device that was used last is a gamepad."""
        device = self.state.last_device
        return bool(self.pad and device and device.on_pad)

    def state_for(self, pad: int) -> InputState:
        """Returns the state that a gamepad's events go to."""
        return (
            self.second_state if self.second_character and pad == max(self.pads, default=None) else self.state
        )

    def give_second_pad(self, character: str | None) -> None:
        """Has the last gamepad drive that placed character, or with None join the other controls again."""
        self.second_character = character
        for state in (self.state, self.second_state):
            state.release_all(Device.PAD_AXIS, Device.PAD_BUTTON)

    def is_held(self, action: str) -> bool:
        """Returns whether an action is held. One that the project lacks never is."""
        return self._has_action(action) and self.state.held(action)

    def was_pressed(self, action: str) -> bool:
        """Returns whether an action was pressed in this frame. One that the project lacks never is."""
        return self._has_action(action) and self.state.pressed(action)

    def listen(self, listener: Listener) -> None:
        """Begins waiting for the key or button that a control is to be bound to."""
        self._listener, self.conflict = listener, None
        self.state.listen(listener)

    def rebind(self, listener: Listener, conflict: Literal["keep", "replace", "swap"] = "keep") -> None:
        """Binds what a listener heard, as an edit of the document."""
        self.conflict = None
        bindings = listener.apply(self._doc.current.bindings, conflict)
        self._doc.edit(("bindings",), bindings, f"Rebind {listener.control}")

    def update(self) -> None:
        """Finishes a rebinding that has heard its key, and takes up any edit of the bindings."""
        listener = self._listener
        if listener and listener.done and self._doc.current.bindings == self.state.map:
            self._listener = None
            if listener.conflicts(self.state.map):
                self.conflict = listener
            else:
                self.rebind(listener)
        if self._doc.current.bindings != self.state.map:
            # After an undo, say, the slot that was being rebound may be another, or gone.
            if self._listener:
                self._listener.cancel()
            self._listener = self.conflict = None
            self.state.map = self.second_state.map = self._doc.current.bindings

    def _has_action(self, name: str) -> bool:
        return name in self.state.map and self.state.map[name].kind == "action"
