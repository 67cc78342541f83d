"""A raised course with a station for each preset move. It runs along -Z, but for the glide, which goes +X."""

import os
from collections.abc import Iterator

from msgspec.structs import replace

from assets.generators.examples import pieces as p
from assets.generators.examples.defaults import example
from cinder._files import ASSETS
from cinder.fit import add_move, move_presets
from cinder.physics import BodySettings, Compound, Cylinder, Hinge, Motion, Part, Slider
from cinder.project import Attachment, Character, Document, Entity, Limit, Project, relinked

GROUND = -6.0  # too far down to climb back from
STEP, LEDGE, TOWER, ROOF, YARD = 1.8, 4.5, 9.5, 6.5, 2.5  # the heights of the decks
FAR_X, CAGE_Z = 22.0, -32.5  # the middle of the cage, where the glide ends
_SLAB = 0.4

_Span = tuple[float, float]


def moves() -> Document:
    sections = (jumps, climbs, cage, slot, gate)
    ground = replace(p.ground(), position=(0, GROUND - 0.5, 0))
    entities = [ground, *(entity for section in sections for entity in section())]
    project = Project(ASSETS / "examples" / "moves", example("Moves", entities, limits=tuple(limits())))
    for name in move_presets():
        project = replace(project, document=add_move(project, name).document)
    return relinked(
        project.document,
        lambda asset: os.path.relpath(project.path_of(asset), project.folder).replace("\\", "/"),
    )


def limits() -> Iterator[Limit]:
    ranges = {
        "double_jump_height": (1.0, 1.3),
        "dash_distance": (3.8, 4.5),
        "mantle_count": (1, 1),
        "wall_jump_height": (1.2, 1.5),
        "glide_distance": (11, None),
        "ground_pound_hits": (2, None),
        "slide_distance": (3.5, 5),
        "attack_3_hits": (2, None),
    }
    for figure, (least, most) in ranges.items():
        yield Limit(take="course", figure=figure, min=least, max=most)


def solid(id: str, xs: _Span, ys: _Span, zs: _Span, color: str = p.STONE) -> Entity:
    base = (sum(xs) / 2, min(ys), sum(zs) / 2)
    return p.block(id, base, (abs(xs[1] - xs[0]), abs(ys[1] - ys[0]), abs(zs[1] - zs[0])), color)


def deck(id: str, xs: _Span, top: float, zs: _Span, color: str) -> Iterator[Entity]:
    """A slab on a pier. The slab overhangs, so that the pier is no wall to climb."""
    yield solid(id, xs, (top - _SLAB, top), zs, color)
    inner = [(min(span) + 0.8, max(span) - 0.8) for span in (xs, zs)]
    yield solid(f"{id} pier", inner[0], (GROUND, top - _SLAB), inner[1], p.SLATE)


def jumps() -> Iterator[Entity]:
    yield from deck("start", (-3.5, 3.5), 0, (4, -7), p.STONE)
    yield p.sign("If you fall: Backspace", (-2.9, 0.4, -5))
    yield p.sign("Double jump: Space, Space", (0, STEP + 0.7, -9.3))
    yield from deck("step", (-2.5, 2.5), STEP, (-9, -15), p.TEAL)
    yield p.sign("Dash: Space, then Q", (1.7, STEP + 0.9, -15))
    yield from deck("landing", (-2.5, 2.5), STEP, (-21, -28.8), p.EMBER)


def climbs() -> Iterator[Entity]:
    yield p.sign("Mantle: hold Space", (-1.4, LEDGE - 0.7, -27.6))
    yield solid("ledge", (-2.5, 2.5), (GROUND, LEDGE), (-28, -34.5), p.AMBER)
    yield p.sign("Wall jump: Space at each wall", (0, LEDGE + 2.3, -30.3))
    yield solid("left wall", (-2.5, -1.1), (LEDGE, TOWER + 2.5), (-30.5, -34.5), p.BLUE)
    yield solid("tower", (1.1, 5), (LEDGE, TOWER), (-30.5, -34.5), p.BLUE)
    yield solid("tower pier", (2.5, 5), (GROUND, LEDGE), (-30.5, -34.5), p.SLATE)
    yield solid("back wall", (-2.5, 1.1), (LEDGE, TOWER + 2.5), (-34.5, -35), p.STONE)
    yield p.sign("Glide: hold Z", (4.2, TOWER + 2.1, CAGE_Z - 2))


