"""Changes that must reach the entities of the prefabs as well as those of the scene."""

from collections.abc import Callable

from msgspec.structs import replace

from cinder.project import Document, Entity


def with_each_entity(document: Document, change: Callable[[Entity], Entity]) -> Document:
    """Returns the document, not yet validated, with every entity of its scene and its prefabs changed."""
    prefabs = tuple(replace(each, entities=tuple(map(change, each.entities))) for each in document.prefabs)
    return replace(document, entities=tuple(map(change, document.entities)), prefabs=prefabs)
