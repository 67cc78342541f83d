"""Edits, which are pure functions from one document to the next, and their history."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder.project._checks import validated, with_entity
from cinder.project._document import Document

KeyPath: TypeAlias = str | tuple[str | int, ...]

_MOST_UNDOS = 1000


def get_value(document: Document, path: KeyPath) -> Any:
    """The value at a path such as "player.character.jump_height". A list item goes by its ID or index."""
    node: Any = document
    for key in _keys(document, path):
        node = _child(node, key)[1]
    return node


def set_value(document: Document, path: KeyPath, value: object) -> Document:
    """A validated document that differs in that one value."""
    keys = _keys(document, path)
    if len(keys) > 1 and keys[0] == "entities":
        row, entity = _child(document.entities, keys[1])
        return with_entity(document, row, _replaced(entity, keys[2:], value))
    return validated(_replaced(document, keys, value))


def _keys(document: Document, path: KeyPath) -> tuple[str | int, ...]:
    keys = tuple(path.split(".")) if isinstance(path, str) else path
    if len(keys) > 1 and keys[0] == "entities" and keys[1] in document.scene:
        return ("entities", document.scene.row(str(keys[1])), *keys[2:])
    return keys


def _child(node: object, key: str | int) -> tuple[Any, Any]:
    if isinstance(node, Struct):
        if key not in node.__struct_fields__:
            raise BadValueError(
                f"there is no setting {quoted(key)}. {suggest(str(key), node.__struct_fields__)}"
            )
        return key, getattr(node, str(key))
    if not isinstance(node, tuple):
        raise BadValueError(f"there is no setting {quoted(key)}: the path ends before it.")
    if isinstance(key, int) and 0 <= key < len(node):
        return key, node[key]
    names = [getattr(item, "id", getattr(item, "name", None)) for item in node]
    if key in names:
        index = names.index(key)
    elif str(key).isdecimal() and int(key) < len(node):
        index = int(key)
    else:
        hint = suggest(str(key), (name or str(index) for index, name in enumerate(names)))
        raise BadValueError(f"there is no item {quoted(key)}. {hint}")
    return index, node[index]


def _replaced(node: Any, keys: tuple[str | int, ...], value: object) -> Any:
    if not keys:
        return value
    place, child = _child(node, keys[0])
    child = _replaced(child, keys[1:], value)
    if isinstance(node, tuple):
        items = list(node)
        items[place] = child
        return tuple(items)
    try:
        return replace(node, **{place: child})
    except (TypeError, AttributeError):  # from a check between fields, on a value of the wrong kind
        raise BadValueError(f"{place}: a {type(child).__name__} will not do here.") from None


class _Step(Struct):
    label: str
    document: Document


class History:
    """The present document, and the labelled edits that led to it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._gesture: Hashable = None

    def commit(self, document: Document, label: str, gesture: Hashable = None) -> None:
        """Edits in a row with the same `gesture`, such as those of one drag, are undone as one."""
        if document == self.document:
            return
        if gesture is None or gesture != self._gesture:
            self._undo = [*self._undo[1 - _MOST_UNDOS :], _Step(label, self.document)]
        self._gesture = gesture
        if document == self._undo[-1].document:  # dragged back to where it began
            self._undo.pop()
            self._gesture = None
        self._redo.clear()
        self.document = document

    def rewrite(self, change: Callable[[Document], Document]) -> None:
        """Changes the past, the present and the future alike, as when assets have moved."""
        self.document = change(self.document)
        for step in (*self._undo, *self._redo):
            step.document = change(step.document)

    def end_gesture(self) -> None:
        self._gesture = None

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def undo(self) -> None:
        self._move(self._undo, self._redo)

    def redo(self) -> None:
        self._move(self._redo, self._undo)

    def _move(self, source: list[_Step], target: list[_Step]) -> None:
        if source:
            step = source.pop()
            target.append(_Step(step.label, self.document))
            self.document = step.document
            self._gesture = None
