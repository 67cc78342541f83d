"""Binds a clip that was made for one file's nodes to another's, by name."""

import re
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from cinder.anim._clips import Clip
from cinder.anim._skeleton import Skeleton

_Hierarchy = Mapping[int, tuple[str, int]]


def bind_clip(clip: Clip, skeleton: Skeleton) -> tuple[Clip, tuple[str, ...]]:
    """The clip as it addresses this skeleton's nodes, and the names of the nodes that found no bone.

    A clip with no `hierarchy` is taken to be numbered as the skeleton is.
    """
    hierarchy = skeleton.hierarchy()
    source = clip.hierarchy or hierarchy
    matches = _match(source, hierarchy)
    channels, unbound = [], []
    for channel in clip.channels:
        node = matches.get(channel.node)
        if node is None or (
            channel.path == "weights" and channel.components != len(skeleton.morphs.get(node, ()))
        ):
            name = source.get(channel.node, ("", -1))[0] or f"node {channel.node}"
            unbound.append(name if node is None else f"the morphs of {name}")
        else:
            channels.append(replace(channel, node=node))
    return Clip(clip.name, tuple(channels), hierarchy), tuple(dict.fromkeys(unbound))


def _normalised(name: str) -> str:
    """Without its namespace, its case or its separators: `mixamorig1:Left_Arm` is `leftarm`."""
    bare = re.sub(r"^.*[:|]|^mixamorig\d*", "", name.casefold())
    return "".join(filter(str.isalnum, bare)) or name


def _match(source: _Hierarchy, target: _Hierarchy) -> dict[int, int]:
    """From the surest evidence to the least sure. No bone is given two nodes."""
    matches = {node: node for node, place in source.items() if target.get(node) == place}
    for spelling in (str, _normalised):
        bones = _by_name(target, matches.values(), spelling)
        for name, nodes in _by_name(source, matches, spelling).items():
            if name and len(nodes) == 1 == len(bones.get(name, ())):
                matches[nodes[0]] = bones[name][0]

    # What is left is unnamed or shares its name, and is told apart by its parent.
    bones = _by_name(target, matches.values(), _normalised)
    for needs_parent in (True, False):
        for node, (name, parent) in source.items():
            if node in matches:
                continue
            free = bones.get(_normalised(name), [])
            wanted = matches.get(parent) if parent >= 0 else -1
            found = next((bone for bone in free if target[bone][1] == wanted), None)
            if found is None and name and free and not needs_parent:
                found = free[0]
            if found is not None:
                matches[node] = found
                free.remove(found)
    return matches


def _by_name(nodes: _Hierarchy, taken: Iterable[int], spelling: Callable[[str], str]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    skipped = set(taken)
    for node, (name, _) in nodes.items():
        if node not in skipped:
            groups.setdefault(spelling(name), []).append(node)
    return groups
