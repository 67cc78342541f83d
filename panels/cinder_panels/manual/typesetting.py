"""Works out where each word of a page goes, for a given width."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from imgui_bundle import ImVec4, imgui

from cinder_panels import widgets
from cinder_panels.manual.pages import Block, Span, spans_of
from cinder_panels.widgets import theme

_COLORS = {"plain": theme.rgb("#cfd1d6"), "strong": theme.rgb("#ffffff"), "code": theme.AMBER}
_HEADING_SCALES = {"#": 1.7, "##": 1.35}
_LINE = 1.4  # ems


@dataclass
class Run:
    """Words that lie on one line in one style. Lengths are in pixels from the page's corner."""

    text: str
    x: float
    y: float
    width: float
    color: ImVec4
    scale: float = 1
    link: str = ""


class SetPage:
    """A page as runs of text and shaded boxes, with the height of each heading."""

    def __init__(self, blocks: Sequence[Block], width: float) -> None:
        self.runs: list[Run] = []
        self.boxes: list[tuple[float, float, ImVec4]] = []
        """The top, bottom and colour of each box, which is as wide as the page."""
        self.anchors: dict[str, float] = {}
        self.width, self.height, self._em = width, 0.0, widgets.em()
        for is_table, group in itertools.groupby(blocks, lambda block: block.kind == "row"):
            if is_table:
                self._add_table([block.cells for block in group])
            else:
                for block in group:
                    self._add(block)

    def _add(self, block: Block) -> None:
        em, y = self._em, self.height
        if block.kind == "heading":
            y, scale = y + 0.8 * em * bool(y), _HEADING_SCALES.get(block.marker, 1.12)
            self.anchors.setdefault(block.anchor, y)
            self.runs.append(Run(block.text.replace("`", ""), 0, y, 0, theme.EMBER, scale))
            y += scale * em * 1.2
        elif block.kind == "code":
            y += em / 2
            for line in block.text.splitlines():
                y = self._flow([Span(line, "code")], em / 2, self.width - em / 2, y)
            y += em / 4
            self.boxes.append((self.height, y, theme.WELL))
        elif block.kind == "item":
            self.runs.append(Run(block.marker, em / 4, y, 0, theme.DIM))
            y = self._flow(spans_of(block.text), 1.6 * em, self.width, y) - em / 3
        elif block.text:
            y = self._flow(spans_of(block.text), 0, self.width, y)
        self.height = y + 0.6 * em

    def _add_table(self, table: Sequence[Sequence[str]]) -> None:
        em, rows = self._em, [[spans_of(cell) for cell in row] for row in table]
        natural = [
            max(imgui.calc_text_size("".join(span.text for span in cell)).x for cell in column) + 1.2 * em
            for column in itertools.zip_longest(*rows, fillvalue=[])
        ]
        # Narrow columns get all that they need, and the wide ones share the rest.
        widths, left = list(natural), self.width
        for rank, column in enumerate(sorted(range(len(natural)), key=natural.__getitem__)):
            share = left / (len(natural) - rank) * (1 if rank == len(natural) - 1 else 0.75)
            widths[column] = left if rank == len(natural) - 1 else min(natural[column], share)
            left -= widths[column]
        edges = [0.0, *itertools.accumulate(widths)]
        for index, row in enumerate(rows):
            top = self.height
            self.height = max(
                self._flow(cell, start + em / 2, stop - em / 2, top + em / 3)
                for cell, start, stop in zip(row or [[]], edges, edges[1:], strict=False)
            )
            if index % 2 == 0:
                self.boxes.append((top, self.height, theme.WELL if index else theme.FIELD))

    def _flow(self, spans: Sequence[Span], left: float, right: float, y: float) -> float:
        """Adds text wrapped between two margins, and returns the height at which the next line goes."""
        x = left
        for span in spans:
            run = None
            for word in re.findall(r"\s*[^\s.]+\.?\s*|[\s.]+", span.text):
                if x > left and x + imgui.calc_text_size(word.rstrip()).x > right and word.strip(" .,;:)"):
                    x, y, run, word = left, y + _LINE * self._em, None, word.lstrip()
                if run is None:
                    run = Run("", x, y, 0, theme.BLUE if span.link else _COLORS[span.style], link=span.link)
                    self.runs.append(run)
                run.text += word
                run.width = imgui.calc_text_size(run.text).x
                x = run.x + run.width
        return y + _LINE * self._em
