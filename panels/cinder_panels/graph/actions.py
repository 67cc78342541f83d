"""What the Graph panel's keys, menus and buttons do with its selection."""

from collections.abc import Sequence
from functools import partial

from imgui_bundle import imgui
from msgspec.structs import replace

from cinder.anim import Leaf, State
from cinder.project import Document
from cinder_panels.graph import clipboard, edits
from cinder_panels.graph.arrange import ANY, Point
from cinder_panels.graph.context import GRAPH, GraphContext, OpenNode
from cinder_panels.state.blend_trees import Tree, rows_of
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.move_lists import state_ids, with_graph_setting
from cinder_panels.state.naming import free_name


def edit_commands(context: GraphContext, at: Point | None = None) -> list[MenuCommand]:
    """Returns the commands of the Edit menu. States are pasted `at` that place on the canvas, if given."""
    node, command = context.node, partial(MenuCommand, "", panels=("Graph",))
    some = bool(context.children if node else context.states or context.transition is not None)
    return [
        command("Cut", partial(_cut, context), "Ctrl+X", some),
        command("Copy", partial(_copy, context), "Ctrl+C", some or bool(node and node.tree)),
        command("Paste", partial(_paste, context, at), "Ctrl+V"),
        command("Duplicate", partial(_duplicate, context), "Ctrl+D", some),
        command("Delete", partial(delete_selection, context), "Delete", some, other_shortcut="Backspace"),
        command("Select all", partial(_select_all, context), "Ctrl+A"),
    ]


def add_state(context: GraphContext, place: Point | None = None, source: int | None = None) -> None:
    """Adds a state and selects it, with a transition to it from `source` if that is given."""
    clip, layer = context.first_clip, context.layer
    name = free_name("state", state_ids(context.graph))
    grown = edits.with_state(layer, State(name, Leaf(clip) if clip else None, position=place))
    if source is not None:
        grown = edits.connected(grown, None if source == ANY else layer.states[source].id, name)
    context.change_layer("Add a state", lambda _: grown)
    context.later(lambda: context.select(state=len(layer.states)))


def connect(context: GraphContext, source: int, target: int) -> None:
    """Adds a transition between two states, and selects it."""
    layer = context.layer
    name = None if source == ANY else layer.states[source].id
    context.change_layer("Add a transition", lambda now: edits.connected(now, name, layer.states[target].id))
    context.later(lambda: context.select(transition=len(layer.transitions)))


def make_default(context: GraphContext, index: int) -> None:
    """Makes a state the one that its layer starts in."""
    context.change_layer("Set the default state", lambda layer: edits.starting_in(layer, index))
    context.later(lambda: context.select(state=0))


def delete_states(context: GraphContext) -> None:
    """Deletes the selected states and their transitions."""
    ids = {context.layer.states[index].id for index in context.states}
    if len(ids) == len(context.layer.states):
        context.notices.tell("A layer needs a state, so an empty one is left.")
    label = "Delete states" if len(ids) > 1 else "Delete a state"
    context.change_layer(label, lambda layer: edits.without_states(layer, ids))
    context.later(context.select)


def delete_selection(context: GraphContext) -> None:
    """Deletes the selected transition, the selected children of the open blend, or the selected states."""
    if (index := context.transition) is not None:
        kept = edits.without(context.layer.transitions, index)
        context.change_layer(
            "Delete a transition", lambda layer: replace(edits.placed(layer), transitions=kept)
        )
        context.later(context.select)
    elif (node := context.node) is None:
        delete_states(context)
    elif node.tree and not isinstance(node.tree, Leaf):
        if left := tuple(each for i, each in enumerate(node.tree.children) if i not in context.children):
            context.set(node.path, replace(node.tree, children=left), "Remove from the blend")
            context.later(partial(context.select_children, ()))
        else:
            context.notices.tell("A blend needs at least one clip. Add another first.", is_error=True)


def add_clips(context: GraphContext, clips: Sequence[str], at: Point | None = None) -> None:
    """Adds clips to the open blend, or else as new states."""
    content = clipboard.copied(context.doc.current.player, context.layer, nodes=tuple(map(Leaf, clips)))
    _add(context, content, at, "Add clips")


