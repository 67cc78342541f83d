"""Lays two edited versions of some settings beside their base, and builds any mixture of them."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from cinder._errors import BadValueError, Place
from cinder._schema import item_ids
from cinder.anim import Blend1D, Blend2D, Condition, Leaf, Transition
from cinder.audio import Route
from cinder.input import Binding, Device
from cinder.project._diff import is_reordered
from cinder.project._entity import Attachment
from cinder.project._limits import Limit

Side = Literal["base", "ours", "theirs"]
_Items = dict[Hashable, Any]
"""A list's items, each under a key that finds it in the other versions of the list."""


@dataclass(eq=False, slots=True)
class Fork:
    """A place where our version and theirs differ. One with no parts is a leaf, and is taken whole."""

    path: Place
    base: Any
    ours: Any
    theirs: Any
    by_us: bool = False
    """Whether we changed this leaf."""
    by_them: bool = False
    parts: dict[Hashable, "Fork"] = field(default_factory=dict)
    lists: list[_Items] | None = None
    """The base's items, ours and theirs, if it is a list whose items can be told apart."""
    order: "Fork | None" = None
    """A leaf for the order of that list, if the two sides have different ones."""

    def leaves(self) -> Iterator["Fork"]:
        if self.order:
            yield self.order
        elif not self.parts:
            yield self
        for part in self.parts.values():
            yield from part.leaves()


def fork_of(base: Any, ours: Any, theirs: Any, path: Place = ()) -> Fork:
    fork, sides = Fork(path, base, ours, theirs), (base, ours, theirs)
    if isinstance(base, Struct) and type(base) is type(ours) is type(theirs) and not _is_rebound(sides):
        for name, old in asdict(base).items():
            mine, other = getattr(ours, name), getattr(theirs, name)
            if mine is not other and mine != other:
                fork.parts[name] = fork_of(old, mine, other, (*path, name))
    elif all(isinstance(each, dict) for each in sides):
        for key in ours | theirs:
            if ours.get(key) != theirs.get(key):
                fork.parts[key] = fork_of(base.get(key), ours.get(key), theirs.get(key), (*path, key))
    elif len(lists := [items for each in sides if (items := _keyed(each, base)) is not None]) == 3:
        _pair_items(fork, lists)
    if not (fork.parts or fork.order):
        fork.by_us, fork.by_them = ours != base, theirs not in (base, ours)
    return fork


def mixed(fork: Fork, side_of: Callable[[Fork], Side], instead: Callable[[Fork], Any] | None = None) -> Any:
    """Builds the version that has each leaf from the side that is named for it.

    Settings whose fields will not go together raise, unless `instead` gives a value for them.
    """
    if not (fork.parts or fork.order):
        return getattr(fork, side_of(fork))
    lead = side_of(fork.order) if fork.order else "ours"
    parts: dict[Any, Any] = {key: mixed(part, side_of, instead) for key, part in fork.parts.items()}
    if lead == "ours" and all(parts[key] is part.ours for key, part in fork.parts.items()):
        return fork.ours  # the very object, since what is shared is not validated or rebuilt again
    if isinstance(fork.ours, dict):
        return {key: value for key, value in (fork.ours | parts).items() if value is not None}
    if fork.lists:
        items = fork.lists[1] | parts
        return tuple(item for key in _order(fork.lists, lead) if (item := items.get(key)) is not None)
    try:
        return replace(fork.ours, **parts)
    except BadValueError:
        if instead is None:
            raise
        return instead(fork)


def _pair_items(fork: Fork, lists: list[_Items]) -> None:
    fork.lists = lists
    base, ours, theirs = lists
    rows = [dict(zip(items, range(len(items)), strict=True)) for items in lists]
    for key in _order(lists, "ours"):
        mine, other = ours.get(key), theirs.get(key)
        if mine is not other and mine != other:
            row = rows[0][key] if key in base else min(each[key] for each in rows if key in each)
            fork.parts[key] = fork_of(
                base.get(key), mine, other, (*fork.path, key if isinstance(key, str) else row)
            )
    if is_reordered(ours, theirs):
        by_us, by_them = is_reordered(base, ours), is_reordered(base, theirs)
        fork.order = Fork(fork.path, fork.base, fork.ours, fork.theirs, by_us, by_them)


def _order(lists: list[_Items], lead: Side) -> list[Hashable]:
    base, ours, theirs = lists
    both = _woven(base, theirs, ours) if lead == "theirs" else _woven(base, ours, theirs)
    return _woven(base, base, dict.fromkeys(both)) if lead == "base" else both


def _woven(base: _Items, first: _Items, second: _Items) -> list[Hashable]:
    """Returns the keys of two versions of a list, in the order of the first.

    Order can matter, as among transitions, so an item that only the second has goes after the item that it
    follows there, and after any that were added at the same spot.
    """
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


def _keyed(items: object, base: Any) -> _Items | None:
    """Returns a list's items by their keys, or None if they cannot all be told apart, or it is no list."""
    if not isinstance(items, tuple):
        return None
    ids = item_ids(items)
    keyed: _Items = dict(zip(ids, items, strict=True))
    if len(keyed) == len(items) and None not in keyed:
        return keyed
    names = [id or _subject(item) for id, item in zip(ids, items, strict=True)]
    if None in names:
        return None
    if isinstance(items[0], Binding):
        names = _as_replacements(items, base or ())
    keyed, seen = {}, Counter[Hashable]()
    for name, item in zip(names, items, strict=True):
        keyed[(name, seen[name]) if seen[name] else name] = item
        seen[name] += 1
    return keyed


def _subject(item: object) -> Hashable:
    """Returns what an item refers to. Having no ID, it is known by that when its index moves."""
    match item:
        case Transition():
            return item.source, item.target
        case Leaf():
            return "clip", item.clip
        case Blend1D() | Condition():
            return "parameter", item.parameter
        case Blend2D():
            return ("blend2d",)
        case Binding():
            return item.device, item.code
        case Route():
            return item.source, item.target, item.source_family, item.target_family
        case Attachment():
            return "to", item.to
        case Limit():
            return item.take, item.figure
    return None


def _as_replacements(bindings: tuple[Binding, ...], base: tuple[Binding, ...]) -> list[Hashable]:
    """Returns each binding's subject, or for a new one that of the old one whose place it has taken.

    So rebinding one key in two ways is a clash, and rebinding the key and the pad is not.
    """

    def role(binding: Binding) -> tuple[bool, bool]:
        return Device(binding.device).on_pad, binding.scale < 0 and not binding.two_way

    old, new = set(map(_subject, base)), set(map(_subject, bindings))
    gone = [each for each in base if _subject(each) not in new]
    subjects = []
    for binding in bindings:
        alike = [each for each in gone if _subject(binding) not in old and role(each) == role(binding)]
        if alike:
            gone.remove(alike[0])
        subjects.append(_subject(alike[0] if alike else binding))
    return subjects


def _is_rebound(sides: tuple[Any, ...]) -> bool:
    """One side's device must not be mixed with the other's code, nor a key with a stick's dead zone."""
    return isinstance(sides[0], Binding) and len(set(map(_subject, sides))) > 1
