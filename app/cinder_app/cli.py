"""The command line."""

import argparse
import contextlib
import dataclasses
import importlib.metadata
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from cinder import CinderError, printable
from cinder_app.console import Exit, say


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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cinder",
        description="Makes a game character feel right. With no command, it opens the sandbox.",
        epilog="Exit codes: 0 fine, 1 a check failed, 2 bad input, 3 leaks.",
    )
    version = importlib.metadata.version("cinder-sandbox")
    parser.add_argument("--version", action="version", version=f"cinder {version}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    run = commands.add_parser("run", help="open the sandbox", description="Opens the sandbox. Ctrl+Q quits.")
    source = run.add_mutually_exclusive_group()
    source.add_argument(
        "project",
        nargs="?",
        type=Path,
        help="a project's folder, a character to play, or another model to look at (default: the playground)",
    )
    source.add_argument("--example", metavar="NAME", help="a built-in example instead")
    run.add_argument(
        "--offscreen", action="store_true", help="play a scripted run with no window, a tick a frame"
    )
    run.add_argument("--frames", type=_count, metavar="N", help="quit after this many frames")
    run.add_argument("--screenshot", type=Path, metavar="PNG", help="save the last frame")
    run.add_argument(
        "--report", type=Path, metavar="JSON", help="save the ticks run, the player's path and the leaks"
    )
    run.add_argument(
        "--size", type=_size, default=(1600, 900), metavar="WxH", help="of the window (default: 1600x900)"
    )
    run.add_argument("--scale", type=_scale, help="of the interface (default: the display's)")
    _add_fit_options(run)

    new = commands.add_parser("new", help="make a project", description="Makes a project from an example.")
    new.add_argument("folder", type=Path, metavar="DIR")
    new.add_argument("--example", metavar="NAME", default="playground", help="default: playground")
    _add_fit_commands(commands.add_parser, new)

    about = "describe and validate a model, cooked file, sound, bindings file, project or take"
    inspect = commands.add_parser("inspect", help=about, description=f"{about.capitalize()}.")
    inspect.add_argument("file", type=Path, metavar="FILE")
    inspect.add_argument("--json", action="store_true", help="print one JSON object")

    about = "write a model's skeletons and clips as .cskel and .cclip files"
    cook = commands.add_parser("cook", help=about, description=f"{about.capitalize()}.")
    cook.add_argument("model", type=Path, metavar="MODEL")
    cook.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder to write them in")
    _add_convert_command(commands.add_parser)
    _add_take_commands(commands.add_parser)
    return parser


def _add_convert_command(add: Callable[..., argparse.ArgumentParser]) -> None:
    about = "write a glTF, VRM, FBX or BVH file as a GLB, in metres with Y up"
    command = add("convert", help=about, description=f"{about[0].upper()}{about[1:]}.")
    command.add_argument("source", type=Path, metavar="IN", help="a model, or a file of clips")
    command.add_argument("target", type=Path, metavar="OUT.glb")
    command.add_argument(
        "--onto", type=Path, metavar="RIG", help="write this model, with IN's clips retargeted to it"
    )
    tools = command.add_argument_group("clip tools", "They change every clip that is written.")
    tools.add_argument(
        "--clip", action="append", metavar="NAME", help="write only this clip; it may be given again"
    )
    tools.add_argument("--trim", type=_stretch, metavar="START:END", help="keep only these seconds")
    tools.add_argument("--mirror", action="store_true", help="swap left and right")
    tools.add_argument("--in-place", action="store_true", help="take out the steady travel over the ground")
    tools.add_argument("--no-rise", action="store_true", help="take out the rise of a jump")
    tools.add_argument("--loop", action="store_true", help="keep only the best loop, and close its seam")


def _stretch(text: str) -> tuple[float, float | None]:
    start, colon, end = text.partition(":")
    with contextlib.suppress(ValueError):
        if colon:
            return float(start or 0), float(end) if end else None
    raise argparse.ArgumentTypeError(f"give seconds such as 1.5:3, 1.5: or :3, not {text!r}")


def _correction(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"give a guess and its value, such as up=+Z, not {text!r}")
    return name.strip(), value.strip()


def _add_fit_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--clips",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="more clips for the player: files or folders, made for its rig or for any humanoid",
    )
    command.add_argument("--height", type=float, metavar="METRES", help="scale the player to this height")
    command.add_argument(
        "--correct",
        type=_correction,
        action="append",
        default=[],
        metavar="GUESS=VALUE",
        help="overrule a guess of the fit, such as up=+Z or walk=Stroll; it may be given again",
    )


