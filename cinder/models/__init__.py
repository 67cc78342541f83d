"""Loads glTF, VRM, FBX and BVH files, and saves GLB: meshes, materials, skins, morph targets and clips."""

from cinder.models._companions import model_files
from cinder.models._cook import cook_model
from cinder.models._formats import MODEL_SUFFIXES
from cinder.models._glb._save import save_model
from cinder.models._load import load_model, skeleton_from_gltf
from cinder.models._model import MeshPart, Model, Pose, Surface, Texture
from cinder.models._model_builder import add_clips
from cinder.models._report import ImportNote

__all__ = [
    "MODEL_SUFFIXES",
    "ImportNote",
    "MeshPart",
    "Model",
    "Pose",
    "Surface",
    "Texture",
    "add_clips",
    "cook_model",
    "load_model",
    "model_files",
    "save_model",
    "skeleton_from_gltf",
]
