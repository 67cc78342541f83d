"""`cinder fit` and `cinder gait`, and the fitting that `run` and `new` do."""

import argparse
import contextlib
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cinder import load_project, printable
from cinder.fit import fit_character, gait_speeds, steady_gait
from cinder.project import Fit, Project, save_project
from cinder_app.console import Exit, say
from cinder_app.files.kinds import is_model
from cinder_app.outputs import require_writable
from cinder_panels.text.fit import DOUBTFUL, ground_speeds, summary

_NUMBERS = re.compile(r"scale|height|facing_degrees|(speed|down \d+|up \d+) of .*", re.DOTALL)


@dataclass
class FitOptions:
    """What the command line says of a fit. It is false if it says nothing."""

    clips: Sequence[Path] = ()
    corrections: dict[str, float | str | None] = field(default_factory=dict)

    @staticmethod
    def of(options: argparse.Namespace) -> "FitOptions":
        corrections = {name: _value(name, text) for name, text in options.correct}
        return FitOptions(
            options.clips, corrections | ({} if options.height is None else {"height": options.height})
        )

    def __bool__(self) -> bool:
        return bool(self.clips or self.corrections)


def _value(name: str, text: str) -> float | str | None:
    """A question mark goes back to guessing, and `#12` is the node with that index."""
    if text == "?":
        return None
    if re.fullmatch(r"#[0-9]{1,9}", text):
        return int(text[1:])
    with contextlib.suppress(ValueError):
        return float(text) if _NUMBERS.fullmatch(name) else text
    return text


def fitted(project: Project, model: Path | None, options: FitOptions) -> Project:
    project = fit_character(project, model, clips=options.clips, corrections=options.corrections)
    player = project.document.player
    assert player.fit
    for line in (
        f"fitted {Path(player.model).name}: {summary(player.fit)}",
        *player.fit.notes,
        *_doubts(player.fit),
    ):
        say(printable(line))
    return project


def _doubts(fit: Fit) -> Iterator[str]:
    """Each with the option that corrects it."""
    for guess in (each for each in fit.guesses if each.confidence < DOUBTFUL):
        wanted = "NUMBER" if _NUMBERS.fullmatch(guess.name) else "KIND" if guess.name == "body" else "CLIP"
        value = f"{guess.offer:g}" if isinstance(guess.offer, float) else guess.offer or wanted
        option = f"--height {value}" if guess.name == "height" else _correct(guess.name, value)
        yield f"doubtful: {guess.reason} To change it: {option}"
    maps = {"": fit.bone_map} | {f" of {each.files[0]}": each.bone_map for each in fit.sources}
    for suffix, bone_map in maps.items():
        if unsure := [each for each in bone_map if each.confidence < DOUBTFUL]:
            first, more = unsure[0], f", and {len(unsure) - 1} more" * (len(unsure) > 1)
            bone = first.bone if isinstance(first.bone, str) else f"#{first.bone}"
            yield (
                f"doubtful: Some bones{suffix} have names that say nothing, and were found by their shape: "
                f"{bone} for {first.slot}{more}. The Fit panel shows them on the model. "
                f"To change one: {_correct(first.slot + suffix, 'BONE')}"
            )


def _correct(guess: str, value: str) -> str:
    return f"--correct {shlex.quote(f'{guess}={value}')}"


def fit(options: argparse.Namespace) -> Exit:
    saved = save_project(fitted(load_project(options.project), options.character, FitOptions.of(options)))
    print(f"Saved {printable(saved.folder)}.")
    return Exit.FINE


def gait(options: argparse.Namespace) -> Exit:
    given = options.project
    model, wanted = given if is_model(given) else None, FitOptions.of(options)
    project = load_project(None if model else given)
    project = fitted(project, model, wanted) if model or wanted else project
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
