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
    """How a sound with a position is heard from afar. By default it halves each time the distance doubles."""

    curve: Annotated[Literal["none", "inverse", "linear", "exponential"], about("How it fades")] = "inverse"
    min_distance: Annotated[float, number(0.001, 1e6, "It is at full volume within this", "m")] = 1.0
    max_distance: Annotated[float, number(0.002, 1e6, "It fades no further past this", "m")] = 1000.0
    rolloff: Annotated[float, number(0, 100, "How steeply it fades")] = 1.0
    doppler: Annotated[float, number(0, 2, "How far speed bends its pitch; 1 is true to life")] = 1.0

    def __post_init__(self) -> None:
        if self.max_distance <= self.min_distance:
            raise BadValueError("max_distance must be more than min_distance; raise it.")


class Controls(Struct, frozen=True):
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

    That can happen at any moment, so changing a voice that is gone does nothing, and is no mistake.
    """

    __slots__ = ("_controls", "bus", "looping", "name", "priority", "streamed")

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
        self._controls = controls

    @property
    def playing(self) -> bool:
        """False from the start if a voice limit refused it."""
        return self._owner._native.is_playing(self._id)

    @property
    def volume_db(self) -> float:
        return self._controls.volume_db

    @volume_db.setter
    def volume_db(self, decibels: float) -> None:
        self._set(volume_db=checked_db(decibels))

    @property
    def pitch(self) -> float:
        return self._controls.pitch

    @pitch.setter
    def pitch(self, pitch: float) -> None:
        self._set(pitch=checked_pitch(pitch))

    @property
    def position(self) -> Vec3 | None:
        return self._controls.position

    @position.setter
    def position(self, position: VectorLike) -> None:
        if self._controls.position is None:
            raise BadValueError("this voice is not spatial; give `play` a position to make it so")
        self._set(position=vec3(position, "position"))

    @property
    def velocity(self) -> Vec3:
        """For Doppler only: it does not move the sound."""
        return self._controls.velocity

    @velocity.setter
    def velocity(self, velocity: VectorLike) -> None:
        self._set(velocity=subsonic(velocity))

    def stop(self, fade: float = 0) -> None:
        """Fades it out, over 5 ms at least so that it does not click."""
        self._owner._native.stop(self._id, scalar(fade, "fade", 0, 3600))

    def _set(self, **changes: Any) -> None:
        self._controls = replace(self._controls, **changes)
        self._owner._native.control(self._id, self._controls.compiled())
