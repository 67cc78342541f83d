"""Spring chains and their colliders, as a project sets them and as a VRM file states them."""

from typing import Annotated

from cinder._maths import ZERO
from cinder._schema import Name, Point, Settings, about, number
from cinder.anim._graph import Bone


class SpringChain(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A bone that swings, with all the bones under it: a tail, a lock of hair or a cape.

    Its values mean what those of VRM's spring bones do.
    """

    bone: Bone
    toward: Annotated[Bone, about("A bone under it. If given, only this one link swings")] | None = None
    stiffness: Annotated[
        float, number(0, 1000, "How hard each bone is pulled back to its animated pose", slider=(0, 10))
    ] = 2.0
    drag: Annotated[float, number(0, 1, "The share of its speed that each bone loses in a tick")] = 0.3
    headwind: Annotated[
        float, number(0, 1, "How much the character's steady motion blows it back. With 0, only changes do")
    ] = 1.0
    gravity: Annotated[
        float, number(0, 1000, "How hard each bone is pulled down, on the scale of stiffness", slider=(0, 4))
    ] = 0.0
    gravity_direction: Point = (0.0, -1.0, 0.0)
    radius: Annotated[float, number(0, 1000, "How thick it is to colliders", "m", slider=(0, 0.2))] = 0.02
    center: Annotated[Bone, about("A bone whose own motion does not make it swing")] | None = None
    colliders: (
        Annotated[tuple[Name, ...], about("The groups of colliders that it meets, if not all")] | None
    ) = None


class SpringCollider(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A ball or a capsule on a bone, which spring chains stay out of."""

    bone: Bone
    radius: Annotated[float, number(0, 1000, "The radius of the ball or capsule", "m", slider=(0, 0.5))] = 0.1
    position: Annotated[Point, about("Its centre along the bone's axes, whatever the rig's scale", "m")] = (
        ZERO
    )
    end: Annotated[Point, about("A second centre, which makes it a capsule", "m")] | None = None
    group: Annotated[Name, about("The name by which chains choose it")] | None = None
