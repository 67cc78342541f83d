"""A joint as one of Godot's joint nodes."""

import math

import numpy as np

from cinder._maths import IDENTITY, ZERO, Floats, compose, swing, unit
from cinder.export._godot._text import Properties, transform
from cinder.physics import BallJoint, Cone, Hinge, JointSettings, Slider, Weld
from cinder.sim import TICK

_X, _Z = np.array([1.0, 0, 0]), np.array([0, 0, 1.0])


def joint_node(joint: JointSettings) -> tuple[str, Properties] | None:
    """The class and properties of a child of the body, or None if Godot has no such joint.

    The body is its second node, and the other body or the world is its first.
    """
    kind, own = "Generic6DOFJoint3D", Properties()  # with every axis locked, by default
    match joint:
        case Weld():
            frame = _frame(joint, _X, _X)
        case BallJoint():
            kind, frame = "PinJoint3D", _frame(joint, _X, _X)
        case Cone():
            kind, frame = "ConeTwistJoint3D", _frame(joint, _X, joint.axis)
            own = {"swing_span": math.radians(joint.swing_degrees), "twist_span": math.pi}
        case Hinge():
            # Godot measures a hinge's angle clockwise.
            kind, frame = "HingeJoint3D", _frame(joint, -_Z, joint.axis)
            if joint.limits_degrees:
                lower, upper = map(math.radians, joint.limits_degrees)
                own = {
                    "angular_limit/enable": True,
                    "angular_limit/upper": upper,
                    "angular_limit/lower": lower,
                }
            if strength := joint.motor_strength or joint.friction:
                own |= {"motor/enable": True, "motor/max_impulse": strength * TICK}
                own["motor/target_velocity"] = math.radians(_aim(joint))
        case Slider():
            frame = _frame(joint, _X, joint.axis)
            own = {"linear_limit_x/enabled": bool(joint.limits)}
            if joint.limits:
                own |= {
                    "linear_limit_x/lower_distance": joint.limits[0],
                    "linear_limit_x/upper_distance": joint.limits[1],
                }
            if strength := joint.motor_strength or joint.friction:
                own |= {"linear_motor_x/enabled": True, "linear_motor_x/force_limit": strength}
                own["linear_motor_x/target_velocity"] = _aim(joint)
        case _:
            return None
    return kind, {"transform": transform(frame), "exclude_nodes_from_collision": not joint.collide, **own}


def _aim(joint: Hinge | Slider) -> float:
    """Godot's joints have no friction. A motor that aims to stand still does the same."""
    return float(joint.motor_speed if joint.motor_strength else 0)


def _frame(joint: JointSettings, godots_axis: Floats, axis: object) -> Floats:
    frame = compose(joint.anchor or ZERO, IDENTITY)
    frame[:3, :3] = swing(godots_axis, unit(np.array(axis, float)))
    return frame
