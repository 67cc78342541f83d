"""Measures each clip that enters the player's graph, and finds those that came in unmeasured."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial

from msgspec.structs import replace

from cinder import CinderError, Simulation, printable
from cinder.anim import AnimatorGraph, Leaf, State
from cinder.fit import ClipMeter, MeasuredClip
from cinder.models import Model
from cinder.project import Document, set_value
from cinder_panels.state import blend_trees
from cinder_panels.state.blend_trees import NodePath, Tree, nodes_of
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Problem
from cinder_panels.state.stand_in import has_same_rig

LeafPlace = tuple[str, NodePath]
"""A state's ID, and the path of a leaf in its tree."""
_GRAPH = ("player", "animator")
_SECONDS_A_CALL = 0.004
_TOLERANCE = 0.2  # a speed that is further than this from the measured one is pointed out


class ClipMeasures:
    """The measurements of the player's clips. Every edit passes through `complete`, which applies them."""

    def __init__(self, doc: OpenDocument, sim: Simulation, model: Callable[[], Model]) -> None:
        """`model` returns the player's model as it is drawn."""
        self._doc, self._sim, self._model = doc, sim, model
        self._meter: ClipMeter | None = None
        self._made_for: tuple[object, ...] = ()
        self._known: dict[str, MeasuredClip | None] = {}
        self._checked: tuple[object, ...] = ()
        self._faults: dict[LeafPlace, str] = {}

    def of(self, clip: str, *, deadline: float | None = None) -> MeasuredClip | None:
        """Returns a clip's measurements, or None if the running player lacks the clip.

        Past a `deadline` of `time.perf_counter`, it also returns None rather than measure anything new.
        """
        if not (meter := self._present_meter()):
            return None
        if clip not in self._known and (deadline is None or time.perf_counter() < deadline):
            try:
                self._known[clip] = meter.measure(clip)
            except CinderError:
                self._known[clip] = None  # the graph's own check reports it
        return self._known.get(clip)

    def complete(self, old: Document, new: Document) -> tuple[Document, list[str]]:
        """Measures and places the clips that an edit brought into the graph, and says what that changed."""
        before, graph = old.player.animator, new.player.animator
        if before is graph or before == graph or not has_same_rig(old.player, new.player):
            return new, []
        trees = {state.id: state.tree for state in _states(before)}

        def mirrored(state: State) -> State:
            if state.tree is None or state.tree == trees.get(state.id):
                return state
            return replace(state, tree=blend_trees.keeping_ranges(trees.get(state.id), state.tree))

        done = _with_states(graph, mirrored)
        done, notes = self._with_measured(done, set(_entered(before, done)))
        return new if done == graph else set_value(new, _GRAPH, done), notes

    def measure_again(self, places: Collection[LeafPlace]) -> None:
        """Measures and places those leaves, as one edit."""
        graph, notes = self._with_measured(self._doc.current.player.animator, places)
        self._doc.edit(_GRAPH, graph, "Measure clips", as_given=True)
        self._doc.announce("", notes or ["Found no walk or run, so there is no ground speed."])

    def faults(self) -> dict[LeafPlace, str]:
        """Returns what is wrong with each gait whose ground speed is missing, or far from the measured one.

        Such leaves come from a text editor, or from resizing the model. So that no frame is held up, finding
        them all may take a few calls.
        """
        player, meter = self._doc.current.player, self._present_meter()
        if self._checked[:1] == (meter,) and self._checked[1] is player.animator:
            return self._faults
        owners = {(each.speed, each.plants): each.clip for each in player.fit.clips} if player.fit else {}
        owners |= {(each.ground_speed, each.plants): name for name, each in self._known.items() if each}
        deadline, is_whole, self._faults = time.perf_counter() + _SECONDS_A_CALL, True, {}
        for state in (each for each in _states(player.animator) if each.loop and meter):
            for path, leaf in _leaves(state):
                if leaf.hold is None:
                    own = self.of(leaf.clip, deadline=deadline)
                    is_whole &= leaf.clip in self._known
                    owner = owners.get((leaf.ground_speed, leaf.plants), leaf.clip)
                    if own and (fault := _fault(leaf, own, owner, is_fitted=player.fit is not None)):
                        self._faults[state.id, path] = fault
        self._checked = (meter, player.animator) if is_whole else ()
        return self._faults

    def problems(self) -> list[Problem]:
        """Returns the `faults` for the Log, each with its cure."""
        alike: dict[str, list[LeafPlace]] = {}
        for place, fault in self.faults().items():
            alike.setdefault(f'In the state "{printable(place[0])}", {fault}', []).append(place)
        return [
            Problem(text, MenuCommand("", "Measure it", partial(self.measure_again, places)))
            for text, places in alike.items()
        ]

    def _present_meter(self) -> ClipMeter | None:
        player, model = self._doc.current.player, self._model()
        if model.rig is not self._sim.animator.rig or not has_same_rig(
            player, self._sim.project.document.player
        ):
            return None
        if (made_for := (model.rig, player.scale, player.facing_degrees, player.fit)) != self._made_for:
            self._meter, self._made_for, self._known = ClipMeter(player, model), made_for, {}
        return self._meter

    def _with_measured(
        self, graph: AnimatorGraph, places: Collection[LeafPlace]
    ) -> tuple[AnimatorGraph, list[str]]:
        notes: list[str] = []

        def done(state: State, tree: Tree, path: NodePath) -> Tree:
            if isinstance(tree, Leaf):
                if (state.id, path) not in places or not (clip := self.of(tree.clip)):
                    return tree
                if clip.ground_speed:
                    way = f"{clip.ground_speed:g} m/s {blend_trees.direction_text(clip)}"
                    notes.append(f"Measured {printable(tree.clip)}: {way}, {len(clip.plants)} foot plants.")
                return blend_trees.measured(tree, state, clip)
            children = tuple(done(state, child, (*path, i)) for i, child in enumerate(tree.children))
            tree = replace(tree, children=children)
            for index, leaf in enumerate(children):
                is_wanted = (state.id, (*path, index)) in places
                if is_wanted and isinstance(leaf, Leaf) and (clip := self.of(leaf.clip)):
                    tree, said = blend_trees.placed(tree, leaf, state, clip)
                    notes.extend(said)
            return tree

        ids = {id for id, _ in places}
        graph = _with_states(
            graph, lambda s: replace(s, tree=done(s, s.tree, ())) if s.tree and s.id in ids else s
        )
        return graph, list(dict.fromkeys(notes))


