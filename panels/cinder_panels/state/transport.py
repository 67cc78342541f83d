"""Playback of the editor's simulation: play, pause, step, rewind, record, and loop a take."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from cinder import CinderError, Simulation
from cinder.sim import Edit, Grab, Release, Rules, RulesError, ShapeBatch, TickClock, TickResult
from cinder.takes import Playback, Timeline
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.ghost import Ghost
from cinder_panels.state.notices import Notices
from cinder_panels.state.stand_in import has_same_rig
from cinder_panels.text.rules import error_text

Actions = Mapping[str, float | bool]

_FAST_FORWARD = 20  # ticks in the place of one, on the way to the part that loops
_LONGEST_BETWEEN_GRABS = 60  # ticks; a grab is renewed in each frame while it is held
_MOST_SET_ASIDE = 3
_TAKING_OVER = ("move_x", "move_y", "jump")


class TickObserver(Protocol):
    """Anything that remembers earlier ticks, and so must be told when time jumps."""

    def after_tick(self, sim: Simulation) -> None:
        """Takes note of the tick that has just run."""

    def after_jump(self, timeline: Timeline) -> None:
        """Drops what it remembers, or rebuilds it from the timeline, after a seek or a restart."""


@dataclass(eq=False)
class Loop:
    """A take that plays over and over, with what the What if panel draws beside it."""

    playback: Playback
    section: range
    """The ticks that repeat."""
    ghost: Ghost
    """The same take under the edited document."""
    hears_ghost: bool = False
    """Whether the ghost's sounds are played in place of the baseline's."""
    paths: tuple[ShapeBatch, ...] = ()
    """The player's path and the ghost's, as shapes to draw."""
    caption: str = ""
    """What differs in the ghost's document, in words."""
    changed_entities: tuple[str, ...] = ()
    """The IDs of the first few entities that differ in the ghost's document."""


