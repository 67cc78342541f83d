"""The Sweep page: one figure, plotted against one setting. A click on the plot chooses a value."""

import contextlib
from typing import Any

import numpy as np
from imgui_bundle import ImVec2, imgui, imgui_ctx, implot

from cinder import CinderError
from cinder.physics import CharacterSettings
from cinder.project import Document, FieldInfo, Move, describe_fields, get_value
from cinder.takes import Metrics, Sweep
from cinder_panels import widgets
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.rule_fields import RuleField
from cinder_panels.state.rules import ProjectRules
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.takes import FIGURES, figure_text, figures_of
from cinder_panels.whatif.comparison import Comparison
from cinder_panels.widgets import fields, theme

_CHOICES = 13
_TOO_WIDE, _AROUND = 50, 3  # times its value: a mass may be up to 10,000 tonnes, which no one wants swept
_CHARACTER = [
    ("player", "character", each.name) for each in describe_fields(CharacterSettings) if each.slider
]
_OF_A_MOVE = [each for each in describe_fields(Move) if each.slider and each.name not in ("priority", "uses")]


class SweepPage:
    """Replays the take over a range of one setting while it is on show, and again when anything changes."""

    def __init__(
        self, doc: OpenDocument, rules: ProjectRules, window: WindowRequests, comparison: Comparison
    ) -> None:
        self._doc, self._rules = doc, rules
        self._window = window
        self.sweep: Sweep | None = None
        self._comparison = comparison
        self._question: object = None
        self._figure: str | None = None
        """The figure to plot, or None for whichever the setting moves most."""
        self._choose_first()

    def draw(self) -> None:
        """Draws the choice of figure, setting and range, and the plot."""
        if self._path[:2] == ("player", "moves") and all(
            each.id != self._path[2] for each in self._doc.current.player.moves
        ):
            self._choose_first()  # the move was renamed or removed
        if self._path[0] == "rules" and (rule := self._rule()) != self._rule_chosen:  # their code has changed
            if rule and rule.info.slider:
                self._choose(self._path)
            else:
                self._choose_first()
        results = self.sweep.results(wait=False) if self.sweep else {}
        figures = figures_of(results.values())
        figure = self._figure or _most_moved(results)
        self._controls(figure, list(figures))
        comparison = self._comparison
        others = tuple(each for each in comparison.changes if each.path != self._path)
        question = (comparison.project, self._path, self._span, others, comparison.rules)
        if question != self._question and not imgui.is_any_item_active():
            self._question = question
            self._begin()
        if self.sweep:
            self._window.animating |= self.sweep.progress < 1
            self._status(self.sweep)
            self._plot({x: getattr(each, figure, None) for x, each in results.items()}, figures.get(figure))

    def close(self) -> None:
        """Cancels the replays that are still to run."""
        if self.sweep:
            self.sweep.cancel()

    def _settings(self) -> dict[KeyPath, str]:
        """Returns what can be swept: the settings of rules, moves and the character, and any changed."""
        found: dict[KeyPath, str] = {
            ("rules", name): f"{fields.title(name)} (rules)"
            for name, each in self._rules.fields.items()
            if each.info.slider
        }
        for change in (each for each in self._comparison.changes if each.path[0] != "rules"):
            *parents, name = change.path
            if isinstance(change.value, float) and isinstance(name, str) and change.path not in _CHARACTER:
                with contextlib.suppress(CinderError):  # an undo in this very frame may have taken it away
                    if fields.field_info(self._doc, change.path).slider:
                        found[change.path] = f"{fields.title(name)} ({'.'.join(map(str, parents[-2:]))})"
        for move in self._doc.current.player.moves:
            own = (each for each in _OF_A_MOVE if getattr(move, each.name) not in (each.default, None))
            found |= {
                ("player", "moves", move.id, each.name): fields.title(f"{move.id} {each.name}")
                for each in own
            }
        return found | {path: fields.title(path[-1]) for path in _CHARACTER}

    def _title(self) -> str:
        """Returns the chosen setting's name in words."""
        move = self._path[2] if self._path[:2] == ("player", "moves") else ""
        return fields.title(f"{move} {self._field.name}".strip())

    def _rule(self) -> RuleField | None:
        """Returns the chosen setting, if it is one of the rules'."""
        return self._rules.fields.get(str(self._path[1])) if self._path[0] == "rules" else None

    def _value_in(self, document: Document) -> Any:
        rule = self._rule()
        if rule is None:
            return get_value(document, self._path)
        value = document.rules.get(rule.info.name)
        return value if isinstance(value, int | float) else rule.info.default

    def _choose_first(self) -> None:
        settings, changes = self._settings(), self._comparison.changes
        changed = [path for path in settings if any(each.path == path for each in changes)]
        of_rules = [path for path in settings if path[0] == "rules"]
        self._choose(next(iter(changed or of_rules), ("player", "character", "braking")))

    def _choose(self, path: KeyPath) -> None:
        self._path: KeyPath = path
        self._rule_chosen: RuleField | None = self._rule()
        self._field = self._rule_chosen.info if self._rule_chosen else fields.field_info(self._doc, path)
        assert self._field.slider
        low, high = self._range = self._field.slider
        value = self._value_in(self._doc.current) or 0
        if path not in _CHARACTER and 0 < _TOO_WIDE * abs(value) < high - low:
            self._range = (max(low, value - _AROUND * abs(value)), min(high, value + _AROUND * abs(value)))
        self._span, self._figure = self._range, None

    def _controls(self, figure: str, names: list[str]) -> None:
        gap = imgui.get_style().item_spacing.x
        half = (imgui.get_content_region_avail().x - gap) / 2
        chosen = widgets.choice("sweep figure", figure, {name: fields.title(name) for name in names}, half)
        widgets.tooltip("The figure to plot.")
        self._figure = chosen if chosen != figure else self._figure
        imgui.same_line()
        with widgets.dropdown("sweep setting", f"by {self._title().lower()}", half) as is_open:
            for path, text in self._settings().items() if is_open else ():
                if widgets.option(text, f"sweep {fields.mark_name(path)}", path == self._path):
                    self._choose(path)
        widgets.tooltip("The setting to plot it against. Change any other to find it here too.")
        field, span = self._field, list(self._span)
        assert field.limits
        form = fields.number_format(*self._range, field.unit, False)
        for end, word in enumerate(("from", "to")):
            if end:
                imgui.same_line()
            moved = widgets.slider(f"sweep {word}", span[end], self._range, f"{word} {form}", half, lit=False)
            span[end] = span[end] if moved is None else min(max(moved, field.limits[0]), field.limits[1])
        self._span = (span[0], span[1])

    def _begin(self) -> None:
        self.close()
        comparison = self._comparison
        choices = [widgets.typed(each) for each in np.linspace(min(self._span), max(self._span), _CHOICES)]
        if rule := self._rule():  # a value that the rules refuse would be passed over, and plot the default
            allowed = map(rule.clamped, choices)
            choices = [each for each in allowed if not self._rules.objection(rule.info.name, each)]
        self.sweep = Sweep(
            comparison.pool,
            comparison.project,
            comparison.take,
            self._path,
            choices,
            comparison.document,
            rules=comparison.rules,
        )

    def _status(self, sweep: Sweep) -> None:
        if sweep.progress < 1:
            with widgets.colors(plot_histogram=theme.faded(theme.GHOST, 0.45)), widgets.small_font():
                imgui.progress_bar(sweep.progress, (-1, widgets.em()), "")
            widgets.mark("sweep progress")
            return
        with widgets.small_font():
            text = (
                f"{len(sweep.problems)} values could not be replayed"
                if sweep.problems
                else "Click the plot to try a value"
            )
            widgets.colored(text, theme.AMBER if sweep.problems else theme.DIM)
        if sweep.problems:
            widgets.tooltip(next(iter(sweep.problems.values())))

    def _plot(self, points: dict[float, float | None], figure: FieldInfo | None) -> None:
        known = {x: y for x, y in points.items() if y is not None}
        xs, ys = np.array(list(known), float), np.array(list(known.values()), float)
        low, high = min(self._span), max(self._span)
        least, most = (ys.min(), ys.max()) if known else (0, 1)
        margin, lift = (high - low) * 0.05 or 0.1, (most - least) * 0.15 or abs(most) * 0.1 or 1
        size = ImVec2(-1, max(imgui.get_content_region_avail().y, widgets.em(6)))
        limits = (low - margin, high + margin), (least - lift, most + lift)
        pointed = None
        with widgets.small_font(), widgets.plot("sweep", size, *limits, axes=True) as shown:
            if not shown:
                return
            widgets.curve(xs, ys, theme.GHOST, fill=0.12)
            canvas = implot.get_plot_draw_list()
            for x, y in known.items():
                canvas.add_circle_filled(
                    implot.plot_to_pixels(x, y), widgets.em(0.22), theme.packed(theme.GHOST)
                )
            corner, far = implot.get_plot_pos(), implot.get_plot_pos() + implot.get_plot_size()
            widgets.marks["sweep plot"] = (corner.x, corner.y, far.x, far.y)
            if imgui.is_window_hovered() and imgui.is_mouse_hovering_rect(corner, far):
                pointed = min(max(float(f"{implot.pixels_to_plot(imgui.get_mouse_pos()).x:.3g}"), low), high)
            self._lines(pointed, corner, far)
        if pointed is not None:
            about = (
                f", about {figure_text(figure, float(np.interp(pointed, xs, ys)))}"
                if known and figure
                else ""
            )
            with imgui_ctx.begin_tooltip():
                imgui.text_unformatted(f"At {pointed:g}{fields.spaced(self._field.unit)}{about}")
            if imgui.is_mouse_clicked(imgui.MouseButton_.left):
                self._try(pointed)

    def _try(self, value: float) -> None:
        label = self._title()
        if rule := self._rule():
            self._rules.edit(rule.info.name, rule.clamped(value), label)
        else:
            self._doc.edit(self._path, value, label)

    def _lines(self, pointed: float | None, corner: ImVec2, far: ImVec2) -> None:
        """Draws upright lines at the baseline's value, the ghost's, and the pointer."""
        lines = [] if pointed is None else [(pointed, theme.DIM)]
        for document, color in (
            (self._comparison.document, theme.GHOST),
            (self._comparison.project.document, theme.TEXT),
        ):
            with contextlib.suppress(CinderError):  # the setting may be of something new, or gone
                lines.append((self._value_in(document), color))
        for value, color in lines:
            if corner.x <= (x := round(implot.plot_to_pixels(value or 0, 0).x)) <= far.x:
                implot.get_plot_draw_list().add_line((x, corner.y), (x, far.y), theme.packed(color))


def _most_moved(results: dict[float, Metrics]) -> str:
    """Returns the figure that the sweep changes most. Counts come last, since any change alters those."""
    figures = figures_of(results.values())

    def movement(name: str) -> float:
        values = [value for each in results.values() if (value := getattr(each, name, None)) is not None]
        spread = (max(values) - min(values)) / (max(map(abs, values)) or 1) if values else 0
        is_added = name not in FIGURES and not name.endswith(("_count", "_hits"))
        is_measure = is_added or (figures[name].unit in ("m", "s", "m/s") and name != "foot_slide")
        return round(spread, 1) * (1 if is_measure else 0.01)

    return max(figures, key=movement)
