"""What all benchmarks share: the registry, and timing two sides against each other."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class CannotRunError(Exception):
    """Something that it needs is not on this machine."""


class DisagreementError(Exception):
    """The two sides did not compute the same thing, so their times mean nothing."""


@dataclass
class Result:
    value: float
    details: dict[str, float] = field(default_factory=dict)


@dataclass
class Benchmark:
    measure: Callable[[], Result]
    at_least: float | None
    at_most: float | None
    absolute: bool
    """It is a time and not a ratio, so a slow machine may miss it, and that does not fail the run."""
    long: bool

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f">= {self.at_least:g}"
        return "" if self.at_most is None else f"<= {self.at_most:g}"

    def is_met_by(self, value: float) -> bool:
        return (self.at_least is None or value >= self.at_least) and (
            self.at_most is None or value <= self.at_most
        )


BENCHMARKS: dict[str, Benchmark] = {}


def benchmark(
    *, at_least: float | None = None, at_most: float | None = None, absolute: bool = False, long: bool = False
) -> Callable[[Callable[[], Result]], Callable[[], Result]]:
    """Registers a function under its own name."""

    def register(measure: Callable[[], Result]) -> Callable[[], Result]:
        BENCHMARKS[measure.__name__] = Benchmark(measure, at_least, at_most, absolute, long)
        return measure

    return register


def timed(work: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    outcome = work()
    return time.perf_counter() - began, outcome


def best_of(rounds: int, *sides: Callable[[], tuple[float, T]]) -> list[tuple[float, T]]:
    """Each side's least seconds and what it computed. They take turns, so a slow spell hits them alike."""
    runs = [[side() for side in sides] for _ in range(rounds)]
    return [min(column, key=lambda run: run[0]) for column in zip(*runs, strict=True)]


def best_steps(rounds: int, *sides: Callable[[], tuple[list[float], T]]) -> list[tuple[float, T]]:
    """As `best_of`, for sides that time each step. Each step's own best counts: few runs go undisturbed."""
    runs = [[side() for side in sides] for _ in range(rounds)]
    return [
        (sum(map(min, zip(*(steps for steps, _ in column), strict=True))), column[0][1])
        for column in zip(*runs, strict=True)
    ]


def require_agreement(what: str, ours: float, theirs: float, tolerance: float) -> None:
    if not math.isclose(ours, theirs, rel_tol=0, abs_tol=tolerance):
        raise DisagreementError(f"{what} is {ours:g} on our side and {theirs:g} on the other")


def corpus_file(name: str) -> Path:
    file = Path(__file__).parents[2] / "shared" / "corpus" / name
    if not file.is_file():
        raise CannotRunError(f"it needs {file.name}, from the corpus beside this checkout")
    return file


def resident_bytes() -> int:
    pages = Path("/proc/self/statm")
    if not pages.exists():
        raise CannotRunError("it reads resident memory as Linux reports it")
    return int(pages.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
