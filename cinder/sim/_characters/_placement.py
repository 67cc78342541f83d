"""Stands a character's model in the world."""

import functools
import math

import numpy as np

from cinder._maths import Floats, compose, quat_from_turn
from cinder.project._internal import CharacterBase


def model_transform(player: CharacterBase, feet: Floats, heading: Floats | float) -> Floats:
    """The matrix from the model's space to the world. Like `feet`, it may have a leading axis."""
    # A fitted model faces +Z, and a heading of zero faces -Z.
    sine, cosine = np.sin(heading), np.cos(heading)
    stand = np.zeros((*sine.shape, 4, 4))
    stand[..., 0, 0] = stand[..., 2, 2] = -cosine
    stand[..., 0, 2], stand[..., 2, 0] = -sine, sine
    stand[..., 1, 1] = stand[..., 3, 3] = 1
    stand[..., :3, 3] = feet
    return stand @ _placement(player.offset, player.facing_degrees, player.scale)


@functools.lru_cache(256)
def _placement(offset: tuple[float, ...], facing_degrees: float, scale: float) -> Floats:
    return compose(offset, quat_from_turn((0, -math.radians(facing_degrees), 0)), scale)
