"""An animator's graph as it is authored: parameters, layers of states with blend trees, and transitions."""

import math
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta
from numpy.typing import ArrayLike

from cinder._maths import Float32s, rows
from cinder._native import anim as native
from cinder._schema import Coordinate, Name, Point, Settings, SoundName, about, number

Phase = Annotated[float, number(0, 1, "A moment in the cycle, from 0 at its start to 1 at its end")]
Bone = Annotated[Name | Annotated[int, Meta(ge=0, lt=2**31)], about("A bone's name, or its glTF node index")]
MOST_LEGS = 32
_Height = Annotated[
    float,
    number(-1e6, 1e6, "The joint's height above the ground when the foot is flat", "m", slider=(0, 0.3)),
]


class Parameter(Settings, frozen=True, omit_defaults=True):
    """A named value that the game sets, and that a graph's blends and transitions read."""

    name: Name
    default: Coordinate | bool = 0.0
    kind: Annotated[
        Literal["float", "bool", "trigger"],
        about("The kind of value; a trigger stays set until a transition uses it"),
    ] = "float"
    expires: (
        Annotated[float, number(0, 3600, "An unused trigger clears after this long", "s", slider=(0, 1))]
        | None
    ) = None


class _Node(Settings, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    threshold: Annotated[float, number(-1e6, 1e6, "The parameter value at which only this node plays")] = 0.0
    point: Annotated[
        tuple[Coordinate, Coordinate], about("The x and y of a 2D blend at which only this node plays")
    ] = (0.0, 0.0)


class Plant(Settings, frozen=True):
    """A sync marker: the phases of a clip between which a foot is on the ground. They may wrap round."""

    foot: Annotated[
        Literal["left", "right"] | Annotated[int, Meta(ge=3, le=MOST_LEGS)],
        about("left or right; or the number of one of more_legs, which count from 3"),
    ]
    down: Phase
    up: Phase

    @property
    def leg(self) -> int:
        """The foot's index in `Planting.legs`."""
        return self.foot - 1 if isinstance(self.foot, int) else int(self.foot == "right")


class Leaf(_Node, frozen=True, tag="clip"):
    """A node of a blend tree that plays one clip."""

    clip: Name
    ground_speed: Annotated[
        float, number(0, 1000, "How fast the ground passes under the clip's feet", "m/s", slider=(0, 12))
    ] = 0.0
    plants: Annotated[tuple[Plant, ...], Meta(max_length=256)] = ()
    in_place: Annotated[
        bool, about("Play the clip on the spot, without its root's travel over the ground")
    ] = False
    hold: Annotated[float, number(0, 1, "Hold the clip still at this phase")] | None = None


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
        """The weight of each child, as (samples, children), for each row of x and y in `samples`."""
        points = rows([child.point for child in self.children], 2, "the children's points")
        return native.plane_weights(points, rows(samples, 2, "samples")).reshape(-1, len(points))


Tree: TypeAlias = Leaf | Blend1D | Blend2D


def _leaves(tree: Tree) -> list[Leaf]:
    return [tree] if isinstance(tree, Leaf) else [leaf for child in tree.children for leaf in _leaves(child)]


class Event(Settings, frozen=True, omit_defaults=True):
    """A named signal that fires each time its state, while it is the current one, crosses a phase."""

    name: Name
    phase: Phase
    sound: Annotated[SoundName, about("The sound material that it plays one variation of")] | None = None
    bone: Annotated[Bone, about("The bone that the sound comes from; by default the feet")] | None = None


class State(Settings, frozen=True, omit_defaults=True):
    """A state of an animator's graph, which plays a clip or a blend tree.

    All its clips play on one phase, which advances at the weighted mean of their cycle rates.
    """

    id: Name
    tree: Tree | None = None
    """The clip or blend to play. With none it shows the layers below, or on the base layer the rest pose."""
    loop: Annotated[bool, about("Start again at the end, rather than hold the last pose")] = True
    speed: Annotated[float, number(0, 100, "Multiplies the playback rate", "x", slider=(0, 3))] = 1.0
    match_ground_speed: (
        Annotated[Name, about("A parameter in m/s that sets the playback rate, so that the feet keep up")]
        | None
    ) = None
    events: tuple[Event, ...] = ()
    root_motion: Annotated[bool, about("Take the root's travel out of the pose, and report it")] = False
    root_yaw: Annotated[bool, about("With root motion, also take out and report the root's turn about Y")] = (
        False
    )
    keep_sway: Annotated[
        bool, about("With root motion, take out only the steady travel, and keep the sway")
    ] = False
    position: (
        Annotated[tuple[Coordinate, Coordinate], about("Where the graph editor draws the state")] | None
    ) = None
    match_distance: Annotated[
        bool, about("Play by the distance that the character covers, as a start, stop or pivot needs")
    ] = False
    warp_turn: Annotated[
        bool, about("Turn the body as the clip does, stretched to the angle that the character has to turn")
    ] = False

    @property
    def is_matched(self) -> bool:
        """Whether its clip's root motion is matched to the controller's, by distance or by angle."""
        return self.match_distance or self.warp_turn

    def leaves(self) -> list[Leaf]:
        """Every clip node in the state's blend tree, in order."""
        return _leaves(self.tree) if self.tree else []


class Condition(Settings, frozen=True, omit_defaults=True):
    """A test of one parameter, which must pass for a transition to start.

    It passes while the parameter is strictly above `above` and below `below`, whichever are given. With
    neither, it passes while a bool or a trigger is set, or with `equals=False` while it is not.
    """

    parameter: Name
    above: Coordinate | None = None
    below: Coordinate | None = None
    equals: bool | None = None

    def limits(self, parameter: Parameter) -> tuple[float, float]:
        """The low and high values of the parameter, strictly between which the condition passes."""
        low = -math.inf if self.above is None else self.above
        high = math.inf if self.below is None else self.below
        is_bare = self.above is None and self.below is None and parameter.kind != "float"
        if self.equals is False:
            return low, min(high, 0.5)
        return (max(low, 0.5), high) if self.equals or is_bare else (low, high)


class Transition(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A change from one state to another, which starts when all its conditions pass.

    If several could start, the one of highest priority does, and among equals the first listed.
    """

    source: Annotated[Name, about("The state to leave; by default any state but the target")] | None = None
    target: Name
    conditions: tuple[Condition, ...] = ()
    duration: Annotated[
        float, number(0, 60, "How long the blend between the two states lasts", "s", slider=(0, 1))
    ] = 0.2
    exit_phase: Annotated[
        float, number(0, 1, "How far through the source state, from 0 to 1, it can first start")
    ] = 0.0
    start_phase: Annotated[float, number(0, 1, "How far in, from 0 to 1, the target state starts")] = 0.0
    priority: Annotated[
        int, number(-1000, 1000, "Transitions of higher priority are tried first", slider=(-10, 10))
    ] = 0
    inertial: Annotated[
        bool, about("Cut to the target and let the old pose's momentum die away, instead of crossfading")
    ] = False
    mute: Annotated[bool, about("Keep the transition in the graph, but never start it")] = False


class Layer(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A set of states and transitions that plays over the layers below. It starts in its first state."""

    name: Name
    mode: Annotated[
        Literal["override", "additive"], about("Replace the pose below, or add each clip's movement to it")
    ] = "override"
    weight: Annotated[float, number(0, 1, "How much of the layer shows")] = 1.0
    weight_parameter: (
        Annotated[Name, about("A parameter, kept between 0 and 1, that multiplies the layer's weight")] | None
    ) = None
    mask: Annotated[
        tuple[Bone, ...], about("The bones that the layer moves, with all under them; by default every bone")
    ] = ()
    exclude: Annotated[
        tuple[Bone, ...], about("The bones that the layer leaves alone, with all under them")
    ] = ()
    reference: Annotated[
        Literal["first_frame", "rest"], about("The pose from which an additive clip's movement is measured")
    ] = "first_frame"
    states: Annotated[tuple[State, ...], Meta(min_length=1)]
    transitions: tuple[Transition, ...] = ()


class Leg(Settings, frozen=True, omit_defaults=True):
    """The bones of one leg, and the heights of its ankle and toe, for foot IK."""

    thigh: Bone
    knee: Bone
    ankle: Bone
    toe: Bone | None = None
    ankle_height: _Height = 0.0
    toe_height: _Height = 0.0
    sole: Annotated[Point, about("Where a leg with no foot bone ends, in its last bone's space")] | None = (
        None
    )
    """With this, the ankle is the same bone as the knee; and so is the thigh, if the leg is all one bone."""


class Planting(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """The settings that keep feet from sliding.

    All but `sync`, `match_rate` and `inertialise` work only in a simulation, and only if legs are given.
    """

    sync: Annotated[bool, about("Line up the clips' plants, within blends and across transitions")] = True
    match_rate: Annotated[bool, about("Play faster or slower, to keep up with the ground")] = True
    match_stride: Annotated[bool, about("Take longer or shorter steps, to keep up with the ground")] = True
    lock: Annotated[bool, about("Hold a planted foot still, by IK")] = True
    follow_ground: Annotated[bool, about("Set the feet on stairs and slopes, and lower the hips")] = True
    matching: Annotated[
        bool, about("Enter the states that match a distance or warp a turn; otherwise they are passed over")
    ] = True
    inertialise: Annotated[bool, about("Allow inertial transitions; otherwise they crossfade")] = True
    stepping: Annotated[
        bool, about("Plan steps from the controller's path, through starts, stops, pivots and turns in place")
    ] = True
    stepping_strength: Annotated[
        float, number(0, 2, "How far the body lags behind the capsule as it starts, stops and turns", "x")
    ] = 1.0
    lean: Annotated[bool, about("Lean into turns and acceleration")] = True
    lean_strength: Annotated[float, number(0, 2, "How far the body leans", "x")] = 1.0
    landing: Annotated[bool, about("Bend the legs on landing, more deeply for a harder one")] = True
    landing_strength: Annotated[float, number(0, 2, "How deeply the legs bend on landing", "x")] = 1.0
    left: Leg | None = None
    right: Leg | None = None
    more_legs: Annotated[
        tuple[Leg, ...],
        Meta(max_length=MOST_LEGS - 2),
        about("The legs behind the first pair, from front to back, with each left one before its right"),
    ] = ()

    @property
    def legs(self) -> tuple[Leg, ...]:
        """Every leg, starting with the left and the right; or nothing unless both of those are given."""
        return (self.left, self.right, *self.more_legs) if self.left and self.right else ()


class AnimatorGraph(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """The parameters, states, transitions and layers that an animator plays.

    Its own states and transitions are the base layer, which starts in its first state.
    """

    parameters: tuple[Parameter, ...] = ()
    states: Annotated[tuple[State, ...], Meta(min_length=1)]
    transitions: tuple[Transition, ...] = ()
    layers: tuple[Layer, ...] = ()
    root_bone: (
        Annotated[
            Name, about("The bone that gives root motion; by default the topmost one that a clip moves")
        ]
        | None
    ) = None
    planting: Planting = Planting()

    @property
    def all_layers(self) -> tuple[Layer, ...]:
        """Every layer of the graph, starting with the base layer."""
        return (Layer(name="Base", states=self.states, transitions=self.transitions), *self.layers)
