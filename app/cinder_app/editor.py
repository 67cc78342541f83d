"""The composition root of one open project: makes the parts of the editor's state, and runs their frame."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from cinder import CinderError, LeakReport, ResourceCount, Simulation
from cinder.audio import AudioEngine
from cinder.input import InputState
from cinder.platform import Window
from cinder.project import Project
from cinder.render import Renderer
from cinder.sim import Soundscape, TickResult
from cinder_panels.state.bus_meters import BusMeters
from cinder_panels.state.clip_measures import ClipMeasures
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.document_sync import DocumentSync
from cinder_panels.state.fitting import Fitting
from cinder_panels.state.footprints import Footprints
from cinder_panels.state.frame_times import FrameTimes
from cinder_panels.state.motion_trace import MotionTrace
from cinder_panels.state.notices import Log, Notices
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.state.preview import Preview
from cinder_panels.state.resource_history import ResourceHistory
from cinder_panels.state.rules import Consent, ProjectRules
from cinder_panels.state.selection import Selection
from cinder_panels.state.stand_in import StandIns
from cinder_panels.state.take_list import TakeList
from cinder_panels.state.transport import Actions, Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests

Script = Callable[[int], Actions]
"""Gives the actions for a tick, in place of the player's input."""


class Started:
    """A project whose simulation is running. Making one needs no window, so another thread may."""

    def __init__(self, project: Project) -> None:
        self.project, self.stand_ins = project, StandIns()
        self.sim = self.stand_ins.start(project, Simulation)


class Editor:
    """Holds the parts of the editor's state for one project. Panels are handed parts, never the whole."""

    def __init__(
        self,
        started: Started,
        window: Window,
        audio: AudioEngine,
        renderer: Renderer,
        log: Log,
        consent: Consent,
    ) -> None:
        project, stand_ins, self.sim = started.project, started.stand_ins, started.sim
        self.soundscape = Soundscape(audio, project, self.sim.impact_log)
        self.renderer = renderer
        self.notices = Notices(log, self._chime)
        self.doc = OpenDocument(project, self.sim.project.document, self.notices)
        self.transport = Transport(self.sim, self.doc, self.notices)
        self.takes = TakeList(self.doc, self.transport, self.notices)
        self.sync = DocumentSync(
            self.doc, stand_ins, self.transport, self.takes, self.soundscape, self.notices
        )
        self.rules = ProjectRules(self.doc, self.transport, self.takes, self.notices, consent)
        self.inputs = PlayerInput(self.doc, window.pads, window.key_character)
        self.motion, self.footprints = MotionTrace(), Footprints()
        self.view = ViewportState(self.transport, self.inputs.state)
        self.clips = ClipMeasures(self.doc, self.sim, lambda: self.view.player.model)
        self.doc.complete = self.clips.complete
        self.selection, self.fitting, self.window = Selection(), Fitting(), WindowRequests()
        self.preview = Preview(self.doc, self.sim)
        self.times, self.meters, self.resources = FrameTimes(), BusMeters(self.soundscape), ResourceHistory()
        self.transport.observers += [self.motion, self.footprints, self.view]

    def advance(self, dt: float, script: Script | None = None) -> None:
        """Runs one frame of `dt` seconds: hands on any edit, runs the due ticks, and moves the camera."""
        before = self.sim.seconds_spent
        with self.times.part("Game"):
            self.inputs.update()
            self.sync.submit_edits()
            self.window.animating |= self.sync.is_loading
            for result in self.transport.run_due_ticks(dt, partial(self._actions_at, script)):
                self.soundscape.play(result.cues)
                self._report_triggers(result)
            if self.transport.paused:
                self.inputs.state.discard_queued()
                self.inputs.second_state.discard_queued()
            for name, seconds in self.sim.seconds_spent.items():
                self.times.add(name.capitalize(), seconds - before[name])
        with self.times.part("Scene"):
            self.view.follow.target = None if self.transport.loop else self.inputs.possessed
            self.view.update(dt)
        with self.times.part("Audio"):
            while self.preview.sounds:
                self.soundscape.play_sound(self.preview.sounds.pop())
            self.soundscape.update(self.view.camera, self.transport.heard)
        self.resources.update(self.count_resources, dt)
        self.meters.update(dt)
        self.notices.update(dt)

    def count_resources(self) -> tuple[ResourceCount, ...]:
        """Returns the counts of the simulation's, the audio engine's and the renderer's native objects."""
        return (*self.sim.resources(), *self.soundscape.engine.resources(), *self.renderer.resources())

    def close(self) -> LeakReport:
        """Closes the project's sound and simulation, and returns what they leaked."""
        self.sync.close()
        self.preview.close()
        self.soundscape.close()
        return self.sim.close()

    def _actions_at(self, script: Script | None, tick: int) -> tuple[Actions, Mapping[str, Actions]]:
        """Returns the player's actions, and those of the placed characters that are being driven."""
        inputs, heading = self.inputs, {"heading": self.view.follow.heading}
        # A control that has just been added is unknown to the simulation until this tick has run.
        known = self.sim.project.document.bindings

        def read(state: InputState) -> Actions:
            return {name: value for name, value in state.tick().items() if name in known} | heading

        actions = read(inputs.state)
        if self.view.free_camera and self.view.orbiting:  # the keys fly the camera
            actions = heading
        if script:
            return script(tick), {}
        driven = {inputs.second_character: read(inputs.second_state)} if inputs.second_character else {}
        if inputs.possessed and self._is_running(inputs.possessed):
            driven[inputs.possessed], actions = actions, heading
        return actions, {id: each for id, each in driven.items() if self._is_running(id)}

    def _is_running(self, character: str) -> bool:
        """Returns whether a placed character is in the scene. After a rewind or an edit it may not be."""
        try:
            self.sim.character(character)
        except CinderError:
            return False
        return True

    def _report_triggers(self, result: TickResult) -> None:
        for trigger in result.triggers:
            verb = "entered" if trigger.entered else "left"
            scene, ids = self.doc.current.scene, (trigger.visitor, trigger.sensor)
            visitor, sensor = (scene[id].label if id and id in scene else id for id in ids)
            self.notices.tell(f'{visitor or "The player"} {verb} "{sensor}"')

    def _chime(self) -> None:
        if chime := self.doc.current.audio.chime:
            self.soundscape.play_source(replace(chime, loop=False))
