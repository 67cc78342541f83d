"""The Log panel: what is wrong now, with its cure, above all that the editor has said."""

from imgui_bundle import ImVec4, imgui

from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.notices import Log
from cinder_panels.widgets import rows, theme

_MOST_PROBLEM_LINES = 4


class LogPanel(Panel):
    """Lists the present problems, and every message that the status bar has shown."""

    title = "Log"

    def __init__(self, log: Log) -> None:
        self._log = log
        self._filter = ""
        self._errors_only = False

    def draw(self) -> None:
        log = self._log
        if log.problems:
            _draw_problems(log)
        if widgets.button("Errors only", "log errors", on=self._errors_only):
            self._errors_only = not self._errors_only
        imgui.same_line()
        copied = widgets.button("Copy", "log copy", tip="Put the lines that are listed on the clipboard.")
        imgui.same_line()
        if widgets.button("Clear", "log clear"):
            log.entries.clear()
        imgui.same_line()
        typed = widgets.text_field("log filter", self._filter, -1, "Search")
        self._filter = self._filter if typed is None else typed
        wanted = self._filter.casefold()
        entries = [
            each
            for each in log.entries
            if (each.is_error or not self._errors_only) and (not wanted or wanted in each.text.casefold())
        ]
        if copied:
            imgui.set_clipboard_text("\n".join(f"{each.when} {each.text}" for each in entries))
        if imgui.begin_child("entries"):
            if not entries:
                widgets.note("Nothing to show. Messages from the status bar are kept here.")
            for index in rows.visible(len(entries)):
                entry = entries[index]
                widgets.colored(entry.when, theme.DIM)
                imgui.same_line(widgets.em(4.4))
                repeats = f"({entry.times} times) " if entry.times > 1 else ""
                _line(repeats + entry.text, theme.RED if entry.is_error else theme.TEXT)
            if imgui.get_scroll_y() >= imgui.get_scroll_max_y():
                imgui.set_scroll_here_y(1)
        imgui.end_child()


def _draw_problems(log: Log) -> None:
    problems = log.problems
    height = min(len(problems), _MOST_PROBLEM_LINES) * imgui.get_frame_height_with_spacing()
    if imgui.begin_child("problems", (0, min(height, imgui.get_content_region_avail().y / 2))):
        for index in rows.visible(len(problems)):
            imgui.align_text_to_frame_padding()
            if cure := problems[index].cure:
                if widgets.button(cure.text, f"cure {index}", on=True):
                    cure.action()
                imgui.same_line()
            _line(problems[index].text, theme.AMBER)
    imgui.end_child()
    imgui.separator()


def _line(text: str, color: ImVec4) -> None:
    shown = widgets.elided(text.replace("\n", " "), imgui.get_content_region_avail().x)
    widgets.colored(shown, color)
    if shown != text:
        widgets.tooltip(text)
