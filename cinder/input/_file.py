"""The bindings file: a header, then one binding a line."""

import io
import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import PathLike, file_error
from cinder._schema import from_plain
from cinder._text import read_text
from cinder.input._codes import Device, canonical_code, code_name, device_named, is_code
from cinder.input._controls import Binding, Control

_MAGIC = "cinder-input"
_VERSION = 1
HEADER = f"{_MAGIC} {_VERSION}"
LARGEST = 16 << 20
_MOST_WORDS = 16  # a sound line has nine at most, so the fault in a longer one lies among these
_OPTIONS = ("scale", "dead_zone", "radial")
_KINDS = ("action", "axis")
COMMENT = re.compile(r"#.*|//.*|^\s*;.*")
# Editors and chat programs slip in zero-width marks, and typographic dashes for a minus sign.
_TIDY = str.maketrans(
    dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060", "")
    | dict.fromkeys("\u2212\u2011\u2013", "-")
    | {"=": " "}
)


class Line(Struct, frozen=True):
    """A line that says something: it names a control and, unless that has none, one of its bindings."""

    row: int
    control: Control
    binding: Binding | None


def read_controls(path: PathLike) -> tuple[Control, ...]:
    return controls_in(read_lines(read_text(path, LARGEST), path))


def controls_in(lines: Iterable[Line]) -> tuple[Control, ...]:
    controls: dict[Control, list[Binding]] = {}
    for line in lines:
        controls.setdefault(line.control, []).extend(filter(None, [line.binding]))
    return tuple(Control(each.name, each.kind, tuple(bindings)) for each, bindings in controls.items())


def read_lines(text: str, path: PathLike) -> Iterator[Line]:
    rows = enumerate(io.StringIO(text.translate(_TIDY)))
    lines = ((row, words) for row, line in rows if (words := COMMENT.sub("", line).split(None, _MOST_WORDS)))
    controls: dict[str, Control] = {}
    has_header = False
    for row, words in lines:
        try:
            if not has_header:
                _check_header(words)
                has_header = True
                continue
            control = _control(words)
            first = controls.setdefault(control.name, control)
            if first.kind != control.kind:
                raise BadValueError(f"{quoted(first.name)} is an {first.kind} further up; it cannot be both.")
            yield Line(row, first, _binding(words[2:]) if len(words) > 2 else None)
        except BadValueError as error:
            raise file_error(path, f"line {row + 1}: {error}") from None
    if not has_header:
        raise file_error(path, f'it is empty. A bindings file begins with "{HEADER}".')


def _check_header(words: list[str]) -> None:
    version = re.fullmatch(rf"{_MAGIC} v?([0-9]{{1,9}}(?:\.[0-9]{{1,9}})?)( .*)?", " ".join(words).lower())
    if version and float(version[1]) > _VERSION:
        raise BadValueError(
            f"this is {_MAGIC} {version[1]}, from a newer Cinder; this one reads {_MAGIC} {_VERSION}. "
            "Upgrade Cinder to open it."
        )
    if not version or version[2] or float(version[1]) != _VERSION:
        raise BadValueError(f'a bindings file begins with "{_MAGIC} {_VERSION}"; make that its first line.')


def _control(words: list[str]) -> Control:
    kind = words[0].lower()
    if kind not in _KINDS:
        raise BadValueError(f"a line cannot begin with {quoted(words[0][:100])}. {suggest(kind, _KINDS)}")
    # In "action key Space", it is the name that is missing and not the device that is wrong.
    name_left_out = len(words) == 3 and words[1].lower() in list(Device)
    if len(words) == 1 or name_left_out:
        raise BadValueError(f'give the {kind} a name, as in "action jump key Space".')
    return Control(words[1].lower(), "action" if kind == "action" else "axis")


def _binding(words: list[str]) -> Binding:
    device = device_named(words[0].lower())
    if len(words) == 1:
        example = code_name(device, 4 if device is Device.KEY else 1)
        raise BadValueError(f'say which {device}, as in "{device} {example}".')
    if len(words) > 2 and is_code(device, joined := words[1] + words[2]):
        raise BadValueError(f"write {quoted(canonical_code(device, joined))} as one word.")
    values: dict[str, object] = {"device": device, "code": canonical_code(device, words[1])}
    rest = iter(words[2:])
    for word in rest:
        option = word.lower()
        if option not in _OPTIONS:
            raise BadValueError(f"there is no option {quoted(word)}. {_instead_of(word)}")
        if option in values:
            raise BadValueError(f"{option} is given twice; remove one.")
        values[option] = True if option == "radial" else _number(option, next(rest, ""))
    return from_plain(values, Binding)


def _instead_of(word: str) -> str:
    if word.lower() in list(Device):
        return "Give each binding a line of its own."
    if re.fullmatch(r"[-+]?[0-9.]+", word):
        return f'Did you mean "scale {word}"?'
    return suggest(word, _OPTIONS)


def _number(option: str, text: str) -> float:
    if re.fullmatch(r"[-+]?[0-9]*,[0-9]+", text):
        raise BadValueError(f"{option} {text} has a comma. Did you mean {quoted(text.replace(',', '.'))}?")
    try:
        return float(text)
    except ValueError:
        raise BadValueError(f"{option} needs a number such as 0.5, not {quoted(text)}.") from None
