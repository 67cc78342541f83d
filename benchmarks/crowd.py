"""Crowds of animators, from the state graph to the skinning palette."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from benchmarks import _crowd_rig
from benchmarks._crowd_rig import JOINTS, Floats, exact_joints, joints_of
from benchmarks.harness import (
    Result,
    benchmark,
    best_steps,
    corpus_file,
    require_agreement,
    resident_bytes,
    timed,
)
from cinder.anim import AnimationSystem, AnimatorGraph, Blend1D, Leaf, Parameter, Rig, State
from cinder.gltf import load_model

_COUNT, _STEPS, _DT = 1000, 60, 1 / 60
_ERROR = 0.0005  # metres from exact sampling


class _Crowd:
    def __init__(
        self, rig: Rig, count: int = _COUNT, workers: int = 0, clips: tuple[str, str] = ("first", "second")
    ) -> None:
        tree = Blend1D("mix", (Leaf(clips[0]), Leaf(clips[1], threshold=1)))
        graph = AnimatorGraph(parameters=(Parameter("mix"),), states=(State("move", tree),))
        self.system = AnimationSystem(workers)
        self.members = self.system.add_crowd(rig, graph, _crowd_rig.phases(count))
        self.members.set("mix", _crowd_rig.weights(count))

    def step(self, dt: float) -> None:
        self.system.update(dt)
        self._palettes = self.system.poses(self.members)[0]

    def palettes(self) -> Floats:
        return self._palettes.reshape(len(self.members), -1, 3, 4).astype(float)


def _seconds_a_step(step: Callable[[float], None], steps: int = _STEPS) -> list[float]:
    """Each step's part of the mean."""
    return [timed(lambda: step(_DT))[0] / steps for _ in range(steps)]


def _ours(rig: Rig, count: int = _COUNT, workers: int = 0) -> tuple[list[float], float]:
    """The seconds of its steps, and how far the worst joint ends from its exact place."""
    crowd = _Crowd(rig, count, workers)
    with crowd.system:
        seconds, error = _seconds_a_step(crowd.step), _worst_error(crowd.palettes(), _STEPS)
    require_agreement("the worst joint's distance from exact sampling", error, 0, _ERROR)
    return seconds, error


def _panda(steps: int = 10) -> tuple[list[float], float]:
    from benchmarks._panda_crowd import PandaCrowd

    crowd = PandaCrowd(_COUNT)
    return _seconds_a_step(crowd.step, steps), _worst_error(crowd.palettes(), steps)


def _worst_error(palettes: Floats, steps: int) -> float:
    some = palettes[:_COUNT]
    return float(np.linalg.norm(joints_of(some) - exact_joints(len(some), steps * _DT), axis=-1).max())


@benchmark(at_least=60)
def crowd_vs_panda3d() -> Result:
    rig = _crowd_rig.make_rig()
    (ours, our_error), (theirs, their_error) = best_steps(5, lambda: _ours(rig), _panda)
    require_agreement("Panda3D's worst joint's distance from exact sampling", 0, their_error, 0.01)
    details = {"cinder_us": 1e6 * ours / _COUNT, "panda3d_us": 1e6 * theirs / _COUNT}
    errors = {"cinder_error_mm": 1000 * our_error, "panda3d_error_mm": 1000 * their_error}
    return Result(theirs / ours, details | errors)


@benchmark(at_most=2)
def crowd_real_rig() -> Result:
    real = load_model(corpus_file("characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf")).rig
    joints, made = sum(len(skin.bones) for skin in real.skeleton.skins), _crowd_rig.make_rig()

    def on_real_rig() -> tuple[list[float], float]:
        crowd = _Crowd(real, clips=("Walk_Loop", "Jog_Fwd_Loop"))
        with crowd.system:
            return _seconds_a_step(crowd.step), 0

    (of_real, _), (of_made, _) = best_steps(5, on_real_rig, lambda: _ours(made))
    real_ns, made_ns = (1e9 * each / _COUNT / 2 for each in (of_real / joints, of_made / JOINTS))
    return Result(real_ns / made_ns, {"real_rig_ns": real_ns, "crowd_rig_ns": made_ns})


@benchmark(at_most=12)
def crowd_scaling() -> Result:
    rig = _crowd_rig.make_rig()
    (many, _), (few, _) = best_steps(9, lambda: _ours(rig, 10 * _COUNT), lambda: _ours(rig))
    return Result(many / few, {"ten_thousand_ms": 1000 * many, "thousand_ms": 1000 * few})


@benchmark()
def crowd_second_worker() -> Result:
    rig = _crowd_rig.make_rig()
    (one, _), (two, _) = best_steps(5, lambda: _ours(rig), lambda: _ours(rig, workers=1))
    return Result(one / two, {"one_thread_ms": 1000 * one, "two_threads_ms": 1000 * two})


def _kib_an_animator() -> float:
    rig, before = _crowd_rig.make_rig(), resident_bytes()
    crowd = _Crowd(rig, 10 * _COUNT)
    with crowd.system:
        _seconds_a_step(crowd.step, 10)
        return (resident_bytes() - before) / 1024 / (10 * _COUNT)


@benchmark(at_most=24)
def crowd_kib_per_animator() -> Result:
    # In a new process, where no memory that an earlier benchmark freed can be used again unseen.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return Result(process.submit(_kib_an_animator).result())
