"""Another name for the part of `cinder.models` that loads glTF. Its functions read every format."""

from cinder.models import (
    ImportNote,
    MeshPart,
    Model,
    Pose,
    Surface,
    Texture,
    add_clips,
    cook_model,
    load_model,
    skeleton_from_gltf,
)

__all__ = [
    "ImportNote",
    "MeshPart",
    "Model",
    "Pose",
    "Surface",
    "Texture",
    "add_clips",
    "cook_model",
    "load_model",
    "skeleton_from_gltf",
]
