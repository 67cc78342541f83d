# Written by native/write_stubs.py.
# ruff: noqa: C408, I001, RUF100

from collections.abc import Sequence
import enum

import numpy
from numpy.typing import NDArray

class Behaviour(enum.Enum):
    stand = 0

    patrol = 1

    follow = 2

    mirror = 3

class Signal(enum.Enum):
    speed = 0

    right_speed = 1

    forward_speed = 2

    wanted_speed = 3

    vertical_speed = 4

    grounded = 5

    crouched = 6

    strafing = 7

    root_motion = 8

    jumped = 9

    air_time = 10

    dodge = 11

    wave = 12

    limp = 13

class Actions:
    def __init__(
        self,
        move_x: float,
        move_y: float,
        heading: float,
        jump: bool,
        sprint: bool,
        walk: bool,
        crouch: bool,
        strafe: bool,
        dodge: bool,
        wave: bool,
        limp: bool,
    ) -> None: ...

class Wire:
    def __init__(self, signal: Signal, parameter: int, is_trigger: bool) -> None: ...

class Role:
    def __init__(
        self,
        animator: int,
        wires: Sequence[Wire],
        behaviour: Behaviour,
        home: Sequence[float],
        patrol_end: Sequence[float],
        walk_speed: float,
        run_speed: float,
        sprint_speed: float,
        crouch_speed: float,
        height: float,
        step_height: float,
        offset: Sequence[float],
        scale: float,
        facing: float,
    ) -> None: ...

class Troupe:
    def __init__(self, tick: float, roles: Sequence[Role]) -> None: ...
    def fallen(self, arg: bytes, /) -> list[int]: ...
    def decide(
        self, arg0: bytes, arg1: bytes, arg2: Actions, arg3: Sequence[float], /
    ) -> tuple[bytes, bytes]: ...
    def steer(self, arg0: bytes, arg1: bytes, arg2: bytes, /) -> bytes: ...
    def animate(self, arg0: bytes, arg1: bytes, arg2: bytes, /) -> tuple[bytes, bytes]: ...
    def take_root_motion(self, arg0: bytes, arg1: bytes, arg2: bytes, arg3: bytes, /) -> bytes: ...
    def stances(self, arg0: bytes, arg1: bool, /) -> tuple[bytes, NDArray[numpy.float32]]: ...

def as_if_still(arg0: bytes, arg1: bool, /) -> bytes: ...
def places(arg: bytes, /) -> NDArray[numpy.float64]: ...
def gait_at_rest() -> bytes: ...
def speed_of(arg: bytes, /) -> float: ...
def asks_to_go_limp(arg: bytes, /) -> bool: ...
