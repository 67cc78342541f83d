"""`cinder check --godot`: prints each take's figures in Cinder and in Godot, side by side."""

import argparse
import json

import msgspec

from cinder import BadFileError, printable
from cinder.export import FigurePair, GodotComparison, compare_in_godot
from cinder.project import Project
from cinder.takes import load_take, take_files
from cinder_app.console import Exit, say


def check_in_godot(project: Project, options: argparse.Namespace) -> Exit:
    if options.rules:
        say("warning: Godot cannot run rules in Python, so both engines play without them.")
    takes = {name: load_take(file) for name, file in take_files(project.folder).items()}
    if not takes:
        cure = "Record one in the sandbox's Timeline panel."
        raise BadFileError(
            f"{printable(project.folder / 'takes')}: there are no takes to play in Godot. {cure}"
        )
    say("exporting the project, and playing its takes in Godot")
    results = compare_in_godot(project, takes, options.godot or None)
    for result in results:
        for note in result.notes:
            say(f"warning: {printable(result.take)}: {note}")
    failed = [each for each in results if not each.passed or (options.strict and _has_doubts(each))]
    if options.json:
        rows = [msgspec.to_builtins(each) | {"passed": each not in failed} for each in results]
        print(json.dumps({"passed": not failed, "takes": rows}, indent=2))
    else:
        for result in results:
            _print_take(result)
        print(_summary(results, len(failed)))
    return Exit.CHECK_FAILED if failed else Exit.FINE


def _has_doubts(result: GodotComparison) -> bool:
    return result.judged_ticks < result.ticks or bool(result.notes)


def _summary(results: list[GodotComparison], failed: int) -> str:
    if failed:
        return f"FAILED: Godot does not match Cinder in {failed} of {len(results)} takes"
    is_partial = any(each.judged_ticks < each.ticks for each in results)
    return "Godot matches Cinder" + ", until the player meets a loose body" * is_partial


def _print_take(result: GodotComparison) -> None:
    print(f"{printable(result.take)}: {result.ticks} ticks in Godot {printable(result.version)}")
    judged = {each.name: each for each in result.figures}
    shown = [each for each in result.whole_figures if each.cinder is not None or each.godot is not None]
    width = max(len(each.name) for each in shown)
    print(f"  {'':<8} {'':<{width}} {'Cinder':>11} {'Godot':>11}")
    for pair in shown:
        early = judged[pair.name]
        verdict = "DIFFERS" if not early.agrees else "ok" if pair.agrees else "later"
        print(f"  {verdict:<8} {pair.name:<{width}} {_pair_text(pair if early.agrees else early)}")
    apart = f"the paths are at most {result.path_gap * 100:.1f} cm apart"
    if result.path_parts_at is None:
        print(f"  ok       {apart}")
    else:
        print(f"  DIFFERS  {apart}, and too far from tick {result.path_parts_at}")
    if result.states_part_at is None:
        late = f"{result.state_lag} tick{'s' * (result.state_lag != 1)}"
        print(f"  ok       the animators' states are at most {late} apart")
    else:
        print(f"  DIFFERS  the animators are in other states at tick {result.states_part_at}")
    if result.judged_ticks < result.ticks:
        print(
            f'  later    it meets "{printable(result.loose_body)}" at tick {result.judged_ticks + 1}. '
            "Contacts with loose bodies may differ, so what follows is not judged"
        )


def _pair_text(pair: FigurePair) -> str:
    def text(value: float | None) -> str:
        return "none" if value is None else f"{value:.3f} {pair.unit}" if pair.unit else f"{value:g}"

    return f"{text(pair.cinder):>11} {text(pair.godot):>11}"
