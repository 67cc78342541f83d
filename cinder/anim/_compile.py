"""Turns an authored graph into the flat, indexed form that the native animators run."""

import math
from collections.abc import Iterable

from cinder._errors import BadValueError, quoted, suggest
from cinder._native import anim as native
from cinder._schema import checked
from cinder.anim._graph import AnimatorGraph, Leaf, State, Transition, Tree
from cinder.anim._rig import Rig

_DEEPEST_TREE = 64


def _indices(names: Iterable[str], noun: str) -> dict[str, int]:
    indices: dict[str, int] = {}
    for name in names:
        if name in indices:
            raise BadValueError(f"there are two of the {noun} {quoted(name)}; rename one.")
        indices[name] = len(indices)
    return indices


def _find(name: str, indices: dict[str, int], noun: str) -> int:
    if name not in indices:
        raise BadValueError(f"there is no {noun} {quoted(name)}. {suggest(name, indices)}")
    return indices[name]


class CompiledGraph:
    def __init__(self, rig: Rig, graph: AnimatorGraph) -> None:
        self.rig = rig
        self.graph = graph = checked(graph, AnimatorGraph)
        self.parameters = _indices((parameter.name for parameter in graph.parameters), "parameter")
        self.states = _indices((state.id for state in graph.states), "state")
        self.event_names = [event.name for state in graph.states for event in state.events]
        self.node_paths: list[tuple[str, tuple[int, ...]]] = []
        """Each native node's state, and the authored child indices that lead to it."""
        self._nodes: list[native.Node] = []
        self._clips: list[int] = []
        states = [self._state(state) for state in graph.states]
        self.native = native.Graph(
            rig._native,
            [rig._cook(clip) for clip in self._clips],
            [parameter.default for parameter in graph.parameters],
            self._nodes,
            states,
            [native.Event(i, event.phase) for i, state in enumerate(graph.states) for event in state.events],
            [self._transition(transition) for transition in graph.transitions],
        )

    def parameter(self, name: str) -> int:
        return _find(name, self.parameters, "parameter")

    def state(self, id: str) -> int:
        return _find(id, self.states, "state")

    def _state(self, state: State) -> native.State:
        try:
            root = self._reserve(state.id, [()])
            self._fill(root, state.tree)
            matched = -1 if state.match_ground_speed is None else self.parameter(state.match_ground_speed)
        except BadValueError as error:
            raise BadValueError(f"state {quoted(state.id)}: {error}") from None
        return native.State(root=root, loop=state.loop, speed=state.speed, match_parameter=matched)

    def _reserve(self, state: str, paths: list[tuple[int, ...]]) -> int:
        first = len(self._nodes)
        self._nodes += [native.Node() for _ in paths]
        self.node_paths += [(state, path) for path in paths]
        return first

    def _fill(self, index: int, tree: Tree) -> None:
        node = self._nodes[index]
        node.threshold = tree.threshold
        if isinstance(tree, Leaf):
            node.clip = len(self._clips)
            node.ground_speed = tree.ground_speed
            self._clips.append(self.rig.clip_index(tree.clip))
            return
        state, path = self.node_paths[index]
        if len(path) == _DEEPEST_TREE:
            raise BadValueError(f"its tree is over {_DEEPEST_TREE} deep; flatten it.")
        order = sorted(range(len(tree.children)), key=lambda child: tree.children[child].threshold)
        node.parameter = self.parameter(tree.parameter)
        node.first_child = self._reserve(state, [(*path, child) for child in order])
        node.child_count = len(order)
        for offset, child in enumerate(order):
            self._fill(node.first_child + offset, tree.children[child])

    def _transition(self, transition: Transition) -> native.Transition:
        try:
            conditions = [
                native.Condition(
                    self.parameter(condition.parameter),
                    above=-math.inf if condition.above is None else condition.above,
                    below=math.inf if condition.below is None else condition.below,
                )
                for condition in transition.conditions
            ]
            source = -1 if transition.source is None else self.state(transition.source)
            target = self.state(transition.target)
        except BadValueError as error:
            raise BadValueError(f"transition to {quoted(transition.target)}: {error}") from None
        return native.Transition(source, target, transition.duration, transition.exit_phase, conditions)
