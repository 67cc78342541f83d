"""What a worker process runs to measure foot slide. It imports no interface code, and so starts quickly."""

from collections.abc import Mapping, Sequence

from cinder import CinderError
from cinder.fit import SlideMeter
from cinder.project import Project

_meter = SlideMeter()  # one for the life of the process, which keeps the model loaded


def measure(project: Project, state: str, samples: Sequence[Mapping[str, float]]) -> list[float | None] | str:
    """Returns the slide in metres for each sample, or why it cannot be measured."""
    try:
        return _meter.measure(project, state, samples)
    except CinderError as error:
        _meter.close()
        return str(error)
