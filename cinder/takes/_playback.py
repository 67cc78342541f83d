"""Feeds a take to a simulation, under values that may not be those it was made with."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from msgspec.structs import replace

from cinder._errors import BadValueError, CinderError, printable, quoted
from cinder.project import Document, Project, set_value
from cinder.project._internal import patched
from cinder.sim import Edit, Simulation, TickResult
from cinder.sim._internal import apply_now, place_player, restart, rules_hash, step_with
from cinder.takes._changes import changes_between
from cinder.takes._hashes import differing_parts
from cinder.takes._rebase import LaterChanges
from cinder.takes._take import (
    Patch,
    Take,
    asset_hashes,
    assets_of,
    driven_characters,
    this_release,
    unrecorded_warning,
)

Layer: TypeAlias = Mapping[Any, object] | Document
Values: TypeAlias = Layer | Sequence[Layer]


class Playback:
    """Feeds a take to a simulation, a tick at a time.

    It plays against the project's present values, except where `values` gives others. `values` maps paths, as
    `set_value` takes them, to values. It may instead be a document, which stands for each value in which that
    differs from the project's; or a list of either, of which the last wins.
    """

    def __init__(self, project: Project, take: Take, values: Values = ()) -> None:
        if not isinstance(project, Project) or not isinstance(take, Take):
            raise BadValueError("expected a Project and a Take, as load_project() and load_take() return")
        self.take = take
        self._force = _forcing(project.document, values)
        self._later = LaterChanges(take, project.document)
        self.project = replace(project, document=self._force(self._later.first_document))
        """The project as it is at the take's first tick."""
        self.warnings: list[str] = []
        """A message for each way in which this run is known not to be the recorded one."""
        self.departs_at: int | None = None
        """The first tick whose state is known not to be the recorded one, though the values are the same."""
        self._as_recorded = bool(take.document and not changes_between(take.document, self.project.document))
        self._agreed_at, self._has_left_out = 0, False
        self._has_other_rules = False
        dropped = assets_of(take.document) - assets_of(self.project.document)
        found = asset_hashes(self.project, take._assets.keys() - dropped)
        self._altered = [asset for asset, digest in found.items() if take._assets[asset] != digest]
        for asset in self._altered:
            self._warn(f"{quoted(asset)} has changed since this take was recorded.")
        for id in _lost_characters(take, self.project.document):
            self._warn(f"the take drives a character {quoted(id)}, which is no longer in the scene.")
        for tick, call in take._unrecorded:
            self._warn(unrecorded_warning(tick, call))
        if problem := self._later.problem:
            self._warn(
                f"the edits that this take logs no longer fit the project, so they may come early: {problem}"
            )

    def begin(self, sim: Simulation) -> None:
        """Puts a simulation of the project at the take's first tick."""
        start = self.take._start
        restart(sim, self.project.document)
        place_player(sim, start.position, start.heading)

    def step(self, sim: Simulation) -> TickResult:
        """Runs the take's next tick, which is the one numbered `sim.ticks`."""
        tick = sim.ticks
        if tick >= self.take.ticks:
            raise BadValueError(
                f"this take ends after {self.take.ticks} ticks; call begin() to play it again"
            )
        self._compare_rules(sim)
        for command in self.take._commands.get(tick, ()):
            try:
                apply_now(
                    sim, self._edit(sim.project.document, command) if isinstance(command, Patch) else command
                )
            except CinderError as error:
                self._has_left_out = True
                self._warn(f"a logged {command.__struct_config__.tag} was left out: {error}")
        result = step_with(sim, self.take._actions[tick])
        if self._as_recorded and self.departs_at is None and tick + 1 in self.take._hashes:
            self._compare(sim)
        return result

    def _compare_rules(self, sim: Simulation) -> None:
        """Other rules are like other values: the take plays under them, and its state need not agree."""
        running = rules_hash(sim)
        self._has_other_rules = running != self.take._rules
        self._as_recorded &= not self._has_other_rules
        if not running and (self.take._rules or self.project.document.rules):
            what = (
                "this take was recorded with rules"
                if self.take._rules
                else "the project has values for rules"
            )
            self._warn(
                f"{what}, but none are running. Name their file with --rules, or with `rules=` in Python."
            )

    def _edit(self, document: Document, patch: Patch) -> Edit:
        logged = self._later.edited(document, patch)
        forced = self._force(logged)
        self._as_recorded &= forced == patched(document, patch.changes)
        return Edit(forced)

    def _compare(self, sim: Simulation) -> None:
        parts = differing_parts(sim, self.take._parts, self.take._hashes[sim.ticks])
        if not parts:
            self._agreed_at = sim.ticks
            return
        self.departs_at = sim.ticks
        sounds = self.project.document.sound_paths()
        if models := [asset for asset in self._altered if asset not in sounds]:
            why = f"{quoted(models[0])} has changed"
        elif calls := [call for tick, call in self.take._unrecorded if tick < sim.ticks]:
            why = f"it could not hold a call to {printable(calls[0])}"
        elif self.take._made_by != this_release():
            why = f"it was recorded by {printable(self.take._made_by)}, and this is {this_release()}"
        else:
            why = "its values and models are the same, so it may have been recorded by another build"
        when = f"at tick {sim.ticks}, having agreed up to tick {self._agreed_at}"
        where = f" The state differs in: {', '.join(parts)}."
        self._warn(f"the take departs from its recording {when}: {why}.{where}")

    def _warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)


def _lost_characters(take: Take, present: Document) -> list[str]:
    def is_character(id: str, document: Document | None) -> bool:
        return bool(document and id in document.scene and document.scene[id].character)

    return [
        id
        for id in driven_characters(take)
        if is_character(id, take.document) and not is_character(id, present)
    ]


def layers_of(values: Values) -> list[Layer]:
    layers: list[Any] = list(values) if isinstance(values, list | tuple) else [values]
    if not all(isinstance(layer, Mapping | Document) for layer in layers):
        raise BadValueError('values are a dict such as {"player.character.jump_height": 1.6}, or a Document')
    return layers


def _forcing(present: Document, values: Values) -> Callable[[Document], Document]:
    layers = [changes_between(present, v) if isinstance(v, Document) else v for v in layers_of(values)]

    def force(document: Document) -> Document:
        for layer in filter(None, layers):
            if isinstance(layer, tuple):
                document = patched(document, layer)
            else:
                for path, value in layer.items():
                    document = set_value(document, path, value)
        return document

    return force
