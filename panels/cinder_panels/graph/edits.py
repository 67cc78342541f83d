"""Changes to a graph's structure, as pure functions."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from msgspec.structs import replace

from cinder.anim import AnimatorGraph, Blend1D, Blend2D, Condition, Layer, Leaf, Parameter, State, Transition
from cinder_panels.graph.arrange import Point, arranged, free_place, positions
from cinder_panels.state.blend_trees import Blend, NodePath, Tree, rows_of
from cinder_panels.state.move_lists import state_ids
from cinder_panels.state.naming import free_name

T = TypeVar("T")
ParameterKind = Literal["float", "bool", "trigger"]
TreeKind = Literal["Empty", "Clip", "1D blend", "2D blend"]

_COMPASS = [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, -1), (-1, 1)]


def without(items: tuple[T, ...], index: int) -> tuple[T, ...]:
    """Returns the items without the one at an index."""
    return (*items[:index], *items[index + 1 :])


def with_layer(graph: AnimatorGraph, index: int, layer: Layer) -> AnimatorGraph:
    """Returns the graph with a layer replaced. Index 0 is the base layer."""
    if index == 0:
        return replace(graph, states=layer.states, transitions=layer.transitions)
    return replace(graph, layers=(*graph.layers[: index - 1], layer, *graph.layers[index:]))


def placed(layer: Layer, places: Sequence[Point] | None = None) -> Layer:
    """Returns the layer with every state's position saved, so that a change to its arrows moves nothing."""
    pairs = zip(layer.states, places or positions(layer), strict=True)
    return replace(layer, states=tuple(replace(state, position=place) for state, place in pairs))


def rearranged(layer: Layer) -> Layer:
    """Returns the layer with its states arranged automatically."""
    return placed(layer, arranged(layer))


def with_state(layer: Layer, state: State) -> Layer:
    """Returns the layer with a state added, in a free place if it has no position."""
    state = replace(state, position=state.position or free_place(positions(layer)))
    return replace(layer, states=(*placed(layer).states, state))


def without_states(layer: Layer, ids: set[str]) -> Layer:
    """Returns the layer without those states and their transitions. The last state is only emptied."""
    states = tuple(state for state in placed(layer).states if state.id not in ids)
    kept = tuple(each for each in layer.transitions if not {each.source, each.target} & ids)
    return replace(layer, states=states or (State(layer.states[0].id),), transitions=kept)


def starting_in(layer: Layer, index: int) -> Layer:
    """Returns the layer with a state moved to the front, so that it starts there."""
    states = placed(layer).states
    return replace(layer, states=(states[index], *without(states, index)))


def connected(layer: Layer, source: str | None, target: str) -> Layer:
    """Returns the layer with a new transition. A `source` of None means any state.

    With no condition yet, it would take the game out of its source at every end of that state. So it is
    muted, unless it is the only way out of a state in which the layer does not rest.
    """
    first = layer.states[0]
    is_at_rest = source == first.id and first.loop
    mute = source is None or is_at_rest or any(each.source == source for each in layer.transitions)
    transition = Transition(source=source, target=target, exit_phase=1, mute=mute)
    return replace(placed(layer), transitions=(*layer.transitions, transition))


def condition_on(parameter: Parameter) -> Condition:
    """Returns the condition that a parameter is first given: that it is on, set or above a half."""
    return Condition(parameter.name, above=0.5 if parameter.kind == "float" else None)


def with_condition(transition: Transition, parameter: Parameter) -> Transition:
    """Returns the transition with a condition added. The first ends what held a new transition back."""
    if not transition.conditions:
        exit_phase = 0 if transition.exit_phase == 1 else transition.exit_phase
        transition = replace(transition, exit_phase=exit_phase, mute=False)
    return replace(transition, conditions=(*transition.conditions, condition_on(parameter)))


def state_renamed(layer: Layer, index: int, name: str) -> Layer:
    """Returns the layer with a state renamed, in its transitions too."""
    old = layer.states[index].id
    states = tuple(replace(each, id=name) if i == index else each for i, each in enumerate(layer.states))
    transitions = tuple(
        replace(t, source=name if t.source == old else t.source, target=name if t.target == old else t.target)
        for t in layer.transitions
    )
    return replace(layer, states=states, transitions=transitions)


def emptied(graph: AnimatorGraph) -> AnimatorGraph:
    """Returns a graph with one empty state. It keeps the legs, which belong to the model."""
    return AnimatorGraph(states=(State("state"),), planting=graph.planting, root_bone=graph.root_bone)


def with_tree(graph: AnimatorGraph, layer: int, state: int, at: NodePath, node: Tree | None) -> AnimatorGraph:
    """Returns the graph with a node of one state's tree replaced."""

    def put(tree: Tree | None, path: NodePath) -> Tree | None:
        if not path or not isinstance(tree, Blend1D | Blend2D):
            return node
        children = (put(each, path[1:]) if i == path[0] else each for i, each in enumerate(tree.children))
        return replace(tree, children=tuple(filter(None, children)))

    old = graph.all_layers[layer]
    states = tuple(
        replace(each, tree=put(each.tree, at)) if i == state else each for i, each in enumerate(old.states)
    )
    return with_layer(graph, layer, replace(old, states=states))


def usual_axes(kind: TreeKind, floats: Sequence[str]) -> tuple[str, ...]:
    """Returns the parameters for a new blend: the game's speeds, unless the graph has only others."""
    usual = {"1D blend": ("speed",), "2D blend": ("right_speed", "forward_speed")}.get(kind, ())
    return usual if set(usual) <= set(floats) or len(floats) < len(usual) else tuple(floats[: len(usual)])


