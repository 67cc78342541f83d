"""The animation system, which owns the running animators."""

import hashlib
from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from cinder._errors import BadValueError
from cinder._ledger import label
from cinder._maths import Float32s, scalar
from cinder._native import anim as native
from cinder._owner import Handle, Owner
from cinder.anim._compile import CompiledGraph
from cinder.anim._graph import AnimatorGraph
from cinder.anim._rig import Rig


class AnimatorStatus(Struct, frozen=True):
    """What an animator is playing, and why."""

    state: str
    phase: float
    parameters: dict[str, float]
    state_weights: dict[str, float]
    node_weights: dict[tuple[str, tuple[int, ...]], float]
    """By state and path of child indices: each tree node's weight within its state."""


class Animator(Handle["AnimationSystem"]):
    """One rig playing one graph."""

    __slots__ = ()

    def set(self, parameter: str, value: float) -> None:
        values = np.array([scalar(value, f"the parameter {parameter}")], np.float32)
        ids = np.array([self._id], np.uint64)
        self._owner._native.set_parameter(ids, self._compiled().parameter(parameter), values)

    def play(self, state: str, fade: float = 0) -> None:
        """Crossfades to a state over `fade` seconds, from whatever is showing."""
        self._owner._native.play(self._id, self._compiled().state(state), scalar(fade, "fade", 0, 60))

    def use(self, rig: Rig, graph: AnimatorGraph) -> None:
        """Changes its rig or graph while it plays. States and parameters that remain keep their values."""
        old, new = self._compiled(), self._owner._compile(rig, graph)
        states = np.array([new.states.get(id, -1) for id in old.states], np.int32)
        parameters = np.array([new.parameters.get(name, -1) for name in old.parameters], np.int32)
        self._owner._native.set_graph(self._id, new.native, states, parameters)
        self._owner._graphs[self._id] = new

    @property
    def status(self) -> AnimatorStatus:
        compiled, state = self._compiled(), self._owner._native.animator_state(self._id)
        return AnimatorStatus(
            state=compiled.graph.states[state.state].id,
            phase=state.phase,
            parameters=dict(zip(compiled.parameters, state.parameters, strict=True)),
            state_weights=dict(zip(compiled.states, state.state_weights, strict=True)),
            node_weights=dict(zip(compiled.node_paths, state.node_weights, strict=True)),
        )

    def _compiled(self) -> CompiledGraph:
        if self._id not in self._owner._graphs:
            self._owner._native.animator_state(self._id)  # raises, and says why
        return self._owner._graphs[self._id]


class FiredEvent(Struct, frozen=True):
    animator: Animator
    name: str


class AnimationSnapshot(Struct, frozen=True):
    """An animation system at one moment, in memory. It is opaque."""

    _state: native.Snapshot
    _graphs: dict[int, CompiledGraph]


class AnimationSystem(Owner):
    """Advances and poses all its animators natively."""

    _native: native.System

    def __init__(self) -> None:
        self._native = native.System()
        self._graphs: dict[int, CompiledGraph] = {}
        self._last_compiled: CompiledGraph | None = None

    def add(self, rig: Rig, graph: AnimatorGraph, *, phase: float = 0, name: str = "animator") -> Animator:
        compiled = self._compile(rig, graph)
        id = self._native.add(compiled.native, scalar(phase, "phase", 0, 1), label(name))
        self._graphs[id] = compiled
        return Animator(self, id)

    def remove(self, animator: Animator) -> None:
        self._native.remove(self._id_of(animator, Animator))
        del self._graphs[animator.id]

    def lookup(self, id: int) -> Animator:
        """The handle with this `id`, as after restoring another system's snapshot."""
        animator = Animator(self, id)
        animator._compiled()
        return animator

    def update(self, dt: float) -> list[FiredEvent]:
        """Takes transitions, then advances phases and fades."""
        ids, events = self._native.update(scalar(dt, "dt", 0, 3600))
        return [
            FiredEvent(Animator(self, id), self._graphs[id].event_names[event])
            for id, event in zip(ids.tolist(), events.tolist(), strict=True)
        ]

    def evaluate(self, animators: Iterable[Animator]) -> tuple[Float32s, Float32s]:
        """Their palettes (joints, 3, 4) and their morph weights, one animator after another."""
        ids = np.array([self._id_of(animator, Animator) for animator in animators], np.uint64)
        palettes, morphs = self._native.evaluate(ids)
        return palettes.reshape(-1, 3, 4), morphs

    def snapshot(self) -> AnimationSnapshot:
        return AnimationSnapshot(self._native.snapshot(), dict(self._graphs))

    def restore(self, snapshot: AnimationSnapshot) -> None:
        if not isinstance(snapshot, AnimationSnapshot):
            raise BadValueError(f"expected what snapshot() returned, not a {type(snapshot).__name__}")
        self._native.restore(snapshot._state)
        self._graphs = dict(snapshot._graphs)

    def state_hash(self) -> str:
        return hashlib.blake2b(self._native.state_bytes(), digest_size=16).hexdigest()

    def _compile(self, rig: Rig, graph: AnimatorGraph) -> CompiledGraph:
        if not isinstance(rig, Rig):
            raise BadValueError(f"expected a Rig, such as a model's .rig, not a {type(rig).__name__}")
        # A crowd is added one animator at a time, all with the same graph.
        last = self._last_compiled
        if last is None or last.rig is not rig or last.graph != graph:
            last = self._last_compiled = CompiledGraph(rig, graph)
        return last
