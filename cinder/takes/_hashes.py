"""The hashes that a take keeps of its state, and which parts of a replay's state differ from them."""

from cinder.sim import Simulation
from cinder.sim._internal import part_hashes, whole_hash_of_version_1

HASH_EVERY = 10
_DIGITS = 8  # of each part's hash, which keeps a take small and misses one difference in four billion


def hashed_parts(sim: Simulation) -> tuple[str, ...]:
    """The names of the parts that have a hash now."""
    return tuple(part_hashes(sim))


def stored_hash(sim: Simulation, parts: tuple[str, ...]) -> str:
    """The start of each of those parts' hashes, one after another. An edit may have done away with a part."""
    hashes = part_hashes(sim)
    return "".join(hashes.get(name, "0" * _DIGITS)[:_DIGITS] for name in parts)


def differing_parts(sim: Simulation, parts: tuple[str, ...], stored: str) -> list[str] | None:
    """Returns None if the state is the stored one, and otherwise the names of the parts that are not.

    A take of version 1 names no parts, so the list may be empty. A part that one side lacks is passed over.
    """
    if not parts:
        return None if whole_hash_of_version_1(sim) == stored else []
    now = part_hashes(sim)
    was = {name: stored[place * _DIGITS : (place + 1) * _DIGITS] for place, name in enumerate(parts)}
    return [name for name, digest in now.items() if was.get(name) not in (None, digest[:_DIGITS])] or None
