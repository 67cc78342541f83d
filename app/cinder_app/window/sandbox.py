"""The sandbox: one window, and everything that runs in it, a frame at a time."""

import contextlib
from collections.abc import Callable
from functools import partial

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from cinder import LeakReport, load_project
from cinder.audio import AudioEngine
from cinder.platform import FileDropped, Signal, Window
from cinder.project import Project
from cinder.render import Renderer
from cinder_app.console import say
from cinder_app.files.kinds import is_sound
from cinder_app.files.opening import Projects
from cinder_app.files.preferences import Preferences, UserFolders
from cinder_app.files.saving import Saver
from cinder_app.window import menus
from cinder_app.window.banners import draw_banner
from cinder_app.window.command_palette import Palette
from cinder_app.window.guard import Guard
from cinder_app.window.imgui_backend import Gui
from cinder_app.window.input_routing import route
from cinder_app.window.pacing import Drowsiness
from cinder_app.window.panel_host import Layout
from cinder_app.window.status_bar import draw_status_bar
from cinder_app.window.welcome import draw_welcome
from cinder_panels import widgets
from cinder_panels.impacts import ImpactsPanel
from cinder_panels.state.editor import Actions, Editor
from cinder_panels.state.notices import Journal
from cinder_panels.widgets import theme


class Sandbox:
    """Whoever runs it says how long each frame was. With no `folders`, it keeps nothing for the user."""

    def __init__(
        self,
        project: Project,
        window: Window,
        *,
        scale: float | None = None,
        folders: UserFolders | None = None,
    ) -> None:
        self.window = window
        self.running = True
        self.resting = False
        """It is minimised, or paused and untouched, so the caller need not hurry to the next frame."""
        self.guard, self.palette, self.preferences = Guard(), Palette(), Preferences(folders)
        self._journal, self._drowsiness = Journal(), Drowsiness()
        self._title = ""
        with contextlib.ExitStack() as unless_it_opens:
            self.renderer = Renderer(window.gl_function, font=theme.SIGN_FONT)
            unless_it_opens.callback(self.renderer.close)
            # Offscreen time is not real time, so there the mix is rendered a frame at a time and not heard.
            self.audio = unless_it_opens.enter_context(AudioEngine(headless=window.offscreen))
            self.projects = Projects(project, self._make_editor, self.preferences, folders)
            self.gui = Gui(window, scale)
            unless_it_opens.pop_all()
        settings = self.preferences.settings
        self.layout = Layout(self.guard, settings.layout)
        self.editor.view.show_controls = settings.show_controls
        self._is_welcoming = not settings.welcomed
        if not window.offscreen and self.audio.device_name is None:
            say("no sound card was found, so the sandbox runs silent.")

    @property
    def editor(self) -> Editor:
        return self.projects.session.editor

    @property
    def saver(self) -> Saver:
        return self.projects.session.saver

    def ask_to_quit(self) -> None:
        self.saver.when_saved_or_discarded(partial(setattr, self, "running", False))

    def show_welcome(self) -> None:
        self._is_welcoming, self.editor.view.wanted_panel = True, "Viewport"

    def frame(
        self, dt: float, script: Callable[[int], Actions] | None = None, *, may_rest: bool = False
    ) -> bool:
        """Handles events, runs the ticks that are due and draws. If it drew, the caller presents that."""
        self._switch_projects()
        editor, session = self.editor, self.projects.session
        with editor.times.part("Other"):
            self._handle_events(dt)
            with self.guard.action("Following the project's files", editor):
                session.update(dt)
            self._journal.problems = [*session.problems, *self.guard.problems()]
            while self.preferences.notes:
                editor.tell(self.preferences.notes.pop(0), is_error=True)
            if self.window.offscreen:
                with editor.times.part("Audio"):
                    self.audio.render(round(dt * self.audio.sample_rate))
            editor.advance(dt, script)
            if session.title != self._title:
                self._title = session.title
                self.window.set_title(self._title)

            on_show = (self.window.size, len(self._journal.problems), bool(session.reloader.banner))
            is_due, hidden = self._drowsiness.should_draw(editor, dt, *on_show), self.window.minimized
            self.resting = hidden or self._drowsiness.asleep
            drawn = not may_rest or (is_due and not hidden)
            if drawn:
                self._draw(dt)
        editor.times.end_frame()
        return drawn

    def screenshot(self) -> NDArray[np.uint8]:
        """The frame that was just drawn. Take it before presenting."""
        return self.renderer.read_window(self.window.size)

    def close(self) -> LeakReport:
        """Unsaved work is left to be offered next time, unless the user quit and chose to discard it."""
        self._remember_layout()
        self.layout.close(self.editor)
        scenes = self.projects.close(discarding=not self.running)
        sound = LeakReport(self.audio.resources(named=True))
        self.audio.close()
        self.gui.close()
        return scenes + sound + self.renderer.close()

    def _make_editor(self, project: Project) -> Editor:
        editor = Editor(project, self.audio, self.renderer, self.window.key_character, self._journal)
        editor.pads = self.window.pads
        return editor

    def _switch_projects(self) -> None:
        old = self.editor
        with self.guard.action("Opening a project", old):
            if self.projects.switch_if_wanted():
                self.layout.assets.library.jobs.cancel()
                self.editor.view.show_controls = old.view.show_controls
                self.guard.faults.clear()

    def _handle_events(self, dt: float) -> None:
        editor = self.editor
        editor.input.begin_frame(dt)
        for event in self.window.poll():
            self._drowsiness.hear(event)
            if event is Signal.QUIT:
                self.ask_to_quit()
            elif isinstance(event, FileDropped):
                with self.guard.action("Dropping a file", editor):
                    self._take(event)
            route(event, editor, self.gui, partial(menus.shortcuts, self))

    def _take(self, event: FileDropped) -> None:
        path = event.path
        if self.layout.offer(self.editor, event):
            return
        if path.is_dir() or path.suffix.lower() == ".toml":
            self.projects.ask_to_open(partial(load_project, path))
        elif is_sound(path):
            self.layout.panel(ImpactsPanel).drop(self.editor, path)
        else:
            self.layout.assets.open(self.editor, path)

    def _draw(self, dt: float) -> None:
        editor = self.editor
        widgets.marks.clear()
        with editor.times.part("Panels"):
            self.layout.fit(self.window.size, theme.FONT_SIZE * self.gui.scale)
            self.gui.begin_frame(dt)
            menus.draw_menu_bar(self)
            if (banner := self.projects.banner()) and (answer := draw_banner(banner)):
                with self.guard.action("Answering", editor):
                    answer()
            draw_status_bar(editor)
            self.layout.draw(editor)
            with self.guard.drawing("A dialog", editor):
                self._draw_dialogs()
        with editor.times.part("Interface"):
            self.renderer.begin_window(self.window.size)
            self.gui.end_frame()
        self.window.capture_mouse(editor.view.orbiting)
        if imgui.get_io().want_save_ini_settings:  # a few seconds after it has changed
            imgui.get_io().want_save_ini_settings = False
            self._remember_layout()

    def _draw_dialogs(self) -> None:
        transport = self.editor.transport
        has_banner = transport.playback or transport.rewound or transport.timeline.recording  # in its place
        if self._is_welcoming and not has_banner and draw_welcome():
            self._is_welcoming = False
            self.preferences.change(welcomed=True)
        if self.palette.is_open and (command := self.palette.draw(menus.commands(self))):
            menus.run(self, command)
        self.projects.chooser.draw()
        self.saver.draw()

    def _remember_layout(self) -> None:
        if layout := self.layout.saved():
            self.preferences.change(layout=layout, show_controls=self.editor.view.show_controls)
