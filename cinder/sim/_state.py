"""What a part of the simulation's state can do. `World` lists the parts, and treats them all alike."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

from cinder.project import Document

Saved = TypeVar("Saved")


class DocumentChange(Struct, frozen=True, kw_only=True):
    """The document that the world is about to run under, and how it differs from the last."""

    old: Document | None
    """None when everything is to be built afresh, as when the simulation opens."""
    new: Document
    is_reload: bool = False
    """Whether models may have been read again, so that equal documents need not mean equal models."""
    can_roll_back: bool = False
    """Whether the world has been saved, so that a plan may leave costly checks to its own building."""


class Plan(Struct, frozen=True):
    """A part's share of an edit: checked, but not yet made."""

    commit: Callable[[], object]
    needs_room: bool = False
    """Whether it adds to the world. That fails if the world is full, so the world is saved first."""


class StatePart(Generic[Saved]):
    """One part of the state. Snapshots, rewinding, the state hash, edits and `Reset` all go through these."""

    name: str
    """What a warning calls this part. Takes store its hash under this name."""

    def save(self) -> Saved:
        """Returns a value that later changes leave alone. It must fit any simulation of the same project."""
        raise NotImplementedError

    def restore(self, saved: Saved) -> None:
        """Goes back to what `save` returned. The parts that are listed before this one already have."""
        raise NotImplementedError

    def hashed(self) -> object:
        """Returns plain data that is equal for equal states, or None to stay out of the hash.

        It must hold no handle's ID, since those differ from run to run.
        """

    def reset(self, document: Document) -> None:
        """Goes back to how the document has it, for a `Reset` command."""

    def plan(self, change: DocumentChange) -> Plan | None:
        """Works out how to follow an edit, and raises if it cannot. It changes nothing."""

    def release(self) -> None:
        """Removes whatever it made in the physics world and the animation system."""


class Value(StatePart[Saved]):
    """A state part that is one immutable value, such as a number, a tuple or a frozen Struct."""

    def __init__(self, name: str, initial: Saved) -> None:
        self.name, self.value, self._initial = name, initial, initial

    def save(self) -> Saved:
        return self.value

    def restore(self, saved: Saved) -> None:
        self.value = saved

    def hashed(self) -> object:
        return (self.value,)

    def reset(self, document: Document) -> None:
        self.value = self._initial
