"""Everything but player input that changes a running simulation. Each takes effect at the next tick."""

from typing import TypeAlias

from cinder._maths import ZERO
from cinder._schema import Name, Point, Settings
from cinder.project import Document, Entity


class Edit(Settings, frozen=True, tag="edit"):
    """Runs on under a new document. Only what differs from the old one is touched."""

    document: Document


class Spawn(Settings, frozen=True, tag="spawn"):
    """Adds an entity to the running scene, and not to the document."""

    entity: Entity
    velocity: Point = ZERO


class Despawn(Settings, frozen=True, tag="despawn"):
    """Takes an entity and those under it out of the running scene, and not out of the document."""

    id: Name


class Grab(Settings, frozen=True, tag="grab"):
    """Pulls a point of a dynamic body toward a target, until `Release`. Send it again to move the target."""

    id: Name
    point: Point
    """In the body's own space."""
    target: Point
    part: int = 0
    """Which of a ragdoll's bodies."""


class Release(Settings, frozen=True, tag="release"):
    """Lets go. The body keeps its velocity, so a moving one is thrown."""


class Reset(Settings, frozen=True, tag="reset"):
    """Puts the scene and the player back as the document has them."""


Command: TypeAlias = Edit | Spawn | Despawn | Grab | Release | Reset
