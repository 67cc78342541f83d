"""Runs a take with no window: physics, animation and sound together."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import CinderError, printable, quoted
from cinder._files import PathLike
from cinder._maths import Vec3, scalar
from cinder._writing import check_outputs
from cinder.models import model_files
from cinder.project import Project
from cinder.sim import MotionLog, Simulation, SkinnedModel, TickResult
from cinder.sim._internal import TELEPORT, RulesSource, model_files_read
from cinder.takes._changes import changes_between
from cinder.takes._episodes import Episode
from cinder.takes._figures import Figure, Metrics, figure_of
from cinder.takes._mix import MixRenderer
from cinder.takes._path import OffPath, PathFollower
from cinder.takes._playback import Playback, Values, layers_of
from cinder.takes._poses import Pose, keeping_poses, posed_between
from cinder.takes._replayer import Observer, Runner, Watcher
from cinder.takes._take import Take
from cinder.takes._targets import Target
from cinder.takes._timeline import recorded_again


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
    episodes: tuple[Episode, ...] = ()
    """Each jump, start, stop and turn, in the order in which they begin."""
    _poses: tuple[Pose, ...] = ()
    _landings: tuple[tuple[str, float, bool], ...] = ()
    """For each entity that a solve aims at: how near the player came down, and whether it landed."""
    _figures: tuple[Figure, ...] = ()
    """Those that `Metrics` does not declare, and that therefore travel apart between processes."""

    def figure(self, name: str) -> float | None:
        """Returns one of `metrics`, or one of an episode's by a name such as "jump2.height"."""
        return figure_of(name, self.metrics, self.episodes)

    def ghost(self, sim: Simulation, tick: float) -> SkinnedModel | None:
        """Returns the player at that tick, to draw in a simulation's scene. None without `ghost=True`."""
        if not self._poses:
            return None
        tick = min(max(scalar(tick, "tick"), 0), self.ticks)
        before, now = math.floor(tick), math.ceil(tick)
        if math.dist(self.path[before], self.path[now]) > TELEPORT:
            before = now
        return posed_between(sim, self._poses[before], self._poses[now], tick % 1)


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
    with Runner(rules=rules, workers=workers, check_rules=check_rules) as runner:
        return replay_on(runner, project, take, values, ghost=ghost, wav=wav, glb=glb, keep=False)


def replay_on(
    runner: Runner,
    project: Project,
    take: Take,
    values: Values,
    *,
    quick: bool = False,
    ghost: bool = False,
    wav: PathLike | None = None,
    glb: PathLike | None = None,
    keep: bool = True,
    like: Take | None = None,
    targets: Sequence[str] = (),
) -> Replay:
    """A `quick` one renders no mix, and is not compared with the take's path."""
    playback = Playback(project, take, values)
    follower = None if quick else _follower(playback, has_values=any(layers_of(values)))
    if wav or glb:
        check_outputs(
            [(wav or None, ".wav"), (glb or None, ".glb")], _files_read(take, project, playback.project)
        )
    poses: list[Pose] = []
    places = [Target(id) for id in targets]
    watchers: list[Watcher] = [each.begin for each in places]
    if follower:
        watchers.append(lambda sim: lambda _: follower.note(sim, sim.player.position))
    if ghost:
        watchers.append(partial(keeping_poses, poses))
    if glb:
        watchers.append(partial(_exporting, glb, take.ticks))
    with contextlib.nullcontext() if quick else MixRenderer(take, wav) as mix:
        trace = runner.run(project, playback, mix=mix, watchers=watchers, keep=keep, like=like)
        return Replay(
            ticks=take.ticks,
            state_hash=trace.state_hash,
            metrics=trace.metrics,
            episodes=trace.episodes,
            _figures=trace._figures,
            path=tuple(map(tuple, trace.position.tolist())),
            departs_at=playback.departs_at,
            warnings=trace.warnings,
            off_path=follower.result(_other_causes(playback)) if follower else None,
            _poses=tuple(poses),
            _landings=tuple((each.id, each.miss, each.has_landed) for each in places),
        )


def _exporting(glb: PathLike, ticks: int, sim: Simulation) -> Observer:
    motion = MotionLog()
    motion.note(sim)

    def note(_: TickResult) -> None:
        motion.note(sim)
        if sim.ticks == ticks:
            check_outputs([(glb, ".glb")], model_files_read(sim))  # rules may have spawned any model
            motion.save(glb, "Take")

    return note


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
