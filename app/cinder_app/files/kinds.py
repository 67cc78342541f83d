"""Tells what kind of file a path leads to, without loading it."""

from pathlib import Path
from typing import Literal

from cinder.models import MODEL_SUFFIXES

Kind = Literal["model", "skeleton", "clip", "sound", "bindings", "project", "take"]

# Some models cannot be read, such as Blender's own files. They count, so that the importer gets to say why.
_SIGNATURES: dict[Kind, tuple[bytes, ...]] = {
    "model": (b"glTF", b"{", b"Kaydara", b"; FBX", b"HIERARCHY", b"version https://git-lfs"),
    "skeleton": (b"CSKL",),
    "clip": (b"CCLP",),
    "sound": (b"RIFF", b"RF64", b"fLaC", b"OggS", b"ID3"),
    "bindings": (b"cinder-input",),
    "project": (b"cinder_project",),
    "take": (b"\x83\xabcinder_take",),
}
_SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "model": (*MODEL_SUFFIXES, ".blend"),
    "skeleton": (".cskel",),
    "clip": (".cclip",),
    "sound": (".wav", ".flac", ".ogg", ".mp3"),
    "bindings": (".txt",),
    "project": (".toml",),
    "take": (".take",),
}
_ADVICE = {
    (".aac", ".aif", ".aiff", ".m4a", ".mid", ".opus", ".wma"): (
        "is a kind of sound that Cinder cannot play. Convert it to WAV, FLAC, Ogg Vorbis or MP3."
    ),
    (".bmp", ".dds", ".exr", ".hdr", ".jpeg", ".jpg", ".ktx2", ".png", ".psd", ".tga", ".webp"): (
        "is an image. Cinder shows textures only as part of a model, so import the model that uses it."
    ),
    (".bin",): "may hold the data of a glTF model. Import the .gltf file beside it.",
    (
        ".py",
    ): "is Python code. To run it as the project's rules, save it in the project's folder as rules.py.",
    (".txt", ".md"): "is text. If it holds input bindings, save it in the project's folder as bindings.txt.",
}


def kind_of(path: Path) -> Kind | None:
    """Returns a file's kind by its content, or else by its name, so that its own reader reports damage."""
    if path.is_dir():
        return "project"
    if not path.is_file():
        return None
    with path.open("rb") as file:
        head = file.read(256).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    by_content = (kind for kind, signatures in _SIGNATURES.items() if head.startswith(signatures))
    by_name = (kind for kind, suffixes in _SUFFIXES.items() if path.suffix.lower() in suffixes)
    return next(by_content, None) or next(by_name, None)


def readable_kind(path: Path) -> Kind | None:
    """Returns a file's kind, or None if it has none or cannot be read."""
    try:
        return kind_of(path)
    except OSError:
        return None


def advice_on(path: Path) -> str | None:
    """Returns what to do with a file that is plainly no model, as a sentence that follows its name."""
    advice = next((text for suffixes, text in _ADVICE.items() if path.suffix.lower() in suffixes), None)
    return None if readable_kind(path) == "model" else advice


def is_model(path: Path) -> bool:
    """Returns whether a path is a model.

    A missing one counts, so as not to be reported as a missing project.
    """
    return kind_of(path) == "model" or (not path.exists() and path.suffix.lower() in MODEL_SUFFIXES)
