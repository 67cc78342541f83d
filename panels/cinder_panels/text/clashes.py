"""A setting, and the two values that a merge has for it, in plain words."""

from collections import Counter
from enum import Enum
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from cinder import CinderError, printable
from cinder.anim import Condition, Leaf, Transition
from cinder.audio import Route
from cinder.input import Binding, Control, binding_label
from cinder.project import Clash, Document, Entity, Limit, describe_fields, get_value
from cinder_panels.text.settings import title

_RENAMED = {"entities": "Scene"}
_MOST_ITEMS, _LONGEST = 4, 160


def setting_text(base: Document, clash: Clash) -> str:
    """Returns the way to a setting, such as "Scene > Lift > Mover > Period"."""
    words, path = [], clash.path
    holder: Any = base
    for depth, key in enumerate(path):
        is_last = depth == len(path) - 1
        node = _found(base, path[: depth + 1])
        if not isinstance(holder, tuple):
            if path[0] != "bindings" or key not in ("controls", "bindings") or not depth:
                words.append(_RENAMED.get(str(key)) or title(str(key)))
        elif not (is_last and isinstance(item := clash.ours or clash.theirs, Binding)):
            words.append(_name(item if is_last else node) or str(key))
        holder = node
    return printable(" > ".join(words))


def value_texts(base: Document, clash: Clash) -> tuple[str, str]:
    """Returns our value and theirs. Of a list or a group of settings, they tell only what differs."""
    holder, old = _found(base, clash.path[:-1]), _found(base, clash.path)
    if isinstance(holder, tuple) and None in (clash.ours, clash.theirs):
        item = clash.ours or clash.theirs
        # The index of an item that was added may be that of another in the base.
        was_there = old is not None and (isinstance(clash.path[-1], str) or _name(old) == _name(item))
        there = _described(item, old if was_there else None)
        if not isinstance(item, Binding):
            there = "added" if not was_there else "kept" if item == old else f"kept, with {there}"
        missing = "removed" if was_there or isinstance(item, Binding) else "not there"
        texts = (there, missing) if clash.ours else (missing, there)
    elif isinstance(holder, dict):  # the rules' values, of which those that are not set have their defaults
        texts = (_set_or_not(clash.ours, clash.theirs), _set_or_not(clash.theirs, clash.ours))
    else:
        unit = _unit(holder, clash.path[-1])
        texts = (_described(clash.ours, clash.theirs, unit), _described(clash.theirs, clash.ours, unit))
    ours, theirs = (printable(each[:_LONGEST]) + "…" * (len(each) > _LONGEST) for each in texts)
    return ours, theirs


def taking_text(base: Document, clash: Clash) -> str:
    """Returns what taking their value would do, such as "removes Scene > Lamp"."""
    setting, (ours, theirs) = setting_text(base, clash), value_texts(base, clash)
    if clash.path[0] == "rules":
        return f"changes {setting} to {theirs}"
    if clash.theirs is None:
        return f"removes {setting}"
    if clash.ours is None:
        return f"{'brings back' if ours == 'removed' else 'adds'} {setting}"
    return f"changes {setting} to {theirs}"


def _set_or_not(value: object, other: object) -> str:
    return "its default" if value is None else _described(value, other)


def _found(document: Document, path: tuple[str | int, ...]) -> Any:
    try:
        return get_value(document, path)
    except CinderError:
        return None


def _unit(holder: object, key: str | int) -> str:
    fields = describe_fields(type(holder)) if isinstance(holder, Struct) else ()
    return next((field.unit for field in fields if field.name == key), "")


def _name(item: object) -> str:
    match item:
        case Entity():
            return item.label
        case Control():
            return title(item.name)
        case Binding():
            return binding_label(item)
        case Transition():
            return f"{item.source or 'any state'} to {item.target}"
        case Leaf():
            return item.clip
        case Condition():
            return item.parameter
        case Route():
            source, target = item.source or item.source_family, item.target or item.target_family
            return f"{source or 'anything'} on {target or 'anything'}"
        case Limit():
            return f"{title(item.figure)} in {item.take}"
    return str(getattr(item, "id", "") or getattr(item, "name", ""))


def _described(value: Any, other: Any, unit: str = "") -> str:
    """Returns a value in words, with no more detail than it takes to tell it from the other."""
    match value:
        case None | ():
            return "none"
        case bool():
            return "on" if value else "off"
        case Enum():
            return str(value.value)
        case str():
            return f'"{value}"'
        case int() | float():
            return f"{_number(value, other)} {unit}".rstrip()
        case Binding() if not isinstance(other, Binding) or binding_label(value) != binding_label(other):
            return binding_label(value)
        case Struct():
            return _settings(value, other)
        case (int() | float(), *_) if len(value) <= _MOST_ITEMS:
            others = other if isinstance(other, tuple) and len(other) == len(value) else value
            return f"{', '.join(map(_number, value, others))} {unit}".rstrip()
    return _list(value, other if isinstance(other, tuple) else ())


def _number(value: Any, other: object) -> str:
    short = f"{value:.6g}" if isinstance(value, float) else str(value)
    looks_alike = isinstance(other, float) and other != value and f"{other:.6g}" == short
    return repr(value) if looks_alike else short


def _settings(value: Struct, other: object) -> str:
    """Returns the fields that differ from the other's, or if that is of another kind, from their defaults."""
    is_alike = isinstance(other, Struct) and type(other) is type(value)
    fields = describe_fields(type(value))
    usual = asdict(other) if isinstance(other, Struct) and is_alike else {f.name: f.default for f in fields}
    parts = [
        f"{title(field.name).lower()} {_described(mine, usual[field.name], field.unit)}"
        for field in fields
        if (mine := getattr(value, field.name)) != usual[field.name]
    ]
    tag = value.__struct_config__.tag
    return "; ".join([str(tag)] * bool(tag and not is_alike) + parts) or "the defaults"


def _list(items: tuple[Any, ...], others: tuple[Any, ...]) -> str:
    names, other_names = list(map(_name, items)), list(map(_name, others))
    mine, theirs = set(names), set(other_names)
    shared = list(filter(theirs.__contains__, names)), list(filter(mine.__contains__, other_names))
    moved = [name for name, other in zip(*shared, strict=False) if name != other]
    if moved and all(names) and len(mine) == len(names) and len(theirs) == len(other_names):
        return "in the order " + _few(moved, len(moved))
    if not isinstance(items[0], Struct):
        known = set(others)
        own = [item for item in items if item not in known] or items
        return f"{len(items)} in all: " + _few(
            [_described(item, None) for item in own[:_MOST_ITEMS]], len(own)
        )
    beside = dict(zip(_numbered(other_names), others, strict=True))
    own_items = dict(zip(_numbered(names), items, strict=True))
    texts = [
        f"{name}: {_described(item, beside[name])}" if name in beside else f"with {name}"
        for name, item in own_items.items()
        if item != beside.get(name)
    ]
    texts += [f"without {name}" for name in beside if name not in own_items]
    return _few(texts, len(texts))


def _numbered(names: list[str]) -> list[str]:
    """Returns the names, with its number in place of each that is empty or repeated."""
    counts = Counter(names)
    return [name if name and counts[name] == 1 else f"number {row + 1}" for row, name in enumerate(names)]


def _few(texts: list[str], count: int) -> str:
    return ", ".join(texts[:_MOST_ITEMS]) + f" and {count - _MOST_ITEMS} more" * (count > _MOST_ITEMS)
