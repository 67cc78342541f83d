"""An animator's graph as it is authored: parameters, layers of states with blend trees, and transitions."""

import math
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta
from numpy.typing import ArrayLike

from cinder._maths import Float32s, rows
from cinder._native import anim as native
from cinder._schema import Coordinate, Name, Settings, about, number

Phase = Annotated[float, number(0, 1, "A moment of the state's cycle")]
Bone = Annotated[Name | Annotated[int, Meta(ge=0, lt=2**31)], about("A bone's name, or its glTF node index")]
_Height = Annotated[
    float, number(-1e6, 1e6, "Of the joint, on a foot that stands flat", "m", slider=(0, 0.3))
]


class Parameter(Settings, frozen=True, omit_defaults=True):
    name: Name
    default: Coordinate | bool = 0.0
    kind: Annotated[
        Literal["float", "bool", "trigger"], about("A trigger stays set until a transition uses it")
    ] = "float"
    expires: (
        Annotated[float, number(0, 3600, "An unused trigger clears after this long", "s", slider=(0, 1))]
        | None
    ) = None


class _Node(Settings, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    threshold: Annotated[float, number(-1e6, 1e6, "The parameter value at which only this plays")] = 0.0
    point: Annotated[tuple[Coordinate, Coordinate], about("The same, in a 2D blend")] = (0.0, 0.0)


class Plant(Settings, frozen=True):
    """A sync marker: the phases of a clip between which a foot is on the ground. They may wrap round."""

    foot: Literal["left", "right"]
    down: Phase
    up: Phase


class Leaf(_Node, frozen=True, tag="clip"):
    clip: Name
    ground_speed: Annotated[
        float, number(0, 1000, "How fast the ground passes under the clip's feet", "m/s", slider=(0, 12))
    ] = 0.0
    plants: Annotated[tuple[Plant, ...], Meta(max_length=32)] = ()
    in_place: Annotated[bool, about("Leave out the root's steady travel")] = False
    hold: Annotated[float, number(0, 1, "Show only this moment of the clip")] | None = None


class Blend1D(_Node, frozen=True, tag="blend1d"):
    """Blends the two children whose thresholds lie either side of the parameter, in whatever order given."""

    parameter: Name
    children: Annotated[tuple["Tree", ...], Meta(min_length=1)]


class Blend2D(_Node, frozen=True, tag="blend2d"):
    """Blends its children by gradient bands, on the plane of two parameters."""

    x: Name
    y: Name
    children: Annotated[tuple["Tree", ...], Meta(min_length=1, max_length=64)]

    def weights(self, samples: ArrayLike) -> Float32s:
        """For each row of x and y, the weight of each child."""
        points = rows([child.point for child in self.children], 2, "the children's points")
        return native.plane_weights(points, rows(samples, 2, "samples")).reshape(-1, len(points))


Tree: TypeAlias = Leaf | Blend1D | Blend2D


def _leaves(tree: Tree) -> list[Leaf]:
    return [tree] if isinstance(tree, Leaf) else [leaf for child in tree.children for leaf in _leaves(child)]


class Event(Settings, frozen=True):
    """Fires each time that its state, while it is the current one, crosses the phase."""

    name: Name
    phase: Phase


class State(Settings, frozen=True, omit_defaults=True):
    """A tree whose clips all play on one phase, which advances at the weighted mean of their cycle rates."""

    id: Name
    tree: Tree | None = None
    """Without one it shows the layers below, or on the base layer the rest pose."""
    loop: Annotated[bool, about("Start again at the end, rather than hold the last pose")] = True
    speed: Annotated[float, number(0, 100, "Multiplies the playback rate", "x", slider=(0, 3))] = 1.0
    match_ground_speed: (
        Annotated[Name, about("A parameter in m/s that sets the rate instead, so that feet keep up")] | None
    ) = None
    events: tuple[Event, ...] = ()
    root_motion: Annotated[bool, about("Take the root's travel out of the pose, and report it")] = False
    root_yaw: Annotated[bool, about("With root motion, do the same with its turn about Y")] = False
    keep_sway: Annotated[bool, about("With root motion, take out only the steady part of it")] = False
    position: Annotated[tuple[Coordinate, Coordinate], about("Where an editor draws it")] | None = None

    def leaves(self) -> list[Leaf]:
        return _leaves(self.tree) if self.tree else []


class Condition(Settings, frozen=True, omit_defaults=True):
    """Holds while the parameter is strictly above and below whichever of these are given.

    With neither, it holds while a bool or a trigger is set, or with `equals=False` while it is not.
    """

    parameter: Name
    above: Coordinate | None = None
    below: Coordinate | None = None
    equals: bool | None = None

    def limits(self, parameter: Parameter) -> tuple[float, float]:
        """The values strictly between which it holds."""
        low = -math.inf if self.above is None else self.above
        high = math.inf if self.below is None else self.below
        is_bare = self.above is None and self.below is None and parameter.kind != "float"
        if self.equals is False:
            return low, min(high, 0.5)
        return (max(low, 0.5), high) if self.equals or is_bare else (low, high)


class Transition(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Of those that could start, the highest priority does, and then the first listed."""

    source: Annotated[Name, about("Left out, any other state")] | None = None
    target: Name
    conditions: tuple[Condition, ...] = ()
    duration: Annotated[float, number(0, 60, "Of the blend", "s", slider=(0, 1))] = 0.2
    exit_phase: Annotated[float, number(0, 1, "Not before the source has played this far")] = 0.0
    start_phase: Annotated[float, number(0, 1, "Where the target starts")] = 0.0
    priority: Annotated[int, number(-1000, 1000, "The highest is tried first", slider=(-10, 10))] = 0
    inertial: Annotated[
        bool, about("Cut to the target and let the old pose's momentum die away, instead of crossfading")
    ] = False


class Layer(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """States that play over those below. It starts in its first."""

    name: Name
    mode: Annotated[
        Literal["override", "additive"], about("Replace the pose below, or add each clip's movement to it")
    ] = "override"
    weight: Annotated[float, number(0, 1, "How much of it shows")] = 1.0
    weight_parameter: Annotated[Name, about("Multiplies the weight; kept between 0 and 1")] | None = None
    mask: Annotated[tuple[Bone, ...], about("These bones and all under them; left out, every bone")] = ()
    exclude: Annotated[tuple[Bone, ...], about("But not these, nor those under them")] = ()
    reference: Annotated[
        Literal["first_frame", "rest"], about("The pose from which an additive clip's movement is measured")
    ] = "first_frame"
    states: Annotated[tuple[State, ...], Meta(min_length=1)]
    transitions: tuple[Transition, ...] = ()


class Leg(Settings, frozen=True, omit_defaults=True):
    thigh: Bone
    knee: Bone
    ankle: Bone
    toe: Bone | None = None
    ankle_height: _Height = 0.0
    toe_height: _Height = 0.0


class Planting(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """What keeps feet planted. Stride, lock and ground need both legs, and a simulation."""

    sync: Annotated[bool, about("Line up the clips' plants, within blends and across transitions")] = True
    match_rate: Annotated[bool, about("Play faster or slower, to keep up with the ground")] = True
    match_stride: Annotated[bool, about("Take longer or shorter steps, to keep up with the ground")] = True
    lock: Annotated[bool, about("Hold a planted foot still, by IK")] = True
    follow_ground: Annotated[bool, about("Set the feet on stairs and slopes, and lower the hips")] = True
    inertialise: Annotated[bool, about("Let inertial transitions be so; otherwise they crossfade")] = True
    left: Leg | None = None
    right: Leg | None = None

    @property
    def legs(self) -> tuple[Leg, ...]:
        """Both or none."""
        return (self.left, self.right) if self.left and self.right else ()


class AnimatorGraph(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Its own states and transitions are the base layer, which starts in its first state."""

    parameters: tuple[Parameter, ...] = ()
    states: Annotated[tuple[State, ...], Meta(min_length=1)]
    transitions: tuple[Transition, ...] = ()
    layers: tuple[Layer, ...] = ()
    root_bone: (
        Annotated[Name, about("Gives the root motion; left out, the topmost bone that a clip moves")] | None
    ) = None
    planting: Planting = Planting()

    @property
    def all_layers(self) -> tuple[Layer, ...]:
        """The base layer, then the others."""
        return (Layer(name="Base", states=self.states, transitions=self.transitions), *self.layers)
