"""A playing sound, and how one fades with distance."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError
from cinder._maths import ZERO, Vec3, VectorLike, scalar, vec3
from cinder._native import audio as native
from cinder._owner import Handle
from cinder._schema import Settings, about, number
from cinder.audio._bus import Bus
from cinder.audio._units import checked_db, gain_of, subsonic

if TYPE_CHECKING:
    from cinder.audio._engine import AudioEngine

CURVES = ("none", "inverse", "linear", "exponential")  # in miniaudio's order


class Attenuation(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """How a sound with a position fades with distance.

    By default it halves each time the distance doubles.
    """

    curve: Annotated[
        Literal["none", "inverse", "linear", "exponential"],
        about("The curve by which the sound fades with distance"),
    ] = "inverse"
    min_distance: Annotated[
        float, number(0.001, 1e6, "The distance within which the sound is at full volume", "m")
    ] = 1.0
    max_distance: Annotated[
        float, number(0.002, 1e6, "The distance past which the sound fades no further", "m")
    ] = 1000.0
    rolloff: Annotated[float, number(0, 100, "How steeply the sound fades with distance")] = 1.0
    doppler: Annotated[float, number(0, 2, "How far speed bends the sound's pitch; 1 is true to life")] = 1.0

    def __post_init__(self) -> None:
        if self.max_distance <= self.min_distance:
            raise BadValueError("max_distance must be more than min_distance; raise it.")


class Controls(Struct, frozen=True):
    """The settings of a voice that can change while it plays."""

    volume_db: float
    pitch: float
    position: Vec3 | None
    velocity: Vec3

    def compiled(self) -> native.VoiceControls:
        return native.VoiceControls(gain_of(self.volume_db), self.pitch, self.position or ZERO, self.velocity)


def checked_pitch(pitch: float) -> float:
    return scalar(pitch, "pitch", 1 / 16, 16)


class Voice(Handle["AudioEngine"]):
    """A playing sound. Once it has ended, or been stopped or stolen, the next `update` releases it.

    That can happen at any moment, so changing a voice that is gone is not an error, and does nothing.
    """

    __slots__ = ("_controls", "bus", "looping", "name", "priority", "streamed", "warnings")

    def __init__(
        self,
        owner: "AudioEngine",
        id: int,
        name: str,
        bus: Bus,
        desc: native.VoiceDesc,
        controls: Controls,
        streamed: bool,
    ) -> None:
        super().__init__(owner, id)
        self.name, self.bus, self.streamed = name, bus, streamed
        self.looping, self.priority = desc.loop, desc.priority
        self.warnings: tuple[str, ...] = ()
        """What is amiss with its file, such as being cut short, and anything that had to be guessed."""
        self._controls = controls

    @property
    def playing(self) -> bool:
        """Whether the voice is still playing. It is False from the start if a voice limit refused it."""
        return self._owner._native.is_playing(self._id)

    @property
    def volume_db(self) -> float:
        """The voice's volume, in decibels. At -80 or below it is silent."""
        return self._controls.volume_db

    @volume_db.setter
    def volume_db(self, decibels: float) -> None:
        self._set(volume_db=checked_db(decibels))

    @property
    def pitch(self) -> float:
        """The voice's playback speed, as a multiple of its own. At 2 it is an octave up."""
        return self._controls.pitch

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        self._set(pitch=checked_pitch(pitch))

    @property
    def position(self) -> Vec3 | None:
        """The voice's position in the world, in metres, or None if it is not spatial."""
        return self._controls.position

    @position.setter
    def position(self, position: VectorLike) -> None:
        if self._controls.position is None:
            raise BadValueError("this voice is not spatial; give `play` a position to make it so")
        self._set(position=vec3(position, "position"))

    @property
    def velocity(self) -> Vec3:
        """The voice's velocity in m/s. It only sets the Doppler shift, and does not move the sound."""
        return self._controls.velocity

    @velocity.setter
    def velocity(self, velocity: VectorLike) -> None:
        self._set(velocity=subsonic(velocity))

    def stop(self, fade: float = 0) -> None:
        """Fades the voice out over `fade` seconds, but at least 5 ms so that it does not click."""
        self._owner._native.stop(self._id, scalar(fade, "fade", 0, 3600))

    def _set(self, **changes: Any) -> None:
        self._controls = replace(self._controls, **changes)
        self._owner._native.control(self._id, self._controls.compiled())
