"""Limits on a take's figures: regression tests for how a game feels."""

from typing import Annotated

from cinder._errors import BadValueError
from cinder._schema import Coordinate, Name, Settings, about


class Limit(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """The range that one figure of one take must stay within, for `cinder check` to pass."""

    take: Annotated[Name, about("A file in the project's takes folder, without its .take")]
    figure: Annotated[Name, about("One of a replay's figures: a built-in one, or one that the rules add")]
    min: Coordinate | None = None
    max: Coordinate | None = None

    def __post_init__(self) -> None:
        if self.min is None and self.max is None:
            raise BadValueError("a limit needs a min, a max or both; add one.")
        if isinstance(self.min, int | float) and isinstance(self.max, int | float) and self.min > self.max:
            raise BadValueError(f"its min, {self.min:g}, is above its max, {self.max:g}; swap them.")

    def allows(self, value: float | None) -> bool:
        """Returns whether a figure's value is within the limit. None, for one not measured, never is."""
        if value is None:
            return False
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)
