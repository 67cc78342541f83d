"""What the other packages of `cinder` may use of this one, beyond its public names. Games must not."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cinder._maths import Float32s
from cinder._native import anim as native
from cinder.anim._baking import bake_clip, key_times, sample_clip
from cinder.anim._binding import match_nodes
from cinder.anim._clips import LARGEST_NUMBER, WIDTHS, ChannelPath, Clip
from cinder.anim._cooked import CLIP_MAGIC
from cinder.anim._cycles import footfall_phases
from cinder.anim._graph import MOST_LEGS, AnimatorGraph, Bone, Event, Phase
from cinder.anim._humanoid import LEG, NEEDED_SLOTS, SIDES, SLOT_PARENTS, SPINE, bones_of, reference_to
from cinder.anim._keyframes import COLUMNS, rest_row, spline_at
from cinder.anim._recipes import Recipe, cook, in_place, matched
from cinder.anim._resolved import ResolvedGraph, ResolvedLeaf
from cinder.anim._rig import Rig
from cinder.anim._rigging._anatomy import Anatomy, Limb, MeshPoints
from cinder.anim._rigging._bind_pose import bind_pose
from cinder.anim._rigging._bone_map import KnownBones, guess_bone_map, why_not_humanoid
from cinder.anim._rigging._clip_tools import edited
from cinder.anim._rigging._limbs import find_chain, find_front, find_legs, find_toe, snap_to_axis
from cinder.anim._rigging._names import LEFT, RIGHT, read_names, word_set, words
from cinder.anim._rigging._retarget import Retargeter
from cinder.anim._rigging._t_pose import TPose
from cinder.anim._rigging._tree import BoneTree
from cinder.anim._spaces import decompose, local_poses, model_space
from cinder.anim._system import AnimationSystem

__all__ = [
    "CLIP_MAGIC",
    "COLUMNS",
    "LARGEST_NUMBER",
    "LEFT",
    "LEG",
    "MOST_LEGS",
    "NEEDED_SLOTS",
    "RIGHT",
    "SIDES",
    "SLOT_PARENTS",
    "SPINE",
    "WIDTHS",
    "Anatomy",
    "Bone",
    "BoneTree",
    "ChannelPath",
    "FiredColumns",
    "KnownBones",
    "Limb",
    "MeshPoints",
    "Phase",
    "Recipe",
    "ResolvedGraph",
    "ResolvedLeaf",
    "Retargeter",
    "TPose",
    "bake_clip",
    "bind_pose",
    "bones_at",
    "bones_of",
    "clip_span",
    "cook",
    "decompose",
    "distinct_events",
    "edited",
    "events_of",
    "find_chain",
    "find_front",
    "find_legs",
    "find_toe",
    "footfall_phases",
    "guess_bone_map",
    "in_place",
    "key_times",
    "local_poses",
    "match_nodes",
    "matched",
    "model_space",
    "native_clip",
    "native_system",
    "precompile",
    "read_names",
    "reference_to",
    "rest_row",
    "sample_clip",
    "snap_to_axis",
    "spline_at",
    "why_not_humanoid",
    "word_set",
    "words",
]

FiredColumns: TypeAlias = tuple[NDArray[np.uint64], NDArray[np.uint32]]
"""The animator's ID and the event's index, for each event that fired in an update."""


def native_system(system: AnimationSystem) -> native.System:
    """The compiled system, whose calls take many animators at once."""
    return system._native


def native_clip(rig: Rig, clip: Clip) -> native.Clip:
    """A clip cooked as it is for a rig, which need not have it among its own."""
    return native.Clip(rig._native, *cook(rig.skeleton, clip, Recipe()))


def precompile(system: AnimationSystem, rig: Rig, graph: AnimatorGraph) -> object:
    """Raises if the rig cannot play the graph. The next `add` or `use` of the pair reuses the work.

    To keep the work while many other graphs are compiled, hold what is returned.
    """
    return system._compile(rig, graph)


def events_of(system: AnimationSystem, animator: int, fired: FiredColumns) -> tuple[str, ...]:
    """The names of one animator's events among them all, so that the others' cost no Python."""
    names, (ids, events) = system._groups[animator].compiled.event_names, fired
    return tuple(map(names.__getitem__, events[ids == animator].tolist()))


def distinct_events(system: AnimationSystem, animator: int) -> list[Event]:
    """The events of an animator's graph, by the index that `FiredColumns` has. Their phases are all zero."""
    return system._groups[animator].compiled.events


def clip_span(rig: Rig, index: int, recipe: Recipe) -> tuple[float, float]:
    """The first and last time of a clip, as the recipe cooks it."""
    rig._cook(index, recipe)
    return rig._spans[index, recipe]


def bones_at(rig: Rig, index: int, recipe: Recipe, time: float) -> Float32s:
    """Every bone's matrix at that time in a clip, as the recipe cooks it."""
    return native.sample(rig._native, rig._cook(index, recipe), time).bones.reshape(-1, 3, 4)
