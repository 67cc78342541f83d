"""Makes names that are safe as a file's, a node's or a bone's."""

import itertools
import re
import unicodedata
from collections.abc import Hashable

_LONGEST = 80
_DEVICES = re.compile(r"(?i)con|prn|aux|nul|com\d|lpt\d")  # which Windows allows no file to be named


class Names:
    """Gives each thing a name of its own, as near to the wanted one as plain characters allow."""

    def __init__(self, *reserved: str, for_files: bool = False) -> None:
        self._for_files = for_files
        self._given: dict[Hashable, str] = {}
        self._taken = {name.lower() for name in reserved}

    def of(self, wanted: str, key: Hashable = None) -> str:
        """The name of the thing with that key, which is by default the wanted name itself."""
        key = wanted if key is None else key
        if key not in self._given:
            plain = self._plain(wanted)
            choices = itertools.chain([plain], (f"{plain}_{number}" for number in itertools.count(2)))
            self._given[key] = next(each for each in choices if each.lower() not in self._taken)
            self._taken.add(self._given[key].lower())
        return self._given[key]

    def _plain(self, wanted: str) -> str:
        if self._for_files:
            wanted = unicodedata.normalize("NFKD", wanted).encode("ascii", "ignore").decode().lower()
        plain = re.sub(r"\W+" if self._for_files else r"[^\w \-]+", "_", wanted)[:_LONGEST].strip(" _")
        return f"{plain}_" if _DEVICES.fullmatch(plain) else plain or "unnamed"
