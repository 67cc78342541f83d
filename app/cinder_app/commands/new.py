"""`cinder new`: makes a project from an example."""

import argparse
import contextlib
from pathlib import Path

from cinder import CinderError, printable
from cinder.project import Project, load_example
from cinder.sim import Rules
from cinder.takes import load_take, replay, take_files
from cinder_app.commands._fitting import FitOptions, add_character_option, add_fit_options, fitted
from cinder_app.commands._options import add_rules_option
from cinder_app.console import Exit, say
from cinder_app.files.project_folder import save_to_new_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Makes a project from an example."
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--example", metavar="NAME", default="playground", help="default: playground")
    add_character_option(parser)
    add_fit_options(parser)
    add_rules_option(parser)


def run(options: argparse.Namespace) -> Exit:
    project, folder = load_example(options.example), options.folder
    rules = Rules(options.rules) if options.rules else None
    is_refitted = options.character or FitOptions.of(options)
    if is_refitted:
        project = fitted(project, options.character, FitOptions.of(options))
    saved = save_to_new_folder(project, folder, rules)
    if (is_refitted or rules) and (broken := _broken_limits(saved, rules)):
        how = "as the mannequin" if is_refitted else "with no rules"
        say(
            f"warning: the example's take was played {how}, "
            f"and here it breaks the limits on {', '.join(broken)}. So `cinder check` fails until you record "
            "the take again, or unpin those limits in the What if panel."
        )
    print(f"Made {printable(folder)}. Open it with: cinder run {printable(folder)}")
    return Exit.FINE


def _broken_limits(project: Project, rules: Rules | None) -> list[str]:
    """Returns the figures whose limits the project's takes break."""
    broken = []
    for name, file in take_files(project.folder).items():
        if limits := [each for each in project.document.limits if each.take == name]:
            with contextlib.suppress(CinderError):  # a project that will not run says so when it is opened
                result = replay(project, load_take(file), rules=rules)
                broken += [each.figure for each in limits if not each.allows(result.figure(each.figure))]
    return broken