def _fault(leaf: Leaf, own: MeasuredClip, owner: str, *, is_fitted: bool) -> str | None:
    """Returns how a leaf departs from its clip's measurements, if it does. Its values are the `owner`'s."""
    has, goes = leaf.ground_speed, f"goes at {own.ground_speed:g} m/s"
    if has == own.ground_speed:
        return None
    if not has:
        return f"{printable(leaf.clip)} has no ground speed, but {goes}."
    if owner != leaf.clip and leaf.plants:
        return f"{printable(leaf.clip)} has the speed and plants of {printable(owner)}, but {goes}."
    if is_fitted and own.ground_speed and abs(has / own.ground_speed - 1) > _TOLERANCE:
        return f"{printable(leaf.clip)} is set to {has:g} m/s, but {goes}."
    return None


def _states(graph: AnimatorGraph) -> Iterator[State]:
    return (state for layer in graph.all_layers for state in layer.states)


def _leaves(state: State) -> Iterator[tuple[NodePath, Leaf]]:
    return ((path, node) for path, node in nodes_of(state.tree) if isinstance(node, Leaf))


def _with_states(graph: AnimatorGraph, change: Callable[[State], State]) -> AnimatorGraph:
    layers = tuple(replace(layer, states=tuple(map(change, layer.states))) for layer in graph.layers)
    return replace(graph, states=tuple(map(change, graph.states)), layers=layers)


def _entered(old: AnimatorGraph, new: AnimatorGraph) -> Iterator[LeafPlace]:
    """Yields the leaves that are new and bring no measurements, or keep those of the clip before."""
    before, after = (
        {(state.id, path): leaf for state in _states(graph) for path, leaf in _leaves(state)}
        for graph in (old, new)
    )
    # Counting tells a new clip from one that a rename or a removal has only moved.
    counts = Counter(leaf.clip for leaf in after.values()) - Counter(leaf.clip for leaf in before.values())
    known = {(leaf.clip, leaf.hold, leaf.threshold, leaf.point) for leaf in before.values()}
    for place, leaf in after.items():
        was = before.get(place)
        if leaf.clip not in counts or leaf.hold is not None or (was and was.clip == leaf.clip):
            continue
        if leaf.ground_speed or leaf.plants:
            if was and (was.ground_speed, was.plants) == (leaf.ground_speed, leaf.plants):
                yield place
        elif was or not place[1] or (leaf.clip, leaf.hold, leaf.threshold, leaf.point) not in known:
            yield place
