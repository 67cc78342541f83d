"""Exports a character for any engine: one GLB, its values as JSON with a schema, and traces of its takes."""

import enum
import json
import math
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._files import PathLike
from cinder._schema import about, describe_fields
from cinder.anim import AnimatorGraph
from cinder.export._folder import ExportFolder, ExportReport
from cinder.export._left_out import IN_THE_MODEL, WHOLE, Carried, left_out
from cinder.export._models import dressed, glb_of, under_root, without_clips
from cinder.export._names import Names
from cinder.export._traces import Reference, reference_of
from cinder.input import InputMap
from cinder.physics import CharacterSettings
from cinder.project import CameraSettings, Document, Entity, Move, PhysicsSettings, Player, Project
from cinder.sim import TICK, Simulation
from cinder.sim._internal import ModelStore, model_transform, models_of
from cinder.takes import load_take, take_files

_MODEL = "character.glb"
_AS_THEY_ARE = (CharacterSettings, Move, AnimatorGraph, CameraSettings, InputMap, PhysicsSettings, Entity)


class Values(Struct, kw_only=True):
    """A tuned character and its level. Units are metres, seconds and kilograms, and Y is up."""

    cinder_bundle: Annotated[int, about("The version of this format")] = 1
    name: Annotated[str, about("The project's name")]
    tick: Annotated[float, about("The length of one step of the simulation", "s")] = TICK
    model: Annotated[str, about("The character at its fitted size, on its feet and facing +Z")] = _MODEL
    traces: Annotated[dict[str, str], about("The file of each take's trace")]
    character: CharacterSettings
    moves: tuple[Move, ...]
    animator: AnimatorGraph
    camera: CameraSettings
    bindings: InputMap
    physics: PhysicsSettings
    entities: Annotated[tuple[Entity, ...], about("The level in which the traces were made")]


_CARRIED: Carried = {
    Document: ("name", "limits", "prefabs", "player", *Values.__struct_fields__),
    Player: (*IN_THE_MODEL, "position", "heading_degrees", "character", "moves", "animator"),
    **dict.fromkeys(_AS_THEY_ARE, WHOLE),
}


def export_bundle(project: Project, folder: PathLike, *, overwrite: bool = False) -> ExportReport:
    """Writes the player's model and clips, its values and graph, and a trace of each take, for any engine.

    A file that has been edited since the last export is kept, or with `overwrite` is backed up and replaced.
    """
    target = ExportFolder(folder, "manifest.json")
    with Simulation(project, workers=0) as sim:
        models = models_of(sim)
    document, player = project.document, project.document.player
    placement = model_transform(player, np.zeros(3), -math.pi)
    files = {_MODEL: glb_of(under_root(dressed(models, player), "Fitted", placement))}
    traces, names, notes = {}, Names(for_files=True), list[str]()
    for name, file in take_files(project.folder).items():
        reference = reference_of(project, load_take(file))
        traces[name] = f"traces/{names.of(name)}.json"
        files[traces[name]] = _trace_json(reference)
        notes += [f"{traces[name]}: {note}" for note in reference.notes]
    values = Values(
        name=document.name,
        traces=traces,
        character=player.character,
        moves=player.moves,
        animator=player.animator,
        camera=document.camera,
        bindings=document.bindings,
        physics=document.physics,
        entities=tuple(_with_models(document, models, files)),
    )
    files["values.json"] = _json(_plain(values))
    files["values.schema.json"], files["trace.schema.json"] = _schema(Values), _schema(Reference)
    report = target.write(files, inputs=project.files(), overwrite=overwrite)
    return replace(report, left_out=(*left_out(project, _CARRIED), *notes))


def _with_models(document: Document, models: ModelStore, files: dict[str, bytes]) -> Iterator[Entity]:
    names = Names(for_files=True)
    for entity in document.entities:
        if entity.model:
            path = f"level/{names.of(PurePosixPath(entity.model.path).stem, entity.model.path)}.glb"
            if path not in files:
                files[path] = glb_of(without_clips(models.file(entity.model.path)))
            entity = replace(entity, model=replace(entity.model, path=path))
        yield entity


def _plain(value: object) -> Any:
    """Every field is written, even at its default, so that a reader needs no defaults of its own."""
    if isinstance(value, Struct):
        config = value.__struct_config__
        tag = {config.tag_field: config.tag} if config.tag else {}
        return tag | {name: _plain(getattr(value, name)) for name in value.__struct_fields__}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    return value.value if isinstance(value, enum.Enum) else value


def _json(plain: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(plain)) + b"\n"


def _trace_json(reference: Reference) -> bytes:
    """A line for each tick, so that two traces can be compared as text."""
    fields = []
    for name, value in json.loads(json.dumps(_plain(reference)), parse_float=_rounded).items():
        is_long = name in ("ticks", "rows") and value
        text = "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]" if is_long else json.dumps(value)
        fields.append(f'  "{name}": {text}')
    return ("{\n" + ",\n".join(fields) + "\n}\n").encode()


def _rounded(number: str) -> float:
    return round(float(number), 7) + 0.0


def _schema(kind: type[Struct]) -> bytes:
    schema = msgspec.json.schema(kind)
    for each in _structs(Struct):
        properties = schema["$defs"].get(each.__name__, {}).get("properties", {})
        if each.__module__.startswith("cinder.") and properties.keys() >= set(each.__struct_fields__):
            for field in describe_fields(each):
                properties[field.name] |= {"unit": field.unit} if field.unit else {}
    return _json({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema})


def _structs(base: type[Struct]) -> Iterator[type[Struct]]:
    for each in base.__subclasses__():
        yield from (each, *_structs(each))
