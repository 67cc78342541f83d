"""Builds and runs the C++ baselines."""

import functools
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import CannotRunError

_SOURCE = Path(__file__).parent / "baselines"
_BUILD = Path(sys.prefix) / "baselines"
_FETCHED = Path(sys.prefix) / "build" / "fetched" / "prefix"


@functools.cache
def _build() -> None:
    configure = [
        "-S",
        str(_SOURCE),
        "-B",
        str(_BUILD),
        "-DCMAKE_BUILD_TYPE=Release",
        f"-DCMAKE_PREFIX_PATH={_FETCHED}",
    ]
    for words in (configure, ["--build", str(_BUILD), "--config", "Release"]):
        done = subprocess.run(["cmake", *words], capture_output=True, text=True)
        if done.returncode:
            raise CannotRunError(f"the C++ baselines did not build:\n{done.stdout}{done.stderr}")


def run_baseline(program: str, workload: str) -> tuple[float, list[float]]:
    """The seconds that it took by its own clock, and the figures that it gives to be checked by."""
    _build()
    path = shutil.which(program, path=_BUILD) or shutil.which(program, path=_BUILD / "Release")
    seconds, *figures = map(float, subprocess.check_output([str(path), workload]).split())
    return seconds, figures


def run_baseline_steps(program: str, workload: str, figures: int = 1) -> tuple[list[float], list[float]]:
    """For one that gives the seconds of each step, and then that many figures."""
    first, others = run_baseline(program, workload)
    return [first, *others[:-figures]], others[-figures:]
