"""Compiles a character's gaze and springs for the native stage that follows foot planting."""

import math

import numpy as np

from cinder._errors import quoted, suggest
from cinder._maths import ZERO, Floats, square, unit, vec3
from cinder._native import anim as native
from cinder.anim import Skeleton
from cinder.anim._internal import read_names
from cinder.models import Model
from cinder.project._internal import CharacterBase
from cinder.sim._characters._springs import compile_springs

_MOST_NECK_BONES = 4
_EYES = 0.9  # of its height, if it has no head


def compile_physique(model: Model, settings: CharacterBase) -> native.Physique:
    look, turn = settings.look, math.radians(settings.facing_degrees)
    rest, ahead = square(model.rig.sample().bones), (math.sin(turn), 0.0, math.cos(turn))
    bones = neck_and_head(model.rig.skeleton, settings)
    gaze = native.Gaze(
        bones=bones if look.enabled and look.strength else [],
        forward=vec3(ahead @ _rigid(rest[bones[-1]]), "the head's front") if bones else ZERO,
        strength=look.strength,
        most_yaw=math.radians(look.yaw_degrees),
        most_pitch=math.radians(look.pitch_degrees),
        seconds=look.time,
        glance=look.glance,
    )
    eyes = (
        rest[bones[-1], 1, 3] * settings.scale + settings.offset[1]
        if bones
        else _EYES * settings.character.height
    )
    springs, colliders = compile_springs(model, settings)
    return native.Physique(len(rest), ahead, eyes, gaze, springs, colliders, settings.springs.strength)


def neck_and_head(skeleton: Skeleton, settings: CharacterBase) -> list[int]:
    """The bones that turn as it looks, ending with the head. It is empty if no head is known."""
    parts = [name.part for name in read_names(skeleton.names)[0]]
    mapped = {each.slot: skeleton.find(each.bone) for each in (settings.fit.bone_map if settings.fit else ())}
    joints = {bone for skin in skeleton.skins if len(skin.bones) > 1 for bone in skin.bones}
    named = sorted((bone for bone, part in enumerate(parts) if part == "head"), key=lambda b: b not in joints)
    if settings.look.head is not None:
        head = skeleton.find(settings.look.head)
    elif (head := mapped.get("head")) is None:
        head = next(iter(named), None)
    bones = [] if head is None else [head]
    while 0 < len(bones) <= _MOST_NECK_BONES:
        above = skeleton.parents[bones[0]]
        if above < 0 or not (parts[above] == "neck" or above == mapped.get("neck")):
            break
        bones.insert(0, above)
    return bones


def physique_problems(model: Model, settings: CharacterBase, owner: str) -> list[str]:
    """A message for each bone, clip or group that the settings name, and that is passed over."""
    rig, springs, skeleton = model.rig, settings.springs, model.rig.skeleton
    bones = [("look.head", settings.look.head)]
    bones += [
        (f"springs.chains[{index}].{key}", getattr(chain, key))
        for index, chain in enumerate(springs.chains)
        for key in ("bone", "toward", "center")
    ]
    bones += [(f"springs.colliders[{index}].bone", each.bone) for index, each in enumerate(springs.colliders)]
    problems = [
        f"{key}: no bone {quoted(bone)} in {rig.name}. {suggest(str(bone), filter(None, skeleton.names))}"
        for key, bone in bones
        if bone is not None and skeleton.find(bone) is None
    ]
    groups = {each.group for each in (*springs.colliders, *model.spring_colliders) if each.group}
    problems += [
        f"springs.chains[{index}].colliders: no collider is in the group {quoted(group)}. "
        + suggest(group, sorted(groups))
        for index, chain in enumerate(springs.chains)
        for group in chain.colliders or ()
        if group not in groups
    ]
    clips = [clip.name for clip in rig.clips]
    problems += [
        f"reactions.{key}: no clip {quoted(clip)} in {rig.name}. {suggest(clip, clips)}"
        for key in ("face_up", "face_down")
        if (clip := getattr(settings.reactions, key)) and clip not in clips
    ]
    return [f"{owner}.{each}" for each in problems]


def _rigid(bone: Floats) -> Floats:
    """The axes that `rigid` in native/anim/turns.h gives."""
    x = unit(bone[:3, 0])
    z = unit(np.cross(x, bone[:3, 1]))
    return np.column_stack([x, np.cross(z, x), z])
