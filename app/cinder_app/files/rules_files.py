"""What the window says about a project's rules, and taking their file along to a new folder."""

import contextlib
import os
from functools import partial
from pathlib import Path

from cinder import BadFileError, CinderError, printable, write_file
from cinder.project import Document
from cinder.takes import load_take
from cinder_app.console import say
from cinder_app.files.banner import Banner
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices, Problem
from cinder_panels.state.rules import FILE_NAME, ProjectRules
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.rules import error_text, failing_line, value_text
from cinder_panels.text.takes import FIGURES, move_figure_names


class RulesFiles:
    """Asks whether to run a project's rules, and tells of their errors and of their absence."""

    def __init__(
        self,
        doc: OpenDocument,
        rules: ProjectRules,
        takes: TakeList,
        notices: Notices,
        window: WindowRequests,
    ) -> None:
        self._doc, self._rules, self._notices = doc, rules, notices
        self._folder = doc.folder
        self._unread_takes = [] if doc.project.built_in else list(takes.files().items())
        self._take_with_rules = ""
        self._error: CinderError | None = None
        self._hidden: CinderError | None = None
        self._told: set[str] = set()
        self._show = partial(window.show_panel, "Rules")

    def show_error(self) -> None:
        """Brings the Rules panel forward for a new error, and says it with its whole path in the terminal."""
        error = self._rules.error
        if error and error is not self._error:
            say(f"{error}\n    {failing_line(error)}".rstrip())
            self._show()
        self._error = error

    def banner(self) -> Banner | None:
        """Returns the offer to run the project's file, or the error that the running one has."""
        rules = self._rules
        if rules.error and rules.error is not self._hidden:
            outcome = "The last good rules still run. " if rules.running else ""
            return Banner(
                (outcome if rules.load_error else "Paused. ") + error_text(rules.error),
                {"Show": self._show, "Hide": partial(setattr, self, "_hidden", rules.error)},
            )
        if rules.offered and not rules.declined:
            return Banner(
                f"This project has a {FILE_NAME}, which is not running. It is a program: run it only if you "
                "trust it. Cinder will remember a yes.",
                {"Run it": rules.agree, "Not now": partial(setattr, rules, "declined", True)},
            )
        return None

    def problems(self) -> list[Problem]:
        """Returns what the Log lists about the rules, and tells of each new thing once."""
        rules, values = self._rules, self._doc.current.rules
        texts = [
            f"The value {value_text(values[name])} is kept, but not used. {why}"
            for name, why in rules.unused.items()
        ]
        if not rules.file:
            texts += filter(None, [self._absence()])
        for text in (each for each in texts if each not in self._told):
            say(f"warning: {text}")
            if not rules.offered:  # the banner has said it, or the user has only just stopped them
                self._notices.tell(text, is_error=True)
        self._told = set(texts)
        if rules.error:
            texts.insert(0, error_text(rules.error))
        return [Problem(text, MenuCommand("", "Open the Rules panel", self._show)) for text in texts]

    def follow_save(self) -> None:
        """Copies the project's rules to a folder that it has just been saved to, and runs them from there."""
        rules, old, new = self._rules, self._folder, self._doc.folder
        self._folder = new
        if old == new or not rules.own_file:
            return
        is_running = bool(rules.file and os.path.realpath(rules.file) == os.path.realpath(rules.own_file))
        imported = rules.running.files if is_running and rules.running else ()
        try:
            for name in [Path(FILE_NAME), *(each.relative_to(imported[0].parent) for each in imported[1:])]:
                _copy(name, old, new)
        except (CinderError, OSError) as error:
            self._notices.tell(f"The project was saved without its rules. {error}", is_error=True)
            return
        if is_running:
            rules.run(new / FILE_NAME, quietly=True)

    def _absence(self) -> str | None:
        if self._unread_takes and not self._take_with_rules:  # one at a time, since a long take is slow
            name, file = self._unread_takes.pop()
            with contextlib.suppress(CinderError):
                self._take_with_rules = name if load_take(file).describe()["has_rules"] else ""
        if self._doc.current.rules:
            what = "This project has values for rules, but no rules are running."
        elif self._take_with_rules:
            name = printable(self._take_with_rules)
            what = f'The take "{name}" was recorded with rules, but none are running.'
        elif own := _figures_of_rules(self._doc.current):
            what = f'The limit on "{printable(own[0])}" needs a figure from rules, but none are running.'
        elif self._rules.own_file:
            what = f"This project has rules in {FILE_NAME}, but they are not running."
        else:
            return None
        cure = "Run them from the Rules panel, or name" if self._rules.offered else "Name"
        return f"{what} {cure} their file with --rules."


def _copy(name: Path, old: Path, new: Path) -> None:
    source, target = old / name, new / name
    if not source.resolve().is_relative_to(old.resolve()):
        raise BadFileError(f"{printable(source)} is a link to a file outside the project. Copy it yourself.")
    data = source.read_bytes()
    if not os.path.lexists(target):
        write_file(target, data, overwrite=False)
    elif not target.is_file() or target.read_bytes() != data:
        raise BadFileError(f"{printable(target)} is there already, and differs from {printable(source)}.")


def _figures_of_rules(document: Document) -> list[str]:
    """Returns the figures that have limits, and that only rules could give."""
    known = {*FIGURES, *(name for move in document.player.moves for name in move_figure_names(move.id))}
    return [each.figure for each in document.limits if each.figure not in known]
