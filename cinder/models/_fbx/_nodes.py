"""The node tree of an FBX file."""

import re
from collections.abc import Iterable

import numpy as np

from cinder._errors import BadValueError
from cinder._maths import unit_rotations
from cinder._native import fbx as native
from cinder.anim._internal import LARGEST_NUMBER, model_space
from cinder.models._fbx._curves import SCALE, AnimStack
from cinder.models._report import Report, named

_UNSCALED = 1e-4
_COLLIDER = re.compile(r"(UCX|UBX|USP|UCP)_")  # Unreal's names for collision shapes


class NodeTree:
    """The nodes in depth-first order. A node's number is its place in that order; its ID is ufbx's index."""

    def __init__(self, nodes: list[native.Node], stacks: Iterable[AnimStack]) -> None:
        idle = _idle_helpers(nodes, stacks)
        children: list[list[int]] = [[] for _ in nodes]
        for id, node in enumerate(nodes[1:], 1):
            children[node.parent].append(id)
        self.nodes: list[native.Node] = []
        self.parents: list[int] = []
        self.number_of = {0: -1}
        """Each node's number, by ID. A node that was left out has its parent's number."""
        self.left_out = {0, *idle}
        self._lesser_lods: set[int] = set()
        waiting = children[0][::-1]
        while waiting:
            node = nodes[id := waiting.pop()]
            waiting += children[id][::-1]
            parent = self.number_of[id] = self.number_of[node.parent]
            if id not in idle:
                self.number_of[id] = len(self.nodes)
                if parent in self._lesser_lods or (
                    nodes[node.parent].is_lod_group and id != children[node.parent][0]
                ):
                    self._lesser_lods.add(len(self.nodes))
                self.nodes.append(node)
                self.parents.append(parent)
        self.rest = np.array([node.rest for node in self.nodes]).reshape(-1, 10)
        self.world = model_space(self.parents, self.rest)
        sizes = np.maximum(np.abs(self.world).max(axis=(1, 2)), np.abs(self.rest).max(axis=1))
        if not (sound := sizes <= LARGEST_NUMBER).all():
            bad = int(sound.argmin())
            raise BadValueError(f"the node {self.label(bad)} is too large or too far away to be placed")
        self.rest[:, 3:7] = unit_rotations(self.rest[:, 3:7])

    def label(self, number: int) -> str:
        return named(self.nodes[number].name, number)

    def drawn(self, report: Report) -> list[int]:
        """The nodes whose meshes are drawn: not hidden ones, lower levels of detail or collision shapes."""
        kept = [number for number, node in enumerate(self.nodes) if node.mesh >= 0]
        for text, spare in (
            ("Meshes that the file hides", {each for each in kept if not self.nodes[each].visible}),
            ("Lower levels of detail", self._lesser_lods),
            ("Collision shapes", {each for each in kept if _COLLIDER.match(self.nodes[each].name)}),
        ):
            if others := [each for each in kept if each not in spare]:  # never drop every mesh
                if dropped := [self.label(each) for each in kept if each in spare]:
                    report.ignored(text, *dropped)
                kept = others
        return kept


def _idle_helpers(nodes: list[native.Node], stacks: Iterable[AnimStack]) -> set[int]:
    """The IDs of the scale helpers that do nothing.

    ufbx gives a bone a nameless helper child if its scale has keys, but most such keys are 1, give or take
    noise.
    """
    idle = {
        id
        for id, node in enumerate(nodes)
        if node.is_scale_helper and node.mesh < 0 and np.abs(np.subtract(node.rest[7:], 1)).max() < _UNSCALED
    }
    for stack in stacks if idle else ():
        for curve in stack.curves:
            if curve.path == SCALE and curve.target in idle and np.abs(curve.values - 1).max() >= _UNSCALED:
                idle.remove(curve.target)
    return idle
