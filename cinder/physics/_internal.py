"""What the other packages of `cinder` may use of this one, beyond its public names. Games must not."""

from cinder._maths import Float32s
from cinder._native import physics as native
from cinder.physics._characters import STATE_RECORD, state_at
from cinder.physics._layers import LayerConfig, character_layer, collision_masks, layer_index
from cinder.physics._plans import Planner
from cinder.physics._results import StepEvents
from cinder.physics._shapes import mesh_of_arrays, shape_triangles
from cinder.physics._world import PhysicsWorld

__all__ = [
    "STATE_RECORD",
    "Planner",
    "character_layer",
    "collision_masks",
    "contact_speeds",
    "layer_index",
    "mesh_of_arrays",
    "native_world",
    "replace_layers",
    "shape_triangles",
    "state_at",
]


def native_world(world: PhysicsWorld) -> native.World:
    """The compiled world, whose calls take many characters at once."""
    return world._native


def replace_layers(world: PhysicsWorld, layers: LayerConfig) -> None:
    """Sets the layers, even to fewer. The caller must know that nothing stays in one that goes."""
    world._use_layers(layers)


def contact_speeds(events: StepEvents) -> Float32s:
    """The closing speed of each contact in `events.begun`, without building the contacts."""
    return events._events.speeds
