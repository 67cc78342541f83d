"""Fits the changes that were made to a project since a recording around the edits that the take logs."""

import itertools
from collections.abc import Sequence

from msgspec import msgpack
from msgspec.structs import replace

from cinder._errors import CinderError, Place
from cinder.project import Document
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
            # Rules may read an action that was added since.
            self.first_document = replace(patched(take.document, self._changes), bindings=present.bindings)
        except CinderError as error:
            self.problem = str(error)

    def edited(self, document: Document, patch: Patch) -> Document:
        """Makes a logged edit. What it adds or replaces gets the later changes to that, or inside it."""
        paths = {change.path for change in patch.changes if not change.removed}
        inside = [
            change
            for change in self._changes
            if any(change.path[:length] in paths for length in range(1, len(change.path) + 1))
        ]
        return patched(document, [*patch.changes, *inside])


def _later(first: Document, patches: Sequence[Sequence[Change]], present: Document) -> list[Change]:
    # One at a time, as they were made: a later one may reach into what an earlier one added.
    last = first
    for changes in patches:
        last = patched(last, changes)
    later = changes_between(last, present)
    own: dict[Place, list[object]] = {change.path: [] for change in later}
    for change in itertools.chain(*patches, changes_between(last, first)):
        if change.path in own:
            own[change.path].append(_effect(change))
    return [change for change in later if _effect(change) not in own[change.path]]


def _effect(change: Change) -> object:
    """What a change does, in a form that is equal whether or not the change has been through a file."""
    return change.removed, msgpack.decode(msgpack.encode(change.value))
