"""`cinder replay`: runs a take's input against a project's present values."""

import argparse
import json
import tomllib
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict

from cinder import BadValueError, load_project, printable
from cinder.project import Project, set_value
from cinder.sim import TICK
from cinder.takes import Episode, Metrics, TimingWindow, load_take, replay, timing_windows
from cinder_app.commands._options import add_json_option, add_rules_option, add_workers_option
from cinder_app.commands._takes import add_take_arguments, find_take, print_metrics
from cinder_app.console import Exit, say
from cinder_panels.text.takes import figure_info, figure_text, warnings_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_take_arguments(parser)
    add_workers_option(parser)
    add_json_option(parser)
    add_rules_option(parser)
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="PATH=VALUE",
        help="such as player.character.jump_height=1.6; it may be given again",
    )
    parser.add_argument("--wav", type=Path, metavar="F", help="save the mix")
    parser.add_argument("--export", type=Path, metavar="GLB", help="save the player's motion on its model")
    parser.add_argument("--each", action="store_true", help="list each jump, start, stop and turn")
    parser.add_argument(
        "--tolerance",
        nargs="?",
        const="jump",
        metavar="ACTION",
        help="find how early or late each press of jump, or of this action, could be and still land",
    )


def run(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    take = load_take(find_take(project, options.take))
    values = _values(project, options.set)
    result = replay(
        project,
        take,
        values,
        workers=options.workers,
        rules=options.rules,
        wav=options.wav,
        glb=options.export,
    )
    # Other settings are meant to change the path, so only a changed level is worth a warning.
    for warning in warnings_of(result) if result.off_path and result.off_path.entities else result.warnings:
        say(f"warning: {warning}")
    for file in filter(None, (options.wav, options.export)):
        say(f"saved {printable(file)}")
    windows = None
    if options.tolerance:
        if options.tolerance not in take.describe()["actions"]:  # type: ignore[operator]
            say(f"warning: this take never presses {printable(options.tolerance)}.")
        windows = list(timing_windows(project, take, values, action=options.tolerance, rules=options.rules))
    if options.json:
        facts = {
            "ticks": result.ticks,
            "state_hash": result.state_hash,
            "metrics": asdict(result.metrics),
            "player": {"start": result.path[0], "position": result.path[-1]},
            "episodes": [{"name": each.name, **asdict(each)} for each in result.episodes],
            "departs_at": result.departs_at,
            "off_path": result.off_path and asdict(result.off_path),
            "warnings": result.warnings,
        }
        if windows is not None:
            facts["tolerance"] = [
                asdict(each) | {"jump": each.jump.name, "ground": each.jump.ground, "seconds": each.seconds}
                for each in windows
            ]
        print(json.dumps(facts, indent=2))
        return Exit.FINE
    print(f"{'ticks':<20}{result.ticks} ({result.ticks * TICK:.1f} s)\n{'state_hash':<20}{result.state_hash}")
    print_metrics(result.metrics)
    for episode in result.episodes if options.each else ():
        print(_episode_line(episode, result.metrics))
    if windows is not None:
        print("\n".join(map(_window_line, windows)) or "no press of it starts a jump that lands")
    return Exit.FINE


def _episode_line(episode: Episode, metrics: Metrics) -> str:
    figures = ", ".join(
        f"{name} {figure_text(figure_info(f'{episode.name}.{name}', metrics), value)}"
        for name, value in episode.figures.items()
    )
    return f"{episode.name:<8}at {episode.first_tick * TICK:5.2f} s  {figures}"


def _window_line(window: TimingWindow) -> str:
    early, late = (
        f"{ticks}{' or more' * is_open}"
        for ticks, is_open in zip((window.early, window.late), window.is_open, strict=True)
    )
    ground = printable(window.jump.ground)
    return (
        f"the press at {window.tick * TICK:.2f} s lands {window.jump.name} on {ground} "
        f"from {early} ticks early to {late} late: {'at least ' * any(window.is_open)}{window.seconds:.2f} s"
    )


def _values(project: Project, settings: Sequence[str]) -> dict[str, object]:
    values: dict[str, object] = {}
    document = project.document
    for setting in settings:
        path, equals, text = (part.strip() for part in setting.partition("="))
        try:
            if not equals:
                raise BadValueError("give a path and a value, such as player.character.jump_height=1.6")
            values.pop(path, None)
            values[path] = _parsed(text)
            document = set_value(document, path, values[path])
        except BadValueError as error:
            raise BadValueError(f"--set {printable(setting)}: {error}", place=error.place) from None
    return values


def _parsed(text: str) -> object:
    """Parses a value as TOML, except that text needs no quotes and a number no leading zero."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        try:
            return float(text)
        except ValueError:
            return text
