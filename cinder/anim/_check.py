"""Finds what is wrong with a graph, and says where."""

import difflib
from collections.abc import Collection, Iterable, Iterator

from msgspec import Struct

from cinder._errors import Place, quoted, suggest
from cinder.anim._cycles import takes_turns
from cinder.anim._graph import AnimatorGraph, Blend1D, Layer, Leaf, Leg, State, Transition, Tree
from cinder.anim._rig import Rig

_DEEPEST_TREE = 64
_MOST_HINTS = 64  # finding a hint compares a name with every known one, which is slow


class GraphProblem(Struct, frozen=True):
    """One mistake or doubtful setting that `check_graph` found in a graph, and where it is."""

    place: Place
    """The keys that lead from the graph to the value at fault."""
    where: str
    """The place in words, such as `state "move"`."""
    message: str
    """What is wrong, and how to mend it."""
    suggestion: str | None = None
    """A name that could go at `place` instead."""
    is_error: bool = True
    """Whether it keeps the graph from playing. If not, the graph plays, though perhaps not as was meant."""

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


def check_graph(graph: AnimatorGraph, rig: Rig, *, played: Collection[str] = ()) -> list[GraphProblem]:
    """Finds a graph's unknown or repeated names, unreachable states, and conditions that cannot hold.

    `played` are states that moves or code start directly, and so need no transition to reach them.
    """
    return list(_Checker(graph, rig, played).problems())


def _repeats(names: Iterable[tuple[str, Place]], noun: str) -> Iterator[GraphProblem]:
    seen = set()
    for name, place in names:
        if name in seen:
            yield GraphProblem(place, "", f"there are two of the {noun} {quoted(name)}; rename one.")
        seen.add(name)


