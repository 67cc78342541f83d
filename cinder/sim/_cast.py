"""The placed characters. Each makes up actions of its own, and is then driven just as the player is."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import Float32s, Floats
from cinder.anim import AnimationSystem
from cinder.physics import PhysicsWorld
from cinder.project import Document, Entity, Player
from cinder.sim._instance import Instance
from cinder.sim._troupe import AT_REST, Actor, Troupe, split_gaits


class Cast(Struct, frozen=True):
    """Their entities, and what they remember, in one order."""

    ids: tuple[str, ...] = ()
    gaits: bytes = b""

    def exchanged(self, leaving: list[str], joining: list[str]) -> "Cast":
        if not leaving and not joining:
            return self
        gaits = dict(zip(self.ids, split_gaits(self.gaits), strict=True))
        for id in leaving:
            del gaits[id]
        gaits.update(dict.fromkeys(joining, AT_REST))
        return Cast(tuple(gaits), b"".join(gaits.values()))


class CastFrame(Struct, frozen=True, eq=False):
    ids: tuple[str, ...]
    places: Floats
    """A row each: x, y, z and the heading."""
    palettes: Float32s
    morphs: Float32s


def role_of(entity: Entity, document: Document) -> Player:
    """The player's settings, but for those that a placed character has of its own."""
    assert entity.character
    player, own = document.player, entity.character
    return replace(
        player, character=own.controller or player.character, animator=own.animator or player.animator
    )


def troupe_of(
    instances: Iterable[Instance], document: Document, world: PhysicsWorld, animation: AnimationSystem
) -> Troupe:
    def actor(instance: Instance) -> Actor:
        entity = instance.entity
        assert entity.character
        assert instance.controller is not None
        assert instance.animator is not None
        x, y, z = (entity.transform @ (*entity.character.patrol, 1))[:3].tolist()
        handles = world.lookup(instance.controller), animation.lookup(instance.animator)
        return Actor(
            *handles, role_of(entity, document), entity.position, entity.character.behaviour, (x, y, z)
        )

    return Troupe(world, animation, [actor(each) for each in instances])
