"""Foot slide over a blend's line or plane, measured in the real simulation by the worker processes."""

import time
from collections import deque
from collections.abc import Mapping
from concurrent.futures import BrokenExecutor, CancelledError, Future
from dataclasses import dataclass, field

import numpy as np
from imgui_bundle import imgui
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder import Simulation
from cinder.anim import State
from cinder.project import Document
from cinder_panels.state import slide_worker
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.window import WindowRequests
from cinder_panels.whatif.pool import ReplayPool

Point = tuple[float, ...]
_QUIET_SECONDS = 0.25
_SAMPLES_A_JOB, _JOBS_AT_ONCE, _KEPT = 8, 2, 24


@dataclass(eq=False)
class Measurement:
    """The slide at some points of one blend, as far as it has been measured."""

    node: object
    """What tells the blend from others, whatever is edited in it."""
    inputs: object
    """Everything that the slide depends on."""
    points: tuple[Point, ...]
    metres: NDArray[np.float64]
    """The slide at each point. It is NaN where no foot was planted, or it is not measured yet."""
    asked: int = 0
    answered: int = 0
    problem: str = ""
    began: float = field(default_factory=time.monotonic)

    @property
    def is_whole(self) -> bool:
        """Whether every point has been measured."""
        return self.answered == len(self.points)

    @property
    def worst(self) -> tuple[float, Point] | None:
        """The greatest slide in metres and its point, if any has been measured."""
        if np.isnan(self.metres).all():
            return None
        index = int(np.nanargmax(self.metres))
        return float(self.metres[index]), self.points[index]


class SlideMap:
    """Keeps the slide of the blend on show up to date. It asks for no more while that is not drawn."""

    def __init__(self, doc: OpenDocument, sim: Simulation, pool: ReplayPool, window: WindowRequests) -> None:
        self._doc, self._sim, self._pool, self._window = doc, sim, pool, window
        self.with_ik = True
        """Whether feet are locked and strides matched as in the game. Without, the clips' own slide shows."""
        self.latest: Measurement | None = None
        """That of the blend as it is now, which may be unfinished."""
        self.earlier: Measurement | None = None
        """The last whole one of the same blend before it was changed."""
        self._kept: deque[Measurement] = deque(maxlen=_KEPT)
        self._running: list[tuple[Measurement, int, Future[list[float | None] | str]]] = []

    @property
    def shown(self) -> Measurement | None:
        """The measurement to draw. It is out of date unless it is the `latest`."""
        return self.earlier if self.latest and not self.latest.is_whole and self.earlier else self.latest

    def follow(
        self,
        state: State,
        node: object,
        fixed: Mapping[str, float],
        axes: tuple[str, ...],
        points: tuple[Point, ...],
    ) -> None:
        """Goes on measuring a state at those values of the `axes`, with other parameters `fixed`."""
        player = self._doc.current.player
        planting = player.animator.planting
        planting = planting if self.with_ik else replace(planting, lock=False, match_stride=False)
        state = replace(state, position=None, events=())
        graph = replace(player.animator, states=(state,), transitions=(), layers=(), planting=planting)
        player = replace(player, animator=graph, moves=(), attachments=())
        inputs, node = (player, self._sim.animator.rig, fixed, axes, points), (node, axes, self.with_ik)
        if self.latest is None or self.latest.inputs != inputs:
            self._begin(Measurement(node, inputs, points, np.full(len(points), np.nan)))
        latest = self.latest
        assert latest
        self._collect()
        if latest.is_whole or latest.problem:
            return
        self._window.animating = True
        is_quiet = time.monotonic() - latest.began > _QUIET_SECONDS and not imgui.is_any_item_active()
        if is_quiet and latest.asked < len(points) and len(self._running) < _JOBS_AT_ONCE:
            project = replace(self._doc.project, document=Document(player=player))
            some = points[latest.asked : latest.asked + _SAMPLES_A_JOB]
            samples = [{**fixed, **dict(zip(axes, point, strict=True))} for point in some]
            try:
                future = self._pool.executor().submit(slide_worker.measure, project, state.id, samples)
            except BrokenExecutor:
                self._pool.close()
                return
            self._running.append((latest, latest.asked, future))
            latest.asked += len(some)

    def try_again(self) -> None:
        """Forgets the latest measurement, so that it is made again."""
        self.latest = None

    def _begin(self, new: Measurement) -> None:
        if self.latest and self.latest.is_whole:
            self._kept.append(self.latest)
        self.latest = next((each for each in self._kept if each.inputs == new.inputs), new)
        if self.latest is not new:
            self._kept.remove(self.latest)
        self.earlier = next((each for each in reversed(self._kept) if each.node == new.node), None)

    def _collect(self) -> None:
        for job in [each for each in self._running if each[2].done()]:
            self._running.remove(job)
            measurement, start, future = job
            try:
                found = future.result()
            except (BrokenExecutor, CancelledError):
                found = "The process that measures it has stopped."
            if isinstance(found, str):
                measurement.problem = found
            else:
                measurement.metres[start : start + len(found)] = np.array(found, float)
                measurement.answered += len(found)
