"""Everything that a simulation holds, as one list of state parts."""

import hashlib
from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec import msgpack

from cinder._ledger import LeakReport, ResourceCount
from cinder.anim import AnimationSystem
from cinder.physics import LayerConfig, PhysicsWorld
from cinder.physics._internal import native_world
from cinder.project import Document
from cinder.sim._characters._characters import Characters
from cinder.sim._characters._crowd import CrowdPart
from cinder.sim._characters._limp import Limp
from cinder.sim._characters._moves import Moves
from cinder.sim._commands import CommandQueue, Grab
from cinder.sim._core_parts import AnimationPart, Clock, DocumentPart, PhysicsPart
from cinder.sim._cues import SoundCues
from cinder.sim._entities._store import EntityStore
from cinder.sim._frames import Frames
from cinder.sim._models import ModelStore
from cinder.sim._outside_changes import OutsideChanges
from cinder.sim._rules_part import RulesPart
from cinder.sim._secondary import Secondary
from cinder.sim._state import DocumentChange, StatePart, Value

SavedWorld: TypeAlias = tuple[object, ...]


class World:
    """The state that the tick's phases work on. It is empty until `open` is called."""

    def __init__(self, models: ModelStore, workers: int) -> None:
        self.models = models
        self.physics = PhysicsWorld(workers=workers)
        native_world(self.physics).fix_capacity()  # a project has no setting for it
        self.animation = AnimationSystem()
        self.seconds_spent = {"physics": 0.0, "animation": 0.0}
        self.outside_changes = OutsideChanges(self.physics, self.animation)

        self._document = DocumentPart(models)
        self.commands = CommandQueue()
        self.clock = clock = Clock()
        self.characters = Characters(self.physics, self.animation, models)
        self.moves = Moves(self.physics, self.animation, self.characters)
        self.limp = Limp(self.physics, self.animation, models, self.characters, lambda: clock.ticks)
        self.entities = EntityStore(self.physics, models, self.characters)
        self.secondary = Secondary(
            self.physics, self.animation, models, self.characters, self.entities, self.limp
        )
        self.crowd = CrowdPart(self.animation, models)
        self.grab = Value[Grab | None]("grab", None)
        self.sounds = SoundCues()
        self.rules = RulesPart()
        self.frames = Frames(self.clock, self.entities, self.characters, self.crowd)
        # Each is restored, reset and edited after those before it. The ragdolls go before physics because
        # they have a layer of their own, which they give up before an edit changes the layers.
        self.parts: tuple[StatePart[Any], ...] = (
            self._document,
            self.commands,
            self.clock,
            self.limp,
            PhysicsPart(self.physics),
            AnimationPart(self.animation),
            self.entities,
            self.characters,
            self.moves,
            self.secondary,
            self.crowd,
            self.grab,
            self.sounds,
            self.rules,
            self.frames,
        )

    @property
    def document(self) -> Document:
        return self._document.value

    def open(self, document: Document) -> None:
        """Builds what the document holds. If it raises, the world is only fit to be closed."""
        self._follow(DocumentChange(old=None, new=document, can_roll_back=True), lambda: None)
        self.entities.movers.put_at(0)

    def edit(self, document: Document, checkpoint: Callable[[], None], *, is_reload: bool = False) -> None:
        """Runs on under another document. If it raises, it changed nothing or else it called `checkpoint`."""
        old = self.document
        if not _renumbers_layers(old.physics.collision.layers, document.physics.collision.layers):
            self._follow(DocumentChange(old=old, new=document, is_reload=is_reload), checkpoint)
            return
        checkpoint()
        self.limp.release()
        self.entities.release()
        self.physics.remove(self.characters.player)
        self._follow(
            DocumentChange(old=None, new=document, is_reload=is_reload, can_roll_back=True), checkpoint
        )

    def save(self) -> SavedWorld:
        return tuple([part.save() for part in self.parts])

    def restore(self, saved: SavedWorld) -> None:
        for part, value in zip(self.parts, saved, strict=True):
            part.restore(value)

    def reset(self) -> None:
        for part in self.parts:
            part.reset(self.document)

    def part_hashes(self) -> dict[str, str]:
        """The hash of each part that has one, by the part's name."""
        return {part.name: _hash(data) for part in self.parts if (data := part.hashed()) is not None}

    def state_hash(self) -> str:
        return _hash(self.part_hashes())

    def resources(self, *, named: bool = False) -> tuple[ResourceCount, ...]:
        return (*self.physics.resources(named=named), *self.animation.resources(named=named))

    def release(self) -> LeakReport:
        """Has each part remove what it made, and reports on what the owners still hold."""
        for part in self.parts:
            part.release()
        return LeakReport(self.resources(named=True))

    def close(self) -> None:
        self.physics.close()
        self.animation.close()

    def _follow(self, change: DocumentChange, checkpoint: Callable[[], None]) -> None:
        # From last to first, so that a fault in the player is not blamed on a placed character as well.
        plans = [plan for part in reversed(self.parts) if (plan := part.plan(change))]
        if any(plan.needs_room for plan in plans):
            checkpoint()
        for plan in reversed(plans):
            plan.commit()


def _hash(data: object) -> str:
    return hashlib.blake2b(msgpack.encode(data, order="deterministic"), digest_size=16).hexdigest()


def _renumbers_layers(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """A body knows its layer by its place in the list, so if those change every body is built again."""
    return new[: len(old)] != old or not set(LayerConfig().layers).isdisjoint(new[len(old) :])
