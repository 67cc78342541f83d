"""What foot planting adds to a tick."""

import math
import time

import numpy as np
from msgspec.structs import replace

import cinder
from benchmarks.harness import DisagreementError, Result, benchmark, best_steps
from cinder.physics import BodySettings, Box, Motion
from cinder.project import Character, Entity, Project

_CHARACTERS, _TICKS = 200, 360


def _yard(*, planted: bool) -> Project:
    """The player and 199 characters that copy its stick, each 3 m from the next."""
    project = cinder.load_project()
    player = replace(project.document.player, position=(0, 0, 0))
    if not planted:
        legless = replace(player.animator.planting, left=None, right=None)
        player = replace(player, animator=replace(player.animator, planting=legless))
    floor = Entity(
        id="floor", position=(0, -0.5, 0), shape=Box((90, 0.5, 90)), body=BodySettings(motion=Motion.STATIC)
    )
    others = (
        Entity(
            id=f"runner {i}",
            position=(3 * (i % 15), 0, 3 * (i // 15)),
            angles=(0, 37 * i % 360 - 180, 0),
            character=Character(behaviour="mirror"),
        )
        for i in range(1, _CHARACTERS)
    )
    return replace(project, document=replace(project.document, player=player, entities=(floor, *others)))


def _stick(tick: int) -> dict[str, float]:
    """Every two seconds: a curve, a reversal into another curve, and a stop."""
    angle, beat = tick / 25, tick % 120
    tilt = 1 if beat < 50 else -1 if beat < 90 else 0
    return {"move_x": tilt * math.sin(angle), "move_y": tilt * math.cos(angle)}


@benchmark(at_most=2)
def planted_overhead() -> Result:
    """The whole tick of 200 characters that turn and stop, with planting, stepping and lean, and without."""

    def run(project: Project) -> tuple[list[float], tuple[list[tuple[float, float, float]], float | None]]:
        with cinder.Simulation(project, workers=0) as sim:
            seconds, log = [], cinder.sim.MotionLog(poses=False)
            for actions in map(_stick, range(_TICKS)):
                began = time.perf_counter()
                sim.step(actions)
                seconds.append(time.perf_counter() - began)
                log.note(sim)
            ends = [sim.character(f"runner {i}").position for i in range(1, _CHARACTERS)]
            return seconds, (ends, log.slide().metres_per_plant)

    on, off = _yard(planted=True), _yard(planted=False)
    (ours, (ends, slide)), (bare, (bare_ends, _)) = best_steps(7, lambda: run(on), lambda: run(off))
    if not np.array_equal(ends, bare_ends):
        raise DisagreementError("planting changed where the characters end")
    if slide is None or slide > 0.02:
        raise DisagreementError("the feet were not planted")
    each = 1e6 / (_TICKS * _CHARACTERS)
    return Result(ours / bare, {"planted_us": ours * each, "bare_us": bare * each})
