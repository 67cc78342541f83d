"""Binds a key and a pad button to a preset move's action, and leaves every other binding as it is."""

from collections.abc import Sequence

from cinder._errors import BadValueError, listed, quoted
from cinder.input import Binding, Control, Device, InputMap, binding_label

# The keys and the pad buttons to try for each action, best first.
_CHOICES = {
    "jump": (("Space",), ("South",)),
    "crouch": (("C",), ("East",)),
    "dash": (("Q", "H", "Y"), ("RightShoulder", "RightStick", "West")),
    "attack": (("E", "J", "U"), ("West", "North")),
    "glide": (("Z", "B", "N"), ("LeftShoulder",)),
}


def with_action(bindings: InputMap, action: str) -> tuple[InputMap, list[str]]:
    """Returns the bindings with this action bound, and a note for each key or button that it must share."""
    if action in bindings and bindings[action].kind != "action":
        raise BadValueError(
            f"the move needs an action {quoted(action)}, and the bindings have an axis of that name; "
            "rename the axis."
        )
    if action in bindings and bindings[action].bindings:
        return bindings, []
    keys, buttons = _CHOICES[action]
    chosen = (_first_free(bindings, Device.KEY, keys), _first_free(bindings, Device.PAD_BUTTON, buttons))
    notes = [
        f"{_label(each)} is shared with {listed(users)}. Rebind either in the Input panel."
        for each in chosen
        if (users := _users(bindings, each))
    ]
    return bindings.with_control(Control(action, "action", chosen)), notes


def described(control: Control) -> str:
    """An action's name with its keys and buttons, such as `jump (Space or pad A)`."""
    labels = [
        f"pad {binding_label(each)}" if each.device.on_pad else binding_label(each)
        for each in control.bindings
    ]
    return f"{control.name} ({' or '.join(labels)})"


def _label(binding: Binding) -> str:
    return f"The {'pad button' if binding.device.on_pad else 'key'} {binding_label(binding)}"


def _first_free(bindings: InputMap, device: Device, codes: Sequence[str]) -> Binding:
    choices = [Binding(device, code) for code in codes]
    return next((each for each in choices if not _users(bindings, each)), choices[0])


def _users(bindings: InputMap, binding: Binding) -> list[str]:
    return [
        control.name
        for control in bindings.controls
        if any((each.device, each.code) == (binding.device, binding.code) for each in control.bindings)
    ]
