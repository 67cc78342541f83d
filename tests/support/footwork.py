"""Drives a player over ground of a known shape, and measures its feet from the pose that is drawn."""

import math

import numpy as np

from cinder.physics import Box, Compound, Part
from cinder.project import Entity
from cinder.sim import measure_slide
from tests.support.scenes import FLOOR, STATIC, scene

SLOPE, RISE, TREAD, WIDE = 25, 0.2, 0.35, 45
_STEPS = Compound(
    tuple(Part(Box((WIDE, 0.5, TREAD / 2)), (0, RISE * n - 0.5, -TREAD * n)) for n in range(-110, 111))
)
# Each has its entity, and its height at a z. The slope and the stairs climb toward -Z.
GROUNDS = {
    "flat": (FLOOR, lambda z: 0 * z),
    "slope": (
        Entity(id="slope", angles=(SLOPE, 0, 0), shape=Box((WIDE, 1e-3, WIDE)), body=STATIC),
        lambda z: -z * math.tan(math.radians(SLOPE)),
    ),
    "stairs": (Entity(id="stairs", shape=_STEPS, body=STATIC), lambda z: RISE * np.round(-z / TREAD)),
}


def on(ground, project):
    return scene(floor=GROUNDS[ground][0], player=project.document.player, player__position=(0, 0.3, 0))


def held(*spells, **more):
    """A tick's actions for each tick of some (ticks, right, ahead)."""
    return [{"move_x": x, "move_y": y, **more} for ticks, x, y in spells for _ in range(ticks)]


SCRIPTS = {
    "reversals": held(*((ticks, 0, way) for ticks in (50, 37, 23, 11) for way in (1, -1))),
    "stop and go": held(
        *((n, 0, y) for ticks in (45, 31, 17, 6) for way in (1, -1) for n, y in ((ticks, way), (35, 0)))
    ),
    "zigzags": held(
        *((ticks, side, way) for ticks, way in ((31, 1), (19, -1), (9, -1)) for side in (1, -1) * 2)
    ),
}


def random_stick(seed, ticks, **more):
    """Flicks, taps, sweeps and rests, at any tilt."""
    random, script = np.random.default_rng(seed), []
    while len(script) < ticks:
        angle, tilt = random.uniform(0, 2 * math.pi), random.choice([0, 1, 1, random.uniform(0.1, 1)])
        sweep = random.choice([0, 0, random.uniform(-0.15, 0.15)])
        for tick in range(random.choice([random.integers(2, 12), random.integers(12, 60)])):
            way = angle + sweep * tick
            script.append({"move_x": tilt * math.cos(way), "move_y": tilt * math.sin(way), **more})
    return script[:ticks]


def track(sim, script):
    """(ticks, feet, 4, 3): each leg's hip, knee, ankle and toe in the world, after each tick."""
    legs, find = sim.animator.graph.planting.legs, sim.animator.rig.skeleton.find
    bones = [[find(name) for name in (leg.thigh, leg.knee, leg.ankle, leg.toe or leg.ankle)] for leg in legs]
    points = np.array([[(0, 0, 0, 1)] * 2 + [(*(leg.sole or (0, 0, 0)), 1)] * 2 for leg in legs])
    rows = []
    for actions in script:
        sim.step(actions)
        matrix, pose = sim.player_pose()
        rows.append(np.einsum("fjab,fjb->fja", pose.bones[bones], points) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.array(rows)


def snaps(joints):
    """(ticks - 2, feet): the change in each ankle's displacement between two ticks in a row."""
    return np.linalg.norm(np.diff(joints[:, :, 2], 2, axis=0), axis=-1)


def slide(joints, ground):
    feet = joints[:, :, 2:].copy()
    feet[..., 1] -= GROUNDS[ground][1](feet[..., 2])
    return measure_slide(feet)
