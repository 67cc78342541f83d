"""Fits a model as the player or for placed characters, adds preset moves, and measures how feet slide."""

from cinder.fit._add_move import AddedMove, add_move, move_presets
from cinder.fit._clip_meter import ClipMeter, MeasuredClip
from cinder.fit._design import fit_design
from cinder.fit._fit import fit_character, is_character
from cinder.fit._gait import gait_speeds, steady_gait
from cinder.fit._slide_meter import SlideMeter
from cinder.fit._springs import suggest_springs

__all__ = [
    "AddedMove",
    "ClipMeter",
    "MeasuredClip",
    "SlideMeter",
    "add_move",
    "fit_character",
    "fit_design",
    "gait_speeds",
    "is_character",
    "move_presets",
    "steady_gait",
    "suggest_springs",
]
