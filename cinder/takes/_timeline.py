"""A simulation's recent past, which can be gone back to exactly, and recorded as a take."""

import logging
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError
from cinder._maths import scalar, whole
from cinder.audio import Cue, ImpactSnapshot
from cinder.audio._internal import restore_log
from cinder.physics import CharacterState
from cinder.project import Document, Project
from cinder.project._internal import Asset, assets_in, differing_rows
from cinder.sim import (
    TICK,
    ActiveMove,
    Command,
    Edit,
    MoveHit,
    MoveReport,
    RulesError,
    Simulation,
    Snapshot,
    TickResult,
)
from cinder.sim._internal import (
    BUILT_IN_ACTIONS,
    Actions,
    ActionValues,
    RulesModule,
    RulesSource,
    is_between_ticks,
    latest_frame,
    outside_changes,
    place_player,
    read_actions,
    rerun,
    restart,
    running_rules,
    step_with,
    touched_by_player,
)
from cinder.takes._changes import changes_between
from cinder.takes._hashes import HASH_EVERY, hashed_parts, stored_hash
from cinder.takes._path import RecordedPath
from cinder.takes._playback import Playback
from cinder.takes._take import (
    MOST_TICKS,
    MOST_UNRECORDED,
    Logged,
    Patch,
    Start,
    Take,
    asset_hashes,
    assets_of,
    this_release,
    unrecorded_warning,
)

_KEY_EVERY = 30
_SEVERAL_RULES = "0" * 32  # in the place of a hash
_BYTES_A_THING = 500  # in a snapshot, for each body, joint or animator


class Moment(Struct, frozen=True, gc=False):
    """One tick of a timeline: what it was given, and what came of it."""

    _actions: Actions
    commands: tuple[Command, ...]
    player: CharacterState
    weights: tuple[tuple[str, float], ...]
    """The weight of each animator state that has any, with the base layer's current state first."""
    events: tuple[str, ...]
    cues: tuple[Cue, ...]
    moves: tuple[ActiveMove, ...] = ()
    """The moves that the player did in the tick."""
    reports: tuple[MoveReport, ...] = ()
    """Which moves started, were refused or ended, as `TickResult.moves` has them."""
    hits: tuple[MoveHit, ...] = ()
    _rules: RulesModule | None = None

    @property
    def actions(self) -> dict[str, float]:
        """The tick's actions by name. It lists the built-in ones and any other that is not zero.

        Looking up an action that is not listed gives zero.
        """
        return _by_name(self._actions)

    @property
    def characters(self) -> dict[str, dict[str, float]]:
        """The actions of each placed character that was given any in this tick, by its entity's ID."""
        return {id: _by_name(actions) for id, actions in self._actions.others}


def _by_name(actions: Actions) -> dict[str, float]:
    return defaultdict(float, dict.fromkeys(BUILT_IN_ACTIONS, 0.0) | actions.as_dict())


class _Keyframe(Struct):
    tick: int
    snapshot: Snapshot
    rules: RulesModule | None
    impacts: ImpactSnapshot
    size: int
    """Roughly how many bytes it holds, with the edits that follow it."""


class _LoggedEdit(Struct, frozen=True):
    old: Document
    new: Document
    patch: Patch
    assets: frozenset[Asset]
    """The files that it may bring in."""


class _Recording(Struct):
    start: Start
    document: Document
    assets: Future[dict[str, str]]
    rules: RulesModule | None
    parts: tuple[str, ...]
    hashes: dict[int, str] = {}
    touches: list[tuple[str, ...]] = []
    """What the player touched at the end of each tick."""
    unrecorded: dict[str, int] = {}
    """Each call that changed the run from outside the tick, and the tick at which it first did."""
    edits: dict[tuple[int, int], _LoggedEdit] = {}
    """Each edit, by the identity of its two documents, since a take is made again and again."""

    def take(self, moments: list[Moment], project: Project) -> Take:
        document, commands, named = self.document, dict[int, tuple[Logged, ...]](), set[Asset]()
        for tick, moment in enumerate(moments):
            for command in moment.commands:
                if isinstance(command, Edit):
                    edit = self._edit(document, command.document)
                    logged: Logged = edit.patch
                    document = command.document
                    named |= edit.assets
                else:
                    logged = command
                    named.update(assets_in([command]))
                commands[tick] = (*commands.get(tick, ()), logged)
        # If the rules changed on the way, no one file gives these states again. The input is still good.
        is_mixed = any(each._rules is not self.rules for each in moments)
        return Take(
            _start=self.start,
            _actions=tuple(moment._actions for moment in moments),
            _commands=commands,
            _hashes={} if is_mixed else self.hashes,
            _path=RecordedPath.of([each.player.position for each in moments], self.touches),
            _unrecorded=tuple((tick, call) for call, tick in self.unrecorded.items()),
            _parts=self.parts,
            _rules=_SEVERAL_RULES if is_mixed else self.rules.hash if self.rules else "",
            _assets=self._assets_with(project, named),
            _made_by=this_release(),
            document=self.document,
        )

    def _edit(self, old: Document, new: Document) -> _LoggedEdit:
        if (key := (id(old), id(new))) not in self.edits:
            changed = tuple(new.entities[row] for row in differing_rows(old.entities, new.entities)[1])
            assets = frozenset(assets_in([replace(new, entities=changed)]))
            self.edits[key] = _LoggedEdit(old, new, Patch(changes_between(old, new)), assets)
        return self.edits[key]

    def _assets_with(self, project: Project, named: set[Asset]) -> dict[str, str]:
        """The hashes of the files that the recording began with, and of any that its commands named."""
        known = self.assets.result()
        return asset_hashes(project, (path for _, path in named if path not in known)) | known


