"""Writes a model's skeletons and clips as cooked files."""

import re
from pathlib import Path

from cinder._errors import BadValueError
from cinder._file_kinds import kind_with_suffix
from cinder._files import PathLike, as_path, file_error
from cinder._writing import require_replaceable
from cinder.anim import save_clip, save_skeleton
from cinder.models._load import load_model, skeleton_from_gltf
from cinder.models._model import Model

_LONGEST_NAME = 100  # in bytes; two of them and a suffix fit any file system's 255


def cook_model(model: Model | PathLike, folder: PathLike) -> list[Path]:
    """Writes a .cskel for each skin and a .cclip for each clip into `folder`, and returns their paths.

    The skeletons' paths come first.
    """
    model = model if isinstance(model, Model) else load_model(model)
    out, stem = as_path(folder), _file_name(model.path.stem)
    if out.exists() and not out.is_dir():
        raise file_error(out, "this is a file. Name a folder, new or existing.")
    try:
        for index in range(len(model.rig.clips)):
            model.sample(index)
    except BadValueError as error:
        raise file_error(model.path, error) from None
    count = len(model.skins)
    skeletons = [out / (f"{stem}.cskel" if count == 1 else f"{stem}.{index}.cskel") for index in range(count)]
    clips: list[Path] = []
    taken: set[str] = set()
    for index, clip in enumerate(model.rig.clips):
        name = _file_name(clip.name)
        while name.casefold() in taken:  # Walk and walk are one file on Windows and macOS
            name += f"_{index}"
        taken.add(name.casefold())
        clips.append(out / f"{stem}.{name}.cclip")
    for file in (*skeletons, *clips):
        require_replaceable(file, kind_with_suffix(file.suffix), (model.path, *model.files))
    for index, file in enumerate(skeletons):
        save_skeleton(skeleton_from_gltf(model, index), file)
    for clip, file in zip(model.rig.clips, clips, strict=True):
        save_clip(clip, file)
    return [*skeletons, *clips]


def _file_name(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", name).encode()[:_LONGEST_NAME].decode(errors="ignore") or "_"
