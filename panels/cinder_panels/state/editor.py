"""What the panels share: one open project, its running simulation, its history, and the view of it."""

import contextlib
import itertools
import os
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder import CinderError, LeakReport, ResourceCount, Simulation
from cinder.audio import AudioEngine
from cinder.input import InputState, Listener
from cinder.platform import Pad
from cinder.project import Document, History, Project, relinked, set_value
from cinder.render import Renderer
from cinder.sim import Edit, FollowCamera, Overlays, Soundscape, TickClock, build_render_scene
from cinder_panels.state.fitting import Fitting
from cinder_panels.state.footprints import Footprints
from cinder_panels.state.frame_times import FrameTimes
from cinder_panels.state.notices import Journal
from cinder_panels.state.selection import Workbench
from cinder_panels.state.stand_in import StandIns, has_same_rig
from cinder_panels.state.take_list import try_to_keep_recording
from cinder_panels.state.traces import Traces
from cinder_panels.state.transport import Transport

Actions = Mapping[str, float | bool]
KeyPath = tuple[str | int, ...]

_NOTICE_SECONDS = 8.0


@dataclass
class View:
    """How the scene is watched. None of it is saved, and none of it changes what a tick does."""

    overlays: Overlays = field(default_factory=Overlays)
    bench: Workbench = field(default_factory=Workbench)
    fitting: Fitting = field(default_factory=Fitting)
    paused: bool = False
    single_steps: int = 0
    time_scale: float = 1.0
    show_controls: bool = True
    hovered: bool = False
    orbiting: bool = False
    wanted_panel: str | None = None
    """The title of a panel that is to be shown and brought to the front."""
    take: str | None = None
    """The name of the one that the What if panel is to loop."""
    animating: bool = False
    """A panel sets it in each frame in which it moves by itself, or a paused editor draws only slowly."""


@dataclass
class Notice:
    text: str
    is_error: bool
    seconds_left: float = _NOTICE_SECONDS


