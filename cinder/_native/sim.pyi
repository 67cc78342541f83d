# Written by native/write_stubs.py.
# ruff: noqa: C408, I001, RUF100

from collections.abc import Sequence
import enum
from typing import Annotated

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

    starting = 11

    angle_to_turn = 12

class Trigger(enum.Enum):
    press = 0

    hold = 1

    release = 2

    automatic = 3

    struck = 4

class Place(enum.Enum):
    ground = 0

    air = 1

    wall = 2

    ledge = 3

class Ending(enum.Enum):
    on_time = 0

    on_landing = 1

    on_release = 2

class Direction(enum.Enum):
    stick = 0

    facing = 1

    away = 2

class Phase(enum.Enum):
    idle = 0

    windup = 1

    active = 2

    recovery = 3

class Outcome(enum.Enum):
    started = 0

    refused = 1

    ended = 2

    activated = 3

    recovering = 4

class Reason(enum.Enum):
    none = 0

    wrong_place = 1

    ledge_too_high = 2

    not_falling = 3

    not_pushing = 4

    same_wall = 5

    too_slow = 6

    too_fast = 7

    not_during = 8

    no_uses = 9

    cooldown = 10

    held_too_briefly = 11

    busy = 12

    queued = 13

    taken = 14

    root_motion = 15

    landed = 16

    let_go = 17

    cancelled = 18

    disturbed = 19

    staggered = 20

    limp = 21

class Window:
    def __init__(self) -> None: ...
    @property
    def start(self) -> int: ...
    @start.setter
    def start(self, arg: int, /) -> None: ...
    @property
    def end(self) -> int: ...
    @end.setter
    def end(self, arg: int, /) -> None: ...
    @property
    def moves(self) -> int: ...
    @moves.setter
    def moves(self, arg: int, /) -> None: ...
    @property
    def jump(self) -> bool: ...
    @jump.setter
    def jump(self, arg: bool, /) -> None: ...
    @property
    def follows(self) -> bool: ...
    @follows.setter
    def follows(self, arg: bool, /) -> None: ...

class HitVolume:
    def __init__(self) -> None: ...
    @property
    def bone(self) -> int: ...
    @bone.setter
    def bone(self, arg: int, /) -> None: ...
    @property
    def offset(self) -> list[float]: ...
    @offset.setter
    def offset(self, arg: Sequence[float], /) -> None: ...
    @property
    def radius(self) -> float: ...
    @radius.setter
    def radius(self, arg: float, /) -> None: ...
    @property
    def push(self) -> float: ...
    @push.setter
    def push(self, arg: float, /) -> None: ...
    @property
    def lift(self) -> float: ...
    @lift.setter
    def lift(self, arg: float, /) -> None: ...
    @property
    def stagger(self) -> int: ...
    @stagger.setter
    def stagger(self, arg: int, /) -> None: ...
    @property
    def phase(self) -> Phase: ...
    @phase.setter
    def phase(self, arg: Phase, /) -> None: ...

