"""The What if panel: how far its figures and the ghost's path lag behind a slider."""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.harness import CannotRunError, DisagreementError, Result, benchmark

_FRAMES, _PATIENCE = 120, 120  # of the drag; seconds for the workers to start


@benchmark(at_most=100, absolute=True)
def what_if_delay_ms() -> Result:
    """The median wait from a value of a drag to the end of the first frame that shows it, or a later one.

    It runs in real time at 60 frames a second, with Mesa told to draw nothing.
    """
    done = subprocess.run(
        [sys.executable, "-c", "from benchmarks.what_if import _delays; print(*_delays())"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"GALLIUM_NOOP": "1"},
        stdout=subprocess.PIPE,
    )
    if done.returncode:
        raise CannotRunError("the drag did not finish")
    first, *delays = map(float, done.stdout.split())
    return Result(statistics.median(delays), {"first_ms": first, "worst_ms": max(delays)})


def _delays() -> list[float]:
    """Milliseconds, for each step of a drag of the jump's height while the course loops."""
    from cinder import load_project
    from cinder.platform import Window
    from cinder.sim import TICK
    from cinder_app.window.pacing import GarbageCollector
    from cinder_app.window.sandbox import Sandbox
    from cinder_panels.whatif import WhatIfPanel

    with (
        Window("Cinder", (1600, 900), offscreen=True) as window,
        contextlib.closing(Sandbox(load_project(), window)) as sandbox,
        contextlib.closing(GarbageCollector()) as collector,
    ):

        def frame() -> None:
            began = time.perf_counter()
            sandbox.frame(TICK)
            collector.update(TICK, unseen=False)
            window.present()
            ends.append(time.perf_counter())
            time.sleep(max(began + TICK - ends[-1], 0))

        ends: list[float] = []
        panel, deadline = sandbox.host.panel(WhatIfPanel), time.perf_counter() + _PATIENCE
        frame()
        next(each for each in panel.commands() if each.shortcut == "Ctrl+L").action()
        comparison = panel.comparison
        assert comparison
        while comparison.busy and ends[-1] < deadline:
            frame()
        for _ in range(60):  # a user takes at least this long to reach the slider
            frame()
        heights = [1.3 + 0.01 * step for step in range(_FRAMES)]
        set_at, delays = list[float](), list[float]()
        while len(delays) < _FRAMES:
            frame()
            shown = comparison.replays.figure("jump_height")[0] or 0  # the path is of the same replay
            while len(delays) < len(set_at) and heights[len(delays)] < shown + 0.004:
                delays.append(1000 * (ends[-1] - set_at[len(delays)]))
            if len(set_at) < _FRAMES:  # a slider's edit is made while its frame is drawn
                sandbox.editor.doc.edit(("player", "character", "jump_height"), heights[len(set_at)], "Drag")
                set_at.append(ends[-1])
            if ends[-1] > deadline:
                raise DisagreementError("the table never showed the height that was set")
        return delays
