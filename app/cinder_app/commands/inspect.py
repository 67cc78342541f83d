"""`cinder inspect`: says what a file holds, having loaded it as the sandbox would."""

import argparse
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cinder import BadFileError, Simulation, load_project, printable
from cinder.anim import load_clip, load_skeleton
from cinder.audio import load_sound
from cinder.input import InputMap
from cinder.models import load_model
from cinder.project import Document, Move
from cinder.takes import load_take
from cinder_app.commands._options import add_json_option
from cinder_app.console import Exit, say
from cinder_app.files.kinds import Kind, kind_of
from cinder_panels.text.moves import slips_in

Facts = dict[str, Any]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    add_json_option(parser)


def _model(path: Path) -> Facts:
    model = load_model(path)
    skeleton = model.rig.skeleton
    try:
        for index in range(len(model.rig.clips)):
            model.sample(index)
    except ValueError as error:
        raise BadFileError(f"{printable(path)}: {error}") from None
    rest = model.sample()
    corners = rest.bounds() if model.parts or not skeleton.nodes else list(rest.node_positions().values())
    return {
        "nodes": len(skeleton.nodes),
        "skins": len(model.skins),
        "joints": len({bone for skin in model.skins for bone in skin.bones}),
        "humanoid_bones": len(model.humanoid),
        "vertices": sum(len(part.positions) for part in model.parts),
        "triangles": sum(len(part.triangles) for part in model.parts),
        "morph_targets": sum(map(len, skeleton.morphs.values())),
        "size": np.ptp(np.array(corners, float), axis=0).round(4).tolist(),
        "clips": [{"name": clip.name, "duration": round(clip.end, 6)} for clip in model.rig.clips],
        "report": [{"kind": note.kind, "text": note.text} for note in model.report],
    }


def _skeleton(path: Path) -> Facts:
    skeleton = load_skeleton(path)
    joints = sum(len(skin.bones) for skin in skeleton.skins)
    return {"joints": joints, "bones": list(skeleton.names)}


def _clip(path: Path) -> Facts:
    clip = load_clip(path)
    return {"name": clip.name, "duration": round(clip.end, 6), "channels": len(clip.channels)}


def _sound(path: Path) -> Facts:
    sound = load_sound(path)
    samples = sound.samples()
    return {
        "frames": len(samples),
        "channels": sound.channels,
        "rate": sound.rate,
        "seconds": len(samples) / sound.rate,
        "rms": float(np.sqrt(np.mean(np.square(samples, dtype=float)))),
        "peak": float(np.abs(samples).max()),
        "warnings": list(sound.warnings),
    }


def _controls(bindings: InputMap) -> list[Facts]:
    return [
        {"name": c.name, "kind": c.kind, "bindings": list(map(str, c.bindings))} for c in bindings.controls
    ]


def _bindings(path: Path) -> Facts:
    return {"controls": _controls(InputMap.load(path))}


def _project(path: Path) -> Facts:
    project = load_project(path)
    document = project.document
    # Only running it shows that its shapes can be built and that its graph fits its model.
    with Simulation(project, workers=0) as sim:
        counts = {count.kind: count.live for count in sim.resources()}
        if problems := sim.outfit_problems:
            raise BadFileError(f"{printable(project.file)}: {' '.join(problems)}")
    sounds = document.sound_paths()
    warnings = [each for sound in sounds for each in load_sound(project.path_of(sound)).warnings]
    warnings += _move_warnings(document)
    return {
        "name": document.name,
        "model": document.player.model,
        "entities": len(document.entities),
        "bodies": counts["bodies"],
        "joints": counts["constraints"],
        "states": [state.id for state in document.player.animator.states],
        "buses": [bus.id for bus in document.audio.mixer.buses],
        "sounds": len(sounds),
        "controls": _controls(document.bindings),
        "warnings": warnings,
    }


def _move_warnings(document: Document) -> Iterator[str]:
    owners: dict[str, Sequence[Move] | None] = {"player": document.player.moves}
    owners |= {f'characters["{each.id}"]': each.moves for each in document.characters}
    owners |= {
        f'entities["{each.id}"].character': each.character.moves
        for each in document.entities
        if each.character
    }
    for owner, moves in owners.items():
        for move in moves or ():
            slips = list(slips_in(move))
            # A game may give any action to `step`, so this is no error.
            if move.action and move.action not in document.bindings:
                slips.append(
                    f'bindings.txt has no action "{move.action}", so no key starts it. Correct or bind it.'
                )
            yield from (printable(f'{owner}.moves["{move.id}"]: {slip}') for slip in slips)


def _take(path: Path) -> Facts:
    return load_take(path).describe()


_READERS: dict[Kind, Callable[[Path], Facts]] = {
    "model": _model,
    "skeleton": _skeleton,
    "clip": _clip,
    "sound": _sound,
    "bindings": _bindings,
    "project": _project,
    "take": _take,
}


def _facts(path: Path) -> Facts:
    if kind := kind_of(path):
        return {"kind": kind, **_READERS[kind](path)}
    if not path.is_file():
        return _bindings(path)  # the file is missing, and any reader raises the usual error
    raise BadFileError(
        f"{printable(path)}: Cinder does not know this kind of file. It reads glTF, VRM, FBX and BVH "
        "models; .cskel and .cclip files; WAV, FLAC, MP3 and Ogg Vorbis sounds; bindings files; projects; "
        "and takes."
    )


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value)) or "none"
    return f"{value:.5g}" if isinstance(value, float) else printable(value)


def run(options: argparse.Namespace) -> Exit:
    facts = _facts(options.file)
    for warning in facts.get("warnings", ()):
        say(f"warning: {warning}")
    if options.json:
        print(json.dumps(facts, indent=2))
        return Exit.FINE
    facts.pop("warnings", None)
    for key, value in facts.items():
        is_table = isinstance(value, list) and bool(value) and isinstance(value[0], dict)
        print(f"{key.replace('_', ' '):<15}{len(value) if is_table else _text(value)}")
        for row in value if is_table else ():
            name, *rest = map(_text, row.values())
            print(f"  {name:<24} {'  '.join(rest)}")
    return Exit.FINE
