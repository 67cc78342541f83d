"""A live entity, and where its parents put it."""

from msgspec import Struct
from msgspec.structs import replace

from cinder.physics import Motion, RagdollPart, Shape
from cinder.project import Document, Entity
from cinder.sim._colliders import ModelInstance


class Instance(Struct, frozen=True):
    """A live entity. It holds IDs rather than handles, so that it means the same in any world."""

    entity: Entity
    """The entity, with its position and angles in the world's space."""
    carrier: str | None = None
    """The ancestor that it rides on."""
    bodies: tuple[int, ...] = ()
    ragdoll: int | None = None
    parts: tuple[RagdollPart, ...] = ()
    model: ModelInstance | None = None
    controller: int | None = None
    order: int = 0
    """Rises with each entity that enters the scene. One that is built again keeps its number."""

    @property
    def shape(self) -> Shape | None:
        """The shape of its body, if it has exactly one."""
        return self.model.shape if self.model else self.entity.shape

    @property
    def solids(self) -> tuple[int, ...]:
        """The IDs by which a ray or a contact may find it: its bodies, or its controller."""
        return self.bodies if self.controller is None else (self.controller,)


def bare_instance(entity: Entity, document: Document) -> Instance:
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


def inherited(entity: Entity) -> object:
    """All that an entity hands down to those under it: what `bare_instance` reads of an ancestor."""
    return entity.position, entity.angles, entity.parent, entity.mover is None, _is_solid(entity)


def _is_solid(entity: Entity) -> bool:
    return bool(entity.has_body or entity.ragdoll or entity.character)
