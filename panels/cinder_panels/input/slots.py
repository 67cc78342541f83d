"""The buttons that show a binding, and listen for another when they are clicked."""

import math
from dataclasses import dataclass

from imgui_bundle import imgui

from cinder.input import Binding, Control, Device, InputMap, Listener
from cinder_panels import widgets
from cinder_panels.input import labels
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.widgets import theme

KEYS = (Device.KEY, Device.MOUSE_BUTTON, Device.MOUSE_WHEEL)
PAD = (Device.PAD_BUTTON, Device.PAD_AXIS)
MOTION = (Device.MOUSE_MOTION,)

_SECONDS = 5


@dataclass(frozen=True)
class Slot:
    """The place of one binding in a control, and the devices that it may listen to."""

    control: Control
    index: int
    """The binding's index in the control. One past the last is the place for a new binding."""
    direction: int
    devices: tuple[Device, ...]

    @staticmethod
    def of(control: Control, index: int, direction: int) -> "Slot":
        """Returns the slot of a binding that exists."""
        device = control.bindings[index].device
        # Reaching for a key jogs the mouse, so only a slot that holds a movement listens for one.
        devices = PAD if device.on_pad else (*KEYS, *MOTION) if device in MOTION else KEYS
        return Slot(control, index, direction, devices)

    @property
    def binding(self) -> Binding | None:
        """The binding that is there, or None for a new slot."""
        return self.control.bindings[self.index] if self.index < len(self.control.bindings) else None

    def listener(self) -> Listener:
        """Returns a listener that will fill this slot."""
        return Listener(
            self.control.name,
            slot=self.index,
            direction=self.direction,
            devices=self.devices,
            timeout=_SECONDS,
        )


class SlotButtons:
    """Draws slots as buttons, and remembers which one is listening."""

    def __init__(self, doc: OpenDocument, inputs: PlayerInput) -> None:
        self._doc = doc
        self._inputs = inputs
        self.asked: Slot | None = None
        """The slot that listened last."""
        self._listening_at = ""
        self._rivals_in: InputMap | None = None
        self._rivals: dict[tuple[str, int], str] = {}

    def draw(self, slot: Slot, name: str, width: float, empty: str = "Not bound") -> None:
        """Draws one slot. A click listens for a new binding, and a right-click removes the present one."""
        listener, binding = self._inputs.state.listener, slot.binding
        if listener and self._listening_at == name:
            widgets.bar(listener.remaining / _SECONDS, width, theme.faded(theme.EMBER, 0.6))
            with widgets.colors(button=theme.CLEAR, button_hovered=theme.CLEAR):
                widgets.button(f"Press… {math.ceil(listener.remaining)}", name, width=width)
            return
        if binding is None:
            with widgets.colors(button=theme.WELL):
                clicked = widgets.button(
                    empty,
                    name,
                    width=width,
                    tip="Click here, and then press the key or button to bind.",
                    color=theme.DIM,
                )
        else:
            clicked = self._bound(slot, binding, name, width)
        if clicked:
            self.asked, self._listening_at = slot, name
            self._inputs.listen(slot.listener())
        elif binding and imgui.is_item_clicked(imgui.MouseButton_.right):
            unbind(self._doc, self._inputs, slot.control, slot.index)

    def _bound(self, slot: Slot, binding: Binding, name: str, width: float) -> bool:
        text = labels.binding_label(self._inputs, binding, slot.direction)
        rivals = self._rivals_of(self._inputs.state.map, slot)
        with widgets.colors(**({"button": theme.faded(theme.RED, 0.4)} if rivals else {})):
            clicked = widgets.button(
                text, name, width=width, on=bool(self._inputs.conflict) and name == self._listening_at
            )
        tip = f"{text} also does: {rivals}." if rivals else text
        widgets.tooltip(tip, "Click to rebind. Right-click to unbind.")
        return clicked

    def _rivals_of(self, input_map: InputMap, slot: Slot) -> str:
        if input_map is not self._rivals_in:
            self._rivals_in, self._rivals = input_map, {}
        key = (slot.control.name, slot.index)
        if key not in self._rivals:
            self._rivals[key] = labels.conflicts_label(input_map, input_map.conflicts(*key))
        return self._rivals[key]


def unbind(doc: OpenDocument, inputs: PlayerInput, control: Control, index: int) -> None:
    """Removes one of a control's bindings."""
    kept = (*control.bindings[:index], *control.bindings[index + 1 :])
    doc.edit(("bindings",), inputs.state.map.with_bindings(control.name, kept), f"Unbind {control.name}")
