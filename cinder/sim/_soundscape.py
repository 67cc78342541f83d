"""Plays a simulation's cues. It feeds nothing back, so a silent run is the same run."""

from collections.abc import Iterable

from cinder._errors import BadFileError
from cinder.audio import AudioEngine, Mixer, Sound, Voice
from cinder.project import Project
from cinder.sim._camera import Camera
from cinder.sim._cues import Cue

_MOST_VOICES = 48
# About the follow camera's distance, so that the player's own steps are heard at full volume.
_FULL_VOLUME_DISTANCE = 4.0


class Soundscape:
    """A project's buses and sounds on an audio engine."""

    def __init__(self, engine: AudioEngine, project: Project) -> None:
        self.engine = engine
        self.mixer = Mixer(engine, project.document.audio.mixer)
        self.problems: list[str] = []
        """A message for each sound file that could not be loaded. The game goes on without those."""
        self._sounds: dict[str, Sound | None] = {}
        self._voices: dict[Voice, None] = {}  # oldest first
        self.apply(project)

    def apply(self, project: Project) -> None:
        """Follows an edit, and decodes any new sounds now rather than when they first play."""
        self.mixer.apply(project.document.audio.mixer)
        for material in project.document.audio.materials:
            for path in (variant.path for variant in material.variants if variant.path not in self._sounds):
                try:
                    self._sounds[path] = self.engine.load(project.path_of(path))
                except BadFileError as error:
                    self._sounds[path] = None
                    self.problems.append(str(error))

    def play(self, cues: Iterable[Cue]) -> None:
        for cue in cues:
            if sound := self._sounds.get(cue.sound):
                if len(self._voices) >= _MOST_VOICES:
                    self._release(next(iter(self._voices)))
                voice = self.engine.play(
                    sound,
                    bus=self.mixer[cue.bus],
                    position=cue.position,
                    volume_db=cue.volume_db,
                    pitch=cue.pitch,
                    min_distance=_FULL_VOLUME_DISTANCE,
                )
                self._voices[voice] = None

    def update(self, listener: Camera) -> None:
        """Call it once a frame."""
        axes = listener.axes
        self.engine.set_listener(listener.position, -axes[:, 2], axes[:, 1])
        for voice in self.engine.update():
            self._voices.pop(voice, None)

    def close(self) -> None:
        """Releases its voices and buses. The engine is its owner's to close."""
        for voice in list(self._voices):
            self._release(voice)
        self.mixer.close()

    def _release(self, voice: Voice) -> None:
        self.engine.release(voice)
        del self._voices[voice]