class Transport:
    """Moves the simulation through time, and tells its `observers` of every tick and every jump."""

    def __init__(self, sim: Simulation, doc: OpenDocument, notices: Notices) -> None:
        self.sim = sim
        self.timeline = Timeline(sim)
        self.observers: list[TickObserver] = []
        self.paused = False
        self.single_steps = 0
        """The number of ticks to run in the next frame, while paused."""
        self.time_scale = 1.0
        self.loop: Loop | None = None
        """While a take loops, edits go to its ghost and not to the simulation."""
        self.watching = False
        """Whether playing in the past shows the ticks that came next, instead of replacing them."""
        self.rules: Rules | None = None
        """The rules for live play and for the next loop. The past, and a loop, keep those that they had."""
        self.rules_error: RulesError | None = None
        """The failure of the rules that paused the game, until a tick has run without one."""
        self._doc, self._notices = doc, notices
        self._clock = TickClock()
        self._has_jumped = False
        self._set_aside = deque[tuple[Timeline, int]](maxlen=_MOST_SET_ASIDE)
        """Each game that a loop interrupted, and the tick that it was at. The latest is last."""

    @property
    def can_go_back(self) -> bool:
        """Whether there is a game that a loop interrupted, for `go_back` to return to."""
        return bool(self._set_aside)

    @property
    def heard(self) -> Simulation:
        """The simulation whose sounds are played."""
        return (self.loop.ghost.sim if self.loop and self.loop.hears_ghost else None) or self.sim

    @property
    def rewound(self) -> bool:
        """Whether the simulation is earlier than the timeline's last tick."""
        return self.sim.ticks < self.timeline.last

    @property
    def has_recording(self) -> bool:
        """Whether a recording is under way and has at least one tick."""
        return self.timeline.recording and self.timeline.last > 0

    @property
    def plays_another_model(self) -> bool:
        """Whether the running player's model differs from the document's, as it may after a rewind."""
        return not has_same_rig(self.sim.project.document.player, self._doc.playable.player)

    @property
    def alpha(self) -> float:
        """How far this frame lies between the last two ticks, from 0 to 1."""
        return 1 if self.paused else self._clock.alpha

    def run_due_ticks(
        self, dt: float, actions_at: Callable[[int], tuple[Actions, Mapping[str, Actions]]]
    ) -> Iterator[TickResult]:
        """Runs the ticks that `dt` seconds make due, and yields the result of each."""
        ticks = self.single_steps if self.paused else self._clock.advance(dt * self.time_scale)
        self.single_steps = 0
        if self.paused and not ticks:
            try:
                self._apply_pending_commands()
            except CinderError as error:
                self._refuse_edit(error)
        for _ in range(ticks):
            try:
                result = self.step(*actions_at(self.sim.ticks))
            except RulesError as error:
                self._pause_before(error)
                return
            except CinderError as error:
                self._refuse_edit(error)
            else:
                self.rules_error = None
                yield self._with_ghost(result)
        if self.loop:
            self.loop.ghost.catch_up(self.sim.ticks)

    def step(self, actions: Actions, characters: Mapping[str, Actions]) -> TickResult:
        """Runs one tick. Moving a character, or any command, takes over from a loop or from watching."""
        if self.sim.pending or any(
            each.get(name) for each in (actions, *characters.values()) for name in _TAKING_OVER
        ):
            self.end_loop()
            self.watching = False
        self.watching &= self.rewound
        if self.loop:
            self._stay_in_section(self.loop)
        if self.loop or self.watching:
            return self._replay_tick()
        self._resume_live_play()
        known = self.timeline.warnings
        result = self.timeline.step(actions, characters)
        for warning in self.timeline.warnings:
            if warning not in known:
                self._notices.tell(f"This take will not replay as played: {warning}", is_error=True)
        return self._ticked(result)

    def seek(self, tick: int) -> None:
        """Goes to that tick, or to the nearest one that the timeline has."""
        self.timeline.seek(min(max(tick, self.timeline.first), self.timeline.last))
        self._jumped()

    def record(self) -> None:
        """Resets the scene, and begins recording a take from where the player stands."""
        self.end_loop()
        self._resume_live_play()
        self.timeline.record()
        self._set_aside.clear()
        self._jumped()

    def start_loop(self, playback: Playback, ghost: Ghost) -> Loop:
        """Begins looping the whole of a take, on a timeline of its own. The live game is set aside."""
        live = self.timeline, self.sim.ticks
        self.sim.use_rules(self.rules)
        self._restart(playback)
        if not self.loop:
            self._set_aside.append(live)
        self.loop = Loop(playback, range(playback.take.ticks), ghost)
        return self.loop

    def end_loop(self) -> None:
        """Stops looping, and leaves the simulation where it is. The game from before stays set aside."""
        self.loop = None

    def go_back(self) -> None:
        """Stops any loop, and returns to the game that the latest loop interrupted, with all of its past."""
        self.end_loop()
        if self._set_aside:
            self.timeline, tick = self._set_aside.pop()
            self.timeline.seek(tick, restore=True)
            self.watching, self.rules_error = False, None
            self.paused |= self.rewound  # playing on would replace the ticks after it
            self._jumped()

    def forget_past(self) -> None:
        """Clears the timeline, after a change that is no command and so could not be replayed."""
        self.end_loop()
        self.timeline.clear()
        self._set_aside.clear()

    def _with_ghost(self, result: TickResult) -> TickResult:
        """Has the ghost follow a tick, and returns the tick's result with the sounds that are to be heard."""
        if not self.loop:
            return result
        ghost = self.loop.ghost
        cues = ghost.step_to(self.sim.ticks)
        return (
            replace(result, cues=cues) if self.loop.hears_ghost and (ghost.sim or ghost.is_behind) else result
        )

    def _ticked(self, result: TickResult) -> TickResult:
        for observer in self.observers:
            observer.after_tick(self.sim)
        return result

    def _jumped(self) -> None:
        self._has_jumped = True
        for observer in self.observers:
            observer.after_jump(self.timeline)

    def _restart(self, playback: Playback) -> None:
        playback.begin(self.sim)
        self.timeline = Timeline(self.sim)
        self._jumped()

    def _stay_in_section(self, loop: Loop) -> None:
        sim, section = self.sim, loop.section
        if sim.ticks >= section.stop and self.timeline.first > section.start:  # it is too long to be kept
            self._restart(loop.playback)
        elif sim.ticks >= section.stop or sim.ticks < min(section.start, self.timeline.last):
            self.seek(section.start)
        for _ in range(min(section.start - sim.ticks, _FAST_FORWARD)):
            self._replay_tick()

    def _replay_tick(self) -> TickResult:
        """Runs the next tick of the timeline, or of the looping take where the timeline has none."""
        timeline, tick = self.timeline, self.sim.ticks
        if self.loop and not self.rewound:
            return self._ticked(timeline.play(self.loop.playback))
        timeline.seek(tick + 1)
        moment = timeline.moments(tick, tick + 1)[0]
        return self._ticked(
            TickResult(moment.commands, moment.cues, (), moment.events, moment.reports, moment.hits)
        )

    def _apply_pending_commands(self) -> None:
        """Lets edits show while paused, without running a tick."""
        if not (self.loop or self.rewound):
            self._resume_live_play()
        if self.sim.pending:
            self.end_loop()
            self.sim.apply()

    def _resume_live_play(self) -> None:
        """Submits the commands that bring a moment of the past up to date with the editor.

        Going back in time undoes no edit, and nobody is still holding a prop that was held back then.
        """
        self.sim.use_rules(self.rules)
        if not self._has_jumped:
            return
        sim, self._has_jumped = self.sim, False
        lately = self.timeline.moments(sim.ticks - _LONGEST_BETWEEN_GRABS, sim.ticks)
        grabs = [each for moment in lately for each in moment.commands if isinstance(each, Grab | Release)]
        if grabs and isinstance(grabs[-1], Grab):
            sim.submit(Release())
        if sim.project.document != self._doc.playable:
            sim.submit(Edit(self._doc.playable))

    def _pause_before(self, error: RulesError) -> None:
        """Goes back to before the tick in which the rules failed. What the user asked of it still stands."""
        self.paused, self.rules_error = True, error
        self._notices.tell(error_text(error), is_error=True)
        if error.result:
            self.seek(self.sim.ticks - 1)
            for command in () if self.loop else error.result.commands:
                if not isinstance(command, Grab):
                    self.sim.submit(command)

    def _refuse_edit(self, error: CinderError) -> None:
        self._notices.tell(str(error), is_error=True)
        if self.sim.project.document != self._doc.playable:
            self._doc.refused = self._doc.current
            self._doc.history.undo()
