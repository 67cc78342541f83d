"""`cinder add`: adds a preset move to a project's player, and saves the project."""

import argparse
from pathlib import Path

from msgspec.structs import replace

from cinder import BadFileError, BadValueError, load_project, printable
from cinder.fit import add_move, move_presets
from cinder.project import save_project
from cinder_app.console import Exit
from cinder_app.files.project_folder import path_to_open


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    presets = "".join(f"\n  {name:<14}{description}" for name, description in move_presets().items())
    parser.epilog = f"presets:{presets}"
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("move", metavar="MOVE", help="the name of a preset")


def run(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    try:
        added = add_move(project, options.move)
    except BadValueError as error:
        if options.move not in move_presets():
            raise
        raise BadFileError(f"{printable(path_to_open(project))}: {error}") from None
    saved = save_project(replace(project, document=added.document))
    print(f"Added {options.move} to {printable(path_to_open(saved))}.")
    for note in added.notes:
        print(printable(note))
    return Exit.FINE
