"""Reads glTF 2.0 models: meshes, skins, morph targets and clips."""

from cinder.gltf._load import load_model
from cinder.gltf._model import MeshPart, Model, Pose, Surface

__all__ = ["MeshPart", "Model", "Pose", "Surface", "load_model"]
