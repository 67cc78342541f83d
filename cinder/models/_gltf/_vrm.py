"""Reads what VRM adds to glTF: which node is which bone of a humanoid, and toon materials."""

from typing import Any

from cinder._errors import quoted
from cinder.anim import Skeleton
from cinder.models._gltf._json import Document
from cinder.models._report import Report

HUMANOID_KEY = "cinder_humanoid"
"""The key in `extras` under which a GLB converted from a VRM keeps its humanoid bone map."""
# VRM 1.0 renamed the thumb's three bones.
_OLD_THUMBS = {
    f"{side}Thumb{old}": f"{side}Thumb{new}"
    for side in ("left", "right")
    for old, new in (("Proximal", "Metacarpal"), ("Intermediate", "Proximal"))
}


def read_humanoid(document: Document, skeleton: Skeleton, report: Report) -> dict[str, int]:
    """The node of each humanoid bone, by its VRM 1.0 name. It is empty if the file states none."""
    stated = _stated_bones(document)
    if any(name.endswith("ThumbIntermediate") for name in stated) or _is_old(document.extensions):
        stated = {_OLD_THUMBS.get(name, name): node for name, node in stated.items()}
    nodes, humanoid = set(skeleton.nodes), {}
    for name, node in stated.items():
        if type(node) is int and node in nodes:
            humanoid[name] = node
        elif node not in (None, -1):  # both mean that the model has no such bone
            report.ignored("Humanoid bones that name no node of the scene", quoted(name))
    return humanoid


def old_toon_materials(document: Document) -> set[int]:
    """The materials that VRM 0.x shades with MToon, or not at all. Early exporters say so only here."""
    listed = at(document.extensions, "VRM", "materialProperties")
    shaders = [at(each, "shader") for each in listed] if isinstance(listed, list) else []
    return {index for index, shader in enumerate(shaders) if str(shader).startswith("VRM/")}


def without_unset(value: Any) -> Any:
    """Removes two faults of early VRM 0.x exporters: -1 for an unset index, and extras in a morph target."""
    if isinstance(value, list):
        return [without_unset(each) for each in value]
    if not isinstance(value, dict):
        return value
    return {
        key: without_unset(each)
        for key, each in value.items()
        if -1 not in (each, at(each, "index"))
        and key != "extra"
        and (key != "extras" or "POSITION" not in value)
    }


def _is_old(extensions: Any) -> bool:
    return at(extensions, "VRM") is not None and at(extensions, "VRMC_vrm") is None


def _stated_bones(document: Document) -> dict[str, Any]:
    for name in ("VRMC_vrm", "VRMC_vrm_animation", "VRM"):
        bones = at(document.extensions, name, "humanoid", "humanBones")
        if isinstance(bones, dict):
            return {bone: at(entry, "node") for bone, entry in bones.items()}
        if isinstance(bones, list):
            return {bone: at(entry, "node") for entry in bones if isinstance(bone := at(entry, "bone"), str)}
    kept = at(document.extras, HUMANOID_KEY)
    return kept if isinstance(kept, dict) else {}


def at(table: Any, *keys: str) -> Any:
    """The value at a path of keys, or None if it is absent. A broken extension must not refuse the model."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table
