"""Arrays whose rows come and go, at a cost that does not depend on how many there are."""

from collections.abc import Hashable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Key = TypeVar("Key", bound=Hashable)


class Table(Generic[Key]):
    """Named columns, with a row for each key. The last row fills the gap that a removed one leaves."""

    def __init__(self, **columns: DTypeLike) -> None:
        self._columns = {name: np.empty(1, kind) for name, kind in columns.items()}
        self._keys: list[Key] = []
        self.rows: dict[Key, int] = {}

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, name: str) -> NDArray[Any]:
        """A view of one column, which is good until the next change."""
        return self._columns[name][: len(self._keys)]

    def add(self, key: Key, **values: object) -> None:
        row = self.rows[key] = len(self._keys)
        self._keys.append(key)
        for name, column in self._columns.items():
            if row == len(column):
                self._columns[name] = np.concatenate([column, column])
            self._columns[name][row] = values[name]

    def remove(self, key: Key) -> None:
        row, last = self.rows.pop(key), self._keys.pop()
        if last != key:
            self._keys[row], self.rows[last] = last, row
            for column in self._columns.values():
                column[row] = column[len(self._keys)]
