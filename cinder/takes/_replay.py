"""Runs a take with no window: physics, animation and sound together."""

import contextlib
import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import CinderError, printable, quoted
from cinder._files import PathLike
from cinder._maths import Float32s, Vec3, scalar
from cinder._writing import check_outputs
from cinder.audio import AudioEngine
from cinder.audio._internal import writing_wav
from cinder.models import model_files
from cinder.project import Project
from cinder.sim import TICK, Camera, Edit, MotionLog, Simulation, SkinnedModel, Soundscape, TickResult
from cinder.sim._internal import (
    TELEPORT,
    RulesSource,
    drawn_model,
    latest_frame,
    model_files_read,
    model_transform,
    place_player,
)
from cinder.takes._changes import changes_between
from cinder.takes._figures import Figure, Metrics, measure, with_figures
from cinder.takes._move_figures import MoveLog
from cinder.takes._path import OffPath, PathFollower
from cinder.takes._playback import Playback, Values, layers_of
from cinder.takes._take import Take
from cinder.takes._timeline import recorded_again


class _Pose(Struct, frozen=True, array_like=True):
    """The player as it is drawn. Its arrays are bytes, to go between processes as they are."""

    model: str
    clips: tuple[str, ...]
    transform: bytes
    palette: bytes
    morphs: bytes


class Replay(Struct, frozen=True, kw_only=True):
    """What came of replaying a take: its figures, the player's path, and any warnings."""

    ticks: int
    state_hash: str
    metrics: Metrics
    path: tuple[Vec3, ...]
    """The player's feet, before the first tick and after each."""
    departs_at: int | None
    """The first tick at which the state was found not to be the recorded one, if there was one."""
    warnings: tuple[str, ...]
    off_path: OffPath | None = None
    """Where and why the player left the path that the take recorded, if it did."""
    _poses: tuple[_Pose, ...] = ()
    _figures: tuple[Figure, ...] = ()
    """Those that `Metrics` does not declare, and that therefore travel apart between processes."""

    def ghost(self, sim: Simulation, tick: float) -> SkinnedModel | None:
        """Returns the player at that tick, to draw in a simulation's scene. None without `ghost=True`."""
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

        model, outfit = drawn_model(
            sim, replace(sim.project.document.player, model=now.model, clips=now.clips)
        )
        return SkinnedModel(
            model,
            blended(before.transform, now.transform).reshape(4, 4).astype(float),
            blended(before.palette, now.palette).reshape(-1, 3, 4),
            blended(before.morphs, now.morphs),
            outfit,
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
    rules: RulesSource | None = None,
    check_rules: bool = False,
) -> Replay:
    """Plays a take from start to end with no window, and measures it.

    `values` are as `Playback` takes them. `wav` saves the mix, `glb` saves the player's motion on its model,
    and `ghost` keeps the poses for `Replay.ghost`. `rules` and `check_rules` are as for `Simulation`.
    """
    playback = Playback(project, take, values)
    follower = _follower(playback, has_values=any(layers_of(values)))
    check_outputs(
        [(wav or None, ".wav"), (glb or None, ".glb")], _files_read(take, project, playback.project)
    )
    with (
        Simulation(playback.project, workers=workers, rules=rules, check_rules=check_rules) as sim,
        contextlib.closing(_MixRenderer(sim)) as audio,
        audio.saving(wav, take.ticks),
    ):
        place_player(sim, take._start.position, take._start.heading)
        states, poses = [sim.player.state], [_pose(sim)] if ghost else []
        brakings = []
        motion, moves = MotionLog(poses=bool(glb)), MoveLog(sim)
        motion.note(sim)
        for actions in take._actions:
            result = playback.step(sim)
            audio.render(result, actions["heading"])
            moves.note(sim, result, len(states))
            states.append(latest_frame(sim).player)
            if follower:
                follower.note(sim, states[-1].position)
            brakings.append(sim.project.document.player.character.braking)
            motion.note(sim)
            if ghost:
                poses.append(_pose(sim))
        if glb:
            check_outputs([(glb, ".glb")], model_files_read(sim))  # rules may have spawned any model
            motion.save(glb, "Take")
        slide = motion.slide().metres_per_plant
        figures = (*moves.figures(states), *(Figure(*each) for each in sim.rules_figures().items()))
        metrics = measure(states, take._actions, brakings, sim.impact_log, audio.peak, slide)
        return Replay(
            ticks=take.ticks,
            state_hash=sim.state_hash(),
            metrics=with_figures(metrics, figures),
            _figures=figures,
            path=tuple(state.position for state in states),
            departs_at=playback.departs_at,
            warnings=(*playback.warnings, *audio.soundscape.problems),
            off_path=follower.result(_other_causes(playback)) if follower else None,
            _poses=tuple(poses),
        )


