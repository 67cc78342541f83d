"""An hour of play with spawning, sound, edits and rewinding. Memory must level off, and nothing may leak."""

import math
import multiprocessing
import random
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from msgspec.structs import replace

import cinder
from benchmarks.harness import DisagreementError, Result, benchmark, resident_bytes
from cinder import physics, sim
from cinder.audio import AudioEngine, AudioSource, ImpactEmitter
from cinder.project import Attachment, Character, Document, Entity, load_example, set_value
from cinder.takes import Timeline

_SECOND = round(1 / sim.TICK)
_MOST_SPAWNED = 24
_SLIDERS = {
    "player.character.jump_height": (0.8, 2),
    "player.character.radius": (0.25, 0.35),
    "player.animator.transitions.0.duration": (0.05, 0.3),
    "audio.mixer.buses.effects.volume_db": (-12, 0),
    "audio.materials.impact_wood.volume_db": (-12, 0),
    "physics.gravity.1": (-12, -8),
}


class Session:
    """Someone who plays and meddles at random, with the game heard and drawn as a sandbox would."""

    def __init__(self, history_seconds: float) -> None:
        project = cinder.load_project()
        ragdolls = load_example("ragdolls").document.ragdolls
        project = replace(project, document=replace(project.document, ragdolls=ragdolls))
        self.sim = cinder.Simulation(project, workers=0)
        self.engine = AudioEngine(headless=True)
        self._sounds = sim.Soundscape(self.engine, self.sim.project, self.sim.impact_log)
        self._timeline = Timeline(self.sim, seconds=history_seconds)
        self._random = random.Random(1)
        self._seconds = 0

    def play(self, seconds: int) -> None:
        for _ in range(seconds):
            self._seconds += 1
            self._meddle()
            heading, jumps = self._random.uniform(-math.pi, math.pi), self._random.random() < 0.3
            for tick in range(_SECOND):
                actions = {"move_y": 1.0, "heading": heading, "jump": jumps and tick < 20, "sprint": jumps}
                self._sounds.play(self._timeline.step(actions).cues)
                if tick % 4 == 0:
                    self._frame(heading, ticks=4)
            if self._seconds % 11 == 0:
                self._rewind()

    def close(self) -> cinder.LeakReport:
        self._sounds.close()
        with self.engine:
            return self.sim.close() + cinder.LeakReport(self.engine.resources(named=True))

    def _frame(self, heading: float, ticks: int) -> None:
        self._sounds.update(sim.Camera(position=self.sim.player.position, heading=heading, pitch=0), self.sim)
        self.engine.render(ticks * self.engine.sample_rate // _SECOND)
        sim.build_render_scene(self.sim, 0.5)

    def _meddle(self) -> None:
        if self._seconds % 97 == 0 or self.sim.player.position[1] < -20:
            self.sim.submit(sim.Reset())
            return
        spawned = [id for id in self.sim.entities() if id.startswith("spawned")]
        for id in spawned[:-_MOST_SPAWNED]:
            self.sim.submit(sim.Despawn(id))
        self.sim.submit(sim.Spawn(self._new_entity(f"spawned {self._seconds}")))
        if self._seconds % 3 == 0:
            self.sim.submit(sim.Edit(self._edited(self.sim.project.document)))
            self.sim.apply()
            self._sounds.apply(self.sim.project)

    def _new_entity(self, id: str) -> Entity:
        """No two have the same name or size, so that nothing which is cached by either can hide."""
        document, size = self.sim.project.document, self._random.uniform(0.1, 0.4)
        prop: dict[str, Any] = {"material": "wood_prop", "emitter": ImpactEmitter()}
        assert document.audio.chime
        hum = AudioSource(path=document.audio.chime.path, stream=self._random.random() < 0.5, pitch=1 + size)
        kinds: list[dict[str, Any]] = [
            {"shape": physics.Box((size, size, size)), **prop},
            {"shape": physics.ConvexHull(((0, 0, 0), (size, 0, 0), (0, size, 0), (0, 0, size))), **prop},
            {"shape": physics.Sphere(size), "audio_source": hum, **prop},
            {"shape": physics.Sphere(size), "attachments": (Attachment(joint=physics.Hinge()),)},
            {"ragdoll": document.ragdolls[0].id},
            {"character": Character(behaviour="patrol")},
        ]
        x, y, z = self.sim.player.position
        return Entity(id=id, position=(x + 1.5, y + 2.5, z), **self._random.choice(kinds))

    def _edited(self, document: Document) -> Document:
        if self._random.random() < 0.3:
            kept = (each for each in document.entities if not each.id.startswith("placed"))
            return replace(document, entities=(*kept, self._new_entity(f"placed {self._seconds}")))
        path, (low, high) = self._random.choice(list(_SLIDERS.items()))
        return set_value(document, path, self._random.uniform(low, high))

    def _rewind(self) -> None:
        timeline, now, state = self._timeline, self.sim.ticks, self.sim.state_hash()
        past = max(timeline.first, now - self._random.randrange(3 * _SECOND))
        timeline.seek(past)
        timeline.seek(now)
        if self.sim.state_hash() != state:
            raise DisagreementError(f"rewinding from tick {now} and coming back gave another state")
        timeline.seek(past)
        self._sounds.apply(self.sim.project)


def soak(
    periods: int, seconds: int, history_seconds: float, measure: Callable[[], int] = resident_bytes
) -> tuple[list[int], cinder.LeakReport]:
    """The memory after each period of so many seconds, and the report at the end."""
    session, sizes = Session(history_seconds), []
    for _ in range(periods):
        session.play(seconds)
        sizes.append(measure())
    return sizes, session.close()


@benchmark(at_most=8, long=True)
def soak_growth_mib() -> Result:
    """What the last half hour adds to resident memory. The ten minutes of history are full well before."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        sizes, report = process.submit(soak, 6, 600, 600).result()
    if not report.clean:
        raise DisagreementError(str(report))
    mib = {f"mib_at_{10 * (period + 1)}_min": size / 2**20 for period, size in enumerate(sizes)}
    return Result((sizes[-1] - sizes[2]) / 2**20, mib | {count.kind: count.made for count in report.counts})
