"""What the other packages of `cinder` may use of this one, beyond its public names. Games must not."""

from cinder.models._anatomy import anatomy_of, bone_map_of
from cinder.models._ankles import with_ankles
from cinder.models._bone_mesh import with_bone_mesh
from cinder.models._clip_files import ClipFile, read_clip_file
from cinder.models._companions import companion_files, proven_companions
from cinder.models._glb._clips import linear_keys
from cinder.models._model_builder import ModelBuilder
from cinder.models._motion import Motion
from cinder.models._upright import Axis, lying_axis
from cinder.models._vertex_bones import skin_middles, vertices_with_bones

__all__ = [
    "Axis",
    "ClipFile",
    "ModelBuilder",
    "Motion",
    "anatomy_of",
    "bone_map_of",
    "companion_files",
    "linear_keys",
    "lying_axis",
    "proven_companions",
    "read_clip_file",
    "skin_middles",
    "vertices_with_bones",
    "with_ankles",
    "with_bone_mesh",
]
