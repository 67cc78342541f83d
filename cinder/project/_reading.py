"""Reads the text of project.toml, however it was typed."""

import re
import tomllib

from cinder._errors import BadValueError, printable, quoted
from cinder.project._checks import from_table
from cinder.project._document import Document

BINDINGS_FILE = "bindings.txt"
VERSION_KEY = "cinder_project"
VERSION = 1


def parse(text: str) -> Document:
    try:
        table = tomllib.loads(_with_literal_paths(text))
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = quoted(text.split("\n")[int(place[1]) - 1][:120]) if place else "it"
        raise BadValueError(f"this is not valid TOML: {printable(error)}. Mend {line}.") from None
    version = table.pop(VERSION_KEY, None)
    if isinstance(version, bool) or not isinstance(version, int | float) or not version >= 1:
        raise BadValueError(
            f"a Cinder project begins with `{VERSION_KEY} = {VERSION}`, just so; add or mend that line."
        )
    if version > VERSION:
        raise BadValueError(f"this is version {version}, from a newer Cinder. Upgrade Cinder to open it.")
    if "bindings" in table:
        raise BadValueError(f"bindings: these belong in {BINDINGS_FILE}; move them there.")
    return from_table(table)


def _with_literal_paths(text: str) -> str:
    r"""A path typed as "assets\new\hero.glb" means separators, though TOML would read escapes."""

    def with_slashes(found: re.Match[str]) -> str:
        return found[1] + re.sub(r"\\\\|\\(?!u[0-9a-fA-F]{4})", "/", found[2])

    text = re.sub(r'(^\s*clips\s*=\s*\[)((?:\s*"[^"\n]*"\s*,?)+)', with_slashes, text, flags=re.MULTILINE)
    return re.sub(
        r'(\b(?:model|path)\s*=\s*")([^"\n]*)(?="\s*(?:[,}#]|$))', with_slashes, text, flags=re.MULTILINE
    )
