"""The Sweep page: one figure, plotted against one setting or two. A click on the plot tries those values."""

import numpy as np
from imgui_bundle import imgui

from cinder import BadValueError
from cinder.project import Document, set_value
from cinder.takes import GridSweep, Metrics
from cinder_panels import widgets
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.rules import ProjectRules
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.takes import FIGURES, MIX_FIGURES, figures_of
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.whatif.plots import Axis, draw_curve, draw_heat_map
from cinder_panels.whatif.settings import find_setting, offered_settings
from cinder_panels.widgets import controls, fields, theme

_CHOICES = {1: 13, 2: 7}  # along each axis, by the number of axes


class SweepPage:
    """Replays the take over the settings' ranges while it is on show, and again when anything changes."""

    def __init__(
        self, doc: OpenDocument, rules: ProjectRules, window: WindowRequests, comparison: Comparison
    ) -> None:
        self._doc, self._rules = doc, rules
        self._window = window
        self.sweep: GridSweep | None = None
        self._comparison = comparison
        self._question: object = None
        self._figure: str | None = None
        """The figure to plot, or None for whichever the settings move most."""
        self._axes: list[Axis] = []
        self._follow_settings()

    @property
    def busy(self) -> bool:
        """Whether replays are running, or are about to."""
        return self.sweep is None or self.sweep.progress < 1

    def draw(self) -> None:
        """Draws the choice of figure, settings and ranges, and the plot."""
        self._follow_settings()
        results = self.sweep.results(wait=False) if self.sweep else {}
        figures = figures_of(results.values())
        figure = self._figure or _most_moved(results)
        self._figure_row(figure, list(figures))
        for index in range(len(self._axes)):
            self._axis_row(index)
        comparison, axes = self._comparison, self._axes
        spans = {each.setting.path: each.span for each in axes}
        others = tuple(each for each in comparison.changes if each.path not in spans)
        is_quick = self._figure not in MIX_FIGURES
        question = (comparison.project, list(spans.items()), others, comparison.rules, is_quick)
        if question != self._question:
            self.close()
            self._question, self.sweep, results = question, None, {}
        if self.sweep is None and not imgui.is_any_item_active():
            self._begin(is_quick=is_quick)
        self._window.animating |= self.busy
        self._status()
        points = {values: getattr(each, figure, None) for values, each in results.items()}
        if len(axes) == 1:
            clicked = draw_curve(comparison, axes[0], points, figures.get(figure))
        else:
            clicked = draw_heat_map(comparison, axes[0], axes[1], points, figures.get(figure))
        if clicked:
            self._try(clicked)

    def close(self) -> None:
        """Cancels the replays that are still to run."""
        if self.sweep:
            self.sweep.cancel()

    def _offered(self) -> dict[KeyPath, str]:
        return offered_settings(self._doc, self._rules, self._comparison.changes)

    def _axis(self, path: KeyPath) -> list[Axis]:
        """Returns an axis for a setting, or none if it is gone or has no range."""
        setting = find_setting(self._doc, self._rules, path)
        if not (setting and setting.field.slider):
            return []
        reach = setting.usual_range(self._doc.current)
        return [Axis(setting, reach, reach)]

    def _first_unused(self) -> list[Axis]:
        """Returns an axis for a setting that was changed, or else for one that is likely to be wanted."""
        offered, used = self._offered(), [each.setting.path for each in self._axes]
        changed = [path for path in offered if any(each.path == path for each in self._comparison.changes)]
        of_rules = [path for path in offered if path[0] == "rules"]
        usual = [("player", "character", name) for name in ("braking", "run_speed")]
        axes = (self._axis(path) for path in (*changed, *of_rules, *usual) if path not in used)
        return next(filter(None, axes))

    def _follow_settings(self) -> None:
        """A move may be renamed or removed, and the rules' code may change."""
        axes, self._axes = self._axes, []
        for axis in axes:
            path = axis.setting.path
            is_same = find_setting(self._doc, self._rules, path) == axis.setting
            self._axes += [axis] if is_same else self._axis(path)
        if not self._axes:
            self._axes, self._figure = self._first_unused(), None

    def _figure_row(self, figure: str, names: list[str]) -> None:
        button = widgets.em(6.4)
        width = controls.room() - button - imgui.get_style().item_spacing.x
        chosen = widgets.choice("sweep figure", figure, {name: fields.title(name) for name in names}, width)
        widgets.tooltip("The figure to plot.")
        self._figure = chosen if chosen != figure else self._figure
        imgui.same_line()
        is_grid, tip = len(self._axes) > 1, "Sweep two settings at once, as a heat map"
        if widgets.button("Two settings", "sweep two", on=is_grid, width=button, tip=tip):
            self._axes = self._axes[:1] if is_grid else self._axes + self._first_unused()

    def _axis_row(self, index: int) -> None:
        axis, name, quarter = self._axes[index], ("sweep", "sweep up")[index], controls.room() * 0.25
        word = ("across", "up")[index] if len(self._axes) > 1 else "by"
        text = f"{word}: {axis.setting.title}"
        with widgets.dropdown(f"{name} setting", text, 2 * quarter - 4) as is_open:
            others = [each.setting.path for each in self._axes if each is not axis]
            for path, label in self._offered().items() if is_open else ():
                if path not in others and widgets.option(
                    label, f"{name} {fields.mark_name(path)}", path == axis.setting.path
                ):
                    self._axes[index : index + 1], self._figure = self._axis(path) or [axis], None
        widgets.tooltip("The setting to plot it against. Change any other to find it here too.")
        span, form = list(axis.span), fields.number_format(*axis.reach, "", False)
        for end, word in enumerate(("from", "to")):
            imgui.same_line(spacing=2)
            moved = widgets.slider(
                f"{name} {word}", span[end], axis.reach, f"{word} {form}", quarter, lit=False
            )
            span[end] = span[end] if moved is None else axis.setting.within_limits(moved)
        axis.span = (span[0], span[1])

    def _begin(self, *, is_quick: bool) -> None:
        comparison = self._comparison
        for axis in self._axes:
            low, high = sorted(axis.span)
            steps = np.linspace(low, high, _CHOICES[len(self._axes)])
            # A heat map's values are its labels, so they are kept short.
            places = 1 - int(np.floor(np.log10((high - low) / 3 or 1))) if len(self._axes) > 1 else 9
            choices = [widgets.typed(axis.setting.within_limits(round(each, places))) for each in steps]
            if rule := axis.setting.rule:  # the rules pass over a value that they refuse, and use the default
                allowed = map(rule.clamped, choices)
                choices = [each for each in allowed if not self._rules.objection(rule.info.name, each)]
            axis.choices = list(dict.fromkeys(choices))
        self.sweep = GridSweep(
            comparison.pool.executor("batch"),
            comparison.project,
            comparison.take,
            {axis.setting.path: axis.choices for axis in self._axes},
            comparison.document,
            rules=comparison.rules,
            quick=is_quick,
        )

    def _status(self) -> None:
        with widgets.small_font():
            if self.sweep is None or self.busy:
                with widgets.colors(plot_histogram=theme.faded(theme.GHOST, 0.45)):
                    imgui.progress_bar(self.sweep.progress if self.sweep else 0, (-1, widgets.em()), "")
                widgets.mark("sweep progress")
            elif problems := self.sweep.problems:
                widgets.colored(f"{len(problems)} values could not be replayed", theme.AMBER)
                widgets.tooltip(next(iter(problems.values())))
            else:
                is_grid = len(self._axes) > 1
                widgets.colored(
                    "Click a cell to try it" if is_grid else "Click the plot to try a value", theme.DIM
                )

    def _try(self, values: tuple[float, ...]) -> None:
        settings = [axis.setting for axis in self._axes]

        def changed() -> Document:
            document = self._doc.current
            for setting, wanted in zip(settings, values, strict=True):
                value = setting.rule.clamped(wanted) if setting.rule else wanted
                if setting.rule and (why := self._rules.objection(setting.field.name, value)):
                    raise BadValueError(why)
                document = set_value(document, setting.path, value)
            return document

        self._doc.try_edit(" and ".join(each.title for each in settings), changed)


def _most_moved(results: dict[tuple[float, ...], Metrics]) -> str:
    """Returns the figure that the sweep changes most. Counts come last, since any change alters those."""
    figures = figures_of(results.values())

    def movement(name: str) -> float:
        values = [value for each in results.values() if (value := getattr(each, name, None)) is not None]
        spread = (max(values) - min(values)) / (max(map(abs, values)) or 1) if values else 0
        is_added = name not in FIGURES and not name.endswith(("_count", "_hits"))
        is_measure = is_added or (figures[name].unit in ("m", "s", "m/s") and not name.startswith("foot_"))
        return round(spread, 1) * (1 if is_measure else 0.01)

    return max(figures, key=movement)
