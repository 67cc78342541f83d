"""Brings what changed in a project's files into a document that has unsaved edits of its own."""

from typing import Any

from msgspec import Struct

from cinder import CinderError
from cinder.project import Document, set_value


class _Clash(Exception):
    def __init__(self, place: tuple[str, ...]) -> None:
        super().__init__(".".join(place))


def merged(saved: Document, edited: Document, on_disk: Document) -> Document | str:
    """With the changes of both, or else the name of something that they changed in different ways."""
    try:
        document: Document = _merge(saved, edited, on_disk, ())
        return set_value(document, "name", document.name)  # which validates it
    except _Clash as clash:
        return str(clash)
    except CinderError:
        return "settings that depend on each other"


def _merge(base: Any, ours: Any, theirs: Any, place: tuple[str, ...]) -> Any:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if isinstance(base, Struct) and type(base) is type(ours) is type(theirs):
        values = {
            name: _merge(getattr(base, name), getattr(ours, name), getattr(theirs, name), (*place, name))
            for name in base.__struct_fields__
        }
        return type(base)(**values)
    by_id = [_by_id(each) for each in (base, ours, theirs)]
    if any(each is None for each in by_id):
        raise _Clash(place)
    old, mine, other = (each or {} for each in by_id)
    items = (_merge(old.get(id), mine.get(id), other.get(id), (*place, id)) for id in mine | other)
    return tuple(item for item in items if item is not None)


def _by_id(items: object) -> dict[str, Any] | None:
    if not isinstance(items, tuple):
        return None
    found = {getattr(item, "id", None) or getattr(item, "name", ""): item for item in items}
    return found if len(found) == len(items) and "" not in found else None
