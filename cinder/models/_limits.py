"""Limits on the size of a model. Each is checked before the memory is allocated."""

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
"""The limit on a BVH file's joints times its frames."""
DEEPEST_FBX = 1024
MOST_CLIPS = 4096
LONGEST_CLIP = 24 * 3600
_MOST_BYTES = 2 << 30


class LimitError(BadValueError):
    """The file is over one of the limits, though it may be valid."""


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
