"""Detects a model file's format from its content, or from its suffix where the content is no help."""

import re
from pathlib import Path
from typing import Literal, TypeAlias

from cinder._file_kinds import kind_of
from cinder._files import LFS_POINTER, file_error

Format: TypeAlias = Literal["glTF", "FBX", "BVH"]

MODEL_SUFFIXES = (".glb", ".gltf", ".vrm", ".vrma", ".fbx", ".bvh")
"""The suffixes of the files that `load_model` reads, for a file dialog."""
BINARY_FBX = b"Kaydara FBX Binary"
_HEAD = 4096
_OTHER_FILES = {
    (b"BLENDER",): "this is a Blender file. Open it in Blender, and use File > Export > glTF 2.0.",
    (b"PK\3\4",): "this is a ZIP archive. Unpack it, and open the model inside.",
    (b"\x1f\x8b",): "this is compressed with gzip. Unpack it, and open the model inside.",
    (LFS_POINTER,): "this is a Git LFS pointer, not the model. Run `git lfs pull`.",
    (b"<!DOCTYPE html", b"<!doctype html", b"<html"): "this is a web page. Download the raw file instead.",
    (b"CSKL", b"CCLP"): "this is a cooked skeleton or clip, with no meshes. Open the model that it is for.",
}
_TEXTS: dict[Format, re.Pattern[str]] = {
    "glTF": re.compile(r"\A\s*\{"),
    "FBX": re.compile(r"\A\s*; FBX|^\s*FBXHeaderExtension:", re.MULTILINE),
    "BVH": re.compile(r"^\s*HIERARCHY\b", re.MULTILINE | re.IGNORECASE),
}
_CHOOSE_A_MODEL = "Choose a glTF, VRM, FBX or BVH file."
# An MP3 need have no signature.
_SOUND_SUFFIXES = (".aac", ".aif", ".aiff", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav", ".wma")
_SUFFIXES: dict[str, Format] = {".fbx": "FBX", ".bvh": "BVH"}


def format_of(path: Path) -> Format:
    """A file's format, with VRM counted as glTF. It raises for a file that is plainly not a model."""
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return "glTF"
        with path.open("rb") as stream:
            head = stream.read(_HEAD)
    except OSError:
        return "glTF"  # the reader will report why the file cannot be read
    by_name = _SUFFIXES.get(path.suffix.lower(), "glTF")
    if not head:
        raise file_error(path, f"this file is empty. Download it again, or export it again as {by_name}.")
    for signatures, problem in _OTHER_FILES.items():
        if head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(signatures):
            raise file_error(path, problem)
    if (kind := kind_of(head)) and not kind.noun.endswith("model"):
        raise file_error(path, f"this is {kind.noun}, not a model. {_CHOOSE_A_MODEL}")
    if head.startswith(b"glTF"):
        return "glTF"
    if head.startswith(BINARY_FBX):
        return "FBX"
    # The head may end within a character, and the patterns need only its ASCII.
    text = head.replace(b"\0", b"").replace(b"\r", b"\n").decode("ascii", "ignore")
    found = next((name for name, pattern in _TEXTS.items() if pattern.search(text)), None)
    if found is None and path.suffix.lower() in _SOUND_SUFFIXES:
        raise file_error(path, f"this is a sound, not a model. {_CHOOSE_A_MODEL}")
    return found or by_name
