"""The numbers along the axis of a diagram."""

import functools
import math


@functools.lru_cache(64)
def ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Returns up to about `most` round values from `low` to `high`, each with its label."""
    rough = max(high - low, 1e-6) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    values = (step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [(value, f"{value:g}") for value in values]
