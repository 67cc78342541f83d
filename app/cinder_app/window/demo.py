"""The scripted run that an offscreen sandbox plays, since nobody is there to press keys."""

import math

from cinder_panels.state.transport import Actions

FRAMES = 90

_JUMP_TICKS = range(240, 270)
_LAST_MOVING_TICK = 330


def actions_at(tick: int) -> Actions:
    """Returns the actions for a tick: a run down the playground's lane, through the crates, and a jump."""
    return {
        "move_y": float(tick < _LAST_MOVING_TICK),
        "sprint": 110 < tick < 200,
        "jump": tick in _JUMP_TICKS,
    }


def camera_turn(tick: int) -> float:
    """Returns the camera's angle from straight behind, in radians. It swings out to show the stride."""
    return math.radians(20) * (1 - math.exp(-tick / 25))
