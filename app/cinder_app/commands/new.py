"""`cinder new`: makes a project from an example."""

import argparse
from pathlib import Path

from cinder import printable
from cinder.project import load_example
from cinder_app.commands._fitting import FitOptions, add_character_option, add_fit_options, fitted
from cinder_app.console import Exit
from cinder_app.files.project_folder import save_to_new_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Makes a project from an example."
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--example", metavar="NAME", default="playground", help="default: playground")
    add_character_option(parser)
    add_fit_options(parser)


def run(options: argparse.Namespace) -> Exit:
    project, folder = load_example(options.example), options.folder
    if options.character or FitOptions.of(options):
        project = fitted(project, options.character, FitOptions.of(options))
    save_to_new_folder(project, folder)
    print(f"Made {printable(folder)}. Open it with: cinder run {printable(folder)}")
    return Exit.FINE
