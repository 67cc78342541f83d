# Written by native/write_stubs.py.
# ruff: noqa: C408, I001, RUF100

from collections.abc import Sequence
import enum
from typing import Annotated

import numpy
from numpy.typing import NDArray
from typing_extensions import CapsuleType

class Sampled:
    @property
    def bones(self) -> NDArray[numpy.float32]: ...
    @property
    def palette(self) -> NDArray[numpy.float32]: ...
    @property
    def morphs(self) -> NDArray[numpy.float32]: ...

class Node:
    def __init__(self) -> None: ...
    @property
    def clip(self) -> int: ...
    @clip.setter
    def clip(self, arg: int, /) -> None: ...
    @property
    def parameter_x(self) -> int: ...
    @parameter_x.setter
    def parameter_x(self, arg: int, /) -> None: ...
    @property
    def parameter_y(self) -> int: ...
    @parameter_y.setter
    def parameter_y(self, arg: int, /) -> None: ...
    @property
    def first_child(self) -> int: ...
    @first_child.setter
    def first_child(self, arg: int, /) -> None: ...
    @property
    def child_count(self) -> int: ...
    @child_count.setter
    def child_count(self, arg: int, /) -> None: ...
    @property
    def x(self) -> float: ...
    @x.setter
    def x(self, arg: float, /) -> None: ...
    @property
    def y(self) -> float: ...
    @y.setter
    def y(self, arg: float, /) -> None: ...
    @property
    def ground_speed(self) -> float: ...
    @ground_speed.setter
    def ground_speed(self, arg: float, /) -> None: ...
    @property
    def cycle(self) -> int: ...
    @cycle.setter
    def cycle(self, arg: int, /) -> None: ...

class Playing:
    @property
    def state(self) -> int: ...
    @property
    def phase(self) -> float: ...
    @property
    def fade(self) -> float: ...
    @property
    def from_any(self) -> int: ...

class Change:
    @property
    def time(self) -> float: ...
    @property
    def source(self) -> int: ...
    @property
    def target(self) -> int: ...
    @property
    def played(self) -> bool: ...
    @property
    def phase(self) -> float: ...
    @property
    def exit_phase(self) -> float: ...
    @property
    def values(self) -> list[tuple[int, float]]: ...

class AnimatorState:
    @property
    def time(self) -> float: ...
    @property
    def parameters(self) -> list[float]: ...
    @property
    def layers(self) -> list[list[Playing]]: ...
    @property
    def layer_weights(self) -> list[float]: ...
    @property
    def state_weights(self) -> list[float]: ...
    @property
    def node_weights(self) -> list[float]: ...
    @property
    def changes(self) -> list[Change]: ...

class Kind(enum.Enum):
    number = 0

    flag = 1

    trigger = 2

class Parameter:
    def __init__(self, kind: Kind, initial: float, expires: float) -> None: ...

class Event:
    def __init__(self, name: int, phase: float) -> None: ...

class State:
    def __init__(
        self,
        layer: int,
        root: int,
        loop: bool,
        speed: float,
        match_parameter: int,
        events: Sequence[Event],
        synced: bool,
        root_motion: bool,
        match_distance: bool,
        warp_turn: bool,
    ) -> None: ...

class Condition:
    def __init__(self, parameter: int, above: float, below: float) -> None: ...

class Transition:
    def __init__(
        self,
        source: int,
        target: int,
        duration: float,
        exit_phase: float,
        start_phase: float,
        conditions: Sequence[Condition],
        inertial: bool,
    ) -> None: ...

class Layer:
    def __init__(
        self,
        first_state: int,
        transitions: Sequence[Transition],
        additive: bool,
        weight: float,
        weight_parameter: int,
        mask: Sequence[float],
    ) -> None: ...

class Plant:
    def __init__(self, foot: int, down: float, length: float) -> None: ...

class Cycle:
    def __init__(
        self, laps_at: Sequence[float], phases: Sequence[float], laps: int, plants: Sequence[Plant]
    ) -> None: ...

class Leg:
    def __init__(
        self,
        thigh: int,
        knee: int,
        ankle: int,
        toe: int,
        ankle_height: float,
        toe_height: float,
        sole: Sequence[float],
    ) -> None: ...

class Planting:
    def __init__(
        self,
        cycles: Sequence[Cycle],
        legs: Sequence[Leg],
        match_rate: bool,
        match_stride: bool,
        lock: bool,
        follow_ground: bool,
        stepping: bool,
        lag: float,
        lean: float,
        landing: float,
    ) -> None: ...

class Rig:
    def __init__(
        self,
        arg0: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
        arg1: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg2: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
        arg3: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg4: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
        arg5: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        /,
    ) -> None: ...

class Channels:
    def __init__(
        self,
        arg0: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
        arg1: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg2: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
        /,
    ) -> None: ...
    def sample_times(self) -> NDArray[numpy.float32]: ...
    def jump_times(self) -> NDArray[numpy.float32]: ...
    def evaluate(
        self,
        rest: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        times: Annotated[NDArray[numpy.float64], dict(order="C", device="cpu", writable=False)],
        split_jumps: bool = False,
    ) -> NDArray[numpy.float64]: ...

class Clip:
    def __init__(
        self,
        arg0: Rig,
        arg1: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg2: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg3: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg4: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        /,
    ) -> None: ...

class Graph:
    def __init__(
        self,
        arg0: Rig,
        arg1: Sequence[Clip],
        arg2: Sequence[Parameter],
        arg3: Sequence[Node],
        arg4: Sequence[State],
        arg5: Sequence[Layer],
        arg6: Planting,
        /,
    ) -> None: ...

class Snapshot:
    pass

