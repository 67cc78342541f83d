"""`cinder solve`: finds the values that give a take the figures that are wanted."""

import argparse
import json
import sys
from pathlib import Path

from msgspec.structs import asdict, replace

from cinder import BadFileError, BadValueError, load_project, printable
from cinder.project import Project, get_value, save_project, set_value
from cinder.sim import Rules
from cinder.takes import Goal, Solution, Trial, load_take, solve
from cinder_app.cluster import cluster
from cinder_app.commands._options import add_json_option, add_rules_option, add_scheduler_option
from cinder_app.commands._takes import add_take_arguments, find_take
from cinder_app.console import Exit, say
from cinder_panels.whatif.pool import ReplayPool


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_take_arguments(parser)
    for flag, metavar, help in (
        ("--want", "FIGURE=VALUE", "such as jump_height=1.6, air_time=0.5:0.6 or OTHER_TAKE:top_speed=:7"),
        ("--land", "ENTITY", "a place that the player must come down on, or OTHER_TAKE:ENTITY"),
        ("--vary", "PATH[=LOW:HIGH]", "a setting that may change; with none, it picks those that matter"),
    ):
        parser.add_argument(flag, action="extend", nargs="+", default=[], metavar=metavar, help=help)
    parser.add_argument(
        "--save", action="store_true", help="put the values in the project, if they meet the goals"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the search's random samples")
    add_json_option(parser)
    add_rules_option(parser)
    add_scheduler_option(parser)


def run(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    goals = [*map(_wanted, options.want), *(_landing(each, project) for each in options.land)]
    if not goals:
        raise BadValueError("there is nothing to solve for; give a goal such as --want jump_height=1.6")
    if options.save and project.built_in:
        raise BadFileError("a built-in example cannot be saved to; make a copy of it with `cinder new`.")
    takes = {"": load_take(find_take(project, options.take))}
    takes |= {goal.take: load_take(find_take(project, Path(goal.take))) for goal in goals if goal.take}
    rules = Rules(options.rules) if options.rules else None
    vary = dict(map(_varied, options.vary)) or None
    with cluster(options.scheduler) if options.scheduler else ReplayPool().executor() as pool:
        found = solve(
            project, takes, goals, vary, executor=pool, rules=rules, seed=options.seed, progress=_show
        )
        _show(None)
        replay = Trial(pool, project, takes[""], found.values, rules=rules).result()
    for warning in replay.warnings:
        say(f"warning: {warning}")
    if vary is None:
        say(f"no --vary was given, so it chose the settings that move these figures: {len(found.values)}")
    if options.save:
        _save(options.project, found)
    if options.json:
        results = [
            {key: each for key, each in asdict(result.goal).items() if each is not None}
            | {"reached": result.value, "met": result.met, "met_alone": result.met_alone}
            for result in found.results
        ]
        facts = {
            "values": found.values,
            "metrics": asdict(replay.metrics),
            "met": found.met,
            "goals": results,
        }
        print(json.dumps(facts | {"problems": found.problems, "runs": found.runs}, indent=2))
    else:
        _print(project, found)
    return Exit.FINE if found.met else Exit.CHECK_FAILED


def _wanted(text: str) -> Goal:
    name, equals, value = (part.strip() for part in text.rpartition("="))
    take, _, figure = name.rpartition(":")
    try:
        if not (equals and figure):
            raise BadValueError("give a figure and a value, such as jump_height=1.6")
        if ":" not in value:
            return Goal(figure=figure, value=_number(value), take=take or None)
        low, high = (_number(each) if each.strip() else None for each in value.split(":", 1))
        return Goal(figure=figure, low=low, high=high, take=take or None)
    except BadValueError as error:
        raise BadValueError(f"--want {printable(text)}: {error}") from None


def _landing(text: str, project: Project) -> Goal:
    take, _, entity = ("", "", text) if text in project.document.scene else text.rpartition(":")
    return Goal(land_on=entity, take=take or None)


def _varied(text: str) -> tuple[str, tuple[float, float] | None]:
    path, equals, span = (part.strip() for part in text.partition("="))
    low, colon, high = span.partition(":")
    try:
        if equals and not colon:
            raise BadValueError(f"give a range, such as {printable(path)}=0.5:2")
        return path, (_number(low), _number(high)) if equals else None
    except BadValueError as error:
        raise BadValueError(f"--vary {printable(text)}: {error}") from None


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise BadValueError(f'"{printable(text)}" is not a number; give one with no unit.') from None


def _show(best: Solution | None) -> None:
    """Keeps one line of a terminal up to date, and clears it at the end."""
    if sys.stderr.isatty():
        met = sum(each.met for each in best.results) if best else 0
        line = f"{best.runs} replays, {met} of {len(best.results)} goals met" if best else ""
        print(f"\r{line:<50}\r", end="", file=sys.stderr, flush=True)


def _save(path: Path, found: Solution) -> None:
    if not found.met:
        say("nothing was saved, because the goals are not all met")
        return
    project = load_project(path)  # again, since it may have been edited while this ran
    document = project.document
    for setting, value in found.values.items():
        document = set_value(document, setting, value)
    say(f"saved {printable(save_project(replace(project, document=document), copy_outside=False).file)}")


def _print(project: Project, found: Solution) -> None:
    for path, value in found.values.items():
        is_default = path.startswith("rules.") and path.removeprefix("rules.") not in project.document.rules
        was = None if is_default else get_value(project.document, path)
        note = "" if was is None else "  (unchanged)" if was == value else f"  (was {was:g})"
        print(f"{printable(path)} = {value:g}{note}")
    for each in found.results:
        reached = "none" if each.value is None else f"{each.value:g}"
        print(
            f"{'met   ' if each.met else 'MISSED'}  {printable(each.goal)}"
            + f": {reached}" * (not each.goal.land_on)
        )
    for problem in found.problems:
        print(printable(problem))
