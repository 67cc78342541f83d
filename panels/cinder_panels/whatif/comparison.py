"""One take, looping: its baseline, the edits made since, and the replays that compare the two."""

import math
import os
from concurrent.futures import Executor

import numpy as np
from msgspec.structs import replace

from cinder import CinderError, Simulation, printable
from cinder.project import Document, Project
from cinder.sim import Rules
from cinder.takes import Change, Playback, Replay, Take, Trial, changes_between
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices
from cinder_panels.state.rule_fields import plain_values
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.text.takes import change_text, warnings_of
from cinder_panels.whatif.paths import parted, path_batches

_LEAD_IN, _FOCUS_TICKS = 40, 200
_SIDE_VIEW = math.radians(58)
_SIDE_ZOOM = 1.5
_MOST_PINS = 12


class Comparison:
    """Compares a looping take with the same take under the edits made since.

    The simulation plays the baseline, and the ghost plays the edited document under the rules as they were
    last saved.
    """

    project: Project
    document: Document
    changes: tuple[Change, ...]
    rules: Rules | None
    baseline: Replay | None
    other: Replay | None
    _base_trial: Trial | None
    _trial: Trial | None
    _tried: object

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        transport: Transport,
        view: ViewportState,
        notices: Notices,
        pool: Executor,
        name: str,
        take: Take,
    ) -> None:
        self._doc = doc
        self._transport = transport
        self._view = view
        self._notices = notices
        self.pool, self.name, self.take = pool, name, take
        self.focused = True
        """Whether only the part where the baseline and the ghost first differ is looped."""
        self._begin(None)
        # From behind, a jump is a line straight up.
        self._camera_before = (view.follow.heading, view.follow.zoom)
        view.follow.heading = sim.player.heading + _SIDE_VIEW
        view.follow.zoom = max(view.follow.zoom, _SIDE_ZOOM)
        transport.paused = False

    @property
    def is_looping(self) -> bool:
        """Whether the take still loops. It stops when the player takes over, for example."""
        return self._transport.loop is self._loop

    @property
    def has_new_code(self) -> bool:
        """Whether the ghost's rules are another version than the baseline's."""
        return self.rules != self._base_rules

    @property
    def busy(self) -> bool:
        """Whether a replay is running."""
        return bool(self._base_trial or self._trial)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What makes the figures doubtful. A ghost is meant to go its own way, unless the level sends it."""
        warnings = warnings_of(self.baseline) if self.baseline else ()
        ghost = self.other and self.other.off_path
        known = self.baseline.off_path.entities if self.baseline and self.baseline.off_path else ()
        if ghost and not set(ghost.entities) <= set(known):
            return (f"With these changes, {ghost.message}", *warnings)
        return warnings

    def update(self) -> None:
        """Collects finished replays, and starts one for the latest edits.

        Only one runs at a time, so a drag never builds a queue.
        """
        if self._base_trial and self._base_trial.done():
            self.baseline, self._base_trial = self._result(self._base_trial), None
            self._show()
        if self._trial and self._trial.done():
            self.other, self._trial = self._result(self._trial), None
            self._show()
        if self.document is not self._doc.playable or self.rules is not self._transport.rules:
            self.document, self.rules = self._doc.playable, self._transport.rules
            if self.document.bindings != self.project.document.bindings:  # new rules may read a new action
                baseline = replace(self.project.document, bindings=self.document.bindings)
                self.project = replace(self.project, document=baseline)
            self.changes = changes_between(self.project.document, self.document)
            self._show_caption()
        question = self._question()
        if self.has_new_code and not (self.baseline or self._base_trial):
            self._begin(None)  # the old rules failed, so there is nothing to compare with
            self._transport.paused = False
        elif not question and self._tried:
            self.other, self._trial, self._tried, self.problem = None, None, None, ""
            self._show()
        elif question != self._tried and not self._trial:
            self._tried = question
            self._trial = Trial(
                self.pool, self.project, self.take, self.document, ghost=True, rules=self.rules
            )

    def keep(self) -> None:
        """Makes the edited document, and the rules as they are now, the baseline."""
        known = self.other if not self._trial and self._tried == self._question() else None
        self._notices.tell(f"Kept: {self.summary()}")
        self._begin(known)

    def revert(self) -> None:
        """Puts the baseline's values back, as an edit that can be undone."""
        now = self._doc.current
        baseline = replace(self._authored, name=now.name, bindings=now.bindings, limits=now.limits)
        self._doc.history.commit(baseline, "Revert the what-if")
        if self.has_new_code:
            self._notices.tell("Cinder never writes to your rules. Undo the change in your editor, and save.")

    def end(self) -> None:
        """Stops looping, and puts the camera back. The edits stay in the document."""
        for trial in filter(None, (self._base_trial, self._trial)):
            trial.cancel()
        if self.is_looping:
            self._transport.end_loop()
            self._view.follow.heading = self._camera_before[0]
        self._view.follow.zoom = self._camera_before[1]

    def focus(self, focused: bool) -> None:
        """Loops only the part that differs, or the whole take."""
        self.focused = focused
        self._show()

    def summary(self) -> str:
        """Returns the first change in words, and how many more there are."""
        count = len(self.changes) + self.has_new_code
        return self.texts()[0] + f", and {count - 1} more" * (count > 1) if count else ""

    def texts(self) -> list[str]:
        """Returns the first twenty changes in words."""
        before, rules = self.project.document, self.rules
        defaults = plain_values(rules.settings({})[0]) if rules else {}
        texts = [change_text(before, each, brief=True, defaults=defaults) for each in self.changes[:20]]
        return (
            [f"New code in {printable(rules.files[0].name)}", *texts]
            if rules and self.has_new_code
            else texts
        )

    def _question(self) -> object:
        """Returns all that the ghost's replay depends on, or None if it would be the baseline's."""
        if not (self.changes or self.has_new_code):
            return None
        return self.changes, self.rules, self.rules and self.document.bindings

    def _begin(self, known: Replay | None) -> None:
        project = Project(self._doc.folder, self._doc.playable, self._doc.file_name)
        self._loop = self._transport.start_loop(Playback(project, self.take))
        self.project, self._authored = project, self._doc.current
        self.document = project.document
        self.changes = ()
        self.rules = self._base_rules = self._transport.rules
        self.problem = ""
        # A kept value no longer wins over the take's own edits, so with any, the last replay will not do.
        self.baseline = None if self.take.describe()["commands"] else known
        self.other = None
        self._base_trial = None if self.baseline else Trial(self.pool, project, self.take, rules=self.rules)
        self._trial = None
        self._tried = None
        self._show()
        self._show_caption()

    def _result(self, trial: Trial) -> Replay | None:
        self.problem = ""
        try:
            return trial.result()
        except CinderError as error:
            folder = f"{printable(self.rules.files[0].parent)}{os.sep}" if self.rules else ""
            self.problem = str(error).removeprefix(folder)
            return None

    def _show(self) -> None:
        loop, ticks = self._loop, self.take.ticks
        loop.ghost = self.other
        loop.paths = path_batches(self.baseline, self.other) if self.baseline else ()
        loop.section = range(ticks)
        if (
            self.focused
            and self.baseline
            and self.other
            and (apart := parted(self.baseline, self.other)).any()
        ):
            start = max(int(np.argmax(apart)) - _LEAD_IN, 0)
            loop.section = range(start, min(start + _FOCUS_TICKS, ticks))

    def _show_caption(self) -> None:
        self._loop.caption = self.summary() or "Drag any slider to see what if"
        ids = (str(each.path[1]) for each in self.changes if each.path[0] == "entities" and each.path[1:])
        self._loop.changed_entities = tuple(dict.fromkeys(ids))[:_MOST_PINS]
