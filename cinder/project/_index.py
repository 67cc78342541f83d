"""Finds entities by ID, parent and joint. An edit's index is derived from the last, so it costs little."""

import operator
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count, filterfalse

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Floats
from cinder.project._asset_paths import Asset, assets_in
from cinder.project._entity import Entity

DEEPEST = 64

_ID, _PARENT, _ATTACHMENTS = (operator.attrgetter(name) for name in ("id", "parent", "attachments"))


class SceneIndex:
    """An index of a document's entities by ID, parent and joint. Get one from `Document.scene`."""

    def __init__(self, entities: tuple[Entity, ...], links: "_Links") -> None:
        self._entities = entities
        self._links = links

    def __len__(self) -> int:
        return len(self._links.rows)

    def __contains__(self, id: object) -> bool:
        return id in self._links.rows

    def __getitem__(self, id: str) -> Entity:
        return self._entities[self.row(id)]

    def row(self, id: str) -> int:
        """Returns an entity's index in `Document.entities`."""
        if id not in self._links.rows:
            raise BadValueError(f"there is no entity {quoted(id)}. {suggest(id, self._links.rows)}")
        return self._links.rows[id]

    def children(self, id: str | None) -> Sequence[str]:
        """Returns the IDs of an entity's children in order, or for None, of the entities with no parent."""
        return self._links.children.get(id, ())

    def family(self, id: str) -> list[str]:
        """Returns the IDs of an entity and all its descendants, each after its parent."""
        found = [id]
        for each in found:
            found += (child for child in self.children(each) if child != id)
        return found

    def ancestors(self, id: str) -> Iterator[Entity]:
        """Yields an entity's parent, that one's parent, and so on."""
        parent = self[id].parent
        while parent is not None:
            yield self[parent]
            parent = self[parent].parent

    def joined_to(self, id: str) -> Sequence[str]:
        """Returns the IDs of the entities that have a joint to this one."""
        return self._links.joined.get(id, ())

    @property
    def _assets(self) -> Iterable[Asset]:
        """The files that the entities name, each once."""
        if self._links.assets is None:
            self._links.assets = dict.fromkeys(assets_in(self._entities))
        return self._links.assets

    def transform(self, id: str) -> Floats:
        """Returns the 4x4 matrix that places an entity in the world, through all its parents."""
        matrix = self[id].transform
        for ancestor in self.ancestors(id):
            matrix = ancestor.transform @ matrix
        return matrix


class _Links:
    """The look-up tables of an index. Given `before`, they are copies of its tables with entities added."""

    def __init__(self, entities: tuple[Entity, ...], before: "_Links | None" = None) -> None:
        self.rows: dict[str, int] = dict(before.rows) if before else {}
        self.children: dict[str | None, list[str]] = dict(before.children) if before else {}
        self.joined: dict[str | None, list[str]] = dict(before.joined) if before else {}
        self.count: int = len(entities) + (before.count if before else 0)
        self.rows.update(zip(map(_ID, entities), count(self.count - len(entities)), strict=False))
        self.assets: dict[Asset, None] | None = None
        """The files that they name. It is None until they are first asked for."""
        if before and before.assets is not None:
            self.assets = before.assets | dict.fromkeys(assets_in(entities))
        children: dict[str | None, list[str]] = {None: list(map(_ID, filterfalse(_PARENT, entities)))}
        for child in filter(_PARENT, entities):
            children.setdefault(child.parent, []).append(child.id)
        joined: dict[str | None, list[str]] = {}
        for entity in filter(_ATTACHMENTS, entities):
            for attachment in entity.attachments:
                joined.setdefault(attachment.to, []).append(entity.id)
        for whole, more in ((self.children, children), (self.joined, joined)):
            whole.update({key: whole.get(key, []) + ids for key, ids in more.items()})


_recent: deque[SceneIndex] = deque(maxlen=4)


def index_of(entities: tuple[Entity, ...]) -> SceneIndex:
    recent = tuple(_recent)  # another thread may be adding to it
    for index in recent:
        if index._entities is entities:
            return index
    index = SceneIndex(entities, _derived_links(recent[-1], entities) if recent else _Links(entities))
    _recent.append(index)
    return index


def _derived_links(last: SceneIndex, new: tuple[Entity, ...]) -> _Links:
    old = last._entities
    if len(new) > len(old) == _shared(old, new):
        return _Links(new[len(old) :], last._links)
    if len(new) == len(old) and all(
        _ties(old[row]) == _ties(new[row]) for row in differing_rows(old, new)[0]
    ):
        return last._links
    return _Links(new)


def _ties(entity: Entity) -> object:
    """Returns the parts of an entity that `_Links` depends on."""
    return entity.id, entity.parent, entity.attachments, tuple(assets_in([entity]))


_Rows = tuple[list[int], list[int]]
# Validation, the index and the simulation each ask about the same pair.
_differences: deque[tuple[object, object, _Rows]] = deque(maxlen=2)


def note_difference(old: Sequence[object], new: Sequence[object], rows: _Rows) -> None:
    """Tells `differing_rows` its answer for a pair, when the caller already knows it."""
    _differences.append((old, new, rows))


def differing_rows(old: Sequence[object], new: Sequence[object]) -> _Rows:
    """Returns the rows of each sequence whose objects the other may lack. No Python runs for the rest."""
    if old is new:
        return [], []
    for known_old, known_new, rows in tuple(_differences):
        if known_old is old and known_new is new:
            return rows
    if len(old) == len(new):
        replaced = list(compress(count(), map(operator.is_not, old, new)))
        rows = replaced, replaced
    else:
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        old_middle, new_middle = old[start : len(old) - end], new[start : len(new) - end]
        rows = _rows_outside(old_middle, new_middle, start), _rows_outside(new_middle, old_middle, start)
    note_difference(old, new, rows)
    return rows


def _shared(old: Sequence[object], new: Sequence[object]) -> int:
    """Counts the objects that two sequences have in common at their start."""
    return next(compress(count(), map(operator.is_not, old, new)), min(len(old), len(new)))


def _rows_outside(items: Sequence[object], others: Sequence[object], first: int) -> list[int]:
    known = set(map(id, others))
    return list(compress(count(first), map(operator.not_, map(known.__contains__, map(id, items)))))
