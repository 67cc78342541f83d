"""The node tree of a glTF scene."""

import math
from collections.abc import Sequence

import numpy as np

from cinder._errors import BadValueError
from cinder._maths import IDENTITY, quat_from_matrix
from cinder.anim._internal import LARGEST_NUMBER, model_space
from cinder.models._gltf._json import Document, Node, item
from cinder.models._limits import MOST_NODES, require_within
from cinder.models._report import Report, named


class NodeTree:
    """The nodes of the default scene and any joints that lie outside it, parents first."""

    def __init__(self, document: Document, report: Report) -> None:
        nodes = document.nodes
        require_within(len(nodes), MOST_NODES, "nodes")
        parent_of: dict[int, int] = {}
        for index, node in enumerate(nodes):
            for child in node.children:
                item(nodes, child, "node")
                if parent_of.setdefault(child, index) != index:
                    raise BadValueError(f"node {child} has two parents")
        roots = [index for index in range(len(nodes)) if index not in parent_of]
        everything = _descend(nodes, roots)
        if len(everything) < len(nodes):
            raise BadValueError(
                f"node {min(set(range(len(nodes))) - set(everything))} hangs from a cycle of nodes"
            )

        shown = item(document.scenes, document.scene, "scene").nodes if document.scenes else roots
        self.shown = _descend(nodes, shown or roots)
        for index, scene in enumerate(document.scenes):
            if index != document.scene:
                report.ignored(f"The scene {named(scene.name, index)}: only the default scene is read.")
        needed = set(self.shown)
        for skin in document.skins:
            item(nodes, max(skin.joints), "node")
            needed.update(skin.joints)
        for index in reversed(everything):
            if index in needed and index in parent_of:
                needed.add(parent_of[index])

        self.order = [index for index in everything if index in needed]
        self.bone_of = {node: bone for bone, node in enumerate(self.order)}
        self.parents = [self.bone_of[parent_of[node]] if node in parent_of else -1 for node in self.order]
        self.rest = np.array([_local_pose(nodes[i], i, report) for i in self.order]).reshape(-1, 10)
        self.world = model_space(self.parents, self.rest)
        if not (sound := np.abs(self.world).max(axis=(1, 2)) <= LARGEST_NUMBER).all():
            raise BadValueError(
                f"node {self.order[sound.argmin()]} is too large or too far away to be placed"
            )


def _descend(nodes: list[Node], roots: list[int]) -> list[int]:
    """The nodes under these roots, depth first.

    It does not recurse: a rope can be thousands of joints deep.
    """
    order: dict[int, None] = {}
    waiting = roots[::-1]
    while waiting:
        index = waiting.pop()
        if index not in order:
            order[index] = None
            waiting += item(nodes, index, "node").children[::-1]
    return list(order)


def _local_pose(node: Node, index: int, report: Report) -> Sequence[float]:
    if node.matrix is None:
        length = math.hypot(*node.rotation)
        if abs(length - 1) > 1e-3:
            report.corrected(
                "Rotations that were not unit quaternions were normalised", named(node.name, index)
            )
        rotation = [each / length for each in node.rotation] if length > 1e-12 else IDENTITY
        return [*node.translation, *rotation, *node.scale]
    matrix = np.array(node.matrix).reshape(4, 4).T
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    axes = matrix[:3, :3] / np.where(scale == 0, 1, scale)
    if (scale == 0).sum() == 1:  # a flattened node's other two axes still say how it is turned
        flat = int(scale.argmin())
        axes[:, flat] = np.cross(axes[:, flat - 2], axes[:, flat - 1])
    if np.linalg.det(axes) < 0:
        scale[0] *= -1
        axes[:, 0] *= -1
    if np.abs(np.triu(axes.T @ axes, 1)).max() > 1e-3:
        report.corrected("Shear, which glTF forbids, was taken out of matrices", named(node.name, index))
    return [*matrix[:3, 3], *quat_from_matrix(axes), *scale]
