"""Plays routed impacts on a mixer."""

from collections.abc import Callable, Iterable
from pathlib import Path

from cinder._errors import BadFileError
from cinder._schema import FARTHEST
from cinder.audio._impacts import Cue, ImpactEvent, ImpactLog, ImpactRouter
from cinder.audio._mixer import MASTER, Mixer
from cinder.audio._routes import Drop, Material, Route, RouteMap
from cinder.audio._sound import Sound
from cinder.audio._voice import Attenuation, Voice

# About a follow camera's distance, so that the player's own steps are heard at full volume.
_ATTENUATION = Attenuation(min_distance=4.0, doppler=0.0)
_FULL_STRENGTH = ImpactEvent()


class ImpactPlayer:
    """Plays the sounds of impacts on a mixer, having decoded every material's sounds ahead.

    A file that will not load is reported in `problems`, and the others still play.
    """

    def __init__(
        self,
        mixer: Mixer,
        materials: Iterable[Material],
        routes: RouteMap | None,
        *,
        seed: int = 0,
        path_of: Callable[[str], Path] = Path,
        log: ImpactLog | None = None,
    ) -> None:
        self.routes = routes
        self._router = ImpactRouter(materials, seed=seed)
        self.log = log or ImpactLog()
        self.problems: dict[str, str] = {}
        """Why each sound that could not be loaded failed, by its path."""
        self.warnings: dict[str, tuple[str, ...]] = {}
        """The warnings of each sound that was loaded, by its path."""
        self._mixer = mixer
        self._sounds: dict[str, Sound] = {}
        for material in self._router.materials.values():
            for variant in material.variants:
                try:
                    self._sounds[variant.path] = mixer.engine.load(path_of(variant.path))
                    self.warnings[variant.path] = self._sounds[variant.path].warnings
                except BadFileError as error:
                    self.problems[variant.path] = str(error)

    def play_impact(
        self, source: Material | str, target: Material | str, event: ImpactEvent = _FULL_STRENGTH
    ) -> Voice | None:
        """Routes an impact and plays its sound. It returns None for a drop, and the log says why."""
        cue = self._router.route(self.routes, source, target, event)
        self.log._note(cue)
        return self.play(cue)

    def play_sound(self, material: str) -> Voice | None:
        """Plays one of a material's own sounds, not spatially. It returns None if the material has none."""
        routes = RouteMap([Route(output=material)])
        return self.play(self._router.route(routes, material, material, _FULL_STRENGTH))

    def play(self, cue: Cue) -> Voice | None:
        """Plays a cue that was routed elsewhere, as in a simulation's tick."""
        if cue.drop:
            return None
        if cue.sound not in self._sounds:
            why = self.problems.get(cue.sound, "no material has its sound any longer")
            self.log._note_unplayed(cue, Drop.BAD_FILE, why)
            return None
        voice = self._mixer.engine.play(
            self._sounds[cue.sound],
            bus=self._mixer[cue.bus if cue.bus in self._mixer else MASTER],
            position=cue.position and [min(max(each, -FARTHEST), FARTHEST) for each in cue.position],
            volume_db=cue.volume_db,
            pitch=cue.pitch,
            priority=cue.priority,
            attenuation=_ATTENUATION,
        )
        if not voice.id:
            self.log._note_unplayed(cue, Drop.VOICE_LIMIT, "voices of higher priority fill the limit")
            return None
        return voice
