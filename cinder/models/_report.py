"""An import's progress callback, and its report of what was corrected, ignored or missing."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct

from cinder._errors import quoted

Progress: TypeAlias = Callable[[float, str], None]
Kind: TypeAlias = Literal["missing", "corrected", "ignored"]
_KINDS: tuple[Kind, ...] = ("missing", "corrected", "ignored")


class ImportNote(Struct, frozen=True):
    """One line of an import report: something that was missing, corrected or ignored."""

    kind: Kind
    text: str


def named(name: str, index: int) -> str:
    return quoted(name) if name else f"#{index}"


class Report:
    """Collects import notes. Notes with the same text share one line, which lists all their subjects."""

    def __init__(self) -> None:
        self._subjects: dict[tuple[Kind, str], dict[str, None]] = {}

    def missing(self, text: str, *subjects: str) -> None:
        self._add("missing", text, subjects)

    def corrected(self, text: str, *subjects: str) -> None:
        self._add("corrected", text, subjects)

    def ignored(self, text: str, *subjects: str) -> None:
        self._add("ignored", text, subjects)

    def notes(self) -> tuple[ImportNote, ...]:
        """The report's lines, most serious first."""
        notes = (
            ImportNote(kind, f"{text}: {', '.join(subjects)}." if subjects else text)
            for (kind, text), subjects in self._subjects.items()
        )
        return tuple(sorted(notes, key=lambda note: _KINDS.index(note.kind)))

    def _add(self, kind: Kind, text: str, subjects: tuple[str, ...]) -> None:
        self._subjects.setdefault((kind, text), {}).update(dict.fromkeys(subjects))
