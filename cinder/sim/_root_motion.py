"""The player's animator driving its controller."""

import math

from msgspec import Struct

from cinder.anim import Animator
from cinder.project import Player
from cinder.sim._clock import TICK

_FASTEST = 100.0  # m/s; a clip in centimetres must not stop the game


class Drive(Struct, frozen=True):
    """What the last update's root motion asks of the next tick."""

    state: str
    heading: float
    velocity: tuple[float, float]
    """Along the world's X and Z."""
    share: float
    """Of the pose that has root motion. The rest of the velocity is the stick's."""
    faces: bool
    """Whether the current state has it, and not only one that is fading out."""
    committed: bool
    """In a one-shot move, which can be neither steered nor jumped out of."""


def next_drive(
    last: Drive | None, animator: Animator, player: Player, heading: float, wanted: float | None
) -> Drive | None:
    """`heading` is the way that the player faces, and `wanted` the way that the stick points."""
    motion = animator.root_motion
    left, _, ahead = motion.translation
    if last is None and not (left or ahead or motion.yaw):
        return None
    status = animator.status
    driving = {state.id: state for state in animator.graph.states if state.root_motion}
    current = driving.get(status.state)
    share = sum(status.state_weights[id] for id in driving)
    if current is None and share == 0:
        return None
    if last and (current is None or (last.state == status.state and not current.loop)):
        heading = last.heading
    elif wanted is not None:
        heading = wanted
    elif last and last.faces:
        heading = last.heading
    # Once it is turned, a model's +Z is ahead and its +X is to its left.
    scale = 1 / max(TICK / player.scale, math.hypot(left, ahead) / _FASTEST)
    turn = heading - math.radians(player.facing_degrees)
    sine, cosine = math.sin(turn) * scale, math.cos(turn) * scale
    velocity = (-left * cosine - ahead * sine, left * sine - ahead * cosine)
    committed = current is not None and not current.loop and status.phase < 1
    return Drive(status.state, heading + motion.yaw, velocity, share, current is not None, committed)
