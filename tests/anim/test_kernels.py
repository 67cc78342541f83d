"""The vectorised pose kernel, and the portable one."""

import io
import os
import platform
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks._crowd_rig import exact_joints, joints_of

KERNELS = {"x86_64": "avx2", "amd64": "avx2", "aarch64": "neon", "arm64": "neon"}
SCRIPT = """
import sys
import numpy as np
from msgspec.structs import replace
from benchmarks import _crowd_rig
from cinder._native.anim import kernel_name
from cinder.anim import *

def play(rig, **more):
    tree = Blend1D("mix", (Leaf("first"), Leaf("second", threshold=1)))
    states = State("move", tree), State("other", Leaf("second"))
    with AnimationSystem() as system:
        graph = AnimatorGraph(parameters=(Parameter("mix"),), states=states, **more)
        crowd = system.add_crowd(rig, graph, _crowd_rig.phases(100))
        crowd.set("mix", _crowd_rig.weights(100))
        if more:
            crowd.play("other", 1)
        system.update(0.25)
        return system.poses(crowd)[0].reshape(100, -1, 3, 4)

rig = _crowd_rig.make_rig()
keys = rig.clips[0].channels
splines = tuple(replace(each, interpolation="CUBICSPLINE", values=each.values.repeat(3, 0)) for each in keys)
layers = (
    Layer(name="over", weight=0.6, mask=("j3",), states=(State("a", Leaf("curved")),)),
    Layer(name="added", weight=0.7, mode="additive", states=(State("b", Leaf("second")),)),
)
layered = play(Rig(rig.skeleton, [*rig.clips, Clip("curved", splines)]), layers=layers)
np.savez(sys.stdout.buffer, kernel=kernel_name(), plain=play(rig), layered=layered)
"""


def poses_by(kernel):
    environment = os.environ | {"CINDER_POSE_KERNEL": kernel, "PYTHONPATH": str(Path(__file__).parents[2])}
    run = subprocess.run([sys.executable, "-c", SCRIPT], env=environment, stdout=subprocess.PIPE, check=True)
    with np.load(io.BytesIO(run.stdout)) as arrays:
        return dict(arrays)


def test_both_kernels_give_the_same_bits_within_a_hundredth_of_a_millimetre_of_exact_sampling():
    fastest, portable = poses_by(""), poses_by("portable")
    assert (fastest["kernel"], portable["kernel"]) == (KERNELS[platform.machine().lower()], "portable")
    assert np.linalg.norm(joints_of(fastest["plain"]) - exact_joints(100, 0.25), axis=-1).max() < 1e-5
    assert np.abs(fastest["layered"] - fastest["plain"]).max() > 0.1
    for poses in ("plain", "layered"):
        assert fastest[poses].tobytes() == portable[poses].tobytes()
