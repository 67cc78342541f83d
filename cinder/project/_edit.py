"""Edits, which are pure functions from one document to the next, and their history."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, Place, quoted, suggest
from cinder._schema import checked, item_ids
from cinder.project._checks import validated, with_entity
from cinder.project._document import Document
from cinder.project._prefab import following

KeyPath: TypeAlias = str | Place

_MOST_UNDOS = 1000


def get_value(document: Document, path: KeyPath) -> Any:
    """Returns the value at a path such as "player.character.jump_height", or at a tuple of those keys.

    An item of a list goes by its `id`, by its `name` if it has no `id`, or by its index.
    """
    return _walk(document, _keys(path))[1]


def set_value(document: Document, path: KeyPath, value: object) -> Document:
    """Returns a validated document with a new value at a path, which is given as for `get_value`.

    A change under "prefabs" reaches their instances too, but for the values that those override.
    """
    keys = _keys(path)
    if (
        len(keys) == 2 and keys[0] == "rules"
    ):  # the rules' settings are in the document only once they are set
        return validated(replace(document, rules={**document.rules, keys[1]: value}))
    steps, _ = _walk(document, keys)
    in_entity = len(keys) > 1 and keys[0] == "entities"
    new: Any = value
    for depth in reversed(range(2 if in_entity else 0, len(steps))):
        try:
            new = _replaced(*steps[depth], new)
        except BadValueError as error:  # from a check between the fields of what holds it
            raise BadValueError(str(error), place=keys[:depth]) from None
    if keys[:1] == ("prefabs",):
        prefabs = checked(replace(new, characters=(), entities=()), Document, named=False).prefabs
        new = replace(new, prefabs=prefabs, entities=following(new.entities, document.prefabs, prefabs))
    return with_entity(document, int(steps[1][1]), new) if in_entity else validated(new)


def _keys(path: KeyPath) -> Place:
    return tuple(path.split(".")) if isinstance(path, str) else tuple(path)


def _walk(document: Document, keys: Place) -> tuple[list[tuple[Any, str | int]], Any]:
    """Returns each node on the way with the field or index that is taken in it, and the value at the end."""
    steps: list[tuple[Any, str | int]] = []
    node: Any = document
    for key in keys:
        if len(steps) == 1 and keys[0] == "entities" and key in (scene := document.scene):
            slot: str | int = scene.row(str(key))
        else:
            try:
                slot = _slot(node, key)
            except BadValueError as error:
                raise BadValueError(str(error), place=keys[: len(steps) + 1]) from None
        steps.append((node, slot))
        node = getattr(node, str(slot)) if isinstance(node, Struct) else node[slot]
    return steps, node


def _slot(node: object, key: str | int) -> str | int:
    """Returns the name of the field, or the index of the item, that a key means."""
    if isinstance(node, Struct):
        if key not in node.__struct_fields__:
            raise BadValueError(
                f"there is no setting {quoted(key)}. {suggest(str(key), node.__struct_fields__)}"
            )
        return key
    if isinstance(node, dict):
        if key not in node:
            raise BadValueError(f"the project sets no value for {quoted(key)}. {suggest(str(key), node)}")
        return key
    if not isinstance(node, tuple):
        raise BadValueError(f"there is no setting {quoted(key)}: the path ends before it.")
    if isinstance(key, int) and 0 <= key < len(node):
        return key
    ids = item_ids(node)
    if key in ids:
        return ids.index(str(key))
    if str(key).isdecimal() and int(key) < len(node):
        return int(key)
    hint = suggest(str(key), (id or str(index) for index, id in enumerate(ids)))
    raise BadValueError(f"there is no item {quoted(key)}. {hint}")


def _replaced(node: Any, slot: str | int, child: object) -> Any:
    if isinstance(node, dict):
        return {**node, slot: child}
    if isinstance(slot, int):
        items = list(node)
        items[slot] = child
        return tuple(items)
    try:
        return replace(node, **{slot: child})
    except (TypeError, AttributeError):  # a check between fields met a value of the wrong kind
        raise BadValueError(f"{slot}: a {type(child).__name__} will not do here.") from None


class _Step(Struct):
    label: str
    document: Document


class History:
    """An undo history: the present document, and the labelled edits that led to it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._gesture: Hashable = None

    def commit(self, document: Document, label: str, gesture: Hashable = None) -> None:
        """Makes a document the present one, as an edit that can be undone.

        Edits in a row with the same `gesture`, such as those of one drag, are undone as one.
        """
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

    def mark(self, label: str) -> None:
        """Adds a step that changes no value, for a decision that should be undone as edits are.

        The present document becomes an equal copy, so `is` tells whether the step has been undone.
        """
        self._undo = [*self._undo[1 - _MOST_UNDOS :], _Step(label, self.document)]
        self._redo.clear()
        self.document, self._gesture = replace(self.document), None

    def rewrite(self, change: Callable[[Document], Document]) -> None:
        """Applies a change to every document in the history, for instance when assets have moved."""
        self.document = change(self.document)
        for step in (*self._undo, *self._redo):
            step.document = change(step.document)

    def end_gesture(self) -> None:
        """Makes the next edit a new undo step, even if it has the same gesture as the last."""
        self._gesture = None

    @property
    def undo_label(self) -> str | None:
        """The label of the edit that `undo` would take back, or None if there is none."""
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        """The label of the edit that `redo` would make again, or None if there is none."""
        return self._redo[-1].label if self._redo else None

    def undo(self) -> None:
        """Takes back the last edit, if there is one."""
        self._move(self._undo, self._redo)

    def redo(self) -> None:
        """Makes the last undone edit again, if there is one."""
        self._move(self._redo, self._undo)

    def _move(self, source: list[_Step], target: list[_Step]) -> None:
        if source:
            step = source.pop()
            target.append(_Step(step.label, self.document))
            self.document = step.document
            self._gesture = None