class _Checker:
    def __init__(self, graph: AnimatorGraph, rig: Rig, played: Collection[str]) -> None:
        self._graph, self._rig, self._played = graph, rig, played
        self._parameters = {parameter.name: parameter for parameter in graph.parameters}
        self._clips = dict.fromkeys(clip.name for clip in rig.clips)
        self._bones = dict.fromkeys(rig.skeleton.names)
        self._hints_left = _MOST_HINTS

    def problems(self) -> Iterator[GraphProblem]:
        graph = self._graph
        places: list[Place] = [(), *(("layers", i) for i in range(len(graph.layers)))]
        layers = list(zip(graph.all_layers, places, strict=True))
        parameters = ((each.name, ("parameters", i, "name")) for i, each in enumerate(graph.parameters))
        yield from _repeats(parameters, "parameter")
        yield from _repeats(((layer.name, (*at, "name")) for layer, at in layers[1:]), "layer")
        states = (
            (s.id, (*at, "states", i, "id")) for layer, at in layers for i, s in enumerate(layer.states)
        )
        yield from _repeats(states, "state")
        yield from self._bone(graph.root_bone, ("root_bone",), "root_bone")
        yield from self._legs()
        for layer, at in layers:
            yield from self._layer(layer, at)

    def _unknown(
        self, name: str | None, known: Collection[str], missing: str, place: Place, where: str
    ) -> list[GraphProblem]:
        if name is None or name in known:
            return []
        message = f"{missing.replace('{}', quoted(name), 1)}."
        if not self._hints_left:
            return [GraphProblem(place, where, message)]
        self._hints_left -= 1
        by_folded = {each.casefold(): each for each in known}
        nearest = [by_folded[each] for each in difflib.get_close_matches(name.casefold(), by_folded, n=1)]
        return [
            GraphProblem(place, where, f"{message} {suggest(name, known)}", nearest[0] if nearest else None)
        ]

    def _parameter(self, name: str | None, place: Place, where: str) -> list[GraphProblem]:
        return self._unknown(name, self._parameters, "there is no parameter {}", place, where)

    def _bone(self, name: str | int | None, place: Place, where: str) -> list[GraphProblem]:
        if isinstance(name, int):
            problem = GraphProblem(place, where, f"no node {name} in {self._rig.name}; name a bone.")
            return [problem] if self._rig.skeleton.find(name) is None else []
        return self._unknown(name, self._bones, f"no bone {{}} in {self._rig.name}", place, where)

    def _legs(self) -> Iterator[GraphProblem]:
        planting, taken = self._graph.planting, set[int | None]()
        for side in ("left", "right"):
            leg, where = getattr(planting, side), f"the {side} leg"
            if leg:
                yield from self._leg(leg, ("planting", side), where, taken)
            elif planting.left or planting.right or planting.more_legs:
                yield GraphProblem(("planting",), where, "it is missing; give both legs, or neither.")
        for i, leg in enumerate(planting.more_legs):
            yield from self._leg(leg, ("planting", "more_legs", i), f"leg {i + 3}", taken)

    def _leg(self, leg: Leg, at: Place, where: str, taken: set[int | None]) -> Iterator[GraphProblem]:
        find = self._rig.skeleton.find
        joints = ["thigh", "knee", "ankle", "toe"]
        if leg.sole is not None:
            if find(leg.ankle) != find(leg.knee) or leg.toe is not None:
                message = "a leg with a sole ends at its knee's bone; name that as its ankle, and no toe."
                yield GraphProblem((*at, "sole"), where, message)
            joints = joints[: 1 if find(leg.thigh) == find(leg.knee) else 2]
        for joint in joints:
            name, place = getattr(leg, joint), (*at, joint)
            bone = None if name is None else find(name)
            if bone is None:
                yield from self._bone(name, place, where)
            elif bone in taken:
                yield GraphProblem(place, where, f"{quoted(name)} is two joints; choose another {joint}.")
            taken.add(bone)

    def _layer(self, layer: Layer, at: Place) -> Iterator[GraphProblem]:
        where = f"layer {quoted(layer.name)}"
        yield from self._parameter(layer.weight_parameter, (*at, "weight_parameter"), where)
        for key, names in (("mask", layer.mask), ("exclude", layer.exclude)):
            for i, name in enumerate(names):
                yield from self._bone(name, (*at, key, i), where)
        reached = _reachable(layer, self._played)
        for i, state in enumerate(layer.states):
            place, where = (*at, "states", i), f"state {quoted(state.id)}"
            if state.tree:
                yield from self._tree(state.tree, (*place, "tree"), where, 0)
            yield from self._parameter(state.match_ground_speed, (*place, "match_ground_speed"), where)
            if state.is_matched:
                yield from _matching(
                    state, (*place, "match_distance" if state.match_distance else "warp_turn"), where, not at
                )
            for number, event in enumerate(state.events):
                yield from self._bone(event.bone, (*place, "events", number, "bone"), where)
            if state.id not in reached:
                cure = f"Add one from {quoted(layer.states[0].id)}, unless your own code starts it."
                yield GraphProblem(place, where, f"no transition reaches it. {cure}", is_error=False)
        states = dict.fromkeys(state.id for state in layer.states)
        for i, transition in enumerate(layer.transitions):
            yield from self._transition(transition, states, (*at, "transitions", i))

    def _tree(self, tree: Tree, at: Place, where: str, depth: int) -> Iterator[GraphProblem]:
        if isinstance(tree, Leaf):
            yield from self._unknown(
                tree.clip, self._clips, f"no clip {{}} in {self._rig.name}", (*at, "clip"), where
            )
            if tree.plants and tree.hold is None and not takes_turns(tree):
                message = f"the plants of {quoted(tree.clip)} do not go left, right, so it is not synced."
                yield GraphProblem((*at, "plants"), where, message, is_error=False)
            legs = len(self._graph.planting.legs)
            for i, plant in enumerate(tree.plants):
                if legs and plant.leg >= legs:
                    message = f"{quoted(tree.clip)} plants foot {plant.foot}, but there are {legs} legs."
                    yield GraphProblem((*at, "plants", i, "foot"), where, message, is_error=False)
        elif depth == _DEEPEST_TREE:
            yield GraphProblem(at, where, f"its tree is over {_DEEPEST_TREE} deep; flatten it.")
        else:
            for key in ("parameter",) if isinstance(tree, Blend1D) else ("x", "y"):
                yield from self._parameter(getattr(tree, key), (*at, key), where)
            for i, child in enumerate(tree.children):
                yield from self._tree(child, (*at, "children", i), where, depth + 1)

    def _transition(
        self, transition: Transition, states: Collection[str], at: Place
    ) -> Iterator[GraphProblem]:
        where = f"transition to {quoted(transition.target)}"
        missing = "there is no state {} in its layer" if self._graph.layers else "there is no state {}"
        for key in ("source", "target"):
            yield from self._unknown(getattr(transition, key), states, missing, (*at, key), where)
        if transition.mute and not transition.conditions:
            message = "it is muted, and has no condition. Add one, or unmute it to start at its exit time."
            yield GraphProblem((*at, "mute"), where, message, is_error=False)
        for i, condition in enumerate(transition.conditions):
            place = (*at, "conditions", i)
            yield from self._parameter(condition.parameter, (*place, "parameter"), where)
            if parameter := self._parameters.get(condition.parameter):
                low, high = condition.limits(parameter)
                if not (low < high if parameter.kind == "float" else low < 0 < high or low < 1 < high):
                    message = f"no value of {quoted(parameter.name)} meets its condition; widen it."
                    yield GraphProblem(place, where, message, is_error=False)


def _matching(state: State, place: Place, where: str, is_on_base: bool) -> Iterator[GraphProblem]:
    needs = {
        "be on the base layer": is_on_base,
        "play one clip, not a blend": isinstance(state.tree, Leaf),
        "not loop": not state.loop,
        "have its root motion off": not state.root_motion,
    }
    if lacks := [need for need, is_met in needs.items() if not is_met]:
        yield GraphProblem(
            place, where, f"to match a distance or warp a turn, it must {' and '.join(lacks)}."
        )


def _reachable(layer: Layer, played: Collection[str]) -> set[str]:
    targets: dict[str | None, list[str]] = {}
    for transition in layer.transitions:
        targets.setdefault(transition.source, []).append(transition.target)
    reached: set[str] = set()
    waiting = [*(state.id for state in layer.states[:1]), *targets.get(None, ()), *played]
    while waiting:
        reached.add(state := waiting.pop())
        waiting += targets.pop(state, ())
    return reached
