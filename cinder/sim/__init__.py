"""The running game: the fixed tick, snapshots, and what is drawn and heard of it."""

from cinder.sim._actions import GAME_PARAMETERS
from cinder.sim._clock import TICK, TickClock
from cinder.sim._commands import (
    Command,
    Despawn,
    Edit,
    Grab,
    Impulse,
    Launch,
    LookAt,
    Release,
    Reset,
    Shove,
    Spawn,
    StartMove,
    Teleport,
)
from cinder.sim._results import ActiveMove, MoveHit, MoveReport, RulesError, TickResult, Trigger
from cinder.sim._rules import Rules
from cinder.sim._simulation import Simulation, Snapshot
from cinder.sim._tick._game import EntityContact, EntityHit, Game, GameCharacter
from cinder.sim._view._camera import Camera, FollowCamera
from cinder.sim._view._geometry import Geometry
from cinder.sim._view._motion_log import MotionLog
from cinder.sim._view._overlays import Overlays
from cinder.sim._view._render_scene import RenderScene, ShapeBatch, Sign, SkinnedModel, build_render_scene
from cinder.sim._view._slide import Footprint, FootSlide, measure_slide, measure_snap
from cinder.sim._view._soundscape import Soundscape

__all__ = [
    "GAME_PARAMETERS",
    "TICK",
    "ActiveMove",
    "Camera",
    "Command",
    "Despawn",
    "Edit",
    "EntityContact",
    "EntityHit",
    "FollowCamera",
    "FootSlide",
    "Footprint",
    "Game",
    "GameCharacter",
    "Geometry",
    "Grab",
    "Impulse",
    "Launch",
    "LookAt",
    "MotionLog",
    "MoveHit",
    "MoveReport",
    "Overlays",
    "Release",
    "RenderScene",
    "Reset",
    "Rules",
    "RulesError",
    "ShapeBatch",
    "Shove",
    "Sign",
    "Simulation",
    "SkinnedModel",
    "Snapshot",
    "Soundscape",
    "Spawn",
    "StartMove",
    "Teleport",
    "TickClock",
    "TickResult",
    "Trigger",
    "build_render_scene",
    "measure_slide",
    "measure_snap",
]
