"""Turns an authored graph into the flat, indexed form that the native animators run."""

import math
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder._errors import BadValueError, quoted, suggest
from cinder._native import anim as native
from cinder._schema import checked
from cinder.anim._check import check_graph
from cinder.anim._cycles import cycle_of, footfall_phases
from cinder.anim._graph import (
    AnimatorGraph,
    Blend1D,
    Event,
    Layer,
    Leaf,
    Leg,
    Parameter,
    State,
    Transition,
    Tree,
)
from cinder.anim._recipes import Extraction, Recipe, in_place, matched
from cinder.anim._rig import Rig

_KINDS = {"float": native.Kind.number, "bool": native.Kind.flag, "trigger": native.Kind.trigger}


def _indices(names: Iterable[str]) -> dict[str, int]:
    return {name: index for index, name in enumerate(dict.fromkeys(names))}


def _find(name: str, indices: dict[str, int], noun: str) -> int:
    if not isinstance(name, str) or name not in indices:
        raise BadValueError(f"there is no {noun} {quoted(name)}. {suggest(name, indices)}")
    return indices[name]


def index_map(old: dict[str, int], new: dict[str, int]) -> NDArray[np.int32]:
    """Each old name's new index, or -1. A new name in the place of one that is gone is taken for a rename."""
    fresh = {index for name, index in new.items() if name not in old} if len(old) == len(new) else set()
    return np.array([new.get(name, index if index in fresh else -1) for name, index in old.items()], np.int32)


def _parameter(parameter: Parameter) -> native.Parameter:
    initial = parameter.default if parameter.kind == "float" else parameter.default != 0
    expires = math.inf if parameter.expires is None else parameter.expires
    return native.Parameter(_KINDS[parameter.kind], float(initial), expires)


def _timeless(event: Event) -> Event:
    return replace(event, phase=0.0)


