"""Merges what changes in the project's own files into the open document, and keeps what clashes."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from cinder import CinderError, load_project, printable
from cinder.input import InputMap
from cinder.project import Clash, Document, Merge
from cinder_app.files.project_folder import own_files
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices, Problem
from cinder_panels.text.clashes import setting_text


class OutsideEdits:
    """Knows what the project's files hold, and which of their changes the user has yet to decide on."""

    def __init__(self, doc: OpenDocument, notices: Notices) -> None:
        self._doc, self._notices = doc, notices
        self._warnings: list[str] = []
        self.mark_saved()

    def mark_saved(self) -> None:
        """Notes that the files hold the present document."""
        self.saved = self._seen = self._doc.current
        """The document as it was when its files were last read or written."""
        self.base = self.saved
        """The same without its `clashes`: the version that the user's edits and the files both come from."""
        self.broken: dict[Path, str] = {}
        """Each file that is there and cannot be read, with the reason."""
        self.missing: list[Path] = []
        self._merge: Merge | None = None
        # Each document before and after an answer, with its base, so that undoing the answer asks again.
        self._answers: list[tuple[Document, Document]] = []
        self._last_merge: tuple[Document, Document] | None = None
        self._check_encodings()

    @property
    def clashes(self) -> tuple[Clash, ...]:
        """The changes on disk that would undo an edit of the user's. Their values play meanwhile."""
        return self._merge.changes if self._merge else ()

    def needed_by(self, clash: Clash) -> tuple[Clash, ...]:
        """Returns the other values that taking one from disk would change."""
        return self._merge.needed_by([clash]) if self._merge else ()

    def problems(self) -> list[Problem]:
        """Returns what is wrong with the project's own files, for the Log panel."""
        texts = [f"{why} The game goes on as it was." for why in self.broken.values()]
        texts += [f"{printable(file)} is missing. Saving writes it again." for file in self.missing]
        return [Problem(text) for text in (*texts, *self._warnings)]

    def read_files(self) -> bool:
        """Merges whatever can be read of the files now, and returns whether that changed the document.

        Each is read alone, so that trouble with one hides no change to the other.
        """
        self.follow_edits()
        told, self.broken, self.missing = self.problems(), {}, []
        on_disk, (project_file, bindings_file) = self.saved, own_files(self._doc.project)
        for file in (project_file, bindings_file):
            try:
                if file == project_file:
                    on_disk = load_project(file, bindings=on_disk.bindings).document
                else:
                    on_disk = replace(on_disk, bindings=InputMap.load(file))
            except (CinderError, OSError) as error:
                if _is_missing(file):
                    self.missing.append(file)
                else:
                    self.broken[file] = str(error)
        before = self._doc.current
        if on_disk != self.saved:
            self.saved = on_disk
            self.merge_with(before, self.base, "Reload from disk")
        if self._doc.current is not before:
            what = "what does not clash" if self.clashes else "the project"
            self._notices.tell(f"Reloaded {what} from disk. Ctrl+Z takes that back.")
        for problem in self.problems():
            if problem not in told:
                self._notices.tell(problem.text, is_error=True)
        self._check_encodings()
        return self._doc.current is not before

    def merge_with(self, work: Document, base: Document, label: str) -> None:
        """Makes some work the present document, with each change to the files since `base` that fits it."""
        merge = Merge(base, work, self.saved)
        harmless = merge.harmless()
        self._doc.edit((), merge.taking(harmless), label, as_given=True)
        self._answers, self._last_merge = [], (self._doc.current, base)
        self._ask(merge.base_leaving(_without(merge.changes, harmless)))

    def follow_edits(self) -> None:
        """Brings the clashes up to date with the user's edits, and with the undoing of an answer."""
        current = self._doc.current
        if self._last_merge and self._last_merge[0] is self._doc.refused:
            # The user did not take those changes back, so saving must not drop them unasked.
            (_, base), self._last_merge = self._last_merge, None
            self._ask(base)
        elif current is not self._seen:
            self._ask(next((base for each, base in reversed(self._answers) if each is current), self.base))

    def answer(self, clashes: Iterable[Clash], *, take_theirs: bool) -> None:
        """Settles some clashes in favour of the disk or of the user, as one step that can be undone."""
        shown = {each.path: each.theirs for each in clashes}
        self.follow_edits()
        merge, before = self._merge, self._doc.current
        settled = [each for each in self.clashes if (each.path, each.theirs) in shown.items()]
        if not (merge and settled):
            return
        what = setting_text(self.base, settled[0]) if len(settled) == 1 else f"{len(settled)} settings"
        if take_theirs:
            self._doc.edit((), merge.taking(settled), f"Load {what}", as_given=True)
            settled += merge.needed_by(settled)
        else:
            self._doc.history.mark(f"Keep my {what}")
        self._answers.append((before, self.base))
        self._ask(merge.base_leaving(_without(merge.changes, settled)))
        self._answers.append((self._doc.current, self.base))
        done = f"Loaded {what} from disk" if take_theirs else f"Kept your {what}"
        self._notices.tell(f"{done}. Ctrl+Z asks again.")

    def _check_encodings(self) -> None:
        told, self._warnings = self._warnings, self._doc.project.file_warnings()
        for warning in self._warnings:
            if warning not in told:
                self._notices.tell(warning, is_error=True)

    def _ask(self, base: Document) -> None:
        self._seen = self._doc.current
        merge = None if base is self.saved else Merge(base, self._seen, self.saved)
        self._merge, self.base = (merge, base) if merge and merge.changes else (None, self.saved)


def _without(clashes: Iterable[Clash], others: Iterable[Clash]) -> list[Clash]:
    gone = set(map(id, others))
    return [each for each in clashes if id(each) not in gone]


def _is_missing(file: Path) -> bool:
    try:
        os.stat(file)  # noqa: PTH116 (`exists` takes some other failures for absence)
    except OSError as error:
        return isinstance(error, FileNotFoundError)
    return False