def _selection(context: GraphContext) -> clipboard.Copied:
    player, layer, node = context.doc.current.player, context.layer, context.node
    if node is None:
        return clipboard.copied(player, layer, context.states, context.transition)
    nodes: tuple[Tree, ...] = (node.tree,) if node.tree else ()
    if context.children and node.tree and not isinstance(node.tree, Leaf):
        nodes = tuple(node.tree.children[row[0]] for row in rows_of(node.tree) if context.children & {*row})
    return clipboard.copied(player, layer, nodes=nodes)


def _copy(context: GraphContext) -> None:
    content = _selection(context)
    imgui.set_clipboard_text(clipboard.as_text(content, context.doc.project))
    counts = {"state": content.states, "transition": content.transitions, "tree node": content.nodes}
    listed = (f"{len(items)} {noun}{'s' * (len(items) > 1)}" for noun, items in counts.items() if items)
    context.notices.tell(f"Copied {' and '.join(listed)}.")


def _cut(context: GraphContext) -> None:
    _copy(context)
    delete_selection(context)


def _duplicate(context: GraphContext) -> None:
    if (index := context.transition) is not None:
        transitions = (*context.layer.transitions, context.layer.transitions[index])
        context.set((*context.path, "transitions"), transitions, "Duplicate a transition")
        context.later(partial(context.select, transition=len(transitions) - 1))
    else:
        _add(context, _selection(context), None, "Duplicate")


def _paste(context: GraphContext, at: Point | None) -> None:
    content = clipboard.from_text(imgui.get_clipboard_text() or "", context.doc.current.player)
    if content is None or not (content.states or content.nodes or content.transitions):
        context.notices.tell("The clipboard holds no part of a graph. Copy some first.", is_error=True)
    elif content.states or content.nodes:
        _add(context, content, at, "Paste")
    elif (index := context.transition) is None:
        context.notices.tell("Select the transition that is to get the copied one's settings.", is_error=True)
    else:
        layer = context.layer
        ends = layer.transitions[index]
        pasted = replace(content.transitions[0], source=ends.source, target=ends.target)
        layer = replace(
            layer, transitions=tuple(pasted if each is ends else each for each in layer.transitions)
        )
        graph = edits.with_layer(
            clipboard.with_parameters(context.graph, content), context.layer_index, layer
        )
        context.set(GRAPH, graph, "Paste a transition's settings")


def _add(context: GraphContext, content: clipboard.Copied, at: Point | None, label: str) -> None:
    if node := context.node:
        _add_to_tree(context, node, content, label)
        return
    count, doc = len(context.layer.states), context.doc
    graph = clipboard.with_states(context.graph, context.layer_index, content, at)

    def grown() -> Document:
        return with_graph_setting(clipboard.with_sounds(doc.project, content), GRAPH, graph)

    context.later(partial(doc.try_edit, label, grown))
    context.later(lambda: context.select_states(range(count, len(context.layer.states)), reveal=True))


def _add_to_tree(context: GraphContext, node: OpenNode, content: clipboard.Copied, label: str) -> None:
    trees, tree = [*content.nodes, *(state.tree for state in content.states if state.tree)], node.tree
    if tree and not isinstance(tree, Leaf):
        for each in trees:
            # A bare clip is measured and placed as it enters.
            tree = edits.with_child(tree, Leaf(each.clip, hold=each.hold) if isinstance(each, Leaf) else each)
    elif len(trees) == 1:
        tree = replace(
            trees[0], threshold=tree.threshold if tree else 0, point=tree.point if tree else (0, 0)
        )
    else:
        context.notices.tell("This plays one clip. Make it a blend first, to give it several.", is_error=True)
        return
    graph = clipboard.with_parameters(context.graph, content)
    context.set(
        GRAPH, edits.with_tree(graph, context.layer_index, node.state_index, node.indices, tree), label
    )


def _select_all(context: GraphContext) -> None:
    if (node := context.node) is None:
        context.select_states(range(len(context.layer.states)))
    elif node.tree and not isinstance(node.tree, Leaf):
        context.select_children(range(len(node.tree.children)))
