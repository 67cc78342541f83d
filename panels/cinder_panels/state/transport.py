"""What moves the editor's simulation through time: the player, its own past, or a take in a loop."""

from collections.abc import Mapping

from msgspec.structs import replace

from cinder import Simulation
from cinder.project import Document
from cinder.sim import Edit, Grab, Release, RenderScene, ShapeBatch, TickResult
from cinder.takes import Playback, Replay, Timeline
from cinder_panels.state.traces import MOTION_TICKS, Traces

_FAST_FORWARD = 20  # ticks in the place of one, on the way to the part that loops
_LONGEST_BETWEEN_GRABS = 60  # ticks; a hand renews its grab in each frame
_TAKING_OVER = ("move_x", "move_y", "jump")


class Transport:
    def __init__(self, sim: Simulation, traces: Traces) -> None:
        self.timeline = Timeline(sim)
        self.playback: Playback | None = None
        """The take that is looping. Edits do not reach the simulation meanwhile: they go to its ghost."""
        self.section = range(0)
        """The ticks that loop."""
        self.watching = False
        """Whether play goes through the ticks ahead, rather than over them."""
        self.ghost: Replay | None = None
        self.paths: tuple[ShapeBatch, ...] = ()
        self.caption = ""
        """Of the ghost."""
        self.changed: tuple[str, ...] = ()
        """The IDs of the first few entities that are otherwise in the ghost's scene."""
        self._traces = traces
        self._has_travelled = self._has_cut = False

    @property
    def rewound(self) -> bool:
        return self.timeline.sim.ticks < self.timeline.last

    @property
    def has_recording(self) -> bool:
        return self.timeline.recording and self.timeline.last > 0

    def loop(self, playback: Playback) -> None:
        playback.begin(self.timeline.sim)
        self.timeline.clear()
        self.playback, self.section = playback, range(playback.take.ticks)
        self._arrive()

    def end_loop(self) -> None:
        self.playback, self.ghost, self.paths, self.changed = None, None, (), ()

    def cut(self) -> None:
        """After a change that no command stands for, which the past could not be replayed across."""
        self.end_loop()
        self.timeline.clear()

    def apply(self, document: Document) -> None:
        """While paused. Back in the present, it shows the edits that were made there."""
        if not (self.playback or self.rewound):
            self._catch_up(document)
        if self.timeline.sim.pending:
            self.end_loop()
            self.timeline.sim.apply()

    def record(self, document: Document) -> None:
        self.end_loop()
        self._catch_up(document)
        self.timeline.record()
        self._arrive()

    def seek(self, tick: int) -> None:
        self.timeline.seek(min(max(tick, self.timeline.first), self.timeline.last))
        self._arrive()

    def step(self, actions: Mapping[str, float | bool], document: Document) -> TickResult:
        """`document` is the one to play under. Going back in time undoes no edit, so it is applied anew."""
        if self.timeline.sim.pending or any(actions.get(name) for name in _TAKING_OVER):
            self.end_loop()
            self.watching = False
        self.watching &= self.rewound
        if self.playback:
            self._go_round(self.playback)
        if self.playback or self.watching:
            return self._play_on()
        self._catch_up(document)
        return self.timeline.step(actions)

    def camera_time(self, dt: float) -> float:
        """After a jump in time, the camera is given long enough to be there at once."""
        has_cut, self._has_cut = self._has_cut, False
        return 60 if has_cut else dt

    def decorated(self, scene: RenderScene, alpha: float) -> RenderScene:
        sim = self.timeline.sim
        ghost = self.ghost and self.ghost.ghost(sim, sim.ticks - 1 + alpha)
        if not (ghost or self.paths):
            return scene
        ghosts = (ghost,) if ghost else ()
        return replace(scene, batches=(*scene.batches, *self.paths), ghosts=ghosts)

    def _go_round(self, playback: Playback) -> None:
        sim, section = self.timeline.sim, self.section
        if sim.ticks >= section.stop and self.timeline.first > section.start:  # it is too long to be kept
            self.loop(playback)
            self.section = section
        elif sim.ticks >= section.stop or sim.ticks < min(section.start, self.timeline.last):
            self.seek(section.start)
        for _ in range(min(section.start - sim.ticks, _FAST_FORWARD)):
            self._play_on()

    def _play_on(self) -> TickResult:
        timeline, tick = self.timeline, self.timeline.sim.ticks
        if self.playback and not self.rewound:
            return timeline.play(self.playback)
        timeline.seek(tick + 1)
        moment = timeline.moments(tick, tick + 1)[0]
        return TickResult(moment.commands, moment.cues, (), moment.events)

    def _catch_up(self, document: Document) -> None:
        sim = self.timeline.sim
        if self._has_travelled:
            self._let_go()
            if sim.project.document != document:
                sim.submit(Edit(document))
        self._has_travelled = False

    def _let_go(self) -> None:
        """Of a prop that was held in the past, or in a take: the hand that would release it has gone."""
        sim = self.timeline.sim
        lately = self.timeline.moments(sim.ticks - _LONGEST_BETWEEN_GRABS, sim.ticks)
        hands = [each for moment in lately for each in moment.commands if isinstance(each, Grab | Release)]
        if hands and isinstance(hands[-1], Grab):
            sim.submit(Release())

    def _arrive(self) -> None:
        self._has_travelled = self._has_cut = True
        tick = self.timeline.sim.ticks
        self._traces.retrace(each.player for each in self.timeline.moments(tick - MOTION_TICKS, tick))
