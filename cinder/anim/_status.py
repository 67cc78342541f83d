"""What an animator is playing, and why."""

from msgspec import Struct

from cinder._native import anim as native
from cinder.anim._compile import CompiledGraph


class PlayingState(Struct, frozen=True):
    """A state that a layer is showing: its current one, or one that is fading out."""

    state: str
    phase: float
    fade: float
    """How far it has faded in over the states before it, from 0 to 1."""
    from_any: bool
    """Whether an any-state transition began it."""


class StateChange(Struct, frozen=True):
    """A record of one change of state, with what caused it."""

    time: float
    source: str
    target: str
    played: bool
    """Whether `play` caused it, rather than a transition."""
    phase: float
    """The phase that the source state had reached."""
    exit_phase: float
    values: dict[str, float]
    """The values of the parameters in the transition's conditions, as it started."""


class AnimatorStatus(Struct, frozen=True):
    """A report of what an animator is playing. `state` and `phase` are those of the base layer."""

    state: str
    phase: float
    parameters: dict[str, float]
    state_weights: dict[str, float]
    """The weight of each state within its layer."""
    node_weights: dict[tuple[str, tuple[int, ...]], float]
    """The weight of each tree node within its state, keyed by the state and the path of child indices."""
    layers: tuple[tuple[PlayingState, ...], ...]
    """For each layer, base first: the states that are fading out, then the current one."""
    layer_weights: tuple[float, ...]
    changes: tuple[StateChange, ...]
    """The latest 32 changes of state, oldest first."""
    time: float
    """The seconds for which the animator has played."""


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
