"""The character controller."""

import enum
import math
import struct
from typing import Annotated, Any

import numpy as np
from msgspec import Struct

from cinder._errors import BadValueError
from cinder._maths import Floats, Vec3, VectorLike, scalar, shortest_float, vec3
from cinder._native import physics as native
from cinder._schema import Settings, about, checked, number
from cinder.physics._bodies import Body
from cinder.physics._handle import PhysicsHandle, as_vec3

_FASTEST = 500.0
_ARC_POINTS = 32


def _speed(help: str, top: float) -> object:
    return number(0, 100, help, "m/s", slider=(0, top), group="Speed")


class CharacterSettings(Settings, frozen=True, kw_only=True):
    """A character's size and how it moves. Any of these settings can be changed while it runs."""

    walk_speed: Annotated[float, _speed("The speed while walk is held", 4)] = 1.5
    run_speed: Annotated[
        float, _speed("The speed with a move key held, or the stick pushed all the way", 10)
    ] = 4.0
    sprint_speed: Annotated[float, _speed("The speed while sprint is held", 15)] = 6.5
    crouch_speed: Annotated[float, _speed("The speed while crouched", 4)] = 1.2

    acceleration: Annotated[
        float,
        number(
            0.1, 10_000, "How fast the character picks up speed", "m/s²", slider=(2, 100), group="Handling"
        ),
    ] = 24.0
    braking: Annotated[
        float,
        number(0.1, 10_000, "How fast the character loses speed", "m/s²", slider=(2, 100), group="Handling"),
    ] = 30.0
    turn_rate_degrees: Annotated[
        float,
        number(0, 100_000, "How fast the character turns", "°/s", slider=(90, 1800), group="Handling"),
    ] = 720.0
    air_control: Annotated[
        float, number(0, 1, "The share of acceleration and braking that works in the air", group="Handling")
    ] = 0.4

    jump_height: Annotated[
        float,
        number(
            0, 20, "The height of a jump above take-off, with jump held", "m", slider=(0, 4), group="Jump"
        ),
    ] = 1.2
    time_to_apex: Annotated[
        float,
        number(
            0.05,
            5,
            "The time to the top of a full jump, which sets the character's gravity",
            "s",
            slider=(0.15, 0.9),
            group="Jump",
        ),
    ] = 0.42
    fall_multiplier: Annotated[
        float,
        number(
            0.1, 10, "Multiplies the character's gravity on the way down", "x", slider=(1, 4), group="Jump"
        ),
    ] = 1.4
    release_multiplier: Annotated[
        float,
        number(
            1, 20, "Multiplies gravity on the way up, once jump is let go", "x", slider=(1, 6), group="Jump"
        ),
    ] = 2.2
    max_fall_speed: Annotated[
        float, number(0.1, 200, "The fastest that the character falls", "m/s", slider=(2, 60), group="Jump")
    ] = 40.0
    coyote_time: Annotated[
        float,
        number(0, 1, "How long after leaving an edge a jump still works", "s", slider=(0, 0.3), group="Jump"),
    ] = 0.1
    jump_buffer: Annotated[
        float,
        number(
            0, 1, "How long before landing a press of jump still counts", "s", slider=(0, 0.3), group="Jump"
        ),
    ] = 0.1
    climb_kept: Annotated[
        float,
        number(0, 1, "How much of its upward speed on a slope is added to a jump", "x", group="Jump"),
    ] = 0.5

    height: Annotated[
        float, number(0.2, 20, "The character's standing height", "m", slider=(0.8, 2.6), group="Body")
    ] = 1.8
    radius: Annotated[
        float, number(0.05, 5, "Half the character's width", "m", slider=(0.15, 0.6), group="Body")
    ] = 0.3
    crouch_height: Annotated[
        float, number(0.2, 20, "The character's height while crouched", "m", slider=(0.6, 1.8), group="Body")
    ] = 1.2
    step_height: Annotated[
        float,
        number(0, 5, "The highest ledge that the character walks up", "m", slider=(0, 0.8), group="Body"),
    ] = 0.4
    max_slope_degrees: Annotated[
        float,
        number(
            0, 89, "The steepest ground that the character can stand on", "°", slider=(10, 80), group="Body"
        ),
    ] = 45.0
    mass: Annotated[
        float,
        number(
            0,
            10_000,
            "The character's mass, which presses on what it stands on",
            "kg",
            slider=(0, 300),
            group="Body",
        ),
    ] = 70.0
    strength: Annotated[
        float,
        number(
            0, 1e6, "The most force that the character pushes props with", "N", slider=(0, 3000), group="Body"
        ),
    ] = 600.0
    stick_to_lifts: Annotated[
        bool, about("Stay on a lift that stops or reverses at once, rather than flying on", group="Body")
    ] = True

    def __post_init__(self) -> None:
        sizes_given = isinstance(self.height, int | float) and isinstance(self.radius, int | float)
        if sizes_given and self.height < 2 * self.radius:
            raise BadValueError(
                f"a character with a radius of {self.radius:g} must be at least {2 * self.radius:g} high, "
                f"not {self.height:g}; lower the radius or raise the height."
            )

    def jump_arc(self, held: float = math.inf) -> tuple[Floats, Floats]:
        """The times (s) and heights (m) of a jump on flat ground, with jump let go after `held` seconds."""
        if self.jump_height == 0:
            return np.zeros(2), np.zeros(2)
        gravity = 2 * self.jump_height / self.time_to_apex**2
        held = min(scalar(held, "held", 0, math.inf), self.time_to_apex)
        speed_at_release = gravity * (self.time_to_apex - held)
        rise = held + speed_at_release / (gravity * self.release_multiplier)
        up = np.linspace(0, rise, _ARC_POINTS)
        before, after = np.minimum(up, held), np.maximum(up - held, 0)
        heights = gravity * before * (self.time_to_apex - before / 2)
        heights += after * (speed_at_release - gravity * self.release_multiplier * after / 2)

        pull = gravity * self.fall_multiplier
        drops = heights[-1] * np.linspace(0, 1, _ARC_POINTS)[1:] ** 2
        free_drops = np.minimum(drops, self.max_fall_speed**2 / (2 * pull))
        down = np.sqrt(2 * free_drops / pull) + (drops - free_drops) / self.max_fall_speed
        return np.concatenate([up, rise + down]), np.concatenate([heights, heights[-1] - drops])


