"""What a fit has been told, and what it has to say."""

from collections.abc import Mapping

from cinder.project import Guess

SURE, LIKELY, DOUBTFUL = 0.95, 0.75, 0.4


class FitLog:
    def __init__(self, told: Mapping[str, float | str]) -> None:
        self.told = told
        """The user's corrections, by the name of the guess."""
        self.notes: list[str] = []
        self.guesses: dict[str, Guess] = {}

    def number(self, name: str) -> float | None:
        """A correction, if there is one and it is a number."""
        value = self.told.get(name)
        return None if value is None or isinstance(value, str) else value

    def guess(self, name: str, confidence: float) -> None:
        if name not in self.told:
            self.guesses[name] = Guess(name, confidence)

    def doubt(self, name: str, reason: str, offer: float | str | None = None) -> None:
        if name not in self.told:
            self.guesses[name] = Guess(name, DOUBTFUL, reason, offer)
