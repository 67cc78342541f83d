"""What the parts of the Graph panel share: the selection, the live status, and the way to edit."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cinder import Simulation
from cinder.anim import (
    Animator,
    AnimatorGraph,
    GraphProblem,
    Layer,
    Leaf,
    PlayingState,
    Rig,
    State,
    check_graph,
)
from cinder.project import Document
from cinder_panels.graph import edits
from cinder_panels.state.blend_trees import NodePath, Tree, parameters_of, place_in
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.move_lists import states_played_by_moves, with_graph_setting
from cinder_panels.state.notices import Notices
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets.clip_picker import ClipList

GRAPH: KeyPath = ("player", "animator")


@dataclass(frozen=True)
class OpenNode:
    """The node of a state's tree that is on show."""

    state_index: int
    state: State
    indices: NodePath
    path: KeyPath
    trail: tuple[Tree | None, ...]
    """The nodes from the top of the tree down to this one."""
    fixed: dict[str, float]
    """The values of the outer blends' parameters at which this node plays alone."""

    @property
    def tree(self) -> Tree | None:
        """The node itself, or None if its state plays nothing."""
        return self.trail[-1]


class GraphContext:
    """The Graph panel's selection, preview and problems, and the way in which its parts edit the graph."""

    def __init__(
        self, doc: OpenDocument, sim: Simulation, clips: ClipList, notices: Notices, window: WindowRequests
    ) -> None:
        self._unset: Mapping[str, str] | None = None
        self.wants_parameters = False
        self.doc, self.notices = doc, notices
        self._sim, self._window = sim, window
        self.layer_index = 0
        self.state: int | None = None
        """The index of the selected state, if just one is selected."""
        self.states: frozenset[int] = frozenset()
        """The indices of all the selected states."""
        self.children: frozenset[int] = frozenset()
        """The indices of the selected children of the open blend."""
        self.reveals_selection = False
        """Whether the canvas is to bring the selected states into view."""
        self.transition: int | None = None
        self.opened: tuple[int, ...] | None = None
        """The child indices that lead to the tree node on show, or None while no state's tree is open."""
        self.clip_list, self.measures, self.preview = clips, clips.measures, clips.preview
        self.wants_inspector = False
        self.problems: list[GraphProblem] = []
        self._problems_under: dict[KeyPath, list[GraphProblem]] = {}
        self._checked: tuple[Document, Rig] | None = None
        self._deferred: list[Callable[[], object]] = []
        self.status = sim.animator.status

    @property
    def graph(self) -> AnimatorGraph:
        """The player's graph, as it is in the document."""
        return self.doc.current.player.animator

    @property
    def layer(self) -> Layer:
        """The layer on show."""
        return self.graph.all_layers[self.layer_index]

    @property
    def path(self) -> KeyPath:
        """The document path of the layer on show."""
        return (*GRAPH, "layers", self.layer_index - 1) if self.layer_index else GRAPH

    @property
    def animator(self) -> Animator:
        """The animator that is watched: the preview's if there is one, or else the player's."""
        return self.preview.animator

    @property
    def stack(self) -> tuple[PlayingState, ...]:
        """The states that the layer on show is playing. It is empty until the animator has that layer."""
        layers = self.status.layers
        return layers[self.layer_index] if self.layer_index < len(layers) else ()

    @property
    def clips(self) -> list[str]:
        """The names of the rig's clips."""
        return self.clip_list.names

    @property
    def first_clip(self) -> str:
        """The clip that a new state starts with: the idle if there is one. It is "" if there are no clips."""
        idles = (name for name in self.clips if "idle" in name.casefold())
        return min(idles, key=len, default=next(iter(self.clips), ""))

    @property
    def node(self) -> OpenNode | None:
        """The open node of the selected state's tree, or None while the states are on show."""
        if self.opened is None or self.state is None or self.state >= len(self.layer.states):
            return None
        state, path = self.layer.states[self.state], (*self.path, "states", self.state, "tree")
        trail, fixed = [state.tree], dict[str, float]()
        for index in self.opened:
            if (tree := trail[-1]) is None or isinstance(tree, Leaf) or index >= len(tree.children):
                break
            fixed.update(zip(parameters_of(tree), place_in(tree, tree.children[index]), strict=True))
            trail.append(tree.children[index])
            path = (*path, "children", index)
        return OpenNode(self.state, state, self.opened[: len(trail) - 1], path, tuple(trail), fixed)

    @property
    def floats(self) -> list[str]:
        """The names of the graph's float parameters."""
        return [parameter.name for parameter in self.graph.parameters if parameter.kind == "float"]

    @property
    def is_broken(self) -> bool:
        """Whether the graph has an error, and so cannot be played."""
        return any(problem.is_error for problem in self.problems)

    def begin_frame(self, unset: Mapping[str, str] | None = None) -> None:
        """Checks the graph, and drops a selection that no longer exists.

        `unset` has a warning for each parameter that nothing sets.
        """
        game, graph = self._sim.animator, self.graph
        document = self.doc.current
        if self._unset is not unset:
            self._unset, self._checked = unset, None
        if not self._checked or self._checked[0] is not document or self._checked[1] is not game.rig:
            played = states_played_by_moves(document)
            self.problems, self._checked = check_graph(graph, game.rig, played=played), (document, game.rig)
            self.problems += [
                GraphProblem(("parameters", index), "parameters", unset[each.name], is_error=False)
                for index, each in enumerate(graph.parameters)
                if unset and each.name in unset
            ]
            self._problems_under = {}
            for problem in self.problems:
                for depth in range(len(problem.place) + 1):
                    self._problems_under.setdefault(problem.place[:depth], []).append(problem)
        self.status = self.animator.status
        self.drop_lost_selection()

    def drop_lost_selection(self) -> None:
        """Deselects whatever no longer exists, as after an undo."""
        if self.layer_index > len(self.graph.layers):
            self.show_layer(0)
        if max(self.states, default=0) >= len(self.layer.states):
            self.select()
        tree = node.tree if self.children and (node := self.node) else None
        if tree is None or isinstance(tree, Leaf) or max(self.children) >= len(tree.children):
            self.children = frozenset()
        if self.transition is not None and self.transition >= len(self.layer.transitions):
            self.select()

    def end_frame(self) -> None:
        """Runs the actions that were put off with `later`."""
        while self._deferred:
            self._deferred.pop(0)()

    def deferred(self, commands: Sequence[MenuCommand]) -> list[MenuCommand]:
        """Returns the commands of a context menu, each put off with `later`."""
        return [replace(each, action=partial(self.later, each.action)) for each in commands]

    def later(self, action: Callable[[], object]) -> None:
        """Runs an action after the frame is drawn, so that no widget is left with a stale path."""
        self._deferred.append(action)

    def set(self, path: KeyPath, value: object, label: str) -> None:
        """Sets a value in the document at the end of the frame."""
        self.later(lambda: self._edit(path, value, label))

    def change(self, label: str, change: Callable[[AnimatorGraph], AnimatorGraph]) -> None:
        """Replaces the graph with what `change` makes of it, at the end of the frame."""
        self.later(lambda: self._edit(GRAPH, change(self.graph), label))

    def change_layer(self, label: str, change: Callable[[Layer], Layer]) -> None:
        """Replaces the layer on show with what `change` makes of it, at the end of the frame."""
        index = self.layer_index
        self.change(label, lambda graph: edits.with_layer(graph, index, change(graph.all_layers[index])))

    def select(self, *, state: int | None = None, transition: int | None = None) -> None:
        """Selects a state or a transition, or with neither the layer."""
        self.state, self.transition, self.opened = state, transition, None
        self.states, self.children = frozenset(() if state is None else (state,)), frozenset()
        self.preview.release()
        self.wants_inspector = state is not None or transition is not None

    def select_states(self, indices: Iterable[int], *, reveal: bool = False) -> None:
        """Selects any number of states. With `reveal`, the canvas brings them into view."""
        states = frozenset(indices)
        self.select(state=min(states) if len(states) == 1 else None)
        self.states, self.wants_inspector, self.reveals_selection = states, bool(states), reveal

    def select_children(self, indices: Iterable[int], *, adding: bool = False) -> None:
        """Selects children of the open blend. When `adding`, it toggles them and keeps the rest."""
        self.children = frozenset(indices) ^ (self.children if adding else frozenset())

    def open(self, state: int, node: tuple[int, ...] = ()) -> None:
        """Selects a state, shows a node of its tree, and plays the state in the preview."""
        if self.opened is None or self.state != state:
            self.select(state=state)
            self.preview.play(self.layer.states[state].id)
        self.opened, self.wants_inspector, self.children = node, True, frozenset()

    def show_layer(self, index: int) -> None:
        """Shows a layer, with nothing selected."""
        self.layer_index = index
        self.select()

    def show(self, problem: GraphProblem) -> None:
        """Selects or opens the place of a problem."""
        place = problem.place
        if place[0] == "parameters":
            self.wants_parameters = True
            return
        if place[0] == "planting":
            self._window.show_panel("Fit")
            return
        self.show_layer(int(place[1]) + 1 if place[0] == "layers" else 0)
        match place[2:] if place[0] == "layers" else place:
            case ("states", int(index), "tree", *rest):
                children = tuple(key for key in rest if isinstance(key, int))
                self.open(index, children[:-1] if rest[-1:] == ["clip"] else children)
            case ("states", int(index), "events", *_):
                self.open(index)
            case ("states", int(index), *_):
                self.select(state=index)
            case ("transitions", int(index), *_):
                self.select(transition=index)
        self.wants_inspector = True

    def problems_under(self, path: KeyPath) -> list[GraphProblem]:
        """Returns the problems at a document path, or anywhere under it."""
        return self._problems_under.get(path[len(GRAPH) :], [])

    def pin(self, parameter: str, value: float) -> None:
        """Holds a parameter at a value in the preview, which plays any state whose tree is open."""
        self.preview.pin(parameter, value)
        if self.opened is not None and self.state is not None and self.preview.held_layer is None:
            self.play(self.layer.states[self.state].id)

    def preview_blend(self, state: str, values: Mapping[str, float]) -> None:
        """Plays a state in the preview, with its parameters held at those values."""
        self.play(state)
        # The preview works the ground speed out from the blend, unless it is left pinned from another.
        shown = (each.match_ground_speed for each in self.layer.states if each.id == state)
        self.preview.pins.pop(next(shown, None) or "", None)
        for parameter, value in values.items():
            self.preview.pin(parameter, value)

    def play(self, state: str, *, phase: float | None = None) -> None:
        """Plays a state in the preview. Given a phase, it holds still there."""
        self.preview.play(state, phase=phase)

    def _edit(self, path: KeyPath, value: object, label: str) -> None:
        self.doc.try_edit(label, lambda: with_graph_setting(self.doc.current, path, value))
