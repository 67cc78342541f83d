"""States, transitions and tree nodes as text on the system's clipboard, and adding them to a graph."""

from collections.abc import Callable, Collection, Iterator

import msgspec
from msgspec.structs import replace

from cinder.anim import AnimatorGraph, Blend1D, Blend2D, Layer, Leaf, Parameter, State, Transition
from cinder.audio import Material
from cinder.project import Document, Player, Project, set_value
from cinder_panels.graph import edits
from cinder_panels.graph.arrange import NODE, Point, positions
from cinder_panels.state.blend_trees import Tree, name_of, nodes_of, parameters_of
from cinder_panels.state.move_lists import state_ids
from cinder_panels.state.naming import bus_names, free_name

_LONGEST = 8_000_000


class Copied(msgspec.Struct, frozen=True, tag="cinder graph", omit_defaults=True):
    """What was copied from a graph, with the parameters that it reads and the sounds that it plays."""

    made_for: tuple[str, float]
    """The model and the scale for which its clips were measured."""
    states: tuple[State, ...] = ()
    transitions: tuple[Transition, ...] = ()
    nodes: tuple[Leaf | Blend1D | Blend2D, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    sounds: tuple[Material, ...] = ()
    """The materials that its events name, with the full paths of their files."""


def _made_for(player: Player) -> tuple[str, float]:
    return player.model.rpartition("/")[2], player.scale


def copied(
    player: Player,
    layer: Layer,
    states: Collection[int] = (),
    transition: int | None = None,
    nodes: tuple[Tree, ...] = (),
) -> Copied:
    """Returns some states with the transitions among them, or one transition, or some nodes of a tree."""
    taken = tuple(each for index, each in enumerate(edits.placed(layer).states) if index in states)
    ids = {state.id for state in taken}
    transitions = tuple(
        each
        for index, each in enumerate(layer.transitions)
        if index == transition or (each.source in ids and each.target in ids)
    )
    used = set(_parameters_read(taken, transitions, nodes))
    parameters = tuple(each for each in player.animator.parameters if each.name in used)
    return Copied(_made_for(player), taken, transitions, nodes, parameters)


def as_text(content: Copied, project: Project) -> str:
    """Returns the text to put on the clipboard, with the sounds of the project that the states play."""
    played = {event.sound for state in content.states for event in state.events}
    sounds = (
        _with_paths(each, lambda path: project.path_of(path).absolute().as_posix())
        for each in project.document.audio.materials
        if each.id in played
    )
    return msgspec.json.encode(replace(content, sounds=tuple(sounds))).decode()


def from_text(text: str, player: Player) -> Copied | None:
    """Returns what is on the clipboard, or None if it is no part of a graph.

    Measurements that were made on another model are dropped, so that the clips are measured again.
    """
    try:
        content = msgspec.json.decode(text[:_LONGEST], type=Copied)
    except (ValueError, RecursionError):
        return None
    if content.made_for == _made_for(player):
        return content
    states = tuple(replace(each, tree=each.tree and _unmeasured(each.tree)) for each in content.states)
    return replace(content, states=states, nodes=tuple(map(_unmeasured, content.nodes)))


def with_parameters(graph: AnimatorGraph, content: Copied) -> AnimatorGraph:
    """Returns the graph with those of the copied parameters that it lacks."""
    known = {each.name for each in graph.parameters}
    return replace(
        graph, parameters=(*graph.parameters, *(p for p in content.parameters if p.name not in known))
    )


def with_sounds(project: Project, content: Copied) -> Document:
    """Returns the project's document with those of the copied sounds whose names it lacks."""
    document = project.document
    known, buses = {each.id for each in document.audio.materials}, bus_names(document)
    added = (
        replace(_with_paths(each, project.asset_of), bus=each.bus if each.bus in buses else "master")
        for each in content.sounds
        if each.id not in known
    )
    return set_value(document, ("audio", "materials"), (*document.audio.materials, *added))


def _with_paths(material: Material, change: Callable[[str], str]) -> Material:
    return replace(material, variants=tuple(replace(v, path=change(v.path)) for v in material.variants))


def with_states(graph: AnimatorGraph, layer_index: int, content: Copied, at: Point | None) -> AnimatorGraph:
    """Returns the graph with the copied states added to a layer, under free names and clear of the others.

    Each copied node becomes a state. With no place to put them `at`, they go under the originals.
    """
    layer = edits.placed(graph.all_layers[layer_index])
    taken, names = set(state_ids(graph)), dict[str | None, str]()
    x, y = layer.states[0].position or (0, 0)
    loose = (
        State(
            name_of(node)[:180], replace(node, threshold=0, point=(0, 0)), position=(x, y + 2 * NODE[1] * row)
        )
        for row, node in enumerate(content.nodes)
    )
    states = []
    for state in (*content.states, *loose):
        names[state.id] = name = free_name(state.id, taken)
        taken.add(name)
        states.append(replace(state, id=name))
    move = _clear_of(positions(layer), [state.position or (x, y) for state in states], at)
    states = [replace(state, position=move(state.position or (x, y))) for state in states]
    transitions = (
        replace(each, source=names[each.source], target=names[each.target])
        for each in content.transitions
        if each.source in names and each.target in names
    )
    layer = replace(layer, states=(*layer.states, *states), transitions=(*layer.transitions, *transitions))
    return edits.with_layer(with_parameters(graph, content), layer_index, layer)


def _clear_of(taken: list[Point], places: list[Point], at: Point | None) -> Callable[[Point], Point]:
    """Returns what moves some places to `at`, and from there down until they overlap none that is taken."""
    left, top = min(x for x, _ in places), min(y for _, y in places)
    across, down = (at[0] - left, at[1] - top) if at else (0.0, 0.0)
    while any(
        abs(x + across - a) < NODE[0] + 12 and abs(y + down - b) < NODE[1] + 20
        for x, y in places
        for a, b in taken
    ):
        down += NODE[1]
    return lambda place: (round(place[0] + across), round(place[1] + down))


def _unmeasured(tree: Tree) -> Tree:
    if isinstance(tree, Leaf):
        return replace(tree, ground_speed=0.0, plants=())
    return replace(tree, children=tuple(map(_unmeasured, tree.children)))


def _parameters_read(
    states: tuple[State, ...], transitions: tuple[Transition, ...], nodes: tuple[Tree, ...]
) -> Iterator[str | None]:
    yield from (state.match_ground_speed for state in states)
    yield from (condition.parameter for each in transitions for condition in each.conditions)
    for tree in (*(state.tree for state in states), *nodes):
        for _, node in nodes_of(tree):
            yield from () if isinstance(node, Leaf) else parameters_of(node)
