"""The open project's takes."""

from pathlib import Path

from cinder.takes import take_files
from cinder_panels.editor import Editor


def takes_of(editor: Editor) -> dict[str, Path]:
    """An example that has not been saved has its own, and keeps new ones elsewhere."""
    return take_files(editor.project.folder) | take_files(editor.takes_folder.parent)
