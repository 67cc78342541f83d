"""Counts of what the owners have made and released, and the leak report built from them."""

import sys
from collections.abc import Iterable
from types import FrameType
from typing import Protocol

from msgspec import Struct

from cinder._errors import printable

_MOST_NAMED = 40


class Leak(Struct, frozen=True):
    """An object that was made and has not been released."""

    name: str
    origin: str
    """The file and line that asked for the object."""


class ResourceCount(Struct, frozen=True):
    """How many objects of one kind an owner has made and released."""

    kind: str
    made: int
    released: int
    objects: tuple[Leak, ...] = ()
    """The live objects, if their names were asked for."""

    @property
    def live(self) -> int:
        """How many objects have been made and not yet released."""
        return self.made - self.released


class LeakReport(Struct, frozen=True):
    """The counts of objects made and released, by kind, which show whether any leaked.

    They are taken after a scene has released what it made, and before the owners free what is left.
    """

    counts: tuple[ResourceCount, ...]

    @property
    def clean(self) -> bool:
        """Whether everything that was made was released."""
        return not any(count.live for count in self.counts)

    def __add__(self, other: "LeakReport") -> "LeakReport":
        """One report for several owners, with counts of the same kind added up."""
        totals: dict[str, ResourceCount] = {}
        for new in (*self.counts, *other.counts):
            old = totals.get(new.kind, ResourceCount(new.kind, 0, 0))
            sums = (old.made + new.made, old.released + new.released, old.objects + new.objects)
            totals[new.kind] = ResourceCount(new.kind, *sums)
        return LeakReport(tuple(totals.values()))

    def __str__(self) -> str:
        lines = ["Leak report", f"  {'':<12}{'made':>10}{'released':>10}{'live':>8}"]
        lines += [f"  {c.kind:<12}{c.made:>10}{c.released:>10}{c.live:>8}" for c in self.counts]
        leaked = sum(count.live for count in self.counts)
        lines.append(f"{leaked} leaked:" if leaked else "Clean: everything that was made was released.")
        for count in self.counts:
            for leak in count.objects[:_MOST_NAMED]:
                lines.append(printable(f"  {count.kind}: {leak.name}, made at {leak.origin}"))
            if count.live > _MOST_NAMED:
                lines.append(f"  {count.kind}: and {count.live - _MOST_NAMED} more")
        return "\n".join(lines)


class _NativeTally(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def made(self) -> int: ...
    @property
    def released(self) -> int: ...
    @property
    def live(self) -> list[tuple[str, str]]: ...


def counts_from(tallies: Iterable[_NativeTally]) -> tuple[ResourceCount, ...]:
    return tuple(
        ResourceCount(t.kind, t.made, t.released, tuple(Leak(*label) for label in t.live)) for t in tallies
    )


def label(name: str) -> tuple[str, str]:
    """A new object's name, and the file and line that asked for it from outside the calling package."""
    frame: FrameType = sys._getframe(1)
    package = frame.f_globals["__package__"]
    while frame.f_back and frame.f_globals.get("__package__") == package:
        frame = frame.f_back
    return printable(name), printable(f"{frame.f_code.co_filename}:{frame.f_lineno}")
