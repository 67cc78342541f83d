"""The What if panel: loops a take, and shows what the same input does as values are changed."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from functools import partial
from pathlib import Path

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import CinderError
from cinder.takes import load_take
from cinder_panels import widgets
from cinder_panels.state.editor import Editor
from cinder_panels.state.menu_command import Command
from cinder_panels.state.take_list import takes_of
from cinder_panels.whatif.comparison import Session
from cinder_panels.whatif.pool import open_pool
from cinder_panels.whatif.sweep import SweepPage
from cinder_panels.whatif.table import draw_table
from cinder_panels.widgets import theme

_LIST_EVERY = 1.0  # seconds
_STEPS = (
    "Loop a take: a recorded run.",
    "Drag any slider, such as Jump height.",
    "A ghost plays the same input with the new value, and a table compares the two.",
    "Keep the change, or revert it.",
)


class WhatIfPanel:
    title = "What if"

    def __init__(self) -> None:
        self.session: Session | None = None
        self.sweeping: SweepPage | None = None
        self._pool: Executor | None = None
        self._files: dict[str, Path] = {}
        self._listed: tuple[object, ...] = ()

    def commands(self, editor: Editor) -> list[Command]:
        text = "Stop looping the take" if self.session else "What if: loop a take"
        return [Command("Play", text, partial(self._toggle, editor), "Ctrl+L")]

    def update(self, editor: Editor) -> None:
        session = self.session
        if session and not (session.editor is editor and session.is_looping):
            self._end()
        elif session:
            with self._surviving(editor):
                session.update()
            editor.view.animating |= session.busy

    def close(self) -> None:
        self._end()
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def draw(self, editor: Editor) -> None:
        self._take_row(editor)
        if self.session:
            with self._surviving(editor):
                self._compare(self.session)
        else:
            self._explain()

    def _take_row(self, editor: Editor) -> None:
        if self._listed != (
            stamp := (editor.takes_folder, editor.view.take, imgui.get_time() // _LIST_EVERY)
        ):
            self._listed, self._files = stamp, takes_of(editor)
        name, button = self.session.name if self.session else self._chosen(editor), widgets.em(7.5)
        width = imgui.get_content_region_avail().x - button - imgui.get_style().item_spacing.x
        chosen = widgets.choice("take", name or "No takes", {each: each for each in self._files}, width)
        if chosen != name and chosen in self._files:
            editor.view.take = chosen
            if self.session:
                self._begin(editor)
        imgui.same_line()
        text = f"{icons.ICON_FA_STOP}  Stop" if self.session else f"{icons.ICON_FA_REPEAT}  Loop it"
        tip = "Any change stays. Moving the player stops it too." if self.session else "Play it over and over"
        if widgets.button(text, "loop", on=not self.session, width=button, tip=f"{tip} (Ctrl+L)"):
            self._toggle(editor)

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
        widgets.note("Record takes of your own in the Timeline panel.")

    def _compare(self, session: Session) -> None:
        width = imgui.get_content_region_avail().x
        self._changes_row(session, width)
        page = "Sweep" if self.sweeping else "Figures"
        if widgets.tabs("what if", ("Figures", "Sweep"), page, width * 0.56) != page:
            self._turn_to(None if self.sweeping else SweepPage(session))
        imgui.same_line()
        tip = "Loop all of it, and not only the seconds in which the ghost first parts from the baseline"
        if widgets.button(
            "Whole take",
            "whole take",
            on=not session.focused,
            width=imgui.get_content_region_avail().x,
            tip=tip,
        ):
            session.focus(not session.focused)
        if session.problem:
            widgets.note(session.problem, theme.RED)
        if session.warnings:
            with widgets.small_font():
                widgets.colored(
                    widgets.fitted(f"{icons.ICON_FA_TRIANGLE_EXCLAMATION} {session.warnings[0]}", width),
                    theme.AMBER,
                )
            widgets.mark("take warning")
            widgets.tooltip("\n".join(session.warnings[:10]))
        if self.sweeping:
            self.sweeping.draw()
        else:
            draw_table(session)

    def _changes_row(self, session: Session, width: float) -> None:
        imgui.align_text_to_frame_padding()
        if not session.changes:
            widgets.colored(widgets.fitted("Now drag any slider, such as Jump height", width), theme.GHOST)
            return
        button, gap, start = widgets.em(3.6), 2, imgui.get_cursor_pos_x()
        with widgets.small_font():
            color = theme.faded(theme.GHOST, 0.55) if session.busy else theme.GHOST
            widgets.colored(widgets.fitted(session.summary(), width - 2 * button - 3 * gap), color)
        widgets.tooltip("\n".join(session.texts()))
        imgui.same_line(start + width - 2 * button - gap)
        if widgets.button("Keep", "keep", on=True, width=button, tip="Make this the baseline"):
            session.keep()
        imgui.same_line(spacing=gap)
        if widgets.button("Revert", "revert", width=button, tip="Go back to the baseline's values"):
            session.revert()

    def _chosen(self, editor: Editor) -> str | None:
        return editor.view.take if editor.view.take in self._files else next(iter(self._files), None)

    def _toggle(self, editor: Editor) -> None:
        if self.session:
            self._end()
        else:
            editor.view.wanted_panel = self.title
            self._begin(editor)

    def _begin(self, editor: Editor) -> None:
        self._files = takes_of(editor)
        name = self._chosen(editor)
        if name is None or editor.transport.timeline.recording:
            why = "Save or discard the recording first." if name else "There is no take yet. Record one here."
            editor.tell(why)
            editor.view.wanted_panel = "Timeline"
            return
        with self._surviving(editor):
            take = load_take(self._files[name])
            self._end()
            self._pool = self._pool or open_pool()
            self.session = Session(editor, self._pool, name, take)

    def _end(self) -> None:
        self._turn_to(None)
        if self.session:
            self.session.end()
            self.session = None

    def _turn_to(self, page: SweepPage | None) -> None:
        if self.sweeping:
            self.sweeping.close()
        self.sweeping = page

    @contextlib.contextmanager
    def _surviving(self, editor: Editor) -> Iterator[None]:
        try:
            yield
        except CinderError as error:
            editor.tell(str(error), is_error=True)
        except BrokenExecutor:
            editor.tell("The process that replays takes was ended. Loop the take again.", is_error=True)
            self.close()
