"""The sandbox: one window, and everything that runs in it, a frame at a time."""

import contextlib
from concurrent.futures import wait
from functools import partial
from pathlib import Path

import numpy as np
from imgui_bundle import imgui
from numpy.typing import NDArray

from cinder import CinderError, LeakReport, load_project, printable
from cinder.audio import AudioEngine
from cinder.platform import Event, FileDropped, Signal, Window
from cinder.project import Project
from cinder.render import Renderer
from cinder.sim import Rules
from cinder.takes import load_take
from cinder_app.console import say
from cinder_app.editor import Editor, Script, Started
from cinder_app.files.kinds import advice_on, readable_kind
from cinder_app.files.opening import ProjectSwitcher, start
from cinder_app.files.preferences import Preferences, UserFolders
from cinder_app.files.project_folder import name_of
from cinder_app.files.saving import Saver
from cinder_app.window import focus
from cinder_app.window.banners import draw_banner, draw_opening
from cinder_app.window.command_palette import CommandPalette
from cinder_app.window.docking import Layout
from cinder_app.window.guard import Guard
from cinder_app.window.imgui_backend import ImGuiBackend
from cinder_app.window.input_routing import InputRouter
from cinder_app.window.library_warnings import LibraryWarnings
from cinder_app.window.menus import Menus
from cinder_app.window.pacing import IdleThrottle
from cinder_app.window.panel_host import PanelHost
from cinder_app.window.panel_list import PanelServices, create_panels
from cinder_app.window.status_bar import draw_status_bar
from cinder_app.window.welcome import draw_welcome
from cinder_panels import widgets
from cinder_panels.assets import AssetsPanel
from cinder_panels.impacts import ImpactsPanel
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Log
from cinder_panels.widgets import theme


