"""The other files that a model names, such as its buffers and textures."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from cinder._errors import CinderError
from cinder._files import PathLike, as_path
from cinder.anim import load_clip
from cinder.models._formats import format_of
from cinder.models._gltf._container import Container
from cinder.models._load import is_cooked, load_model

_BUFFER_SUFFIXES = (".bin", ".glbin", ".glbuf")
_PADDING = 3
_CONTROL_CHARACTER = re.compile(rb"[\0-\x08\x0e-\x1a]")


def companion_files(path: PathLike) -> tuple[Path, ...]:
    """The other files that a model or clip file needs."""
    file = as_path(path)
    return () if is_cooked(file) else load_model(file).files


def model_files(path: PathLike) -> Iterator[Path]:
    """Yields a model's file and each file that it names, even a texture that Cinder has no use for.

    These are the `inputs` to give `cinder.check_outputs`. A model that cannot be read names no others.
    """
    with contextlib.suppress(CinderError):  # whatever plays the model will report that
        yield (file := as_path(path))
        if _is_gltf(file):
            yield from (named for named, _ in Container(file).named_files())
        else:
            yield from companion_files(file)


def proven_companions(model: Path, trusted: Path) -> dict[Path, bool]:
    """Each file that a model needs, and whether it is what the model says. It raises if that does not load.

    An image is proven by decoding. But any bytes load as a buffer, so one that is outside the `trusted`
    folder has to look like a buffer.
    """
    if is_cooked(model):
        load_clip(model)
    files = dict.fromkeys(companion_files(model), True)
    for file, length in Container(model).named_files() if files and _is_gltf(model) else ():
        if length is not None and file in files and not file.resolve().is_relative_to(trusted.resolve()):
            files[file] &= _looks_like_a_buffer(file.resolve(), length, model)
    return files


def _looks_like_a_buffer(file: Path, length: int, model: Path) -> bool:
    with file.open("rb") as stream:
        is_binary = bool(_CONTROL_CHARACTER.search(stream.read(1 << 16)))
    is_as_stated = file.suffix.lower() in _BUFFER_SUFFIXES and file.stat().st_size <= length + _PADDING
    return is_binary and (is_as_stated or file.is_relative_to(model.resolve().parent))


def _is_gltf(file: Path) -> bool:
    return not is_cooked(file) and format_of(file) == "glTF"
