"""Gait speeds that suit a creature's size. Animals' gait speeds scale with the square root of size."""

import math

from msgspec.structs import replace

from cinder._errors import quoted
from cinder.fit._log import FitLog
from cinder.fit._names import UPRIGHT
from cinder.project import FittedClip

# The slowest, the usual and the fastest speed of each gait, in m/s, for a creature 1 m in size.
_SPEEDS = {
    "walk": (0.4, 1.1, 1.9),
    "jog": (0.9, 2.0, 4.5),
    "run": (1.2, 2.6, 4.6),
    "sprint": (1.7, 4.2, 7.0),
}
_FASTER = 1.25  # the ratio of a gait's speed to that of the next slower gait
_MOST_HURRIED = 2.0
# A gait that is somewhat too fast is left alone, unless it is also too fast to steer through a level.
_BRISK, _STEERABLE = 1.6, 9.0


def usual_speed(role: str, size: float) -> float:
    return max(round(_SPEEDS.get(role, _SPEEDS["walk"])[1] * math.sqrt(size), 2), 0.01)


def paced(clips: tuple[FittedClip, ...], size: float, log: FitLog) -> tuple[FittedClip, ...]:
    """Sets a playback pace on gaits whose speed is absurd for the size, or no more than the one before."""
    paces: dict[str, float] = {}
    slower = 0.0
    for clip in (clip for role in UPRIGHT for clip in clips if clip.role == role):
        low, _, high = (each * math.sqrt(size) for each in _SPEEDS[clip.role])
        is_corrected = f"speed of {clip.clip}" in log.corrections
        is_absurd = clip.speed < low / _FASTER or clip.speed > max(high, min(_BRISK * high, _STEERABLE))
        pace = (
            min(max(clip.speed, min(low, _MOST_HURRIED * clip.speed)), high)
            if is_absurd and not is_corrected
            else clip.speed
        )
        pace = slower * _FASTER if pace < 1.1 * slower else pace
        slower = pace = min(round(pace, 2), 100.0)
        if pace != clip.speed and pace:
            paces[clip.role] = pace
            log.notes.append(
                f"The feet of {quoted(clip.clip)} go at {clip.speed:g} m/s, which is too "
                f"{'slow' if pace > clip.speed else 'fast'} for its {clip.role}, "
                f"so it is played at {pace:g} m/s."
            )
    return tuple(replace(clip, pace=paces.get(clip.role, 0.0)) for clip in clips)
