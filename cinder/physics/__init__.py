"""Rigid bodies, joints, queries and a character controller, on Jolt."""

from cinder.physics._bodies import Body, BodyGroup, BodySettings, Motion
from cinder.physics._characters import CharacterController, CharacterSettings, CharacterState, Ground
from cinder.physics._joints import BallJoint, Cone, Distance, Hinge, Joint, JointSettings, Slider, Weld
from cinder.physics._layers import LayerConfig
from cinder.physics._ragdolls import Ragdoll, RagdollPart
from cinder.physics._results import Contact, Hit, Overflows, RayHits, StepEvents
from cinder.physics._shapes import (
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    HeightField,
    Part,
    Shape,
    Sphere,
    TriangleMesh,
)
from cinder.physics._world import PhysicsSnapshot, PhysicsWorld, QueryFilter

__all__ = [
    "BallJoint",
    "Body",
    "BodyGroup",
    "BodySettings",
    "Box",
    "Capsule",
    "CharacterController",
    "CharacterSettings",
    "CharacterState",
    "Compound",
    "Cone",
    "Contact",
    "ConvexHull",
    "Cylinder",
    "Distance",
    "Ground",
    "HeightField",
    "Hinge",
    "Hit",
    "Joint",
    "JointSettings",
    "LayerConfig",
    "Motion",
    "Overflows",
    "Part",
    "PhysicsSnapshot",
    "PhysicsWorld",
    "QueryFilter",
    "Ragdoll",
    "RagdollPart",
    "RayHits",
    "Shape",
    "Slider",
    "Sphere",
    "StepEvents",
    "TriangleMesh",
    "Weld",
]