def describe_character(settings: CharacterSettings) -> native.CharacterDesc:
    settings = checked(settings, CharacterSettings)
    desc = native.CharacterDesc()
    for name in settings.__struct_fields__:
        setattr(desc, name, getattr(settings, name))
    return desc


class Ground(enum.Enum):
    """What is under a character's feet: ground that it can stand on, ground too steep for that, or air."""

    WALKABLE = "walkable"
    STEEP = "steep"
    AIR = "air"


class CharacterState(Struct, frozen=True):
    """A character's position, motion and footing, as the last step left them."""

    position: Vec3
    """The position of its feet, in metres."""
    velocity: Vec3
    """Its velocity in the world, in m/s: how it really moved, including the platform under it."""
    heading: float
    """The way that it faces, in radians about +Y. At zero it faces -Z."""
    ground: Ground
    ground_normal: Vec3
    ground_velocity: Vec3
    """The velocity that it inherits from a platform, in m/s. It is always zero on a dynamic body."""
    ground_part: int
    """Which part or triangle of its `ground_body` it stands on."""
    crouched: bool
    jumped: bool
    """Whether a jump began in the last step."""
    landing_speed: float
    """The speed of its fall in m/s, if it landed in the last step; otherwise zero."""
    step_offset: float
    """The metres to add to its Y position when drawing it, to smooth the jolts of stairs."""


# Both are the layout of `CharacterState` in native/physics/api.h.
_RECORD = struct.Struct("=7fi6f8xI??2x2f8x")
STATE_RECORD = np.dtype(
    [
        ("position", "f4", 3),
        ("velocity", "f4", 3),
        ("heading", "f4"),
        ("ground", "i4"),
        ("ground_normal", "f4", 3),
        ("ground_velocity", "f4", 3),
        ("ground_body", "u8"),
        ("ground_part", "u4"),
        ("crouched", "?"),
        ("jumped", "?"),
        ("landing_speed", "f4"),
        ("step_offset", "f4"),
        ("ground_spin", "f4"),
    ],
    align=True,
)
_GROUNDS = tuple(Ground)


