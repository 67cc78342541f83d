"""Many animated characters that walk in rings."""

from typing import Annotated

from msgspec import Meta

from cinder._errors import BadValueError
from cinder._maths import ZERO
from cinder._schema import ModelPath, Point, Settings, about, number
from cinder.anim import AnimatorGraph


class CrowdSettings(Settings, frozen=True, kw_only=True):
    """A crowd of animated characters that walk in rings. They have no bodies, and make no sound."""

    model: Annotated[ModelPath, about("A model that faces +Z, with its feet at the origin")]
    count: Annotated[int, Meta(ge=1, le=10_000, description="The number of characters")] = 100
    centre: Annotated[Point, about("The centre of the rings, at ground level")] = ZERO
    radius: Annotated[float, number(1, 1000, "The radius of the innermost ring", "m", slider=(1, 30))] = 4.0
    spacing: Annotated[
        float, number(0.1, 100, "The gap between rings; along a ring it is twice this", "m")
    ] = 1.2
    slowest: Annotated[float, number(0, 100, "The lowest speed of a ring", "m/s", slider=(0, 7))] = 1.1
    fastest: Annotated[float, number(0, 100, "The highest speed of a ring", "m/s", slider=(0, 7))] = 1.9
    animator: AnimatorGraph

    def __post_init__(self) -> None:
        given = isinstance(self.slowest, int | float) and isinstance(self.fastest, int | float)
        if given and self.slowest > self.fastest:
            raise BadValueError(
                f"slowest is {self.slowest:g}, which is above fastest, {self.fastest:g}; swap them."
            )