class CompiledGraph:
    """A graph that has been checked and flattened for one rig, with the index of each of its names."""

    def __init__(self, rig: Rig, graph: AnimatorGraph) -> None:
        self.rig = rig
        self.graph = graph = checked(graph, AnimatorGraph)
        for problem in check_graph(graph, rig):
            if problem.is_error:
                raise BadValueError(str(problem), place=problem.place)
        layers = graph.all_layers
        self.parameters = _indices(parameter.name for parameter in graph.parameters)
        self.states = _indices(state.id for layer in layers for state in layer.states)
        events = (_timeless(event) for layer in layers for state in layer.states for event in state.events)
        self.events = list(dict.fromkeys(events))
        """The distinct events, by their native index. Those that differ only in phase are one."""
        self.event_names = [event.name for event in self.events]
        self._event_indices = {event: index for index, event in enumerate(self.events)}
        self.node_paths: list[tuple[str, tuple[int, ...]]] = []
        """Each native node's state, and the authored child indices that lead to it."""
        self._nodes: list[native.Node] = []
        self._clips: list[tuple[int, Recipe]] = []
        self._cycles: list[native.Cycle] = []
        states, native_layers = [], []
        for index, layer in enumerate(layers):
            first_clip = len(self._clips)
            states += [self._state(state, layer, index) for state in layer.states]
            native_layers.append(self._layer(layer, {clip for clip, _ in self._clips[first_clip:]}))
        clips = [rig._cook(*each) for each in self._clips]
        parameters = [_parameter(parameter) for parameter in graph.parameters]
        how = graph.planting
        legs = [self._leg(leg) for leg in how.legs]
        planting = native.Planting(
            self._cycles,
            legs,
            how.match_rate,
            how.match_stride,
            how.lock,
            how.follow_ground,
            how.stepping,
            lag=how.stepping_strength,
            lean=how.lean * how.lean_strength,
            landing=how.landing * how.landing_strength,
        )
        self.native = native.Graph(
            rig._native, clips, parameters, self._nodes, states, native_layers, planting
        )

    def parameter(self, name: str) -> int:
        return _find(name, self.parameters, "parameter")

    def state(self, id: str) -> int:
        return _find(id, self.states, "state")

    def events_named(self, name: str) -> list[int]:
        _find(name, _indices(self.event_names), "event")
        return [index for index, each in enumerate(self.event_names) if each == name]

    def layer(self, name: str | None) -> int:
        names = {layer.name: index for index, layer in enumerate(self.graph.all_layers)}
        return 0 if name is None else _find(name, names, "layer")

    def _optional_parameter(self, name: str | None) -> int:
        return -1 if name is None else self.parameters[name]

    def _state(self, state: State, layer: Layer, layer_index: int) -> native.State:
        root = -1
        footfalls = footfall_phases(state) if state.loop and self.graph.planting.sync else None
        if state.tree:
            root = self._reserve(state.id, [()])
            self._fill(root, state.tree, self._recipe(state, layer), footfalls)
        in_order = sorted(state.events, key=lambda event: event.phase)
        events = [native.Event(self._event_indices[_timeless(event)], event.phase) for event in in_order]
        speed = self._optional_parameter(state.match_ground_speed)
        return native.State(
            layer_index,
            root,
            state.loop,
            state.speed,
            speed,
            events,
            bool(footfalls),
            state.root_motion,
            state.match_distance,
            state.warp_turn,
        )

    def _leg(self, leg: Leg) -> native.Leg:
        joints = (leg.thigh, leg.knee, leg.ankle, leg.ankle if leg.toe is None else leg.toe)
        thigh, knee, ankle, toe = (self.rig.skeleton.find(joint) or 0 for joint in joints)
        toe_height = leg.ankle_height if leg.toe is None else leg.toe_height
        return native.Leg(thigh, knee, ankle, toe, leg.ankle_height, toe_height, leg.sole or (0, 0, 0))

    def _root_bone(self) -> int | None:
        return None if self.graph.root_bone is None else self.rig.skeleton.find(self.graph.root_bone)

    def _recipe(self, state: State, layer: Layer) -> Recipe:
        if state.is_matched:
            return Recipe(matched(self._root_bone()))
        return Recipe(
            Extraction(self._root_bone(), state.root_yaw, state.keep_sway) if state.root_motion else None,
            layer.reference if layer.mode == "additive" else None,
            closed=state.loop and not state.root_motion,
        )

    def _reserve(self, state: str, paths: list[tuple[int, ...]]) -> int:
        first = len(self._nodes)
        self._nodes += [native.Node() for _ in paths]
        self.node_paths += [(state, path) for path in paths]
        return first

    def _fill(self, index: int, tree: Tree, recipe: Recipe, footfalls: tuple[float, float] | None) -> None:
        node = self._nodes[index]
        if isinstance(tree, Leaf):
            node.clip = len(self._clips)
            node.ground_speed = tree.ground_speed
            if cycle := cycle_of(tree, footfalls):
                node.cycle = len(self._cycles)
                self._cycles.append(cycle)
            if tree.in_place and not recipe.extraction:
                recipe = replace(recipe, extraction=in_place(self._root_bone()))
            recipe = replace(recipe, closed=recipe.closed and bool(tree.plants))
            self._clips.append((self.rig.clip_index(tree.clip), recipe))
            return
        if isinstance(tree, Blend1D):
            node.parameter_x = self.parameters[tree.parameter]
            points = [(child.threshold, 0.0) for child in tree.children]
        else:
            node.parameter_x, node.parameter_y = self.parameters[tree.x], self.parameters[tree.y]
            points = [child.point for child in tree.children]
        state, path = self.node_paths[index]
        order = sorted(range(len(points)), key=points.__getitem__)
        node.first_child = self._reserve(state, [(*path, child) for child in order])
        node.child_count = len(order)
        for place, child in enumerate(order, node.first_child):
            self._nodes[place].x, self._nodes[place].y = points[child]
            self._fill(place, tree.children[child], recipe, footfalls)

    def _layer(self, layer: Layer, clips: set[int]) -> native.Layer:
        by_priority = sorted(layer.transitions, key=lambda transition: -transition.priority)
        passed_over = {
            each.id for each in layer.states if each.is_matched and not self.graph.planting.matching
        }
        live = [each for each in by_priority if not (each.mute or each.target in passed_over)]
        return native.Layer(
            first_state=self.states[layer.states[0].id],
            transitions=[self._transition(transition) for transition in live],
            additive=layer.mode == "additive",
            weight=layer.weight,
            weight_parameter=self._optional_parameter(layer.weight_parameter),
            mask=self._mask(layer, clips),
        )

    def _mask(self, layer: Layer, clips: set[int]) -> list[float]:
        skeleton = self.rig.skeleton
        mask: list[float] = []
        for *bone, parent in zip(skeleton.names, skeleton.nodes, skeleton.parents, strict=True):
            inherited = mask[parent] if parent >= 0 else float(not layer.mask)
            is_out, is_in = (any(each in listed for each in bone) for listed in (layer.exclude, layer.mask))
            mask.append(0.0 if is_out else 1.0 if is_in else inherited)
        # Morphs hang on meshes, not on bones, so a layer takes those that its clips animate.
        morphed = {c.node for clip in clips for c in self.rig.clips[clip].channels if c.path == "weights"}
        return mask + [float(node in morphed) for node, weights in skeleton.morphs.items() for _ in weights]

    def _transition(self, transition: Transition) -> native.Transition:
        conditions = []
        for condition in transition.conditions:
            index = self.parameters[condition.parameter]
            conditions.append(native.Condition(index, *condition.limits(self.graph.parameters[index])))
        return native.Transition(
            source=-1 if transition.source is None else self.states[transition.source],
            target=self.states[transition.target],
            duration=transition.duration,
            exit_phase=transition.exit_phase,
            start_phase=transition.start_phase,
            conditions=conditions,
            inertial=transition.inertial and self.graph.planting.inertialise,
        )
