"""The Details page: each jump, start, stop and turn of the take, and each jump's timing window."""

import threading
from collections.abc import Sequence

from imgui_bundle import imgui

from cinder import CinderError, printable
from cinder.project import Document, FieldInfo
from cinder.sim import TICK, Rules
from cinder.takes import Episode, Metrics, Replay, TimingWindow, timing_windows
from cinder_panels import widgets
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.settings import title
from cinder_panels.text.takes import figure_info, figure_title
from cinder_panels.whatif.background import Background
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.whatif.rows import Rows
from cinder_panels.widgets import theme

Pair = tuple[Episode | None, Episode | None]

_SLACK = 10  # ticks between two episodes that may still be the same one
_WINDOW = FieldInfo("timing_window", None, "", "s", "", None, None)


def paired(baseline: Sequence[Episode], variant: Sequence[Episode]) -> list[Pair]:
    """Matches episodes by kind and time. Their numbers would not do: one that is missing shifts the rest."""
    pairs, rest = list[Pair](), list(variant)
    for old in baseline:
        first, last = old.first_tick - _SLACK, old.last_tick + _SLACK
        near = [
            new for new in rest if new.kind == old.kind and first <= new.last_tick and new.first_tick <= last
        ]
        match = min(near, key=lambda new: abs(new.first_tick - old.first_tick), default=None)
        rivals = (each for each in baseline if each.kind == old.kind and each.first_tick > old.first_tick)
        if match and any(
            abs(each.first_tick - match.first_tick) < abs(old.first_tick - match.first_tick)
            for each in rivals
        ):
            match = None
        if match:
            rest.remove(match)
        pairs.append((old, match))
    pairs += [(None, new) for new in rest]
    return sorted(pairs, key=lambda pair: min(each.first_tick for each in pair if each))


def _freshest(
    baseline: Replay, whole: Replay | None, latest: Replay | None
) -> list[tuple[Pair, Replay | None]]:
    """In a drag only the start of the take is replayed, so the episodes that end within that come from it."""
    found = [(pair, whole) for pair in paired(baseline.episodes, whole.episodes if whole else ())]
    if latest is None or latest is whole:
        return found
    pairs = paired(baseline.episodes, latest.episodes)
    ended = {old: new for old, new in pairs if old and new and new.last_tick + _SLACK < latest.ticks}
    return [((old, ended[old]), latest) if old in ended else ((old, new), its) for (old, new), its in found]


class _Windows:
    """The timing windows of a take under one document, which come in one after another."""

    def __init__(self, comparison: Comparison, document: Document, rules: Rules | None) -> None:
        self.found: list[TimingWindow] = []
        pool = comparison.pool.executor("batch")
        windows = timing_windows(comparison.project, comparison.take, document, executor=pool, rules=rules)

        def work(stop: threading.Event) -> None:
            while not stop.is_set() and (window := next(windows, None)):
                self.found.append(window)

        self.task = Background(work)

    def of(self, jump: Episode | None) -> list[TimingWindow]:
        """Returns the windows of the presses in one jump."""
        return [each for each in self.found if jump and each.jump.name == jump.name]

    @property
    def problem(self) -> str:
        """Why they could not be found, if they could not."""
        try:
            if self.task.future.done():
                self.task.future.result()
        except CinderError as error:
            return str(error)
        return ""


