"""The What if panel: loops a take, and shows what the same input does as values are changed."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import CinderError, Simulation
from cinder.takes import load_take
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.state.rules import ProjectRules
from cinder_panels.state.selection import Selection
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.whatif.details import DetailsPage
from cinder_panels.whatif.goals import GoalList
from cinder_panels.whatif.pool import ReplayPool
from cinder_panels.whatif.solving import SolvePage
from cinder_panels.whatif.sweep import SweepPage
from cinder_panels.whatif.table import draw_table
from cinder_panels.whatif.variants import VariantsPage
from cinder_panels.widgets import controls, theme

_LIST_EVERY = 1.0  # seconds
_PAGES = ("Figures", "Details", "Variants", "Sweep", "Solve")
_STEPS = (
    "Loop a take: a recorded run.",
    "Drag any slider, such as Jump height.",
    "A ghost plays the same input with the new value, and a table compares the two.",
    "Keep the change, or revert it.",
)


class WhatIfPanel(Panel):
    """Loops a take, and compares its figures before and after the user's edits."""

    title = "What if"

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        transport: Transport,
        takes: TakeList,
        rules: ProjectRules,
        view: ViewportState,
        selection: Selection,
        notices: Notices,
        window: WindowRequests,
        replay_pool: ReplayPool,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._transport = transport
        self._takes = takes
        self._rules = rules
        self._view = view
        self._notices = notices
        self._window = window
        self._replay_pool = replay_pool
        self.comparison: Comparison | None = None
        self.page = _PAGES[0]
        self.sweeping: SweepPage | None = None
        self.details: DetailsPage | None = None
        self.variants = VariantsPage(notices, window)
        self.solving = SolvePage(doc, rules, notices, window, GoalList(doc, takes, selection))
        self._files: dict[str, Path] = {}
        self._listed: tuple[object, ...] = ()

    def commands(self) -> list[MenuCommand]:
        text = "Stop looping the take" if self.comparison else "What if: loop a take"
        return [
            MenuCommand("Play", text, self._toggle, "Ctrl+L"),
            MenuCommand("Play", "Solve for values…", self._show_solve),
        ]

    def update(self) -> None:
        comparison = self.comparison
        if comparison and not comparison.is_looping:
            self._end()
        elif comparison:
            with self._surviving():
                self.solving.update(comparison)
                comparison.update()
                self.variants.update(comparison)
            self._window.animating |= comparison.busy

    def close(self) -> None:
        self._end(go_back=False)  # the simulation may be closed already

    def draw(self) -> None:
        self._take_row()
        if self.comparison:
            with self._surviving():
                self._compare(self.comparison)
        else:
            self._explain()

    def _take_row(self) -> None:
        if self._listed != (
            stamp := (self._takes.folder, self._takes.chosen, imgui.get_time() // _LIST_EVERY)
        ):
            self._listed, self._files = stamp, self._takes.files()
        name, button = self.comparison.name if self.comparison else self._chosen(), widgets.em(7.5)
        button = widgets.em(4.8) if self.comparison else button
        switches = 2 * controls.square() if self.comparison else 0
        width = controls.room() - button - switches - imgui.get_style().item_spacing.x
        chosen = widgets.choice("take", name or "No takes", {each: each for each in self._files}, width)
        if chosen != name and chosen in self._files:
            self._takes.chosen = chosen
            if self.comparison:
                self._begin()
        if self.comparison:
            _switches(self.comparison)
        imgui.same_line()
        text = f"{icons.ICON_FA_STOP}  Stop" if self.comparison else f"{icons.ICON_FA_REPEAT}  Loop it"
        tip = "Go back to your game. Any change stays" if self.comparison else "Play it over and over"
        if widgets.button(text, "loop", on=not self.comparison, width=button, tip=f"{tip} (Ctrl+L)"):
            self._toggle()

    def _explain(self) -> None:
        imgui.spacing()
        imgui.push_text_wrap_pos(0)
        widgets.colored("What would the same run do with other values?", theme.GHOST)
        for number, step in enumerate(_STEPS, 1):
            imgui.spacing()
            widgets.colored(str(number), theme.EMBER)
            imgui.same_line(widgets.em(2))
            imgui.text_unformatted(step)
        imgui.pop_text_wrap_pos()
        imgui.spacing()
        widgets.note("While it loops you can also sweep a setting, or solve for the values that you want.")
        widgets.note("Record takes of your own in the Timeline panel.")

    def _compare(self, comparison: Comparison) -> None:
        width = imgui.get_content_region_avail().x
        self._changes_row(comparison, width)
        if (chosen := widgets.tabs("what if", _PAGES, self.page, width)) != self.page:
            self._turn_to(chosen)
        if comparison.problem:
            widgets.note(comparison.problem, theme.RED)
        if comparison.warnings:
            first = comparison.warnings[0]
            widgets.note(f"{icons.ICON_FA_TRIANGLE_EXCLAMATION} {first[0].upper()}{first[1:]}", theme.AMBER)
            widgets.mark("take warning")
            widgets.tooltip("\n".join(comparison.warnings[:10]))
        if page := self.sweeping or self.details:
            page.draw()
        elif self.page == "Variants":
            self.variants.draw(comparison)
        elif self.page == "Solve":
            self.solving.draw(comparison)
        else:
            draw_table(self._doc, comparison)

    def _changes_row(self, comparison: Comparison, width: float) -> None:
        imgui.align_text_to_frame_padding()
        if not (comparison.changes or comparison.has_new_code):
            text, color = "Now drag any slider, such as Jump height", theme.GHOST
            if self.page in ("Sweep", "Solve"):
                text, color = "Nothing differs from the baseline yet", theme.DIM
            widgets.colored(widgets.elided(text, width), color)
            return
        button, gap, start = widgets.em(3.6), 2, imgui.get_cursor_pos_x()
        with widgets.small_font():
            color = theme.faded(theme.GHOST, 0.55) if comparison.busy else theme.GHOST
            widgets.colored(widgets.elided(comparison.summary(), width - 2 * button - 3 * gap), color)
        widgets.tooltip("\n".join(comparison.texts()))
        imgui.same_line(start + width - 2 * button - gap)
        if widgets.button("Keep", "keep", on=True, width=button, tip="Make this the baseline"):
            comparison.keep()
        imgui.same_line(spacing=gap)
        if widgets.button("Revert", "revert", width=button, tip="Go back to the baseline's values"):
            comparison.revert()

    def _chosen(self) -> str | None:
        return self._takes.chosen if self._takes.chosen in self._files else next(iter(self._files), None)

    def _toggle(self) -> None:
        if self.comparison:
            self._end()
        else:
            self._window.show_panel(self.title)
            self._begin()

    def _show_solve(self) -> None:
        self._window.show_panel(self.title)
        if not self.comparison:
            self._begin()
        if self.comparison:
            self._turn_to("Solve")

    def _begin(self) -> None:
        self._files = self._takes.files()
        name = self._chosen()
        if name is None or self._transport.timeline.recording:
            why = "Save or discard the recording first." if name else "There is no take yet. Record one here."
            self._notices.tell(why)
            self._window.show_panel("Timeline")
            return
        with self._surviving():
            take = load_take(self._files[name])
            self._end()
            self.comparison = Comparison(
                self._doc,
                self._sim,
                self._transport,
                self._view,
                self._notices,
                self._replay_pool,
                name,
                take,
            )

    def _end(self, *, go_back: bool = True) -> None:
        self._turn_to(_PAGES[0])
        self.solving.close()
        if comparison := self.comparison:
            self.comparison = None
            comparison.end(go_back=go_back)

    def _turn_to(self, page: str) -> None:
        if shown := self.sweeping or self.details:
            shown.close()
        self.page, self.sweeping, self.details = page, None, None
        if self.comparison and page == "Sweep":
            self.sweeping = SweepPage(self._doc, self._rules, self._window, self.comparison)
        elif self.comparison and page == "Details":
            self.details = DetailsPage(self._window, self.comparison)

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)
        except BrokenExecutor:
            self._notices.tell(
                "The process that replays takes was ended. Loop the take again.", is_error=True
            )
            self._end()
            self._replay_pool.close()


def _switches(comparison: Comparison) -> None:
    imgui.same_line()
    tip = "Loop the whole take, and not only the seconds in which the ghost first parts from the baseline"
    if controls.icon(icons.ICON_FA_LEFT_RIGHT, "whole take", tip, on=not comparison.focused):
        comparison.focus(not comparison.focused)
    imgui.same_line()
    tip = "Hear the ghost's footsteps, impacts and sounds instead of the baseline's"
    if controls.icon(icons.ICON_FA_HEADPHONES, "hear ghost", tip, on=comparison.hears_ghost):
        comparison.hears_ghost = not comparison.hears_ghost
