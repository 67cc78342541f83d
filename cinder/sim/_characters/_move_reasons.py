"""The words for why a move did not start or has ended."""

from collections.abc import Sequence

from cinder._native import sim as native
from cinder.project import Move

_PLACES = {"ground": "on the ground", "air": "in the air", "wall": "against a wall", "ledge": "at a ledge"}
_REASONS = {
    "ledge_too_high": "the ledge is {value:.2f} m up, and its reach is {move.reach:g} m",
    "not_falling": "not falling",
    "same_wall": "it was last done lower on this wall, and must alternate walls",
    "too_slow": "going at {value:.1f} m/s, and it needs {move.min_speed:g}",
    "too_fast": "going at {value:.1f} m/s, and its most is {move.max_speed:g}",
    "no_uses": "no uses left until it lands",
    "cooldown": "{value:.2f} s of cooldown left",
    "held_too_briefly": "held for {value:.2f} s, and it needs {move.hold_time:g}",
    "queued": "waiting for {other} to finish",
    "taken": "the press went to {other}",
    "root_motion": "a state with root motion is playing",
    "landed": "it landed",
    "let_go": "{move.action} was let go",
    "cancelled": "cut short by {other}",
    "disturbed": "cut short by a teleport, a launch or an edit",
    "staggered": "staggered by a hit",
    "limp": "the player is limp",
}


def explain(reason: native.Reason, move: Move, moves: Sequence[Move], other: int, value: float) -> str:
    """Puts a native event's reason into words. `other` is an index of `moves`, or past them for the jump."""
    name = moves[other].id if other < len(moves) else "the jump"
    match reason:
        case native.Reason.none:
            return f"{value:.2f} s after the press" if value else ""
        case native.Reason.wrong_place:
            return "not " + " or ".join(_PLACES[at] for at in move.when)
        case native.Reason.not_pushing:
            faces = " or ".join(at for at in move.when if at in ("wall", "ledge"))
            return "the stick is not pushed" + (f" toward the {faces}" if faces else "")
        case native.Reason.not_during:
            return "not during " + " or ".join(move.during)
        case native.Reason.busy:
            return f"{name} is running" + (f", and lets it in after {value:.2f} s more" if value > 0 else "")
    return _REASONS[reason.name].format(move=move, other=name, value=value)
