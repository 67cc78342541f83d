"""An animator's graph as two Godot resources: the AnimationTree's nodes, and the numbers that drive them."""

import hashlib
import math

import numpy as np

from cinder.anim import AnimatorGraph, Blend1D, Blend2D, Layer, Leaf, State, Transition
from cinder.anim._internal import ResolvedGraph
from cinder.export._godot._puppet import RESET, Puppet
from cinder.export._godot._text import Name, Properties, Resource, numbers, scripted, vector
from cinder.export._names import Names

_Tree = Leaf | Blend1D | Blend2D
_ON_TRAVEL = 1  # a transition's advance_mode
STRUCTURE = "metadata/structure"
"""Both resources have this hash of the tree's nodes. They work together only if it is the same."""


class GodotGraph:
    def __init__(self, graph: AnimatorGraph, puppet: Puppet) -> None:
        self._graph, self._puppet = graph, puppet
        self._resolved = ResolvedGraph(puppet.rig, graph)
        self._states, self._layers = Names("Start", "End"), Names("output")
        self._parameters = {each.name: each for each in graph.parameters}
        self._structure: list[object] = []
        layers = [self._layer(index, layer) for index, layer in enumerate(graph.all_layers)]
        self.structure = hashlib.sha256(repr(self._structure).encode()).hexdigest()[:16]
        self.numbers = self._numbers([each for each, _ in layers])
        self.tree = self._tree([each for _, each in layers])
        for resource in (self.numbers, self.tree):
            resource.properties[STRUCTURE] = self.structure

    def _numbers(self, layers: list[Resource]) -> Resource:
        parameters = self._graph.parameters
        return scripted(
            "animation/graph",
            defaults={
                Name(each.name): float(each.default if each.kind == "float" else each.default != 0)
                for each in parameters
            },
            flags=[Name(each.name) for each in parameters if each.kind == "bool"],
            triggers={
                Name(each.name): math.inf if each.expires is None else float(each.expires)
                for each in parameters
                if each.kind == "trigger"
            },
            layers=layers,
        )

    def _tree(self, machines: list[Resource]) -> Resource:
        nodes: Properties = {}
        connections: list[object] = []
        below = ""
        for index, (layer, machine) in enumerate(zip(self._graph.all_layers, machines, strict=True)):
            name = self._layer_name(index, layer)
            nodes |= _placed(f"nodes/{name}", machine, (260 * max(index - 1, 0), 180 * index))
            if index:
                kind = "AnimationNodeAdd2" if layer.mode == "additive" else "AnimationNodeBlend2"
                mix = Resource(kind, {"sync": True, "filter_enabled": True})
                nodes |= _placed(f"nodes/{name} mix", mix, (260 * index, 0))
                connections += [Name(f"{name} mix"), 0, Name(below), Name(f"{name} mix"), 1, Name(name)]
            below = f"{name} mix" if index else name
        nodes["nodes/output/position"] = vector((260 * len(machines), 0))
        nodes["node_connections"] = [*connections, Name("output"), 0, Name(below)]
        return Resource("AnimationNodeBlendTree", nodes)

    def _layer_name(self, index: int, layer: Layer) -> str:
        name = self._layers.of(layer.name, index)
        self._layers.of(f"{name} mix", (index, "mix"))
        return name

    def _layer(self, index: int, layer: Layer) -> tuple[Resource, Resource]:
        # Played by the clock, a start or a stop would look worse than none.
        matched = {state.id for state in layer.states if state.is_matched}
        live = (each for each in layer.transitions if not (each.mute or each.target in matched))
        transitions = sorted(live, key=lambda each: -each.priority)
        states, machine = [], Properties()
        for place, state in enumerate(layer.states):
            name = self._states.of(state.id)
            self._structure.append((index, layer.name, layer.mode, name))
            blend, node = self._blend(state, state.tree, ()) if state.tree else (None, _animation(RESET))
            states.append(self._state(state, blend, transitions))
            angle, radius = math.tau * place / len(layer.states), 100 + 22 * len(layer.states)
            around = (
                round(radius * (1.6 - 1.5 * math.cos(angle))) + 200,
                round(radius * (1 - math.sin(angle))),
            )
            machine |= _placed(f"states/{name}", node, state.position or around)
        machine["transitions"] = self._arrows(layer, transitions)
        bones, morphed = self._resolved.mask(layer) if index else ([], [])
        resource = scripted(
            "animation/layer",
            resource_name=layer.name,
            node=Name(self._layer_name(index, layer)),
            weight=float(layer.weight),
            weight_parameter=Name(layer.weight_parameter or ""),
            bones=[Name(self._puppet.bones[bone]) for bone in bones],
            meshes=[Name(self._puppet.bone_name(node) or "") for node in morphed],
            states=states,
            transitions=list(map(self._transition, transitions)),
        )
        return resource, Resource("AnimationNodeStateMachine", machine)

    def _arrows(self, layer: Layer, transitions: list[Transition]) -> list[object]:
        """Godot allows one transition from a state to another, and none from any state."""
        durations = {("Start", self._states.of(layer.states[0].id)): 0.0}
        for each in transitions:
            for source in [each.source] if each.source else [state.id for state in layer.states]:
                if source != each.target:
                    durations.setdefault(
                        (self._states.of(source), self._states.of(each.target)), each.duration
                    )
        arrows: list[object] = []
        for (source, target), duration in durations.items():
            mode = _ON_TRAVEL + (source == "Start")
            arrow = {"xfade_time": float(duration), "advance_mode": mode}
            arrows += [source, target, Resource("AnimationNodeStateMachineTransition", dict(arrow))]
        return arrows

    def _transition(self, transition: Transition) -> Resource:
        limits: dict[str, tuple[float, float]] = {}
        for condition in transition.conditions:
            low, high = condition.limits(self._parameters[condition.parameter])
            known = limits.get(condition.parameter, (low, high))
            limits[condition.parameter] = max(low, known[0]), min(high, known[1])
        return scripted(
            "animation/transition",
            resource_name=f"{transition.source or 'any'} to {transition.target}",
            source=Name(transition.source or ""),
            target=Name(transition.target),
            conditions={Name(name): vector(each) for name, each in limits.items()},
            duration=float(transition.duration),
            exit_phase=float(transition.exit_phase),
            start_phase=float(transition.start_phase),
            is_inertial=transition.inertial and self._graph.planting.inertialise,
        )

    def _state(self, state: State, blend: Resource | None, transitions: list[Transition]) -> Resource:
        planting = self._graph.planting
        # No stride is stretched in Godot, so the rate alone keeps up, unless the phase decides what happens.
        is_timed = state.root_motion or any(
            t.exit_phase and t.source in (None, state.id) for t in transitions
        )
        events = [
            scripted(
                "animation/event",
                name=Name(event.name),
                phase=float(event.phase),
                sound=Name(event.sound or ""),
                bone=Name(self._puppet.bone_name(event.bone) or ""),
            )
            for event in sorted(state.events, key=lambda event: event.phase)
        ]
        return scripted(
            "animation/state",
            resource_name=state.id,
            id=Name(state.id),
            node=Name(self._states.of(state.id)),
            blend=blend,
            loops=state.loop,
            speed=float(state.speed),
            match_ground_speed=Name((planting.match_rate and state.match_ground_speed) or ""),
            shares_with_stride=bool(is_timed and planting.match_stride and planting.legs),
            is_synced=self._resolved.is_synced(state),
            has_root_motion=state.root_motion,
            events=events,
        )

    def _blend(self, state: State, tree: _Tree, path: tuple[int, ...]) -> tuple[Resource, Resource]:
        if isinstance(tree, Leaf):
            return self._leaf(state, tree, path)
        is_1d = isinstance(tree, Blend1D)
        points = np.array([(each.threshold, 0) if is_1d else each.point for each in tree.children], float)
        line = _line_through(points)
        self._structure.append((path, line is None))
        places = points if line is None else points @ line
        children, node = [], Properties()
        for index, child in enumerate(tree.children):
            blend, below = self._blend(state, child, (*path, index))
            blend.properties["point"] = vector(points[index])
            children.append(blend)
            place = vector(places[index]) if line is None else float(places[index])
            node |= {f"blend_point_{index}/node": below, f"blend_point_{index}/pos": place}
        x, y = (tree.parameter, "") if isinstance(tree, Blend1D) else (tree.x, tree.y)
        # Each bound is clamped by the other as it is read, so they are kept either side of the defaults.
        low, high = np.minimum(places.min(axis=0), -1), np.maximum(places.max(axis=0), 1)
        if line is None:
            node |= {"min_space": vector(low), "max_space": vector(high), "x_label": x, "y_label": y}
        else:
            node |= {"min_space": float(low), "max_space": float(high), "value_label": x}
        resource = scripted(
            "animation/blend",
            x_parameter=Name(x),
            y_parameter=Name(y),
            line=None if line is None else vector(line),
            children=children,
        )
        return resource, Resource(f"AnimationNodeBlendSpace{2 if line is None else 1}D", node)

    def _leaf(self, state: State, leaf: Leaf, path: tuple[int, ...]) -> tuple[Resource, Resource]:
        resolved = self._resolved.leaf(state, path, leaf)
        played = self._puppet.played(resolved)
        self._structure.append((path, played.name, resolved.recipe, round(played.length, 4)))
        resource = scripted(
            "animation/blend",
            resource_name=played.name,
            length=played.length,
            ground_speed=float(leaf.ground_speed),
            markers=numbers("PackedVector2Array", resolved.markers),
            travel=numbers("PackedVector4Array", played.travel) if len(played.travel) else None,
        )
        nodes = {
            **_placed("nodes/Clip", _animation(played.name), (0, 0)),
            **_placed("nodes/Seek", Resource("AnimationNodeTimeSeek"), (240, 0)),
            "nodes/output/position": vector((480, 0)),
            "node_connections": [Name("Seek"), 0, Name("Clip"), Name("output"), 0, Name("Seek")],
        }
        return resource, Resource("AnimationNodeBlendTree", nodes)


def _animation(name: str) -> Resource:
    return Resource("AnimationNodeAnimation", {"animation": Name(name)})


def _placed(key: str, node: Resource, position: tuple[float, float]) -> Properties:
    return {f"{key}/node": node, f"{key}/position": vector(position)}


def _line_through(points: np.ndarray) -> np.ndarray | None:
    """The direction along which the points lie, or None if they span the plane."""
    if not points[:, 1].any():
        return np.array([1.0, 0.0])
    _, spreads, directions = np.linalg.svd(points - points.mean(axis=0))
    return None if len(points) > 2 and spreads[1] > 1e-4 * spreads[0] else np.asarray(directions[0])
