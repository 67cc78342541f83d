"""The open project's saved takes."""

import itertools
import os
import re
from collections.abc import Callable, Container, Iterator
from pathlib import Path

from cinder import BadFileError, CinderError, write_file
from cinder.takes import Take, save_take, take_files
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
        return next(free_take_names(self.folder, self.files()))

    def add(self, take: Take, wanted: str | None = None) -> str:
        """Saves a take under the first free name that is like `wanted`, and returns that name."""
        return self._claim(wanted, lambda file: save_take(take, file, overwrite=False))

    def adopt(self, source: Path, wanted: str | None = None) -> str:
        """Does what `add` does with a take's file, unless the project has that very take already."""
        data = source.read_bytes()
        for name, file in self.files().items():
            if file.stat().st_size == len(data) and file.read_bytes() == data and wanted in (None, name):
                return name
        return self._claim(wanted, lambda file: write_file(file, data, overwrite=False))

    def recording(self) -> Take | None:
        """Returns the whole of any recording, even if it is rewound: a take can always be trimmed later."""
        return self._transport.timeline.whole_take_later()() if self._transport.has_recording else None

    def keep_recording(self) -> None:
        """Saves any recording, and ends it. If saving raises, the recording goes on."""
        if take := self.recording():
            self.end_recording(self.add(take))

    def end_recording(self, name: str) -> None:
        """Ends a recording that has been saved under this name."""
        self._transport.timeline.stop()
        self.chosen = name
        self._notices.tell(f'The recording had to end. It is kept as the take "{name}".')

    def try_to_keep_recording(self) -> None:
        """Does what `keep_recording` does, but reports a failure instead of raising it."""
        try:
            self.keep_recording()
        except (CinderError, OSError) as error:
            self._notices.tell(f"The recording had to end, and could not be kept: {error}", is_error=True)

    def _claim(self, wanted: str | None, write: Callable[[Path], None]) -> str:
        names = free_take_names(self.folder, self.files(), wanted)
        while True:
            name = next(names)
            try:
                write(file := self.folder / f"{name}.take")
            except BadFileError:
                if not os.path.lexists(file):  # if it does, another sandbox has only just taken the name
                    raise
            else:
                return name


def free_take_names(folder: Path, taken: Container[str] = (), wanted: str | None = None) -> Iterator[str]:
    """Yields `wanted` and then numbered names like it, leaving out those taken or in use in a folder."""
    stem = re.sub(r" \d+$", "", wanted) if wanted else "take"
    numbered = (f"{stem} {number}" for number in itertools.count(2 if stem == wanted else 1))
    names = itertools.chain([wanted] if wanted else [], numbered)
    return (name for name in names if name not in taken and not os.path.lexists(folder / f"{name}.take"))
