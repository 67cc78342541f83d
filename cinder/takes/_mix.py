"""Renders a replay's sound, as heard from where the follow camera would be but for walls."""

import contextlib
import math
from collections.abc import Callable

import numpy as np

from cinder._files import PathLike
from cinder._maths import Float32s
from cinder._owner import Closing
from cinder.audio import AudioEngine
from cinder.audio._internal import writing_wav
from cinder.sim import TICK, Camera, Edit, Simulation, Soundscape, TickResult
from cinder.takes._take import Take


class MixRenderer(Closing):
    """Renders one run of a take, a tick at a time. `wav` is written only if it is left without an error."""

    def __init__(self, take: Take, wav: PathLike | None = None) -> None:
        self.peak = 0.0
        self.problems: list[str] = []
        self._take, self._wav, self._stack = take, wav, contextlib.ExitStack()

    def begin(self, sim: Simulation) -> Callable[[TickResult], None]:
        """Returns the function to call after each tick."""
        engine = self._stack.enter_context(AudioEngine(headless=True))
        soundscape = self._stack.enter_context(Soundscape(engine, sim.project, sim.impact_log))
        self.problems, frames = soundscape.problems, round(TICK * engine.sample_rate)
        write: Callable[[Float32s], None] | None = None
        if self._wav:
            write = self._stack.enter_context(
                writing_wav(self._wav, self._take.ticks * frames, engine.sample_rate)
            )
        settings = sim.project.document.camera

        def render(result: TickResult) -> None:
            nonlocal settings
            if any(isinstance(command, Edit) for command in result.commands):
                soundscape.apply(sim.project)
                settings = sim.project.document.camera
            (x, y, z), heading = sim.player.position, self._take._actions[sim.ticks - 1]["heading"]
            pitch = math.radians(settings.pitch_degrees)
            back, up = (
                settings.distance * math.cos(pitch),
                settings.distance * math.sin(pitch) + settings.height,
            )
            place = (x + back * math.sin(heading), y + up, z + back * math.cos(heading))
            soundscape.update(Camera(position=place, heading=heading, pitch=pitch), sim)
            soundscape.play(result.cues)
            samples = engine.render(frames)
            self.peak = max(self.peak, float(np.abs(samples).max()))
            if write:
                write(samples)

        return render

    def close(self) -> None:
        self._stack.close()

    def __exit__(self, *error: object) -> None:
        self._stack.__exit__(*error)  # type: ignore[arg-type]
