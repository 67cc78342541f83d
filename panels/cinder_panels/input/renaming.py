"""Renames an action or an axis, wherever the document names it."""

from msgspec.structs import replace

from cinder.input import InputMap
from cinder.project import Document
from cinder_panels.graph.edits import parameter_renamed
from cinder_panels.state.move_lists import with_each_move


def with_control_renamed(document: Document, old: str, new: str) -> Document:
    """Returns the document with a control renamed, in moves and in the player's graph too."""
    controls = (replace(each, name=new) if each.name == old else each for each in document.bindings.controls)
    graph = document.player.animator
    names = [each.name for each in graph.parameters]
    if old in names and new not in names:  # a parameter is driven by the action of its name
        graph = parameter_renamed(graph, names.index(old), new)
    document = replace(
        document, bindings=InputMap(tuple(controls)), player=replace(document.player, animator=graph)
    )
    return with_each_move(document, lambda _, move: replace(move, action=new) if move.action == old else move)
