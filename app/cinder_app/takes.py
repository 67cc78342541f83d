"""`cinder replay` and `cinder check`."""

import argparse
import json
import tomllib
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict

from cinder import BadFileError, BadValueError, load_project, printable
from cinder.project import Limit, Project, set_value
from cinder.sim import TICK
from cinder.takes import Take, changes_between, load_take, replay, take_files
from cinder_app.console import Exit, say
from cinder_app.outputs import require_writable
from cinder_panels.text.takes import bounds_text, change_text, figure_text

_MOST_CHANGES = 8


def replay_take(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    take = load_take(_find_take(project, options.take))
    values = _values(project, options.set)
    require_writable(project, options.wav, options.export)
    result = replay(project, take, values, workers=options.workers, wav=options.wav, glb=options.export)
    for warning in result.warnings:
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
            "warnings": result.warnings,
        }
        print(json.dumps(facts, indent=2))
        return Exit.FINE
    print(f"{'ticks':<20}{result.ticks} ({result.ticks * TICK:.1f} s)\n{'state_hash':<20}{result.state_hash}")
    for name, value in asdict(result.metrics).items():
        print(f"{name:<20}{figure_text(name, value)}")
    return Exit.FINE


def _find_take(project: Project, given: Path) -> Path:
    """A path from here or from the project's folder, or the name of one of its takes."""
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
            raise BadValueError(f"--set {printable(setting)}: {error}") from None
    return values


def _parsed(text: str) -> object:
    """As project.toml would have it, though text needs no quotes and a number no leading zero."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        try:
            return float(text)
        except ValueError:
            return text


def check(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    files, limits = take_files(project.folder), project.document.limits
    for limit in limits:
        if limit.take not in files:
            cure = f"Record it, or take its limit on {limit.figure} out of project.toml."
            missing = project.folder / "takes" / f"{limit.take}.take"
            raise BadFileError(f"{printable(missing)}: there is no such take. {cure}")
    takes = {name: load_take(file) for name, file in files.items()}
    rows, broken = [], 0
    for name, take in takes.items():
        result = replay(project, take, workers=options.workers)
        for warning in result.warnings:
            say(f"warning: {printable(name)}: {warning}")
        own = [(limit, getattr(result.metrics, limit.figure)) for limit in limits if limit.take == name]
        failed = sum(not limit.allows(value) for limit, value in own)
        broken += failed
        rows += [{**asdict(limit), "value": value, "met": limit.allows(value)} for limit, value in own]
        if not options.json:
            print(f"{printable(name)}: {result.ticks} ticks{'' if own else ', no limits stated'}")
            for limit, value in own:
                print(_verdict(limit, value))
            if failed:
                _print_changes(project, take)
    if options.json:
        print(json.dumps({"passed": not broken, "takes": list(takes), "limits": rows}, indent=2))
    elif limits:
        print(
            f"FAILED: {broken} of {len(limits)} limits broken" if broken else f"all {len(limits)} limits met"
        )
    else:
        print("nothing was checked: project.toml states no limits. Pin a figure in the What if panel.")
    return Exit.CHECK_FAILED if broken else Exit.FINE


def _verdict(limit: Limit, value: float | None) -> str:
    name, wanted = limit.figure, bounds_text(limit)
    if limit.allows(value):
        return f"  ok      {name} is {figure_text(name, value)}; it should be {wanted}"
    if value is None:
        return (
            f"  BROKEN  {name} could not be measured, as the take no longer does that; it should be {wanted}"
        )
    over = limit.max is not None and value > limit.max
    gap = figure_text(name, abs(value - ((limit.max if over else limit.min) or 0)))
    gap += " over" if over else " under"
    return f"  BROKEN  {name} is {figure_text(name, value)}; it should be {wanted}, and is {gap}"


def _print_changes(project: Project, take: Take) -> None:
    changes = changes_between(take.document, project.document) if take.document else ()
    for change in changes[:_MOST_CHANGES]:
        assert take.document
        print(f"  changed since it was recorded: {printable(change_text(take.document, change))}")
    if len(changes) > _MOST_CHANGES:
        print(f"  and {len(changes) - _MOST_CHANGES} more changes")
