"""Replays a take again and again under other values, without loading or running more than it must."""

import contextlib
from collections import deque
from collections.abc import Callable, Sequence
from typing import Protocol, TypeAlias

from msgspec import Struct

from cinder._owner import Closing
from cinder.audio._internal import log_totals
from cinder.project import Project
from cinder.sim import Simulation, Snapshot, Spawn, TickResult
from cinder.sim._internal import RulesSource, begin_replay, edit_quietly, place_player
from cinder.takes._changes import changes_between
from cinder.takes._columns import Recorder, TakeInput
from cinder.takes._figures import Figure, Sound
from cinder.takes._mix import MixRenderer
from cinder.takes._playback import Playback, Values
from cinder.takes._resuming import first_affected_tick
from cinder.takes._take import Patch, Take
from cinder.takes._trace import Trace

_CHECKPOINT_EVERY = 30
_MOST_CHECKPOINTS = 60
_MOST_SAVED_THINGS = 50_000  # bodies and the like in all of one baseline's checkpoints: about 25 MiB
_BASELINES_KEPT = 4

Observer: TypeAlias = Callable[[TickResult], object]


class Watcher(Protocol):
    """Is given the simulation before its first tick, and returns what to call after each tick."""

    def __call__(self, sim: Simulation, /) -> Observer: ...


class _Checkpoint(Struct, frozen=True):
    snapshot: Snapshot
    footsteps: int


class _Baseline(Struct, frozen=True):
    """An earlier run, which a later one may join at any of its checkpoints."""

    project: Project
    """The project as the caller gave it, by which the baseline is found."""
    playback: Playback
    recorder: Recorder
    trace: Trace
    checkpoints: dict[int, _Checkpoint]


class Runner(Closing):
    """One simulation that plays any takes of any documents in one folder. It is made by the first run."""

    def __init__(
        self, *, rules: RulesSource | None = None, workers: int = 0, check_rules: bool = False
    ) -> None:
        self._rules, self._workers, self._check_rules = rules, workers, check_rules
        self._sim: Simulation | None = None
        self._baselines = deque[_Baseline](maxlen=_BASELINES_KEPT)

    def run(
        self,
        project: Project,
        playback: Playback,
        *,
        mix: MixRenderer | None = None,
        watchers: Sequence[Watcher] = (),
        like: Take | None = None,
        keep: bool = True,
    ) -> Trace:
        """Plays it to its end. With `keep`, a take's first run becomes the baseline that later ones join.

        `like` is a take whose baseline it may join, because this one only differs from it in later actions.
        """
        take = playback.take
        base = next(
            (b for b in self._baselines if b.project is project and b.playback.take is (like or take)), None
        )
        start = self._joining_tick(base, playback, sees_all=bool(mix or watchers)) if base else None
        sim = self._start(playback, base, start)
        footsteps = base.checkpoints[start].footsteps if base and start else 0
        recorder = Recorder(sim, base.recorder if base and start else None)
        checkpoints: dict[int, _Checkpoint] = {}
        observers = [recorder.note, *(each(sim) for each in (*watchers, *([mix.begin] if mix else ())))]
        if keeps := keep and not base and not like:
            observers.append(_saving(sim, playback, checkpoints))
        for _ in range(sim.ticks, take.ticks):
            result = playback.step(sim)
            for observe in observers:
                observe(result)
        steps, played, dropped = log_totals(sim.impact_log)
        trace = Trace(
            recorder,
            base.trace._input if base and not like else TakeInput(take),
            Sound(steps, played, dropped, mix.peak) if mix else Sound(footsteps + steps),
            [Figure(*each) for each in sim.rules_figures().items()],
            sim.state_hash(),
            (*playback.warnings, *(mix.problems if mix else ())),
            start or 0,
        )
        if keeps:
            self._baselines.append(_Baseline(project, playback, recorder, trace, checkpoints))
        return trace

    def close(self) -> None:
        self._baselines.clear()
        if self._sim:
            self._sim.close()

    def _joining_tick(self, base: _Baseline, playback: Playback, *, sees_all: bool) -> int | None:
        old, new = base.playback, playback
        if new._as_recorded:  # each of its hashes is then to be compared
            sees_all = True
        document, commands = (
            new.project.document,
            [each for ticks in new.take._commands.values() for each in ticks],
        )
        has_others = any(each.character for each in document.entities) or any(
            isinstance(each, Spawn) and each.entity.character for each in commands
        )
        changes = changes_between(old.project.document, document)
        first = first_affected_tick(
            changes, document, base.trace, not (has_others or self._rules or sees_all)
        )
        if first is None:
            return None
        if new.take is not old.take:
            pairs = enumerate(zip(old.take._actions, new.take._actions, strict=False), 1)
            first = min(first, next((tick for tick, (a, b) in pairs if a is not b), new.take.ticks))
        return 0 if sees_all else max(tick for tick in base.checkpoints if tick < min(first, new.take.ticks))

    def _start(self, playback: Playback, base: _Baseline | None, tick: int | None) -> Simulation:
        sim, start = self._sim, playback.take._start
        if sim is None:
            sim = self._sim = Simulation(
                playback.project, workers=self._workers, rules=self._rules, check_rules=self._check_rules
            )
            place_player(sim, start.position, start.heading)
        elif base and tick is not None:
            sim.restore(base.checkpoints[tick].snapshot)
            edit_quietly(sim, playback.project.document)
        else:
            playback.begin(sim)
        begin_replay(sim)
        return sim


def _saving(sim: Simulation, playback: Playback, checkpoints: dict[int, _Checkpoint]) -> Observer:
    """Saves checkpoints up to the first logged edit or command that fails, which a joining run must see."""
    take = playback.take
    most = min(_MOST_CHECKPOINTS, _MOST_SAVED_THINGS // (sim.physics.live_objects() + 1))
    every = max(_CHECKPOINT_EVERY, take.ticks // most) if most else take.ticks + 1
    edits = (tick for tick, each in take._commands.items() if any(isinstance(c, Patch) for c in each))
    last = min(edits, default=take.ticks)

    def save(result: TickResult | None) -> None:
        if sim.ticks % every == 0 and sim.ticks <= last and not playback._has_left_out:
            checkpoints[sim.ticks] = _Checkpoint(sim.snapshot(), log_totals(sim.impact_log)[0])

    save(None)
    return save


class Replayer(Closing):
    """Replays one take under any values, far faster than `replay` can, and with just the same results.

    It keeps the models and the scene, renders no sound unless it is asked to, and skips the ticks that the
    changed values cannot affect. It does not notice files that change. Use it from one thread, and close it.
    """

    def __init__(
        self, project: Project, take: Take, *, rules: RulesSource | None = None, workers: int = 0
    ) -> None:
        self._project, self._take = project, take
        self._runner = Runner(rules=rules, workers=workers)

    def run(self, values: Values = (), *, mix: bool = False) -> Trace:
        """Plays the take under `values`, as `Playback` takes them. `mix` adds the figures of the sound."""
        playback = Playback(self._project, self._take, values)
        with contextlib.ExitStack() as stack:
            renderer = stack.enter_context(MixRenderer(self._take)) if mix else None
            return self._runner.run(self._project, playback, mix=renderer)

    def close(self) -> None:
        """Releases the simulation. It may be called again."""
        self._runner.close()
