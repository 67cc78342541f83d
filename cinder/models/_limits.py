"""How much a model may ask for. Each limit is checked before the memory is taken."""

from cinder._errors import BadValueError

LARGEST_JSON = 256 << 20
MOST_OBJECTS = 1 << 22
MOST_NODES = 1 << 17
MOST_ELEMENTS = 1 << 25
MOST_JOINTS = 1 << 20
MOST_MORPHS = 1 << 16
LONGEST_IMAGE_SIDE = 16384
MOST_PIXELS = 8192 * 8192
LARGEST_BVH = 256 << 20
MOST_BVH_JOINTS = 4096
MOST_BVH_LINES = 1 << 20
MOST_BVH_KEYS = 1 << 23
"""Joints times frames."""
DEEPEST_FBX = 1024
MOST_TAKES = 4096
LONGEST_TAKE = 24 * 3600
_MOST_BYTES = 2 << 30


class LimitError(BadValueError):
    """The file may be sound, but it is too big."""


def require_within(count: int, most: int, what: str) -> None:
    if count > most:
        raise LimitError(f"it has {count:,} {what}, over the limit of {most:,}")


class Budget:
    """The memory that one import may take. A small file can describe a great deal, by reuse or by zeros."""

    def __init__(self) -> None:
        self.left = _MOST_BYTES

    def require(self, size: int, what: str) -> None:
        if size > self.left:
            raise self.exceeded(what)

    def exceeded(self, what: str) -> LimitError:
        return LimitError(f"with {what} it would take over the limit of {_MOST_BYTES >> 30} GiB of memory")

    def spend(self, size: int, what: str) -> None:
        self.require(size, what)
        self.left -= size
