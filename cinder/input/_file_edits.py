"""Writes a bindings file by changing only the lines that differ in the one that is there."""

import collections
import contextlib
import difflib
import re
from collections.abc import Sequence

from cinder._errors import BadFileError
from cinder._files import PathLike, read_bytes
from cinder._text import Text
from cinder.input._controls import Binding, Control
from cinder.input._file import COMMENT, HEADER, LARGEST, Line, controls_in, read_lines

_KIND_AND_NAME = re.compile(r"\s*\S+\s+\S+\s*")


def file_for(controls: tuple[Control, ...], source: PathLike) -> bytes:
    """A file of these controls, with the comments and the layout of `source` if that can be read."""
    try:
        old = Text(read_bytes(source, LARGEST), source)
        lines = list(read_lines(old.text, source))
    except BadFileError:
        return _joined([HEADER, *(row for each in controls for row in _new_rows(each)), ""]).encode()
    if controls_in(lines) == controls:
        return old.encode(old.text)
    # The order of controls is that of their first lines, which an edit in place may upset.
    for regroups in (False, True):
        text = _edited(old.text.split("\n"), lines, controls, regroups=regroups)
        with contextlib.suppress(BadFileError):
            if controls_in(read_lines(text, source)) == controls:
                return old.encode(text)
    comments = (found[0] for found in map(COMMENT.search, old.text.split("\n")) if found)
    return old.encode(
        _joined([HEADER, *(row for each in controls for row in _new_rows(each)), *comments, ""])
    )


def _edited(rows: list[str], lines: list[Line], controls: tuple[Control, ...], *, regroups: bool) -> str:
    slots = [[row] for row in rows]  # what each old row becomes
    by_name: dict[str, list[Line]] = collections.defaultdict(list)
    for line in lines:
        by_name[line.control.name].append(line)
    for name in by_name.keys() - {each.name for each in controls}:
        for line in by_name.pop(name):
            slots[line.row] = []
    for control in controls:
        if control.name in by_name:
            _edit_control(slots, by_name[control.name], control)
    end = lines[-1].row if lines else len(rows) - 1 - (rows[-1] == "")
    if regroups:
        blocks = {name: _lifted(slots, rows, own, lines[0].row) for name, own in by_name.items()}
        slots[end] += (row for each in controls for row in blocks.get(each.name) or _new_rows(each))
    else:
        place = lines[0].row - 1 if lines else end
        for control in controls:
            if own := by_name.get(control.name):
                place = own[-1].row
            else:
                slots[place] += _new_rows(control)
    return _joined([row for slot in slots for row in slot])


def _edit_control(slots: list[list[str]], own: list[Line], control: Control) -> None:
    for line in own:
        if line.control.kind != control.kind:
            slots[line.row] = [re.sub(r"\S+", control.kind, slots[line.row][0], count=1)]
    lines = [line for line in own if line.binding] or own[:1]
    wanted: Sequence[Binding | None] = control.bindings or [None]
    had = [line.binding for line in lines]
    texts = [slots[line.row][0] for line in lines]
    for line in lines:
        slots[line.row] = []
    # A binding that has only moved keeps its line, comment and all.
    spare = [index for index, binding in enumerate(had) if binding in wanted]
    opcodes = difflib.SequenceMatcher(None, had, wanted, autojunk=False).get_opcodes()
    for tag, low, high, start, stop in opcodes:
        unused = [index for index in range(low, high) if had[index] not in wanted]
        for offset, binding in enumerate(wanted[start:stop]):
            moved = next((index for index in spare if had[index] == binding), None)
            if tag == "equal":
                row = texts[low + offset]
            elif moved is not None and had.count(binding) >= wanted.count(binding):
                row = texts[moved]
                spare.remove(moved)
            elif unused:
                row = _rebound(texts[unused.pop(0)], binding)
            else:
                row = _rebound(COMMENT.sub("", texts[0]).rstrip(), binding)
            slots[lines[max(min(low + offset, high - 1), 0)].row].append(row)


def _rebound(row: str, binding: Binding | None) -> str:
    """The row with another binding, and with its own indent, columns and comment."""
    code = COMMENT.sub("", row).rstrip()
    head = found[0] if (found := _KIND_AND_NAME.match(code)) else code
    head += "" if head[-1].isspace() else " "
    return (f"{head}{binding}" if binding else head.rstrip()) + row[len(code) :]


def _lifted(slots: list[list[str]], rows: list[str], own: list[Line], first: int) -> list[str]:
    """Takes out a control's rows, each with the comments and then the blank lines directly above it."""
    lifted = []
    for line in own:
        top = line.row
        while top and COMMENT.fullmatch(rows[top - 1].strip()):
            top -= 1
        while top > first and not rows[top - 1].strip():
            top -= 1
        for row in range(top, line.row + 1):
            lifted += slots[row]
            slots[row] = []
    return lifted


def _new_rows(control: Control) -> list[str]:
    head = f"{control.kind} {control.name}"
    return [f"{head} {binding}" for binding in control.bindings] or [head]


def _joined(rows: list[str]) -> str:
    return "\n".join(rows)