def with_floats(graph: AnimatorGraph, names: Sequence[str]) -> AnimatorGraph:
    """Returns the graph with a float parameter for each of those names that it lacks."""
    known = {each.name for each in graph.parameters}
    return replace(graph, parameters=(*graph.parameters, *(Parameter(n) for n in names if n not in known)))


def with_new_layer(graph: AnimatorGraph) -> AnimatorGraph:
    """Returns the graph with an empty layer added."""
    name = free_name("New layer", [layer.name for layer in graph.layers])
    layer = Layer(name=name, states=(State(free_name("off", state_ids(graph))),))
    return replace(graph, layers=(*graph.layers, layer))


def with_new_parameter(graph: AnimatorGraph, kind: ParameterKind) -> AnimatorGraph:
    """Returns the graph with a parameter of that kind added."""
    name = free_name(kind, [parameter.name for parameter in graph.parameters])
    return replace(graph, parameters=(*graph.parameters, Parameter(name, kind=kind)))


def parameter_renamed(graph: AnimatorGraph, index: int, name: str) -> AnimatorGraph:
    """Returns the graph with a parameter renamed wherever it is used."""
    old = graph.parameters[index].name

    def new(used: T) -> T | str:
        return name if used == old else used

    def in_tree(tree: Tree) -> Tree:
        if isinstance(tree, Leaf):
            return tree
        children = tuple(map(in_tree, tree.children))
        if isinstance(tree, Blend1D):
            return replace(tree, parameter=new(tree.parameter), children=children)
        return replace(tree, x=new(tree.x), y=new(tree.y), children=children)

    for number, layer in enumerate(graph.all_layers):
        states = tuple(
            replace(s, tree=s.tree and in_tree(s.tree), match_ground_speed=new(s.match_ground_speed))
            for s in layer.states
        )
        transitions = tuple(
            replace(t, conditions=tuple(replace(c, parameter=new(c.parameter)) for c in t.conditions))
            for t in layer.transitions
        )
        weight = new(layer.weight_parameter)
        graph = with_layer(
            graph, number, replace(layer, states=states, transitions=transitions, weight_parameter=weight)
        )
    parameters = (replace(each, name=name) if i == index else each for i, each in enumerate(graph.parameters))
    return replace(graph, parameters=tuple(parameters))


def kind_of(tree: Tree | None) -> TreeKind:
    """Returns the name that the panel shows for a tree's kind."""
    if tree is None:
        return "Empty"
    return "Clip" if isinstance(tree, Leaf) else "1D blend" if isinstance(tree, Blend1D) else "2D blend"


def converted(tree: Tree | None, kind: TreeKind, clip: str, floats: Sequence[str]) -> Tree | None:
    """Returns a tree as another kind, keeping its place in its parent and as many clips as it can."""
    if kind == "Empty":
        return None
    old = tree or Leaf(clip)
    children = (replace(old, threshold=0, point=(0, 0)),) if isinstance(old, Leaf) else _once_each(old)
    new: Tree = children[0]
    if kind == "Clip":
        while not isinstance(new, Leaf):
            new = new.children[0]
    elif kind == "1D blend":
        if len({child.threshold for child in children}) < len(children):
            children = tuple(replace(child, threshold=i) for i, child in enumerate(children))
        new = Blend1D(floats[0], tuple(replace(child, point=(0, 0)) for child in children))
    else:
        if len({child.point for child in children}) < len(children):
            children = tuple(replace(c, point=p) for c, p in zip(children, _free_points(()), strict=False))
        new = Blend2D(floats[0], floats[1], tuple(replace(child, threshold=0) for child in children))
    return replace(new, threshold=old.threshold, point=old.point)


def _once_each(tree: Blend) -> tuple[Tree, ...]:
    return tuple(tree.children[row[0]] for row in rows_of(tree))


def with_child(tree: Blend, child: Tree) -> Blend:
    """Returns a blend with a child added at a free threshold or point."""
    if isinstance(tree, Blend1D):
        child = replace(child, threshold=max(each.threshold for each in tree.children) + 1, point=(0, 0))
    else:
        point = next(iter(_free_points([each.point for each in tree.children])))
        child = replace(child, threshold=0, point=point)
    return replace(tree, children=(*tree.children, child))


def with_range(tree: Blend1D, index: int) -> Blend1D:
    """Returns a blend in which a child also plays alone some way toward the next one."""
    start = tree.children[index].threshold
    later = [each.threshold for each in tree.children if each.threshold > start]
    end = start + ((min(later) - start) / 3 if later else max(abs(start) / 5, 0.1))
    return replace(tree, children=(*tree.children, replace(tree.children[index], threshold=round(end, 3))))


def without_range(tree: Blend, row: Sequence[int]) -> Blend:
    """Returns a blend with one threshold for a row's range: the one that is nearest to its ground speed."""
    child = tree.children[row[0]]
    speed = child.ground_speed if isinstance(child, Leaf) else child.threshold
    kept = min(row, key=lambda index: abs(tree.children[index].threshold - speed))
    return replace(tree, children=tuple(c for i, c in enumerate(tree.children) if i == kept or i not in row))


def _free_points(taken: Sequence[Point]) -> Iterable[Point]:
    rings = ((x * ring, y * ring) for ring in itertools.count(1) for x, y in _COMPASS[ring > 1 :])
    return (point for point in rings if point not in taken)
