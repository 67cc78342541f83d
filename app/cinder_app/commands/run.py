"""`cinder run`: opens the sandbox, and writes what was asked for when it closes."""

import argparse
import contextlib
import io
import json
from pathlib import Path

import msgspec
from PIL import Image

from cinder import BadFileError, check_outputs, load_project, printable, write_file
from cinder.fit import is_character
from cinder.models import load_model
from cinder.platform import NoDisplayError, Window
from cinder.project import load_example
from cinder.sim import Rules
from cinder_app.cluster import cluster
from cinder_app.commands._fitting import FitOptions, add_fit_options, fitted
from cinder_app.commands._options import add_rules_option, add_scheduler_option
from cinder_app.console import Exit, say
from cinder_app.files.kinds import is_model
from cinder_app.files.preferences import UserFolders
from cinder_app.window.loop import run_frames, stop_requests
from cinder_app.window.sandbox import Sandbox
from cinder_panels.assets import AssetsPanel
from cinder_panels.text.keys import local

_FALLBACK_SCREENSHOT = Path("cinder-screenshot.png")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = local("Opens the sandbox. Ctrl+Q quits.")
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "project",
        nargs="?",
        type=Path,
        help="a project's folder, a character to play, or another model to look at (default: the playground)",
    )
    source.add_argument("--example", metavar="NAME", help="a built-in example instead")
    parser.add_argument(
        "--offscreen", action="store_true", help="play a scripted run with no window, a tick a frame"
    )
    parser.add_argument("--frames", type=_count, metavar="N", help="quit after this many frames")
    parser.add_argument("--screenshot", type=Path, metavar="PNG", help="save the last frame")
    parser.add_argument(
        "--report", type=Path, metavar="JSON", help="save the ticks run, the player's path and the leaks"
    )
    parser.add_argument(
        "--size", type=_size, default=(1600, 900), metavar="WxH", help="of the window (default: 1600x900)"
    )
    parser.add_argument("--scale", type=_scale, help="of the interface (default: the display's)")
    add_rules_option(parser)
    add_scheduler_option(parser, "the What if panel's sweeps and solves")
    add_fit_options(parser)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number above zero, not {text!r}")
    return int(text)


def _size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().partition("x")
    if not (width.isdecimal() and height.isdecimal()):
        raise argparse.ArgumentTypeError(f"give a size such as 1280x720, not {text!r}")
    return int(width), int(height)


def _scale(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0.5 <= float(text) <= 4:
        raise argparse.ArgumentTypeError(f"give a number from 0.5 to 4, not {text!r}")
    return float(text)


def run(options: argparse.Namespace) -> Exit:
    fit = FitOptions.of(options)
    model = load_model(options.project.absolute()) if options.project and is_model(options.project) else None
    project = (
        load_example(options.example) if options.example else load_project(None if model else options.project)
    )

    def check() -> None:
        outputs = [(options.screenshot, ".png"), (options.report, ".json")]
        check_outputs(outputs, fit.inputs(given, model.path if model else None))

    given = project
    check()
    plays_model = model is not None and is_character(model)
    if model and (plays_model or fit):
        project, plays_model = fitted(project, model.path, fit), True
    elif model and model.rig.clips and not model.parts:
        # A file of clips is shown on the mannequin, if it is a humanoid's.
        with contextlib.suppress(BadFileError):
            project, plays_model = fitted(project, None, FitOptions([model.path])), True
    elif fit:
        project = fitted(project, None, fit)
    rules = Rules(options.rules, strict=False) if options.rules else None
    workers = cluster(options.scheduler) if options.scheduler else contextlib.nullcontext()
    with workers as executor, stop_requests() as stops, _open_window(options) as window:
        if options.screenshot is _FALLBACK_SCREENSHOT:
            check()
        folders = None if window.offscreen else UserFolders.usual()
        sandbox = Sandbox(project, window, scale=options.scale, folders=folders, rules=rules)
        try:
            sandbox.services.replay_pool.cluster = executor
            if plays_model:
                sandbox.editor.window.show_panel("Fit")
            elif model:
                sandbox.host.panel(AssetsPanel).show(model)
            start = sandbox.editor.sim.player.position
            run_frames(sandbox, options.frames, stops)
            picture = sandbox.screenshot() if options.screenshot else None
            sim = sandbox.editor.sim
            # With nobody there to mend them, rules that fail leave the run unfinished.
            failure = sandbox.editor.rules.error if window.offscreen else None
            facts = {"ticks": sim.ticks, "player": {"start": start, "position": sim.player.position}}
        finally:
            leaks = sandbox.close()
    print(leaks)
    if picture is not None:
        png = io.BytesIO()
        Image.fromarray(picture).save(png, "PNG")
        write_file(options.screenshot, png.getvalue())
        say(f"saved {printable(options.screenshot)}")
    if options.report:
        counts = [{**msgspec.to_builtins(count), "live": count.live} for count in leaks.counts]
        report = {**facts, "leaks": {"clean": leaks.clean, "counts": counts}}
        write_file(options.report, f"{json.dumps(report, indent=2)}\n".encode())
    if failure:
        say(f"the rules failed, so the run ended at tick {facts['ticks']}.")
        return Exit.BAD_INPUT
    return Exit.FINE if leaks.clean else Exit.LEAKS


def _open_window(options: argparse.Namespace) -> Window:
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
