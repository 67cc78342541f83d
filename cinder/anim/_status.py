"""What an animator is playing, and why."""

from msgspec import Struct

from cinder._native import anim as native
from cinder.anim._compile import CompiledGraph


class PlayingState(Struct, frozen=True):
    state: str
    phase: float
    fade: float
    """From 0 to 1: how far it has faded in over those before it."""
    from_any: bool
    """Whether an any-state transition began it."""


class StateChange(Struct, frozen=True):
    time: float
    source: str
    target: str
    played: bool
    """By `play`, and not by a transition."""
    phase: float
    """The source's."""
    exit_phase: float
    values: dict[str, float]
    """Of the parameters in the transition's conditions, as it fired."""


class AnimatorStatus(Struct, frozen=True):
    """`state` and `phase` are the base layer's."""

    state: str
    phase: float
    parameters: dict[str, float]
    state_weights: dict[str, float]
    """Each within its layer."""
    node_weights: dict[tuple[str, tuple[int, ...]], float]
    """By state and path of child indices: each tree node's weight within its state."""
    layers: tuple[tuple[PlayingState, ...], ...]
    """For each layer, base first: the states that are fading out, then the current one."""
    layer_weights: tuple[float, ...]
    changes: tuple[StateChange, ...]
    """The latest 32, oldest first."""
    time: float
    """The seconds for which it has played."""


def read_status(compiled: CompiledGraph, state: native.AnimatorState) -> AnimatorStatus:
    states, parameters = list(compiled.states), list(compiled.parameters)
    layers = tuple(
        tuple(PlayingState(states[each.state], each.phase, each.fade, bool(each.from_any)) for each in stack)
        for stack in state.layers
    )
    changes = (
        StateChange(
            each.time,
            states[each.source],
            states[each.target],
            each.played,
            each.phase,
            each.exit_phase,
            {parameters[index]: value for index, value in each.values},
        )
        for each in state.changes
    )
    return AnimatorStatus(
        state=layers[0][-1].state,
        phase=layers[0][-1].phase,
        parameters=dict(zip(parameters, state.parameters, strict=True)),
        state_weights=dict(zip(states, state.state_weights, strict=True)),
        node_weights=dict(zip(compiled.node_paths, state.node_weights, strict=True)),
        layers=layers,
        layer_weights=tuple(state.layer_weights),
        changes=tuple(changes),
        time=state.time,
    )
