"""Keeps an exception in one part of the editor from ending the program."""

import contextlib
import traceback
from collections.abc import Callable, Iterator
from functools import partial

from imgui_bundle import imgui

from cinder import CinderError, printable
from cinder_app.console import say
from cinder_panels import widgets
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Problem
from cinder_panels.widgets import theme


class Guard:
    """Catches what a panel or a command raises, reports it once, and remembers it as a fault."""

    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self.faults: dict[str, Exception] = {}
        """The last exception of each part that has failed, by the part's name."""

    @contextlib.contextmanager
    def action(self, name: str) -> Iterator[None]:
        """Guards something that the user asked for. Bad input is reported, but is not counted as a fault."""
        try:
            yield
        except (CinderError, OSError) as error:
            self._report(str(error))
        except Exception as error:
            self._note(name, error)

    @contextlib.contextmanager
    def drawing(self, name: str) -> Iterator[None]:
        """Guards ImGui calls. After an exception it ends whatever they began, and pops what they pushed."""
        before = imgui.internal.ErrorRecoveryState()
        imgui.internal.error_recovery_store_state(before)
        try:
            yield
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # a list clipper in one of them must end here and now
            imgui.internal.error_recovery_try_to_recover_state(before)
            imgui.get_style().alpha = 1  # recovering from begin_disabled(False) leaves every window invisible
            self._note(name, error)

    def problems(self) -> list[Problem]:
        """Returns a problem for each fault, for the Log panel."""
        return [
            Problem(
                f"{name} failed: {_summary(error)}",
                MenuCommand("", "Copy the details", partial(_copy, error)),
            )
            for name, error in self.faults.items()
        ]

    def draw_fault(self, name: str) -> None:
        """Draws a failed panel's error in its place, with a button to try again."""
        error = self.faults[name]
        widgets.note("This panel has stopped. The rest of Cinder and your work are unharmed.", theme.TEXT)
        widgets.note(_summary(error), theme.RED)
        if widgets.button("Try again", f"retry {name}"):
            del self.faults[name]
        imgui.same_line()
        if widgets.button("Copy the details", f"copy fault {name}", tip="The traceback, for a bug report."):
            _copy(error)

    def _note(self, name: str, error: Exception) -> None:
        if name not in self.faults:
            say(f"{printable(name)} failed: {_summary(error)}")
            self._report(f"{name} failed: {_summary(error)}")
        self.faults[name] = error


def _summary(error: Exception) -> str:
    return printable(error if isinstance(error, CinderError) else f"{type(error).__name__}: {error}")


def _copy(error: Exception) -> None:
    lines = "".join(traceback.format_exception(error)).splitlines()
    imgui.set_clipboard_text("\n".join(map(printable, lines)))
