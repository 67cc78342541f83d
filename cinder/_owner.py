"""What all owners of native objects share, and the handles to those objects."""

import abc
from collections.abc import Callable
from types import TracebackType
from typing import Any, Generic, Self, TypeVar

from cinder._errors import BadValueError, HandleError, printable
from cinder._ledger import ResourceCount, counts_from


class Closing(abc.ABC):
    """Something that is closed on leaving a `with` block."""

    @abc.abstractmethod
    def close(self) -> object:
        """Releases what this object holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()


class Owner(Closing):
    """An object that holds native objects until they are removed, or until it is closed."""

    _native: Any

    def resources(self, *, named: bool = False) -> tuple[ResourceCount, ...]:
        """How many objects of each kind were made and released. `named` also lists the live ones."""
        return counts_from(self._native.tally(named))

    def live_objects(self) -> int:
        """How many objects, of all kinds, have been made and not yet released."""
        return sum(count.live for count in self.resources())

    def close(self) -> None:
        """Frees every object that is left. Closing again is harmless; any other use then raises."""
        self._native.close()

    def _id_of(self, handle: object, *kinds: "type[Handle[Any]]") -> int:
        if not isinstance(handle, kinds):
            wanted = " or ".join(kind.__name__ for kind in kinds)
            raise BadValueError(f"expected a {wanted}, not {printable(repr(handle))[:80]}")
        if handle._owner is not self:
            raise HandleError(f"this {type(handle).__name__} belongs to another {type(self).__name__}")
        return handle.id


def wrap_native(owner: Owner, wrap: Callable[[Any], Any]) -> None:
    """Puts a stand-in between an owner and its native object, for all calls from now on."""
    owner._native = wrap(owner._native)


OwnerT = TypeVar("OwnerT", bound=Owner)


class Handle(Generic[OwnerT]):
    """A reference to an owner's object, by index and generation.

    Dropping a handle does not remove the object.
    """

    __slots__ = ("_id", "_owner")

    def __init__(self, owner: OwnerT, id: int) -> None:
        self._owner = owner
        self._id = id

    @property
    def id(self) -> int:
        """The object's number: unique in this process and unchanged by snapshots, but not between runs."""
        return self._id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Handle) and other._id == self._id and other._owner is self._owner

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._id & 0x0FFFFFFF}, generation {self._id >> 32}>"
