"""Fits a model as the player, gives it preset moves, and measures how its feet slide."""

from cinder.fit._add_move import AddedMove, add_move, move_presets
from cinder.fit._fit import fit_character, is_character
from cinder.fit._gait import gait_speeds, steady_gait

__all__ = [
    "AddedMove",
    "add_move",
    "fit_character",
    "gait_speeds",
    "is_character",
    "move_presets",
    "steady_gait",
]
