"""Reading text however it was saved, and writing it back with the line ends that it had."""

import collections
import logging
import os
import re

from cinder._errors import printable
from cinder._files import LARGEST_TEXT, PathLike, file_error, read_bytes, within_memory

_log = logging.getLogger("cinder")
_BOM = "\ufeff"
_LINE_END = re.compile(r"(\r\r\n|\r\n|\r|\n)")  # a twice-converted file has two returns a line
_NON_ASCII_PHRASE = re.compile(rb"""[\x80-\xff][^\r\n"'#]*""")


class Text:
    """A file's contents, decoded from UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""

    def __init__(self, data: bytes, path: PathLike) -> None:
        self.warning = ""
        """What to tell the user, if the encoding had to be guessed."""
        self._has_bom = data.startswith(_BOM.encode())
        # Old Windows tools end a file with Ctrl+Z.
        self._raw = self._decoded(data, path).removeprefix(_BOM).rstrip("\x1a")
        self.text = self._raw.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        """The contents, with every line end made a newline."""

    def encode(self, edited: str) -> bytes:
        """An edited copy of `text` as UTF-8, with the file's own line ends and byte order mark."""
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
        return (_BOM * self._has_bom + edited).encode()

    def _decoded(self, data: bytes, path: PathLike) -> str:
        # Every format here begins in ASCII, which has zero bytes only in UTF-16. Offered UTF-16 for a short
        # file that has none, the library may choose it, and read the file as Chinese.
        is_wide = b"\0" in data[:4]
        if data.isascii() and not is_wide:
            return data.decode()
        from charset_normalizer import from_bytes  # few files need it, and it would slow every start

        encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be"] if is_wide else ["utf_8", "cp1252"]
        best = from_bytes(data, cp_isolation=encodings, threshold=1).best()
        if best is not None and best.encoding != "cp1252":
            return str(best)
        if data.startswith((b"\xff\xfe", b"\xfe\xff")) or is_wide:
            raise file_error(path, "this is not text, or it is UTF-16 that is cut short. Save it as UTF-8.")
        # One byte pasted into a UTF-8 file must not spoil every other accent in it.
        mended = _NON_ASCII_PHRASE.sub(lambda phrase: self._as_utf_8(phrase, path), data)
        return mended.decode()

    def _as_utf_8(self, phrase: re.Match[bytes], path: PathLike) -> bytes:
        try:
            phrase[0].decode()
        except UnicodeDecodeError:
            if not self.warning:
                line = len(phrase.string[: phrase.end()].splitlines())
                self.warning = (
                    f"{printable(os.fspath(path))}: line {line} is not UTF-8, so it and any like it were "
                    "read as Windows-1252. Check its accented letters, and save the file as UTF-8."
                )
            return phrase[0].decode("cp1252", "replace").encode()
        return phrase[0]


def decode_text(data: bytes, path: PathLike) -> str:
    """The text of a file's bytes. It logs a warning if their encoding had to be guessed."""
    decoded = Text(data, path)
    if decoded.warning:
        _log.warning(decoded.warning)
    return decoded.text


def read_text(path: PathLike, limit: int = LARGEST_TEXT) -> str:
    with within_memory(path):
        return decode_text(read_bytes(path, limit), path)
