"""Finds the manual's pages, and reads as much of Markdown as they use."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from cinder import CinderError

_INSTALLED = Path(__file__).parent / "docs"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[3] / "docs"
HOME = "sandbox.md"

_INLINE = re.compile(r"`([^`]+)`|\*\*(.+?)\*\*|!?\[([^\]]*)\]\(([^)]+)\)|(?<![\w*])\*([^*\s][^*]*)\*")
_ITEM = re.compile(r"(-|\d+\.) +")


@dataclass(frozen=True)
class Span:
    """A stretch of text in one style."""

    text: str
    style: Literal["plain", "code", "strong"] = "plain"
    link: str = ""
    """Where it leads, such as "takes.md#what-if"."""


@dataclass
class Block:
    """A heading, a paragraph, an item of a list, a piece of code, or a row of a table."""

    kind: Literal["heading", "paragraph", "item", "code", "row"]
    text: str
    marker: str = ""
    """A heading's # signs, or an item's bullet or number."""

    @property
    def cells(self) -> list[str]:
        """A row's cells."""
        return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", self.text)[1:-1]]

    @property
    def anchor(self) -> str:
        """The name by which a link refers to a heading."""
        return re.sub(r"[^\w\- ]", "", self.text.lower()).replace(" ", "-")


def page_names() -> list[str]:
    """Returns the file name of each page, with the tutorial and the sandbox's page first."""
    names = sorted(file.name for file in FOLDER.glob("*.md"))
    return sorted(names, key=lambda name: (name != "tutorial.md", name != HOME))


def read_page(name: str) -> list[Block]:
    """Returns the blocks of the page with that file name."""
    try:
        return blocks_of((FOLDER / name).read_text("utf-8", "replace"))
    except OSError as error:
        raise CinderError(
            f"{FOLDER / name} cannot be read ({error.strerror}). Install Cinder again."
        ) from error


def place_of(panel: str | None) -> str:
    """Returns the link to what the manual says of a panel, which its row in the table of panels gives."""
    for block in read_page(HOME):
        if block.kind == "row" and len(cells := block.cells) == 2 and panel in cells[0].split(", "):
            link = next((span.link for span in spans_of(cells[1]) if span.link), "#panels")
            return HOME + link if link.startswith("#") else link
    return HOME


def blocks_of(markdown: str) -> list[Block]:
    """Returns a page's blocks, in order."""
    blocks: list[Block] = []
    in_code = is_open = False
    for line in markdown.splitlines():
        bare, was_open, is_open = line.strip(), is_open, False
        if bare.startswith("```"):
            in_code = not in_code
            blocks += [Block("code", "")] * in_code
        elif in_code:
            blocks[-1].text += line + "\n"
        elif heading := re.match(r"(#+) +(.*)", line):
            blocks.append(Block("heading", heading[2], heading[1]))
        elif bare.startswith("|"):
            blocks += [Block("row", bare)] * bool(bare.strip("|-: "))
        elif bare:
            if item := _ITEM.match(bare):
                blocks.append(Block("item", bare[item.end() :], item[1].replace("-", "•")))
            elif was_open:
                blocks[-1].text += " " + bare
            else:
                blocks.append(Block("paragraph", bare))
            is_open = True
        elif blocks and blocks[-1].kind == "row":
            blocks.append(Block("paragraph", ""))  # it ends the table
    return blocks


def spans_of(text: str) -> list[Span]:
    """Returns a block's or a cell's text, cut where its style changes."""
    spans, done = [], 0
    for found in _INLINE.finditer(text):
        code, strong, words, link, stressed = found.groups()
        spans.append(Span(text[done : found.start()]))
        if link:
            spans.append(
                Span(words.replace("`", ""), link=link if re.fullmatch(r"([\w-]+\.md)?(#.*)?", link) else "")
            )
        else:
            spans.append(
                Span(code, "code") if code else Span((strong or stressed).replace("`", ""), "strong")
            )
        done = found.end()
    return [span for span in (*spans, Span(text[done:])) if span.text]
