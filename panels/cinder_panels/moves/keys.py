"""The keys and buttons that start a move."""

from cinder.input import InputMap
from cinder.project import Move
from cinder_panels.input.labels import binding_label
from cinder_panels.state.player_input import PlayerInput

_WITHOUT_A_KEY = {"automatic": "automatic", "struck": "when struck"}


def keys_of(inputs: PlayerInput, action: str, bindings: InputMap) -> list[str]:
    """Returns the names of what an action is bound to, with those of the device that was used last first."""
    bound = bindings[action].bindings if action in bindings else ()
    in_order = sorted(bound, key=lambda each: each.device.on_pad != inputs.on_pad)
    return ["pad " * each.device.on_pad + binding_label(inputs, each) for each in in_order]


def trigger_text(inputs: PlayerInput, move: Move, bindings: InputMap) -> str | None:
    """Returns what starts a move, such as "hold Space", or None if no key or button does."""
    if move.trigger in _WITHOUT_A_KEY:
        return _WITHOUT_A_KEY[move.trigger]
    keys = keys_of(inputs, move.action, bindings) if move.action else []
    return f"{move.trigger} {keys[0]}".removeprefix("press ") if keys else None
