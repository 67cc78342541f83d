"""Runs the player at steady speeds on flat ground, and measures its feet."""

from collections.abc import Mapping

from msgspec.structs import replace

from cinder._errors import BadValueError
from cinder._maths import scalar
from cinder.physics import BodySettings, Box, Motion
from cinder.project import Document, Entity, Project
from cinder.sim import TICK, MotionLog, Simulation
from cinder.sim._internal import RulesSource

_WARM_UP = 1.5
_SLOWEST = 0.5
_SPEEDS = 8
_AHEAD = {"move_y": -1.0}


def steady_gait(
    project: Project,
    speed: float,
    seconds: float = 8,
    *,
    poses: bool = False,
    rules: RulesSource | None = None,
) -> MotionLog:
    """Records the player running at a steady `speed` (m/s) for `seconds`, alone on flat ground.

    The log starts once the player is up to speed, and goes along +Z from about the origin. With `poses` it
    also keeps every tick's pose, for export. `rules` are as for `Simulation`.
    """
    if not isinstance(project, Project):
        raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
    with Simulation(
        replace(project, document=treadmill(project.document, speed, seconds)), workers=0, rules=rules
    ) as sim:
        return run_steadily(sim, seconds, poses=poses)


def treadmill(document: Document, speed: float, seconds: float, *, sideways: bool = False) -> Document:
    """A document with only the player and a floor long enough for a steady run."""
    speed, seconds = scalar(speed, "speed", 0, 100), scalar(seconds, "seconds", 1, 60)
    character = replace(document.player.character, run_speed=speed, acceleration=10_000.0)
    player = replace(document.player, position=(0.0, 0.0, -speed * _WARM_UP), heading_degrees=180.0)
    reach = 25.0 + speed * (seconds + 2 * _WARM_UP)
    floor = Entity(
        id="floor",
        position=(0.0, -1.0, 0.0),
        shape=Box((reach if sideways else 25.0, 1.0, reach)),
        body=BodySettings(motion=Motion.STATIC),
    )
    return Document(
        player=replace(player, character=character, material=None),
        audio=document.audio,  # its events and moves may name sounds
        entities=(floor,),
        rules=document.rules,
        bindings=document.bindings,
    )


def run_steadily(
    sim: Simulation, seconds: float, *, poses: bool, actions: Mapping[str, float] = _AHEAD
) -> MotionLog:
    log, warm_up = MotionLog(poses=poses), round(_WARM_UP / TICK)
    for tick in range(warm_up + round(seconds / TICK) + 1):
        sim.step(actions)
        if tick >= warm_up:
            log.note(sim)
    return log


def gait_speeds(document: Document) -> list[float]:
    """The speeds, in m/s, at which foot slide is worth measuring, in increasing order.

    They are 0.5 m/s, the player's walk, run and sprint speeds, and evenly spaced speeds between.
    """
    settings = document.player.character
    own = {settings.walk_speed, settings.run_speed, settings.sprint_speed} - {0.0}
    step = (max(own, default=0) - _SLOWEST) / _SPEEDS
    between = {round(_SLOWEST + step * n, 1) for n in range(1, _SPEEDS)} if step > 0 else set()
    apart = {speed for speed in between if all(abs(speed - other) > step / 3 for other in own)}
    return sorted({_SLOWEST} | own | apart)
