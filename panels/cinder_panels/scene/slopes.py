"""Stairs and ramps as a rise, a run and an angle.

Nothing is stored but the shape: these are read from its parts or points, so they also follow the scale tool.
"""

import functools
import math
from dataclasses import dataclass, replace

import numpy as np

from cinder.physics import (
    Box,
    CharacterSettings,
    Compound,
    ConvexHull,
    Motion,
    Part,
    PhysicsWorld,
    Shape,
)
from cinder.sim import TICK
from cinder_panels.scene.scaling import vector

MOST_STEPS = 200
_TOLERANCE = 2e-3
_SHORTEST, _SHORTEST_STEP, _LONGEST = 0.02, 0.01, 1000.0
_STEPS_TRIED, _RISE_TRIED, _RUN_TRIED = 6, 3.0, 4.0


@dataclass(frozen=True)
class Slope:
    """Stairs or a ramp that stand on their entity's origin, and climb along its -Z. Lengths are in metres."""

    rise: float
    run: float
    width: float = 2.0
    steps: int = 0
    """The number of steps, or zero for a ramp."""
    origin: float = 0.5
    """Where the entity's origin is along the run, from 0 at the foot to 1 at the top."""

    @property
    def angle(self) -> float:
        """The angle from the ground, in degrees."""
        return math.degrees(math.atan2(self.rise, self.run))

    @property
    def step_height(self) -> float:
        """The rise of one step."""
        return self.rise / self.steps

    @property
    def step_depth(self) -> float:
        """The run of one step."""
        return self.run / self.steps

    def changed(self, name: str, value: float) -> "Slope":
        """Returns a copy with one field or property set. An angle keeps the rise, and changes the run."""
        if name == "steps":
            slope = replace(self, steps=min(max(round(value), 2), MOST_STEPS))
        elif name == "angle":
            slope = replace(self, run=self.rise / math.tan(math.radians(min(max(value, 0.5), 89))))
        elif name in ("step_height", "rise"):
            slope = replace(self, rise=value * (1 if name == "rise" else self.steps))
        elif name in ("step_depth", "run"):
            slope = replace(self, run=value * (1 if name == "run" else self.steps))
        else:
            slope = replace(self, width=value)
        least = max(_SHORTEST, _SHORTEST_STEP * slope.steps)
        rise, run = (min(max(each, least), _LONGEST) for each in (slope.rise, slope.run))
        return replace(slope, rise=rise, run=run, width=min(max(slope.width, _SHORTEST), _LONGEST))

    @property
    def shape(self) -> Compound | ConvexHull:
        """A box for each step, or a wedge."""
        foot, half = self.origin * self.run, self.width / 2
        if not self.steps:
            side = ((0, foot), (0, foot - self.run), (self.rise, foot - self.run))
            return ConvexHull(tuple(vector((x, y, z)) for x in (-half, half) for y, z in side))
        heights = (self.step_height * (step + 1) / 2 for step in range(self.steps))
        return Compound(
            tuple(
                Part(
                    Box(vector((half, y, self.step_depth / 2))),
                    vector((0, y, foot - self.step_depth * (n + 0.5))),
                )
                for n, y in enumerate(heights)
            )
        )


def slope_of(shape: Shape | None) -> Slope | None:
    """Returns the stairs or the ramp that a shape is, or None if it is neither."""
    if isinstance(shape, Compound) and 2 <= len(shape.parts) <= MOST_STEPS:
        return _stairs_of(shape)
    return _ramp_of(shape) if isinstance(shape, ConvexHull) and len(shape.points) == 6 else None


@functools.lru_cache(8)
def _stairs_of(shape: Compound) -> Slope | None:
    def numbers(stairs: Compound) -> list[tuple[float, ...]]:
        boxes = ((each, each.shape) for each in stairs.parts)
        return [(*b.half_extents, *p.position, *p.rotation) for p, b in boxes if isinstance(b, Box)]

    own = numbers(shape)
    if len(own) < len(shape.parts):
        return None
    (half, _, depth, _, _, z, *_), (_, height, _, _, _, last_z, *_) = own[0], own[-1]
    if (run := round(z - last_z + 2 * depth, 4)) <= 0:
        return None
    slope = Slope(round(2 * height, 4), run, 2 * half, len(own), round((z + depth) / run, 4))
    made = slope.shape
    is_same = isinstance(made, Compound) and np.allclose(numbers(made), own, rtol=1e-4, atol=_TOLERANCE)
    return slope if is_same else None


@functools.lru_cache(8)
def _ramp_of(shape: ConvexHull) -> Slope | None:
    points = np.array(shape.points)
    width, rise, run = np.ptp(points, axis=0).tolist()
    if min(width, rise, run) <= 0:
        return None
    slope = Slope(rise, run, width, 0, round(float(points[:, 2].max()) / run, 4))
    made = slope.shape
    assert isinstance(made, ConvexHull)
    apart = np.abs(np.array(made.points)[:, None] - points).max(axis=2)
    return slope if apart.min(axis=1).max() < _TOLERANCE + 1e-4 * run else None


@functools.lru_cache(8)
def why_not_climbable(slope: Slope, character: CharacterSettings) -> str | None:
    """Returns why a character cannot run up a slope, or None if it can. It finds out by trying."""
    if _climbs(slope, character):
        return None
    if slope.steps and slope.step_height > character.step_height:
        return f"each step is {slope.step_height:.2f} m high, and its limit is {character.step_height:.2f} m"
    if slope.steps:
        return f"steps {slope.step_depth:.2f} m deep are too shallow for it to stand on"
    return f"the ramp is {slope.angle:.1f}° steep, and its limit is {character.max_slope_degrees:g}°"


def _climbs(slope: Slope, character: CharacterSettings) -> bool:
    """Runs the character up the first few metres, to a landing, in a world of its own."""
    share = min(max(_RISE_TRIED, 2 * character.step_height) / slope.rise, _RUN_TRIED / slope.run, 1)
    if slope.angle > character.max_slope_degrees:  # a short piece of it could be stepped over
        share = min(max(_RISE_TRIED, 2 * character.step_height) / slope.rise, 1)
    steps = min(slope.steps, max(_STEPS_TRIED, math.ceil(slope.steps * share)))
    share = steps / slope.steps if steps else share
    rise, run, width = slope.rise * share, slope.run * share, 4 * character.radius + 1
    speed = max(character.run_speed, 1.0)
    with PhysicsWorld(workers=0) as world:
        world.add_body(Box((width, 0.5, 20)), position=(0, -0.5, 19), motion=Motion.STATIC)
        world.add_body(Slope(rise, run, width, steps, 0).shape, motion=Motion.STATIC)
        world.add_body(
            Box((width, rise / 2 + 0.5, 20)), position=(0, rise / 2 - 0.5, -run - 20), motion=Motion.STATIC
        )
        runner = world.add_character(character, position=(0, 0, character.radius + 0.5))
        for _ in range(min(round((2 + 3 * (run + rise) / speed) / TICK), 600)):
            runner.move((0, 0, -speed))
            world.step(TICK)
            if runner.position[2] < -run:
                return True
    return False
