"""One take, looping: its baseline, the edits made since, and the replays that compare the two."""

import math
from concurrent.futures import Executor

import numpy as np
from msgspec.structs import replace

from cinder import CinderError
from cinder.project import Document, Project
from cinder.takes import Change, Playback, Replay, Take, Trial, changes_between
from cinder_panels.state.editor import Editor
from cinder_panels.text.takes import change_text
from cinder_panels.whatif.paths import parted, path_batches

_LEAD_IN, _FOCUS_TICKS = 40, 200
_SIDE_VIEW = math.radians(58)
_SIDE_ZOOM = 1.5
_MOST_PINS = 12


class Session:
    """The simulation plays the baseline. The document, with whatever has been changed, is the ghost's."""

    document: Document
    changes: tuple[Change, ...]
    baseline: Replay | None
    other: Replay | None
    _base_trial: Trial | None
    _trial: Trial | None
    _tried: tuple[Change, ...]

    def __init__(self, editor: Editor, pool: Executor, name: str, take: Take) -> None:
        self.editor, self.pool, self.name, self.take = editor, pool, name, take
        self.focused = True
        """Whether only the part where the two first differ is looped."""
        self._begin(None)
        # From behind, a jump is a line straight up.
        self._view = (editor.follow.heading, editor.follow.zoom)
        editor.follow.heading = editor.sim.player.heading + _SIDE_VIEW
        editor.follow.zoom = max(editor.follow.zoom, _SIDE_ZOOM)
        editor.view.paused = False

    @property
    def is_looping(self) -> bool:
        """It ends when the player takes over, for one."""
        return self.editor.transport.playback is self._playback

    @property
    def busy(self) -> bool:
        return bool(self._base_trial or self._trial)

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.baseline.warnings if self.baseline else ()

    def update(self) -> None:
        """One replay at a time, and always of the latest values, so that a drag never builds a queue."""
        if self._base_trial and self._base_trial.done():
            self.baseline, self._base_trial = self._result(self._base_trial), None
            self._show()
        if self._trial and self._trial.done():
            self.other, self._trial = self._result(self._trial), None
            self._show()
        if self.document is not self.editor.playable:
            self.document = self.editor.playable
            self.changes = changes_between(self.project.document, self.document)
            self._show_caption()
        if not self.changes and self._tried:
            self.other, self._trial, self._tried, self.problem = None, None, (), ""
            self._show()
        elif self.changes != self._tried and not self._trial:
            self._tried = self.changes
            self._trial = Trial(self.pool, self.project, self.take, self.document, ghost=True)

    def keep(self) -> None:
        known = self.other if not self._trial and self._tried == self.changes else None
        self.editor.tell(f"Kept: {self.summary()}")
        self._begin(known)

    def revert(self) -> None:
        now = self.editor.document
        baseline = replace(self._authored, name=now.name, bindings=now.bindings, limits=now.limits)
        self.editor.history.commit(baseline, "Revert the what-if")

    def end(self) -> None:
        """The changes stay in the document, where they can be undone."""
        for trial in filter(None, (self._base_trial, self._trial)):
            trial.cancel()
        if self.is_looping:
            self.editor.transport.end_loop()
            self.editor.follow.heading = self._view[0]
        self.editor.follow.zoom = self._view[1]

    def focus(self, focused: bool) -> None:
        self.focused = focused
        self._show()

    def summary(self) -> str:
        more = f", and {len(self.changes) - 1} more" if len(self.changes) > 1 else ""
        return self.texts()[0] + more if self.changes else ""

    def texts(self) -> list[str]:
        return [change_text(self.project.document, each, brief=True) for each in self.changes[:20]]

    def _begin(self, known: Replay | None) -> None:
        editor = self.editor
        project = Project(editor.project.folder, editor.playable)
        playback = Playback(project, self.take)
        editor.transport.loop(playback)
        self.project, self._playback, self._authored = project, playback, editor.document
        self.document = project.document
        self.changes = ()
        self.problem = ""
        # A kept value no longer wins over the take's own edits, so with any, the last replay will not do.
        self.baseline = None if self.take.describe()["commands"] else known
        self.other = None
        self._base_trial = None if self.baseline else Trial(self.pool, project, self.take)
        self._trial = None
        self._tried = ()
        self._show()
        self._show_caption()

    def _result(self, trial: Trial) -> Replay | None:
        self.problem = ""
        try:
            return trial.result()
        except CinderError as error:
            self.problem = str(error)
            return None

    def _show(self) -> None:
        transport, ticks = self.editor.transport, self.take.ticks
        transport.ghost = self.other
        transport.paths = path_batches(self.baseline, self.other) if self.baseline else ()
        transport.section = range(ticks)
        if (
            self.focused
            and self.baseline
            and self.other
            and (apart := parted(self.baseline, self.other)).any()
        ):
            start = max(int(np.argmax(apart)) - _LEAD_IN, 0)
            transport.section = range(start, min(start + _FOCUS_TICKS, ticks))

    def _show_caption(self) -> None:
        self.editor.transport.caption = self.summary() or "Drag any slider to see what if"
        ids = (str(each.path[1]) for each in self.changes if each.path[0] == "entities" and each.path[1:])
        self.editor.transport.changed = tuple(dict.fromkeys(ids))[:_MOST_PINS]
