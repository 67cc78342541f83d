"""Boxes, characters and rays, against bare Jolt in C++ and against Panda3D's Bullet."""

import time
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import Result, benchmark, best_of, best_steps, require_agreement, timed
from benchmarks.native import run_baseline, run_baseline_steps
from cinder.physics import BodyGroup, Box, CharacterSettings, LayerConfig, Motion, PhysicsWorld

STEPS = 300
Run = tuple[float, list[float]]
Steps = tuple[list[float], list[float]]
"""The seconds that each step took, and the figures to check it by."""


def box_places() -> NDArray[np.float64]:
    n = np.arange(2000)
    x, y, z = np.unravel_index(n, (20, 5, 20))
    return np.stack(
        [0.75 * (x - 9.5) + 0.05 * np.sin(n), 1 + 0.75 * y, 0.75 * (z - 9.5) + 0.05 * np.cos(1.7 * n)], axis=1
    )


def add_floor(world: PhysicsWorld) -> None:
    world.add_body(Box((100, 0.5, 100)), position=(0, -0.5, 0), motion=Motion.STATIC)


def add_boxes(world: PhysicsWorld) -> BodyGroup:
    add_floor(world)
    return world.add_bodies(Box((0.25, 0.25, 0.25)), box_places(), mass=1, friction=0.5, can_sleep=False)


def our_boxes(workers: int = 0) -> Steps:
    with PhysicsWorld(workers=workers) as world:
        boxes = add_boxes(world)
        clock = [time.perf_counter()]
        for _ in range(STEPS):
            world.step()
            positions, _rotations = boxes.poses()
            world.events.hardest(8)
            clock.append(time.perf_counter())
        return np.diff(clock).tolist(), [float(positions[:, 1].mean())]


def bullet_boxes() -> Steps:
    from panda3d import bullet, core

    world = bullet.BulletWorld()
    world.set_gravity(0, -9.81, 0)

    def add(shape: object, place: NDArray[np.float64], mass: float) -> object:
        node = bullet.BulletRigidBodyNode()
        node.add_shape(shape)
        node.set_mass(mass)
        node.set_friction(0.5**0.5)  # Bullet multiplies the two surfaces' frictions
        node.set_deactivation_enabled(mass == 0)
        node.set_transform(core.TransformState.make_pos(core.Vec3(*place)))
        world.attach(node)
        return node.get_transform

    add(bullet.BulletBoxShape(core.Vec3(100, 0.5, 100)), np.array([0, -0.5, 0]), 0)
    cube = bullet.BulletBoxShape(core.Vec3(0.25))
    readers: list[Any] = [add(cube, place, 1) for place in box_places()]
    clock = [time.perf_counter()]
    for _ in range(STEPS):
        world.do_physics(1 / 60, 0)
        poses = [(transform.get_pos(), transform.get_quat()) for transform in (read() for read in readers)]
        clock.append(time.perf_counter())
    return np.diff(clock).tolist(), [float(np.mean([position.y for position, _ in poses]))]


def milliseconds_a_step(**runs: Run) -> dict[str, float]:
    return {f"{side}_ms": seconds / STEPS * 1e3 for side, (seconds, _) in runs.items()}


@benchmark(at_least=1.9)
def boxes_vs_panda3d() -> Result:
    ours, theirs = best_steps(4, our_boxes, bullet_boxes)
    require_agreement("the boxes' mean height", ours[1][0], theirs[1][0], 0.1)
    return Result(theirs[0] / ours[0], milliseconds_a_step(ours=ours, bullet=theirs))


@benchmark(at_most=1.1)
def boxes_overhead() -> Result:
    ours, theirs = best_steps(8, our_boxes, partial(run_baseline_steps, "jolt_baseline", "boxes"))
    require_agreement("the boxes' mean height", ours[1][0], theirs[1][0], 0.005)
    return Result(ours[0] / theirs[0], milliseconds_a_step(ours=ours, cpp=theirs))


@benchmark()
def boxes_second_worker() -> Result:
    """The calling thread works too, so one worker is a second thread."""
    one, two = best_steps(3, our_boxes, partial(our_boxes, workers=1))
    require_agreement("the boxes' mean height", one[1][0], two[1][0], 0)
    return Result(one[0] / two[0], milliseconds_a_step(one_thread=one, two_threads=two))


def our_characters() -> Steps:
    layers = LayerConfig(pairs=(("static", "character"),))
    settings = CharacterSettings(height=1.8, radius=0.4, acceleration=10_000)
    with PhysicsWorld(workers=0, layers=layers) as world:
        add_floor(world)
        for k in range(10):
            world.add_body(Box((4 - 0.2 * k, 0.1, 100)), position=(6, 0.1 + 0.2 * k, 0), motion=Motion.STATIC)
        walkers = [
            world.add_character(settings, position=(-0.01 * i, 0, 0.95 * (i - 99.5))) for i in range(200)
        ]
        for walker in walkers:
            walker.move((3, 0, 0))
        highest = 0.0
        clock = [time.perf_counter()]
        for _ in range(STEPS):
            world.step()
            highest = max(highest, walkers[0].position[1])
            clock.append(time.perf_counter())
        return np.diff(clock).tolist(), [
            float(np.mean([walker.position[0] for walker in walkers])),
            highest,
        ]


@benchmark(at_most=1.5)
def characters_overhead() -> Result:
    ours, theirs = best_steps(
        8, our_characters, partial(run_baseline_steps, "jolt_baseline", "characters", 2)
    )
    # Bare Jolt loses ground on each step up, which our controller makes good.
    require_agreement("the mean distance walked", ours[1][0], theirs[1][0], 1)
    require_agreement("the height climbed", ours[1][1], theirs[1][1], 0.03)
    each = 1e6 / STEPS / 200
    return Result(ours[0] / theirs[0], {"ours_us": ours[0] * each, "cpp_us": theirs[0] * each})


@benchmark(at_most=1.15)
def rays_overhead() -> Result:
    i = np.arange(10_000)
    origins = np.stack(
        [16 * (0.754878 * i % 1) - 8, 10 + 0 * i, 16 * (0.569840 * i % 1) - 8], axis=1, dtype="f4"
    )
    directions = np.stack([0.3 * np.sin(i), -1 + 0 * i, 0.3 * np.cos(i)], axis=1, dtype="f4")
    with PhysicsWorld(workers=0) as world:
        add_boxes(world)
        for _ in range(STEPS):
            world.step()

        def our_rays() -> Run:
            cast = partial(world.cast_rays, origins, directions, 50)
            seconds, hits = min(timed(cast)[0] for _ in range(30)), cast()
            return seconds, [float(hits.distances.mean()), float(hits.normals[:, 1].mean())]

        ours, theirs = best_of(5, our_rays, partial(run_baseline, "jolt_baseline", "rays"))
    require_agreement("the mean distance", ours[1][0], theirs[1][0], 0.02)
    require_agreement("the mean upwardness of the normals", ours[1][1], theirs[1][1], 0.02)
    return Result(ours[0] / theirs[0], {"ours_ms": ours[0] * 1e3, "cpp_ms": theirs[0] * 1e3})