class DetailsPage:
    """Compares each episode of the take. It finds the timing windows while it is on show."""

    def __init__(self, window: WindowRequests, comparison: Comparison) -> None:
        self._window, self._comparison = window, comparison
        self._windows: list[_Windows | None] = [None, None]
        """Those of the baseline, and those of the variant."""
        self._asked: list[object] = [None, None]
        self._compared: list[Replay | None] = []
        self._pairs: list[tuple[Pair, Replay | None]] = []
        """Each pair of episodes, and the variant's replay that it was found in."""

    @property
    def busy(self) -> bool:
        """Whether timing windows are still being found."""
        return any(each and not each.task.future.done() for each in self._windows)

    def draw(self) -> None:
        """Draws a group of rows for each episode."""
        comparison = self._comparison
        baseline, other, replays = comparison.baseline, comparison.other, comparison.replays
        self._find_windows()
        self._window.animating |= self.busy
        if baseline is None:
            widgets.note("Replaying the take…" * comparison.busy)
            return
        now: list[Replay | None] = [baseline, other, replays.latest]
        if list(map(id, now)) != list(map(id, self._compared)):
            self._compared, self._pairs = now, _freshest(baseline, other, replays.latest)
        if not self._pairs:
            widgets.note("This take has no jump, start, stop or turn.")
        for problem in {each.problem for each in self._windows if each} - {""}:
            widgets.note(f"The timing windows could not be found: {problem}", theme.RED)
        with widgets.small_font():
            Rows(3, imgui.get_content_region_avail().x - widgets.em(1), widgets.em(1.3)).heading(
                is_updating=replays.busy
            )
            left = imgui.get_content_region_avail().x
            imgui.begin_child("episodes")
            rows = Rows(3, left - widgets.em(1), widgets.em(1.3))
            for pair, replay in self._pairs:
                self._episode(rows, baseline.metrics, pair, replay)
            imgui.end_child()

    def close(self) -> None:
        """Stops looking for timing windows."""
        for each in filter(None, self._windows):
            each.task.stop.set()

    def _find_windows(self) -> None:
        comparison = self._comparison
        sides = (
            (comparison.baseline, comparison.project.document, comparison.base_rules),
            (comparison.replays.final, comparison.document, comparison.rules),
        )
        for side, (replay, document, rules) in enumerate(sides):
            if replay is not self._asked[side]:
                if old := self._windows[side]:
                    old.task.stop.set()
                self._asked[side] = replay
                self._windows[side] = _Windows(comparison, document, rules) if replay else None

    def _episode(self, rows: Rows, metrics: Metrics, pair: Pair, replay: Replay | None) -> None:
        old, new = pair
        comparison, episode = self._comparison, old or new
        assert episode
        freshness = comparison.replays.freshness(replay)
        name = f"{title(episode.kind)} {episode.number}" if old else f"A new {episode.kind}"
        landing = f", lands on {self._ground(episode)}" if episode.kind == "jump" and episode.ground else ""
        rows.line((f"{name}  at {episode.first_tick * TICK:.1f} s{landing}", theme.EMBER))
        widgets.mark(f"episode {episode.name}" if old else f"new episode {episode.name}")
        widgets.tooltip("Click to loop this part of the take.")
        if imgui.is_item_clicked():
            comparison.show_tick(episode.first_tick)
        if old and new and old.kind == "jump" and old.ground != new.ground and freshness == "current":
            where = f"lands on {self._ground(new)}" if new.ground else "never lands"
            rows.line((f"The ghost {where}", theme.GHOST), lit=True)
        nothing = None if replay else "…" * comparison.replays.busy
        for key in episode.figures:
            figure = figure_info(f"{episode.name}.{key}", metrics)
            values = old.figures[key] if old else None, new.figures[key] if new else nothing
            rows.compare(f"{title(key)}, {figure.unit}", figure, *values, freshness)
            widgets.mark(f"figure {figure.name}")
        if episode.kind == "jump":
            self._timing(rows, old, new)

    def _timing(self, rows: Rows, old: Episode | None, new: Episode | None) -> None:
        found = [each.of(jump) if each else [] for each, jump in zip(self._windows, (old, new), strict=True)]
        waiting = [not (each and each.task.future.done()) for each in self._windows]
        for press in range(max(*map(len, found), 1)):
            windows = [each[press] if press < len(each) else None for each in found]
            values = [
                _width(window) if window else "…" if is_waiting else None
                for window, is_waiting in zip(windows, waiting, strict=True)
            ]
            if not (self._comparison.other or self._comparison.replays.busy):
                values[1] = ""
            label = f"Window of press {press + 1}, s" if press else figure_title(_WINDOW)
            rows.compare(label, _WINDOW, values[0], values[1])
            widgets.mark(f"timing window {old and old.name} {press}")
            widgets.tooltip(
                "How long the player has in which to press jump, and still land on the same thing. "
                "Coyote time and the jump buffer widen it.",
                "\n".join(
                    f"{side}: {_reach(window)}."
                    for side, window in zip(("Baseline", "What if"), windows, strict=True)
                    if window
                ),
            )

    def _ground(self, episode: Episode) -> str:
        scene, id = self._comparison.document.scene, episode.ground or ""
        return printable(scene[id].label if id in scene else id)


def _width(window: TimingWindow) -> float | str:
    return f"{window.seconds:.2f}+" if any(window.is_open) else window.seconds


def _reach(window: TimingWindow) -> str:
    early, late = (
        f"{ticks}{' or more' * is_open}"
        for ticks, is_open in zip((window.early, window.late), window.is_open, strict=True)
    )
    return f"from {early} ticks early to {late} late"
