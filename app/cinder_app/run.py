"""`cinder run`: the main loop, and what is written when it ends."""

import contextlib
import io
import json
import math
import signal
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cinder import BadFileError, load_project, printable
from cinder.fit import is_character
from cinder.models import load_model
from cinder.platform import NoDisplayError, Window
from cinder.project import load_example
from cinder.sim import TICK
from cinder_app.console import Exit, say
from cinder_app.files.kinds import is_model
from cinder_app.files.preferences import UserFolders
from cinder_app.fitting import FitOptions, fitted
from cinder_app.outputs import require_writable
from cinder_app.window import demo
from cinder_app.window.pacing import Collector
from cinder_app.window.sandbox import Sandbox

_FALLBACK_SCREENSHOT = Path("cinder-screenshot.png")
# Where presenting does not wait for the display, this keeps the loop from spinning.
_SHORTEST_FRAME = 1 / 250
_IDLE_FRAME = 1 / 15


@dataclass
class RunOptions:
    project: Path | None
    example: str | None
    offscreen: bool
    frames: int | None
    screenshot: Path | None
    report: Path | None
    size: tuple[int, int]
    scale: float | None


def run(options: RunOptions, fit: FitOptions) -> Exit:
    model = load_model(options.project.absolute()) if options.project and is_model(options.project) else None
    project = (
        load_example(options.example) if options.example else load_project(None if model else options.project)
    )
    plays_model = model is not None and is_character(model)
    if model and (plays_model or fit):
        project, plays_model = fitted(project, model.path, fit), True
    elif model and model.rig.clips and not model.parts:
        # A file of clips is shown on the mannequin, if it is a humanoid's.
        with contextlib.suppress(BadFileError):
            project, plays_model = fitted(project, None, FitOptions([model.path])), True
    elif fit:
        project = fitted(project, None, fit)
    require_writable(project, options.screenshot, options.report)
    with _stop_requests() as stops, _open_window(options) as window:
        folders = None if window.offscreen else UserFolders.usual()
        sandbox = Sandbox(project, window, scale=options.scale, folders=folders)
        try:
            if plays_model:
                sandbox.editor.view.wanted_panel = "Fit"
            elif model:
                sandbox.layout.assets.show(sandbox.editor, model)
            start = sandbox.editor.sim.player.position
            picture = _play(sandbox, options, stops)
            sim = sandbox.editor.sim
            facts = {"ticks": sim.ticks, "player": {"start": start, "position": sim.player.position}}
        finally:
            leaks = sandbox.close()
    print(leaks)
    if options.screenshot and picture is not None:
        png = io.BytesIO()
        Image.fromarray(picture).save(png, "PNG")
        options.screenshot.write_bytes(png.getvalue())
        say(f"saved {printable(options.screenshot)}")
    if options.report:
        counts = [{**msgspec.to_builtins(count), "live": count.live} for count in leaks.counts]
        report = {**facts, "leaks": {"clean": leaks.clean, "counts": counts}}
        options.report.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")
    return Exit.FINE if leaks.clean else Exit.LEAKS


def _open_window(options: RunOptions) -> Window:
    try:
        window = Window("Cinder", options.size, offscreen=options.offscreen)
    except NoDisplayError:
        if options.offscreen:
            raise
        window = Window("Cinder", options.size, offscreen=True)
    if window.offscreen and not options.offscreen:
        say("no display was found, so this plays a short scripted run offscreen and saves a screenshot.")
        options.screenshot = options.screenshot or _FALLBACK_SCREENSHOT
    return window


@contextlib.contextmanager
def _stop_requests() -> Iterator[list[int]]:
    """These signals end the loop in order. SDL would turn them into a close that stops to ask."""
    received: list[int] = []
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as under nohup
        numbers.append(signal.SIGHUP)
    previous = [signal.signal(number, lambda number, _: received.append(number)) for number in numbers]
    try:
        yield received
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)


def _play(sandbox: Sandbox, options: RunOptions, stops: list[int]) -> NDArray[np.uint8] | None:
    """Runs frames until it is time to stop, and returns the last one if a screenshot is wanted."""
    window = sandbox.window
    frames_left = options.frames or (demo.FRAMES if window.offscreen else math.inf)
    start_heading = sandbox.editor.follow.heading
    dt, frame_began = TICK, time.perf_counter()
    with contextlib.closing(Collector()) as collector:
        while True:
            editor, frames_left = sandbox.editor, frames_left - 1
            is_last = frames_left == 0 or bool(stops) or not sandbox.running
            if window.offscreen:
                editor.follow.heading = start_heading + demo.camera_turn(editor.sim.ticks)
                drawn = sandbox.frame(TICK, lambda tick: {**demo.actions_at(tick), "heading": start_heading})
            else:
                drawn = sandbox.frame(dt, may_rest=not is_last)
            if is_last or (drawn and not sandbox.running):
                return sandbox.screenshot() if options.screenshot else None
            if drawn:
                window.present()
            collector.update(dt, unseen=sandbox.resting or sandbox.editor is not editor)
            time.sleep(max(frame_began + _SHORTEST_FRAME - time.perf_counter(), 0))
            if sandbox.resting:
                window.wait(_IDLE_FRAME)
            now = time.perf_counter()
            dt, frame_began = now - frame_began, now
