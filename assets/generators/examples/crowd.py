"""Hundreds of characters, each with an animator of its own."""

from assets.generators.examples import pieces as p
from assets.generators.examples.defaults import example
from cinder.anim import AnimatorGraph, Blend1D, Leaf, Parameter, State
from cinder.project import CameraSettings, CrowdSettings, Document


def crowd() -> Document:
    gaits = (Leaf(clip, speed, threshold=speed) for clip, speed in (("Idle", 0), ("Walk", 1.5), ("Run", 4)))
    walking = State("move", Blend1D("speed", tuple(gaits)), match_ground_speed="speed")
    walkers = CrowdSettings(
        model="../../models/mannequin_low.glb",
        count=300,
        centre=(0, 0, -21),
        animator=AnimatorGraph(parameters=(Parameter("speed"),), states=(walking,)),
    )
    entities = [
        p.ground(),
        p.block("plinth", walkers.centre, (3, 1, 3)),
        p.stairs("lookout", (5, 0, 2.5), 2, 0.2, 0.35, 10),
        *(p.crate(f"crate {n + 1}", (-4 - 0.8 * n, 0, -1), turn=12 * n) for n in range(3)),
    ]
    return example("Crowd", entities, crowd=walkers, camera=CameraSettings(distance=6, pitch_degrees=20))
