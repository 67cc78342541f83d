"""Names for what is added to a project, and for what is in it."""

import bisect
import itertools
import re
from collections.abc import Container

from cinder.project import Document


def free_name(wanted: str, *taken: Container[str]) -> str:
    """Returns `wanted` if it is not taken, or else that name with a number that is free."""
    stem = re.sub(r" \d+$", "", wanted)[:180]

    def is_free(name: str) -> bool:
        return not any(name in each for each in taken)

    if is_free(wanted):
        return wanted
    last = next(2**power for power in itertools.count(1) if is_free(f"{stem} {2**power}"))
    return (
        f"{stem} {bisect.bisect_left(range(last), True, last // 2 + 1, key=lambda n: is_free(f'{stem} {n}'))}"
    )


def bus_names(document: Document) -> dict[str, str]:
    """Returns the name to show for each bus, by its ID, with the master first."""
    return {"master": "master"} | {bus.id: bus.name or bus.id for bus in document.audio.mixer.buses}


def material_if_known(document: Document, id: str) -> str | None:
    """Returns a material's ID if the project has it, as the examples do, or else None."""
    return id if any(each.id == id for each in document.audio.materials) else None
