"""Binds a clip that was made for one file's nodes to another's, by name."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from cinder.anim._clips import Clip
from cinder.anim._skeleton import Skeleton

_Hierarchy = Mapping[int, tuple[str, int]]


def bind_clip(clip: Clip, skeleton: Skeleton) -> tuple[Clip, tuple[str, ...]]:
    """Renumbers a clip's channels to drive a skeleton's bones of the same names.

    It returns the new clip, and the names of the nodes that found no bone. A clip with no `hierarchy` is
    taken to be numbered as the skeleton is.
    """
    hierarchy = skeleton.hierarchy()
    source = clip.hierarchy or hierarchy
    matches = match_nodes(source, hierarchy)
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
    """A name without its namespace, its case or its separators: `mixamorig1:Left_Arm` is `leftarm`."""
    bare = re.sub(r"^.*[:|]|^mixamorig\d*", "", name.casefold())
    return "".join(filter(str.isalnum, bare)) or name


def match_nodes(source: _Hierarchy, target: _Hierarchy) -> dict[int, int]:
    """The target's node for each of the source's that has one, trying the surest evidence first.

    No target node is used twice.
    """
    matches = {node: node for node, place in source.items() if target.get(node) == place}
    for spelling in (str, _normalised):
        bones = _by_name(target, matches.values(), spelling)
        for name, nodes in _by_name(source, matches, spelling).items():
            if name and len(nodes) == 1 == len(bones.get(name, ())):
                matches[nodes[0]] = bones[name][0]

    # What is left is unnamed or shares its name, and is told apart by its parent.
    taken = set(matches.values())
    queues: dict[object, deque[int]] = defaultdict(deque)
    for bone, (name, parent) in target.items():
        queues[_normalised(name)].append(bone)
        queues[_normalised(name), parent].append(bone)

    def first_free(key: object) -> int | None:
        queue = queues[key]
        while queue and queue[0] in taken:
            queue.popleft()
        return queue[0] if queue else None

    for needs_parent in (True, False):
        for node, (name, parent) in source.items():
            if node in matches:
                continue
            found = first_free((_normalised(name), matches.get(parent) if parent >= 0 else -1))
            if found is None and name and not needs_parent:
                found = first_free(_normalised(name))
            if found is not None:
                matches[node] = found
                taken.add(found)
    return matches


def _by_name(nodes: _Hierarchy, taken: Iterable[int], spelling: Callable[[str], str]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    skipped = set(taken)
    for node, (name, _) in nodes.items():
        if node not in skipped:
            groups.setdefault(spelling(name), []).append(node)
    return groups
