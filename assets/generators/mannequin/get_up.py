"""Getting up off the floor, from the face and from the back. Each ends standing at the origin."""

from dataclasses import replace

from .actions import idle
from .arms import hand_facing, reach
from .keyframes import Keyframes, key, mixed, trunk
from .legs import Foot, above_floor, planted_foot
from .maths import Floats, smoothstep, vector
from .pose import Arm, Pose
from .skeleton import SIDES

SECONDS = 1.8
_STANDING = idle(0.0)
_LEFT_FOOT = _STANDING.feet[0]
_LETTING_GO = 0.24  # seconds


class _Hand:
    """A hand that presses on one spot of the floor, until it lets go."""

    def __init__(self, x: float, z: float, fingers: Floats, elbow: Floats, lets_go: float) -> None:
        self._wrist, self._elbow, self._lets_go = vector(x, 0.04, z), elbow, lets_go
        # The fingers are curled, so the hand tilts up to rest on their tips and its heel.
        self._turn = hand_facing(fingers + vector(0, 0.3, 0), vector(0, -1, 0))

    def arm(self, body: Keyframes, side: str, seconds: float, free: Arm) -> Arm:
        held = min(seconds, self._lets_go)
        pressing = reach(body(held / SECONDS).trunk, side, self._wrist, self._elbow, self._turn)
        return mixed(pressing, free, float(smoothstep(0.0, _LETTING_GO, seconds - held)))


class _GetUp:
    """The arms in its keys are what each does once its hand has let go."""

    def __init__(self, hands: tuple[_Hand, _Hand], poses: dict[float, Pose]) -> None:
        self._hands, self._body = hands, Keyframes(poses, SECONDS)

    def __call__(self, phase: float) -> Pose:
        pose = self._body(phase)
        left, right = (
            hand.arm(self._body, side, phase * SECONDS, free)
            for hand, side, free in zip(self._hands, SIDES, pose.arms, strict=True)
        )
        feet = above_floor(pose.feet[0], 0.0), above_floor(pose.feet[1], 0.0)
        return replace(pose, arms=(left, right), feet=feet)


def _foot(x: float, y: float, z: float, pitch: float, toe_bend: float = 0.0, swivel: float = 0.0) -> Foot:
    return Foot(vector(x, y, z), pitch, 8.0, toe_bend, swivel=swivel)


_HANGING = (Arm(62, 24, 40), Arm(70, 22, 26))
_ON_ITS_TOES = _foot(0.13, 0.165, -1.0, 78, 62)

# It pushes up onto its hands and knees, brings the left foot through, and rises over that.
face_down = _GetUp(
    (
        _Hand(0.31, 0.17, vector(0, 0, 1), vector(0.5, 0.3, -1), lets_go=0.7),
        _Hand(0.31, 0.17, vector(0, 0, 1), vector(0.5, 0.3, -1), lets_go=0.84),
    ),
    {
        0.0: key(
            trunk((0, 0.125, -0.12), (90, 0, 0), (87, 0, 0), (76, 0, 0)),
            _HANGING,
            (_foot(0.14, 0.13, -1.0, 112, 30), _foot(0.13, 0.13, -1.0, 112, 30)),
        ),
        0.3: key(
            trunk((0, 0.19, -0.14), (74, 0, 0), (60, 0, 0), (54, 0, 0)),
            _HANGING,
            (_ON_ITS_TOES, _ON_ITS_TOES),
        ),
        0.6: key(
            trunk((0, 0.48, -0.36), (80, 0, 0), (88, 0, 0), (68, 0, 0)),
            _HANGING,
            (_ON_ITS_TOES, _ON_ITS_TOES),
        ),
        0.82: key(
            trunk((-0.04, 0.55, -0.38), (72, 6, 6), (84, 4, 8), (58, 0, 0)),
            _HANGING,
            (_foot(0.2, 0.22, -0.44, 62, 10, 14), _ON_ITS_TOES),
        ),
        1.02: key(
            trunk((-0.01, 0.5, -0.35), (40, -6, 2), (54, 4, 0), (30, 0, 0)),
            (Arm(34, 26, 70), Arm(52, 20, 30)),
            (_LEFT_FOOT, _ON_ITS_TOES),
        ),
        1.28: key(
            trunk((0.04, 0.73, -0.17), (32, -6, 0), (44, 6, 0), (20, 0, 0)),
            (Arm(4, 22, 56), Arm(50, 18, 48)),
            (_LEFT_FOOT, _foot(0.13, 0.22, -0.76, 66, 20)),
        ),
        1.52: key(
            trunk((0.03, 0.92, -0.03), (12, -3, 0), (16, 2, 0), (8, 0, 0)),
            (Arm(-6, 15, 30), Arm(14, 14, 36)),
            (_LEFT_FOOT, _foot(0.13, 0.16, -0.22, 22)),
        ),
        1.68: key(
            trunk((0.01, 0.965, 0.005), (3, -2, 0), (5, 1, 0), (4, 0, 0)),
            (Arm(-4, 12, 20), Arm(0, 12, 24)),
            _STANDING.feet,
        ),
        SECONDS: _STANDING,
    },
)

