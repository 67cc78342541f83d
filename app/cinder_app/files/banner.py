"""A question about the project's files, which the window shows in a strip under the menus."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass
class Banner:
    """A question that waits while the game plays on. `answers` gives each button's action by its text."""

    text: str
    answers: Mapping[str, Callable[[], object]]
