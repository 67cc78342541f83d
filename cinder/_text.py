"""Reading text however it was saved, and writing it back with the line ends that it had."""

import collections
import contextlib
import logging
import os
import re

from cinder._errors import printable
from cinder._file_kinds import binary_kind_of
from cinder._files import LARGEST_TEXT, PathLike, file_error, read_bytes, within_memory

_log = logging.getLogger("cinder")
_BOM = "\ufeff"
_LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")  # a twice-converted file has two returns a line
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


class Text:
    """A file's contents, decoded from UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""

    def __init__(self, data: bytes, path: PathLike) -> None:
        text, encoding = _decoded(data, path)
        self._is_1252, self._has_bom = encoding == "cp1252", data.startswith(_BOM.encode())
        self.warning = ""
        """What to tell the user, if the encoding had to be guessed."""
        if self._is_1252:
            self.warning = (
                f"{printable(os.fspath(path))}: line {_first_line_not_in_utf_8(data)} is not UTF-8, so the "
                "whole file was read as Windows-1252. If other lines' accented letters look wrong, mend "
                "that line; otherwise save the file as UTF-8."
            )
        # Old Windows tools end a file with Ctrl+Z.
        self._raw = text.removeprefix(_BOM).rstrip("\x1a")
        self.text = _LINE_END.sub("\n", self._raw) if "\r" in self._raw else self._raw
        """The contents, with every line end made a newline."""

    def encode(self, edited: str) -> bytes:
        """An edited copy of `text` as bytes, with the file's own line ends and byte order mark.

        It is UTF-8, unless the file was read as Windows-1252 and still fits that. If that guess was wrong,
        converting it would spoil its letters for good.
        """
        if "\r" in self._raw:
            parts = _LINE_END.split(self._raw)
            ends = parts[1::2]
            rows: dict[str, collections.deque[int]] = collections.defaultdict(collections.deque)
            for row, line in enumerate(parts[:-1:2]):
                rows[line].append(row)
            lines, row = edited.split("\n"), -1
            for index, line in enumerate(lines[:-1]):  # a changed line ends as the one in its place did
                row = rows[line].popleft() if rows[line] else min(row + 1, len(ends) - 1)
                lines[index] += ends[row]
            edited = "".join(lines)
        if self._is_1252:
            with contextlib.suppress(UnicodeEncodeError):
                return edited.encode("cp1252")
        return (_BOM * self._has_bom + edited).encode()


def _decoded(data: bytes, path: PathLike) -> tuple[str, str]:
    # Sound UTF-8 is never put to the guess, which can take it for something else if it has symbols such as €.
    with contextlib.suppress(UnicodeDecodeError):
        if b"\0" not in data[:4]:  # UTF-16 with no byte order mark would pass for it
            return data.decode(), "utf_8"
    if kind := binary_kind_of(data):
        raise file_error(path, f"this is {kind.noun}, where a text file was wanted. Choose another file.")
    from charset_normalizer import from_bytes  # few files need it, and it would slow every start

    if (found := from_bytes(data, cp_isolation=_ENCODINGS, threshold=1).best()) is None:
        line = _first_line_not_in_utf_8(data)
        raise file_error(
            path, f"line {line} is not UTF-8, UTF-16 or Windows-1252 text. Save the file as UTF-8."
        )
    return str(found), found.encoding


def _first_line_not_in_utf_8(data: bytes) -> int:
    return data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1


def decode_text(data: bytes, path: PathLike) -> str:
    """The text of a file's bytes. It logs a warning if their encoding had to be guessed."""
    decoded = Text(data, path)
    if decoded.warning:
        _log.warning(decoded.warning)
    return decoded.text


def read_text(path: PathLike, limit: int = LARGEST_TEXT) -> str:
    with within_memory(path):
        return decode_text(read_bytes(path, limit), path)
