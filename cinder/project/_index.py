"""Finds entities by ID, parent and joint. An edit's index is derived from the last, so it costs little."""

import operator
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import compress, count

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Floats
from cinder.project._entity import Entity

DEEPEST = 64

_ID, _PARENT, _ATTACHMENTS = (operator.attrgetter(name) for name in ("id", "parent", "attachments"))


class SceneIndex:
    """A document's entities by their IDs, and how they hang together. Get one from `Document.scene`."""

    def __init__(self, entities: tuple[Entity, ...], like: "SceneIndex | None" = None) -> None:
        self._entities = entities
        self._links: _Links = like._links if like is not None else _Links(entities)

    def __len__(self) -> int:
        return len(self._links.rows)

    def __contains__(self, id: object) -> bool:
        return id in self._links.rows

    def __getitem__(self, id: str) -> Entity:
        return self._entities[self.row(id)]

    def row(self, id: str) -> int:
        """Its place in `Document.entities`."""
        if id not in self._links.rows:
            raise BadValueError(f"there is no entity {quoted(id)}. {suggest(id, self._links.rows)}")
        return self._links.rows[id]

    def children(self, id: str | None) -> Sequence[str]:
        """In the document's order. Those of None have no parent."""
        return self._links.children.get(id, ())

    def family(self, id: str) -> list[str]:
        """It and everything under it, each after its parent."""
        found = [id]
        for each in found:
            found += (child for child in self.children(each) if child != id)
        return found

    def ancestors(self, id: str) -> Iterator[Entity]:
        """Its parent, that one's parent, and so on."""
        parent = self[id].parent
        while parent is not None:
            yield self[parent]
            parent = self[parent].parent

    def joined_to(self, id: str) -> Sequence[str]:
        """The entities that have a joint to this one."""
        return self._links.joined.get(id, ())

    def transform(self, id: str) -> Floats:
        """The 4x4 matrix of where it is placed in the world, through all its parents."""
        matrix = self[id].transform
        for ancestor in self.ancestors(id):
            matrix = ancestor.transform @ matrix
        return matrix


class _Links:
    def __init__(self, entities: tuple[Entity, ...]) -> None:
        self.rows = dict(zip(map(_ID, entities), count(), strict=False))
        self.children: dict[str | None, list[str]] = {
            None: list(compress(map(_ID, entities), map(operator.not_, map(_PARENT, entities))))
        }
        for child in filter(_PARENT, entities):
            self.children.setdefault(child.parent, []).append(child.id)
        self.joined: dict[str | None, list[str]] = {}
        for entity in filter(_ATTACHMENTS, entities):
            for attachment in entity.attachments:
                self.joined.setdefault(attachment.to, []).append(entity.id)


_recent: deque[SceneIndex] = deque(maxlen=4)


def index_of(entities: tuple[Entity, ...]) -> SceneIndex:
    recent = tuple(_recent)  # another thread may be adding to it
    for index in recent:
        if index._entities is entities:
            return index
    last = recent[-1] if recent else None
    index = SceneIndex(
        entities, last if last is not None and _linked_alike(last._entities, entities) else None
    )
    _recent.append(index)
    return index


def _linked_alike(old: tuple[Entity, ...], new: tuple[Entity, ...]) -> bool:
    return len(old) == len(new) and all(
        (old[row].id, old[row].parent, old[row].attachments)
        == (new[row].id, new[row].parent, new[row].attachments)
        for row in _replaced_rows(old, new)
    )


def _replaced_rows(old: Sequence[object], new: Sequence[object]) -> list[int]:
    return list(compress(count(), map(operator.is_not, old, new)))


_last_difference: tuple[object, object, tuple[list[int], list[int]]] = (None, None, ([], []))


def differing_rows(old: Sequence[object], new: Sequence[object]) -> tuple[list[int], list[int]]:
    """The rows of each whose very objects the other lacks. No Python runs for the rest."""
    global _last_difference
    last_old, last_new, rows = _last_difference
    if old is new:
        return [], []
    if old is not last_old or new is not last_new:
        if len(old) == len(new) and len(replaced := _replaced_rows(old, new)) <= len(new) // 8 + 1:
            rows = replaced, replaced
        else:
            rows = _rows_outside(old, new), _rows_outside(new, old)
        _last_difference = old, new, rows
    return rows


def _rows_outside(items: Sequence[object], others: Sequence[object]) -> list[int]:
    known = set(map(id, others))
    return list(compress(count(), map(operator.not_, map(known.__contains__, map(id, items)))))
