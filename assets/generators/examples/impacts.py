"""Three props that strike stone, each by a route of its own; one with none; and a path of three materials."""

from msgspec.structs import replace

from assets.generators.examples import pieces as p
from assets.generators.examples.defaults import example
from cinder.audio import ImpactEmitter, PartMaterial, Route
from cinder.physics import Compound, Part
from cinder.project import Document, Entity

_PROPS = {"wood": p.WOOD, "metal": p.BLUE, "stone": p.STONE}


def impacts() -> Document:
    entities = [p.ground()]
    for n, (family, color) in enumerate(_PROPS.items()):
        x = (-3.4, -1.5, 1.7)[n]
        # From different heights, so that they are heard one at a time.
        prop = p.crate(f"{family} prop", (x, (1.2, 5, 11)[n], -4))
        entities += [
            replace(
                prop,
                material=f"{family}_prop",
                color=color,
                finish="crate" if family == "wood" else "plain",
                emitter=ImpactEmitter(stable_id=n + 1),
            ),
            p.sign(f"{family}_prop", (x, 1.3, -4)),
        ]
    entities += [p.ball("rubber prop", (3.8, 3, -4), 0.3, p.RED), p.sign("No route: silent", (3.8, 1.3, -4))]
    slabs = tuple(Part(p.box((2.96, 0.1, 2)), (3.0 * (n - 1), 0.05, 0)) for n in range(3))
    path = Entity(
        id="path",
        position=(0, 0, -9),
        shape=Compound(slabs),
        body=p.STATIC,
        material="stone_ground",
        part_materials=(PartMaterial("wood_ground", 0), PartMaterial("metal_ground", 1)),
        color=p.TEAL,
    )
    entities += [path, p.sign("One body: wood, metal and stone underfoot", (0, 2.6, -9))]
    document = example("Impacts", entities)
    explicit = (
        Route(source=f"{each}_prop", target="stone_ground", output=f"impact_{each}") for each in _PROPS
    )
    # With no fallbacks, so that the Impacts panel has holes to show.
    steps = (route for route in document.audio.routes if route.source == "boot")
    return replace(document, audio=replace(document.audio, routes=(*explicit, *steps)))
