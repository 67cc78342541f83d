"""The three-way merge: of unsaved edits with changes on disk, and of a user's changes with a new fit."""

from collections import Counter
from collections.abc import Hashable
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from cinder._errors import BadValueError, Place
from cinder._schema import item_ids
from cinder.anim import Blend1D, Blend2D, Condition, Leaf, Transition
from cinder.project._checks import validated
from cinder.project._diff import is_reordered
from cinder.project._document import Document

T = TypeVar("T")
_Items = dict[Hashable, Any]
"""A list's items, each under a key that finds it in the other versions of the list."""


class Clash(Struct, frozen=True):
    """One value that the two sides of a merge changed in different ways."""

    path: Place
    """The keys that lead to the value. An item that has no ID goes by its index before the changes."""
    ours: Any
    """Our value, or None if it is an item that we removed."""
    theirs: Any
    """Their value, or None if it is an item that they removed."""


def merge_documents(base: Document, ours: Document, theirs: Document) -> tuple[Document, tuple[Clash, ...]]:
    """Merges two edited versions of a document, and returns the validated result with their clashes.

    The result has our value at each clash, and the changes of both everywhere else. If those are not valid
    together, as when one side removes what the other begins to use, the result is `ours`, and the last clash
    has an empty path and the two whole documents.
    """
    document, clashes = merge(base, ours, theirs)
    try:
        return validated(document), clashes
    except BadValueError:
        return validated(ours), (*clashes, Clash((), ours, theirs))


def merge(base: T, ours: T, theirs: T) -> tuple[T, tuple[Clash, ...]]:
    """Merges two edited versions of any settings, keeping our value at each clash. It validates nothing."""
    clashes: list[Clash] = []
    return _merged(base, ours, theirs, (), clashes), tuple(clashes)


def _merged(base: Any, ours: Any, theirs: Any, path: Place, clashes: list[Clash]) -> Any:
    if theirs in (base, ours):
        return ours
    if ours == base:
        return theirs
    if isinstance(base, Struct) and type(base) is type(ours) is type(theirs):
        earlier = len(clashes)
        fields = {
            name: _merged(old, getattr(ours, name), getattr(theirs, name), (*path, name), clashes)
            for name, old in asdict(base).items()
        }
        try:
            return replace(ours, **fields)
        except BadValueError:  # its fields depend on each other, so it clashes as a whole
            del clashes[earlier:]
    elif len(lists := [items for each in (base, ours, theirs) if (items := _keyed(each)) is not None]) == 3:
        return _merged_list(lists[0], lists[1], lists[2], path, clashes)
    clashes.append(Clash(path, ours, theirs))
    return ours


def _merged_list(base: _Items, ours: _Items, theirs: _Items, path: Place, clashes: list[Clash]) -> Any:
    items = []
    for key in _merged_order(base, ours, theirs):
        old, mine, other = base.get(key), ours.get(key), theirs.get(key)
        if other not in (old, mine):
            sides = [base] if key in base else [side for side in (ours, theirs) if key in side]
            name = key if isinstance(key, str) else min(list(side).index(key) for side in sides)
            mine = _merged(old, mine, other, (*path, name), clashes)
        if mine is not None:
            items.append(mine)
    return tuple(items)


def _merged_order(base: _Items, ours: _Items, theirs: _Items) -> list[Hashable]:
    """Returns the keys of both sides in our order, or in theirs if only they changed it.

    Order can matter, as among transitions, so an item that only the other side has goes after the item that
    it follows there, and after any that were added at the same spot.
    """
    swapped = is_reordered(base, theirs) and not is_reordered(base, ours)
    first, second = (theirs, ours) if swapped else (ours, theirs)
    following: dict[Hashable, list[Hashable]] = {}
    last = None
    for key in second:
        if key in first:
            last = key
        else:
            following.setdefault(last, []).append(key)
    order, waiting = [], following.get(None, [])
    for key in first:
        if key in base or key in second:
            order += waiting
            waiting = following.get(key, [])
        order.append(key)
    return order + waiting


def _keyed(items: object) -> _Items | None:
    """Returns a list's items by their keys, or None if they cannot all be told apart, or it is no list."""
    if not isinstance(items, tuple):
        return None
    ids = item_ids(items)
    keyed: _Items = dict(zip(ids, items, strict=True))
    if len(keyed) == len(items) and None not in keyed:
        return keyed
    keyed, seen = {}, Counter[Hashable]()
    for id, item in zip(ids, items, strict=True):
        if (name := id or _subject(item)) is None:
            return None
        keyed[(name, seen[name]) if seen[name] else name] = item
        seen[name] += 1
    return keyed


def _subject(item: object) -> tuple[str | None, ...] | None:
    """Returns what a piece of a graph refers to. Having no ID, it is known by that when its index moves."""
    match item:
        case Transition():
            return item.source, item.target
        case Leaf():
            return "clip", item.clip
        case Blend1D() | Condition():
            return "parameter", item.parameter
        case Blend2D():
            return ("blend2d",)
    return None
