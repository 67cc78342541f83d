"""The animation system on its own: a 1D blend tree swings a lever, whose rig is built in code."""

import math

import numpy as np

from cinder.anim import (
    AnimationSystem,
    AnimatorGraph,
    Blend1D,
    Clip,
    ClipChannel,
    Leaf,
    Parameter,
    Rig,
    Skeleton,
    State,
)


def swing(name: str, degrees: float) -> Clip:
    """A one-second clip that turns the pivot to `degrees` about Z, and back."""
    halves = np.radians([0, degrees, 0]) / 2
    turns = np.column_stack([np.zeros((3, 2)), np.sin(halves), np.cos(halves)])
    return Clip(name, (ClipChannel(0, "rotation", "LINEAR", np.array([0, 0.5, 1]), turns),))


# Each row is a bone's rest translation, rotation and scale. For a real rig, use load_model(path).rig.
rest = np.array([[0, 0, 0, 0, 0, 0, 1, 1, 1, 1], [1, 0, 0, 0, 0, 0, 1, 1, 1, 1]], float)
rig = Rig(Skeleton(("pivot", "tip"), (0, 1), (-1, 0), rest), [swing("gentle", 20), swing("wild", 80)])
tree = Blend1D("effort", (Leaf("gentle", threshold=0), Leaf("wild", threshold=1)))
graph = AnimatorGraph(parameters=(Parameter("effort"),), states=(State("swing", tree),))

with AnimationSystem() as system:
    lever = system.add(rig, graph)
    lever.set("effort", 0.5)
    system.update(0.5)
    x, y, _ = lever.pose().bones[1, :, 3]
    print(f"Half way between the two, it swings to {math.degrees(math.atan2(y, x)):.0f} degrees")
