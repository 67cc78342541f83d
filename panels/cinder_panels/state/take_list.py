"""The open project's takes."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING

from cinder import CinderError
from cinder.takes import save_take, take_files

if TYPE_CHECKING:
    from cinder_panels.state.editor import Editor


def takes_of(editor: "Editor") -> dict[str, Path]:
    """An example that has not been saved has its own, and keeps new ones elsewhere."""
    return take_files(editor.project.folder) | take_files(editor.takes_folder.parent)


def unused_take_name(editor: "Editor") -> str:
    taken = takes_of(editor)
    return next(name for number in itertools.count(1) if (name := f"take {number}") not in taken)


def keep_recording(editor: "Editor", folder: Path | None = None) -> None:
    """Saves any recording whole, because something is about to end it. If it raises, that goes on."""
    transport = editor.transport
    if not transport.has_recording:
        return
    name = unused_take_name(editor)
    if transport.rewound:  # a take can be trimmed later, but never lengthened
        transport.seek(transport.timeline.last)
    save_take(transport.timeline.take(), (folder or editor.takes_folder) / f"{name}.take")
    transport.timeline.stop()
    editor.view.take = name
    editor.tell(f'The recording had to end. It is kept as the take "{name}".')


def try_to_keep_recording(editor: "Editor") -> None:
    try:
        keep_recording(editor)
    except (CinderError, OSError) as error:
        editor.tell(f"The recording had to end, and could not be kept: {error}", is_error=True)
