# Written by native/write_stubs.py.
# ruff: noqa: C408, I001, RUF100

from collections.abc import Sequence
import enum

import numpy
from numpy.typing import NDArray

class Action(enum.Enum):
    move_x = 0

    move_y = 1

    heading = 2

    jump = 3

    sprint = 4

    walk = 5

    crouch = 6

    strafe = 7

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

class SignalParameter:
    def __init__(self, parameter: int, signal: Signal) -> None: ...

class ActionParameter:
    def __init__(self, parameter: int, column: int, is_trigger: bool) -> None: ...

class Ragdolled:
    def __init__(self, row: int, crouched: bool) -> None: ...

class CharacterConfig:
    def __init__(
        self,
        animator: int,
        signals: Sequence[SignalParameter],
        actions: Sequence[ActionParameter],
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

class Batch:
    def __init__(self, tick: float, columns: int, characters: Sequence[CharacterConfig]) -> None: ...
    def fallen(self, arg: bytes, /) -> list[int]: ...
    def choose_actions(
        self,
        arg0: bytes,
        arg1: bytes,
        arg2: bytes,
        arg3: Sequence[tuple[int, Sequence[float]]],
        arg4: Sequence[float],
        arg5: Sequence[float],
        /,
    ) -> tuple[bytes, bytes]: ...
    def steer(self, arg0: bytes, arg1: bytes, arg2: bytes, /) -> bytes: ...
    def set_parameters(
        self, arg0: bytes, arg1: bytes, arg2: bytes, arg3: Sequence[Ragdolled], /
    ) -> tuple[bytes, bytes]: ...
    def take_root_motion(self, arg0: bytes, arg1: bytes, arg2: bytes, arg3: bytes, /) -> bytes: ...
    def stances(self, arg0: bytes, arg1: Sequence[Ragdolled], /) -> tuple[bytes, NDArray[numpy.float32]]: ...

def places(arg: bytes, /) -> NDArray[numpy.float64]: ...

LOCOMOTION_BYTES: int = 88
