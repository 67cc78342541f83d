"""One take, looping: its baseline, the edits made since, and the replays that compare the two."""

import math

import numpy as np
from msgspec.structs import replace

from cinder import Simulation, printable
from cinder.project import Document, Project
from cinder.sim import Rules, ShapeBatch
from cinder.takes import Change, Playback, Replay, Take, changes_between
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.ghost import Ghost
from cinder_panels.state.notices import Notices
from cinder_panels.state.rule_fields import plain_values
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.text.takes import change_text, warnings_of
from cinder_panels.whatif.paths import baseline_path, parted, variant_path
from cinder_panels.whatif.pool import ReplayPool
from cinder_panels.whatif.replays import Replays, Variant
from cinder_panels.widgets import theme

_LEAD_IN, _FOCUS_TICKS = 40, 200
_SIDE_VIEW = math.radians(58)
_SIDE_ZOOM = 1.5
_MOST_MARKERS = 12


class Comparison:
    """Compares a looping take with the same take under the edits made since.

    The simulation plays the baseline, and the ghost plays the edited document under the rules as they were
    last saved.
    """

    project: Project
    document: Document
    changes: tuple[Change, ...]
    authored: Document
    """The document as the user wrote it, of which `document` is the playable form."""
    rules: Rules | None
    replays: Replays
    _asked: object
    _ghost_plays: Variant | None
    _base_path: tuple[ShapeBatch, ...]
    _path: tuple[ShapeBatch, ...]

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        transport: Transport,
        view: ViewportState,
        notices: Notices,
        pool: ReplayPool,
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
        self.hears_ghost = False
        self.pinned_paths: tuple[ShapeBatch, ...] = ()
        """The paths of the pinned variants, which are drawn too."""
        self._ghost = Ghost(Project(doc.folder, doc.playable, doc.file_name))
        try:
            self._begin(None)
        except BaseException:
            self._ghost.close()
            raise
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
        return self.rules != self.base_rules

    @property
    def baseline(self) -> Replay | None:
        """The baseline's replay, once it has come back."""
        return self.replays.baseline

    @property
    def other(self) -> Replay | None:
        """The newest replay of the whole take under the edits. It is out of date while `busy`."""
        return self.replays.whole

    @property
    def problem(self) -> str:
        """Why the take could not be replayed, if it could not."""
        return self.replays.problem or self._ghost.problem

    @property
    def busy(self) -> bool:
        """Whether a replay is still to come back, or the ghost is still to catch up."""
        return self.replays.busy or self._ghost.is_behind

    @property
    def warnings(self) -> tuple[str, ...]:
        """What makes the figures doubtful. A ghost is meant to go its own way, unless the level sends it."""
        warnings = warnings_of(self.baseline) if self.baseline else ()
        ghost = self.replays.final and self.replays.final.off_path
        known = self.baseline.off_path.entities if self.baseline and self.baseline.off_path else ()
        if ghost and not set(ghost.entities) <= set(known):
            return (f"With these changes, {ghost.message}", *warnings)
        return warnings

    def update(self) -> None:
        """Follows the latest edits: starts replays of them, and shows those that have come back."""
        if self.document is not self._doc.playable or self.rules is not self._transport.rules:
            self.document, self.rules = self._doc.playable, self._transport.rules
            self.authored = self._doc.current
            if self.document.bindings != self.project.document.bindings:  # new rules may read a new action
                baseline = replace(self.project.document, bindings=self.document.bindings)
                self.project = self.replays.project = replace(self.project, document=baseline)
            self.changes = changes_between(self.project.document, self.document)
            self._show_caption()
        replays = self.replays
        if (question := self._question()) != self._asked:
            self._asked, replays.variant = question, Variant(self.document, self.rules) if question else None
        if replays.collect():
            self._show()  # which may shorten the loop, and so the next replay
        replays.start(self._loop.section.stop)
        if self.has_new_code and replays.baseline_failed:
            self._begin(None)  # the old rules failed, so there is nothing to compare with
            self._transport.paused = False
        elif replays.latest is None:
            self._give_ghost(None)
        elif replays.settled:  # it starts from the first tick, which is too slow for each step of a drag
            self._give_ghost(replays.settled)
        self._view.show_paths((*self._base_path, *self._path, *self.pinned_paths))
        self._loop.hears_ghost = self.hears_ghost

    def keep(self) -> None:
        """Makes the edited document, and the rules as they are now, the baseline."""
        known = self.replays.final
        self._notices.tell(f"Kept: {self.summary()}")
        self.replays.cancel()
        self._begin(known)

    def revert(self) -> None:
        """Puts the baseline's values back, as an edit that can be undone."""
        self.use_values(self._base_authored, "Revert the what-if")
        if self.has_new_code:
            self._notices.tell("Cinder never writes to your rules. Undo the change in your editor, and save.")

    def use_values(self, document: Document, label: str) -> None:
        """Gives the open document all of another's values that a replay depends on, as one edit."""
        now = self._doc.current
        self._doc.history.commit(
            replace(document, name=now.name, bindings=now.bindings, limits=now.limits), label
        )

    def end(self, *, go_back: bool = True) -> None:
        """Stops looping, and returns to the live game and its camera. The edits stay in the document."""
        self.replays.cancel()
        self._ghost.close()
        if self.is_looping:
            (self._transport.go_back if go_back else self._transport.end_loop)()
            self._view.follow.heading = self._camera_before[0]
        self._view.follow.zoom = self._camera_before[1]

    def focus(self, focused: bool) -> None:
        """Loops only the part that differs, or the whole take."""
        self.focused = focused
        self._show()

    def show_tick(self, tick: int) -> None:
        """Loops the seconds around a tick, until the next edit."""
        start = max(tick - _LEAD_IN, 0)
        self._loop.section = range(start, min(start + _FOCUS_TICKS, self.take.ticks))
        self._transport.seek(start)
        self._transport.paused = False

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
        self._loop = self._transport.start_loop(Playback(project, self.take), self._ghost)
        self.project = project
        self.authored = self._base_authored = self._doc.current
        self.document = project.document
        self.changes = ()
        self.rules = self.base_rules = self._transport.rules
        # A kept value no longer wins over the take's own edits, so with any, the last replay will not do.
        baseline = None if self.take.describe()["commands"] else known
        self.replays = Replays(self.pool, project, self.take, self.rules, baseline)
        self._asked, self._ghost_plays, self._base_path = None, None, ()
        self._ghost.play(None)
        self._show()
        self._show_caption()

    def _give_ghost(self, variant: Variant | None) -> None:
        if variant is not self._ghost_plays:
            self._ghost_plays = variant
            playback = Playback(self.project, self.take, variant.document) if variant else None
            self._ghost.play(playback, variant.rules if variant else None)

    def _show(self) -> None:
        baseline, latest, ticks = self.baseline, self.replays.latest, self.take.ticks
        self._base_path = self._base_path or (baseline_path(baseline) if baseline else ())
        self._path = variant_path(baseline, latest, theme.GHOST, 0.9) if baseline and latest else ()
        if self.focused and baseline and latest and (apart := parted(baseline, latest)).any():
            start = max(int(np.argmax(apart)) - _LEAD_IN, 0)
            self._loop.section = range(start, min(start + _FOCUS_TICKS, ticks))
        elif not (self.focused and latest and latest.ticks < ticks):  # they may yet part after its end
            self._loop.section = range(ticks)

    def _show_caption(self) -> None:
        self._loop.caption = self.summary() or "Drag any slider to see what if"
        ids = (str(each.path[1]) for each in self.changes if each.path[0] == "entities" and each.path[1:])
        self._loop.changed_entities = tuple(dict.fromkeys(ids))[:_MOST_MARKERS]
