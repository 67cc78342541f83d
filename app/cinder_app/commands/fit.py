"""`cinder fit`: fits a model as a project's player or as a character design, and saves the project."""

import argparse
from pathlib import Path

from cinder import load_project, printable
from cinder.project import save_project
from cinder_app.commands._fitting import FitOptions, add_character_option, add_fit_options, fitted
from cinder_app.console import Exit
from cinder_app.files.project_folder import path_to_open


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_character_option(parser)
    add_fit_options(parser)
    parser.add_argument(
        "--design",
        metavar="ID",
        help="fit the character design of this ID, new or not, instead of the player",
    )
    parser.add_argument("project", type=Path, metavar="PROJECT")


def run(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    saved = save_project(fitted(project, options.character, FitOptions.of(options), options.design))
    print(f"Saved {printable(path_to_open(saved))}.")
    return Exit.FINE
