"""Decibels, and the limits on what the engine is given."""

import math

from cinder._maths import Vec3, VectorLike, scalar, vec3

SILENT_DB = -80.0
LOUDEST_DB = 24.0
LOWEST_HZ, HIGHEST_HZ = 10.0, 20_000.0
MOST_VOICES = 4096
# Doppler's formula divides by zero at the speed of sound, and a factor of two doubles every speed.
_FASTEST = 150.0


def gain_of(decibels: float) -> float:
    return 0.0 if decibels <= SILENT_DB else float(10 ** (decibels / 20))


def checked_db(value: float, name: str = "volume_db", most: float = LOUDEST_DB) -> float:
    return scalar(value, name, -math.inf, most)


def subsonic(velocity: VectorLike) -> Vec3:
    """The velocity, limited to a speed at which the Doppler shift is still well defined."""
    x, y, z = vec3(velocity, "velocity")
    scale = _FASTEST / max(math.hypot(x, y, z), _FASTEST)
    return x * scale, y * scale, z * scale