def sample(rig: Rig, clip: Clip | None, time: float) -> Sampled: ...
def kernel_name() -> str: ...
def plane_weights(
    points: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
    samples: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
) -> NDArray[numpy.float32]: ...

class Tally:
    @property
    def kind(self) -> str: ...
    @property
    def made(self) -> int: ...
    @property
    def released(self) -> int: ...
    @property
    def live(self) -> list[tuple[str, str]]: ...

class System:
    def __init__(self, arg: int, /) -> None: ...
    def tally(self, arg: bool, /) -> list[Tally]: ...
    def close(self) -> None: ...
    def port(self) -> CapsuleType: ...
    def add(
        self,
        arg0: Graph,
        arg1: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg2: bool,
        arg3: tuple[str, str],
        /,
    ) -> NDArray[numpy.uint64]: ...
    def remove(
        self, arg: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)], /
    ) -> None: ...
    def set_graph(
        self,
        arg0: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)],
        arg1: Graph,
        arg2: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
        arg3: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
        /,
    ) -> None: ...
    def set_parameter(
        self,
        arg0: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)],
        arg1: int,
        arg2: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        /,
    ) -> None: ...
    def play(
        self,
        arg0: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)],
        arg1: int,
        arg2: float,
        arg3: float,
        /,
    ) -> None: ...
    def bone_places(
        self,
        arg0: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)],
        arg1: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
        arg2: bytes,
        /,
    ) -> NDArray[numpy.float32]: ...
    def seek(self, arg0: int, arg1: int, arg2: float, /) -> None: ...
    def fired(
        self,
        arg0: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)],
        arg1: int,
        /,
    ) -> NDArray[numpy.uint32]: ...
    def root_motion(
        self, arg: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)], /
    ) -> NDArray[numpy.float32]: ...
    def pose_of(self, arg: int, /) -> Sampled: ...
    def foot_joints(self, arg: int, /) -> NDArray[numpy.float64]: ...
    def animator_state(self, arg: int, /) -> AnimatorState: ...
    def update(self, arg0: float, arg1: bool, /) -> tuple[NDArray[numpy.uint64], NDArray[numpy.uint32]]: ...
    def poses(
        self, arg: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)], /
    ) -> tuple[
        Annotated[NDArray[numpy.float32], dict(writable=False)],
        Annotated[NDArray[numpy.float32], dict(writable=False)],
    ]: ...
    def snapshot(self) -> Snapshot: ...
    def restore(self, arg: Snapshot, /) -> None: ...
    def state_bytes(self) -> bytes: ...
    def finish_poses(
        self,
        arg0: Cast,
        arg1: bytes,
        arg2: Annotated[NDArray[numpy.int32], dict(order="C", device="cpu", writable=False)],
        arg3: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg4: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        arg5: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        /,
    ) -> bool: ...
    def shove(
        self,
        animator: int,
        ragdoll: Ragdoll,
        velocity: Sequence[float],
        point: Sequence[float] | None,
        strength: float,
        reeling: float,
        control: float,
    ) -> float: ...
    def go_limp(
        self,
        arg0: int,
        arg1: Ragdoll,
        arg2: Annotated[NDArray[numpy.float32], dict(order="C", device="cpu", writable=False)],
        /,
    ) -> None: ...
    def is_face_up(self, arg: int, /) -> bool: ...
    def get_up(self, arg0: int, arg1: bytes, arg2: GetUp, arg3: Sequence[float], /) -> None: ...
    def stand(
        self,
        arg0: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)],
        arg1: bool,
        /,
    ) -> None: ...
    def demands(
        self, arg: Annotated[NDArray[numpy.uint64], dict(order="C", device="cpu", writable=False)], /
    ) -> NDArray[numpy.float32]: ...

class Part:
    def __init__(
        self,
        bone: int,
        parent: int,
        mass: float,
        radius: float,
        half_length: float,
        swing: float,
        on_bone: Sequence[float],
        is_trunk: bool,
    ) -> None: ...

class Support:
    def __init__(self, bones: Sequence[int], sole: Sequence[float]) -> None: ...

class RagdollData:
    def __init__(
        self,
        parts: Sequence[Part],
        legs: Sequence[Support],
        segments: Sequence[int],
        carriers: Sequence[int],
        parents: Sequence[int],
        order: Sequence[int],
        placement: Sequence[float],
        height: float,
    ) -> None: ...

class Ragdoll:
    def __init__(self, arg: RagdollData, /) -> None: ...

class GetUp:
    def __init__(
        self, clip: Clip | None, seconds: float, fade_in: float, fade_out: float, starts_lying: bool
    ) -> None: ...
    @property
    def seconds(self) -> float: ...

class Gaze:
    def __init__(
        self,
        bones: Sequence[int],
        forward: Sequence[float],
        strength: float,
        most_yaw: float,
        most_pitch: float,
        seconds: float,
        glance: float,
    ) -> None: ...

class Collider:
    def __init__(self, bone: int, start: Sequence[float], end: Sequence[float]) -> None: ...

class Spring:
    def __init__(
        self,
        bone: int,
        tip_bone: int,
        tip: Sequence[float],
        center: int,
        stiffness: float,
        drag: float,
        headwind: float,
        radius: float,
        gravity: Sequence[float],
        colliders: Sequence[tuple[int, float]],
    ) -> None: ...

class Physique:
    def __init__(
        self,
        bones: int,
        ahead: Sequence[float],
        eye_height: float,
        gaze: Gaze,
        springs: Sequence[Spring],
        colliders: Sequence[Collider],
        spring_strength: float,
    ) -> None: ...

class Cast:
    def __init__(
        self, animators: Sequence[int], physiques: Sequence[Physique], physique_of: Sequence[int]
    ) -> None: ...

NOT_TOLD: int = -2

AT_POINT: int = -1
