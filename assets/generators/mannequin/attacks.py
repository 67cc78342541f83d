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
_GUARD = Arm(44, 10, 130, 16, twist=-15, flex=14)
# While one hand strikes, the other is drawn in beside the chin.
_TUCKED = Arm(34, 12, 138, 14, twist=-20, flex=20)
_LOW_GUARD = Arm(10, 14, 82, 18)
_READY = key(_STANDING.trunk, (_LOW_GUARD, _LOW_GUARD), _STANDING.feet)


def _turned(turn: float, lean: float, height: float, ahead: float, roll: float = 0.0) -> Trunk:
    """The trunk with the chest turned to the left, and the eyes kept on the target."""
    return trunk((0, height, ahead), (3, 0.2 * turn, 0), (lean, turn, roll), (5, 0.12 * turn, 0))


def _punch(body: Trunk, side: str, wrist: Triple, elbow_towards: Triple, twist: float) -> Arm:
    # The fingers have no bones to close them. With the thumb up, their curl looks most like a fist.
    arm = reach(body, side, vector(*wrist), vector(*elbow_towards), shrug=6.0, twist=twist)
    return arm._replace(flex=12.0, wrist=-4.0)


def _straight_right(body: Trunk, wrist: Triple, left_foot: Foot, heel: float) -> Pose:
    arms = _TUCKED, _punch(body, "Right", wrist, (0.45, -1, 0), -5.0)
    return key(body, arms, (left_foot, planted_foot(0.13, -0.025, heel, 12.0)))


def _left_hook(body: Trunk, wrist: Triple, heel: float) -> Pose:
    arms = _punch(body, "Left", wrist, (1, -0.15, -0.3), -45.0), _TUCKED
    return key(body, arms, (planted_foot(0.13, 0.02, heel, 8.0), _RIGHT_FOOT))


jab = Keyframes({
    0.0: _READY,
    0.055: key(_turned(-16, 4, 0.945, -0.005), (_GUARD, Arm(20, 18, 136, 8)), _STANDING.feet),
    0.115: _straight_right(_turned(28, 10, 0.935, 0.05), (0.07, 1.43, 0.72), _LEFT_FOOT, 14.0),
    0.15: _straight_right(_turned(38, 12, 0.93, 0.06), (0.03, 1.45, 0.81), _LEFT_FOOT, 20.0),
    0.225: _straight_right(_turned(33, 11, 0.93, 0.055), (0.04, 1.43, 0.75), _LEFT_FOOT, 17.0),
    0.33: key(_turned(8, 6, 0.95, 0.03), (_GUARD, _GUARD), _STANDING.feet),
    0.45: _READY,
}, end=0.45)  # fmt: skip

hook = Keyframes({
    0.0: _READY,
    0.055: key(_turned(24, 8, 0.935, 0.0, -5), (Arm(34, 58, 100, 36), _GUARD), _STANDING.feet),
    0.115: _left_hook(_turned(-16, 14, 0.92, 0.05), (0.3, 1.42, 0.65), 10.0),
    0.165: _left_hook(_turned(-40, 15, 0.925, 0.06, 4), (0.0, 1.45, 0.67), 20.0),
    0.225: _left_hook(_turned(-54, 15, 0.93, 0.06, 6), (-0.2, 1.43, 0.65), 24.0),
    0.34: key(_turned(-16, 7, 0.95, 0.03), (Arm(42, 22, 112, 36), _GUARD), _STANDING.feet),
    0.45: _READY,
}, end=0.45)  # fmt: skip

_LUNGING_FOOT = planted_foot(0.15, 0.38, 0.0, 6.0)
_LIFTED_FOOT = Foot(vector(0.14, 0.16, 0.17), 0.0, 7.0, 0.0)
_AIMING = Arm(64, 22, 74, 24, twist=10)
_DRAWN_BACK = Arm(-10, 56, 132, -4, twist=15)

cross = Keyframes({
    0.0: _READY,
    0.09: key(_turned(-46, -4, 0.94, -0.03, 4), (_AIMING, _DRAWN_BACK), _STANDING.feet),
    0.135: key(_turned(-56, -3, 0.925, 0.02, 5), (_AIMING, _DRAWN_BACK), (_LIFTED_FOOT, _RIGHT_FOOT)),
    0.195: _straight_right(_turned(32, 20, 0.87, 0.15), (0.07, 1.37, 0.87), _LUNGING_FOOT, 22.0),
    0.24: _straight_right(_turned(58, 27, 0.85, 0.19, 8), (0.0, 1.37, 1.08), _LUNGING_FOOT, 34.0),
    0.335: _straight_right(_turned(56, 28, 0.85, 0.19, 8), (-0.04, 1.31, 1.03), _LUNGING_FOOT, 34.0),
    0.45: key(
        _turned(20, 12, 0.89, 0.12), (_GUARD, Arm(38, 16, 104, 26, twist=20)), (_LUNGING_FOOT, _RIGHT_FOOT)
    ),
    0.55: key(_turned(6, 6, 0.945, 0.04), (_LOW_GUARD, _LOW_GUARD), (_LIFTED_FOOT, _RIGHT_FOOT)),
    0.65: _READY,
}, end=0.65)  # fmt: skip