def cage() -> Iterator[Entity]:
    """Its only way in is a hatch in the roof, whose two leaves a ground pound drives apart."""
    left, right, near, far = FAR_X - 4, FAR_X + 4, CAGE_Z + 5, CAGE_Z - 5
    yield from deck("cage floor", (left, right), YARD, (near, far), p.STONE)
    under = (ROOF - _SLAB, ROOF)
    yield solid("roof left", (left, FAR_X - 1.2), under, (near, far), p.TEAL)
    yield solid("roof right", (FAR_X + 1.2, right), under, (near, far), p.TEAL)
    yield solid("roof near", (FAR_X - 1.2, FAR_X + 1.2), under, (near, CAGE_Z + 1.2), p.TEAL)
    yield solid("roof far", (FAR_X - 1.2, FAR_X + 1.2), under, (CAGE_Z - 1.2, far), p.TEAL)
    for name, side in (("near", 1), ("far", -1)):
        slider = Slider(axis=(0, 0, side), limits=(0, 1.15), friction=250)
        yield p.block(
            f"hatch {name}",
            (FAR_X, ROOF + 0.02, CAGE_Z + side * 0.65),
            (2.6, 0.08, 1.29),
            p.RED,
            body=BodySettings(mass=60),
            material="metal_prop",
            attachments=(Attachment(joint=slider),),
        )
    yield p.sign("Ground pound: Space, then C", (FAR_X - 2.4, ROOF + 1.2, CAGE_Z - 3))
    height = ROOF - _SLAB - YARD
    places = [
        *((x, near - 0.1) for x in (left + 0.1 + 0.6 * n for n in range(14))),
        *((x, near - 0.7 - 0.6 * n) for x in (left + 0.1, right - 0.1) for n in range(16)),
    ]
    bars = tuple(Part(p.box((0.08, height, 0.08)), p.tidy(x - FAR_X, 0, z - CAGE_Z)) for x, z in places)
    yield Entity(
        id="bars",
        position=p.tidy(FAR_X, YARD + height / 2, CAGE_Z),
        shape=Compound(bars),
        body=p.STATIC,
        material="metal_ground",
        color=p.SLATE,
        finish="plain",
    )


def slot() -> Iterator[Entity]:
    """The way out of the cage is too low to jump through, and has a gap that a crouching walk falls into."""
    near = CAGE_Z - 5
    yield p.sign("Slide: run, then C", (FAR_X, YARD + 2, near + 0.5))
    yield solid("lintel", (FAR_X - 4, FAR_X + 4), (YARD + 1.35, ROOF + 4.5), (near, near - 0.8), p.EMBER)
    yield from deck("yard", (FAR_X - 4, FAR_X + 4), YARD, (near - 0.8, near - 14), p.STONE)


def gate() -> Iterator[Entity]:
    z = CAGE_Z - 19
    yield Entity(
        id="sparring partner", position=(FAR_X + 0.25, YARD, z + 8), angles=(0, 180, 0), character=Character()
    )
    for n, (x, y) in enumerate(((-3, 0), (-2.3, 0), (-2.65, 0.6), (3.2, 0)), 1):
        yield p.crate(f"crate {n}", (FAR_X + x, YARD + y, z + 2), turn=n * 7 - 15)
    yield p.sign("Attack: E, E, E", (FAR_X + 2, YARD + 1.9, z + 0.8))
    zs, top = (z + 0.4, z), YARD + 5
    yield solid("gate left", (FAR_X - 4, FAR_X - 0.9), (YARD, top), zs, p.BLUE)
    yield solid("gate right", (FAR_X + 0.9, FAR_X + 4), (YARD, top), zs, p.BLUE)
    yield solid("gate top", (FAR_X - 0.9, FAR_X + 0.9), (YARD + 2.5, top), zs, p.BLUE)
    for name, side in (("left", -1), ("right", 1)):
        # The hinge is too stiff for the player to push, but a blow is stronger.
        hinge = Hinge(anchor=(side * 0.4, 0, 0), axis=(0, -side, 0), limits_degrees=(0, 90), friction=600)
        yield p.block(
            f"door {name}",
            (FAR_X + side * 0.42, YARD + 0.05, z + 0.2),
            (0.82, 2.4, 0.1),
            p.WOOD,
            body=BodySettings(mass=70),
            material="wood_prop",
            finish="crate",
            attachments=(Attachment(joint=hinge),),
        )
    yield from deck("podium", (FAR_X - 2.5, FAR_X + 2.5), YARD, (z, z - 7), p.AMBER)
    sensor = BodySettings(motion=Motion.STATIC, sensor=True)
    place = (FAR_X, YARD + 1.01, z - 4.5)
    yield Entity(id="finish", position=p.tidy(*place), shape=Cylinder(1.3, 2), body=sensor, color=p.TEAL)
    yield p.sign("Finish", (FAR_X, YARD + 2.4, z - 4.5))
