"""Three punches, keyed in seconds.

The spine does most of the turning and the pelvis little, so that a punch still goes straight ahead when only
the spine and what is above it play, over the pelvis of another clip.
"""

from .actions import idle
from .arms import reach
from .keyframes import Keyframes, Triple, key, trunk
from .legs import Foot, planted_foot
from .maths import vector
from .pose import Arm, Pose, Trunk

_STANDING = idle(0.0)
_LEFT_FOOT, _RIGHT_FOOT = _STANDING.feet
_GUARD = Arm(32, 12, 124, 22, twist=10, flex=10)
_LOW_GUARD = Arm(10, 14, 82, 18)
_READY = key(_STANDING.trunk, (_LOW_GUARD, _LOW_GUARD), _STANDING.feet)


def _turned(turn: float, lean: float, height: float, ahead: float, roll: float = 0.0) -> Trunk:
    """The trunk with the chest turned to the left, and the eyes kept on the target."""
    return trunk((0, height, ahead), (3, 0.2 * turn, 0), (lean, turn, roll), (5, 0.12 * turn, 0))


def _punch(body: Trunk, side: str, wrist: Triple, elbow_towards: Triple, twist: float) -> Arm:
    # The hand has no finger bones. Bending it back puts the knuckles, and not the curled fingers, in front.
    arm = reach(body, side, vector(*wrist), vector(*elbow_towards), shrug=6.0, twist=twist)
    return arm._replace(flex=14.0)


def _straight_right(body: Trunk, wrist: Triple, left_foot: Foot, heel: float) -> Pose:
    arms = _GUARD, _punch(body, "Right", wrist, (0.7, -1, 0), 45.0)
    return key(body, arms, (left_foot, planted_foot(0.13, -0.025, heel, 12.0)))


def _left_hook(body: Trunk, wrist: Triple, heel: float) -> Pose:
    arms = _punch(body, "Left", wrist, (1, -0.15, -0.3), 10.0), _GUARD
    return key(body, arms, (planted_foot(0.13, 0.02, heel, 8.0), _RIGHT_FOOT))


jab = Keyframes({
    0.0: _READY,
    0.055: key(_turned(-16, 4, 0.945, -0.005), (_GUARD, Arm(4, 20, 128, 10, twist=15)), _STANDING.feet),
    0.115: _straight_right(_turned(28, 10, 0.935, 0.05), (0.07, 1.39, 0.68), _LEFT_FOOT, 14.0),
    0.15: _straight_right(_turned(38, 12, 0.93, 0.06), (0.03, 1.4, 0.78), _LEFT_FOOT, 20.0),
    0.225: _straight_right(_turned(33, 11, 0.93, 0.055), (0.04, 1.38, 0.7), _LEFT_FOOT, 17.0),
    0.33: key(_turned(8, 6, 0.95, 0.03), (_GUARD, _GUARD), _STANDING.feet),
    0.45: _READY,
}, end=0.45)  # fmt: skip

hook = Keyframes({
    0.0: _READY,
    0.055: key(_turned(24, 8, 0.935, 0.0, -5), (Arm(18, 52, 92, 42), _GUARD), _STANDING.feet),
    0.115: _left_hook(_turned(-16, 14, 0.92, 0.05), (0.27, 1.37, 0.65), 10.0),
    0.165: _left_hook(_turned(-40, 15, 0.925, 0.06, 4), (0.0, 1.4, 0.7), 20.0),
    0.225: _left_hook(_turned(-54, 15, 0.93, 0.06, 6), (-0.2, 1.38, 0.65), 24.0),
    0.34: key(_turned(-16, 7, 0.95, 0.03), (Arm(42, 22, 112, 36), _GUARD), _STANDING.feet),
    0.45: _READY,
}, end=0.45)  # fmt: skip

_LUNGING_FOOT = planted_foot(0.15, 0.38, 0.0, 6.0)
_LIFTED_FOOT = Foot(vector(0.14, 0.16, 0.17), 0.0, 7.0, 0.0)
_AIMING = Arm(66, 26, 52, 30, twist=25)
_DRAWN_BACK = Arm(-32, 50, 120, 10, twist=25)

cross = Keyframes({
    0.0: _READY,
    0.09: key(_turned(-40, 0, 0.94, -0.03, 4), (_AIMING, _DRAWN_BACK), _STANDING.feet),
    0.135: key(_turned(-46, 2, 0.925, 0.02, 5), (_AIMING, _DRAWN_BACK), (_LIFTED_FOOT, _RIGHT_FOOT)),
    0.195: _straight_right(_turned(30, 16, 0.87, 0.15), (0.07, 1.33, 0.82), _LUNGING_FOOT, 22.0),
    0.24: _straight_right(_turned(52, 22, 0.85, 0.19, -4), (0.0, 1.32, 1.0), _LUNGING_FOOT, 34.0),
    0.335: _straight_right(_turned(50, 23, 0.85, 0.19, -4), (-0.04, 1.26, 0.96), _LUNGING_FOOT, 34.0),
    0.45: key(
        _turned(20, 12, 0.89, 0.12), (_GUARD, Arm(38, 16, 104, 26, twist=20)), (_LUNGING_FOOT, _RIGHT_FOOT)
    ),
    0.55: key(_turned(6, 6, 0.945, 0.04), (_LOW_GUARD, _LOW_GUARD), (_LIFTED_FOOT, _RIGHT_FOOT)),
    0.65: _READY,
}, end=0.65)  # fmt: skip
