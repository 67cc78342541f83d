"""Reads VRM's spring bones: `secondaryAnimation` in 0.x, and the extension `VRMC_springBone` in 1.0."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from cinder._errors import BadValueError
from cinder._maths import ZERO, Floats, Vec3
from cinder._schema import Settings, checked, from_plain
from cinder.anim import Rig, SpringChain, SpringCollider
from cinder.models._gltf._json import Document
from cinder.models._gltf._vrm import at
from cinder.models._report import Report

SPRINGS_KEY = "cinder_springs"
"""The key in `extras` under which a GLB converted from a VRM keeps its spring bones."""
_MOST = 4096  # chains, and colliders
_DOWN = (0.0, -1.0, 0.0)

Springs: TypeAlias = tuple[tuple[SpringChain, ...], tuple[SpringCollider, ...]]


class _Kept(Settings, frozen=True):
    chains: tuple[SpringChain, ...] = ()
    colliders: tuple[SpringCollider, ...] = ()


def read_springs(document: Document, rig: Rig, report: Report) -> Springs:
    """The file's chains and colliders, by node index. A damaged one is left out, and reported."""
    reader = _Reader(rig, report)
    if new := at(document.extensions, "VRMC_springBone"):
        chains, colliders = reader.new_chains(new), reader.new_colliders(new)
    elif old := at(document.extensions, "VRM", "secondaryAnimation"):
        chains, colliders = reader.old_chains(old), reader.old_colliders(old)
    else:
        return _kept(at(document.extras, SPRINGS_KEY), report)
    found = tuple(itertools.islice(chains, _MOST)), tuple(itertools.islice(colliders, _MOST))
    if next(chains, None) or next(colliders, None):
        report.ignored(f"Spring bones and colliders after the first {_MOST:,}.")
    return found if found[0] else ((), ())


def _kept(value: Any, report: Report) -> Springs:
    try:
        kept = _Kept() if value is None else from_plain(value, _Kept)
    except BadValueError:
        report.ignored("Its spring bones, which are damaged.")
        return (), ()
    return kept.chains, kept.colliders


def _items(table: Any, key: str) -> list[Any]:
    value = at(table, key)
    return value if isinstance(value, list) else []


def _value(table: Any, key: str, default: Any) -> Any:
    value = at(table, key)
    return default if value is None else value


def _from_unity(vector: Any, default: Vec3) -> Any:
    """VRM 0.x left these in Unity's axes, whose Z is the other way from its nodes'."""
    if vector is None:
        return default
    x, y, z = (_value(vector, axis, 0) for axis in "xyz")
    return x, y, -z if isinstance(z, int | float) else z


class _Reader:
    def __init__(self, rig: Rig, report: Report) -> None:
        self._rig, self._report = rig, report
        self._bones = {node: bone for bone, node in enumerate(rig.skeleton.nodes)}

    def old_chains(self, table: Any) -> Iterator[SpringChain]:
        for index, group in enumerate(_items(table, "boneGroups")):
            settings = {
                "stiffness": _value(group, "stiffiness", _value(group, "stiffness", 1.0)),
                "drag": _value(group, "dragForce", 0.4),
                "gravity_direction": _from_unity(at(group, "gravityDir"), _DOWN),
            }
            for node in _items(group, "bones"):
                yield from self._chain(index, group, group, bone=node, **settings)

    def old_colliders(self, table: Any) -> Iterator[SpringCollider]:
        for index, group in enumerate(_items(table, "colliderGroups")):
            for ball in _items(group, "colliders"):
                position = _from_unity(at(ball, "offset"), ZERO)
                yield from self._collider(index, at(group, "node"), at(ball, "radius"), position, None)

    def new_chains(self, table: Any) -> Iterator[SpringChain]:
        for index, spring in enumerate(_items(table, "springs")):
            for joint, below in itertools.pairwise(_items(spring, "joints")):
                yield from self._chain(
                    index,
                    spring,
                    joint,
                    bone=at(joint, "node"),
                    toward=_value(below, "node", -1),
                    stiffness=_value(joint, "stiffness", 1.0),
                    drag=_value(joint, "dragForce", 0.5),
                    gravity_direction=_value(joint, "gravityDir", _DOWN),
                )

    def new_colliders(self, table: Any) -> Iterator[SpringCollider]:
        colliders = _items(table, "colliders")
        for index, group in enumerate(_items(table, "colliderGroups")):
            for number in _items(group, "colliders"):
                each = colliders[number] if type(number) is int and 0 <= number < len(colliders) else None
                if at(each, "extensions", "VRMC_springBone_extended_collider"):
                    self._report.corrected("Planes and inside-out colliders are read as their plain shapes.")
                capsule = at(each, "shape", "capsule")
                shape = at(each, "shape", "sphere") if capsule is None else capsule
                end = None if capsule is None else _value(capsule, "tail", ZERO)
                node = None if shape is None else at(each, "node")
                yield from self._collider(
                    index, node, at(shape, "radius"), _value(shape, "offset", ZERO), end
                )

    def _chain(self, index: int, spring: Any, joint: Any, **settings: Any) -> Iterator[SpringChain]:
        center, groups = at(spring, "center"), _items(spring, "colliderGroups")
        settings |= {
            "gravity": _value(joint, "gravityPower", 0.0),
            "radius": _value(joint, "hitRadius", 0.0),
            "center": center if self._is_node(center) else None,
            "colliders": tuple(f"group {each}" for each in groups if type(each) is int),
        }
        try:
            chain = checked(SpringChain(**settings), SpringChain)
        except BadValueError:
            self._report.ignored("Spring bones whose values are damaged or out of range", f"#{index}")
            return
        if self._is_node(chain.bone) and (chain.toward is None or self._is_under(chain.toward, chain.bone)):
            yield chain
        else:
            self._report.ignored("Spring bones that are no chain of the scene's nodes", f"#{index}")

    def _collider(
        self, index: int, node: Any, radius: Any, position: Any, end: Any
    ) -> Iterator[SpringCollider]:
        try:
            if not self._is_node(node):
                raise BadValueError("it names no node")
            local = SpringCollider(bone=node, radius=radius or 0.0, position=position, end=end)
            local = checked(local, SpringCollider)
            # The file's offsets are in the node's own space, which its scale stretches.
            scale = self._scales[self._bones[node]]
            start, tail = ((each * scale).tolist() if each else None for each in (local.position, local.end))
            scaled: Any = {"position": start, "end": tail, "group": f"group {index}"}
            yield checked(SpringCollider(bone=node, radius=local.radius, **scaled), SpringCollider)
        except BadValueError:
            self._report.ignored("Damaged colliders of spring bones, in these groups", f"#{index}")

    @functools.cached_property
    def _scales(self) -> Floats:
        return np.asarray(np.linalg.norm(self._rig.sample().bones[..., :3].astype(float), axis=1))

    def _is_node(self, node: Any) -> bool:
        return type(node) is int and node in self._bones

    def _is_under(self, node: Any, above: Any) -> bool:
        parents = self._rig.skeleton.parents
        bone = parents[self._bones[node]] if self._is_node(node) else -1
        while bone > self._bones[above]:
            bone = parents[bone]
        return bone == self._bones[above]
