"""Checks the files that a command will write, before it does its work."""

import os
from pathlib import Path

from cinder import BadFileError, printable
from cinder.project import Project
from cinder_app.files.project_folder import OWN_FILES


def require_writable(project: Project, *outputs: Path | None) -> None:
    """Raises if an output cannot be written, or would overwrite one of the project's own files."""
    document = project.document
    own = (*OWN_FILES, *document.model_paths(), *document.sound_paths())
    for file in filter(None, outputs):
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir() or not os.access(file if file.exists() else file.parent, os.W_OK):
            raise BadFileError(
                f"{printable(file)}: this cannot be written. Name a file in a folder that you can write to."
            )
        if file.exists() and any(each.exists() and file.samefile(each) for each in map(project.path_of, own)):
            raise BadFileError(
                f"{printable(file)}: this is one of the files being played, and would be lost. Name another."
            )
