"""What the other packages of `cinder` may use of this one, beyond its public names. Games must not."""

from typing import Any

from cinder._ledger import label
from cinder._maths import Float32s
from cinder._native import physics as native
from cinder.physics._bodies import describe_body
from cinder.physics._joints import describe_joint
from cinder.physics._layers import LayerConfig, character_layer, collision_masks
from cinder.physics._results import StepEvents
from cinder.physics._shapes import Shape, compile_shape, shape_triangles
from cinder.physics._world import PhysicsWorld

__all__ = [
    "character_layer",
    "check_body",
    "collision_masks",
    "contact_speeds",
    "describe_joint",
    "drop_unused_layers",
    "native_world",
    "shape_triangles",
]


def native_world(world: PhysicsWorld) -> native.World:
    """The compiled world, whose calls take many characters at once."""
    return world._native


def check_body(world: PhysicsWorld, shape: Shape, settings: dict[str, Any]) -> None:
    """Raises if no body could have this shape and these settings. It changes nothing."""
    world._native.check_body(describe_body(compile_shape(shape), settings, world.layers), label("body"))


def drop_unused_layers(world: PhysicsWorld, layers: LayerConfig) -> None:
    """Goes back to a shorter list of layers. The caller must know that nothing is in the others."""
    world._use_layers(layers)


def contact_speeds(events: StepEvents) -> Float32s:
    """The closing speed of each contact in `events.begun`, without building the contacts."""
    return events._events.speeds
