"""Runs a take with no window: physics, animation and sound together."""

import contextlib
import math

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._files import PathLike
from cinder._maths import Float32s, Vec3, scalar
from cinder.audio import AudioEngine, write_wav
from cinder.project import Project
from cinder.sim import TICK, Camera, Edit, MotionLog, Simulation, SkinnedModel, Soundscape, TickResult
from cinder.sim._render_scene import TELEPORT, blended_player
from cinder.takes._figures import Metrics, measure
from cinder.takes._playback import Playback, Values
from cinder.takes._take import Take


class _Pose(Struct, frozen=True, array_like=True):
    """The player as it is drawn. Its arrays are bytes, to go between processes as they are."""

    model: str
    clips: tuple[str, ...]
    transform: bytes
    palette: bytes
    morphs: bytes


class Replay(Struct, frozen=True, kw_only=True):
    """What a take did."""

    ticks: int
    state_hash: str
    metrics: Metrics
    path: tuple[Vec3, ...]
    """The player's feet, before the first tick and after each."""
    departs_at: int | None
    """As `Playback` has it."""
    warnings: tuple[str, ...]
    _poses: tuple[_Pose, ...] = ()

    def ghost(self, sim: Simulation, tick: float) -> SkinnedModel | None:
        """The player at that moment, to draw in a simulation's scene. None unless `ghost=True` was given."""
        if not self._poses:
            return None
        tick = min(max(scalar(tick, "tick"), 0), self.ticks)
        before, now = self._poses[math.floor(tick)], self._poses[math.ceil(tick)]
        if (
            before.model != now.model
            or math.dist(self.path[math.floor(tick)], self.path[math.ceil(tick)]) > TELEPORT
        ):
            before = now

        def blended(old: bytes, new: bytes) -> Float32s:
            start, end = np.frombuffer(old, np.float32), np.frombuffer(new, np.float32)
            return start + (end - start) * np.float32(tick % 1) if start.shape == end.shape else end

        document = sim.project.document
        document = replace(document, player=replace(document.player, model=now.model, clips=now.clips))
        return SkinnedModel(
            sim._models.character(document),
            blended(before.transform, now.transform).reshape(4, 4).astype(float),
            blended(before.palette, now.palette).reshape(-1, 3, 4),
            blended(before.morphs, now.morphs),
            sim._models.outfit(document).pieces,
        )


def replay(
    project: Project,
    take: Take,
    values: Values = (),
    *,
    workers: int = 0,
    ghost: bool = False,
    wav: PathLike | None = None,
    glb: PathLike | None = None,
) -> Replay:
    """Plays it through as `Playback` does. It can save the mix, and the player's motion on its model."""
    playback = Playback(project, take, values)
    with (
        Simulation(playback.project, workers=workers) as sim,
        contextlib.closing(_Ears(sim, bool(wav))) as ears,
    ):
        sim.player.teleport(take._start.position, take._start.heading)
        sim._cut()
        states, poses = [sim.player.state], [_pose(sim)] if ghost else []
        brakings = []
        motion = MotionLog(poses=bool(glb))
        motion.note(sim)
        for actions in take._actions:
            ears.hear(playback.step(sim), actions.heading)
            states.append(sim._frame.player)
            brakings.append(sim.project.document.player.character.braking)
            motion.note(sim)
            if ghost:
                poses.append(_pose(sim))
        if wav:
            write_wav(wav, np.concatenate(ears.mix), ears.engine.sample_rate)
        if glb:
            motion.save(glb, "Take")
        return Replay(
            ticks=take.ticks,
            state_hash=sim.state_hash(),
            metrics=measure(
                states, take._actions, brakings, sim.impact_log, ears.peak, motion.slide().metres_per_plant
            ),
            path=tuple(state.position for state in states),
            departs_at=playback.departs_at,
            warnings=(*playback.warnings, *ears.soundscape.problems),
            _poses=tuple(poses),
        )


def _pose(sim: Simulation) -> _Pose:
    frame, player = sim._frame, sim.project.document.player
    arrays = (blended_player(frame, frame, 1).transform.astype(np.float32), frame.palette, frame.morphs)
    return _Pose(player.model, player.clips, *(each.tobytes() for each in arrays))


class _Ears:
    """Renders the mix a tick at a time, as heard from where the follow camera would be but for walls."""

    def __init__(self, sim: Simulation, keeps_mix: bool) -> None:
        self.engine = AudioEngine(headless=True)
        self.soundscape = Soundscape(self.engine, sim.project, sim.impact_log)
        self.peak = 0.0
        self.mix: list[Float32s] = []
        self._sim, self._keeps_mix = sim, keeps_mix

    def hear(self, result: TickResult, heading: float) -> None:
        sim = self._sim
        if any(isinstance(command, Edit) for command in result.commands):
            self.soundscape.apply(sim.project)
        settings, (x, y, z) = sim.project.document.camera, sim._frame.player.position
        pitch = math.radians(settings.pitch_degrees)
        back, up = settings.distance * math.cos(pitch), settings.distance * math.sin(pitch) + settings.height
        place = (x + back * math.sin(heading), y + up, z + back * math.cos(heading))
        self.soundscape.update(Camera(position=place, heading=heading, pitch=pitch), sim)
        self.soundscape.play(result.cues)
        samples = self.engine.render(round(TICK * self.engine.sample_rate))
        self.peak = max(self.peak, float(np.abs(samples).max()))
        if self._keeps_mix:
            self.mix.append(samples)

    def close(self) -> None:
        self.soundscape.close()
        self.engine.close()
