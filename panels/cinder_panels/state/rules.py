"""The open project's rules: whether they may run, which version does, and what is wrong with them."""

import os
from pathlib import Path
from typing import Any, Protocol

from msgspec.structs import replace

from cinder import BadFileError, CinderError, printable, write_file
from cinder.sim import Rules
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.file_watcher import POLL_SECONDS, FileWatcher
from cinder_panels.state.notices import Notices
from cinder_panels.state.rule_fields import RuleField, plain_values, rule_fields
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Transport
from cinder_panels.text.rules import error_text

FILE_NAME = "rules.py"


class Consent(Protocol):
    """The user's record of the files that may run unasked. It is kept outside every project."""

    def allows(self, file: Path) -> bool:
        """Returns whether the user has agreed to run this file."""

    def set_allowed(self, file: Path, allowed: bool) -> None:
        """Remembers that the user agrees, or forgets it."""


class ProjectRules:
    """Runs a file of rules once it is told to, and runs it again each time that it is saved."""

    def __init__(
        self, doc: OpenDocument, transport: Transport, takes: TakeList, notices: Notices, consent: Consent
    ) -> None:
        self._doc, self._transport, self._takes = doc, transport, takes
        self._notices, self._consent = notices, consent
        self.file: Path | None = None
        """The file that the user has asked to run. It is watched, even while it cannot be loaded."""
        self.own_file: Path | None = None
        """The project's rules.py, if it has one."""
        self.is_remembered = False
        """Whether `file` will run unasked when the project is next opened."""
        self.declined = False
        """Whether the user has said not to run the project's file, for now."""
        self.load_error: CinderError | None = None
        """Why the file, as it was last saved, cannot be run."""
        self.fields: dict[str, RuleField] = {}
        self._stopped: Path | None = None
        self._watcher, self._watched = FileWatcher(), set[Path]()
        self._until_poll = 0.0
        self._fitted: tuple[object, dict[str, Any], dict[str, str]] = (None, {}, {})

    @property
    def running(self) -> Rules | None:
        """The last version of the file that could be loaded."""
        return self._transport.rules

    @property
    def error(self) -> CinderError | None:
        """What is wrong with the code now: that it cannot be loaded, or that it has paused the game."""
        return self.load_error or self._transport.rules_error

    @property
    def offered(self) -> Path | None:
        """The file that `agree` would run."""
        return None if self.file else self._stopped or self.own_file

    @property
    def values(self) -> dict[str, Any]:
        """The value that each setting has in the game: the document's if that fits, or else its default."""
        return self._fit()[0]

    @property
    def unused(self) -> dict[str, str]:
        """For each of the document's values that the running rules pass over, the reason."""
        return self._fit()[1]

    def update(self, dt: float) -> None:
        """Looks at the files a few times a second."""
        self._until_poll -= dt
        if self._until_poll > 0:
            return
        self._until_poll = POLL_SECONDS
        had, self.own_file = self.own_file, self._find_own_file()
        if self.offered and not (had or self.declined) and self._consent.allows(self.offered):
            self.run(self.offered)
        elif self.file and self._watcher.changed(self._watched):
            self._load(self.file, "Reloaded")

    def run(self, source: Path | Rules, *, quietly: bool = False) -> None:
        """Runs these rules for as long as this project is open."""
        self.file = file = source.files[0] if isinstance(source, Rules) else source
        self.own_file, self._stopped = self._find_own_file(), None
        self.is_remembered = self._is_own(file) and self._consent.allows(file)
        self._watcher, self._watched = FileWatcher(), set()
        if isinstance(source, Rules):
            self._watch(*source.files)
            self._use(source)
        else:
            self._load(file, "" if quietly else "Running")

    def agree(self) -> None:
        """Runs the file that is on offer. If it is the project's own, it will run unasked from now on."""
        if file := self.offered:
            if self._is_own(file):
                self._consent.set_allowed(file, True)
            self.run(file)

    def stop(self) -> None:
        """Stops the rules, and withdraws any consent to them."""
        if self.file is None:
            return
        file, self.file, self.load_error = self.file, None, None
        self._stopped = None if self._is_own(file) else file
        if self._is_own(file):
            self._consent.set_allowed(file, False)
        self.declined, self.is_remembered = True, False
        if self.running:
            self._takes.try_to_keep_recording()
            self._transport.forget_past()  # going back would run the code again
            self._use(None)
        self._notices.tell(f"Stopped {printable(file.name)}. It will not run again unless you say so.")

    def begin(self, text: str) -> None:
        """Writes the project's first rules.py, never over a file, and runs it."""
        file = self._doc.folder / FILE_NAME
        try:
            write_file(file, text.encode(), overwrite=False)
        except BadFileError as error:
            self._notices.tell(str(error), is_error=True)
            return
        self.own_file, self._stopped = file, None
        self.agree()

    def edit(self, name: str, value: object, label: str, *, gesture: bool = False) -> None:
        """Sets a setting in the document, unless the rules would refuse the value."""
        if why := self.objection(name, value):
            self._notices.tell(why, is_error=True)
        else:
            self._doc.edit(("rules", name), value, label, ("rules", name) if gesture else None)

    def objection(self, name: str, value: object) -> str | None:
        """Returns why the running rules would refuse a value, if they would."""
        usable = {key: each for key, each in self._doc.current.rules.items() if key not in self.unused}
        problems = self.running.settings(usable | {name: value})[1] if self.running else {}
        return problems.get(name) or next(iter(problems.values()), None)

    def remove(self, name: str, label: str) -> None:
        """Takes a value out of the document, so that the default in the code applies."""
        document = self._doc.current
        rest = {key: value for key, value in document.rules.items() if key != name}
        self._doc.edit((), replace(document, rules=rest), label)

    def _find_own_file(self) -> Path | None:
        file = self._doc.folder / FILE_NAME
        return file if os.path.isfile(file) and not self._doc.project.built_in else None  # noqa: PTH113

    def _is_own(self, file: Path) -> bool:
        return file.name == FILE_NAME and os.path.realpath(file.parent) == os.path.realpath(self._doc.folder)

    def _load(self, file: Path, verb: str) -> None:
        self._watch(file)  # before reading it, so that a save in between is seen
        was_broken = self.load_error is not None
        try:
            rules = Rules(file, strict=False)
        except CinderError as error:
            self.load_error = error
            self._watch(*filter(None, [getattr(error, "file", None)]))
            self._notices.tell(error_text(error), is_error=True)
            return
        self.load_error = None
        self._watch(*rules.files)
        if rules != self.running:
            self._use(rules)
        elif not was_broken:
            return
        paused = ". Ctrl+P plays on" * (self._transport.paused and not self._transport.loop)
        if verb:
            self._notices.tell(f"{verb} {printable(file.name)}{paused}")

    def _watch(self, *files: Path) -> None:
        self._watched.update(files)
        self._watcher.add(files)

    def _use(self, rules: Rules | None) -> None:
        self.fields = rule_fields(rules.settings({})[0]) if rules else {}
        self._transport.rules, self._transport.rules_error = rules, None

    def _fit(self) -> tuple[dict[str, Any], dict[str, str]]:
        rules, given = self.running, self._doc.current.rules
        if self._fitted[0] != (rules, given):
            settings, problems = rules.settings(given) if rules else (None, {})
            self._fitted = (rules, given), plain_values(settings), problems
        return self._fitted[1:]
