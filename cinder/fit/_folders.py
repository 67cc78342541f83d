"""Finds the clip files in a folder."""

from pathlib import Path

from cinder._errors import CinderError
from cinder._files import file_error
from cinder.models import MODEL_SUFFIXES, Model
from cinder.models._internal import Axis, ModelBuilder

_MOST_FILES = 1000


def usable_files(folder: Path, model: Model, up: Axis) -> tuple[list[Path], list[str]]:
    """The files in or below a folder whose clips the model can play, and the error for each other one."""
    found = sorted(
        each
        for each in folder.rglob("*")
        if each.suffix.lower() in (*MODEL_SUFFIXES, ".cclip")
        and each.is_file()
        and not any(part.startswith(".") for part in each.relative_to(folder).parts)
        and not each.samefile(model.path)
    )
    if len(found) > _MOST_FILES:
        raise file_error(
            folder,
            f"it holds {len(found):,} models, over the limit of {_MOST_FILES:,}. Name a smaller folder.",
        )
    usable, problems = [], []
    builder = ModelBuilder(model, up=up)
    for path in found:
        try:
            builder.require_usable(path)
            usable.append(path)
        except CinderError as error:
            problems.append(str(error))
    if not usable:
        why = (
            f" The first problem: {problems[0]}" if problems else " Put glTF, FBX, BVH or .cclip files in it."
        )
        raise file_error(folder, f"this folder holds no clips that {model.rig.name} can play.{why}")
    return usable, problems
