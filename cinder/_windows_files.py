"""The rules that Windows adds to writing a file."""

import re
import time
from collections.abc import Callable
from pathlib import PurePath

LONGEST_PATH = 259
"""Unless long paths have been turned on."""
SECONDS_TO_WAIT = 1.0
# A suffix makes no difference: con.take is the console.
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?", re.IGNORECASE)
_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]')
_ACCESS_DENIED, _SHARING_VIOLATION = 5, 32


def name_problem(path: PurePath) -> str | None:
    """Why Windows would not make a file of just this name, or None. Often it would make another, unasked."""
    if str(path).lower() == "nul":  # its /dev/null
        return None
    for part in path.parts[bool(path.anchor) :]:
        if device := _DEVICE.fullmatch(part):
            return f"Windows keeps the name {device[1].upper()} for a device"
        if _FORBIDDEN.search(part):
            return 'Windows allows none of < > : " | ? * in a name'
        if part.endswith((".", " ")) and part != "..":
            return "Windows drops a dot or a space from the end of a name"
    return None


def is_in_use(error: OSError) -> bool:
    """Whether a rename failed as it does while another program has either file open."""
    return getattr(error, "winerror", None) in (_ACCESS_DENIED, _SHARING_VIOLATION)


def patiently(rename: Callable[[], object]) -> None:
    """Renames a file, waiting out a virus scanner or a reader that has it open for a moment."""
    deadline = time.monotonic() + SECONDS_TO_WAIT
    while True:
        try:
            rename()
            return
        except OSError as error:
            if not is_in_use(error) or time.monotonic() > deadline:
                raise
        time.sleep(0.02)
