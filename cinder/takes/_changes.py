"""The differences between two documents that matter to a take."""

from cinder.project import Document
from cinder.project._internal import Change, diff

_NEVER_SIMULATED = ("name", "bindings", "limits")


def changes_between(old: Document, new: Document) -> tuple[Change, ...]:
    """Returns the differences between two documents that could alter what a take does.

    The document's name, bindings and limits are left out.
    """
    return tuple(change for change in diff(old, new) if change.path[0] not in _NEVER_SIMULATED)
