"""Plays one transition over and over, and works out when its parts happen."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from cinder.anim import (
    AnimationSystem,
    Animator,
    AnimatorGraph,
    Condition,
    Parameter,
    Rig,
    RigPose,
    State,
    Transition,
)
from cinder.sim import TICK

_TRIGGER = "start the previewed transition"
_LEAD_IN, _LONGEST_LEAD_IN, _SHORTEST_TAIL, _LONGEST_TAIL = 0.4, 1.0, 0.3, 1.0  # seconds
_MOST_STEPS = 30
_INSTANT = 1e-4  # seconds; no clip is so short that it loops in this time


def without_transitions(graph: AnimatorGraph, layer: int, *kept: Transition) -> AnimatorGraph:
    """Returns a graph that has only those transitions, in a layer that no parameter can fade out."""
    layers = tuple(
        replace(each, transitions=kept, weight_parameter=None)
        if index == layer
        else replace(each, transitions=())
        for index, each in enumerate(graph.layers, 1)
    )
    return replace(graph, transitions=() if layer else kept, layers=layers)


@dataclass(frozen=True)
class Timing:
    """When the parts of a transition happen, in seconds from the start of its source state."""

    source: State
    """The state that is left. For a transition from any state, it is the layer's first but for the target."""
    target: State
    source_length: float
    target_length: float
    fade_start: float
    fade_end: float
    target_phase: float
    """The phase at which the target is entered. Between two gaits that keep in step, it is the source's."""

    @property
    def earliest(self) -> float:
        """The start of what is drawn. A looping source is also shown ending its cycle before."""
        return -_LEAD_IN if self.source.loop else 0

    @property
    def first(self) -> float:
        """The time at which the loop begins."""
        return max(self.earliest, self.fade_start - _LONGEST_LEAD_IN)

    @property
    def last(self) -> float:
        """The time at which the loop ends."""
        left = self.fade_start + (1 - self.target_phase) * self.target_length - self.fade_end
        return self.fade_end + min(max(left, _SHORTEST_TAIL), _LONGEST_TAIL)


class TransitionLoop:
    """An animator that takes one transition at its exit phase, whatever its conditions are."""

    timing: Timing
    rig: Rig

    def __init__(self) -> None:
        self.time = -math.inf
        """Where the playhead is, in the seconds of `timing`."""
        self._system = AnimationSystem(workers=0)
        self._animator: Animator | None = None
        self._made_from: tuple[object, ...] = ()

    def follow(
        self, rig: Rig, graph: AnimatorGraph, layer: int, transition: Transition, values: Mapping[str, float]
    ) -> None:
        """Takes up a transition of a layer, with these parameter values. It raises if it cannot be played."""
        if (wanted := (rig, graph, layer, transition, values)) == self._made_from:
            return
        states = graph.all_layers[layer].states
        others = [each for each in states if each.id != transition.target] or list(states)
        source_id = transition.source or others[0].id
        alone = replace(transition, source=source_id, conditions=(Condition(_TRIGGER),), exit_phase=0)
        parameters = (*graph.parameters, Parameter(_TRIGGER, kind="trigger"))
        animator = self._system.add(
            rig, replace(without_transitions(graph, layer, alone), parameters=parameters)
        )
        if self._animator:
            self._system.remove(self._animator)
        self._animator, self._made_from, self.rig, self._layer = animator, wanted, rig, layer
        self._layer_name, self._exit_phase = (
            graph.layers[layer - 1].name if layer else None,
            transition.exit_phase,
        )
        for name, value in values.items():
            animator.set(name, value)
        self._at_rest = self._system.snapshot()

        source, target = (next(each for each in states if each.id == id) for id in (source_id, alone.target))
        lengths = self._length_of(animator, source), self._length_of(animator, target)
        animator.play(source.id)
        self._take_transition(animator)
        start, entered = transition.exit_phase * lengths[0], animator.status.layers[layer][-1].phase
        self.timing = Timing(source, target, *lengths, start, start + transition.duration, round(entered, 4))

    def advance(self, dt: float) -> None:
        """Moves the playhead on by `dt` seconds, round the loop."""
        self.time += dt
        if self.time < self.timing.earliest or (
            dt and not self.timing.first <= self.time <= self.timing.last
        ):
            self.time = self.timing.first

    def pose(self) -> RigPose:
        """Returns the pose at the playhead. It is played from the start each time, so edits show at once."""
        animator, timing, system = self._animator, self.timing, self._system
        assert animator
        system.restore(self._at_rest)
        begin = min(timing.first, self.time)
        phase = begin / timing.source_length
        animator.play(timing.source.id, phase=phase % 1 if timing.source.loop else min(max(phase, 0), 1))
        system.update(min(self.time, timing.fade_start) - begin, pose=False)
        if (since := self.time - timing.fade_start) > 0:
            self._take_transition(animator)
            # In steps, since a fade keeps each bone to the side that it was on a moment before.
            steps = min(math.ceil(since / (2 * TICK)), _MOST_STEPS)
            for _ in range(steps):
                system.update(min(since / steps, 60), pose=False)
        return animator.pose()

    def close(self) -> None:
        """Frees the animator."""
        if self._animator:
            self._system.remove(self._animator)
        self._system.close()

    def _length_of(self, animator: Animator, state: State) -> float:
        """Returns the seconds that a state takes to play once, or 1 for a state that stands still."""
        animator.play(state.id)
        self._system.update(_INSTANT, pose=False)
        phase = animator.status.layers[self._layer][-1].phase
        return round(_INSTANT / phase, 5) if phase > _INSTANT / 600 else 1.0

    def _take_transition(self, animator: Animator) -> None:
        animator.seek(self._exit_phase, self._layer_name)
        animator.trigger(_TRIGGER)
        self._system.update(0, pose=False)
