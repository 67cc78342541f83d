"""What compiling decides about a graph, in a form that an export can hand to another engine."""

from msgspec import Struct

from cinder.anim._compile import CompiledGraph
from cinder.anim._cycles import _steps, footfall_phases
from cinder.anim._graph import AnimatorGraph, Layer, Leaf, State
from cinder.anim._recipes import Recipe
from cinder.anim._rig import Rig


class ResolvedLeaf(Struct, frozen=True):
    clip: int
    recipe: Recipe
    markers: tuple[tuple[float, float], ...]
    """Pairs of the state's cycles and the clip's phase, between which that phase is linear."""


class ResolvedGraph:
    def __init__(self, rig: Rig, graph: AnimatorGraph) -> None:
        self._compiled = compiled = CompiledGraph(rig, graph)
        nodes = zip(compiled.node_paths, compiled._nodes, strict=True)
        self._clips = {place: compiled._clips[node.clip] for place, node in nodes if node.clip >= 0}

    def is_synced(self, state: State) -> bool:
        return self._footfalls(state) is not None

    def leaf(self, state: State, path: tuple[int, ...], leaf: Leaf) -> ResolvedLeaf:
        """`path` is the indices of the children that lead to the leaf."""
        markers: tuple[tuple[float, float], ...] = ((0.0, 0.0), (1.0, 1.0))
        if leaf.hold is not None:
            markers = (0.0, leaf.hold), (1.0, leaf.hold)
        elif (footfalls := self._footfalls(state)) and (steps := _steps(leaf)):
            markers = tuple((index // 2 + footfalls[index % 2], step) for index, step in enumerate(steps))
        return ResolvedLeaf(*self._clips[state.id, path], markers)

    def mask(self, layer: Layer) -> tuple[list[int], list[int]]:
        """The bones that a layer moves, and the nodes whose morph targets it does."""
        ids, skeleton = {state.id for state in layer.states}, self._compiled.rig.skeleton
        mask = self._compiled._mask(layer, {clip for (id, _), (clip, _) in self._clips.items() if id in ids})
        bones, morphs = mask[: len(skeleton.parents)], mask[len(skeleton.parents) :]
        nodes = [node for node, span in skeleton.morph_ranges().items() if any(morphs[span])]
        return [bone for bone, weight in enumerate(bones) if weight], nodes

    def _footfalls(self, state: State) -> tuple[float, float] | None:
        return footfall_phases(state) if state.loop and self._compiled.graph.planting.sync else None
