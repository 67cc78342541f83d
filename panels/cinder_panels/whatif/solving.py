"""The Solve page: finds the values that meet some goals, and gives them to the ghost."""

import copy
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from imgui_bundle import ImVec4, imgui

from cinder import CinderError
from cinder.project import Document, Project, set_value
from cinder.takes import Solution, changes_between, solve, suggest_settings
from cinder_panels import widgets
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.notices import Notices
from cinder_panels.state.rules import ProjectRules
from cinder_panels.state.window import WindowRequests
from cinder_panels.whatif.background import Background
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.whatif.goals import GoalList, GoalRow
from cinder_panels.whatif.settings import Setting, find_setting, offered_settings
from cinder_panels.widgets import controls, theme

Line = tuple[str, ImVec4]


@dataclass
class Varied:
    """A setting on the page's list, and the range that a solve may give it."""

    setting: Setting
    span: tuple[float, float]
    is_on: bool = True
    is_suggested: bool = True
    """Whether Cinder listed it and the user has left it alone, so that new suggestions may replace it."""

    @property
    def key(self) -> str:
        """Its path, as `solve` takes it."""
        return ".".join(map(str, self.setting.path))


@dataclass
class _Request:
    """What a running solve was asked, which the user may edit meanwhile."""

    document: Document
    goals: list[GoalRow]
    varied: list[Varied]
    best: Solution | None = None


