"""The hashes that a take keeps of its state, and which parts of a replay's state differ from them."""

from cinder.sim import Simulation
from cinder.sim._internal import part_hashes

HASH_EVERY = 10
_DIGITS = 8  # of each part's hash, which keeps a take small and misses one difference in four billion
# When a release changes what a part holds, the part is stored under a new name. An older take's hash of it is
# then passed over, and the take is not blamed for departing.
_STORED_AS = {"animation": "animation 2"}


def hashed_parts(sim: Simulation) -> tuple[str, ...]:
    """The stored names of the parts that have a hash now."""
    return tuple(_STORED_AS.get(name, name) for name in part_hashes(sim))


def stored_hash(sim: Simulation, parts: tuple[str, ...]) -> str:
    """The start of each of those parts' hashes, one after another. An edit may have done away with a part."""
    hashes = {_STORED_AS.get(name, name): digest for name, digest in part_hashes(sim).items()}
    return "".join(hashes.get(name, "0" * _DIGITS)[:_DIGITS] for name in parts)


def differing_parts(sim: Simulation, parts: tuple[str, ...], stored: str) -> list[str]:
    """The names of the parts that are not as they were stored. A part that one side lacks is passed over.

    A take of version 1 names no parts: its one hash takes in the animation too, so it cannot be compared.
    """
    was = {name: stored[place * _DIGITS : (place + 1) * _DIGITS] for place, name in enumerate(parts)}
    now = part_hashes(sim) if parts else {}
    return [
        name
        for name, digest in now.items()
        if was.get(_STORED_AS.get(name, name)) not in (None, digest[:_DIGITS])
    ]
