"""The rigs that the player's retargeted clips were made for, read away from the window's thread."""

import functools
import re
from pathlib import Path

from cinder import CinderError
from cinder.anim import Rig
from cinder.models import Model, load_model
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.jobs import Finish, Jobs, Progress
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests


class SourceFiles:
    """Reads the file that some retargeted clips came from. It keeps only the last one asked for."""

    def __init__(
        self, doc: OpenDocument, view: ViewportState, notices: Notices, window: WindowRequests
    ) -> None:
        self._doc = doc
        self._view = view
        self.jobs = Jobs(notices, window)
        self._wanted: tuple[Path, Model] | None = None
        self._read: Model | str | None = None

    def model(self, name: str) -> Model | str | None:
        """Returns a file's model, or the reason that it cannot be read, or None while it is being read."""
        # The player's own model comes last, since a file of clips may have the same name.
        own, *others = self._doc.current.model_paths()
        assets = [*self._doc.current.player.clips, *others, own]
        path = next((each for each in map(self._doc.project.path_of, assets) if each.name == name), None)
        if path is None:
            return "That file is no longer among the player's. Fit it again."
        # The player's model is made again whenever one of its files changes.
        wanted = path, self._view.player.model
        if wanted != self._wanted:
            if not (self._wanted and self._wanted[0] == path):
                self._read = None
            self._wanted = wanted
            self.jobs.cancel()
            self.jobs.add(name, lambda progress: self._work(path, progress))
        return self._read

    def _work(self, path: Path, progress: Progress) -> Finish:
        read: Model | str
        try:
            read = load_model(path, progress=progress)
        except CinderError as error:
            read = str(error)
        return lambda: setattr(self, "_read", read)


@functools.lru_cache(1)
def counterparts(rig: Rig, source: Rig, file: str, *, is_borrowed: bool) -> dict[str, str]:
    """Returns the name that each of a source's clips has in the player's rig, where it may be numbered."""
    ending, found = r" \(mannequin\)" if is_borrowed else r"( \(\d+\))?", {}
    for clip in source.clips:
        names = [clip.name, *[Path(file).stem] * (len(source.clips) == 1)]
        pattern = re.compile(f"({'|'.join(map(re.escape, names))}){ending}")
        if named := [each for each in reversed(rig.clips) if pattern.fullmatch(each.name)]:
            length = clip.end - clip.start
            found[clip.name] = min(named, key=lambda each: round(abs(each.end - each.start - length), 2)).name
    return found
