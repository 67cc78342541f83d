"""Skeletons, clips, blend trees and state graphs, evaluated by the native pose kernel."""

from cinder.anim._binding import bind_clip
from cinder.anim._check import GraphProblem, check_graph
from cinder.anim._clips import Clip, ClipChannel
from cinder.anim._cooked import load_clip, load_skeleton, save_clip, save_skeleton
from cinder.anim._edits import ClipEdit
from cinder.anim._graph import (
    AnimatorGraph,
    Blend1D,
    Blend2D,
    Condition,
    Event,
    Layer,
    Leaf,
    Leg,
    Parameter,
    Plant,
    Planting,
    State,
    Transition,
)
from cinder.anim._handles import Animator, Crowd, RootMotion
from cinder.anim._humanoid import HUMANOID_SLOTS, MappedBone
from cinder.anim._rig import Rig, RigPose
from cinder.anim._rigging._clip_tools import edit_clip
from cinder.anim._skeleton import Skeleton, Skin
from cinder.anim._springs import SpringChain, SpringCollider
from cinder.anim._status import AnimatorStatus, PlayingState, StateChange
from cinder.anim._system import AnimationSnapshot, AnimationSystem, FiredEvent

__all__ = [
    "HUMANOID_SLOTS",
    "AnimationSnapshot",
    "AnimationSystem",
    "Animator",
    "AnimatorGraph",
    "AnimatorStatus",
    "Blend1D",
    "Blend2D",
    "Clip",
    "ClipChannel",
    "ClipEdit",
    "Condition",
    "Crowd",
    "Event",
    "FiredEvent",
    "GraphProblem",
    "Layer",
    "Leaf",
    "Leg",
    "MappedBone",
    "Parameter",
    "Plant",
    "Planting",
    "PlayingState",
    "Rig",
    "RigPose",
    "RootMotion",
    "Skeleton",
    "Skin",
    "SpringChain",
    "SpringCollider",
    "State",
    "StateChange",
    "Transition",
    "bind_clip",
    "check_graph",
    "edit_clip",
    "load_clip",
    "load_skeleton",
    "save_clip",
    "save_skeleton",
]
