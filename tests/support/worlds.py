"""Scenery for physics tests. Sizes are whole sizes, so that a test reads like its sketch."""

import math

import numpy as np

from cinder.physics import Box, Motion, TriangleMesh


def slab(world, x=(-50, 50), y=(-1, 0), z=(-50, 50), motion=Motion.STATIC, **settings):
    """A box between these bounds on each axis."""
    low, high = np.array([x, y, z], float).T
    return world.add_body(Box(tuple((high - low) / 2)), position=(low + high) / 2, motion=motion, **settings)


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return (*(np.array(axis) * math.sin(half)), math.cos(half))


def slope(world, degrees, length=40):
    """A plane through the origin that rises toward +X."""
    angle = math.radians(degrees)
    centre = (0.5 * math.sin(angle), -0.5 * math.cos(angle), 0)
    shape = Box((length / 2, 0.5, 20))
    return world.add_body(shape, position=centre, rotation=turn((0, 0, 1), degrees), motion=Motion.STATIC)


def sheet(up=True, double_sided=False):
    """A floor at zero, 20 m square, of triangles 1 m wide that face up or down."""
    corners = [(x, 0, z) for x in range(-10, 11) for z in range(-10, 11)]
    squares = [21 * x + z for x in range(20) for z in range(20)]
    triangles = [each for n in squares for each in ((n, n + 1, n + 21), (n + 21, n + 1, n + 22))]
    return TriangleMesh(corners, [each[:: 1 if up else -1] for each in triangles], double_sided)


def stairs(world, rise=0.2, tread=0.3, steps=6, start=1):
    """Up toward +X, with a landing. Returns the landing's height."""
    for step in range(steps):
        slab(world, x=(start + step * tread, 30), y=(step * rise, (step + 1) * rise), z=(-5, 5))
    return rise * steps


def run(world, seconds, rate=60):
    for _ in range(round(seconds * rate)):
        world.step(1 / rate)


def track(world, hero, seconds, rate=60, each_step=None):
    """The character's state after each step."""
    states = []
    for step in range(round(seconds * rate)):
        if each_step:
            each_step((step + 1) / rate)
        world.step(1 / rate)
        states.append(hero.state)
    return states


def path_of(states):
    return np.array([state.position for state in states])