def state_at(records: bytes, row: int) -> CharacterState:
    """One of the native records that hold many characters' states."""
    each = _RECORD.unpack_from(records, row * _RECORD.size)
    return CharacterState(
        each[:3], each[3:6], each[6], _GROUNDS[each[7]], each[8:11], each[11:14], *each[14:]
    )


class CharacterController(PhysicsHandle):
    """An upright capsule, placed by its feet, that walks, climbs steps, jumps and pushes props."""

    __slots__ = ()

    def move(
        self,
        velocity: VectorLike,
        *,
        jump: bool = False,
        crouch: bool = False,
        facing: float | None = None,
        exact: bool = False,
    ) -> None:
        """Sets the wanted velocity over the ground, in m/s, and the buttons held, until the next call.

        The character turns to the heading `facing`, in radians, if there is one, and otherwise the way that
        it goes. With `exact` it takes on the velocity at once, as root motion needs.
        """
        wanted = vec3(velocity, "velocity", _FASTEST)
        heading = 0 if facing is None else math.remainder(scalar(facing, "facing"), math.tau)
        steering = native.Steering(wanted, bool(jump), bool(crouch), facing is not None, heading, bool(exact))
        self._owner._native.steer_character(self._id, steering)

    def launch(self, velocity: VectorLike) -> None:
        """Sets the character's velocity in the world, in m/s. An upward one takes it off the ground.

        In the air it keeps that velocity over the ground until it lands, and falls by its own gravity. On the
        ground it brakes as usual.
        """
        self._owner._native.launch_character(self._id, vec3(velocity, "velocity", _FASTEST), False)

    def add_velocity(self, change: VectorLike) -> None:
        """Adds to the character's velocity, in m/s, as a jetpack or a gust does.

        It then moves as after `launch`.
        """
        self._owner._native.launch_character(self._id, vec3(change, "change", _FASTEST), True)

    def teleport(self, position: VectorLike, heading: float | None = None) -> None:
        """Puts the character's feet at a position, at rest. `heading` is in radians; None keeps it."""
        facing = self.heading if heading is None else scalar(heading, "heading")
        self._owner._native.teleport_character(self._id, vec3(position, "position"), facing)

    @property
    def settings(self) -> CharacterSettings:
        """The character's settings. Assign new ones to change it while it runs."""
        desc = self._owner._native.character_desc(self._id)
        values = (getattr(desc, name) for name in CharacterSettings.__struct_fields__)
        exact: list[Any] = [value if isinstance(value, bool) else shortest_float(value) for value in values]
        return CharacterSettings(**dict(zip(CharacterSettings.__struct_fields__, exact, strict=True)))

    @settings.setter
    def settings(self, settings: CharacterSettings) -> None:
        self._owner._native.configure_character(self._id, describe_character(settings))

    @property
    def state(self) -> CharacterState:
        """The character's position, motion and footing, as the last step left them."""
        return state_at(self._owner._native.character_record(self._id), 0)

    @property
    def position(self) -> Vec3:
        """The position of the character's feet in the world, in metres."""
        return as_vec3(self._state().position)

    @property
    def velocity(self) -> Vec3:
        """The character's velocity in the world, in m/s, including that of the platform under it."""
        return as_vec3(self._state().velocity)

    @property
    def heading(self) -> float:
        """The way that the character faces, in radians about +Y. At zero it faces -Z."""
        return self._state().heading

    @property
    def grounded(self) -> bool:
        """Whether the character stands on ground that is not too steep for it."""
        return self._state().ground == native.Ground.WALKABLE

    @property
    def ground_body(self) -> "Body | CharacterController | None":
        """The body or other character under this character's feet, if there is one."""
        id = self._state().ground_body
        return self._owner._solid(id) if id else None

    def _state(self) -> native.CharacterState:
        return self._owner._native.character_state(self._id)
