"""Adds things to a world in two steps: a plan checks everything, and calling the plan makes the change."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinder._errors import CinderError, quoted
from cinder._ledger import label
from cinder._maths import VectorLike, quat, rows, scalar, unit_rows, vec3
from cinder._native import physics as native
from cinder.physics._bodies import Body, describe_body
from cinder.physics._characters import CharacterSettings, describe_character
from cinder.physics._joints import Distance, JointSettings, describe_joint
from cinder.physics._layers import LayerConfig, character_layer
from cinder.physics._ragdolls import RagdollPart, describe_ragdoll
from cinder.physics._shapes import Shape, compile_shape, compile_shape_once


class Planner:
    """Each method raises for bad settings, changes nothing, and returns a function that makes the change.

    That function can fail only if the world is full, or if Jolt refuses a shape. With `tries_shapes` the plan
    finds a refused shape too. `keeps_shapes` is for shapes that cannot change, and builds each large one
    only once.
    """

    def __init__(
        self,
        world: native.World,
        layers: LayerConfig,
        *,
        tries_shapes: bool = False,
        keeps_shapes: bool = False,
    ) -> None:
        self._compile = compile_shape_once if keeps_shapes else compile_shape
        self._world, self._layers, self._tries_shapes = world, layers, tries_shapes

    def bodies(
        self, shape: Shape, settings: dict[str, Any], positions: ArrayLike, rotations: ArrayLike, name: str
    ) -> Callable[[], NDArray[np.uint64]]:
        """Plans a body at each position."""
        desc, tag = describe_body(self._compile(shape), settings, self._layers), label(name)
        places = rows(positions, 3, "positions")
        turns = unit_rows(rotations, 4, "rotations", len(places))
        self._try(desc, tag)
        return lambda: self._world.add_bodies(desc, places, turns, tag)

    def body_change(self, id: int, shape: Shape | None, settings: dict[str, Any]) -> Callable[[], None]:
        """Plans new settings for a body, and a new shape if one is given."""
        old = self._world.body_desc(id)
        desc = describe_body(old.shape if shape is None else self._compile(shape), settings, self._layers)
        desc.inertia_scale = old.inertia_scale
        self._try(desc, label("body"))
        return lambda: self._world.configure_body(id, desc)

    def character(
        self, settings: CharacterSettings, position: VectorLike, heading: float, layer: str | None, name: str
    ) -> Callable[[], int]:
        """Plans a character controller with its feet at `position`."""
        desc, index, tag = describe_character(settings), character_layer(self._layers, layer), label(name)
        feet, facing = vec3(position, "position"), scalar(heading, "heading")
        return lambda: self._world.add_character(desc, index, feet, facing, tag)

    def joint(self, settings: JointSettings, to_world: bool, name: str) -> Callable[[Body, Body | None], int]:
        """Plans a joint whose bodies need not exist yet."""
        desc, tag = describe_joint(settings, to_world), label(name)

        def add(body: Body, other: Body | None) -> int:
            desc.anchor = list(body.position) if settings.anchor is None else desc.anchor
            if not isinstance(settings, Distance):
                desc.other_anchor = desc.anchor
            elif other and settings.other_anchor is None:
                desc.other_anchor = list(other.position)
            return self._world.add_joint(desc, body.id, other.id if other else 0, tag)

        return add

    def ragdoll(
        self,
        parts: Sequence[RagdollPart],
        position: VectorLike,
        rotation: VectorLike,
        layer: str | None,
        name: str,
    ) -> Callable[[], int]:
        """Plans a body and a joint for each part."""
        described = describe_ragdoll(parts, vec3(position, "position"), quat(rotation), layer, self._layers)
        tag = label(name)
        for part in described:
            self._try(part.body, tag)

        def add() -> int:
            ids: list[int] = []
            try:
                for part in described:
                    own = (f"{tag[0]} {quoted(part.name)}", tag[1])
                    ids.append(int(self._world.add_bodies(part.body, part.position, part.rotation, own)[0]))
                    if part.joint:
                        self._world.add_joint(part.joint, ids[-1], ids[part.parent], own)
            except CinderError:
                for id in ids:
                    self._world.remove(id)
                raise
            return self._world.add_ragdoll(ids, tag)

        return add

    def _try(self, desc: native.BodyDesc, tag: tuple[str, str]) -> None:
        if self._tries_shapes:
            self._world.check_body(desc, tag)
