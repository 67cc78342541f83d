"""Validates the user's corrections to a fit, and merges new ones with those of the last fit."""

import re
from collections.abc import Iterable, Mapping
from typing import get_args

from cinder._errors import BadValueError, printable, quoted, suggest
from cinder._maths import scalar
from cinder.anim import HUMANOID_SLOTS, Skeleton
from cinder.fit._assigner import ROLES
from cinder.fit._body_plan import BODIES
from cinder.models._internal import Axis
from cinder.project import Player

AXES: tuple[Axis, ...] = get_args(Axis)
_NUMBERS = {"scale": (1e-6, 1e6), "height": (0.05, 100.0), "facing_degrees": (-360.0, 360.0)}
_CHOICES: dict[str, tuple[str, ...]] = {"up": AXES, "body": BODIES}
_SIZES = ("scale", "height")


def remembered(player: Player) -> dict[str, float | str]:
    """The corrections of the player's last fit. A scale or facing edited by hand since then counts as one."""
    assert player.fit
    corrected = {each.guess: each.value for each in player.fit.corrections}
    changed = [
        name for name in ("scale", "facing_degrees") if getattr(player, name) != getattr(player.fit, name)
    ]
    return joined(corrected, {name: getattr(player, name) for name in changed})


def joined(
    corrected: Mapping[str, float | str], more: Mapping[str, float | str | None]
) -> dict[str, float | str]:
    """Adds new corrections to old ones. None removes one, and a scale and a height replace each other."""
    result = dict(corrected)
    for name, value in more.items():
        for replaced in _SIZES if name in _SIZES else (name,):
            result.pop(replaced, None)
        result |= {} if value is None else {name: value}
    return result


def check(name: str, value: object, clips: Iterable[str], skeletons: Mapping[str, Skeleton]) -> None:
    """Raises if a correction is invalid. `skeletons` is keyed by clip file name, with "" for the model."""
    if value is None:
        return
    names = list(clips)
    numbers = _NUMBERS | {f"speed of {clip}": (0.01, 100.0) for clip in names}
    if (plant := re.fullmatch(r"(?:down|up) \d+ of (.*)", str(name), re.DOTALL)) and plant[1] in names:
        numbers[name] = (0, 1)
    bones = {slot + (file and f" of {file}"): file for file in skeletons for slot in HUMANOID_SLOTS}
    known = (
        *_CHOICES,
        *numbers,
        *bones,
        *ROLES,
        *(f"{use} {clip}" for use in ("strafe", "match") for clip in names),
    )
    if name not in known:
        raise BadValueError(f"there is no guess {quoted(name)} to correct. {suggest(str(name), known)}")
    if limits := numbers.get(name):
        scalar(value, name, *limits)
    elif choices := _CHOICES.get(name):
        if value not in choices:
            raise BadValueError(f"{name} must be one of {', '.join(choices)}, not {quoted(value)}.")
    elif name in bones:
        skeleton = skeletons[bones[name]]
        if value != "" and (not isinstance(value, str | int) or skeleton.find(value) is None):
            hint = suggest(str(value), skeleton.names)
            raise BadValueError(f"{printable(name)}: there is no bone {quoted(value)}. {hint}")
    elif value != "" and value not in names:
        raise BadValueError(
            f"{printable(name)}: there is no clip {quoted(value)}. {suggest(str(value), names)}"
        )
