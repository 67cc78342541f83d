"""Fits the changes that were made to a project since a recording around the edits that the take logs."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cinder._errors import CinderError, Place
from cinder.project import Document, get_value
from cinder.project._internal import Change, patched
from cinder.takes._changes import changes_between
from cinder.takes._take import Patch, Take


class LaterChanges:
    """What differs in the present document, other than by keeping or undoing the take's own edits."""

    def __init__(self, take: Take, present: Document) -> None:
        commands = (each for _, logged in sorted(take._commands.items()) for each in logged)
        patches = [each.changes for each in commands if isinstance(each, Patch)]
        self._changes: Sequence[Change] = ()
        self.first_document = present
        """The document to begin under: the present one, but without the take's edits before their ticks."""
        self.problem: str | None = None
        """Why the take's edits could not be told apart from later ones, if they could not."""
        if take.document is None or not any(patches):
            return
        try:
            self._changes = _later(take.document, patches, present)
            # A take holds no bindings, but rules and the sandbox both look actions up in them.
            self.first_document = replace(patched(take.document, self._changes), bindings=present.bindings)
        except CinderError as error:
            self.problem = str(error)

    def edited(self, document: Document, patch: Patch) -> Document:
        """Makes a logged edit. What it adds or replaces gets the later changes to that, or inside it."""
        paths = {change.path for change in patch.changes if not change.removed}
        inside = [each for each in self._changes if not paths.isdisjoint((each.path, *_wholes(each.path)))]
        return patched(document, [*patch.changes, *inside])


def _later(first: Document, patches: Sequence[Sequence[Change]], present: Document) -> list[Change]:
    # One at a time, as they were made: a later one may reach into what an earlier one added.
    last = first
    for changes in patches:
        last = patched(last, changes)
    later = {change.path: change for change in changes_between(last, present)}
    for document, changes in _ways_back(first, patches, last, set(later)):
        for own in changes:
            path, other = own.path, later.get(own.path)
            is_alike = other and own.removed == other.removed
            if is_alike and (own.removed or get_value(document, path) == get_value(present, path)):
                del later[path]
    return list(later.values())


def _ways_back(
    first: Document, patches: Sequence[Sequence[Change]], last: Document, places: set[Place]
) -> Iterator[tuple[Document, Sequence[Change]]]:
    """Yields the take's documents that may have other values at those places, with changes that make them."""
    if not places:
        return
    yield first, changes_between(last, first)
    document, wholes = first, {whole for place in places for whole in _wholes(place)}
    for changes in patches:
        document = patched(document, changes)
        yield document, changes
        # Undoing the mass of an entity that the take adds gives a value that no patch has at that very path.
        if any(each.path in wholes or not places.isdisjoint(_wholes(each.path)) for each in changes):
            yield document, changes_between(last, document)


def _wholes(place: Place) -> Iterator[Place]:
    return (place[:length] for length in range(1, len(place)))
