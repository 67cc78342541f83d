"""Finds how far into a take a change of values can make no difference."""

from collections.abc import Sequence

from cinder.project import Document
from cinder.project._internal import Change
from cinder.takes._columns import Columns, first_of

# A running controller takes these up with no trace of the old ones. Any other builds it anew.
_ONLY_IN_THE_AIR = frozenset(
    [
        "air_control",
        "climb_kept",
        "coyote_time",
        "fall_multiplier",
        "jump_buffer",
        "jump_height",
        "max_fall_speed",
        "release_multiplier",
        "time_to_apex",
    ]
)
_ONLY_WITH = {"sprint_speed": ("sprint",), "walk_speed": ("walk", "strafe"), "crouch_speed": ("crouch",)}
_ALWAYS = frozenset(["acceleration", "braking", "run_speed", "turn_rate_degrees", "step_height"])
_ONCE_STARTED = frozenset(
    [
        "cooldown",
        "curve",
        "distance",
        "duration",
        "fade",
        "fall_speed",
        "gravity",
        "height",
        "hit",
        "momentum",
        "recovery",
        "speed",
        "steering",
        "windup",
    ]
)


def first_affected_tick(
    changes: Sequence[Change], document: Document, before: Columns, is_alone: bool
) -> int | None:
    """Returns a tick, counted from 1, before which the changed run is the same as the run `before`.

    It is None if even the state before the first tick differs. `is_alone` says that only the take's actions
    for the player read these values, with no rules or placed characters that might.
    """
    first = len(before.position)
    for change in changes:
        tick = _first_use(change, document, before)
        if tick is None:
            return None
        first = min(first, tick if is_alone else 1)
    return max(first, 1)


def _first_use(change: Change, document: Document, before: Columns) -> int | None:
    match change.path:
        case ("player", "character", str(name)) if name in _ONLY_IN_THE_AIR:
            if not document.player.character.stick_to_lifts:  # gravity then decides when it leaves one
                return 1
            first_move = [each.tick for each in before._move_ticks[:1]]
            return min([first_of(~before.grounded | (before.action("jump") != 0)), *first_move])
        case ("player", "character", str(name)) if name in _ONLY_WITH:
            crouched = first_of(before._crouched)  # by a move, or under a low roof
            return min(crouched, *(first_of(before.action(action) != 0) for action in _ONLY_WITH[name]))
        case ("player", "character", str(name)) if name in _ALWAYS:
            return 1
        case ("player", "moves", id, str(name), *_) if name in _ONCE_STARTED and id in before._moves:
            return next(
                (each.tick for each in before._move_ticks if id in each.started), len(before.position)
            )
        case ("player", "moves", *_) | ("rules", *_) | ("camera", *_):
            return 1
    return None
