"""Finds the graph parameters that nothing sets, and the actions that nothing reads."""

import contextlib
import re
from collections.abc import Iterator

from cinder import printable
from cinder.anim import AnimatorGraph, Blend1D, Blend2D
from cinder.project import Document
from cinder.sim import GAME_PARAMETERS, Rules
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.state.rules import ProjectRules
from cinder_panels.state.window import WindowRequests

_READ_BY_CINDER = frozenset(
    (
        *("move_x", "move_y", "heading", "jump", "sprint", "walk", "crouch", "strafe", "limp"),
        *("look_x", "look_y", "zoom", "grab", "throw", "pause", "reset"),
    )
)
_QUOTED_WORD = re.compile(r"""(?<=["'])[^"'\n]+(?=["'])""")


class Connections:
    """What is left unconnected between the input, the player's graph, the moves and the running rules."""

    def __init__(
        self, doc: OpenDocument, rules: ProjectRules, inputs: PlayerInput, window: WindowRequests
    ) -> None:
        self._doc, self._rules, self._inputs, self._window = doc, rules, inputs, window
        self._named_for: Rules | None = None
        self._named_by_rules: set[str] = set()
        self._found_for: Document | None = None
        self._found: tuple[dict[str, str], dict[str, str]] = ({}, {})

    @property
    def unset_parameters(self) -> dict[str, str]:
        """A warning for each parameter of the player's graph that nothing sets, by its name."""
        return self._find()[0]

    @property
    def unread_actions(self) -> dict[str, str]:
        """A warning for each action or axis that nothing reads, by its name."""
        return self._find()[1]

    def show_control(self, name: str) -> None:
        """Brings the Input panel to the front, at the row of an action or axis."""
        self._inputs.wanted_control = name
        self._window.show_panel("Input")

    def _find(self) -> tuple[dict[str, str], dict[str, str]]:
        document, rules = self._doc.current, self._rules.running
        if rules is not self._named_for:
            self._named_for, self._named_by_rules, self._found_for = rules, _strings_in(rules), None
        if document is not self._found_for:
            named = self._named_by_rules
            self._found_for = document
            self._found = unset_parameters(document, named), unread_actions(document, named)
        return self._found


def unset_parameters(document: Document, named_by_rules: set[str]) -> dict[str, str]:
    """Returns a warning for each parameter of the player's graph that nothing sets."""
    found = {}
    for name in (each.name for each in document.player.animator.parameters):
        if name in GAME_PARAMETERS or name in named_by_rules or name == "heading":
            continue
        problem = f'nothing sets "{printable(name)}"'
        if name not in document.bindings:
            found[name] = f"{problem}. Add an input action of that name, or set it in rules.py."
        elif not document.bindings[name].bindings:
            found[name] = f"{problem}, since its input action has no key or button. Bind one in Input."
    return found


def unread_actions(document: Document, named_by_rules: set[str]) -> dict[str, str]:
    """Returns a warning for each action or axis that nothing reads."""
    names = {each.name for each in document.bindings.controls} - _READ_BY_CINDER - named_by_rules
    placed = [each.character for each in document.entities if each.character]
    owners = [document.player, *document.characters]
    move_lists = (*(each.moves for each in owners), *(each.moves for each in placed if each.moves))
    names -= {move.action for moves in move_lists for move in moves}
    graphs = (*(each.animator for each in owners), *(each.animator for each in placed if each.animator))
    used = {name for graph in graphs for name in _parameters_used(graph)}
    declared = {each.name for each in document.player.animator.parameters}
    found = {}
    for name in names:
        problem = f'Nothing reads "{printable(name)}"'
        if name in GAME_PARAMETERS:
            found[name] = f"{problem}: the game sets the graph parameter of that name itself. Rename it."
        elif name in used:
            continue
        elif name in declared:
            found[name] = f"{problem}. It sets the graph's parameter, but no transition or blend uses that."
        else:
            found[name] = f"{problem}. Add a graph parameter of that name, or use it in a move or rules.py."
    return found


def _parameters_used(graph: AnimatorGraph) -> Iterator[str | None]:
    for layer in graph.all_layers:
        yield layer.weight_parameter
        yield from (each.parameter for transition in layer.transitions for each in transition.conditions)
        for state in layer.states:
            yield state.match_ground_speed
            yield from _blended_by(state.tree)


def _blended_by(tree: object) -> Iterator[str]:
    if isinstance(tree, Blend1D | Blend2D):
        yield from (tree.parameter,) if isinstance(tree, Blend1D) else (tree.x, tree.y)
        for child in tree.children:
            yield from _blended_by(child)


def _strings_in(rules: Rules | None) -> set[str]:
    """What code does with a name cannot be known, so any name that the rules have in quotes counts."""
    found: set[str] = set()
    for file in rules.files if rules else ():
        with contextlib.suppress(OSError):
            found.update(_QUOTED_WORD.findall(file.read_text("utf-8", "replace")))
    return found
