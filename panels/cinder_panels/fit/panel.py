"""The Fit panel: how the player's feet slide, what was guessed about its model, and its meshes."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from cinder import Simulation, printable
from cinder.platform import FileDropped
from cinder_panels import widgets
from cinder_panels.fit import roles
from cinder_panels.fit.body import draw_body
from cinder_panels.fit.bones import own_map
from cinder_panels.fit.clip_files import add_clips, draw_files
from cinder_panels.fit.fitter import Fitter
from cinder_panels.fit.guesses import doubtful_pages
from cinder_panels.fit.meshes import MeshesPage
from cinder_panels.fit.reactions import ReactionsPage
from cinder_panels.fit.slide import SlideView
from cinder_panels.fit.springs import SpringsSection
from cinder_panels.fit.status import BY_HAND, draw_problem
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import FitRequest, Fitting
from cinder_panels.state.footprints import Footprints
from cinder_panels.state.jobs import Jobs
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.fit import DOUBTFUL
from cinder_panels.widgets import side_effects, theme
from cinder_panels.widgets.clip_picker import ClipList
from cinder_panels.widgets.file_chooser import FileChooser

_PAGES = ("Feet", "Body", "Clips", "Meshes", "React")


class FitPanel(Panel):
    """Shows and corrects how the player's model was fitted, and runs every request to fit it."""

    title = "Fit"

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        view: ViewportState,
        clips: ClipList,
        fitting: Fitting,
        footprints: Footprints,
        notices: Notices,
        window: WindowRequests,
        chooser: FileChooser,
        fitter: Fitter,
        slide: SlideView,
        meshes: MeshesPage,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._view = view
        self._clips = clips
        self._fitting = fitting
        self._footprints = footprints
        self._window = window
        self._chooser = chooser
        self._fitter = fitter
        self.slide = slide
        self._meshes = meshes
        self._reactions = ReactionsPage(doc, sim, view, SpringsSection(doc, fitting, window))
        self.jobs = Jobs(notices, window)
        self._page = _PAGES[0]
        self._is_seen = False

    def update(self) -> None:
        fitting, self._footprints.wanted = self._fitting, False
        while fitting.requests:
            self.jobs.add("Fit", partial(self._fitter.play_as, None, request=fitting.requests.popleft()))
            fitting.problem = ""
        for jobs in (self.jobs, self.slide.jobs):
            jobs.update()
        fitting.busy = bool(self.jobs.queue)
        if self.jobs.problems:
            fitting.problem, self.jobs.problems = self.jobs.problems[-1], []
        if not self._is_seen or imgui.is_key_pressed(imgui.Key.escape):
            fitting.picking = None
        page = self._page if self._is_seen and self._doc.current.player.fit else None
        has_doubts = any(
            each.confidence < DOUBTFUL for each in own_map(self._doc.current.player.fit).values()
        )
        fitting.shows_skeleton = (
            bool(fitting.picking) or page == "Body" or (has_doubts and page in ("Feet", "Clips"))
        )
        fitting.shows_springs = self._is_seen and (self._page, self._reactions.section) == (
            "React",
            "Springs",
        )
        self._is_seen = False

    def commands(self) -> list[MenuCommand]:
        fitting = self._fitting
        return [
            MenuCommand("Play", "Fit the player again", partial(fitting.requests.append, FitRequest())),
            MenuCommand(
                "File",
                "Add clips to the player…",
                partial(roles.ask_for_clips, self._doc, self._fitting, self._chooser),
            ),
        ]

    def take_dropped_file(self, event: FileDropped) -> bool:
        """Takes a folder that is dropped on the viewport, and is no project, as a folder of clips."""
        is_here = widgets.is_within("viewport", event.x, event.y)
        if taken := is_here and event.path.is_dir() and not (event.path / "project.toml").exists():
            add_clips(self._doc, self._fitting, event.path)
        return taken

    def close(self) -> None:
        self.jobs.close()
        self.slide.jobs.close()

    def draw(self) -> None:
        self._is_seen, fit = True, self._doc.current.player.fit
        self._heading()
        self._tabs()
        draw_problem(self._fitting, "fit")
        side_effects.draw(self._doc, self.title)
        imgui.begin_child(self._page)
        if self._page == "Feet":
            self.slide.draw()
            for note in fit.notes if fit else ():
                widgets.note(printable(note), theme.AMBER)
            widgets.note("Drop a rigged model on the viewport to play as it.")
        elif self._page == "Meshes":
            self._meshes.draw()
        elif self._page == "React":
            self._reactions.draw()
        elif self._page == "Clips":
            roles.draw_file_buttons(self._doc, self._fitting, self._window, self._chooser)
            draw_files(self._doc, self._fitting, "remove clips")
            if fit:
                roles.draw_roles(self._clips, self._fitting, fit)
            else:
                widgets.note(BY_HAND)
        elif fit:
            draw_body(self._sim, self._view, self._fitting, self._window, fit)
        else:
            widgets.note(BY_HAND)
        imgui.end_child()

    def _heading(self) -> None:
        player, fitting, width = self._doc.current.player, self._fitting, widgets.em(5.2)
        room, start = imgui.get_content_region_avail().x - width, imgui.get_cursor_pos_x()
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(widgets.elided(printable(Path(player.model).name), room - widgets.em(0.3)))
        imgui.same_line(start + room)
        text = "Fitting…" if fitting.busy else "Fit again" if player.fit else "Fit it"
        tip = (
            "Find the model's size, bones and clips, and build a graph. Your corrections and edits are kept."
        )
        if widgets.button(text, "fit again", width=width, tip=tip, on=fitting.busy) and not fitting.busy:
            fitting.requests.append(FitRequest())

    def _tabs(self) -> None:
        """Draws the pages' tabs, with a dot on each that has doubtful guesses."""
        fitting, doubtful = self._fitting, doubtful_pages(self._doc.current.player.fit)
        wanted, fitting.wanted_page = fitting.wanted_page, None
        page = min(doubtful, default=None) if wanted == "Doubts" else wanted
        shown = page or self._page
        if (page := widgets.tabs("fit page", _PAGES, shown, imgui.get_content_region_avail().x)) != shown:
            self._doc.side_effects = None
        if page != self._page:
            self._page, fitting.picking = page, None
        for each in doubtful:
            if box := widgets.marks.get(f"fit page {each}"):
                place = (box[2] - widgets.em(0.4), box[1] + widgets.em(0.4))
                imgui.get_window_draw_list().add_circle_filled(
                    place, widgets.em(0.2), theme.packed(theme.AMBER)
                )
