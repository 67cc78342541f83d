"""The animation system, which owns the running animators."""

import hashlib
import threading
import weakref
from collections import deque
from collections.abc import Hashable, Iterable

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike

from cinder._errors import BadValueError
from cinder._ledger import label
from cinder._maths import Float32s, scalar, whole
from cinder._native import anim as native
from cinder._owner import Owner
from cinder.anim._compile import CompiledGraph
from cinder.anim._graph import AnimatorGraph
from cinder.anim._handles import Animator, AnimatorGroup, Crowd, column
from cinder.anim._rig import Rig


class FiredEvent(Struct, frozen=True):
    """An animation event that fired in an update, and the animator that fired it."""

    animator: Animator
    name: str
    sound: str | None = None
    """The ID of the sound material that the event names, if any."""


class AnimationSnapshot(Struct, frozen=True):
    """A copy of an animation system at one moment, in memory. It is opaque."""

    _state: native.Snapshot
    _groups: dict[int, AnimatorGroup]


class AnimationSystem(Owner):
    """Holds animators, and advances and poses them all natively.

    Any number of `workers`, or none, gives exactly the same results.
    """

    _native: native.System

    def __init__(self, workers: int = 2) -> None:
        self._native = native.System(whole(workers, "workers", 0, 64))
        self._groups: dict[int, AnimatorGroup] = {}
        self._lock = threading.Lock()  # keeps the groups in step with the native animators
        self._compiled_lately: deque[CompiledGraph] = deque(maxlen=8)
        self._compiled_in_use = weakref.WeakValueDictionary[int, CompiledGraph]()

    def add(self, rig: Rig, graph: AnimatorGraph, *, phase: float = 0, name: str = "animator") -> Animator:
        """Adds an animator that plays a graph on a rig, starting at `phase`, from 0 to 1."""
        phases = np.array([scalar(phase, "phase", 0, 1)], np.float32)
        return Animator(self, self._add(rig, graph, phases, False, label(name)))

    def add_crowd(self, rig: Rig, graph: AnimatorGraph, phases: ArrayLike, *, name: str = "crowd") -> Crowd:
        """Adds a crowd of animators that share a rig and a graph, one for each starting phase."""
        starts = column(phases, "phases")
        if not starts.size or starts.min() < 0 or starts.max() > 1:
            raise BadValueError("phases must be one or more numbers from 0 to 1")
        return Crowd(self, self._add(rig, graph, starts, True, label(name)))

    def remove(self, animator: Animator | Crowd) -> None:
        """Removes an animator, or a whole crowd."""
        with self._lock:
            self._native.remove(self._group(self._id_of(animator, Animator, Crowd)).ids)
            del self._groups[animator.id]

    def lookup(self, id: int) -> Animator:
        """The animator that has this `id`, as is needed after restoring another system's snapshot."""
        if self._group(id).is_crowd:
            raise BadValueError("this id belongs to a crowd; use lookup_crowd")
        return Animator(self, id)

    def lookup_crowd(self, id: int) -> Crowd:
        """The crowd that has this `id`, as is needed after restoring another system's snapshot."""
        if not self._group(id).is_crowd:
            raise BadValueError("this id belongs to a single animator; use lookup")
        return Crowd(self, id)

    def update(self, dt: float, *, pose: bool = True) -> list[FiredEvent]:
        """Advances every animator by `dt` seconds, poses it, and returns the events that fired.

        With `pose=False` an animator is posed only when its pose is asked for. A crowd's events are not
        returned, but are in its `fired`.
        """
        with self._lock:
            ids, events = self._native.update(scalar(dt, "dt", 0, 3600), bool(pose))
            pairs = zip(ids.tolist(), events.tolist(), strict=True)
            fired = ((id, self._groups[id].compiled.events[index]) for id, index in pairs)
            return [FiredEvent(Animator(self, id), event.name, event.sound) for id, event in fired]

    def poses(self, animators: Iterable[Animator | Crowd] | Animator | Crowd) -> tuple[Float32s, Float32s]:
        """The skinning palettes (joints, 3, 4) and morph weights of animators, one animator after another.

        The arrays are read-only.
        """
        handles = animators if isinstance(animators, Iterable) else [animators]
        ids = [self._group(self._id_of(each, Animator, Crowd)).ids for each in handles]
        palettes, morphs = self._native.poses(np.concatenate([np.empty(0, np.uint64), *ids]))
        return palettes.reshape(-1, 3, 4), morphs

    def snapshot(self) -> AnimationSnapshot:
        """Copies every animator: which exist, their graphs, and their states, phases and parameters."""
        with self._lock:
            return AnimationSnapshot(self._native.snapshot(), dict(self._groups))

    def restore(self, snapshot: AnimationSnapshot) -> None:
        """Puts every animator back as it was at a snapshot."""
        if not isinstance(snapshot, AnimationSnapshot):
            raise BadValueError(f"expected what snapshot() returned, not a {type(snapshot).__name__}")
        with self._lock:
            self._native.restore(snapshot._state)
            self._groups = dict(snapshot._groups)

    def state_hash(self) -> str:
        """A hash of every animator's state, for checking that two runs agree."""
        return hashlib.blake2b(self._native.state_bytes(), digest_size=16).hexdigest()

    def _add(
        self, rig: Rig, graph: AnimatorGraph, phases: Float32s, is_crowd: bool, name: tuple[str, str]
    ) -> int:
        compiled = self._compile(rig, graph)
        with self._lock:
            ids = self._native.add(compiled.native, phases, is_crowd, name)
            self._groups[int(ids[0])] = AnimatorGroup(ids, compiled, is_crowd)
        return int(ids[0])

    def _group(self, id: int) -> AnimatorGroup:
        group = self._groups.get(id) if type(id) is int or isinstance(id, Hashable) else None
        if group is None:
            self._native.animator_state(whole(id, "an id", 0, 2**64 - 1))  # raises if it is gone
            raise BadValueError("this id belongs to one member of a crowd; use the id of the whole crowd")
        return group

    def _compile(self, rig: Rig, graph: AnimatorGraph) -> CompiledGraph:
        if not isinstance(rig, Rig):
            raise BadValueError(f"expected a Rig, such as a model's .rig, not a {type(rig).__name__}")
        # Animators of one graph share its compiled form, and so does a check that comes before their adding.
        for reference in reversed(self._compiled_in_use.valuerefs()):
            if (compiled := reference()) and compiled.rig is rig and compiled.graph == graph:
                return compiled
        self._compiled_lately.appendleft(compiled := CompiledGraph(rig, graph))
        self._compiled_in_use[id(compiled)] = compiled
        return compiled
