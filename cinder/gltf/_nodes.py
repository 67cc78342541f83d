"""The node tree of a glTF scene."""

import numpy as np

from cinder._errors import BadValueError
from cinder._maths import Floats, compose
from cinder.gltf._json import Document, Node, item


class NodeTree:
    """The nodes of the default scene and any joints outside it, parents first."""

    def __init__(self, document: Document) -> None:
        nodes = document.nodes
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
        self.shown = _descend(nodes, shown)
        needed = set(self.shown)
        for index in self.shown:
            if (skin := nodes[index].skin) is not None:
                joints = item(document.skins, skin, "skin").joints
                item(nodes, max(joints), "node")
                needed.update(joints)
        for index in reversed(everything):
            if index in needed and index in parent_of:
                needed.add(parent_of[index])

        self.order = [index for index in everything if index in needed]
        self.bone_of = {node: bone for bone, node in enumerate(self.order)}
        self.parents = [self.bone_of[parent_of[node]] if node in parent_of else -1 for node in self.order]
        self.rest = np.array([_local_pose(nodes[node]) for node in self.order]).reshape(-1, 10)
        if not np.abs(self.rest).max(initial=0) < 1e30:
            raise BadValueError("a node's transform is too large to be a number")
        lengths = np.linalg.norm(self.rest[:, 3:7], axis=1, keepdims=True)
        self.world = compose(
            self.rest[:, :3], self.rest[:, 3:7] / np.maximum(lengths, 1e-12), self.rest[:, 7:]
        )
        for bone, parent in enumerate(self.parents):
            if parent >= 0:
                self.world[bone] = self.world[parent] @ self.world[bone]


def _descend(nodes: list[Node], roots: list[int]) -> list[int]:
    """Depth first, without recursion: a rope's chain of joints can be thousands deep."""
    order: dict[int, None] = {}
    waiting = roots[::-1]
    while waiting:
        index = waiting.pop()
        if index not in order:
            order[index] = None
            waiting += item(nodes, index, "node").children[::-1]
    return list(order)


def _local_pose(node: Node) -> Floats:
    if node.matrix is None:
        return np.array([*node.translation, *node.rotation, *node.scale], float)
    matrix = np.array(node.matrix).reshape(4, 4).T
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    if np.linalg.det(matrix[:3, :3]) < 0:
        scale[0] *= -1
    return np.concatenate(
        [matrix[:3, 3], _quaternion(matrix[:3, :3] / np.where(scale == 0, 1, scale)), scale]
    )


def _quaternion(m: Floats) -> Floats:
    # Each row is the quaternion times one of its own components; the largest is the best conditioned.
    products = np.array(
        [
            [1 + m[0, 0] - m[1, 1] - m[2, 2], m[0, 1] + m[1, 0], m[0, 2] + m[2, 0], m[2, 1] - m[1, 2]],
            [m[0, 1] + m[1, 0], 1 - m[0, 0] + m[1, 1] - m[2, 2], m[1, 2] + m[2, 1], m[0, 2] - m[2, 0]],
            [m[0, 2] + m[2, 0], m[1, 2] + m[2, 1], 1 - m[0, 0] - m[1, 1] + m[2, 2], m[1, 0] - m[0, 1]],
            [m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1], 1 + m[0, 0] + m[1, 1] + m[2, 2]],
        ]
    )
    row = products[np.argmax(np.diag(products))]
    return np.asarray(row / np.linalg.norm(row))
