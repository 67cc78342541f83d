"""The scene's entities arranged as arrays. An edit remakes only the rows that it touches."""

import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder._maths import Float32s, Floats, compose, quat
from cinder.physics import BodyGroup, Compound, Motion, PhysicsWorld, Shape
from cinder.project import Entity
from cinder.project._index import differing_rows
from cinder.sim._geometry import Geometry, geometry_of
from cinder.sim._instance import Instance
from cinder.sim._models import Figure
from cinder.sim._movers import Movers, is_driven

FINISHES = ("plain", "grid", "crate")
_MOTIONS = {motion: index for index, motion in enumerate(Motion)}


class Pieces(Struct, frozen=True, eq=False):
    """The pieces of bodies that share a geometry, a row each."""

    geometry: Geometry
    sensor: bool
    bodies: NDArray[np.intp]
    """Rows of the layout's bodies."""
    local: Floats
    looks: Float32s
    """Linear red, green and blue, and an index into FINISHES."""


class Layout:
    """Given the one before an edit, it keeps the rows of that which still hold, and adds the others after."""

    def __init__(
        self, physics: PhysicsWorld, instances: Mapping[str, Instance], old: "Layout | None" = None
    ) -> None:
        self.instances = instances
        self._all: tuple[Instance, ...] = tuple(instances.values())
        gone_rows, come_rows = differing_rows(old._all if old else (), self._all)
        gone = [old._all[row] for row in gone_rows] if old else []
        come = [self._all[row] for row in come_rows]

        owners = [each for each in come for _ in each.bodies]
        self.ids: NDArray[np.uint64] = np.array([body for each in come for body in each.bodies], np.uint64)
        self.owners: NDArray[np.object_] = np.fromiter(owners, object)
        """The instance of each body."""
        self.motions: NDArray[np.intp] = np.array(
            [_MOTIONS[each.entity.body.motion] for each in owners], np.intp
        )
        """Of each body, as its place in `Motion`."""
        self._modelled: NDArray[np.bool_] = np.array([bool(each.figure) for each in owners], bool)
        self._notable: dict[str, Instance] = dict(old._notable) if old else {}
        self._pieces: dict[bool, list[Pieces]] = {}
        for each in gone:
            self._notable.pop(each.entity.id, None)
        self._notable.update({each.entity.id: each for each in come if _is_notable(each)})
        if old:
            self._keep_rows(old, ~old.rows_of(gone), come)
        self.bodies = BodyGroup(physics, self.ids)
        if old and not any(map(is_driven, (*gone, *come))):
            self.movers: Movers = old.movers
        else:
            self.movers = Movers(physics, filter(is_driven, self._notable.values()))

    def rows_of(self, instances: Iterable[Instance]) -> NDArray[np.bool_]:
        """Whether each body belongs to one of these."""
        return np.isin(self.ids, np.array([body for each in instances for body in each.bodies], np.uint64))

    @functools.cached_property
    def signed(self) -> list[Instance]:
        return [each for each in self._notable.values() if each.entity.sign]

    @functools.cached_property
    def sounding(self) -> list[Entity]:
        return [each.entity for each in self._notable.values() if each.entity.audio_source]

    @functools.cached_property
    def ears(self) -> Entity | None:
        """The first entity that has a listener."""
        ids = {id for id, each in self._notable.items() if each.entity.audio_listener}
        return self.instances[next(filter(ids.__contains__, self.instances))].entity if ids else None

    @functools.cached_property
    def figures(self) -> list[tuple[int, Figure]]:
        """The bodies that are drawn as models, by their rows."""
        return [(row, self.owners[row].figure) for row in np.flatnonzero(self._modelled).tolist()]

    @property
    def pieces(self) -> list[Pieces]:
        """Of the bodies that are drawn as their shapes."""
        return self._all_pieces(of_models=False)

    @property
    def unseen_pieces(self) -> list[Pieces]:
        """Of the colliders of models, which only an overlay shows."""
        return self._all_pieces(of_models=True)

    def _all_pieces(self, *, of_models: bool) -> list[Pieces]:
        if of_models not in self._pieces:
            instances = {each.entity.id: each for each in self.owners}
            self._pieces[of_models] = _pieces_of(instances.values(), 0, of_models=of_models)
        return self._pieces[of_models]

    def _keep_rows(self, old: "Layout", kept: NDArray[np.bool_], come: list[Instance]) -> None:
        new_rows, first = np.cumsum(kept) - 1, int(kept.sum())
        self.ids = np.concatenate([old.ids[kept], self.ids])
        self.owners = np.concatenate([old.owners[kept], self.owners])
        self.motions = np.concatenate([old.motions[kept], self.motions])
        self._modelled = np.concatenate([old._modelled[kept], self._modelled])
        for of_models, pieces in old._pieces.items():
            added = _pieces_of(come, first, of_models=of_models)
            groups = {(each.geometry, each.sensor): each for each in added}
            patched = [
                _patched(each, kept, new_rows, groups.pop((each.geometry, each.sensor), None))
                for each in pieces
            ]
            self._pieces[of_models] = [each for each in (*patched, *groups.values()) if len(each.bodies)]


def _is_notable(instance: Instance) -> bool:
    entity = instance.entity
    return bool(entity.sign or entity.audio_source or entity.audio_listener or is_driven(instance))


def _patched(
    old: Pieces, kept: NDArray[np.bool_], new_rows: NDArray[np.intp], added: Pieces | None
) -> Pieces:
    stays = kept[old.bodies]
    if added is None and stays.all():
        return replace(old, bodies=new_rows[old.bodies])

    def column(values: NDArray[Any], name: str) -> NDArray[Any]:
        left = values.compress(stays, axis=0)
        return left if added is None else np.concatenate([left, getattr(added, name)])

    return replace(
        old,
        bodies=column(new_rows[old.bodies], "bodies"),
        local=column(old.local, "local"),
        looks=column(old.looks, "looks"),
    )


def _pieces_of(instances: Iterable[Instance], first_row: int, *, of_models: bool) -> list[Pieces]:
    shapes = (
        (each.entity, shape)
        for each in instances
        for shape in ([each.shape] if each.shape else [part.shape for part in each.parts])
    )
    groups: dict[tuple[Geometry, bool], list[tuple[int, Floats, list[float]]]] = {}
    for row, (entity, shape) in enumerate(shapes, first_row):
        if bool(entity.model) != of_models:
            continue
        look = [*_linear(entity.color), FINISHES.index(entity.finish)]
        for leaf, local in _leaves(shape, np.eye(4)):
            geometry, scale = geometry_of(leaf)
            groups.setdefault((geometry, entity.body.sensor), []).append((row, local * (*scale, 1), look))
    return [
        Pieces(
            geometry,
            sensor,
            np.array([row for row, _, _ in members]),
            np.array([local for _, local, _ in members]),
            np.array([look for _, _, look in members], np.float32),
        )
        for (geometry, sensor), members in groups.items()
    ]


def _leaves(shape: Shape, local: Floats) -> Iterator[tuple[Shape, Floats]]:
    if not isinstance(shape, Compound):
        yield shape, local
        return
    for part in shape.parts:
        yield from _leaves(part.shape, local @ compose(part.position, quat(part.rotation)))


def _linear(color: str) -> list[float]:
    channels = (byte / 255 for byte in bytes.fromhex(color[1:]))
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
