"""The three-way merge: of unsaved edits with changes on disk, and of a user's changes with a new fit."""

import itertools
from collections.abc import Iterable, Set
from typing import Any, TypeVar

from msgspec import Struct

from cinder._errors import BadValueError, Place
from cinder.project._checks import validated
from cinder.project._document import Document
from cinder.project._forks import Fork, Side, fork_of, mixed

T = TypeVar("T")

# These bound the search for the changes that fit. What is left over is asked about, and so is not lost.
_MOST_TRIALS, _MOST_LEAVES_TRIED = 300, 200_000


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
    has an empty path and the two whole documents. `Merge` narrows that down, and settles clashes one by one.
    """
    document, clashes = merge(base, ours, theirs)
    try:
        return validated(document), clashes
    except BadValueError:
        return validated(ours), (*clashes, Clash((), ours, theirs))


def merge(base: T, ours: T, theirs: T) -> tuple[T, tuple[Clash, ...]]:
    """Merges two edited versions of any settings, keeping our value at each clash. It validates nothing."""
    clashes: list[Clash] = []

    def side_of(leaf: Fork) -> Side:
        if leaf.by_us and leaf.by_them:
            clashes.append(_clash(leaf))
        return "theirs" if leaf.by_them and not leaf.by_us else "ours"

    def clash_whole(fork: Fork) -> Any:
        while clashes and clashes[-1].path[: len(fork.path)] == fork.path:
            clashes.pop()
        clashes.append(_clash(fork))
        return fork.ours

    return mixed(fork_of(base, ours, theirs), side_of, clash_whole), tuple(clashes)


class Merge:
    """Two edited versions of a document, from which their changes can be taken into ours one at a time.

    Its methods take the very `Clash` objects that are in its `changes`. Every document that `taking` returns
    is valid.
    """

    def __init__(self, base: Document, ours: Document, theirs: Document) -> None:
        if not isinstance(base, Document):
            raise BadValueError(f"base: expected a Document, not a {type(base).__name__}")
        self._root = fork_of(base, validated(ours), validated(theirs))
        self._clashes = {leaf: _clash(leaf) for leaf in self._root.leaves()}
        self._leaves = {id(clash): leaf for leaf, clash in self._clashes.items()}
        self._changes = tuple(clash for leaf, clash in self._clashes.items() if leaf.by_them)
        self._ours_alone = {leaf for leaf in self._clashes if not leaf.by_them}
        self._needs: dict[frozenset[Fork], Set[Fork]] = {}

    @property
    def changes(self) -> tuple[Clash, ...]:
        """Each change of theirs that our version lacks, with the two sides' values."""
        return self._changes

    def harmless(self) -> tuple[Clash, ...]:
        """Returns the `changes` that can be taken together without undoing any of ours."""
        taken = self._toggled(set(), [leaf for leaf in self._clashes if leaf.by_them and not leaf.by_us])
        return tuple(clash for leaf, clash in self._clashes.items() if leaf in taken)

    def needed_by(self, changes: Iterable[Clash]) -> tuple[Clash, ...]:
        """Returns the other values that must become theirs too, if the document is to stay valid.

        For instance, their removal of an entity needs the removal of a child that we gave it.
        """
        wanted = self._leaves_of(changes)
        needs = self._with_needs(wanted) - wanted
        return tuple(clash for leaf, clash in self._clashes.items() if leaf in needs)

    def taking(self, changes: Iterable[Clash]) -> Document:
        """Returns our version with these changes, and with whatever they need."""
        return self._document(self._with_needs(self._leaves_of(changes)))

    def base_leaving(self, changes: Iterable[Clash]) -> Document:
        """Returns the base for a later merge, in which only these changes are still to be settled.

        It is their version without those changes, and need not be valid.
        """
        left = self._leaves_of(changes)
        if not left:
            return validated(self._root.theirs)
        base: Document = mixed(
            self._root, lambda leaf: "base" if leaf in left else "theirs", lambda fork: fork.base
        )
        return base

    def _leaves_of(self, changes: Iterable[Clash]) -> frozenset[Fork]:
        try:
            return frozenset(self._leaves[id(each)] for each in changes)
        except (KeyError, TypeError):
            raise BadValueError("changes: give a list of items from this merge's own `changes`.") from None

    def _with_needs(self, wanted: frozenset[Fork]) -> Set[Fork]:
        if wanted not in self._needs:
            # What stands in the way is mostly an edit of ours. Failing that, their whole version is valid.
            tries = (wanted, wanted | self._ours_alone)
            start = next(filter(self._is_valid, tries), self._clashes.keys())
            others = [leaf for leaf in self._clashes if leaf in start and leaf not in wanted]
            self._needs[wanted] = self._toggled(set(start), others)
        return self._needs[wanted]

    def _toggled(self, taken: Set[Fork], leaves: list[Fork]) -> Set[Fork]:
        """Moves as many leaves as it can into or out of a valid choice, by halving what is refused."""
        trials = min(_MOST_TRIALS, 8 + _MOST_LEAVES_TRIED // len(self._clashes))
        while leaves:
            refused, groups = [], [leaves]
            while groups:
                group, trials = groups.pop(), trials - 1
                if trials >= 0 and self._is_valid(tried := taken ^ set(group)):
                    taken = tried
                elif trials > 0 and len(group) > 1:
                    groups += reversed(_halves(group))
                else:
                    refused += group
            leaves = refused if len(refused) < len(leaves) else []  # one may have lacked a later one
        return taken

    def _is_valid(self, taken: Set[Fork]) -> bool:
        try:
            self._document(taken)
        except BadValueError:
            return False
        return True

    def _document(self, taken: Set[Fork]) -> Document:
        return validated(mixed(self._root, lambda leaf: "theirs" if leaf in taken else "ours"))


def _clash(fork: Fork) -> Clash:
    return Clash(fork.path, fork.ours, fork.theirs)


def _halves(leaves: list[Fork]) -> tuple[list[Fork], list[Fork]]:
    """Splits where neighbours are least related, since the fields of one entity may have to go together."""
    depths = [
        sum(itertools.takewhile(bool, (a == b for a, b in zip(first.path, second.path, strict=False))))
        for first, second in itertools.pairwise(leaves)
    ]
    cut = min(range(1, len(leaves)), key=lambda at: (depths[at - 1], abs(2 * at - len(leaves))))
    return leaves[:cut], leaves[cut:]