class Move:
    def __init__(self) -> None: ...
    @property
    def column(self) -> int | None: ...
    @column.setter
    def column(self, arg: int | None, /) -> None: ...
    @property
    def trigger(self) -> Trigger: ...
    @trigger.setter
    def trigger(self, arg: Trigger, /) -> None: ...
    @property
    def hold_time(self) -> int: ...
    @hold_time.setter
    def hold_time(self, arg: int, /) -> None: ...
    @property
    def buffer(self) -> int: ...
    @buffer.setter
    def buffer(self, arg: int, /) -> None: ...
    @property
    def priority(self) -> int: ...
    @priority.setter
    def priority(self, arg: int, /) -> None: ...
    @property
    def when(self) -> list[Place]: ...
    @when.setter
    def when(self, arg: Sequence[Place], /) -> None: ...
    @property
    def falling(self) -> bool: ...
    @falling.setter
    def falling(self, arg: bool, /) -> None: ...
    @property
    def pushing(self) -> bool: ...
    @pushing.setter
    def pushing(self, arg: bool, /) -> None: ...
    @property
    def alternate_walls(self) -> bool: ...
    @alternate_walls.setter
    def alternate_walls(self, arg: bool, /) -> None: ...
    @property
    def min_speed(self) -> float: ...
    @min_speed.setter
    def min_speed(self, arg: float, /) -> None: ...
    @property
    def max_speed(self) -> float: ...
    @max_speed.setter
    def max_speed(self, arg: float, /) -> None: ...
    @property
    def reach(self) -> float: ...
    @reach.setter
    def reach(self, arg: float, /) -> None: ...
    @property
    def during(self) -> int: ...
    @during.setter
    def during(self, arg: int, /) -> None: ...
    @property
    def uses(self) -> int: ...
    @uses.setter
    def uses(self, arg: int, /) -> None: ...
    @property
    def cooldown(self) -> int: ...
    @cooldown.setter
    def cooldown(self, arg: int, /) -> None: ...
    @property
    def windup(self) -> int: ...
    @windup.setter
    def windup(self, arg: int, /) -> None: ...
    @property
    def duration(self) -> int: ...
    @duration.setter
    def duration(self, arg: int, /) -> None: ...
    @property
    def recovery(self) -> int: ...
    @recovery.setter
    def recovery(self, arg: int, /) -> None: ...
    @property
    def ends(self) -> Ending: ...
    @ends.setter
    def ends(self, arg: Ending, /) -> None: ...
    @property
    def windows(self) -> list[Window]: ...
    @windows.setter
    def windows(self, arg: Sequence[Window], /) -> None: ...
    @property
    def overlay(self) -> bool: ...
    @overlay.setter
    def overlay(self, arg: bool, /) -> None: ...
    @property
    def height(self) -> float: ...
    @height.setter
    def height(self, arg: float, /) -> None: ...
    @property
    def distance(self) -> float: ...
    @distance.setter
    def distance(self, arg: float, /) -> None: ...
    @property
    def direction(self) -> Direction: ...
    @direction.setter
    def direction(self, arg: Direction, /) -> None: ...
    @property
    def curve(self) -> list[float]: ...
    @curve.setter
    def curve(self, arg: Sequence[float], /) -> None: ...
    @property
    def momentum(self) -> float: ...
    @momentum.setter
    def momentum(self, arg: float, /) -> None: ...
    @property
    def gravity(self) -> float: ...
    @gravity.setter
    def gravity(self, arg: float, /) -> None: ...
    @property
    def steering(self) -> float: ...
    @steering.setter
    def steering(self, arg: float, /) -> None: ...
    @property
    def fall_speed(self) -> float | None: ...
    @fall_speed.setter
    def fall_speed(self, arg: float | None, /) -> None: ...
    @property
    def speed(self) -> float | None: ...
    @speed.setter
    def speed(self, arg: float | None, /) -> None: ...
    @property
    def crouch(self) -> bool: ...
    @crouch.setter
    def crouch(self, arg: bool, /) -> None: ...
    @property
    def climb(self) -> bool: ...
    @climb.setter
    def climb(self, arg: bool, /) -> None: ...
    @property
    def refills(self) -> bool: ...
    @refills.setter
    def refills(self, arg: bool, /) -> None: ...
    @property
    def state(self) -> int | None: ...
    @state.setter
    def state(self, arg: int | None, /) -> None: ...
    @property
    def recovery_state(self) -> int | None: ...
    @recovery_state.setter
    def recovery_state(self, arg: int | None, /) -> None: ...
    @property
    def fade(self) -> float: ...
    @fade.setter
    def fade(self, arg: float, /) -> None: ...
    @property
    def hit(self) -> HitVolume | None: ...
    @hit.setter
    def hit(self, arg: HitVolume | None, /) -> None: ...

class MoveStep:
    @property
    def moves(self) -> bytes: ...
    @property
    def performers(self) -> bytes: ...
    @property
    def steerings(self) -> bytes: ...
    @property
    def drives(self) -> bytes: ...
    @property
    def holds(self) -> bytes: ...
    @property
    def events(self) -> bytes: ...

class Performer:
    def __init__(self, arg0: int, arg1: int, arg2: int, arg3: float, arg4: int, arg5: float, /) -> None: ...

