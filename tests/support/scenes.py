"""Small projects for tests, with the playground's player, sounds and bindings."""

import functools

from msgspec.structs import replace

import cinder
from cinder.physics import BodySettings, Box, Motion
from cinder.project import Entity, set_value

STATIC = BodySettings(motion=Motion.STATIC)
KINEMATIC = BodySettings(motion=Motion.KINEMATIC)
FLOOR = Entity(
    id="floor", position=(0, -0.5, 0), shape=Box((50, 0.5, 50)), body=STATIC, material="stone_ground"
)

playground = functools.cache(cinder.load_project)


def scene(*entities, floor=FLOOR, **settings):
    """`settings` are paths into the document, with __ for each dot."""
    document = replace(playground().document, entities=(floor, *entities))
    for path, value in settings.items():
        document = set_value(document, path.replace("__", "."), value)
    return replace(playground(), document=document)


def crate(id, position, **more):
    settings = {"body": BodySettings(mass=10), "material": "wood_prop", **more}
    return Entity(id=id, position=position, shape=Box((0.25, 0.25, 0.25)), **settings)


def run(sim, ticks, **actions):
    """Returns each tick's result."""
    return [sim.step(actions) for _ in range(ticks)]


def cues_of(results):
    return [cue for result in results for cue in result.cues]
