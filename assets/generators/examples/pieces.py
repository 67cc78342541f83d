"""Shorthand for the scenery and props of the examples. Sizes are whole sizes, and places are of the base."""

import math
from typing import Any

from cinder.physics import BodySettings, Box, Compound, ConvexHull, Motion, Part, Sphere
from cinder.project import Entity, Mover

Vec3 = tuple[float, float, float]

STATIC = BodySettings(motion=Motion.STATIC)
KINEMATIC = BodySettings(motion=Motion.KINEMATIC)
FLOOR, STONE, SLATE = "#6f747c", "#a9adb3", "#4b5563"
EMBER, AMBER, TEAL, BLUE, RED, WOOD = "#e2672f", "#e3a33b", "#2f9e96", "#3f7fd0", "#c2453d", "#c08a4e"


def tidy(*values: float) -> Any:
    """Rounded, so that the files read well and are the same on every machine."""
    return tuple(round(value, 4) + 0.0 for value in values)


def box(size: Vec3) -> Box:
    return Box(tidy(*(side / 2 for side in size)))


def block(id: str, base: Vec3, size: Vec3, color: str = STONE, **more: Any) -> Entity:
    settings = {"body": STATIC, "material": "stone_ground", **more}
    return Entity(
        id=id,
        position=tidy(base[0], base[1] + size[1] / 2, base[2]),
        shape=box(size),
        color=color,
        **settings,
    )


def platform(id: str, base: Vec3, size: Vec3, mover: Mover) -> Entity:
    return block(id, base, size, BLUE, body=KINEMATIC, material="metal_ground", mover=mover)


def ground() -> Entity:
    return block("ground", (0, -1, 0), (240, 1, 240), FLOOR)


def stairs(id: str, foot: Vec3, width: float, rise: float, tread: float, steps: int) -> Entity:
    """They climb toward -Z from `foot`."""
    parts = tuple(
        Part(box((width, rise * (n + 1), tread)), tidy(0, rise * (n + 1) / 2, -tread * (n + 0.5)))
        for n in range(steps)
    )
    return Entity(
        id=id, position=tidy(*foot), shape=Compound(parts), body=STATIC, material="stone_ground", color=EMBER
    )


def ramp(id: str, top: Vec3, width: float, degrees: float, color: str) -> Entity:
    """It climbs toward -Z, from the ground to the edge at `top`."""
    height = top[1]
    length = height / math.tan(math.radians(degrees))
    corners = tuple(
        tidy(x, y, z) for x in (-width / 2, width / 2) for y, z in ((0, length), (0, 0), (height, 0))
    )
    place = (top[0], 0, top[2])
    return Entity(
        id=id, position=place, shape=ConvexHull(corners), body=STATIC, material="stone_ground", color=color
    )


def crate(id: str, base: Vec3, side: float = 0.6, mass: float = 12, turn: float = 0) -> Entity:
    body = BodySettings(mass=mass)
    return block(
        id,
        base,
        (side, side, side),
        WOOD,
        body=body,
        material="wood_prop",
        finish="crate",
        angles=(0, turn, 0),
    )


def ball(id: str, centre: Vec3, radius: float, color: str, mass: float = 2) -> Entity:
    body = BodySettings(mass=mass, restitution=0.55, angular_damping=0.6)
    return Entity(
        id=id,
        position=tidy(*centre),
        shape=Sphere(radius),
        body=body,
        material="rubber_prop",
        color=color,
        finish="plain",
    )


def sign(text: str, at: Vec3) -> Entity:
    return Entity(id=f"sign: {text}", position=tidy(*at), sign=text)
