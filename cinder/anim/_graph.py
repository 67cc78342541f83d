"""An animator's graph as it is authored: parameters, states with blend trees, and transitions."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from cinder._schema import Coordinate, Name, Settings, about, number

Phase = Annotated[float, number(0, 1, "A moment of the state's cycle")]


class Parameter(Settings, frozen=True, omit_defaults=True):
    name: Name
    default: Coordinate = 0.0


class _Node(Settings, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    threshold: Annotated[float, number(-1e6, 1e6, "The parameter value at which only this plays")] = 0.0


class Leaf(_Node, frozen=True, tag="clip"):
    clip: Name
    ground_speed: Annotated[
        float, number(0, 1000, "How fast the ground passes under the clip's feet", "m/s", slider=(0, 12))
    ] = 0.0


class Blend1D(_Node, frozen=True, tag="blend1d"):
    """Blends the two children whose thresholds lie either side of the parameter, in whatever order given."""

    parameter: Name
    children: Annotated[tuple["Tree", ...], Meta(min_length=1)]


Tree: TypeAlias = Leaf | Blend1D


class Event(Settings, frozen=True):
    """Fires each time that its state, while it is the current one, crosses the phase."""

    name: Name
    phase: Phase


class State(Settings, frozen=True, omit_defaults=True):
    """A tree whose clips all play on one phase, which advances at the weighted mean of their cycle rates."""

    id: Name
    tree: Tree
    loop: Annotated[bool, about("Start again at the end, rather than hold the last pose")] = True
    speed: Annotated[float, number(0, 100, "Multiplies the playback rate", "x", slider=(0, 3))] = 1.0
    match_ground_speed: (
        Annotated[Name, about("A parameter in m/s that sets the rate instead, so that feet keep up")] | None
    ) = None
    events: tuple[Event, ...] = ()


class Condition(Settings, frozen=True, omit_defaults=True):
    """Holds while the parameter is strictly above and below whichever of these are given."""

    parameter: Name
    above: Coordinate | None = None
    below: Coordinate | None = None


class Transition(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A crossfade. Of those that could start, the first in the graph does."""

    source: Annotated[Name, about("Left out, any other state")] | None = None
    target: Name
    conditions: tuple[Condition, ...] = ()
    duration: Annotated[float, number(0, 60, "Of the crossfade", "s", slider=(0, 1))] = 0.2
    exit_phase: Annotated[float, number(0, 1, "Not before the source has played this far")] = 0.0


class AnimatorGraph(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """It starts in its first state."""

    parameters: tuple[Parameter, ...] = ()
    states: Annotated[tuple[State, ...], Meta(min_length=1)]
    transitions: tuple[Transition, ...] = ()
