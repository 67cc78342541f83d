"""The Variants page: up to four sets of values, pinned under names and compared with the baseline."""

from dataclasses import dataclass, field
from itertools import count

from imgui_bundle import ImVec4, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from cinder import CinderError, printable
from cinder.project import Document
from cinder.sim import Rules, ShapeBatch
from cinder.takes import Replay, Trial, changes_between
from cinder_panels import widgets
from cinder_panels.state.notices import Notices
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.takes import change_text, figure_text, figure_title, figures_of
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.whatif.paths import variant_path
from cinder_panels.whatif.rows import Rows
from cinder_panels.widgets import controls, theme

_COLORS = (theme.AMBER, theme.GREEN, theme.SERIES[4], theme.SERIES[6])
_MOST_CHANGES_TOLD = 12


@dataclass(eq=False)
class PinnedVariant:
    """The document and the rules as they were when they were pinned, and their replay of the looping take."""

    name: str
    slot: int
    """Which of the four colours it has."""
    authored: Document
    playable: Document
    rules: Rules | None
    replay: Replay | None = None
    problem: str = ""
    trial: Trial | None = None
    baseline: Replay | None = None
    """The baseline's replay that it is compared with."""
    path: tuple[ShapeBatch, ...] = ()
    changes: list[str] = field(default_factory=list)

    @property
    def color(self) -> ImVec4:
        """The colour of its name and its path."""
        return _COLORS[self.slot]


class VariantsPage:
    """Keeps the pinned variants for as long as the project is open, and replays them in any take."""

    def __init__(self, notices: Notices, window: WindowRequests) -> None:
        self._notices, self._window = notices, window
        self.pinned: list[PinnedVariant] = []

    @property
    def busy(self) -> bool:
        """Whether a variant's replay is still to come back."""
        return any(not (each.replay or each.problem) for each in self.pinned)

    def update(self, comparison: Comparison) -> None:
        """Replays the variants whenever there is a new baseline, and hands on their paths to be drawn."""
        for each in self.pinned:
            if each.baseline is not comparison.baseline:
                _replay_again(each, comparison)
            if each.trial and each.baseline and each.trial.done():
                trial, each.trial = each.trial, None
                try:
                    each.replay = trial.result()
                    each.path = variant_path(each.baseline, each.replay, each.color, 0.8 - 0.05 * each.slot)
                except CinderError as error:
                    each.problem = str(error)
            self._window.animating |= bool(each.trial)
        comparison.pinned_paths = tuple(batch for each in self.pinned for batch in each.path)

    def draw(self, comparison: Comparison) -> None:
        """Draws the button that pins, a row for each variant, and the figures in which they differ."""
        self._pin_button(comparison)
        for each in list(self.pinned):
            self._row(each, comparison)
        if not self.pinned:
            widgets.note("Pin up to four sets of values, to compare their figures and paths side by side.")
        elif comparison.baseline:
            self._table(comparison.baseline)

    def _pin_button(self, comparison: Comparison) -> None:
        same = [e for e in self.pinned if e.playable is comparison.document and e.rules == comparison.rules]
        text, can = f"{icons.ICON_FA_THUMBTACK}  Pin these values", False
        if len(self.pinned) == len(_COLORS):
            text = "Four are pinned. Remove one to pin another"
        elif same:
            text = f"These values are pinned as {printable(same[0].name)}"
        elif not comparison.replays.variant:
            text = "Change a value, and then pin it here"
        else:
            can = True
        imgui.begin_disabled(not can)
        is_pressed = widgets.button(
            text, "pin variant", width=controls.room(), color=theme.TEXT if can else theme.DIM
        )
        imgui.end_disabled()
        if is_pressed:
            slot = next(n for n in count() if all(each.slot != n for each in self.pinned))
            values = comparison.authored, comparison.document, comparison.rules
            self.pinned.append(PinnedVariant("ABCD"[slot], slot, *values))

    def _row(self, variant: PinnedVariant, comparison: Comparison) -> None:
        key, gap = f"variant {variant.slot}", imgui.get_style().item_spacing.x
        with widgets.colors(text=variant.color):
            name = widgets.finished_text(f"{key} name", variant.name, widgets.em(5))
        widgets.tooltip("Type a name for this variant.")
        variant.name = name or variant.name
        imgui.same_line()
        width = controls.room() - controls.square() - widgets.em(2.6) - gap
        low = imgui.get_cursor_screen_pos()
        imgui.dummy((width, imgui.get_frame_height()))
        lines = [variant.problem] if variant.problem else variant.changes or ["The same as the baseline"]
        widgets.tooltip("\n".join(lines))
        own = (line for line in lines if not all(line in each.changes for each in self.pinned))
        with widgets.small_font():
            text = widgets.elided(next(own, lines[0]) + ", and more" * (len(lines) > 1), width)
            y = low.y + imgui.get_style().frame_padding.y + 1
            widgets.draw_text(text, low.x, y, theme.RED if variant.problem else theme.DIM)
        imgui.same_line()
        if widgets.button("Try", f"{key} try", width=widgets.em(2.6), tip="Give the ghost these values"):
            comparison.use_values(variant.authored, f"Try the variant {printable(variant.name)}")
            if variant.rules != comparison.rules:
                self._notices.tell("The variant was pinned under other rules. Only its values were put back.")
        imgui.same_line()
        if controls.icon(icons.ICON_FA_XMARK, f"{key} remove", "Unpin this variant"):
            self.pinned.remove(variant)

    def _table(self, baseline: Replay) -> None:
        replays = [baseline, *(each.replay for each in self.pinned)]
        with widgets.small_font():
            rows, alike = Rows(len(replays), controls.room(), widgets.em(1.3)), 0
            rows.names([(printable(each.name), each.color) for each in self.pinned])
            for name, figure in figures_of(each.metrics for each in replays if each).items():
                old, *texts = (
                    figure_text(figure, getattr(each.metrics, name, None), unit=False) if each else "…"
                    for each in replays
                )
                if set(texts) <= {old, "…"}:
                    alike += 1
                    continue
                cells = [
                    (text, theme.DIM if text == old else each.color)
                    for text, each in zip(texts, self.pinned, strict=True)
                ]
                rows.line((figure_title(figure), theme.TEXT), [(old, theme.TEXT), *cells])
                widgets.mark(f"variants {name}")
                widgets.tooltip(f"{figure_title(figure)}. {figure.help}.")
        if self.busy:
            widgets.note("Updating…", theme.AMBER)
        elif alike and any(each.replay for each in self.pinned):
            widgets.note(f"{alike} figures are the same in all." if alike > 1 else "One is the same in all.")


def _replay_again(variant: PinnedVariant, comparison: Comparison) -> None:
    if variant.trial:
        variant.trial.cancel()
    variant.baseline, variant.trial = comparison.baseline, None
    variant.replay, variant.problem, variant.path = None, "", ()
    if comparison.baseline:
        project, pool = comparison.project, comparison.pool.executor()
        changes = changes_between(project.document, variant.playable)[:_MOST_CHANGES_TOLD]
        variant.changes = ["Other rules"] * (variant.rules != comparison.base_rules)
        variant.changes += [change_text(project.document, each, brief=True) for each in changes]
        variant.trial = Trial(pool, project, comparison.take, variant.playable, rules=variant.rules)
