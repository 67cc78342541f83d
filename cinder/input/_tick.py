"""The input for one tick."""

from collections.abc import Iterator, Mapping

from cinder._errors import BadValueError, quoted, suggest


class TickInput(Mapping[str, float | bool]):
    """The input for one tick: every control's value by name, as `Simulation.step` takes them."""

    def __init__(self, values: dict[str, float | bool], edges: dict[str, bool]) -> None:
        self._values = values
        self._edges = edges

    def held(self, action: str) -> bool:
        """Whether an action is down in this tick."""
        return bool(self._values[self._known(action)])

    def pressed(self, action: str) -> bool:
        """Whether an action went down in this tick. That is so in exactly one tick for each press."""
        return self._edges.get(self._known(action)) is True

    def released(self, action: str) -> bool:
        """Whether an action came up in this tick.

        That is so once for each release, in a tick after its press.
        """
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
