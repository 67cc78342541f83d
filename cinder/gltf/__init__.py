"""Reads glTF 2.0 models: meshes, materials, skins, morph targets and clips."""

from cinder.gltf._cook import cook_model
from cinder.gltf._load import add_clips, load_model, skeleton_from_gltf
from cinder.gltf._model import MeshPart, Model, Pose, Surface, Texture
from cinder.gltf._report import ImportNote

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