class SolvePage:
    """Keeps its goals and settings for as long as the project is open. A solve runs on while it is hidden."""

    def __init__(
        self,
        doc: OpenDocument,
        rules: ProjectRules,
        notices: Notices,
        window: WindowRequests,
        goals: GoalList,
    ) -> None:
        self._doc, self._rules, self._notices, self._window = doc, rules, notices, window
        self.goals = goals
        self.varied: dict[KeyPath, Varied] = {}
        self.report: list[Line] = []
        """What came of the last solve, in sentences."""
        self._suggested_for: object = ()
        self._suggesting: Background[list[str]] | None = None
        self._solving: tuple[Background[Solution], _Request] | None = None
        self._is_wanted = False
        """Whether Solve has been pressed, and waits for the suggestions."""

    @property
    def busy(self) -> bool:
        """Whether it is solving, or finding the settings to suggest."""
        return bool(self._suggesting or self._solving or self._is_wanted)

    def update(self, comparison: Comparison) -> None:
        """Starts the work that is due, and takes up what has ended."""
        try:
            self._suggest(comparison)
            if self._is_wanted and not self._suggesting:
                self._is_wanted = False
                self._start(comparison)
            if self._solving and self._solving[0].future.done():
                (task, request), self._solving = self._solving, None
                self._finish(task.future.result(), request, comparison.name)
        except CinderError as error:
            self.report, self._is_wanted = [(str(error), theme.RED)], False
        self._window.animating |= self.busy

    def cancel(self) -> None:
        """Gives up the solve, and changes nothing."""
        if self._solving or self._is_wanted:
            self.report = [("The solve was cancelled, and no value was changed.", theme.DIM)]
        if self._solving:
            self._solving[0].stop.set()
        self._solving, self._is_wanted = None, False

    def close(self) -> None:
        """Gives up all its work, since the loop has ended. The goals stay."""
        self.report = []
        self.cancel()
        if self._suggesting:
            self._suggesting, self._suggested_for = None, ()

    def draw(self, comparison: Comparison) -> None:
        """Draws the buttons, what came of the last solve, the goals, and the settings that may vary."""
        self._buttons(comparison)
        imgui.begin_child("solve")
        try:
            for index, (text, color) in enumerate(self.report):
                widgets.note(text, color)
                widgets.mark(f"solve report {index}")
            if self.goals.rows:
                self.goals.draw(comparison)
                self._settings(comparison)
            else:
                widgets.note(
                    "Say what the take should do, such as jump 2 m high, stop within half a metre, or land "
                    "on the selected platform. Cinder finds the values, and shows them as the ghost."
                )
        finally:
            imgui.end_child()

    def _buttons(self, comparison: Comparison) -> None:
        button = widgets.em(4.6)
        width = controls.room() - button - imgui.get_style().item_spacing.x
        if self._solving or self._is_wanted:
            best, low = self._solving and self._solving[1].best, imgui.get_cursor_screen_pos()
            met = sum(each.met for each in best.results) if best else 0
            widgets.bar(met / len(best.results) if best else 0, width, theme.faded(theme.GHOST, 0.3))
            imgui.dummy((width, imgui.get_frame_height()))
            widgets.mark("solve progress")
            text = f"{met} of {len(best.results)} met, {best.runs} replays" if best else "Solving…"
            at = low + imgui.get_style().frame_padding
            widgets.draw_text(widgets.elided(text, width - widgets.em()), at.x, at.y, theme.TEXT)
            imgui.same_line()
            if widgets.button("Cancel", "cancel solve", width=button, tip="Stop, and change nothing"):
                self.cancel()
            return
        self.goals.draw_add_button(comparison, width)
        imgui.same_line()
        can = bool(self.goals.rows)
        imgui.begin_disabled(not can)
        tip = "Find the smallest change that meets the goals" if can else "Add a goal first"
        if widgets.button(
            "Solve", "solve", on=can, width=button, tip=tip, color=theme.TEXT if can else theme.DIM
        ):
            self._is_wanted, self.report = True, []
        imgui.end_disabled()

    def _settings(self, comparison: Comparison) -> None:
        with widgets.small_font():
            controls.heading("Settings that may vary")
        for each in self.varied.values():
            self._setting_row(each)
        if self._suggesting:
            widgets.note("Finding the settings that move these figures…", theme.AMBER)
        elif any(each.is_suggested for each in self.varied.values()):
            widgets.note("Cinder suggests these because they move the goals' figures.")
        elif not self.varied:
            widgets.note("A small change to any one setting does not move these figures. Add some to try.")
        with widgets.dropdown("add setting", "Add a setting", controls.room()) as is_open:
            offered = offered_settings(self._doc, self._rules, comparison.changes) if is_open else {}
            for path in (each for each in offered if each not in self.varied):
                if widgets.option(offered[path], f"add setting {'.'.join(map(str, path))}", False):
                    self._add(path, is_suggested=False)

    def _setting_row(self, varied: Varied) -> None:
        setting, key, box = varied.setting, f"vary {varied.key}", widgets.em(3.3)
        boxes = imgui.get_cursor_pos_x() + controls.room() - 2 * box - widgets.em(1.3)
        before, span = (varied.is_on, varied.span), list(varied.span)
        varied.is_on = imgui.checkbox(f"##{key}", varied.is_on)[1]
        widgets.mark(key)
        imgui.same_line()
        text = widgets.elided(setting.title, boxes - imgui.get_cursor_pos_x() - 2)
        widgets.colored(text, theme.TEXT if varied.is_on else theme.DIM)
        widgets.tooltip(f"{setting.title}. {setting.field.help}.")
        for side, word in enumerate(("lowest", "highest")):
            imgui.same_line(boxes + side * (box + widgets.em(1.3)))
            if side:
                at = imgui.get_cursor_screen_pos()
                widgets.draw_text(
                    "to", at.x - widgets.em(0.65), at.y + imgui.get_style().frame_padding.y, theme.DIM, 0.5
                )
            tip = f"The {word} value that it may be given."
            if (value := controls.number_box(f"{key} {word}", span[side], box, tip=tip)) is not None:
                span[side] = setting.within_limits(value)
        varied.span = (span[0], span[1])
        varied.is_suggested &= before == (varied.is_on, varied.span)

    def _add(self, path: KeyPath, *, is_suggested: bool) -> None:
        if path not in self.varied and (setting := find_setting(self._doc, self._rules, path)):
            value, (low, high) = setting.value_in(self._doc.current), setting.usual_range(self._doc.current)
            self.varied[path] = Varied(
                setting, (min(low, value), max(high, value)), is_suggested=is_suggested
            )

    def _project(self, comparison: Comparison) -> Project:
        return Project(self._doc.folder, comparison.document, self._doc.file_name)

    def _suggest(self, comparison: Comparison) -> None:
        """Only one search runs at a time, since it cannot be stopped."""
        rows = self.goals.rows
        wanted = {(each.take, each.figure and each.figure.name, each.land_on) for each in rows}
        if self._suggesting and self._suggesting.future.done():
            task, self._suggesting = self._suggesting, None
            if self._suggested_for == (wanted, comparison.rules):
                self.varied = {path: each for path, each in self.varied.items() if not each.is_suggested}
                for path in task.future.result():
                    self._add(tuple(path.split(".")), is_suggested=True)
        if not self._suggesting and self._suggested_for != (wanted, comparison.rules):
            self._suggested_for = wanted, comparison.rules
            if rows:
                asked = self._project(comparison), self.goals.load_takes(comparison), [e.goal() for e in rows]
                pool, rules = comparison.pool.executor("batch"), comparison.rules
                self._suggesting = Background(lambda _: suggest_settings(*asked, executor=pool, rules=rules))

    def _start(self, comparison: Comparison) -> None:
        self.varied = {p: each for p, each in self.varied.items() if find_setting(self._doc, self._rules, p)}
        varied = [copy.copy(each) for each in self.varied.values() if each.is_on]
        if not varied:
            self.report = [("No setting may vary. Tick or add at least one below.", theme.AMBER)]
            return
        project, takes = self._project(comparison), self.goals.load_takes(comparison)
        goals = [copy.copy(each) for each in self.goals.rows]
        for each in goals:
            each.values = list(each.values)
        request, pool = _Request(project.document, goals, varied), comparison.pool.executor("batch")
        asked = [each.goal() for each in goals], {e.key: (min(e.span), max(e.span)) for e in varied}
        rules = comparison.rules

        def note(best: Solution) -> None:
            request.best = best

        def work(stop: threading.Event) -> Solution:
            return solve(project, takes, *asked, executor=pool, rules=rules, progress=note, cancel=stop)

        self._solving = Background(work), request

    def _finish(self, found: Solution, request: _Request, looping: str) -> None:
        changed = [e for e in request.varied if found.values[e.key] != e.setting.value_in(request.document)]
        was_edited = bool(changes_between(request.document, self._doc.playable))
        document = self._doc.current
        for each in changed:
            document = set_value(document, each.setting.path, found.values[each.key])
        self._doc.edit((), document, "Solve")
        if found.met:
            headline = (
                "Solved. The ghost has the values: keep them or revert."
                if changed
                else "The goals are met already."
            )
        else:
            headline = "Not every goal could be met." + " The ghost has the nearest values." * bool(changed)
        self._notices.tell(headline)
        self.report = [(headline, theme.GREEN if found.met else theme.AMBER)]
        if was_edited:
            self.report.append(("You changed a value while it ran, so the figures may differ.", theme.AMBER))
        self.report += _outcomes(found, request, looping)
        for each in changed:
            was, now = each.setting.value_in(request.document), found.values[each.key]
            hint = ", the end of its range" * (now in each.span and not found.met)
            self.report.append((f"{each.setting.title} from {was:.4g} to {now:.4g}{hint}", theme.GHOST))


def _outcomes(found: Solution, request: _Request, looping: str) -> Iterator[Line]:
    """Yields a sentence for each goal that was missed: why, and how near it came."""
    pairs = list(zip(request.goals, found.results, strict=True))
    for row, result in (each for each in pairs if not each[1].met):
        others = [f'"{each.text(looping)}"' for each, its in pairs if each is not row and its.met_alone]
        why = "is out of reach of these settings"
        if result.met_alone and others:
            why = f"can be met alone, but conflicts with {' and '.join(others)}"
        if result.value is None:
            near = "The take never does that" if row.figure else "The player never comes down near it"
        elif row.figure:
            near = f"It came to {result.value:.3g} {row.figure.unit}".rstrip()
        else:
            near = f"The nearest landing was {result.value:.2f} m away"
        yield f'"{row.text(looping)}" {why}. {near}.', theme.TEXT
