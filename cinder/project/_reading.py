"""Reads the text of project.toml, forgiving common slips of typing and explaining the rest."""

import contextlib
import re
import tomllib
from typing import Any

from cinder._errors import BadValueError, printable, quoted
from cinder.project._checks import from_table
from cinder.project._document import Document
from cinder.project._prefab_reading import expanded

BINDINGS_FILE = "bindings.txt"
VERSION_KEY = "cinder_project"
VERSION = 1


_OPENING, _CLOSING = '"“”„', '"“”'
_TOKEN = re.compile(
    rf"""(?P<kept>\#[^\n]*|\"\"\"(?:\\.|[^\\])*?(?:\"{{3,5}}|\\?\Z)|\'\'\'.*?\'{{3,5}})
    | (?P<text>"(?:\\[^\n]|[^"\\\n])*"|'[^'\n]*')
    | (?P<unclosed>"[^"\n]*+"[^\n]*)
    | (?P<curly>[{_OPENING}][^{_OPENING}\n]*[{_CLOSING}])
    | (?P<word>[\w+.\-\u2212\u2013]+)
    | (?P<other>[^ \t\n])""",
    re.VERBOSE | re.DOTALL,
)
# tomllib takes a time that grows with the square of a key's parts.
_ENDLESS_KEY = re.compile(
    r"""[\n{,][ \t\[]*+(?:(?:[\w-]++|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){200}"""
)
_TOO_DEEP = "its keys, lists or tables are nested hundreds deep, which is over the limit; flatten them."
_PATH_KEYS = ("model", "path", "clips")
UNSEEN = "\ufeff\u200b\u200e\u200f\u2060"
_CURES = {
    r"=\s*-?\d+,\d+\s*(#|$)": "A decimal takes a point, not a comma.",
    r"=\s*-?[\d.]+\s*[^\W\d_e]": "A number takes no unit: they are metres, seconds and kilograms.",
    r"=\s*#": "Put a colour in quotes, or # begins a comment.",
    r"=\s*(?!true\b|false\b)[^\W\d]": "Put text in quotes.",
    r'=\s*"[^"]*\\': r"In double quotes, a backslash is written \\.",
    r"^\s*[\w.]+\s*:": "A key is followed by =, not by a colon.",
    r"^\s*(//|;)": "A comment begins with #.",
    r"^(<<<<<<<|=======|>>>>>>>)": "Finish the merge that left this mark.",
}


def parse(text: str) -> Document:
    table = read_table(text)
    version = table.pop(VERSION_KEY, None)
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise BadValueError(
            f"a Cinder project begins with `{VERSION_KEY} = {VERSION}`, just so; add or mend that line."
        )
    if version > VERSION:
        raise BadValueError(f"this is version {version}, from a newer Cinder. Upgrade Cinder to open it.")
    if "bindings" in table:
        raise BadValueError(f"bindings: these belong in {BINDINGS_FILE}; move them there.")
    return from_table(expanded(table))


def read_table(text: str) -> dict[str, Any]:
    if "\\" not in text:
        with contextlib.suppress(ValueError, RecursionError):
            return _loads(text)
    try:
        return _loads(as_meant(text))
    except RecursionError:
        raise BadValueError(_TOO_DEEP) from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1][:120] if place else ""
        cure = next((f" {cure}" for pattern, cure in _CURES.items() if re.search(pattern, line)), "")
        shown = quoted(line) if line else "it"
        raise BadValueError(f"this is not valid TOML: {printable(error)}. Mend {shown}.{cure}") from None


def _loads(text: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search("\n" + text):
        raise RecursionError
    return tomllib.loads(text)


def as_meant(text: str) -> str:
    r"""Mends what can mean only one thing, and keeps every line where it is.

    Word processors and web pages leave curly quotes, odd spaces and long minus signs. And a path typed as
    "assets\new\hero.glb" means separators, though TOML would read escapes.
    """
    key = last = ""

    def mended(token: re.Match[str]) -> str:
        nonlocal key, last
        found, kind = token[0], token.lastgroup
        if kind in ("kept", "unclosed"):
            return found
        if kind == "other":
            key = last.rpartition(".")[2] if found == "=" else key
            return "" if found in UNSEEN else " " if found.isspace() else found
        if kind == "word":
            last = found
            return _plain_word(found)
        quote, last = "'" if found[0] == "'" else '"', found[1:-1]
        if key not in _PATH_KEYS:
            return quote + last + quote
        return quote + re.sub(r'\\\\|\\(?!u[0-9a-fA-F]{4}|")', "/", last) + quote

    return _TOKEN.sub(mended, text)


def _plain_word(word: str) -> str:
    if word.casefold() in ("true", "false"):
        return word.casefold()
    number = re.fullmatch(r"([-+\u2212\u2013]?)(?=\.?[0-9])([0-9]*)(\.?)([0-9]*)", word)
    if not number:
        return word
    sign, whole, point, fraction = number.groups()
    return ("-" if sign.strip("+") else "") + (whole or "0") + point + (fraction or "0" * len(point))