class Timeline:
    """Steps a simulation and keeps its past, so that it can be rewound or recorded as a take.

    It keeps the last so many `seconds`, or fewer if their snapshots would pass about `mib` mebibytes. It
    knows only of actions and commands: after changing the simulation in any other way, call `clear`.
    """

    def __init__(self, sim: Simulation, *, seconds: float = 600, mib: float = 100) -> None:
        self.sim = sim
        self._most_ticks = round(scalar(seconds, "seconds", 1, MOST_TICKS * TICK) / TICK)
        self._most_bytes = scalar(mib, "mib", 0) * 2**20
        self._recording: _Recording | None = None
        self.clear()

    @property
    def first(self) -> int:
        """The earliest value of `sim.ticks` that `seek` can go to."""
        return self._keys[0].tick

    @property
    def last(self) -> int:
        """The latest value of `sim.ticks` that `seek` can go to."""
        return self._offset + len(self._moments)

    @property
    def recording(self) -> bool:
        """Whether a take is being recorded."""
        return self._recording is not None

    @property
    def warnings(self) -> tuple[str, ...]:
        """A message for each call that has changed the recording in a way that its take cannot hold.

        A take holds actions and commands, not calls such as `Body.apply_impulse`. Each message is also logged
        as a warning, by the logger "cinder", and is repeated whenever the take is played.
        """
        calls = self._recording.unrecorded if self._recording else {}
        return tuple(unrecorded_warning(tick, call) for call, tick in calls.items())

    def clear(self) -> None:
        """Forgets the past, and any recording."""
        self.stop()
        self._moments: list[Moment] = []
        self._offset = self.sim.ticks
        self._keys: deque[_Keyframe] = deque()
        self._bytes = 0
        self._add_key()

    def moments(self, start: int, stop: int) -> list[Moment]:
        """Returns the ticks that lead from `start` to `stop`, as far as the timeline has them."""
        return self._moments[max(start, self.first) - self._offset : max(stop - self._offset, 0)]

    def step(
        self, actions: ActionValues | None = None, characters: Mapping[str, ActionValues] | None = None
    ) -> TickResult:
        """Runs a tick as `Simulation.step` does, and keeps it. After a rewind it replaces the later ticks."""
        checked = read_actions(self.sim, actions, characters)
        return self._run(checked, partial(step_with, self.sim, checked))

    def play(self, playback: Playback) -> TickResult:
        """Runs the next tick of a take, and keeps it as `step` does."""
        actions = playback.take._actions[min(self.sim.ticks, playback.take.ticks - 1)]
        return self._run(actions, partial(playback.step, self.sim))

    def seek(self, tick: int, *, restore: bool = False) -> None:
        """Puts the simulation as it was at that tick, by running 30 ticks at most. Queued commands stay.

        With `restore`, it always starts from a snapshot. Use that if the simulation has played something
        else since this timeline last moved it.
        """
        sim, tick = self.sim, whole(tick, "tick", self.first, self.last)
        key = self._keys[(tick - self.first + self.first % _KEY_EVERY) // _KEY_EVERY]
        if not restore and is_between_ticks(sim) and key.tick - 1 <= sim.ticks <= tick:
            start, snapshot = sim.ticks, None
        else:
            start, snapshot = key.tick, (key.snapshot, key.rules)
            if calls := outside_changes(sim).calls:
                calls.clear()  # going back undoes them
            restore_log(sim.impact_log, key.impacts)
        ticks = ((each.commands, each._actions, each._rules) for each in self.moments(start, tick))
        rerun(sim, snapshot, ticks)

    def record(self) -> None:
        """Resets the scene, with the player where it stands, and begins a take. The past is forgotten."""
        sim = self.sim
        sim.apply()
        state = sim.player.state
        self._record_from(Start(state.position, state.heading))

    def stop(self) -> None:
        """Ends the recording, and keeps the past."""
        if self._recording:  # otherwise it may be another timeline's recording that is watching
            outside_changes(self.sim).calls = None
        self._recording = None

    def take(self) -> Take:
        """Returns the recording so far. It runs to the present tick, so seeking back first trims it."""
        return self._take_maker(self.sim.ticks)()

    def whole_take_later(self) -> Callable[[], Take]:
        """Returns a function that makes a take of all that is recorded now, even past a rewound present.

        A long take is slow to make, so the function may be called on another thread while play goes on.
        """
        return self._take_maker(self.last)

    def _take_maker(self, ticks: int) -> Callable[[], Take]:
        live, ticks = self._recording, min(ticks, len(self._moments), MOST_TICKS)
        if live is None or not ticks:
            raise BadValueError("nothing has been recorded; call record(), then step()")
        recording = replace(
            live,
            hashes={tick: each for tick, each in live.hashes.items() if tick <= ticks},
            touches=live.touches[:ticks],
            unrecorded={call: tick for call, tick in live.unrecorded.items() if tick < ticks},
        )
        return partial(recording.take, self._moments[:ticks], self.sim.project)

    def _record_from(self, start: Start) -> None:
        project = self.sim.project
        restart(self.sim, project.document)
        place_player(self.sim, start.position, start.heading)
        self.clear()
        # Reading a large level to hash it would hold up the first tick.
        pool = ThreadPoolExecutor(1)
        assets = pool.submit(asset_hashes, project, assets_of(project.document))
        self._recording = _Recording(
            start, project.document, assets, running_rules(self.sim), hashed_parts(self.sim)
        )
        pool.shutdown(wait=False)
        outside_changes(self.sim).watch()

    def _run(self, actions: Actions, step: Callable[[], TickResult]) -> TickResult:
        try:
            return self._note(actions, step())
        except RulesError as error:
            if error.result:  # the tick ran all the same
                self._note(actions, error.result)
            raise

    def _note(self, actions: Actions, result: TickResult) -> TickResult:
        sim, moments = self.sim, self._moments
        del moments[sim.ticks - 1 - self._offset :]
        while self._keys[-1].tick >= sim.ticks:
            self._bytes -= self._keys.pop().size
        status = sim.animator.status
        weights = {status.state: 0.0} | {id: weight for id, weight in status.state_weights.items() if weight}
        shared = tuple(weights.items())
        if moments:  # most ticks repeat the one before, and can share its objects
            actions = moments[-1]._actions if moments[-1]._actions == actions else actions
            shared = moments[-1].weights if moments[-1].weights == shared else shared
        player, rules = latest_frame(sim).player, running_rules(sim)
        moves = sim.active_moves(), result.moves, result.hits
        moments.append(
            Moment(actions, result.commands, player, shared, result.events, result.cues, *moves, rules)
        )
        self._charge_for_edits(result.commands)
        if self._recording:
            self._record_tick(self._recording)
        if sim.ticks % _KEY_EVERY == 0:
            self._add_key()
            self._forget_the_oldest()
        return result

    def _record_tick(self, recording: _Recording) -> None:
        sim, tick, calls = self.sim, len(self._moments) - 1, outside_changes(self.sim).calls or {}
        if sim.ticks % HASH_EVERY == 0:
            recording.hashes[sim.ticks] = stored_hash(sim, recording.parts)
        touched, touches = touched_by_player(sim), recording.touches
        touches[tick:] = [touches[tick - 1] if tick and touches[tick - 1] == touched else touched]
        if sim.ticks != tick + 1:
            calls["Simulation.step (in place of Timeline.step)"] = None
        recording.unrecorded = {call: at for call, at in recording.unrecorded.items() if at < tick}
        for call in calls:
            if call not in recording.unrecorded and len(recording.unrecorded) < MOST_UNRECORDED:
                recording.unrecorded[call] = tick
                logging.getLogger("cinder").warning("warning: %s", unrecorded_warning(tick, call))
        calls.clear()

    def _charge_for_edits(self, commands: tuple[Command, ...]) -> None:
        """Documents share their entities, but each may have a list of its own."""
        for command in commands:
            if isinstance(command, Edit):
                size = _BYTES_A_THING + sys.getsizeof(command.document.entities)
                self._keys[-1].size += size
                self._bytes += size

    def _add_key(self) -> None:
        sim = self.sim
        size = _BYTES_A_THING * sum(count.live for count in sim.resources())
        self._keys.append(
            _Keyframe(sim.ticks, sim.snapshot(), running_rules(sim), sim.impact_log.snapshot(), size)
        )
        self._bytes += size

    def _forget_the_oldest(self) -> None:
        keys = self._keys
        while len(keys) > 2 and (
            self._bytes > self._most_bytes or self.last - keys[1].tick >= self._most_ticks
        ):
            self._bytes -= keys.popleft().size
        if not self._recording:  # a take needs every tick, though they cannot all be gone back to
            del self._moments[: self.first - self._offset]
            self._offset = self.first


def recorded_again(project: Project, take: Take, rules: RulesSource | None = None) -> Take:
    """Plays a take under a project, and returns a recording of that, with this release's hashes and path."""
    with Simulation(project, workers=0, rules=rules) as sim:
        timeline, playback = Timeline(sim, seconds=1), Playback(project, take)
        timeline._record_from(take._start)
        for _ in range(take.ticks):
            timeline.play(playback)
        return timeline.take()
