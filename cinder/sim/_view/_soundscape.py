"""Plays a simulation's cues and sources. It feeds nothing back, so a silent run is the same run."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from cinder._errors import BadFileError
from cinder._files import stamp
from cinder._maths import ZERO, Floats, Vec3, quat_matrix
from cinder._owner import Closing
from cinder._schema import FARTHEST
from cinder.audio import (
    AudioEngine,
    AudioSource,
    Bus,
    Cue,
    ImpactEvent,
    ImpactLog,
    ImpactPlayer,
    Material,
    Mixer,
    RouteMap,
    Voice,
)
from cinder.audio._internal import continue_picks
from cinder.project import Entity, Project
from cinder.sim._simulation import Simulation, open_world
from cinder.sim._view._camera import Camera

_FADE_OUT = 0.05
_FULL_STRENGTH = ImpactEvent()


class Soundscape(Closing):
    """Plays a project's sounds on an audio engine, through the project's buses.

    Give it a simulation's `impact_log`, and that will also tell of the cues that could not be played.
    """

    _impacts: ImpactPlayer

    def __init__(self, engine: AudioEngine, project: Project, log: ImpactLog | None = None) -> None:
        self.engine = engine
        self.mixer = Mixer(engine, project.document.audio.mixer)
        self.log = log or ImpactLog()
        self.problems: list[str] = []
        """A message for each sound file that could not be loaded, and each warning about one that could."""
        self._project = project
        self._voices: set[Voice] = set()
        self._stamps: dict[Path, object] = {}
        self._source_errors: dict[str, str] = {}
        self._source_warnings: dict[str, tuple[str, ...]] = {}
        self._sources: dict[str, tuple[AudioSource, Voice | None]] = {}
        self._load_impacts()

    def apply(self, project: Project) -> None:
        """Follows an edit to the project, and loads any new impact sounds now rather than when they play."""
        old, new, self._project = self._project.document.audio, project.document.audio, project
        self.mixer.apply(new.mixer)
        if (old.materials, old.routes) != (new.materials, new.routes):
            self._load_impacts_again()

    def reload(self) -> None:
        """Reads again the sound files that have changed on disk. A source whose file has starts again."""
        self._source_errors.clear()
        for path in list(self._source_warnings):
            if self._has_changed(path):
                del self._source_warnings[path]
        self.problems.clear()
        self._report(*self._source_warnings.values())
        self._load_impacts_again()
        for id, (source, voice) in list(self._sources.items()):
            if voice is None or self._has_changed(source.path):
                del self._sources[id]
                if voice:
                    voice.stop(_FADE_OUT)

    def problem_with(self, variant: str) -> str | None:
        """Returns why the impact sound or the source with that path could not be loaded, if it could not."""
        return self._impacts.problems.get(variant) or self._source_errors.get(variant)

    def warnings_about(self, path: str) -> tuple[str, ...]:
        """Returns the warnings about the sound with that path, which plays in spite of them."""
        return self._impacts.warnings.get(path) or self._source_warnings.get(path, ())

    def play(self, cues: Iterable[Cue]) -> None:
        """Plays the impacts and footsteps that a tick returned."""
        for cue in cues:
            self._keep(self._impacts.play(cue))

    def play_impact(
        self,
        source: Material | str,
        target: Material | str,
        event: ImpactEvent = _FULL_STRENGTH,
        *,
        route_map: str | None = None,
    ) -> Voice | None:
        """Routes and plays an impact that the game makes up. It leaves the tick's random stream alone."""
        audio = self._project.document.audio
        routes = ({None: audio.routes} | {each.id: each.routes for each in audio.route_maps}).get(route_map)
        self._impacts.routes = None if routes is None else RouteMap(routes)
        return self._keep(self._impacts.play_impact(source, target, event))

    def play_sound(self, material: str) -> Voice | None:
        """Plays one of a material's sounds, not spatially. It leaves the tick's random stream alone."""
        return self._keep(self._impacts.play_sound(material))

    def play_source(self, source: AudioSource, position: Vec3 | None = None) -> Voice | None:
        """Starts one of the project's sounds. If its file is bad, this adds to `problems` and gives None."""
        file = self._project.path_of(source.path)
        self._stamps[file] = stamp(file)
        try:
            voice = self.engine.play(
                file,
                bus=self.mixer[source.bus if source.bus in self.mixer else "master"],
                position=position if source.spatial else None,
                loop=source.loop,
                stream=source.stream,
                volume_db=source.volume_db,
                pitch=source.pitch,
                fade_in=source.fade_in,
                priority=source.priority,
                attenuation=source.attenuation,
            )
        except BadFileError as error:
            self._source_errors[source.path] = str(error)
            self._report([str(error)])
            return None
        self._source_errors.pop(source.path, None)
        self._source_warnings[source.path] = voice.warnings
        self._report(voice.warnings)
        return self._keep(voice)

    def update(self, camera: Camera, sim: Simulation | None = None) -> None:
        """Moves the listener to the camera and frees finished voices. Call it once a frame.

        Given the simulation, it also plays that one's audio sources, and uses its listener, if it has one.
        """
        self._voices.difference_update(self.engine.update())
        position, axes, velocity = camera.position, camera.axes, ZERO
        if sim:
            self._follow_entities(sim)
            listener = self._project.document.camera.audio_listener
            # The player's speed, not the camera's own: a flick of the mouse is no cause for a siren.
            velocity = _bounded(sim.player.velocity)
            for first in open_world(sim).entities.having("audio_listener")[:1]:
                listener = first.entity.audio_listener or listener
                position, axes, velocity = _pose(sim, first.entity)
            velocity = velocity if listener.doppler else ZERO
        self.engine.set_listener(_bounded(position), -axes[:, 2], axes[:, 1], velocity)

    def close(self) -> None:
        """Releases the soundscape's voices and buses. It does not close the engine."""
        while self._voices:
            self.engine.release(self._voices.pop())
        self.mixer.close()

    def _has_changed(self, path: str) -> bool:
        file = self._project.path_of(path)
        return self._stamps.get(file) != stamp(file)

    def _load_impacts_again(self) -> None:
        previous = self._impacts
        self._load_impacts()
        continue_picks(self._impacts, previous)

    def _load_impacts(self) -> None:
        project, document = self._project, self._project.document
        self._impacts = ImpactPlayer(
            self.mixer,
            document.audio.materials,
            None,
            seed=document.seed,
            path_of=project.path_of,
            log=self.log,
        )
        self._report(self._impacts.problems.values(), *self._impacts.warnings.values())

    def _report(self, *problems: Iterable[str]) -> None:
        self.problems[:] = dict.fromkeys(chain(self.problems, *problems))

    def _keep(self, voice: Voice | None) -> Voice | None:
        if voice and voice.id:
            self._voices.add(voice)
        return voice

    def _follow_entities(self, sim: Simulation) -> None:
        entities = (each.entity for each in open_world(sim).entities.having("audio_source"))
        sounding = {each.id: (each, each.audio_source) for each in entities if each.audio_source}
        for id, (source, voice) in list(self._sources.items()):
            wanted = sounding[id][1] if id in sounding else None
            if wanted is not source and not (wanted and _same_voice(source, wanted)):
                del self._sources[id]
                if voice:
                    voice.stop(_FADE_OUT)
        for id, (entity, source) in sounding.items():
            position, _, velocity = _pose(sim, entity) if source.spatial else (ZERO, None, ZERO)
            old, voice = self._sources.get(id, (None, None))
            was_stolen = voice and source.loop and not voice.playing
            if old is None or (voice and was_stolen and self._has_room(voice.bus)):
                voice = self.play_source(source, position)
            elif voice and old is not source:
                voice.volume_db, voice.pitch = source.volume_db, source.pitch
            if voice and source.spatial:
                voice.position, voice.velocity = position, velocity
            self._sources[id] = (source, voice)

    def _has_room(self, bus: Bus) -> bool:
        used = [each for voice in self.engine.voices() for each in _upward(voice.bus)]
        return all(each.max_voices is None or used.count(each) < each.max_voices for each in _upward(bus))


def _upward(bus: Bus | None) -> list[Bus]:
    return [bus, *_upward(bus.parent)] if bus else []


def _same_voice(old: AudioSource, new: AudioSource) -> bool:
    return replace(old, volume_db=new.volume_db, pitch=new.pitch) == new


def _bounded(vector: Vec3) -> Vec3:
    """A body may fall for ever, and the engine takes no place that far away."""
    x, y, z = (min(max(each, -FARTHEST), FARTHEST) for each in vector)
    return x, y, z


def _pose(sim: Simulation, entity: Entity) -> tuple[Vec3, Floats, Vec3]:
    """An entity's position, axes and velocity."""
    live = open_world(sim).entities.instances
    instance = live[entity.id]
    if instance.bodies:
        body = sim.body(entity.id)
        return _bounded(body.position), quat_matrix(body.rotation), _bounded(body.velocity)
    moving = live.get(instance.carrier or "", instance).solids
    velocity = sim.physics.lookup(moving[0]).velocity if moving else ZERO
    transform = sim.transform(entity.id)
    return _bounded(transform[:3, 3].tolist()), transform[:3, :3], _bounded(velocity)
