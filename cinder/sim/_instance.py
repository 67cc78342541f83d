"""A live entity, and where its parents put it."""

from msgspec import Struct
from msgspec.structs import replace

from cinder.physics import Motion, RagdollPart, Shape
from cinder.project import Document, Entity
from cinder.sim._models import Figure


class Instance(Struct, frozen=True):
    """It holds IDs rather than handles, so that it means the same in any world."""

    entity: Entity
    """With its position and angles in the world."""
    carrier: str | None = None
    """The ancestor that it rides on."""
    bodies: tuple[int, ...] = ()
    ragdoll: int | None = None
    parts: tuple[RagdollPart, ...] = ()
    figure: Figure | None = None
    controller: int | None = None
    animator: int | None = None

    @property
    def shape(self) -> Shape | None:
        """Of its one body, if that is what it has."""
        return self.figure.shape if self.figure else self.entity.shape

    @property
    def solids(self) -> tuple[int, ...]:
        """What a ray or a contact may find of it."""
        return self.bodies if self.controller is None else (self.controller,)


def planned(entity: Entity, document: Document) -> Instance:
    """The instance as it will be, before anything is built for it."""
    if entity.parent is None:
        return Instance(entity)
    scene = document.scene
    ancestors = [scene[entity.parent], *scene.ancestors(entity.parent)]
    entity = entity.placed_at(scene.transform(entity.parent) @ entity.transform)
    if not _is_solid(entity):
        return Instance(entity, next((each.id for each in ancestors if _is_solid(each)), None))
    # Whatever forces move goes its own way, and only a mover's path is known in time to carry a body.
    carrier = next((each.id for each in ancestors if each.mover), None)
    if carrier is None or not entity.has_body or entity.body.motion is Motion.DYNAMIC:
        return Instance(entity)
    return Instance(replace(entity, body=replace(entity.body, motion=Motion.KINEMATIC)), carrier)


def bearing(entity: Entity) -> object:
    """All that `planned` reads of an ancestor."""
    return entity.position, entity.angles, entity.parent, entity.mover is None, _is_solid(entity)


def _is_solid(entity: Entity) -> bool:
    return bool(entity.has_body or entity.ragdoll or entity.character)
