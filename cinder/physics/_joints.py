"""Joints. Anchors and axes are in world space, as the bodies lie when the joint is added."""

import math
from typing import Annotated, TypeAlias

from cinder._errors import BadValueError, printable
from cinder._maths import ZERO, Vec3, direction, scalar
from cinder._native import physics as native
from cinder._schema import Point, Settings, about, checked, number
from cinder.physics._bodies import Body
from cinder.physics._handle import PhysicsHandle, as_vec3

_STRONGEST = 1e9

Strength = Annotated[float, number(0, _STRONGEST, "The motor's greatest force or torque; zero turns it off")]
Friction = Annotated[float, number(0, _STRONGEST, "The force or torque that resists movement")]
Axis = Annotated[Point, about("The direction that the joint turns about, or slides along")]
Span = Annotated[float, number(0, 10_000, "The least and the most distance between the anchors", "m")]


class _Joint(Settings, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    anchor: (
        Annotated[Point, about("Where the joint holds the body; by default the body's own position", "m")]
        | None
    ) = None
    collide: Annotated[bool, about("Let the two bodies collide with each other")] = False


class Weld(_Joint, frozen=True, kw_only=True, tag="weld"):
    """A joint that allows no movement at all."""


class BallJoint(_Joint, frozen=True, kw_only=True, tag="ball"):
    """A joint that turns freely about its anchor."""


class Distance(_Joint, frozen=True, kw_only=True, tag="distance"):
    """A joint that keeps two anchors at their present distance, as a rod, or within limits, as a rope."""

    other_anchor: (
        Annotated[Point, about("The joint's far end; by default the other body's position", "m")] | None
    ) = None
    limits: tuple[Span, Span] | None = None


class Hinge(_Joint, frozen=True, kw_only=True, tag="hinge"):
    """A joint that turns about an axis. Angles count from the present pose, anticlockwise about the axis."""

    axis: Axis = (0.0, 1.0, 0.0)
    limits_degrees: (
        tuple[
            Annotated[float, number(-180, 0, "How far the hinge may turn each way", "°")],
            Annotated[float, number(0, 180, "How far the hinge may turn anticlockwise", "°")],
        ]
        | None
    ) = None
    friction: Friction = 0.0
    motor_speed: Annotated[float, number(-2700, 2700, "The speed that the motor aims for", "°/s")] = 0.0
    motor_strength: Strength = 0.0


class Slider(_Joint, frozen=True, kw_only=True, tag="slider"):
    """A joint that slides along an axis. Distances count from the present pose."""

    axis: Axis = (1.0, 0.0, 0.0)
    limits: (
        tuple[
            Annotated[float, number(-1e4, 0, "How far the slider may travel each way", "m")],
            Annotated[float, number(0, 1e4, "How far the slider may travel along its axis", "m")],
        ]
        | None
    ) = None
    friction: Friction = 0.0
    motor_speed: Annotated[float, number(-500, 500, "The speed that the motor aims for", "m/s")] = 0.0
    motor_strength: Strength = 0.0


class Cone(_Joint, frozen=True, kw_only=True, tag="cone"):
    """A ball joint whose axis may swing only so far from where it is now. It twists freely."""

    axis: Axis = (0.0, -1.0, 0.0)
    swing_degrees: Annotated[
        float, number(0, 180, "How far the axis may swing from where it starts", "°")
    ] = 30.0


JointSettings: TypeAlias = Weld | BallJoint | Distance | Hinge | Slider | Cone


def describe_joint(settings: JointSettings, to_world: bool) -> native.JointDesc:
    """An anchor that the settings leave out is left at zero, to be put at its body when the joint is made."""
    if not isinstance(settings, _Joint):
        raise BadValueError(f"expected a joint such as Hinge or Weld, not {printable(repr(settings))[:80]}")
    settings = checked(settings, type(settings))
    desc = native.JointDesc()
    desc.kind = native.JointKind[str(settings.__struct_config__.tag).upper()]
    desc.anchor = list(settings.anchor or ZERO)
    desc.collide = settings.collide
    if isinstance(settings, Hinge | Slider | Cone):
        desc.axis = list(direction(settings.axis, "a joint's axis"))
    if isinstance(settings, Hinge | Slider):
        unit = math.radians(1) if isinstance(settings, Hinge) else 1
        limits = settings.limits_degrees if isinstance(settings, Hinge) else settings.limits
        desc.limits = [limit * unit for limit in limits] if limits else None
        desc.friction = settings.friction
        desc.motor_speed = settings.motor_speed * unit
        desc.motor_strength = settings.motor_strength
    elif isinstance(settings, Cone):
        desc.swing = math.radians(settings.swing_degrees)
    elif isinstance(settings, Distance):
        if to_world and settings.other_anchor is None:
            raise BadValueError("a distance joint to the world has no far end; give it an other_anchor")
        if settings.limits and settings.limits[0] > settings.limits[1]:
            raise BadValueError(f"a distance joint's limits are {settings.limits}; put the smaller first")
        desc.other_anchor = list(settings.other_anchor or ZERO)
        desc.limits = list(settings.limits) if settings.limits else None
    return desc


class Joint(PhysicsHandle):
    """A joint in a `PhysicsWorld`. It lasts until it or one of its bodies is removed, even with no handle."""

    __slots__ = ()

    @property
    def bodies(self) -> tuple[Body, Body | None]:
        """The two bodies that are joined. The second is None for a joint to the world."""
        state = self._state()
        return Body(self._owner, state.body), Body(self._owner, state.other) if state.other else None

    @property
    def anchors(self) -> tuple[Vec3, Vec3]:
        """The points in the world at which the joint now holds each of its two bodies."""
        state = self._state()
        return as_vec3(state.anchor), as_vec3(state.other_anchor)

    @property
    def axis(self) -> Vec3:
        """The present direction of the joint's axis in the world, as a unit vector."""
        return as_vec3(self._state().axis)

    @property
    def value(self) -> float:
        """A hinge's angle in degrees, a slider's travel in metres, or else the metres between the anchors."""
        state = self._state()
        return math.degrees(state.value) if state.kind == native.JointKind.HINGE else state.value

    def set_motor(self, speed: float, strength: float) -> None:
        """Drives a hinge or a slider at a speed, with a limit on its torque or force.

        A hinge takes degrees a second and newton metres, and a slider m/s and newtons. A strength of zero
        lets the joint run free.
        """
        unit = math.radians(1) if self._state().kind == native.JointKind.HINGE else 1
        self._owner._native.set_motor(
            self._id, scalar(speed, "speed", -2700, 2700) * unit, scalar(strength, "strength", 0, _STRONGEST)
        )

    def _state(self) -> native.JointState:
        return self._owner._native.joint_state(self._id)
