"""Replaying a take, and keeping the past."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from types import ModuleType

import cinder
from benchmarks.harness import (
    DisagreementError,
    Result,
    benchmark,
    best_of,
    require_agreement,
    resident_bytes,
    timed,
)
from cinder.project import set_value
from cinder.sim import TICK, Edit, Reset
from cinder.takes import Goal, Playback, Replayer, Timeline, load_take, replay, solve, take_files

_HISTORY_TICKS = round(600 / TICK)


@benchmark(at_least=60)
def replay_vs_realtime() -> Result:
    """All that `cinder replay` does once it has read its files, from loading the model to the figures."""
    project = cinder.load_project()
    take = load_take(take_files(project.folder)["course"])
    ((seconds, result),) = best_of(7, lambda: timed(lambda: replay(project, take)))
    with cinder.Simulation(project) as sim:
        playback = Playback(project, take)
        playback.begin(sim)
        for _ in range(take.ticks):
            playback.step(sim)
        if sim.state_hash() != result.state_hash:
            raise DisagreementError("the replay did not end in the state that stepping the take does")
    return Result(take.ticks * TICK / seconds, {"take_s": take.ticks * TICK, "replay_ms": 1000 * seconds})


@benchmark(at_least=200)
def resimulate_vs_realtime() -> Result:
    """The course again from its first tick, warm and under another acceleration, to its path and figures."""
    project = cinder.load_project()
    take, values = load_take(take_files(project.folder)["course"]), {"player.character.acceleration": 20}

    def run() -> tuple[int, str, object, object]:
        trace = replayer.run(values)
        return trace.resumed_at, trace.state_hash, trace.position[-1].tolist(), trace.metrics.foot_slide

    with Replayer(project, take) as replayer:
        replayer.run()
        ((seconds, outcome),) = best_of(15, lambda: timed(run))
    cold = replay(project, take, values)
    if outcome != (0, cold.state_hash, list(cold.path[-1]), cold.metrics.foot_slide):
        raise DisagreementError("the warm run skipped ticks, or did not end as a cold one does")
    return Result(take.ticks * TICK / seconds, {"replay_ms": 1000 * seconds})


@benchmark(at_most=10, absolute=True)
def solve_seconds() -> Result:
    """Three goals over five settings on the course, on two new processes."""
    project = cinder.load_project()
    take = load_take(take_files(project.folder)["course"])
    wanted = {"jump_height": 1.6, "stopping_distance": 0.5, "time_to_top_speed": 0.3}
    goals = [Goal(figure=figure, value=value) for figure, value in wanted.items()]
    names = ("jump_height", "time_to_apex", "braking", "acceleration", "sprint_speed")
    vary = [f"player.character.{name}" for name in names]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        seconds, found = timed(lambda: solve(project, take, goals, vary, executor=pool))
    check = replay(project, take, found.values)
    for figure, value in wanted.items():
        require_agreement(figure, check.figure(figure) or 0, value, 0.01 * value)
    return Result(seconds, {"replays": found.runs})


@benchmark(at_most=1.3)
def rules_overhead() -> Result:
    """Stepping the course with a `before_move` that does nothing, against stepping it with no rules."""
    project, rules = cinder.load_project(), ModuleType("rules")
    take = load_take(take_files(project.folder)["course"])
    vars(rules)["before_move"] = lambda game, settings, state: None

    def stepped(sim: cinder.Simulation) -> tuple[float, object]:
        playback = Playback(project, take)
        playback.begin(sim)
        return timed(lambda: [playback.step(sim) for _ in range(take.ticks)] and sim.player.position)

    with (
        cinder.Simulation(project, workers=0, rules=rules) as ruled,
        cinder.Simulation(project, workers=0) as plain,
    ):
        (ours, end), (bare, bare_end) = best_of(7, lambda: stepped(ruled), lambda: stepped(plain))
    if end != bare_end:
        raise DisagreementError("rules that do nothing changed where the take ends")
    return Result(ours / bare, {"with_rules_ms": 1000 * ours, "without_ms": 1000 * bare})


def _history() -> tuple[float, float]:
    """The course over and over, from a reset each time, while the camera keeps turning a little."""
    project = cinder.load_project()
    take = load_take(take_files(project.folder)["course"])
    with cinder.Simulation(project, workers=0) as sim:
        playback = Playback(project, take)
        playback.begin(sim)
        timeline = Timeline(sim)
        start = sim.player.position
        for _ in range(take.ticks):
            timeline.play(playback)
        course = [moment.actions for moment in timeline.moments(0, take.ticks)]
        sim.submit(Edit(set_value(project.document, "player.position", start)))
        before, timeline = resident_bytes(), Timeline(sim)
        first, hashes = sim.ticks, {}
        for tick in range(_HISTORY_TICKS):
            if tick % take.ticks == 0:
                sim.submit(Reset())
            timeline.step({**course[tick % take.ticks], "heading": 1e-5 * (tick % 100)})
            if tick % 997 == 0:
                hashes[sim.ticks] = sim.state_hash()
        added, slowest = resident_bytes() - before, 0.0
        if timeline.first != first:
            raise DisagreementError("the timeline did not keep all ten minutes")
        for tick, expected in reversed(hashes.items()):
            began = time.process_time()
            timeline.seek(tick)
            slowest = max(slowest, time.process_time() - began)
            if sim.state_hash() != expected:
                raise DisagreementError(f"seeking to tick {tick} did not give the state that it had")
        return added / 2**20, slowest


@benchmark(at_most=150)
def history_mib() -> Result:
    # In a new process, for the reason that `crowd_kib_per_animator` is.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        mib, slowest = process.submit(_history).result()
    return Result(mib, {"slowest_seek_ms": 1000 * slowest})
