"""The Fit panel: how the player's feet slide, what was guessed of its model, and what it wears."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from cinder import printable
from cinder.platform import FileDropped
from cinder_panels import widgets
from cinder_panels.assets.jobs import Jobs
from cinder_panels.fit import roles
from cinder_panels.fit.body import draw_body
from cinder_panels.fit.bones import own_map
from cinder_panels.fit.clip_files import add_clips, draw_files
from cinder_panels.fit.guesses import doubtful_pages
from cinder_panels.fit.meshes import MeshesPage
from cinder_panels.fit.playing import play_as
from cinder_panels.fit.slide import SlideView
from cinder_panels.fit.status import BY_HAND, draw_problem
from cinder_panels.state.editor import Editor
from cinder_panels.state.fitting import Request
from cinder_panels.state.menu_command import Command
from cinder_panels.text.fit import DOUBTFUL
from cinder_panels.widgets import theme
from cinder_panels.widgets.file_chooser import Chooser

_PAGES = ("Feet", "Body", "Clips", "Meshes")


class FitPanel:
    title = "Fit"

    def __init__(self) -> None:
        self.jobs, self.slide, self._chooser = Jobs(), SlideView(), Chooser()
        self._meshes, self._page = MeshesPage(self._chooser), _PAGES[0]
        self._editor: Editor | None = None
        self._is_seen = False

    def update(self, editor: Editor) -> None:
        fitting, editor.footprints.wanted = editor.view.fitting, False
        if editor is not self._editor:
            self.jobs.cancel()
            self.slide.jobs.cancel()
            self._editor = editor
        while fitting.requests:
            self.jobs.add("Fit", partial(play_as, editor, None, request=fitting.requests.popleft()))
            fitting.problem = ""
        for jobs in (self.jobs, self.slide.jobs):
            jobs.update(editor)
            editor.view.animating |= bool(jobs.queue)
        fitting.busy = bool(self.jobs.queue)
        if self.jobs.problems:
            fitting.problem, self.jobs.problems = self.jobs.problems[-1], []
        self._chooser.draw()
        if not self._is_seen or imgui.is_key_pressed(imgui.Key.escape):
            fitting.picking = None
        page = self._page if self._is_seen and editor.document.player.fit else None
        has_doubts = any(each.confidence < DOUBTFUL for each in own_map(editor.document.player.fit).values())
        fitting.shows_skeleton = (
            bool(fitting.picking) or page == "Body" or (has_doubts and page in ("Feet", "Clips"))
        )
        self._is_seen = False

    def commands(self, editor: Editor) -> list[Command]:
        fitting = editor.view.fitting
        return [
            Command("Play", "Fit the player again", partial(fitting.requests.append, Request())),
            Command("File", "Add clips to the player…", partial(roles.ask_for_clips, editor, self._chooser)),
        ]

    def dropped(self, editor: Editor, event: FileDropped) -> bool:
        """A folder that is dropped on the viewport, and is no project, is taken for one of clips."""
        is_here = widgets.is_within("viewport", event.x, event.y)
        if taken := is_here and event.path.is_dir() and not (event.path / "project.toml").exists():
            add_clips(editor, event.path)
        return taken

    def close(self) -> None:
        self.jobs.close()
        self.slide.jobs.close()

    def draw(self, editor: Editor) -> None:
        self._is_seen, fit = True, editor.document.player.fit
        self._heading(editor)
        self._tabs(editor)
        draw_problem(editor.view.fitting, "fit")
        imgui.begin_child(self._page)
        if self._page == "Feet":
            self.slide.draw(editor)
            for note in fit.notes if fit else ():
                widgets.note(printable(note), theme.AMBER)
            widgets.note("Drop a rigged model on the viewport to play as it.")
        elif self._page == "Meshes":
            self._meshes.draw(editor)
        elif self._page == "Clips":
            roles.draw_file_buttons(editor, self._chooser)
            draw_files(editor, "remove clips")
            if fit:
                roles.draw_roles(editor, fit)
            else:
                widgets.note(BY_HAND)
        elif fit:
            draw_body(editor, fit)
        else:
            widgets.note(BY_HAND)
        imgui.end_child()

    def _heading(self, editor: Editor) -> None:
        player, fitting, width = editor.document.player, editor.view.fitting, widgets.em(5.2)
        room, start = imgui.get_content_region_avail().x - width, imgui.get_cursor_pos_x()
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(widgets.fitted(printable(Path(player.model).name), room - widgets.em(0.3)))
        imgui.same_line(start + room)
        text = "Fitting…" if fitting.busy else "Fit again" if player.fit else "Fit"
        tip = "Measure the model's file as it is now. Your corrections and your edits to the graph are kept."
        if widgets.button(text, "fit again", width=width, tip=tip, on=fitting.busy) and not fitting.busy:
            fitting.requests.append(Request())

    def _tabs(self, editor: Editor) -> None:
        """A page that has doubts gets a dot."""
        fitting, doubtful = editor.view.fitting, doubtful_pages(editor.document.player.fit)
        wanted, fitting.wanted_page = fitting.wanted_page, None
        page = min(doubtful, default=None) if wanted == "Doubts" else wanted
        page = widgets.tabs("fit page", _PAGES, page or self._page, imgui.get_content_region_avail().x)
        if page != self._page:
            self._page, fitting.picking = page, None
        for each in doubtful:
            if box := widgets.marks.get(f"fit page {each}"):
                place = (box[2] - widgets.em(0.4), box[1] + widgets.em(0.4))
                imgui.get_window_draw_list().add_circle_filled(
                    place, widgets.em(0.2), theme.packed(theme.AMBER)
                )
