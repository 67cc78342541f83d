"""A character's build: its ragdoll and its ways of getting up, each made when it is first needed."""

import functools
import math

import numpy as np
from msgspec import Struct

from cinder._maths import ZERO, Floats
from cinder._native import anim as native
from cinder.anim import Leg, MappedBone
from cinder.anim._internal import BoneTree, native_clip
from cinder.models import Model
from cinder.models._internal import ModelBuilder
from cinder.project._internal import CharacterBase
from cinder.sim._characters._get_up import GetUps
from cinder.sim._characters._placement import model_transform
from cinder.sim._characters._ragdoll_design import RagdollRig, design_ragdoll

_FADE_IN, _FADE_OUT, _ROLL_OVER, _WITHOUT_A_CLIP = 0.4, 0.25, 0.7, 1.0  # seconds
_HIPS_SWING = 20.0  # degrees


class Basis(Struct, frozen=True):
    """All that a build depends on, besides the model."""

    legs: tuple[Leg, ...]
    hips: str | int | None
    bone_map: tuple[MappedBone, ...]
    may_be_humanoid: bool
    placement: bytes
    mass: float

    @staticmethod
    def of(settings: CharacterBase) -> "Basis":
        fit = settings.fit
        return Basis(
            settings.animator.planting.legs,
            fit.hips if fit else None,
            fit.bone_map if fit else (),
            fit is None or fit.body == "biped",
            model_transform(settings, np.zeros(3), -math.pi).tobytes(),
            max(settings.character.mass, 10.0),
        )


def get_ups_of(builder: ModelBuilder, basis: Basis) -> GetUps:
    hips = None if basis.hips is None else builder.base.rig.skeleton.find(basis.hips)
    to_metres = np.frombuffer(basis.placement).reshape(4, 4)
    return GetUps(
        builder,
        builder.anatomy.trunk if hips is None else hips,
        to_metres,
        may_be_humanoid=basis.may_be_humanoid,
    )


class Build:
    def __init__(self, model: Model, basis: Basis) -> None:
        self.model, self._basis = model, basis
        self._to_metres = np.frombuffer(basis.placement).reshape(4, 4)

    @functools.cached_property
    def rig(self) -> RagdollRig:
        """It raises if the model's size is beyond what a body can have."""
        basis = self._basis
        tree = self._builder.anatomy.tree
        jointed = tuple(leg for leg in basis.legs if leg.sole is None)
        return design_ragdoll(self.model, tree, jointed, basis.hips, self._to_metres, basis.mass)

    @functools.cached_property
    def get_ups(self) -> GetUps:
        return get_ups_of(self._builder, self._basis)

    @functools.cached_property
    def ragdoll(self) -> native.Ragdoll:
        rig = self.rig
        numbers = {part.name: index for index, part in enumerate(rig.parts)}
        parts = [
            native.Part(
                bone=bone,
                parent=numbers.get(part.parent or "", -1),
                mass=part.mass,
                radius=radius,
                half_length=half,
                swing=math.radians(part.swing_degrees if part.parent else _HIPS_SWING),
                on_bone=_rows(on_bone),
                is_trunk=kind == "trunk",
            )
            for part, bone, kind, on_bone, (radius, half) in zip(
                rig.parts, rig.bones, rig.kinds, rig.on_bones, rig.sizes.tolist(), strict=True
            )
        ]
        tree, (legs, segments) = self._from_the_hips(), self._legs()
        placement, carriers = _rows(self._to_metres), rig.carriers.tolist()
        return native.Ragdoll(
            native.RagdollData(
                parts, legs, segments, carriers, tree.parents, tree.order, placement, rig.height
            )
        )

    def get_up(self, settings: CharacterBase, *, face_up: bool) -> native.GetUp:
        way, speed = self.get_ups.way(settings.reactions, face_up=face_up), settings.reactions.get_up_speed
        if (clip := self.get_ups.clip_of(way, self.rig)) is None:
            return native.GetUp(None, _WITHOUT_A_CLIP / speed, _WITHOUT_A_CLIP / speed, 0, False)
        seconds = max(clip.end - clip.start, _FADE_IN + _FADE_OUT)
        fade_in = _FADE_IN if way.starts_lying else _ROLL_OVER
        cooked = native_clip(self.model.rig, clip)
        return native.GetUp(cooked, seconds / speed, fade_in / speed, _FADE_OUT / speed, way.starts_lying)

    @functools.cached_property
    def _builder(self) -> ModelBuilder:
        builder = ModelBuilder(self.model)
        builder.bone_map = self._basis.bone_map or None
        return builder

    def _legs(self) -> tuple[list[native.Support], list[int]]:
        """The planted legs, and the thigh, shin or foot among them that each bone belongs to."""
        skeleton, tree, legs = self.model.rig.skeleton, self.rig.tree, list[native.Support]()
        segments = np.full(len(skeleton.parents), -1)
        for leg in self._basis.legs:
            bones = [skeleton.find(bone) or 0 for bone in (leg.thigh, leg.knee, leg.ankle)]
            if not any(tree.holds(bone, self.rig.bones[0]) for bone in bones):
                for place, bone in enumerate(dict.fromkeys(bones)):
                    segments[tree.subtree(bone)] = 3 * len(legs) + place
                legs.append(native.Support(bones, leg.sole or ZERO))
        return legs, segments.tolist()

    def _from_the_hips(self) -> BoneTree:
        """The skeleton, with each bone under the part that carries it, and each part under its parent."""
        rig, parents = self.rig, list(self.rig.tree.parents)
        body = set(BoneTree(parents).subtree(rig.bones[0]))
        bone_of = {part.name: bone for part, bone in zip(rig.parts, rig.bones, strict=True)}
        above = {
            bone: bone_of.get(part.parent or "", -1) for part, bone in zip(rig.parts, rig.bones, strict=True)
        }
        for bone, parent in enumerate(parents):
            holder = above.get(bone, rig.bones[rig.carriers[bone]])
            is_held = parent in body and holder >= 0 and rig.bones[rig.carriers[parent]] == holder
            parents[bone] = parent if is_held else holder
        return BoneTree(parents)


def _rows(matrix: Floats) -> list[float]:
    return list(map(float, matrix[:3].ravel()))
