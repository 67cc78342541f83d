"""`cinder check`: replays every take against the limits that its project states."""

import argparse
import json
from pathlib import Path

from msgspec.structs import asdict

from cinder import BadFileError, load_project, printable
from cinder.project import Limit, Project
from cinder.takes import Take, changes_between, load_take, replay, take_files
from cinder_app.commands._options import add_json_option, add_workers_option
from cinder_app.console import Exit, say
from cinder_panels.text.takes import bounds_text, change_text, figure_text

_MOST_CHANGES = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = f"{parser.description} Exits with 1 if one is broken."
    parser.add_argument("project", type=Path, metavar="PROJECT")
    add_workers_option(parser)
    add_json_option(parser)


def run(options: argparse.Namespace) -> Exit:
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
