"""`cinder check`: replays every take against the limits that its project states."""

import argparse
import json
from pathlib import Path

from msgspec.structs import asdict

from cinder import BadFileError, BadValueError, load_project, printable
from cinder.project import FieldInfo, Limit, Project
from cinder.takes import Replay, Take, changes_between, load_take, replay, take_files
from cinder_app.commands._godot import check_in_godot
from cinder_app.commands._options import add_json_option, add_rules_option, add_workers_option
from cinder_app.console import Exit, say
from cinder_panels.text.takes import bounds_text, change_text, figure_info, figure_text, warnings_of

_MOST_CHANGES = 8
_PIN = "Pin a figure in the What if panel."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = f"{parser.description} Exits with 1 if one is broken."
    parser.add_argument("project", type=Path, metavar="PROJECT")
    add_workers_option(parser)
    add_json_option(parser)
    add_rules_option(parser)
    parser.add_argument(
        "--strict",
        action="store_true",
        help="also fail if a take leaves its recorded path, or gives any warning",
    )
    parser.add_argument(
        "--godot",
        nargs="?",
        const="",
        metavar="EXECUTABLE",
        help="in place of the limits, compare each take in a Godot export with Cinder's replay; "
        "by default it is the Godot that the variable GODOT names, or one on the PATH",
    )


def run(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    if options.godot is not None:
        return check_in_godot(project, options)
    files, limits = take_files(project.folder), project.document.limits
    for limit in limits:
        if limit.take not in files:
            cure = f"Record it, or take its limit on {limit.figure} out of {printable(project.file_name)}."
            missing = project.folder / "takes" / f"{limit.take}.take"
            raise BadFileError(f"{printable(missing)}: there is no such take. {cure}")
    takes = {name: load_take(file) for name, file in files.items()}
    rows, warnings, off_path = [], [], []
    for name, take in takes.items():
        result = replay(project, take, workers=options.workers, rules=options.rules, check_rules=True)
        for warning in warnings_of(result):
            say(f"warning: {printable(name)}: {warning}")
            warnings.append({"take": name, "message": warning})
        if result.off_path:
            off_path.append({"take": name, **asdict(result.off_path)})
        own = [
            (limit, _value_of(limit, result, project, options.rules))
            for limit in limits
            if limit.take == name
        ]
        rows += [{**asdict(limit), "value": value, "met": limit.allows(value)} for limit, value in own]
        if not options.json:
            _print_take(name, result, own)
            if not all(limit.allows(value) for limit, value in own):
                _print_changes(project, take)
    broken, doubted = sum(not row["met"] for row in rows), len({each["take"] for each in warnings})
    passed = not broken and not (options.strict and doubted)
    if options.json:
        report = {
            "passed": passed,
            "takes": list(takes),
            "limits": rows,
            "off_path": off_path,
            "warnings": warnings,
        }
        print(json.dumps(report, indent=2))
    else:
        print(_summary(len(limits), broken, doubted, options.strict, project.file_name))
    return Exit.FINE if passed else Exit.CHECK_FAILED


def _value_of(limit: Limit, result: Replay, project: Project, rules: Path | None) -> float | None:
    try:
        return result.figure(limit.figure)
    except BadValueError as error:
        hint = "" if rules else " If it is one of your rules' figures, name their file with --rules."
        raise BadFileError(f"{printable(project.file)}: limits: {error}{hint}") from None


def _print_take(name: str, result: Replay, limits: list[tuple[Limit, float | None]]) -> None:
    print(f"{printable(name)}: {result.ticks} ticks{'' if limits else ', no limits stated'}")
    if result.off_path:
        print(f"  ASTRAY  it left its recorded path at tick {result.off_path.tick}; the figures may mislead")
    for limit, value in limits:
        print(_verdict(limit, figure_info(limit.figure, result.metrics), value))


def _summary(limits: int, broken: int, doubted: int, strict: bool, file_name: str) -> str:
    doubt = f"{doubted} take{' has' if doubted == 1 else 's have'} warnings"
    if broken:
        return f"FAILED: {broken} of {limits} limits broken"
    if doubted and strict:
        return f"FAILED: {doubt}. Record {'it' if doubted == 1 else 'them'} again if the changes are meant."
    if not limits:
        return f"nothing was checked: {printable(file_name)} states no limits. {_PIN}"
    return f"all {limits} limits met" + (f", but {doubt}; --strict fails on that" if doubted else "")


def _verdict(limit: Limit, figure: FieldInfo, value: float | None) -> str:
    name, wanted = limit.figure, bounds_text(limit, figure)
    if limit.allows(value):
        return f"  ok      {name} is {figure_text(figure, value)}; it should be {wanted}"
    if value is None:
        return (
            f"  BROKEN  {name} could not be measured, as the take no longer does that; it should be {wanted}"
        )
    over = limit.max is not None and value > limit.max
    gap = figure_text(figure, abs(value - ((limit.max if over else limit.min) or 0)))
    gap += " over" if over else " under"
    return f"  BROKEN  {name} is {figure_text(figure, value)}; it should be {wanted}, and is {gap}"


def _print_changes(project: Project, take: Take) -> None:
    changes = changes_between(take.document, project.document) if take.document else ()
    for change in changes[:_MOST_CHANGES]:
        assert take.document
        print(f"  changed since it was recorded: {printable(change_text(take.document, change))}")
    if len(changes) > _MOST_CHANGES:
        print(f"  and {len(changes) - _MOST_CHANGES} more changes")
