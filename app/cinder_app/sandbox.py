"""The sandbox: one window, and everything that runs in it, a frame at a time."""

import contextlib
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from cinder import CinderError, LeakReport
from cinder.audio import AudioEngine
from cinder.platform import FileDropped, Signal, Window
from cinder.project import Project, load_example
from cinder.render import Renderer
from cinder_app import menus
from cinder_app.console import say
from cinder_app.dialogs import Saver
from cinder_app.guard import Guard
from cinder_app.gui import Gui
from cinder_app.inspect import is_sound
from cinder_app.layout import Layout
from cinder_app.routing import route
from cinder_panels import theme, widgets
from cinder_panels.editor import Actions, Editor
from cinder_panels.impacts import ImpactsPanel


class Sandbox:
    """It reads no clock: whoever runs it says how long each frame was."""

    def __init__(self, project: Project, window: Window, *, scale: float | None = None) -> None:
        self.window = window
        self.running = True
        self._closed_scenes = LeakReport(())
        self._wanted_example: str | None = None
        self._title = ""
        with contextlib.ExitStack() as unless_it_opens:
            self.renderer = Renderer(window.gl_function, font=theme.SIGN_FONT)
            unless_it_opens.callback(self.renderer.close)
            # Offscreen time is not real time, so there the mix is rendered a frame at a time and not heard.
            self.audio = unless_it_opens.enter_context(AudioEngine(headless=window.offscreen))
            self._open(project)
            self.gui = Gui(window, scale)
            unless_it_opens.pop_all()
        self.guard = Guard()
        self.layout = Layout(self.guard)
        if not window.offscreen and self.audio.device_name is None:
            say("no sound card was found, so the sandbox runs silent.")

    def ask_to_quit(self) -> None:
        self.saver.when_saved_or_discarded(partial(setattr, self, "running", False))

    def ask_to_open(self, example: str) -> None:
        self.saver.when_saved_or_discarded(partial(setattr, self, "_wanted_example", example))

    def frame(self, dt: float, script: Callable[[int], Actions] | None = None) -> None:
        """Handles events, runs the ticks that are due and draws. The caller then presents the window."""
        if self._wanted_example:
            self._switch_to(self._wanted_example)
        editor = self.editor
        editor.input.begin_frame(dt)
        for event in self.window.poll():
            if event is Signal.QUIT:
                self.ask_to_quit()
            elif isinstance(event, FileDropped):
                with self.guard.action("Dropping a file", editor):
                    self._take(event)
            route(event, editor, self.gui, partial(menus.shortcuts, self))
        if self.window.offscreen:
            self.audio.render(round(dt * self.audio.sample_rate))
        editor.advance(dt, script)
        self._tell_of_bad_sounds()

        widgets.marks.clear()
        self.gui.begin_frame(dt)
        menus.draw_menu_bar(self)
        self.layout.draw(editor)
        self.saver.draw()
        self.renderer.begin_window(self.window.size)
        self.gui.end_frame()
        self.window.capture_mouse(editor.view.orbiting)
        self._update_title()

    def screenshot(self) -> NDArray[np.uint8]:
        """The frame that was just drawn. Take it before presenting."""
        return self.renderer.read_window(self.window.size)

    def close(self) -> LeakReport:
        self.layout.close(self.editor)
        scenes = self._closed_scenes + self.editor.close()
        sound = LeakReport(self.audio.resources(named=True))
        self.audio.close()
        self.gui.close()
        return scenes + sound + self.renderer.close()

    def _take(self, event: FileDropped) -> None:
        if self.layout.offer(self.editor, event):
            return
        if is_sound(event.path):
            self.layout.panel(ImpactsPanel).drop(self.editor, event.path)
        else:
            self.layout.assets.open(self.editor, event.path)

    def _open(self, project: Project) -> None:
        self.editor = Editor(project, self.audio, self.renderer, self.window.key_character)
        self.editor.pads = self.window.pads
        self.saver = Saver(self.editor)
        self._problems_told = 0
        self._tell_of_bad_sounds()

    def _tell_of_bad_sounds(self) -> None:
        for problem in self.editor.soundscape.problems[self._problems_told :]:
            self._problems_told += 1
            say(f"{problem} The game goes on without it.")
            self.editor.tell(problem, is_error=True)

    def _switch_to(self, example: str) -> None:
        old, self._wanted_example = self.editor, None
        try:
            self._open(load_example(example))
        except CinderError as error:
            old.tell(str(error), is_error=True)
        else:
            self.layout.assets.library.jobs.cancel()
            self._closed_scenes += old.close()

    def _update_title(self) -> None:
        title = "Cinder" + (" (unsaved)" if self.saver.unsaved else "")
        if title != self._title:
            self.window.set_title(title)
            self._title = title
