"""Each example's course take. It is input alone, so no change to the simulation can make it stale."""

from cinder.takes import Take
from cinder.takes._internal import take_of_input

_Leg = tuple[int, dict[str, float]]
_AHEAD, _BACK, _LEFT, _RIGHT = {"move_y": 1.0}, {"move_y": -1.0}, {"move_x": -1.0}, {"move_x": 1.0}
_WALK, _SPRINT, _JUMP = {"walk": 1.0}, {"sprint": 1.0}, {"jump": 1.0}
_CROUCH, _DASH, _GLIDE, _ATTACK = {"crouch": 1.0}, {"dash": 1.0}, {"glide": 1.0}, {"attack": 1.0}

# Every course but `moves` opens on 14 m of clear, flat ground, so that no prop upsets its jump or its stop.
_OPENING: list[_Leg] = [
    (15, {}),
    (60, _AHEAD | _WALK),
    (15, _AHEAD),
    (56, _AHEAD | _JUMP),
    (25, {}),
    (66, _AHEAD | _SPRINT),
    (45, {}),
]

_COMBO: list[_Leg] = [(10, {}), *[(5, _ATTACK), (14, {})] * 3, (26, {})]
_KICK_LEFT: list[_Leg] = [(5, _LEFT | _JUMP), (26, _LEFT)]

# The course of the moves, with a line for each station.
_MOVES: list[_Leg] = [
    *[(20, {}), (103, _AHEAD), (22, _AHEAD | _JUMP), (3, _AHEAD), (5, _AHEAD | _JUMP)],
    *[(93, _AHEAD), (26, _AHEAD | _JUMP), (5, _AHEAD | _DASH)],
    *[(99, _AHEAD), (27, _AHEAD | _JUMP), (96, _AHEAD), (15, {})],
    *[(27, _RIGHT | _JUMP), (6, _RIGHT), *[*_KICK_LEFT, (5, _RIGHT | _JUMP), (26, _RIGHT)] * 2],
    *[(49, _RIGHT), (26, _RIGHT | _JUMP), (143, _RIGHT | _GLIDE), (43, _RIGHT)],
    *[(15, {}), (24, _JUMP), (5, _CROUCH), (90, {})],
    *[(58, _AHEAD), (5, _AHEAD | _CROUCH), (79, _AHEAD)],
    *[*_COMBO, (123, _AHEAD), *_COMBO, (79, _AHEAD), (40, {})],
]

# Where the player starts, and what it does after the opening.
_COURSES: dict[str, tuple[tuple[float, float], list[_Leg]]] = {
    # Up the stairs, off their deck, and back through the crates.
    "playground": (
        (0, 6),
        [
            (60, _LEFT),
            (20, _AHEAD),
            (186, _AHEAD | _WALK),
            (52, _AHEAD),
            (62, _RIGHT),
            (12, {}),
            (100, _BACK | _SPRINT),
            (80, {}),
        ],
    ),
    # Up the steps and through the balls.
    "ballpit": (
        (0, 12.5),
        [(130, _AHEAD | _WALK), (80, _AHEAD), (45, _LEFT), (70, _RIGHT | _WALK), (60, {})],
    ),
    # Through the door, round behind the gantry, and back through the punchbag.
    "joints": ((0.2, 9), [(80, _AHEAD), (44, _LEFT), (15, {}), (80, _BACK), (90, _RIGHT), (60, {})]),
    # Up the stairs, through the dummies that have tumbled down them.
    "ragdolls": ((0.9, 12), [(90, _AHEAD | _WALK), (100, _AHEAD), (40, _LEFT), (80, _BACK), (60, {})]),
    # Up the lookout, off it, and through the crates.
    "crowd": ((5, 17.5), [(205, _AHEAD | _WALK), (15, {}), (60, _LEFT), (90, _LEFT | _SPRINT), (60, {})]),
    # Along the path of three materials, and back into a prop.
    "impacts": (
        (0, 5),
        [(66, _RIGHT), (15, {}), (117, _LEFT), (20, {}), (100, _BACK | _SPRINT), (60, {})],
    ),
    # From the start to the finish, by every preset move.
    "moves": ((0, 0), _MOVES),
}


def course(example: str) -> Take:
    (x, z), legs = _COURSES[example]
    opening = () if example == "moves" else _OPENING
    actions = (held for ticks, held in (*opening, *legs) for _ in range(ticks))
    return take_of_input((float(x), 0.0, float(z)), actions)