class MoveBatch:
    def __init__(
        self, arg0: float, arg1: int, arg2: Sequence[Sequence[Move]], arg3: Sequence[Performer], /
    ) -> None: ...
    def probes(self, arg0: bytes, arg1: bytes, arg2: bytes, arg3: bytes, /) -> bytes: ...
    def run(
        self,
        arg0: bytes,
        arg1: bytes,
        arg2: bytes,
        arg3: bytes,
        arg4: bytes,
        arg5: bytes,
        arg6: bytes,
        arg7: Sequence[Ragdolled],
        /,
    ) -> MoveStep: ...
    def note_motion(self, arg0: bytes, arg1: bytes, /) -> bytes: ...
    def striking(
        self, arg0: bytes, arg1: bytes, /
    ) -> tuple[NDArray[numpy.uint64], NDArray[numpy.int32], bytes]: ...
    def strikes(
        self,
        arg0: bytes,
        arg1: bytes,
        arg2: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        /,
    ) -> tuple[bytes, NDArray[numpy.float32]]: ...
    def land_hits(self, arg0: bytes, arg1: bytes, arg2: bytes, /) -> tuple[bytes, bytes, bytes]: ...

def without_handles(arg0: bytes, arg1: bytes, /) -> tuple[bytes, bytes]: ...

MOVE_STATE_BYTES: int = 136

PERFORMER_STATE_BYTES: int = 56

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

class Stepper:
    def __init__(self, arg0: Batch, arg1: Sequence[int], arg2: object, arg3: object, /) -> None: ...
    def states(self) -> bytes: ...
    def fallen(self) -> list[int]: ...
    def stances(self) -> bytes: ...
    def steer(
        self,
        locomotion: bytes,
        actions: bytes,
        given: Sequence[tuple[int, Sequence[float]]],
        mirrored: Sequence[float],
        leader: Sequence[float] | None,
    ) -> tuple[bytes, bytes, bytes]: ...
    def step_physics(self) -> tuple[bool, bool, float]: ...
    def animate(
        self, arg0: bytes, arg1: bytes, arg2: Sequence[Ragdolled], arg3: bytes, arg4: bool, arg5: int, /
    ) -> tuple[bytes, tuple[NDArray[numpy.uint64], NDArray[numpy.uint32]] | None]: ...
    def read_player(self) -> tuple[bytes, int, bytes]: ...

class Mover:
    def __init__(
        self,
        arg0: Sequence[float],
        arg1: Sequence[float],
        arg2: Sequence[float],
        arg3: Sequence[float],
        arg4: float,
        arg5: float,
        arg6: bool,
        arg7: int,
        /,
    ) -> None: ...

class Movers:
    def __init__(
        self, arg0: Sequence[Mover], arg1: Sequence[int], arg2: float, arg3: Sequence[int], arg4: object, /
    ) -> None: ...
    def poses_at(self, arg: float, /) -> tuple[NDArray[numpy.float32], NDArray[numpy.float32]]: ...
    def aim_at(self, arg: float, /) -> None: ...

def places(arg: bytes, /) -> NDArray[numpy.float64]: ...
def blend_bodies(
    arg0: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
    arg1: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
    arg2: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
    arg3: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
    arg4: float,
    /,
) -> NDArray[numpy.float64]: ...
def place_pieces(
    arg0: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
    arg1: Annotated[NDArray[numpy.int64], dict(order="C", device="cpu", writable=False)],
    arg2: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
    /,
) -> NDArray[numpy.float32]: ...
def blend_places(
    arg0: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
    arg1: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
    arg2: float,
    arg3: float,
    /,
) -> tuple[NDArray[numpy.float64], NDArray[numpy.float32]]: ...
def joints_in_world(
    arg0: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
    arg1: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
    arg2: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
    /,
) -> tuple[NDArray[numpy.float32], NDArray[numpy.uint8], bool]: ...
def chase_ragdolls(
    arg0: bytes,
    arg1: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
    arg2: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
    arg3: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
    arg4: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
    arg5: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
    /,
) -> tuple[bytes, list[int]]: ...
def steer_rising(
    arg: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)], /
) -> bytes: ...

LOCOMOTION_BYTES: int = 88
