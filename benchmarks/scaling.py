"""What ten times the input costs, for each reader and for big graphs, scenes, bindings and takes."""

import gc
import multiprocessing
import tempfile
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks._growing import GROWING
from benchmarks.harness import CannotRunError, Result, benchmark, best_of, resident_bytes

# Under this, a difference in resident memory says more of the allocator than of the work.
_LEAST_BYTES = 4 << 20


def _peak_bytes() -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) << 10 for line in lines if line.startswith("VmHWM"))


def _cost(name: str, size: int) -> tuple[float, int]:
    """The seconds of processor time, and the most memory added."""
    make = GROWING[name][0]
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as folder:
        make(Path(small), 3)()  # whatever is imported or cached on first use
        work = make(Path(folder), size)
        gc.collect()
        before = resident_bytes()
        try:
            Path("/proc/self/clear_refs").write_text("5")
        except OSError:
            raise CannotRunError("it needs Linux, to reset the peak of resident memory") from None
        began = time.process_time()
        work()
        return time.process_time() - began, max(_peak_bytes() - before, _LEAST_BYTES)


def _cost_in(pool: Executor, name: str, size: int) -> tuple[float, int]:
    return pool.submit(_cost, name, size).result()


def growth(name: str) -> tuple[float, float]:
    """How many times the time and the memory grow. Each size has a new process, and so a new heap."""
    size, context = GROWING[name][1], multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        small, large = best_of(3, *(partial(_cost_in, pool, name, n) for n in (size, 10 * size)))
    return large[0] / small[0], large[1] / small[1]


@benchmark(at_most=20, long=True)
def ten_times_the_input() -> Result:
    """The worst of all. Ten is linear, and a hundred quadratic."""
    details = {}
    for name in GROWING:
        details[f"{name}_time"], details[f"{name}_memory"] = growth(name)
    return Result(max(details.values()), details)
