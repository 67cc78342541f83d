"""The open project's saved takes."""

import itertools
from pathlib import Path

from cinder import CinderError
from cinder.takes import save_take, take_files
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices
from cinder_panels.state.transport import Transport


class TakeList:
    """Finds the project's takes, and saves a recording that would otherwise be lost."""

    def __init__(self, doc: OpenDocument, transport: Transport, notices: Notices) -> None:
        self.folder = doc.folder / "takes"
        """Where new takes go. It may not exist yet, and is outside a project that was never saved."""
        self.chosen: str | None = None
        """The name of the take that the What if panel will loop."""
        self._doc, self._transport, self._notices = doc, transport, notices

    def files(self) -> dict[str, Path]:
        """Returns each take's file by its name: an example's own takes, and those in `folder`."""
        return take_files(self._doc.folder) | take_files(self.folder.parent)

    def unused_name(self) -> str:
        """Returns the first of "take 1", "take 2" and so on that no take has."""
        taken = self.files()
        return next(name for number in itertools.count(1) if (name := f"take {number}") not in taken)

    def keep_recording(self, folder: Path | None = None) -> None:
        """Saves the whole of any recording, and ends it. If saving raises, the recording goes on."""
        transport = self._transport
        if not transport.has_recording:
            return
        name = self.unused_name()
        if transport.rewound:  # a take can be trimmed later, but never lengthened
            transport.seek(transport.timeline.last)
        save_take(transport.timeline.take(), (folder or self.folder) / f"{name}.take")
        transport.timeline.stop()
        self.chosen = name
        self._notices.tell(f'The recording had to end. It is kept as the take "{name}".')

    def try_to_keep_recording(self) -> None:
        """Does what `keep_recording` does, but reports a failure instead of raising it."""
        try:
            self.keep_recording()
        except (CinderError, OSError) as error:
            self._notices.tell(f"The recording had to end, and could not be kept: {error}", is_error=True)
