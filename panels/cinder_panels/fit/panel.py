"""The Fit panel: how the player's feet slide, and what was guessed of its model."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from cinder import printable
from cinder_panels import theme, widgets
from cinder_panels.assets.jobs import Jobs
from cinder_panels.commands import Command
from cinder_panels.editor import Editor
from cinder_panels.fit.guesses import Guesses
from cinder_panels.fit.playing import play_as
from cinder_panels.fit.slide import SlideView

_PAGES = ("Feet", "Body", "Clips")


class FitPanel:
    title = "Fit"

    def __init__(self) -> None:
        self.jobs, self.slide = Jobs(), SlideView()
        self._guesses, self._page = Guesses(), _PAGES[0]
        self._editor: Editor | None = None

    def update(self, editor: Editor) -> None:
        editor.footprints.wanted = False
        for jobs in (self.jobs, self.slide.jobs):
            if editor is not self._editor:
                jobs.cancel()
            jobs.update(editor)
            editor.view.animating |= bool(jobs.queue)
        self._editor = editor

    def commands(self, editor: Editor) -> list[Command]:
        return [Command("Play", "Fit the player again", partial(self._fit, editor))]

    def close(self) -> None:
        self.jobs.close()
        self.slide.jobs.close()

    def draw(self, editor: Editor) -> None:
        self._heading(editor)
        self._page = widgets.tabs("fit page", _PAGES, self._page, imgui.get_content_region_avail().x)
        fit, rig, correct = editor.document.player.fit, editor.sim.animator.rig, partial(self._fit, editor)
        imgui.begin_child(self._page)
        if self._page == "Feet":
            self.slide.draw(editor)
            for note in fit.notes if fit else ():
                widgets.note(printable(note), theme.AMBER)
            widgets.note("Drop a rigged model on the viewport to play as it.")
        elif fit is None:
            widgets.note(
                "This player was set up by hand. Fit replaces its graph and speeds, and can be undone."
            )
        else:
            (self._guesses.body if self._page == "Body" else self._guesses.clips)(fit, rig, correct)
            widgets.note("What you correct turns amber, and is kept when you fit again.")
        imgui.end_child()

    def _heading(self, editor: Editor) -> None:
        player, width = editor.document.player, widgets.em(5.2)
        room, start = imgui.get_content_region_avail().x - width, imgui.get_cursor_pos_x()
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(widgets.fitted(printable(Path(player.model).name), room - widgets.em(0.3)))
        imgui.same_line(start + room)
        text = "Fitting…" if self.jobs.queue else "Fit again" if player.fit else "Fit"
        tip = "Measure the model's file as it is now. Your corrections and your edits to the graph are kept."
        if widgets.button(text, "fit again", width=width, tip=tip) and not self.jobs.queue:
            self._fit(editor)

    def _fit(self, editor: Editor, guess: str = "", value: float | str | None = None) -> None:
        self.jobs.add(
            "Fit", lambda progress: play_as(editor, None, progress, {guess: value} if guess else None)
        )