class Sandbox:
    """The editor in its window. Its caller runs the frames. With no `folders`, it keeps no preferences.

    `rules` are for the first project only.
    """

    def __init__(
        self,
        project: Project,
        window: Window,
        *,
        scale: float | None = None,
        folders: UserFolders | None = None,
        rules: Rules | None = None,
    ) -> None:
        self.window = window
        self.running = True
        self.idle = False
        """Whether it is minimised, or paused and untouched, so that the next frame can wait."""
        self.preferences = Preferences(folders)
        self.services = PanelServices(self.preferences)
        self.guard = Guard(lambda text: self.editor.notices.tell(text, is_error=True))
        self.menus, self.palette = Menus(self.commands, self.guard), CommandPalette()
        self._log, self._throttle = Log(), IdleThrottle()
        self._title = ""
        self._early_events: list[Event] = []
        with contextlib.ExitStack() as unless_it_opens:
            self._warnings = unless_it_opens.enter_context(contextlib.closing(LibraryWarnings()))
            self.renderer = Renderer(window.gl_function, font=theme.SIGN_FONT, offscreen=window.offscreen)
            unless_it_opens.callback(self.renderer.close)
            # Offscreen time is not real time, so there the mix is rendered a frame at a time and not heard.
            self.audio = unless_it_opens.enter_context(AudioEngine(headless=window.offscreen))
            make_editor = partial(
                Editor,
                window=window,
                audio=self.audio,
                renderer=self.renderer,
                log=self._log,
                consent=self.preferences,
            )
            self.projects = ProjectSwitcher(
                self._started(project), make_editor, self.services.chooser, self.preferences, folders
            )
            self.gui = ImGuiBackend(window, scale)
            unless_it_opens.pop_all()
        if rules:
            self.editor.rules.run(rules)
        self._attach_to_editor()
        settings, entries = self.preferences.settings, self.host.entries
        areas = {title: each.area for title, each in entries.items()}
        shown = {title: each.shown for title, each in entries.items()}
        self.layout = Layout(areas, shown, settings.layouts, settings.workspace)
        self.editor.view.show_controls = settings.show_controls
        self._is_welcoming = not settings.welcomed
        self._use_remembered_device()
        if not window.offscreen and self.audio.device_name is None:
            say("no sound card was found, so the sandbox runs silent.")

    @property
    def editor(self) -> Editor:
        """The state of the open project."""
        return self.projects.editor

    @property
    def saver(self) -> Saver:
        """What saves the open project."""
        return self.projects.files.saver

    def commands(self) -> list[MenuCommand]:
        """Returns every command of the menus, the shortcuts and the command palette, in the menus' order."""
        doc, view = self.editor.doc, self.editor.view
        undone, redone = doc.history.undo_label or "", doc.history.redo_label or ""
        toggle_hint = partial(setattr, view, "show_controls", not view.show_controls)
        offered = [
            *self.projects.commands(),
            MenuCommand("Edit", f"Undo {undone}", doc.undo, "Ctrl+Z", bool(undone)),
            MenuCommand(
                "Edit", f"Redo {redone}", doc.redo, "Ctrl+Shift+Z", bool(redone), other_shortcut="Ctrl+Y"
            ),
            MenuCommand(
                "View", "Command palette…", self.palette.open, "Ctrl+K", other_shortcut="Ctrl+Shift+P"
            ),
            *self.host.visibility_commands(self.layout),
            MenuCommand("View", "Hint of the controls", toggle_hint, checked=view.show_controls),
            MenuCommand("View", "Reset the layout", self.layout.reset),
            *self.host.commands(),
            MenuCommand("File", "Quit", self.ask_to_quit, "Ctrl+Q"),
            MenuCommand("Help", "Things to try", self._show_welcome),
        ]
        return focus.with_edit_menu(offered, self.editor.window.focused_panel)

    def ask_to_quit(self) -> None:
        """Stops running, once the user has saved or discarded any unsaved work."""
        self.saver.when_saved_or_discarded(partial(setattr, self, "running", False))

    def frame(self, dt: float, script: Script | None = None, *, may_idle: bool = False) -> bool:
        """Handles events, runs the due ticks, and draws. Returns whether there is a picture to present."""
        self._switch_projects()
        editor, files = self.editor, self.projects.files
        with editor.times.part("Other"):
            self._handle_events(dt)
            with self.guard.action("Following the project's files"):
                files.update(dt)
            self._log.problems = [*files.problems, *self.guard.problems()]
            self._warnings.tell(editor.notices)
            while self.preferences.notes:
                editor.notices.tell(self.preferences.notes.pop(0), is_error=True)
            if self.window.offscreen:
                with editor.times.part("Audio"):
                    self.audio.render(round(dt * self.audio.sample_rate))
            editor.advance(dt, script)
            files.rules.show_error()
            if files.title != self._title:
                self._title = files.title
                self.window.set_title(self._title)

            is_moving = not editor.transport.paused or editor.window.animating or bool(self.projects.opening)
            is_due = self._throttle.should_draw(dt, self._on_show(), is_moving=is_moving)
            hidden = self.window.minimized
            self.idle = hidden or self._throttle.idle
            drawn = not may_idle or (is_due and not hidden)
            if drawn:
                self._draw(dt)
        editor.times.end_frame()
        return drawn

    def screenshot(self) -> NDArray[np.uint8]:
        """Returns the pixels of the frame that was just drawn. Call it before presenting."""
        return self.renderer.read_window(self.window.size)

    def close(self) -> LeakReport:
        """Closes everything, and returns the leaks. Work neither saved nor discarded is offered again."""
        self._remember_layout()
        self.host.close()
        self.services.replay_pool.close()
        scenes = self.projects.close(discarding=not self.running)
        sound = LeakReport(self.audio.resources(named=True))
        self.audio.close()
        self.gui.close()
        self._warnings.close()
        return scenes + sound + self.renderer.close()

    def _started(self, project: Project) -> Started:
        """Starts the first project. While a large level loads, the window still answers the system."""
        started = start(project)
        while not wait([started], 1 / 30).done:
            self.window.set_title(f"Cinder: opening {name_of(project)}…")
            self._early_events += self.window.poll()
            self.renderer.begin_window(self.window.size)
            self.window.present()
        return started.result()

    def _use_remembered_device(self) -> None:
        """The choice is kept even if the device is missing, since it may be plugged in again."""
        if (name := self.preferences.settings.sound_device) is None:
            return
        try:
            if name in self.audio.devices():
                self.audio.use_device(name)
            elif not self.audio.headless:
                self.editor.notices.tell(
                    f'The sound device "{printable(name)}" is missing, so the default plays.'
                )
        except CinderError as error:
            self.editor.notices.tell(str(error), is_error=True)

    def _attach_to_editor(self) -> None:
        """Makes the panels, and all else of the window's that holds parts of one project's state."""
        editor = self.editor
        self.host = PanelHost(create_panels(editor, self.services), self.guard, editor.window, editor.times)
        self._router = InputRouter(
            editor.inputs, editor.view, editor.notices, editor.window, self.gui, self.menus
        )

    def _switch_projects(self) -> None:
        old = self.editor
        with self.guard.action("Opening a project"):
            self.projects.switch_if_wanted()
        if self.editor is not old:
            self.guard.faults.clear()
            self.host.close()
            self._attach_to_editor()
            self.editor.view.show_controls = old.view.show_controls

    def _show_welcome(self) -> None:
        self._is_welcoming = True
        self.editor.window.show_panel("Viewport")

    def _on_show(self) -> object:
        """Returns a summary of all that is on screen and can change without an event."""
        editor = self.editor
        camera, notice = editor.view.camera, editor.notices.current
        place = [round(each, 3) for each in (*camera.position, camera.heading, camera.pitch)]
        messages = (
            notice and notice.text,
            len(self._log.problems),
            editor.rules.offered,
            id(self.projects.files.outside.clashes),
        )
        return editor.sim.ticks, id(editor.doc.current), place, messages, self.window.size

    def _handle_events(self, dt: float) -> None:
        self.editor.inputs.state.begin_frame(dt)
        self.editor.inputs.second_state.begin_frame(dt)
        early, self._early_events = self._early_events, []
        for event in (*early, *self.window.poll()):
            self._throttle.note_event(event)
            if event is Signal.QUIT:
                self.ask_to_quit()
            elif isinstance(event, FileDropped):
                with self.guard.action("Dropping a file"):
                    self._take_dropped_file(event)
            self._router.route(event)
        if path := self.editor.window.wanted_file:
            self.editor.window.wanted_file = None
            with self.guard.action("Importing a file"):
                self._open_file(path)

    def _take_dropped_file(self, event: FileDropped) -> None:
        is_for_a_slot = self.services.chooser.take_dropped_file(event.path, event.x, event.y)
        if not is_for_a_slot and not self.host.take_dropped_file(event):
            self._open_file(event.path)

    def _open_file(self, path: Path) -> None:
        """Does with a file what suits its kind, wherever it was dropped or chosen."""
        editor, kind = self.editor, readable_kind(path)
        if kind == "project" or path.suffix.lower() == ".toml":
            self.projects.ask_to_open(partial(load_project, path))
        elif kind == "sound":
            self.host.panel(ImpactsPanel).drop(path)
        elif kind == "take":
            load_take(path)  # so that a damaged one is not copied in
            editor.takes.chosen = editor.takes.adopt(path, path.stem)
            editor.notices.tell(f'Added the take "{printable(editor.takes.chosen)}" to the project.')
            editor.window.show_panel("What if")
        elif advice := advice_on(path):
            editor.notices.tell(f"{printable(path.name)} {advice}", is_error=True)
        else:
            self.host.panel(AssetsPanel).open(path)

    def _draw(self, dt: float) -> None:
        editor = self.editor
        widgets.marks.clear()
        self.services.chooser.drop_targets.clear()
        with editor.times.part("Panels"):
            if wanted := editor.window.wanted_workspace:
                self.layout.switch_to(wanted)
                editor.window.wanted_workspace = None
            self.layout.follow_window(self.window.size, theme.FONT_SIZE * self.gui.scale)
            self.gui.begin_frame(dt)
            self.menus.draw(self.layout)
            if (banner := self.projects.banner()) and (answer := draw_banner(banner)):
                with self.guard.action("Answering"):
                    answer()
            draw_status_bar(editor.transport, editor.soundscape, editor.notices, editor.window)
            editor.view.hovered = editor.view.orbiting = False  # the Viewport sets them, if it is drawn
            self.host.draw(self.layout)
            if not imgui.is_any_item_active():
                editor.doc.history.end_gesture()
            with self.guard.drawing("A dialog"):
                self._draw_dialogs()
        with editor.times.part("Interface"):
            self.renderer.begin_window(self.window.size)
            self.gui.end_frame()
        self.window.capture_mouse(editor.view.orbiting)
        if imgui.get_io().want_save_ini_settings:  # a few seconds after the layout has changed
            imgui.get_io().want_save_ini_settings = False
            self._remember_layout()

    def _draw_dialogs(self) -> None:
        transport = self.editor.transport
        has_banner = transport.loop or transport.rewound or transport.timeline.recording  # in the same corner
        if self._is_welcoming and not has_banner and draw_welcome():
            self._is_welcoming = False
            self.preferences.change(welcomed=True)
        if self.palette.is_open and (command := self.palette.draw(self.commands())):
            self.menus.run(command)
        self.services.chooser.draw()
        if not self.saver.is_asking:  # its dialog may have the same rows
            self.projects.files.clash_dialog.draw()
        self.saver.draw()
        draw_opening(self.projects.opening)

    def _remember_layout(self) -> None:
        if layouts := self.layout.saved():
            self.preferences.change(
                layout=layouts.pop("Play", None),
                other_layouts=layouts,
                workspace=self.layout.workspace.name,
                show_controls=self.editor.view.show_controls,
            )
