"""The small examples, each of which shows one part of the physics."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

from assets.generators.examples import pieces as p
from assets.generators.examples.defaults import example
from cinder.physics import (
    BallJoint,
    BodySettings,
    Capsule,
    Compound,
    Cone,
    Distance,
    Hinge,
    JointSettings,
    Part,
    RagdollPart,
    Slider,
    Sphere,
    Weld,
)
from cinder.project import Attachment, Document, Entity, Mover, RagdollDesign

ALONG_X = p.tidy(0, 0, math.sqrt(0.5), math.sqrt(0.5))


def ballpit() -> Document:
    centre, colors = -8.0, (p.EMBER, p.AMBER, p.TEAL, p.BLUE, p.RED)
    walls = [
        p.block("far wall", (0, 0, centre - 3.65), (7.6, 0.8, 0.3)),
        p.block("near wall", (0, 0, centre + 3.65), (7.6, 0.8, 0.3)),
        p.block("left wall", (-3.65, 0, centre), (0.3, 0.8, 7)),
        p.block("right wall", (3.65, 0, centre), (0.3, 0.8, 7)),
        p.stairs("steps", (0, 0, centre + 5.2), 2, 0.2, 0.35, 4),
    ]
    balls = [
        p.ball(
            f"ball {n + 1}",
            (
                (x - 4.5) * 0.6 + 0.05 * math.sin(n),
                1.7 + y * 0.6,
                centre + (z - 4.5) * 0.6 + 0.05 * math.cos(n),
            ),
            0.22,
            colors[(n * n + n // 7) % len(colors)],
            mass=0.5,
        )
        for n, (y, x, z) in enumerate(itertools.product(range(2), range(10), range(10)))
    ]
    stirrer = Entity(
        id="stirrer",
        position=(0, 0.55, centre),
        shape=Sphere(0.75),
        body=p.KINEMATIC,
        material="metal_ground",
        color=p.SLATE,
        finish="plain",
        mover=Mover(orbit_radius=2, period=7),
    )
    return example(
        "Ball pit",
        [p.ground(), *walls, *balls, stirrer, p.sign("The big ball shoves you too", (0, 2.4, centre))],
    )


def _jointed(
    id: str, base: p.Vec3, size: p.Vec3, joint: JointSettings, to: str | None = None, **more: Any
) -> Entity:
    settings = {"body": BodySettings(mass=15), "material": "wood_prop", "color": p.WOOD, **more}
    return p.block(id, base, size, attachments=(Attachment(to=to, joint=joint),), **settings)


def _joint_gallery() -> Iterator[Entity]:
    z = -7
    yield p.block("gantry", (-4.5, 3.2, z), (6.5, 0.2, 0.3), p.SLATE)
    for side, x in (("left", -7.6), ("right", -1.4)):
        yield p.block(f"gantry post {side}", (x, 0, z), (0.25, 3.2, 0.25), p.SLATE)
    above = None
    for n in range(5):
        link = BallJoint(anchor=(0, 0.25, 0))
        yield _jointed(
            f"link {n + 1}", (-6.4, 2.74 - n * 0.5, z), (0.16, 0.42, 0.16), link, above, color=p.AMBER
        )
        above = f"link {n + 1}"
    yield p.sign("Ball", (-6.4, 3.8, z))
    rope = Distance(other_anchor=(0, 1.4, -1.4), limits=(0, 2))
    yield _jointed("on a rope", (-4.5, 1.5, z + 1.4), (0.6, 0.6, 0.6), rope, finish="crate")
    yield p.sign("Distance", (-4.5, 3.8, z))
    yield _jointed(
        "punchbag", (-2.7, 0.9, z), (0.4, 2.2, 0.4), Cone(anchor=(0, 1.2, 0), swing_degrees=25), color=p.RED
    )
    yield p.sign("Cone", (-2.7, 3.8, z))

    yield p.block("door post", (-0.6, 0, z), (0.2, 2.3, 0.2), p.SLATE)
    hinge = Hinge(anchor=(-0.7, 0, 0), limits_degrees=(-100, 100), friction=2)
    yield _jointed("door", (0.1, 0.05, z), (1.2, 2.1, 0.08), hinge, "door post")
    yield p.sign("Hinge, with limits", (0.1, 2.8, z))
    yield Entity(
        id="windmill",
        position=(3, 1.7, z),
        shape=Compound((Part(p.box((2.8, 0.25, 0.1))), Part(p.box((0.25, 2.8, 0.1))))),
        body=BodySettings(mass=30),
        material="metal_prop",
        color=p.EMBER,
        attachments=(Attachment(joint=Hinge(axis=(0, 0, 1), motor_speed=60, motor_strength=400)),),
    )
    yield p.block("windmill post", (3, 0, z - 0.25), (0.2, 1.8, 0.2), p.SLATE)
    yield p.sign("Hinge, with a motor", (3, 3.5, z))
    # Its motor holds it against the near stop, so that it comes back when pushed.
    piston = Slider(axis=(0, 0, -1), limits=(0, 3), motor_speed=-1, motor_strength=120)
    yield _jointed("piston", (6, 0.1, z), (1.2, 1.2, 0.6), piston, color=p.TEAL, material="metal_prop")
    yield p.sign("Slider: push it", (6, 1.9, z))
    yield p.crate("welded crate 1", (3.4, 0, -3.2))
    yield _jointed(
        "welded crate 2", (3.7, 0.6, -3.2), (0.6, 0.6, 0.6), Weld(), "welded crate 1", finish="crate"
    )
    yield p.sign("Weld", (3.55, 1.6, -3.2))


def joints() -> Document:
    return example("Joints", [p.ground(), *_joint_gallery()])


def dummy() -> RagdollDesign:
    """1.75 m tall, standing with its arms out."""

    def part(
        name: str, parent: str, shape: Any, at: p.Vec3, pivot: p.Vec3, mass: float, swing: float, **more: Any
    ) -> RagdollPart:
        return RagdollPart(
            name=name,
            parent=parent,
            shape=shape,
            position=at,
            pivot=pivot,
            mass=mass,
            swing_degrees=swing,
            **more,
        )

    parts = [
        RagdollPart(name="hips", shape=Capsule(0.12, 0.36), position=(0, 0.96, 0), rotation=ALONG_X, mass=12),
        part("belly", "hips", Capsule(0.11, 0.3), (0, 1.15, 0), (0, 1.06, 0), 9, 25, rotation=ALONG_X),
        part("chest", "belly", Capsule(0.13, 0.4), (0, 1.35, 0), (0, 1.24, 0), 14, 20, rotation=ALONG_X),
        part("head", "chest", Capsule(0.1, 0.26), (0, 1.62, 0), (0, 1.49, 0), 5, 35),
    ]
    for side, x in (("left", 1), ("right", -1)):
        parts += [
            part(
                f"{side} arm",
                "chest",
                Capsule(0.055, 0.34),
                (0.35 * x, 1.42, 0),
                (0.2 * x, 1.42, 0),
                3,
                85,
                rotation=ALONG_X,
            ),
            part(
                f"{side} forearm",
                f"{side} arm",
                Capsule(0.048, 0.4),
                (0.67 * x, 1.42, 0),
                (0.49 * x, 1.42, 0),
                2,
                70,
                rotation=ALONG_X,
            ),
            part(f"{side} thigh", "hips", Capsule(0.08, 0.48), (0.1 * x, 0.68, 0), (0.1 * x, 0.9, 0), 8, 55),
            part(
                f"{side} shin",
                f"{side} thigh",
                Capsule(0.06, 0.5),
                (0.1 * x, 0.25, 0),
                (0.1 * x, 0.47, 0),
                4,
                50,
            ),
        ]
    return RagdollDesign("dummy", tuple(parts))


def ragdolls() -> Document:
    colors = (p.AMBER, p.TEAL, p.BLUE, "#e8e4dc")
    dummies = [
        Entity(
            id=f"dummy {n + 1}",
            position=p.tidy((n % 4 - 1.5) * 1.9, 2.2 + n // 4 * 2.4, -7.6 - n // 4 * 0.8),
            angles=(35 + 10 * (n % 3), 40 * n % 110 - 50, 0),
            ragdoll="dummy",
            material="rubber_prop",
            color=colors[n % len(colors)],
            finish="plain",
        )
        for n in range(8)
    ]
    scenery = [
        p.ground(),
        p.stairs("stairs", (0, 0, -5.5), 9, 0.22, 0.3, 12),
        p.block("landing", (0, 0, -10.1), (9, 2.64, 2)),
    ]
    return example(
        "Ragdolls",
        [*scenery, *dummies, p.sign("Drag one with the mouse", (0, 3.6, -9.5))],
        ragdolls=(dummy(),),
    )
