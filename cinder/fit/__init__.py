"""Fits a model as the player, and measures how its feet slide."""

from cinder.fit._fit import fit_character, is_character
from cinder.fit._gait import gait_speeds, steady_gait

__all__ = ["fit_character", "gait_speeds", "is_character", "steady_gait"]
