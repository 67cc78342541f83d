"""Skeletons, clips, blend trees and state graphs, evaluated by the native pose kernel."""

from cinder.anim._binding import bind_clip
from cinder.anim._clips import Clip, ClipChannel
from cinder.anim._cooked import load_clip, load_skeleton, save_clip, save_skeleton
from cinder.anim._graph import (
    AnimatorGraph,
    Blend1D,
    Condition,
    Event,
    Leaf,
    Parameter,
    State,
    Transition,
)
from cinder.anim._rig import Rig, RigPose
from cinder.anim._skeleton import Skeleton, Skin
from cinder.anim._system import AnimationSnapshot, AnimationSystem, Animator, AnimatorStatus, FiredEvent

__all__ = [
    "AnimationSnapshot",
    "AnimationSystem",
    "Animator",
    "AnimatorGraph",
    "AnimatorStatus",
    "Blend1D",
    "Clip",
    "ClipChannel",
    "Condition",
    "Event",
    "FiredEvent",
    "Leaf",
    "Parameter",
    "Rig",
    "RigPose",
    "Skeleton",
    "Skin",
    "State",
    "Transition",
    "bind_clip",
    "load_clip",
    "load_skeleton",
    "save_clip",
    "save_skeleton",
]
