"""`cinder fit` and `cinder gait`, and the fitting that `run` and `new` do."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

from cinder import load_project, printable
from cinder.fit import fit_character, gait_speeds, steady_gait
from cinder.project import Project, save_project
from cinder_app.console import Exit, say
from cinder_app.file_kinds import is_model
from cinder_app.outputs import require_writable
from cinder_panels.fit.words import ground_speeds, summary


def fitted(project: Project, model: Path | None, clips: Sequence[Path] = ()) -> Project:
    project = fit_character(project, model, clips=clips)
    player = project.document.player
    assert player.fit
    for line in (f"fitted {Path(player.model).name}: {summary(player.fit)}", *player.fit.notes):
        say(printable(line))
    return project


def fit(options: argparse.Namespace) -> Exit:
    saved = save_project(fitted(load_project(options.project), options.character, options.clips))
    print(f"Saved {printable(saved.folder)}.")
    return Exit.FINE


def gait(options: argparse.Namespace) -> Exit:
    given = options.project
    project = fitted(load_project(), given) if is_model(given) else load_project(given)
    require_writable(project, options.export)
    player = project.document.player
    speeds = gait_speeds(project.document) if options.speed is None else [options.speed]
    slide = []
    for speed in speeds:
        exports = bool(options.export) and speed in (options.speed, player.character.run_speed)
        log = steady_gait(project, speed, poses=exports)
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
    print(f"\n{'speed':<14}slide a plant")
    for row in slide:
        metres = row["metres_per_plant"]
        print(f"{row['speed']:5.2f} m/s     {'-' if metres is None else f'{metres * 100:.1f} cm'}")
    return Exit.FINE
