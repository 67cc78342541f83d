"""The authored document: its schema, its files, and edits to it."""

from cinder._schema import FieldInfo, describe_fields
from cinder.project._assets import relinked
from cinder.project._bone_attachment import BoneAttachment
from cinder.project._crowd import CrowdSettings
from cinder.project._document import (
    AudioSettings,
    CameraSettings,
    CharacterDesign,
    Document,
    PhysicsSettings,
    Player,
    RagdollDesign,
)
from cinder.project._edit import History, get_value, set_value
from cinder.project._entity import Attachment, Character, Entity, Mover, PlacedModel
from cinder.project._fit import BorrowedClips, ClipSource, Correction, Fit, FittedClip, Guess, MatchedClip
from cinder.project._index import SceneIndex
from cinder.project._limits import Limit
from cinder.project._merge import Clash, Merge, merge_documents
from cinder.project._move import HitVolume, Move, MoveWindow
from cinder.project._prefab import Prefab
from cinder.project._project import (
    Project,
    example_names,
    load_example,
    load_project,
    outside_files,
    save_project,
)
from cinder.project._secondary import Look, Reactions, Springs

__all__ = [
    "Attachment",
    "AudioSettings",
    "BoneAttachment",
    "BorrowedClips",
    "CameraSettings",
    "Character",
    "CharacterDesign",
    "Clash",
    "ClipSource",
    "Correction",
    "CrowdSettings",
    "Document",
    "Entity",
    "FieldInfo",
    "Fit",
    "FittedClip",
    "Guess",
    "History",
    "HitVolume",
    "Limit",
    "Look",
    "MatchedClip",
    "Merge",
    "Move",
    "MoveWindow",
    "Mover",
    "PhysicsSettings",
    "PlacedModel",
    "Player",
    "Prefab",
    "Project",
    "RagdollDesign",
    "Reactions",
    "SceneIndex",
    "Springs",
    "describe_fields",
    "example_names",
    "get_value",
    "load_example",
    "load_project",
    "merge_documents",
    "outside_files",
    "relinked",
    "save_project",
    "set_value",
]
