"""Finds the placed models that take long enough to load that the window must not wait for them."""

import contextlib
import operator
from pathlib import Path

from cinder import CinderError
from cinder.models import model_files
from cinder.project import Document, PlacedModel, Project

_LARGE_BYTES = 2_000_000


def placed_models(document: Document) -> set[PlacedModel]:
    """Returns the model of each entity that has one, with its scale and its kind of collider."""
    return set(filter(None, map(operator.attrgetter("model"), document.entities)))


def is_large(file: Path) -> bool:
    """Returns whether a model's files are large. Those that cannot be read are not."""
    with contextlib.suppress(CinderError, OSError, ValueError):
        if file.stat().st_size > _LARGE_BYTES:
            return True
        return sum(each.stat().st_size for each in model_files(file)) > _LARGE_BYTES
    return False


def large_files(project: Project, models: set[PlacedModel] | None = None) -> list[Path]:
    """Returns the large files among those of some placed models, or of all that a project has."""
    assets = {each.path for each in (placed_models(project.document) if models is None else models)}
    return sorted(filter(is_large, map(project.path_of, assets)))
