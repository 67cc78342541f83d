"""The test course. The player starts at the origin, facing down a clear lane along -Z."""

from collections.abc import Iterator

from assets.generators.examples import pieces as p
from assets.generators.examples.defaults import example
from cinder.physics import BodySettings, Compound, Cylinder, Hinge, Motion, Part, Sphere
from cinder.project import Attachment, Document, Entity, Limit, Mover

DECK_HEIGHT = 1.2
DECK_EDGE = -12.0


def playground() -> Document:
    sections = (stairs, slopes, props, ledges, gaps, platforms, toys, roof_and_trigger)
    entities = [p.ground(), *(entity for section in sections for entity in section())]
    limits = (
        Limit(take="course", figure="jump_height", min=1.1, max=1.3),
        Limit(take="course", figure="stopping_distance", max=1.0),
    )
    return example("Playground", entities, limits=limits)


def stairs() -> Iterator[Entity]:
    yield p.block("stairs deck", (-7, 0, DECK_EDGE - 1.5), (8, DECK_HEIGHT, 3))
    for x, rise, tread in ((-4, 0.2, 0.35), (-7, 0.1, 0.3), (-10, 0.3, 0.45)):
        steps = round(DECK_HEIGHT / rise)
        yield p.stairs(
            f"stairs {rise * 100:.0f} cm", (x, 0, DECK_EDGE + steps * tread), 2, rise, tread, steps
        )
        yield p.sign(f"Stairs {rise * 100:.0f} cm", (x, DECK_HEIGHT + 0.8, DECK_EDGE))


def slopes() -> Iterator[Entity]:
    height = 1.6
    yield p.block("slopes deck", (8.25, 0, DECK_EDGE - 1.5), (10.5, height, 3))
    for n, degrees in enumerate((20, 30, 40, 50, 60)):
        x = 3.95 + 2.15 * n
        yield p.ramp(
            f"slope {degrees}", (x, height, DECK_EDGE), 1.9, degrees, p.TEAL if degrees < 45 else p.RED
        )
        yield p.sign(f"Slope {degrees}°", (x, height + 0.7, DECK_EDGE))


def props() -> Iterator[Entity]:
    count = 0
    for level in range(4):
        for n in range(4 - level):
            count += 1
            x = (n - (3 - level) / 2) * 0.68
            yield p.crate(f"crate {count}", (x, level * 0.6, -13), turn=(count * 5) % 9 - 4)
    yield p.crate("loose crate", (-2.4, 0, -6.4), turn=25)
    yield p.crate("heavy crate", (-4.6, 0, -4.6), side=1, mass=90, turn=-12)
    yield p.ball("red ball", (2.3, 0.35, -6.6), 0.35, p.RED)
    yield p.ball("amber ball", (3.2, 0.25, -5.6), 0.25, p.AMBER)
    for n, (x, z) in enumerate(((5.6, -4.4), (6.3, -4.9)), 1):
        yield Entity(
            id=f"barrel {n}",
            position=(x, 0.45, z),
            shape=Cylinder(0.3, 0.9),
            body=BodySettings(mass=18, angular_damping=0.4),
            material="metal_prop",
            color=p.BLUE,
            finish="plain",
        )


def ledges() -> Iterator[Entity]:
    for n, height in enumerate((0.2, 0.4, 0.6, 1.0, 1.4)):
        z = -6 + 2.6 * n
        yield p.block(
            f"ledge {height * 100:.0f} cm", (-13, 0, z), (2, height, 2), p.AMBER if height <= 0.4 else p.STONE
        )
        yield p.sign(f"Ledge {height * 100:.0f} cm", (-13, height + 0.6, z))


def gaps() -> Iterator[Entity]:
    # They run on from the stairs' deck.
    edge = DECK_EDGE - 3
    for width in (1, 2, 3, 4):
        yield p.sign(f"Gap {width} m", (-7, DECK_HEIGHT + 0.5, edge - width / 2))
        yield p.block(f"after gap {width} m", (-7, 0, edge - width - 2), (3, DECK_HEIGHT, 4))
        edge -= width + 4


def platforms() -> Iterator[Entity]:
    yield p.platform("lift", (6, 0, -20), (2.5, 0.2, 2.5), Mover(travel=(0, 3, 0), period=7))
    yield p.sign("Lift", (4.2, 1.6, -18.6))
    yield p.block("tower", (6, 0, -22.8), (3, 3.2, 3), p.SLATE)
    yield p.platform("shuttle", (8.8, 3, -22.8), (2.5, 0.2, 2.5), Mover(travel=(6, 0, 0), period=8))
    yield p.sign("Shuttle", (11.8, 4.4, -22.8))
    yield p.block("far tower", (17.6, 0, -22.8), (3, 3.2, 3), p.SLATE)
    yield Entity(
        id="turntable",
        position=(12, 0.1, -2),
        shape=Cylinder(2.5, 0.2),
        body=p.KINEMATIC,
        material="metal_ground",
        color=p.BLUE,
        mover=Mover(spin_degrees=(0, 40, 0)),
    )
    yield p.sign("Turntable", (12, 1.3, -2))


def toys() -> Iterator[Entity]:
    for side, x in (("left", -1.6), ("right", 1.6)):
        yield p.block(f"pendulum post {side}", (x, 0, -20), (0.25, 4.4, 0.25), p.SLATE)
    yield p.block("pendulum beam", (0, 4.4, -20), (3.45, 0.25, 0.25), p.SLATE)
    yield Entity(
        id="pendulum",
        position=(0, 4.3, -20),
        angles=(35, 0, 0),
        shape=Compound((Part(Cylinder(0.04, 3), (0, -1.5, 0)), Part(Sphere(0.55), (0, -3.4, 0)))),
        body=BodySettings(mass=150, linear_damping=0, angular_damping=0),
        material="metal_prop",
        color=p.EMBER,
        finish="plain",
        attachments=(Attachment(joint=Hinge(axis=(1, 0, 0))),),
    )
    yield p.sign("Pendulum", (0, 5.1, -20))
    yield p.block("seesaw stand", (9, 0, 5), (0.3, 0.4, 1.2), p.SLATE)
    yield p.block(
        "seesaw",
        (9, 0.5, 5),
        (5, 0.1, 1.2),
        p.WOOD,
        body=BodySettings(mass=60, angular_damping=1),
        material="wood_prop",
        attachments=(Attachment(to="seesaw stand", joint=Hinge(axis=(0, 0, 1))),),
    )
    yield p.sign("Seesaw", (9, 1.6, 5))


def roof_and_trigger() -> Iterator[Entity]:
    for side, z in (("front", 4), ("back", 7)):
        yield p.block(f"low roof wall {side}", (-6, 0, z), (3, 1.35, 0.3))
    yield p.block("low roof", (-6, 1.35, 5.5), (3, 0.2, 3.3), p.AMBER)
    yield p.sign("Low roof: crouch", (-6, 2.1, 5.5))
    sensor = BodySettings(motion=Motion.STATIC, sensor=True)
    yield p.block("trigger", (1, 0.01, 8), (2, 2, 2), p.TEAL, body=sensor, material=None)
    yield p.sign("Trigger", (1, 2.4, 8))
