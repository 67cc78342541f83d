"""Small rigs whose poses can be read as numbers."""

import numpy as np

from cinder.anim import AnimatorGraph, Blend1D, Clip, ClipChannel, Leaf, Parameter, Rig, Skeleton, Skin


def clip(name, path, duration, first, last):
    return Clip(
        name, (ClipChannel(0, path, "LINEAR", np.array([0.0, duration]), np.array([first, last], float)),)
    )


def yaw(degrees):
    return (0, np.sin(np.radians(degrees) / 2), 0, np.cos(np.radians(degrees) / 2))


# x says which clip it is, and y how far through it is.
RIG = Rig(
    Skeleton(
        ("bone",),
        (0,),
        (-1,),
        np.array([[0, 0, 0, 0, 0, 0, 1, 1, 1, 1.0]]),
        (Skin((0,), np.eye(4)[None], np.eye(4)),),
    ),
    [
        clip("idle", "translation", 4, (0, 0, 0), (0, 1, 0)),
        clip("walk", "translation", 1, (10, 0, 0), (10, 1, 0)),
        clip("run", "translation", 0.5, (30, 0, 0), (30, 1, 0)),
        clip("left", "rotation", 1, yaw(170), yaw(170)),
        clip("left, negated", "rotation", 1, -np.array(yaw(170)), -np.array(yaw(170))),
        clip("right", "rotation", 1, yaw(-170), yaw(-170)),
    ],
)
GAITS = Blend1D("speed", (Leaf("run", 6, threshold=6), Leaf("idle"), Leaf("walk", 2, threshold=2)))


def graph(*states, transitions=()):
    return AnimatorGraph(parameters=(Parameter("speed"),), states=states, transitions=transitions)


def palette(animation, animator):
    return animation.poses([animator])[0][0]


def channel(node, path, values, duration=1.0):
    return ClipChannel(node, path, "LINEAR", np.linspace(0, duration, len(values)), np.array(values, float))


def chain(names, clips, rests=(), morphs=None):
    """Each bone is the child of the one before."""
    count = len(names)
    rest = np.tile([0, 0, 0, 0, 0, 0, 1, 1, 1, 1.0], (count, 1))
    for bone, row in enumerate(rests):
        rest[bone] = row
    skin = Skin(tuple(range(count)), np.tile(np.eye(4), (count, 1, 1)), np.eye(4))
    skeleton = Skeleton(names, tuple(range(count)), tuple(range(-1, count - 1)), rest, (skin,), morphs or {})
    return Rig(skeleton, clips)


def heading(matrix):
    return np.degrees(np.arctan2(matrix[0, 2], matrix[2, 2]))
