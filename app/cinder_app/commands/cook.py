"""`cinder cook`: writes a model's skeletons and clips as cooked files."""

import argparse
from pathlib import Path

from cinder import printable
from cinder.models import cook_model
from cinder_app.console import Exit, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, metavar="MODEL")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder to write them in")


def run(options: argparse.Namespace) -> Exit:
    written = cook_model(options.model, options.out)
    for file in written:
        print(printable(file))
    if not written:
        say(f"{printable(options.model)} has no skins and no clips, so there is nothing to cook.")
    return Exit.FINE
