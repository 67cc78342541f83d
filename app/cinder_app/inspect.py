"""`cinder inspect`: says what a file holds, having loaded it as the sandbox would."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from cinder import BadFileError, Simulation, load_project, printable
from cinder.anim import load_clip, load_skeleton
from cinder.audio import load_sound
from cinder.gltf import load_model
from cinder.input import InputMap
from cinder.takes import load_take
from cinder_app.console import Exit

Facts = dict[str, Any]


def _model(path: Path) -> Facts:
    model = load_model(path)
    skeleton = model.rig.skeleton
    try:
        for index in range(len(model.rig.clips)):
            model.sample(index)
    except ValueError as error:
        raise BadFileError(f"{printable(path)}: {error}") from None
    low, high = model.sample().bounds()
    return {
        "kind": "model",
        "nodes": len(skeleton.nodes),
        "skins": len(model.skins),
        "joints": len({bone for skin in model.skins for bone in skin.bones}),
        "vertices": sum(len(part.positions) for part in model.parts),
        "triangles": sum(len(part.triangles) for part in model.parts),
        "morph_targets": sum(map(len, skeleton.morphs.values())),
        "size": (high - low).round(4).tolist(),
        "clips": [{"name": clip.name, "duration": round(clip.end, 6)} for clip in model.rig.clips],
        "report": [{"kind": note.kind, "text": note.text} for note in model.report],
    }


def _skeleton(path: Path) -> Facts:
    skeleton = load_skeleton(path)
    joints = sum(len(skin.bones) for skin in skeleton.skins)
    return {"kind": "skeleton", "joints": joints, "bones": list(skeleton.names)}


def _clip(path: Path) -> Facts:
    clip = load_clip(path)
    return {"kind": "clip", "name": clip.name, "duration": round(clip.end, 6), "channels": len(clip.channels)}


def _sound(path: Path) -> Facts:
    sound = load_sound(path)
    samples = sound.samples()
    return {
        "kind": "sound",
        "frames": len(samples),
        "channels": sound.channels,
        "rate": sound.rate,
        "seconds": len(samples) / sound.rate,
        "rms": float(np.sqrt(np.mean(np.square(samples, dtype=float)))),
        "peak": float(np.abs(samples).max()),
    }


def _controls(bindings: InputMap) -> list[Facts]:
    return [
        {"name": c.name, "kind": c.kind, "bindings": list(map(str, c.bindings))} for c in bindings.controls
    ]


def _bindings(path: Path) -> Facts:
    return {"kind": "bindings", "controls": _controls(InputMap.load(path))}


def _project(path: Path) -> Facts:
    project = load_project(path)
    document = project.document
    # Only running it shows that its shapes can be built and that its graph fits its model.
    with Simulation(project, workers=0) as sim:
        counts = {count.kind: count.live for count in sim.resources()}
    sounds = document.sound_paths()
    for sound in sounds:
        load_sound(project.path_of(sound))
    return {
        "kind": "project",
        "name": document.name,
        "model": document.player.model,
        "entities": len(document.entities),
        "bodies": counts["bodies"],
        "joints": counts["constraints"],
        "states": [state.id for state in document.player.animator.states],
        "buses": [bus.id for bus in document.audio.mixer.buses],
        "sounds": len(sounds),
        "controls": _controls(document.bindings),
    }


def _take(path: Path) -> Facts:
    return {"kind": "take", **load_take(path).describe()}


_SIGNATURES: dict[tuple[bytes, ...], Callable[[Path], Facts]] = {
    (b"glTF", b"{", b"Kaydara", b"; FBX", b"version https://git-lfs"): _model,
    (b"CSKL",): _skeleton,
    (b"CCLP",): _clip,
    (b"RIFF", b"RF64", b"fLaC", b"OggS", b"ID3"): _sound,
    (b"cinder-input",): _bindings,
    (b"cinder_project",): _project,
    (b"\x83\xabcinder_take",): _take,
}
_SUFFIXES: dict[tuple[str, ...], Callable[[Path], Facts]] = {
    (".glb", ".gltf", ".fbx", ".blend"): _model,
    (".cskel",): _skeleton,
    (".cclip",): _clip,
    (".wav", ".flac", ".ogg", ".mp3"): _sound,
    (".txt",): _bindings,
    (".toml",): _project,
    (".take",): _take,
}


def _reader(path: Path) -> Callable[[Path], Facts]:
    """By content, or failing that by name, so that a damaged file gets its own reader's error."""
    if path.is_dir():
        return _project
    if not path.is_file():
        return _bindings  # any reader says the same of a missing file
    with path.open("rb") as file:
        head = file.read(256).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    by_content = (read for signatures, read in _SIGNATURES.items() if head.startswith(signatures))
    by_name = (read for suffixes, read in _SUFFIXES.items() if path.suffix.lower() in suffixes)
    if reader := next(by_content, None) or next(by_name, None):
        return reader
    raise BadFileError(
        f"{printable(path)}: Cinder does not know this kind of file. It reads glTF models; .cskel and "
        ".cclip files; WAV, FLAC, MP3 and Ogg Vorbis sounds; bindings files; projects; and takes."
    )


def is_sound(path: Path) -> bool:
    try:
        return _reader(path) is _sound
    except (BadFileError, OSError):
        return False


def is_model(path: Path) -> bool:
    try:
        return _reader(path) is _model or (not path.exists() and path.suffix.lower() in (".glb", ".gltf"))
    except BadFileError:
        return False


def _text(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_text, value)) or "none"
    return f"{value:.5g}" if isinstance(value, float) else printable(value)


def inspect(path: Path, *, as_json: bool) -> Exit:
    facts = _reader(path)(path)
    if as_json:
        print(json.dumps(facts, indent=2))
        return Exit.FINE
    for key, value in facts.items():
        is_table = isinstance(value, list) and bool(value) and isinstance(value[0], dict)
        print(f"{key.replace('_', ' '):<15}{len(value) if is_table else _text(value)}")
        for row in value if is_table else ():
            name, *rest = map(_text, row.values())
            print(f"  {name:<24} {'  '.join(rest)}")
    return Exit.FINE
