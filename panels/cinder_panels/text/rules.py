"""The errors and values of a user's rules, in words."""

import json
import os

from cinder import CinderError, printable
from cinder.sim import RulesError

_LONGEST = 300


def error_text(error: CinderError) -> str:
    """Returns an error's message without the folder in front, which would fill a narrow panel."""
    file = error.file if isinstance(error, RulesError) else None
    return str(error).removeprefix(printable(file.parent) + os.sep) if file else str(error)


def failing_line(error: CinderError) -> str:
    """Returns the line of the user's code that an error names, or nothing."""
    return printable(error.line_text)[:_LONGEST] if isinstance(error, RulesError) else ""


def value_text(value: object) -> str:
    """Returns a plain value in a short form."""
    match value:
        case None:
            return "none"
        case bool():
            return "on" if value else "off"
        case float():
            return f"{value:.4g}" if abs(value) < 1000 else f"{value:.7g}"
        case list() | tuple():
            return f"[{', '.join(map(value_text, value[:20]))}{', …' * (len(value) > 20)}]"[:_LONGEST]
        case dict():
            items = (f"{printable(key)}: {value_text(value[key])}" for key in list(value)[:20])
            return f"{{{', '.join(items)}{', …' * (len(value) > 20)}}}"[:_LONGEST]
    return printable(json.dumps(value, ensure_ascii=False) if isinstance(value, str) else value)[:_LONGEST]
