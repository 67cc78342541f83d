"""The corrections that a fit starts from, and the guesses and notes that it collects."""

from collections.abc import Mapping

from cinder.project import Guess

SURE, LIKELY, DOUBTFUL = 0.95, 0.75, 0.4


class FitLog:
    def __init__(self, corrections: Mapping[str, float | str]) -> None:
        self.corrections = corrections
        """The user's corrections, keyed by the name of the guess that each overrides."""
        self.notes: list[str] = []
        self.guesses: dict[str, Guess] = {}

    def number(self, name: str) -> float | None:
        """The value of a numeric correction, or None if there is none."""
        value = self.corrections.get(name)
        return None if value is None or isinstance(value, str) else value

    def guess(self, name: str, confidence: float) -> None:
        if name not in self.corrections:
            self.guesses[name] = Guess(name, confidence)

    def doubt(self, name: str, reason: str, offer: float | str | None = None) -> None:
        """Records a guess that the user should check. `offer` is a correction that may be right."""
        if name not in self.corrections:
            self.guesses[name] = Guess(name, DOUBTFUL, reason, offer)