def _add_fit_commands(add: Callable[..., argparse.ArgumentParser], new: argparse.ArgumentParser) -> None:
    about = "fit a project's player again, keeping your changes, or fit another"
    fit = add("fit", help=about, description=f"{about.capitalize()}.")
    for command in (new, fit):
        command.add_argument("--character", type=Path, metavar="MODEL", help="a model to fit as the player")
        _add_fit_options(command)
    fit.add_argument("project", type=Path, metavar="PROJECT")

    about = "measure the player's foot slide at steady speeds"
    gait = add("gait", help=about, description=f"{about.capitalize()}.")
    gait.add_argument("project", type=Path, metavar="PROJECT", help="or a model, which is fitted first")
    _add_fit_options(gait)
    gait.add_argument("--speed", type=float, metavar="V", help="only this one, in m/s")
    gait.add_argument("--json", action="store_true", help="print one JSON object")
    gait.add_argument(
        "--export", type=Path, metavar="GLB", help="save eight seconds at that speed, or at a run"
    )


def _add_take_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    about = "run a take's input against a project's present values, and print its figures"
    replay = add("replay", help=about, description=f"{about.capitalize()}.")
    about = "replay every take against the limits that a project states"
    check = add("check", help=about, description=f"{about.capitalize()}. Exits with 1 if one is broken.")
    for command in (replay, check):
        command.add_argument("project", type=Path, metavar="PROJECT")
        command.add_argument(
            "--workers",
            type=int,
            default=2,
            metavar="N",
            help="physics threads; any number gives the same result",
        )
        command.add_argument("--json", action="store_true", help="print one JSON object")
    replay.add_argument("take", type=Path, metavar="TAKE", help="a file, or the name of one of the project's")
    replay.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="PATH=VALUE",
        help="such as player.character.jump_height=1.6; it may be given again",
    )
    replay.add_argument("--wav", type=Path, metavar="F", help="save the mix")
    replay.add_argument("--export", type=Path, metavar="GLB", help="save the player's motion on its model")


def _new(options: argparse.Namespace) -> Exit:
    from cinder.project import load_example
    from cinder_app.files.project_folder import save_to_new_folder
    from cinder_app.fitting import FitOptions, fitted

    project, folder = load_example(options.example), options.folder
    if options.character or FitOptions.of(options):
        project = fitted(project, options.character, FitOptions.of(options))
    save_to_new_folder(project, folder)
    print(f"Made {printable(folder)}. Open it with: cinder run {printable(folder)}")
    return Exit.FINE


def _cook(model: Path, folder: Path) -> Exit:
    from cinder.models import cook_model

    written = cook_model(model, folder)
    for file in written:
        print(printable(file))
    if not written:
        say(f"{printable(model)} has no skins and no clips, so there is nothing to cook.")
    return Exit.FINE


def _dispatch(options: argparse.Namespace) -> Exit:
    # Imported late, so that a command which opens no window loads no SDL, OpenGL or ImGui.
    if options.command == "new":
        return _new(options)
    if options.command in ("fit", "gait"):
        from cinder_app.fitting import fit, gait

        return fit(options) if options.command == "fit" else gait(options)
    if options.command == "cook":
        return _cook(options.model, options.out)
    if options.command == "convert":
        from cinder_app.convert import convert

        return convert(options)
    if options.command == "inspect":
        from cinder_app.inspect import inspect

        return inspect(options.file, as_json=options.json)
    if options.command in ("replay", "check"):
        from cinder_app.takes import check, replay_take

        return replay_take(options) if options.command == "replay" else check(options)
    from cinder_app.fitting import FitOptions
    from cinder_app.run import RunOptions, run

    own = {field.name: getattr(options, field.name) for field in dataclasses.fields(RunOptions)}
    return run(RunOptions(**own), FitOptions.of(options))


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "run")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no error
    try:
        code = _dispatch(_parser().parse_args(words))
        sys.stdout.flush()
    except CinderError as error:
        print(f"error: {error}", file=sys.stderr)
        return Exit.BAD_INPUT
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # whatever was reading the output has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Exit.FINE
    except OSError as error:
        place = f"{printable(error.filename)}: " if error.filename else ""
        print(
            f"error: {place}{error.strerror}. Check the path, its permissions and the free space.",
            file=sys.stderr,
        )
        return Exit.BAD_INPUT
    return code