def _follower(playback: Playback, *, has_values: bool) -> PathFollower | None:
    take, present = playback.take, playback.project.document
    if take.document is None:  # an example's take is only input
        return None
    path = take._path
    if path is None and not has_values and changes_between(take.document, present):
        # A take of version 1 holds no path, but playing it under its own document gives that again.
        try:
            path = recorded_again(replace(playback.project, document=take.document), take)._path
        except CinderError as error:
            playback._warn(
                f"this take holds no path to compare with, and its own document will not run: {error}"
            )
    return PathFollower(path, take.document, present, playback._altered) if path else None


def _other_causes(playback: Playback) -> list[str]:
    player = playback.project.document.player
    causes = [
        f"The file {quoted(each)} has changed."
        for each in (player.model, *player.clips)
        if each in playback._altered
    ]
    causes += ["The rules are not those that it was recorded under."] * playback._has_other_rules
    return causes + [
        f"The take could not hold a call to {printable(call)}." for _, call in playback.take._unrecorded[:1]
    ]


def _files_read(take: Take, project: Project, played: Project) -> Iterator[Path]:
    yield from project.files()
    yield from played.files()
    for asset in take._assets:  # with those that the take's commands bring in
        yield from model_files(project.path_of(asset))


def _pose(sim: Simulation) -> _Pose:
    frame = latest_frame(sim).characters
    player = frame.groups[0].settings
    transform = model_transform(player, frame.places[0, :3], frame.places[0, 3]).astype(np.float32)
    return _Pose(player.model, player.clips, *(each.tobytes() for each in (transform, *frame.player_pose())))


class _MixRenderer:
    """Renders the mix a tick at a time, as heard from where the follow camera would be but for walls."""

    def __init__(self, sim: Simulation) -> None:
        self.engine = AudioEngine(headless=True)
        self.soundscape = Soundscape(self.engine, sim.project, sim.impact_log)
        self.peak = 0.0
        self._sim, self._frames_a_tick = sim, round(TICK * self.engine.sample_rate)
        self._write: Callable[[Float32s], None] = lambda samples: None

    @contextlib.contextmanager
    def saving(self, wav: PathLike | None, ticks: int) -> Iterator[None]:
        """Writes that many ticks of the mix to a file, if one is given, as they are rendered."""
        with contextlib.ExitStack() as stack:
            if wav:
                frames = ticks * self._frames_a_tick
                self._write = stack.enter_context(writing_wav(wav, frames, self.engine.sample_rate))
            yield

    def render(self, result: TickResult, heading: float) -> None:
        sim = self._sim
        if any(isinstance(command, Edit) for command in result.commands):
            self.soundscape.apply(sim.project)
        settings, (x, y, z) = sim.project.document.camera, latest_frame(sim).player.position
        pitch = math.radians(settings.pitch_degrees)
        back, up = settings.distance * math.cos(pitch), settings.distance * math.sin(pitch) + settings.height
        place = (x + back * math.sin(heading), y + up, z + back * math.cos(heading))
        self.soundscape.update(Camera(position=place, heading=heading, pitch=pitch), sim)
        self.soundscape.play(result.cues)
        samples = self.engine.render(self._frames_a_tick)
        self.peak = max(self.peak, float(np.abs(samples).max()))
        self._write(samples)

    def close(self) -> None:
        self.soundscape.close()
        self.engine.close()
