"""A skeleton, and the skins that hang on it."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from cinder._maths import Floats


class Skin(Struct, frozen=True, eq=False):
    """Its palette is `to_mesh` x each joint's bone in model space x that joint's inverse bind matrix."""

    bones: tuple[int, ...]
    inverse_binds: Floats
    to_mesh: Floats


class Skeleton(Struct, frozen=True, eq=False):
    """Bones, parents first."""

    names: tuple[str, ...]
    nodes: tuple[int, ...]
    """The number by which clips address each bone: its glTF node index."""
    parents: tuple[int, ...]
    """Indices of bones; -1 for a root."""
    rest: Floats
    """A row a bone: translation, rotation and scale."""
    skins: tuple[Skin, ...] = ()
    morphs: Mapping[int, tuple[float, ...]] = {}
    """The rest weights of each node that has morph targets."""

    def find(self, bone: str | int) -> int | None:
        """The index of the first bone with this name, or of the one with this glTF node index."""
        known: tuple[object, ...] = self.names if isinstance(bone, str) else self.nodes
        return known.index(bone) if bone in known else None

    def morph_ranges(self) -> dict[int, slice]:
        """Where each node's weights lie among a pose's."""
        ends = np.cumsum([len(weights) for weights in self.morphs.values()]).tolist()
        return {
            node: slice(end - len(weights), end)
            for (node, weights), end in zip(self.morphs.items(), ends, strict=True)
        }

    def hierarchy(self) -> dict[int, tuple[str, int]]:
        """By node, parents first: its name, and its parent's node or -1."""
        return {
            node: (name, self.nodes[parent] if parent >= 0 else -1)
            for node, name, parent in zip(self.nodes, self.names, self.parents, strict=True)
        }
