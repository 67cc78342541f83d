"""The handles to running animators: one, or a crowd."""

from abc import abstractmethod
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from cinder._errors import BadValueError, quoted
from cinder._maths import Float32s, Vec3, rows, scalar, whole
from cinder._owner import Handle
from cinder.anim._compile import CompiledGraph, index_map
from cinder.anim._graph import AnimatorGraph
from cinder.anim._rig import Rig, RigPose, rig_pose
from cinder.anim._status import AnimatorStatus, read_status

if TYPE_CHECKING:
    from cinder.anim._system import AnimationSystem  # noqa: F401


class RootMotion(Struct, frozen=True):
    """How far the root moved and turned in one update, as seen from where the character stood and faced."""

    translation: Vec3
    """The movement in metres of model space. Its y is zero."""
    yaw: float
    """The turn in radians about +Y."""


class AnimatorGroup(Struct, frozen=True, eq=False):
    """The native animators behind one handle."""

    ids: NDArray[np.uint64]
    compiled: CompiledGraph
    is_crowd: bool


def column(values: ArrayLike, name: str, count: int | None = None) -> Float32s:
    """The values as a flat array of bounded numbers. With `count`, one may stand for all."""
    try:
        array = np.asarray(values, float)
    except (TypeError, ValueError, OverflowError):
        array = np.empty((0, 0))
    if array.ndim > 1 or (array.ndim == 0 if count is None else array.size not in (1, count)):
        wanted = "a list of numbers" if count is None else f"one number or a list of {count}"
        raise BadValueError(f"{name} must be {wanted}")
    return rows(array.reshape(-1, 1), 1, name, count).ravel()


class _AnimatorHandle(Handle["AnimationSystem"]):
    """What the handles of a single animator and of a crowd have in common."""

    __slots__ = ()

    @abstractmethod
    def set(self, parameter: str, value: float) -> None:
        """Sets the value of a parameter."""

    def trigger(self, parameter: str) -> None:
        """Sets a trigger parameter, until a transition uses it or it expires."""
        self.set(parameter, True)

    def play(self, state: str, fade: float = 0, *, phase: float = 0) -> None:
        """Crossfades to a state over `fade` seconds, from whatever its layer shows. It starts at `phase`."""
        group = self._group()
        index = group.compiled.state(state)
        self._owner._native.play(group.ids, index, scalar(fade, "fade", 0, 60), scalar(phase, "phase", 0, 1))

    def use(self, rig: Rig, graph: AnimatorGraph) -> None:
        """Changes the rig or the graph during play. States and parameters that remain keep their values."""
        new = self._owner._compile(rig, graph)
        with self._owner._lock:
            group = self._group()
            old = group.compiled
            maps = index_map(old.states, new.states), index_map(old.parameters, new.parameters)
            self._owner._native.set_graph(group.ids, new.native, *maps)
            self._owner._groups[self._id] = AnimatorGroup(group.ids, new, group.is_crowd)

    @property
    def rig(self) -> Rig:
        """The rig that is being posed."""
        return self._group().compiled.rig

    @property
    def graph(self) -> AnimatorGraph:
        """The graph that is being played."""
        return self._group().compiled.graph

    def _group(self) -> AnimatorGroup:
        return self._owner._group(self._id)


class Animator(_AnimatorHandle):
    """One rig playing one graph, in an `AnimationSystem`."""

    __slots__ = ()

    def set(self, parameter: str, value: float) -> None:
        """Sets the value of a parameter. A bool or a trigger is set by anything but zero."""
        group = self._group()
        values = np.array([scalar(value, f"the parameter {quoted(parameter)}")], np.float32)
        self._owner._native.set_parameter(group.ids, group.compiled.parameter(parameter), values)

    def seek(self, phase: float, layer: str | None = None) -> None:
        """Jumps to a phase of the current state of a layer, which by default is the base layer.

        That fires no event and makes no root motion.
        """
        index = self._group().compiled.layer(layer)
        self._owner._native.seek(self._id, index, scalar(phase, "phase", 0, 1))

    def pose(self) -> RigPose:
        """The animator's present pose: its bones, its skinning palette and its morph weights."""
        return rig_pose(self._owner._native.pose_of(self._id))

    @property
    def root_motion(self) -> RootMotion:
        """How far the root moved and turned in the last update."""
        x, z, yaw = self._owner._native.root_motion(self._group().ids)[0].tolist()
        return RootMotion((x, 0.0, z), yaw)

    @property
    def status(self) -> AnimatorStatus:
        """What the animator is playing: its states, phases, weights, parameters and latest state changes."""
        with self._owner._lock:
            return read_status(self._group().compiled, self._owner._native.animator_state(self._id))


class Crowd(_AnimatorHandle):
    """Animators that share a rig and a graph, and are driven and read in columns."""

    __slots__ = ()

    def __len__(self) -> int:
        return len(self._group().ids)

    def set(self, parameter: str, value: ArrayLike) -> None:
        """Sets a parameter of every member, to one value for all or to one value each."""
        group = self._group()
        values = column(value, f"the parameter {quoted(parameter)}", len(group.ids))
        self._owner._native.set_parameter(group.ids, group.compiled.parameter(parameter), values)

    def fired(self, event: str) -> NDArray[np.uint32]:
        """The index of each member that fired the event in the last update, once for each firing."""
        group = self._group()
        fired = [self._owner._native.fired(group.ids, each) for each in group.compiled.events_named(event)]
        return fired[0] if len(fired) == 1 else np.sort(np.concatenate(fired))

    @property
    def root_motion(self) -> Float32s:
        """Each member's root motion in the last update, as a row of x and z in metres and yaw in radians."""
        return self._owner._native.root_motion(self._group().ids)

    def status(self, member: int) -> AnimatorStatus:
        """What the member with this index is playing, as `Animator.status` gives it."""
        with self._owner._lock:
            group = self._group()
            id = int(group.ids[whole(member, "member", 0, len(group.ids) - 1)])
            return read_status(group.compiled, self._owner._native.animator_state(id))
