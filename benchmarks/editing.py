"""Moving one entity among many, against the same among a few."""

from functools import partial

from msgspec.structs import replace

from benchmarks.harness import Result, benchmark, best_of, timed
from cinder import Simulation, load_project
from cinder.physics import BodySettings, Box, Motion
from cinder.project import Entity, set_value
from cinder.sim import Edit, build_render_scene

_EDITS = 50


def _simulation(count: int) -> Simulation:
    project, body = load_project(), BodySettings(motion=Motion.STATIC)
    blocks = tuple(
        Entity(id=f"block {n}", position=(5 + 2 * (n % 100), 0.5, 2 * (n // 100)), shape=Box(), body=body)
        for n in range(count)
    )
    sim = Simulation(replace(project, document=replace(project.document, entities=blocks)), workers=0)
    build_render_scene(sim)  # so that each edit has the drawn arrays to mend as well
    return sim


def _drag(sim: Simulation) -> None:
    for step in range(_EDITS):
        sim.submit(Edit(set_value(sim.project.document, ("entities", "block 50", "position"), (step, 5, 0))))
        sim.apply()


def _timed_drag(count: int) -> tuple[float, None]:
    with _simulation(count) as sim:
        return timed(partial(_drag, sim))


@benchmark()
def edit_among_10000() -> Result:
    (few, _), (many, _) = best_of(3, partial(_timed_drag, 100), partial(_timed_drag, 10_000))
    return Result(many / few, {"among_100_ms": 1000 * few / _EDITS, "among_10000_ms": 1000 * many / _EDITS})
