"""Many animated characters that walk in rings."""

from typing import Annotated

from msgspec import Meta

from cinder._errors import BadValueError
from cinder._maths import ZERO
from cinder._schema import AssetPath, Point, Settings, about, number
from cinder.anim import AnimatorGraph


class CrowdSettings(Settings, frozen=True, kw_only=True):
    """They are only seen: they have no bodies, and make no sound."""

    model: Annotated[AssetPath, about("A model that faces +Z, with its feet at the origin")]
    count: Annotated[int, Meta(ge=1, le=10_000, description="How many there are")] = 100
    centre: Annotated[Point, about("Of the rings, at the height of their feet")] = ZERO
    radius: Annotated[float, number(1, 1000, "Of the innermost ring", "m", slider=(1, 30))] = 4.0
    spacing: Annotated[float, number(0.1, 100, "Between rings, and twice that along one", "m")] = 1.2
    slowest: Annotated[float, number(0, 100, "Each ring has a speed from this", "m/s", slider=(0, 7))] = 1.1
    fastest: Annotated[float, number(0, 100, "Each ring has a speed up to this", "m/s", slider=(0, 7))] = 1.9
    animator: AnimatorGraph

    def __post_init__(self) -> None:
        given = isinstance(self.slowest, int | float) and isinstance(self.fastest, int | float)
        if given and self.slowest > self.fastest:
            raise BadValueError(
                f"slowest is {self.slowest:g}, which is above fastest, {self.fastest:g}; swap them."
            )
