"""`cinder replay`: runs a take's input against a project's present values."""

import argparse
import json
import tomllib
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict

from cinder import BadFileError, BadValueError, load_project, printable
from cinder.project import Project, set_value
from cinder.sim import TICK
from cinder.takes import load_take, replay, take_files
from cinder_app.commands._options import add_json_option, add_rules_option, add_workers_option
from cinder_app.console import Exit, say
from cinder_panels.text.takes import figure_text, figures_of, warnings_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    add_workers_option(parser)
    add_json_option(parser)
    add_rules_option(parser)
    parser.add_argument("take", type=Path, metavar="TAKE", help="a file, or the name of one of the project's")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="PATH=VALUE",
        help="such as player.character.jump_height=1.6; it may be given again",
    )
    parser.add_argument("--wav", type=Path, metavar="F", help="save the mix")
    parser.add_argument("--export", type=Path, metavar="GLB", help="save the player's motion on its model")


def run(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    take = load_take(_find_take(project, options.take))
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
    if options.json:
        facts = {
            "ticks": result.ticks,
            "state_hash": result.state_hash,
            "metrics": asdict(result.metrics),
            "player": {"start": result.path[0], "position": result.path[-1]},
            "departs_at": result.departs_at,
            "off_path": result.off_path and asdict(result.off_path),
            "warnings": result.warnings,
        }
        print(json.dumps(facts, indent=2))
        return Exit.FINE
    print(f"{'ticks':<20}{result.ticks} ({result.ticks * TICK:.1f} s)\n{'state_hash':<20}{result.state_hash}")
    for name, value in asdict(result.metrics).items():
        print(f"{name:<19} {figure_text(figures_of([result.metrics])[name], value)}")
    return Exit.FINE


def _find_take(project: Project, given: Path) -> Path:
    """Finds a take by its path from the working folder or the project's, or by its name in the project."""
    folder = project.folder / "takes"
    places = (given, project.folder / given, folder / given, folder / f"{given}.take")
    if found := next((each for each in places if each.is_file()), None):
        return found
    names = ", ".join(map(printable, take_files(project.folder)))
    hint = f"The project has: {names}." if names else "Record one in the sandbox's Timeline panel."
    raise BadFileError(f"{printable(given)}: there is no such take. {hint}")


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
