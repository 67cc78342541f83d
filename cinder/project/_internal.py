"""What the other packages of `cinder` may use of this one, beyond its public names. Games must not."""

from cinder.project._asset_paths import Asset, assets_in
from cinder.project._assets import asset_file
from cinder.project._checks import check_entity, from_table, validated
from cinder.project._diff import Change, diff, patched
from cinder.project._document import CharacterBase, shared_settings
from cinder.project._fit import BodyType, Role
from cinder.project._index import differing_rows
from cinder.project._merge import merge
from cinder.project._model_source import BORROWED, ModelSource
from cinder.project._move import JUMP
from cinder.project._project import write_document

__all__ = [
    "BORROWED",
    "JUMP",
    "Asset",
    "BodyType",
    "Change",
    "CharacterBase",
    "ModelSource",
    "Role",
    "asset_file",
    "assets_in",
    "check_entity",
    "diff",
    "differing_rows",
    "from_table",
    "merge",
    "patched",
    "shared_settings",
    "validated",
    "write_document",
]
