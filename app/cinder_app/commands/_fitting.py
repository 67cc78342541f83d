"""The options and the work that `run`, `new`, `fit` and `gait` share to fit a model as the player."""

import argparse
import contextlib
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cinder import printable
from cinder.fit import fit_character, fit_design
from cinder.models import model_files
from cinder.project import Character, Fit, Project
from cinder_app.console import say
from cinder_app.files.kinds import is_model
from cinder_panels.text.fit import DOUBTFUL, summary

_NUMBERS = re.compile(r"scale|height|facing_degrees|(speed|down \d+|up \d+) of .*", re.DOTALL)


def add_character_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--character", type=Path, metavar="MODEL", help="a model to fit as the player")


def add_fit_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--clips",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="more clips for the player: files or folders, made for its rig or for any humanoid",
    )
    parser.add_argument("--height", type=float, metavar="METRES", help="scale the player to this height")
    parser.add_argument(
        "--correct",
        type=_correction,
        action="append",
        default=[],
        metavar="GUESS=VALUE",
        help="overrule a guess of the fit, such as up=+Z or walk=Stroll; it may be given again",
    )


def _correction(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"give a guess and its value, such as up=+Z, not {text!r}")
    return name.strip(), value.strip()


@dataclass
class FitOptions:
    """The clips and corrections that the command line gives for a fit. It is false if there are none."""

    clips: Sequence[Path] = ()
    corrections: dict[str, float | str | None] = field(default_factory=dict)

    @staticmethod
    def of(options: argparse.Namespace) -> "FitOptions":
        corrections = {name: _value(name, text) for name, text in options.correct}
        return FitOptions(
            options.clips, corrections | ({} if options.height is None else {"height": options.height})
        )

    def inputs(self, project: Project, model: Path | None) -> Iterator[Path]:
        """Yields every file that is read to fit this model, if there is one, and play the project."""
        yield from project.files()
        for given in filter(None, (model, *self.clips)):
            for file in filter(is_model, given.rglob("*")) if given.is_dir() else [given]:
                yield from model_files(file)

    def __bool__(self) -> bool:
        return bool(self.clips or self.corrections)


def _value(name: str, text: str) -> float | str | None:
    """Parses a correction's value. A question mark goes back to guessing, and `#12` is a node's index."""
    if text == "?":
        return None
    if re.fullmatch(r"#[0-9]{1,9}", text):
        return int(text[1:])
    with contextlib.suppress(ValueError):
        return float(text) if _NUMBERS.fullmatch(name) else text
    return text


def fitted(project: Project, model: Path | None, options: FitOptions, design: str | None = None) -> Project:
    """Fits the player or a character design, and reports the result and any doubts on stderr."""
    if design is None:
        project = fit_character(project, model, clips=options.clips, corrections=options.corrections)
    else:
        project = fit_design(project, design, model, clips=options.clips, corrections=options.corrections)
    player = project.document.settings_of(Character(design=design))
    assert player.fit
    for line in (
        f"fitted {Path(player.model).name}: {summary(player.fit)}",
        *player.fit.notes,
        *_doubts(player.fit, " The Fit panel shows them on the model." * (design is None)),
    ):
        say(printable(line))
    return project


def _doubts(fit: Fit, where_to_see_bones: str) -> Iterator[str]:
    """Yields a line for each doubtful guess, with the option that corrects it."""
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
                f"{bone} for {first.slot}{more}.{where_to_see_bones} "
                f"To change one: {_correct(first.slot + suffix, 'BONE')}"
            )


def _correct(guess: str, value: str) -> str:
    return f"--correct {shlex.quote(f'{guess}={value}')}"
