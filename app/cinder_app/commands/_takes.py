"""What the commands that play one take share: finding it, and printing its figures."""

import argparse
from pathlib import Path

from msgspec.structs import asdict

from cinder import BadFileError, printable
from cinder.project import Project
from cinder.takes import Metrics, take_files
from cinder_panels.text.takes import figure_text, figures_of


def add_take_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    parser.add_argument("take", type=Path, metavar="TAKE", help="a file, or the name of one of the project's")


def print_metrics(metrics: Metrics) -> None:
    for name, value in asdict(metrics).items():
        print(f"{name:<19} {figure_text(figures_of([metrics])[name], value)}")


def find_take(project: Project, given: Path) -> Path:
    """Finds a take by its path from the working folder or the project's, or by its name in the project."""
    folder = project.folder / "takes"
    places = (given, project.folder / given, folder / given, folder / f"{given}.take")
    if found := next((each for each in places if each.is_file()), None):
        return found
    names = ", ".join(map(printable, take_files(project.folder)))
    hint = f"The project has: {names}." if names else "Record one in the sandbox's Timeline panel."
    raise BadFileError(f"{printable(given)}: there is no such take. {hint}")