class Editor:
    def __init__(
        self,
        project: Project,
        audio: AudioEngine,
        renderer: Renderer,
        key_character: Callable[[str], str | None],
        journal: Journal,
    ) -> None:
        self.journal, self.times, self.stand_ins = journal, FrameTimes(), StandIns()
        self.sim = self.stand_ins.start(project, Simulation)
        self.soundscape = Soundscape(audio, project, self.sim.impact_log)
        self.renderer = renderer
        self.key_character = key_character
        self.input = InputState(project.document.bindings)
        self.opened_bindings = project.document.bindings
        self.pads: Mapping[int, Pad] = {}
        self.contested: Listener | None = None
        """It heard something that is bound already, and waits for `rebind` to say what is to be done."""
        self.history = History(project.document)
        self.view = View()
        self.traces, self.footprints = Traces(), Footprints()
        self.transport = Transport(self.sim, self.traces)
        self.notice: Notice | None = None
        self.takes_folder = project.folder / "takes"
        """It may not exist yet. For a project that was never saved it is elsewhere, until Save As."""
        self.follow = FollowCamera(self.sim)
        self.spawn_numbers = itertools.count(1)
        self._clock = TickClock()
        self._submitted = project.document
        self._playable = self.sim.project.document
        self._listener: Listener | None = None
        self._look(0)
        self._tell_of_graph()

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def project(self) -> Project:
        return Project(self.sim.project.folder, self.document)

    @property
    def playable(self) -> Document:
        """The document, with stand-ins for whatever is wrong with it."""
        return self._playable

    @property
    def plays_another_model(self) -> bool:
        """Whether the running player's model is not the document's, as in the past."""
        return not has_same_rig(self.sim.project.document.player, self._playable.player)

    @property
    def pad(self) -> Pad | None:
        """The one in use, or else any that is plugged in."""
        in_use = (pad for number, pad in self.pads.items() if number == self.input.pad_in_use)
        return next(in_use, None) or next(iter(self.pads.values()), None)

    @property
    def ahead(self) -> NDArray[np.floating]:
        """The way that the follow camera looks, along the ground."""
        return np.array([-np.sin(self.follow.heading), 0, -np.cos(self.follow.heading)])

    def is_held(self, action: str) -> bool:
        """A project need not have the sandbox's actions, and then they are never held or pressed."""
        return self._has_action(action) and self.input.held(action)

    def was_pressed(self, action: str) -> bool:
        return self._has_action(action) and self.input.pressed(action)

    def tell(self, text: str, *, is_error: bool = False) -> None:
        is_news = not self.notice or self.notice.text != text
        self.notice = Notice(text, is_error)
        self.journal.note(text, is_error=is_error)
        if is_news and (chime := self.document.audio.chime):
            self.soundscape.play_source(replace(chime, loop=False))

    def edit(self, path: KeyPath, value: object, label: str, gesture: Hashable = None) -> None:
        """The one way in which a panel changes the document."""
        try:
            self.history.commit(set_value(self.document, path, value), label, gesture)
        except CinderError as error:
            self.tell(str(error), is_error=True)

    def undo(self) -> None:
        if label := self.history.undo_label:
            self.history.undo()
            self.tell(f"Undid: {label}")

    def redo(self) -> None:
        if label := self.history.redo_label:
            self.history.redo()
            self.tell(f"Redid: {label}")

    def reload_models(self, folder: Path | None = None) -> None:
        """Follows their files in place. Given a folder, it finds all assets there from now on."""
        try_to_keep_recording(self)
        try:
            self.stand_ins.start(Project(folder or self.project.folder, self.document), self.sim.reload)
        except CinderError as error:
            self.tell(str(error), is_error=True)
            return
        self.transport.cut()
        self._playable = self.sim.project.document
        self._tell_of_graph()

    def follow_save(self, saved: Project) -> None:
        """Saving may have copied assets, or moved the project. From now on the copies are used."""
        old = self.project
        moves = dict(zip(_mentions(old.document), _mentions(saved.document), strict=True))

        def moved(asset: str) -> str:
            with contextlib.suppress(CinderError):  # only an undo could miss it
                return moves.get(asset) or saved.asset_of(os.path.normpath(old.path_of(asset)))
            return asset

        if old != saved:
            self.history.rewrite(lambda each: relinked(each, moved))
            self.history.commit(saved.document, "Name the project")
        if old.folder != saved.folder:
            self.takes_folder = saved.folder / "takes"
            self.reload_models(saved.folder)
            self.soundscape.apply(self.project)
            self.soundscape.reload()

    def listen(self, listener: Listener) -> None:
        self._listener, self.contested = listener, None
        self.input.listen(listener)

    def rebind(self, listener: Listener, conflict: Literal["keep", "replace", "swap"] = "keep") -> None:
        self.contested = None
        self.edit(
            ("bindings",), listener.apply(self.document.bindings, conflict), f"Rebind {listener.control}"
        )

    def resources(self) -> tuple[ResourceCount, ...]:
        return (*self.sim.resources(), *self.soundscape.engine.resources(), *self.renderer.resources())

    def advance(self, dt: float, script: Callable[[int], Actions] | None = None) -> None:
        """One frame: hands on any edit, runs the ticks that are due, and moves the camera."""
        before = self.sim.seconds_spent
        with self.times.part("Game"):
            self._run_ticks(dt, script)
            for name, seconds in self.sim.seconds_spent.items():
                self.times.add(name.capitalize(), seconds - before[name])
        with self.times.part("Scene"):
            self._look(dt)
        with self.times.part("Audio"):
            self.soundscape.update(self.camera, self.sim)
        self._note_frame(dt)

    def _run_ticks(self, dt: float, script: Callable[[int], Actions] | None) -> None:
        self._finish_listening()
        self._submit_edit()
        view = self.view
        ticks = view.single_steps if view.paused else self._clock.advance(dt * view.time_scale)
        view.single_steps = 0
        if view.paused and not ticks:
            self._apply_while_paused()
        for _ in range(ticks):
            # A control that has just been added is unknown to the simulation until this tick has run.
            known = self.sim.project.document.bindings
            actions = {name: value for name, value in self.input.tick().items() if name in known}
            if view.bench.free_camera and view.orbiting:  # the keys fly the camera
                actions = {}
            actions["heading"] = self.follow.heading
            self._tick(script(self.sim.ticks) if script else actions)

    def close(self) -> LeakReport:
        self.soundscape.close()
        return self.sim.close()

    def _has_action(self, name: str) -> bool:
        return name in self.input.map and self.input.map[name].kind == "action"

    def _finish_listening(self) -> None:
        listener = self._listener
        if self.document.bindings != self.input.map:
            # After an undo, say, the slot that was asked about may be another, or gone.
            if listener:
                listener.cancel()
            self._listener = self.contested = None
        elif listener and listener.done:
            self._listener = None
            if listener.conflicts(self.input.map):
                self.contested = listener
            else:
                self.rebind(listener)

    def _submit_edit(self) -> None:
        if self.document is self._submitted:
            return
        self._submitted = self.document
        self._playable = self.stand_ins.playable(self.project, self.sim)
        self._tell_of_graph()
        if self.transport.playback and self.plays_another_model:  # the panels work on the running rig
            self.transport.end_loop()
            self.journal.note("The player has another model, so the loop has ended. Ctrl+L begins it again.")
        if not self.transport.playback:
            self.sim.submit(Edit(self._playable))
        self.soundscape.apply(self.project)
        if self.document.bindings != self.input.map:
            self.input.map = self.document.bindings

    def _tell_of_graph(self) -> None:
        if mistake := self.stand_ins.mistake:
            self.tell(f"{mistake} Mend it in the {self.stand_ins.panel} panel.", is_error=True)

    def _apply_while_paused(self) -> None:
        try:
            self.transport.apply(self._playable)
        except CinderError as error:
            self._refuse(error)

    def _refuse(self, error: CinderError) -> None:
        self.tell(str(error), is_error=True)
        if self.sim.project.document != self._playable:
            self.history.undo()

    def _tick(self, actions: Actions) -> None:
        try:
            result = self.transport.step(actions, self._playable)
        except CinderError as error:
            self._refuse(error)
            return
        self.soundscape.play(result.cues)
        self.traces.note_tick(self.sim.player.state)
        self.footprints.note_tick(self.sim)
        for trigger in result.triggers:
            verb = "entered" if trigger.entered else "left"
            scene, ids = self.document.scene, (trigger.visitor, trigger.sensor)
            visitor, sensor = (scene[id].label if id and id in scene else id for id in ids)
            self.tell(f'{visitor or "The player"} {verb} "{sensor}"')

    def _look(self, dt: float) -> None:
        self.follow.look(self.input, dt)
        alpha = 1 if self.view.paused else self._clock.alpha
        self.scene = self.transport.decorated(build_render_scene(self.sim, alpha, self.view.overlays), alpha)
        self.scene = self.footprints.added_to(self.scene)
        self.camera = self.follow.follow(self.scene.player_position, self.transport.camera_time(dt))
        if free := self.view.bench.free_camera:
            self.camera = free.view(self.camera)

    def _note_frame(self, dt: float) -> None:
        self.counts = self.resources()
        self.traces.note_counts(self.counts, dt)
        for bus in self.soundscape.mixer:
            self.traces.note_level(bus, self.soundscape.mixer[bus].read_level(), dt)
        if self.notice:
            self.notice.seconds_left -= dt
            if self.notice.seconds_left <= 0:
                self.notice = None


def _mentions(document: Document) -> list[str]:
    """Of assets, with repeats, in an order that no renaming changes."""
    found: list[str] = []

    def note(asset: str) -> str:
        found.append(asset)
        return asset

    relinked(document, note)
    return found
