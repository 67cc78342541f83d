"""An entity's components: which it has, and what else must change when one comes, goes or is edited."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import inspect
from msgspec.structs import replace

from cinder.audio import AudioListener, ImpactEmitter
from cinder.physics import (
    BodySettings,
    Box,
    Capsule,
    Compound,
    HeightField,
    Hinge,
    Motion,
    Shape,
    TriangleMesh,
)
from cinder.project import Attachment, Character, Document, Entity, Mover, PlacedModel, get_value, set_value
from cinder_panels.scene import edits
from cinder_panels.scene.pieces import some_sound, with_a_ragdoll_design
from cinder_panels.scene.schema import FieldSpec, initial, specs_of
from cinder_panels.state.document import KeyPath
from cinder_panels.state.move_lists import with_graph_setting
from cinder_panels.text.settings import title


@dataclass(frozen=True)
class Component:
    """A kind of component that the Inspector can add: its first value, and which entities may have it."""

    title: str
    first: Callable[[Document], object]
    needs: Callable[[Entity], bool] = lambda _: True
    why_not: str = ""


def _is_empty(entity: Entity) -> bool:
    return not (entity.has_body or entity.ragdoll or entity.character)


_ONE_FORM = "An entity can have only one of these: a shape, a model, a ragdoll or a character."
_NO_BODY = "Add a shape or a model first."

_SPECIAL = {
    "shape": Component("Shape", lambda _: Box(), _is_empty, _ONE_FORM),
    "model": Component(
        "Model", lambda document: PlacedModel(path=document.player.model), _is_empty, _ONE_FORM
    ),
    "ragdoll": Component("Ragdoll", lambda document: document.ragdolls[0].id, _is_empty, _ONE_FORM),
    "character": Component("Character", lambda _: Character(), _is_empty, _ONE_FORM),
    "mover": Component(
        "Platform motion", lambda _: Mover(travel=(0.0, 2.0, 0.0)), lambda e: e.has_body, _NO_BODY
    ),
    "attachments": Component(
        "Joints", lambda _: (Attachment(joint=Hinge()),), lambda e: e.has_body, _NO_BODY
    ),
    "emitter": Component("Impact emitter", lambda _: ImpactEmitter(), lambda e: not _is_empty(e), _NO_BODY),
    "audio_source": Component("Sound source", some_sound),
    "audio_listener": Component("Listener", lambda _: AudioListener()),
    "sign": Component("Sign", lambda _: "Sign"),
}


def _plain(spec: FieldSpec) -> Component:
    return Component(title(spec.name), lambda _: initial(spec, lambda _: None))


COMPONENTS: Mapping[str, Component] = _SPECIAL | {
    spec.name: _plain(spec)
    for spec in specs_of(Entity)
    if spec.optional and isinstance(spec.kind, inspect.StructType) and spec.name not in _SPECIAL
}
"""Every kind of component, by its field of `Entity`. An optional Struct is one without being listed."""


def with_component(document: Document, id: str, field: str) -> Document:
    """Returns the document with a component added to an entity, at its first value."""
    document = with_a_ragdoll_design(document) if field == "ragdoll" else document
    return with_setting(document, ("entities", id, field), COMPONENTS[field].first(document))


def without_component(document: Document, id: str, field: str) -> Document:
    """Returns the document with a component removed from an entity, and whatever depended on it."""
    changes: dict[str, Any] = {field: getattr(Entity(id=id), field)}
    if field in ("shape", "model"):
        document = edits.unjoined(document, {id})
        changes |= {"mover": None, "attachments": (), "part_materials": (), "body": BodySettings()}
    return edits.with_entities(document, [replace(document.scene[id], **changes)])


def with_setting(document: Document, path: KeyPath, value: Any) -> Document:
    """Returns the document with a value set, and any setting that depends on it changed to suit."""
    if path[-2:] == ("character", "design"):
        return edits.with_design(document, [get_value(document, path[:-2])], value)
    if path[-2:] == ("character", "controller") and value is not None:
        value = document.settings_of(get_value(document, path[:-1])).character
    elif path[-2:] == ("character", "animator") and value is not None:
        value = document.settings_of(get_value(document, path[:-1])).animator
    elif isinstance(capsule := get_value(document, path[:-1]), Capsule):
        fitted = Capsule(value, max(capsule.height, 2 * value))
        path, value = (
            path[:-1],
            fitted if path[-1] == "radius" else Capsule(min(capsule.radius, value / 2), value),
        )
    if "animator" in path[{"player": 1, "entities": 3}.get(str(path[0]), 2) :][:1]:
        return with_graph_setting(document, path, value)
    if path[0] != "entities":
        return set_value(document, path, value)
    id, field = str(path[1]), path[2:]
    entity = document.scene[id]
    if field == ("parent",):
        return edits.reparented(document, [id], value)
    if field == ("body", "motion") and value is not Motion.KINEMATIC:
        entity = replace(entity, mover=None)
    elif field == ("mover",) and value is not None:
        entity = replace(entity, body=replace(entity.body, motion=Motion.KINEMATIC))
    elif entity.body.motion is Motion.DYNAMIC and (
        _is_hollow(value) or (field, value) == (("model", "collider"), "mesh")
    ):
        entity = replace(entity, body=replace(entity.body, motion=Motion.STATIC))
    document = set_value(edits.with_entities(document, [entity]), path, value)
    entity = document.scene[id]
    return edits.with_entities(
        document, [replace(entity, attachments=tuple(map(edits.anchored, entity.attachments)))]
    )


def _is_hollow(shape: Shape | object) -> bool:
    if isinstance(shape, Compound):
        return any(_is_hollow(part.shape) for part in shape.parts)
    return isinstance(shape, TriangleMesh | HeightField)
