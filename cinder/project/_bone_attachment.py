"""Models and shapes that are attached to the player's bones."""

from typing import Annotated

from cinder._errors import BadValueError
from cinder._maths import ZERO
from cinder._schema import ModelPath, Point, Settings, about, number
from cinder.anim._internal import Bone
from cinder.physics import Box, Capsule, Cylinder, Sphere
from cinder.project._entity import Color


class BoneAttachment(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A model or a shape that follows one of the player's bones. It is only drawn, and never collides."""

    bone: Bone
    model: Annotated[ModelPath, about("A model's file, drawn in its rest pose")] | None = None
    shape: Annotated[Box | Sphere | Capsule | Cylinder, about("A shape, in place of a model")] | None = None
    color: Color = "#9aa0a8"
    position: Annotated[Point, about("Its offset along the bone's axes, whatever the rig's scale", "m")] = (
        ZERO
    )
    angles: Annotated[Point, about("Its turn about the bone's X, Y and Z; Z first, then X", "°")] = ZERO
    scale: Annotated[float, number(1e-4, 1e4, "Multiplies its size", "x", slider=(0.1, 4))] = 1.0

    def __post_init__(self) -> None:
        if (self.model is None) == (self.shape is None):
            raise BadValueError("give it either a model or a shape.")