_REACHING = (Arm(58, 20, 44), Arm(10, 40, 24))
_TUCKED_UNDER = planted_foot(0.17, -0.36, 42.0, 18.0)

# It sits up, draws its feet in, pushes off its right hand into a crouch, and stands.
face_up = _GetUp(
    (
        _Hand(0.33, -0.5, vector(0.4, 0, 1), vector(0.4, 0, -1), lets_go=0.3),
        _Hand(0.38, -0.52, vector(1, 0, 0.3), vector(0.2, 0, -1), lets_go=0.84),
    ),
    {
        0.0: key(
            trunk((0, 0.125, -0.43), (-88, 0, 0), (-88, 0, 0), (-82, 0, 0)),
            _REACHING,
            (_foot(0.15, 0.08, 0.45, -62), _foot(0.15, 0.08, 0.45, -62)),
        ),
        0.3: key(
            trunk((0, 0.125, -0.43), (-74, 0, 0), (-48, -4, 0), (-14, 0, 0)),
            _REACHING,
            (_foot(0.14, 0.1, 0.25, -30), _foot(0.15, 0.08, 0.41, -56)),
        ),
        0.6: key(
            trunk((-0.02, 0.14, -0.42), (-36, -6, 6), (4, -22, 16), (14, -6, 4)),
            _REACHING,
            (_LEFT_FOOT, _foot(0.1, 0.1, 0.02, -6, 0, 38)),
        ),
        0.86: key(
            trunk((-0.12, 0.3, -0.38), (-10, -18, 16), (30, -34, 34), (18, -8, 8)),
            (Arm(70, 22, 36), Arm(24, 40, 24)),
            (_LEFT_FOOT, _foot(0.17, 0.16, -0.22, 26, 10, 16)),
        ),
        1.1: key(
            trunk((-0.03, 0.47, -0.25), (28, -10, 3), (54, -8, 4), (24, 0, 0)),
            (Arm(62, 24, 44), Arm(44, 32, 36)),
            (_LEFT_FOOT, _TUCKED_UNDER),
        ),
        1.34: key(
            trunk((0.02, 0.74, -0.12), (28, -6, 0), (40, 0, 0), (18, 0, 0)),
            (Arm(26, 20, 46), Arm(32, 20, 44)),
            (_LEFT_FOOT, _TUCKED_UNDER),
        ),
        1.54: key(
            trunk((0.03, 0.92, -0.02), (10, -3, 0), (14, 2, 0), (8, 0, 0)),
            (Arm(2, 15, 30), Arm(8, 14, 32)),
            (_LEFT_FOOT, _foot(0.14, 0.15, -0.15, 18)),
        ),
        1.68: key(
            trunk((0.01, 0.965, 0.005), (3, -2, 0), (5, 1, 0), (4, 0, 0)),
            (Arm(-3, 12, 20), Arm(-1, 12, 24)),
            _STANDING.feet,
        ),
        SECONDS: _STANDING,
    },
)
