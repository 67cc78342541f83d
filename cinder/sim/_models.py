"""The models that a document names, each loaded once, and the colliders that are made from them."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._errors import BadValueError, printable
from cinder._files import as_path, stamp
from cinder._maths import Floats
from cinder._schema import FARTHEST
from cinder.anim import RigPose
from cinder.models import Model, load_model
from cinder.physics import ConvexHull, TriangleMesh
from cinder.project import Document, PlacedModel, Project
from cinder.project._internal import ModelSource
from cinder.sim._outfit import Outfit, Wardrobe

_HULL_DIRECTIONS = 200  # Jolt keeps up to 256 of a hull's points
_THINNEST_HULL = 0.01
_COLLIDERS_KEPT = 64


class Figure(Struct, frozen=True, eq=False):
    """A model as an entity has it: at rest, scaled, and with its collider."""

    model: Model
    pose: RigPose
    scale: float
    shape: ConvexHull | TriangleMesh


class _Loaded(Struct, frozen=True):
    model: Model
    stamps: Mapping[Path, object]

    @staticmethod
    def of(model: Model) -> "_Loaded":
        return _Loaded(model, {file: stamp(file) for file in (model.path, *model.files)})

    @property
    def is_current(self) -> bool:
        return all(stamp(file) == known for file, known in self.stamps.items())


class Shelf(Struct, frozen=True, eq=False):
    """The models as they are between two reloads. A snapshot keeps the one that its poses belong to."""

    owner: object
    folder: Path
    files: dict[Path, _Loaded] = {}
    characters: dict[ModelSource, _Loaded] = {}


class ModelStore:
    """It only ever adds to its dicts or swaps an entry, so another thread may fill it while ticks run."""

    def __init__(self, folder: Path) -> None:
        self.shelf = Shelf(object(), folder)
        self._last_character: tuple[Shelf, ModelSource, Model] | None = None
        self._figure = functools.lru_cache(_COLLIDERS_KEPT)(_figure)
        self._wardrobe = Wardrobe()

    def forget_changed(self, folder: Path) -> None:
        """Models whose files have changed are read again when they are next asked for."""
        old = self.shelf
        characters = old.characters.copy() if folder == old.folder else {}
        self.shelf = Shelf(
            old.owner,
            folder,
            {key: each for key, each in old.files.copy().items() if each.is_current},
            {key: each for key, each in characters.items() if each.is_current},
        )

    def go_back_to(self, shelf: Shelf) -> None:
        if shelf.owner is self.shelf.owner:  # another simulation's may be of a copy in another folder
            self.shelf = shelf

    def preload(self, document: Document, models: tuple[Model, ...]) -> None:
        for model in models:
            if not isinstance(model, Model):
                raise BadValueError(f"expected what load_model() returned, not a {type(model).__name__}")
            self.shelf.files[model.path.resolve()] = _Loaded.of(model)
        self.character(document)
        self.outfit(document)
        if document.crowd:
            self.file(document, document.crowd.model)
        for entity in document.entities:
            if entity.model:
                self.figure(document, entity.model)

    def character(self, document: Document) -> Model:
        """The player's model, with its extra clips. A running animator relies on it never being swapped."""
        source, shelf, last = ModelSource.of(document.player), self.shelf, self._last_character
        # Every tick asks, and comparing bone maps is far quicker than hashing them.
        if last and last[0] is shelf and last[1] == source:
            return last[2]
        if source not in shelf.characters:
            shelf.characters.setdefault(source, _Loaded.of(source.load(shelf.folder)))
        self._last_character = shelf, source, shelf.characters[source].model
        return shelf.characters[source].model

    def file(self, document: Document, asset: str) -> Model:
        shelf = self.shelf
        path = Project(shelf.folder, document).path_of(asset)
        key = as_path(path).resolve()
        if key not in shelf.files:
            shelf.files[key] = _Loaded.of(load_model(path))
        return shelf.files[key].model

    def outfit(self, document: Document) -> Outfit:
        """How the player is drawn. It raises if an attached model cannot be read."""
        player = document.player
        if not (player.hidden or player.attachments):
            return Outfit()
        attached = tuple(
            (each, self.file(document, each.model) if each.model else None) for each in player.attachments
        )
        return self._wardrobe.outfit(self.character(document), player.scale, player.hidden, attached)

    def figure(self, document: Document, placed: PlacedModel) -> Figure:
        return self._figure(self.file(document, placed.path), placed.scale, placed.collider)


def _figure(model: Model, scale: float, collider: str) -> Figure:
    name, pose = printable(model.path.name), model.sample()
    if not model.parts:
        raise BadValueError(f"{name} has no triangles to collide with; place a model that has a mesh.")
    points = np.concatenate([pose.vertices(part) for part in model.parts]) * scale
    if not np.abs(points).max() <= FARTHEST:
        raise BadValueError(f"{name} reaches over {FARTHEST:g} m from its origin; give it a smaller scale.")
    starts = np.cumsum([0, *(len(part.positions) for part in model.parts)])
    triangles = np.concatenate(
        [pose.triangles(part) + start for part, start in zip(model.parts, starts, strict=False)]
    )
    shape = _mesh(points, triangles) if collider == "mesh" else _hull(points[np.unique(triangles)])
    return Figure(model, model.rig.sample(), scale, shape)


def _mesh(points: Floats, triangles: NDArray[np.integer]) -> TriangleMesh:
    # glTF splits a vertex wherever its normal or texture does. Jolt smooths only edges whose ends are shared.
    welded, new_index = np.unique(points.round(5) + 0.0, axis=0, return_inverse=True)
    if len(welded) < 3:
        raise BadValueError("its model is too small to collide with; give it a larger scale.")
    return TriangleMesh(_tuples(welded), _tuples(new_index.ravel()[triangles]))


def _hull(points: Floats) -> ConvexHull:
    """The points that lie farthest in directions spread over the sphere, taken along the model's own axes."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1]
    local = centred @ axes
    extents = np.ptp(local, axis=0)
    turns = np.arange(_HULL_DIRECTIONS)
    heights = (2 * turns + 1) / _HULL_DIRECTIONS - 1
    angles, radii = turns * np.pi * (3 - np.sqrt(5)), np.sqrt(1 - heights**2)
    spiral = np.stack([radii * np.cos(angles), heights, radii * np.sin(angles)], axis=1)
    directions = np.concatenate(
        [spiral / np.maximum(extents, _THINNEST_HULL) @ axes.T, np.eye(3), -np.eye(3)]
    )
    corners = points[np.unique([np.argmax(centred @ direction) for direction in directions])]
    for axis in axes.T[extents < _THINNEST_HULL]:  # a sheet has no volume, and so could have no mass
        corners = np.concatenate([corners - axis * _THINNEST_HULL / 2, corners + axis * _THINNEST_HULL / 2])
    return ConvexHull(_tuples(corners))


def _tuples(rows: NDArray[Any]) -> tuple[Any, ...]:
    return tuple(map(tuple, rows.tolist()))
