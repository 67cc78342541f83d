"""The ghost: a second simulation, which plays a looping take under other values beside the first."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder import CinderError, Simulation
from cinder.audio import Cue
from cinder.project import Project
from cinder.sim import RenderScene, Rules, ShapeBatch, SkinnedModel, build_render_scene
from cinder.takes import Playback, Timeline

_CATCH_UP_SECONDS = 0.008  # of each frame
_LEAST_TICKS = 2  # for each of the baseline's, so that it catches up however slow a tick is
_APART = 0.01  # in metres, or as an element of a rotation or a colour
_LOOK = np.array([0.05, 1.1, 1.6, 0], np.float32)


class Ghost:
    """Keeps a simulation of its own at the baseline's tick, and gives what is seen and heard of it."""

    def __init__(self, project: Project) -> None:
        self.problem = ""
        """Why it has stopped playing, if it has."""
        # Reading the models again would hold up the window.
        loader = ThreadPoolExecutor(1, "ghost")
        self._loading = loader.submit(Simulation, project, workers=0)
        loader.shutdown(wait=False)
        self._playback: Playback | None = None
        self._rules: Rules | None = None
        self._timeline: Timeline | None = None
        self._tick = 0

    @property
    def sim(self) -> Simulation | None:
        """Its simulation, if that is playing and has reached the baseline's tick."""
        return self._timeline.sim if self._timeline and self._timeline.sim.ticks == self._tick else None

    @property
    def is_behind(self) -> bool:
        """Whether it has something to play, and has yet to reach the baseline's tick."""
        return bool(self._playback and not self.sim)

    def play(self, playback: Playback | None, rules: Rules | None = None) -> None:
        """Starts again from the first tick of a take. With None, there is no ghost."""
        self._playback, self._rules, self._timeline, self.problem = playback, rules, None, ""

    def step_to(self, tick: int) -> tuple[Cue, ...]:
        """Follows one tick of the baseline's, and returns the sounds of its own if it is level with it."""
        self._go_to(tick, 0)
        return self._timeline.moments(tick - 1, tick)[0].cues if self._timeline and self.sim else ()

    def catch_up(self, tick: int) -> None:
        """Spends a part of this frame on reaching that tick."""
        self._go_to(tick, _CATCH_UP_SECONDS)

    def added_to(self, scene: RenderScene, alpha: float) -> RenderScene:
        """Returns the baseline's scene with the ghost's player, and all else of it that differs, in blue."""
        if not self._timeline:
            return scene
        own = build_render_scene(self._timeline.sim, alpha)
        if not self.sim:  # at another tick, everything that moves would differ
            return replace(scene, ghosts=own.models[:1])
        models = _differing_models(own.models[1:], scene.models[1:])
        shapes = _differing_shapes(own.batches, scene.batches)
        return replace(scene, batches=(*scene.batches, *shapes), ghosts=(own.models[0], *models))

    def close(self) -> None:
        """Releases its simulation."""
        self.play(None)
        self._loading.add_done_callback(_close_loaded)

    def _go_to(self, tick: int, seconds: float) -> None:
        self._tick, playback = tick, self._playback
        if not (playback and self._loading.done()):
            return
        deadline = time.perf_counter() + seconds
        try:
            sim = self._loading.result()
            if self._timeline is None or tick < self._timeline.first:
                sim.use_rules(self._rules)
                playback.begin(sim)
                self._timeline = Timeline(sim)
            if sim.ticks != (known := min(tick, self._timeline.last)):
                self._timeline.seek(known)
            while sim.ticks < tick and (sim.ticks < known + _LEAST_TICKS or time.perf_counter() < deadline):
                self._timeline.play(playback)
        except CinderError as error:
            self.play(None)
            self.problem = str(error)


def _close_loaded(loading: Future[Simulation]) -> None:
    if not loading.exception():
        loading.result().close()


def _differing_shapes(own: tuple[ShapeBatch, ...], baseline: tuple[ShapeBatch, ...]) -> list[ShapeBatch]:
    def rows(batch: ShapeBatch) -> NDArray[np.floating]:
        return np.hstack([batch.transforms.reshape(-1, 12), batch.looks])

    known, found = {(each.geometry, each.translucent): each for each in baseline}, []
    for batch in own:
        other = known.get((batch.geometry, batch.translucent))
        shown = batch.transforms[_new_rows(rows(batch), rows(other))] if other else batch.transforms
        if len(shown):
            found.append(ShapeBatch(batch.geometry, shown, np.tile(_LOOK, (len(shown), 1)), translucent=True))
    return found


def _differing_models(
    own: tuple[SkinnedModel, ...], baseline: tuple[SkinnedModel, ...]
) -> list[SkinnedModel]:
    """The two simulations have a copy each of a model, so models are matched by their files."""

    def key(model: SkinnedModel) -> object:
        return model.model.path, model.palette.shape[-3:]

    def rows(models: list[SkinnedModel]) -> NDArray[np.floating]:
        pairs = ((each.transform.reshape(-1, 16), each.palette) for each in models)
        return np.vstack([np.hstack([at, pose.reshape(len(at), -1)]) for at, pose in pairs])

    groups: dict[object, tuple[list[SkinnedModel], list[SkinnedModel]]] = {}
    for side, models in enumerate((own, baseline)):
        for model in (each for each in models if each.transform.size):
            groups.setdefault(key(model), ([], []))[side].append(model)
    found = []
    for ours, theirs in groups.values():
        if not (ours and theirs):
            found += ours
            continue
        is_new, first = _new_rows(rows(ours), rows(theirs)), 0
        for each in ours:
            copies = is_new[first : (first := first + each.transform.size // 16)]
            if copies.all():
                found.append(each)
            elif copies.any():
                arrays = (array[copies] for array in (each.transform, each.palette, each.morphs))
                found.append(SkinnedModel(each.model, next(arrays), next(arrays), next(arrays), each.outfit))
    return found


def _new_rows(own: NDArray[np.floating], baseline: NDArray[np.floating]) -> NDArray[np.bool_]:
    """Returns which rows the baseline does not have. They keep their order unless something came or went."""
    is_new = np.ones(len(own), bool)
    if own.shape == baseline.shape:
        is_new = np.abs(own - baseline).max(axis=1, initial=0) > _APART
    if is_new.any():
        known = {row.tobytes() for row in np.rint(baseline / _APART).astype(np.int64)}
        is_new[is_new] = [
            row.tobytes() not in known for row in np.rint(own[is_new] / _APART).astype(np.int64)
        ]
    return is_new
