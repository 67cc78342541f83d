"""The main loop."""

import contextlib
import math
import signal
import time
from collections.abc import Iterator

from cinder.sim import TICK
from cinder_app.window import demo
from cinder_app.window.pacing import GarbageCollector
from cinder_app.window.sandbox import Sandbox

# Where presenting does not wait for the display, this keeps the loop from spinning.
_SHORTEST_FRAME = 1 / 250
_IDLE_FRAME = 1 / 15


@contextlib.contextmanager
def stop_requests() -> Iterator[list[int]]:
    """Collects the signals that ask the program to stop, which SDL would turn into a close that prompts."""
    received: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
        numbers.append(signal.SIGHUP)
    if hasattr(signal, "SIGBREAK"):  # Windows sends it for Ctrl+Break
        numbers.append(signal.SIGBREAK)
    previous = [signal.signal(number, lambda number, _: received.append(number)) for number in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)


def run_frames(sandbox: Sandbox, frames: int | None, stops: list[int]) -> None:
    """Runs frames until it is time to stop. The last is not presented, so that it can be read back."""
    window = sandbox.window
    frames_left = frames or (demo.FRAMES if window.offscreen else math.inf)
    start_heading = sandbox.editor.view.follow.heading
    dt, frame_began = TICK, time.perf_counter()
    with contextlib.closing(GarbageCollector()) as collector:
        while True:
            editor, frames_left = sandbox.editor, frames_left - 1
            is_last = frames_left == 0 or bool(stops) or not sandbox.running
            if window.offscreen:
                editor.view.follow.heading = start_heading + demo.camera_turn(editor.sim.ticks)
                drawn = sandbox.frame(TICK, lambda tick: {**demo.actions_at(tick), "heading": start_heading})
            else:
                drawn = sandbox.frame(dt, may_idle=not is_last)
            if is_last or (drawn and not sandbox.running):
                return
            if drawn:
                window.present()
            # A closed project's editor must be let go of first, or the collector would freeze it alive.
            has_switched, editor = sandbox.editor is not editor, sandbox.editor
            collector.update(dt, unseen=sandbox.idle or has_switched)
            time.sleep(max(frame_began + _SHORTEST_FRAME - time.perf_counter(), 0))
            if sandbox.idle:
                window.wait(_IDLE_FRAME)
            now = time.perf_counter()
            dt, frame_began = now - frame_began, now
