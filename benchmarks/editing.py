"""Editing one thing among many entities, against the same among a few."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from benchmarks._level import level_actions, level_project
from benchmarks.harness import Result, benchmark, timed
from cinder import Simulation, load_project
from cinder.physics import BodySettings, Box, Hinge, Motion
from cinder.project import Attachment, Character, Document, Entity, set_value
from cinder.sim import Edit, build_render_scene

_Change = Callable[[Document, int], Document]

_STEPS, _ROUNDS = 20, 11
_STATIC = BodySettings(motion=Motion.STATIC)
_SUBJECTS = (
    Entity(id="crate", position=(-5, 0.5, 0), shape=Box()),
    Entity(id="table", position=(-10, 0.5, 0), shape=Box(), body=_STATIC),
    Entity(id="vase", parent="table", position=(0, 1, 0), shape=Box()),
    Entity(id="door", position=(-15, 2, 0), shape=Box(), attachments=(Attachment(joint=Hinge()),)),
    Entity(id="guard", position=(-20, 0, 0), character=Character()),
)


def _setting(path: str, value: Callable[[int], object]) -> _Change:
    return lambda document, step: set_value(document, path, value(step))


def _add(document: Document, step: int) -> Document:
    return set_value(document, "entities", (*document.entities, Entity(id=f"new {step}", shape=Box())))


def _delete(document: Document, _step: int) -> Document:
    middle = len(document.entities) // 2
    return set_value(document, "entities", document.entities[:middle] + document.entities[middle + 1 :])


_CHANGES = {
    "move": _setting("entities.crate.position", lambda step: (-5, 1 + step, 0)),
    "rotate": _setting("entities.crate.angles", lambda step: (0, 1 + step, 0)),
    "resize": _setting("entities.crate.shape", lambda step: Box((1, 2 + step / 100, 1))),
    "recolour": _setting("entities.crate.color", lambda step: f"#{step:06x}"),
    "rename": _setting("entities.crate.name", lambda step: f"Crate {step}"),
    "friction": _setting("entities.crate.body.friction", lambda step: step / 1000),
    "motion": _setting("entities.crate.body.motion", lambda step: list(Motion)[step % 3]),
    "move_parent": _setting("entities.table.position", lambda step: (-10, 1 + step, 0)),
    "move_child": _setting("entities.vase.position", lambda step: (0, 2 + step, 0)),
    "move_joined": _setting("entities.door.position", lambda step: (-15, 3 + step, 0)),
    "move_character": _setting("entities.guard.position", lambda step: (-20, 1 + step, 0)),
    "jump_height": _setting("player.character.jump_height", lambda step: 2 + step / 100),
}


def _simulation(count: int) -> Simulation:
    project = load_project()
    blocks = (
        Entity(id=f"block {n}", position=(5 + 2 * (n % 100), 0.5, 2 * (n // 100)), shape=Box(), body=_STATIC)
        for n in range(count - len(_SUBJECTS))
    )
    document = replace(project.document, entities=(*_SUBJECTS, *blocks))
    sim = Simulation(replace(project, document=document), workers=0)
    build_render_scene(sim)  # so that each edit has the drawn arrays to mend as well
    return sim


def _drag(sim: Simulation, change: _Change, steps: range) -> None:
    for step in steps:
        sim.submit(Edit(change(sim.project.document, step)))
        sim.apply()


def _timed_drag(sim: Simulation, change: _Change) -> float:
    start = sim.snapshot()
    _drag(sim, change, range(2))  # the other side's turn has pushed this one's documents out of the caches
    seconds, _ = timed(partial(_drag, sim, change, range(2, 2 + _STEPS)))
    sim.restore(start)
    return 1000 * seconds / _STEPS


def _compared(few: Simulation, many: Simulation, change: _Change) -> tuple[float, float]:
    """Milliseconds an edit on each side, in the round whose ratio is the median.

    Each side's best would not do: the worst of a dozen such ratios mostly measures one lucky round.
    """
    rounds = [(_timed_drag(few, change), _timed_drag(many, change)) for _ in range(_ROUNDS)]
    return sorted(rounds, key=lambda each: each[1] / each[0])[_ROUNDS // 2]


@benchmark(at_most=1.5)
def edit_among_10000() -> Result:
    with _simulation(100) as few, _simulation(10_000) as many:
        changes = _CHANGES | {"add": _add, "delete": _delete}
        times = {name: _compared(few, many, change) for name, change in changes.items()}
    ratios = {name: large / small for name, (small, large) in times.items()}
    details = dict(zip(("move_among_100_ms", "move_among_10000_ms"), times["move"], strict=True))
    return Result(max(ratios[name] for name in _CHANGES), details | ratios)


@benchmark(at_most=0.1)
def large_level_stall_s() -> Result:
    """The longest that an edit, a rewind or the start of a recording holds up a million triangles."""
    with tempfile.TemporaryDirectory() as folder, Simulation(level_project(Path(folder), 1_000_000)) as sim:
        times = {name: timed(action)[0] for name, action in level_actions(sim).items()}
    return Result(max(times.values()), times)
