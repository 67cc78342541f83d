"""What one tick is given."""

from collections.abc import Iterator, Mapping

from cinder._errors import BadValueError, quoted, suggest


class TickInput(Mapping[str, float | bool]):
    """Every control's value by name, as `Simulation.step` takes them, and the edges that it consumed."""

    def __init__(self, values: dict[str, float | bool], edges: dict[str, bool]) -> None:
        self._values = values
        self._edges = edges

    def held(self, action: str) -> bool:
        return bool(self._values[self._known(action)])

    def pressed(self, action: str) -> bool:
        """True in exactly one tick for each press."""
        return self._edges.get(self._known(action)) is True

    def released(self, action: str) -> bool:
        """True in exactly one tick for each release, always a later one than the press."""
        return self._edges.get(self._known(action)) is False

    def __getitem__(self, name: str) -> float | bool:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"TickInput({self._values})"

    def _known(self, name: str) -> str:
        if name not in self._values:
            raise BadValueError(f"there is no action {quoted(name)}. {suggest(name, self._values)}")
        return name
