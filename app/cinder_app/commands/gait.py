"""`cinder gait`: measures how far the player's feet slide at steady speeds."""

import argparse
import json
from pathlib import Path

from cinder import check_outputs, load_project, printable
from cinder.fit import gait_speeds, steady_gait
from cinder_app.commands._fitting import FitOptions, add_fit_options, fitted
from cinder_app.commands._options import add_json_option, add_rules_option
from cinder_app.console import Exit, say
from cinder_app.files.kinds import is_model
from cinder_panels.text.fit import ground_speeds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="or a model, which is fitted first")
    add_fit_options(parser)
    parser.add_argument("--speed", type=float, metavar="V", help="only this one, in m/s")
    add_json_option(parser)
    add_rules_option(parser)
    parser.add_argument(
        "--export", type=Path, metavar="GLB", help="save eight seconds at that speed, or at a run"
    )


def run(options: argparse.Namespace) -> Exit:
    given = options.project
    model, wanted = given if is_model(given) else None, FitOptions.of(options)
    project = load_project(None if model else given)
    check_outputs([(options.export, ".glb")], wanted.inputs(project, model))
    project = fitted(project, model, wanted) if model or wanted else project
    player = project.document.player
    speeds = gait_speeds(project.document) if options.speed is None else [options.speed]
    slide = []
    for speed in speeds:
        exports = bool(options.export) and speed in (options.speed, player.character.run_speed)
        log = steady_gait(project, speed, poses=exports, rules=options.rules)
        found = log.slide()
        slide.append(
            {"speed": speed, "metres_per_plant": found.metres_per_plant, "plants": len(found.footprints)}
        )
        if exports:
            log.save(options.export, f"Gait {speed:g}")
            say(f"saved {printable(options.export)}, at {speed:g} m/s")
    if not player.animator.planting.legs:
        say("the player's graph names no legs, so there is no slide to measure. `cinder fit` looks for them.")

    clips = ground_speeds(player.animator)
    if options.json:
        named = [{"name": name, "speed": speed} for name, speed in clips.items()]
        print(json.dumps({"clips": named, "slide": slide}, indent=2))
        return Exit.FINE
    for name, speed in clips.items():
        print(f"{printable(name):<28}{speed:6.2f} m/s")
    print(f"\n{'speed':<14}slide per step")
    for row in slide:
        metres = row["metres_per_plant"]
        print(f"{row['speed']:5.2f} m/s     {'-' if metres is None else f'{metres * 100:.1f} cm'}")
    return Exit.FINE
