"""A skeleton, and the skins that hang on it."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from cinder._maths import Floats


class Skin(Struct, frozen=True, eq=False):
    """The bones that deform a mesh, with their inverse bind matrices.

    A joint's palette matrix is `to_mesh` x its bone in model space x its inverse bind matrix.
    """

    bones: tuple[int, ...]
    inverse_binds: Floats
    to_mesh: Floats


class Skeleton(Struct, frozen=True, eq=False):
    """A hierarchy of bones with their rest pose, skins and morph weights.

    Parents come before their children.
    """

    names: tuple[str, ...]
    nodes: tuple[int, ...]
    """The number by which clips address each bone: its glTF node index."""
    parents: tuple[int, ...]
    """The index of each bone's parent, or -1 for a root."""
    rest: Floats
    """The rest pose, as a row for each bone: translation, rotation and scale, relative to its parent."""
    skins: tuple[Skin, ...] = ()
    morphs: Mapping[int, tuple[float, ...]] = {}
    """The rest weights of each node that has morph targets."""

    def find(self, bone: str | int) -> int | None:
        """The index of the first bone with this name, or of the one with this glTF node index."""
        known: tuple[object, ...] = self.names if isinstance(bone, str) else self.nodes
        return known.index(bone) if bone in known else None

    def morph_ranges(self) -> dict[int, slice]:
        """The slice of a pose's morph weights that belongs to each node."""
        ends = np.cumsum([len(weights) for weights in self.morphs.values()]).tolist()
        return {
            node: slice(end - len(weights), end)
            for (node, weights), end in zip(self.morphs.items(), ends, strict=True)
        }

    def hierarchy(self) -> dict[int, tuple[str, int]]:
        """Each node's name and its parent's node (-1 for a root), keyed by node, with parents first."""
        return {
            node: (name, self.nodes[parent] if parent >= 0 else -1)
            for node, name, parent in zip(self.nodes, self.names, self.parents, strict=True)
        }
