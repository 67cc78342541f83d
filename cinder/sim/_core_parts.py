"""The state parts that the others rest on: the document, the clock, and the two native subsystems."""

from functools import partial

from cinder.anim import AnimationSnapshot, AnimationSystem
from cinder.physics import PhysicsSnapshot, PhysicsWorld
from cinder.physics._internal import replace_layers
from cinder.project import Document, PhysicsSettings
from cinder.sim._clock import TICK
from cinder.sim._models import ModelSet, ModelStore
from cinder.sim._state import DocumentChange, Plan, StatePart


class DocumentPart(StatePart[tuple[Document, ModelSet]]):
    """The document that the world runs under, and the models that were read for it."""

    name = "document"
    value: Document

    def __init__(self, models: ModelStore) -> None:
        self._models = models

    def save(self) -> tuple[Document, ModelSet]:
        return self.value, self._models.loaded

    def restore(self, saved: tuple[Document, ModelSet]) -> None:
        document, loaded = saved
        self._models.go_back_to(loaded)
        # Reading models is the one step of a restore that can fail, so this part is first.
        self._models.character(document.player)
        self._models.load_designs(document)
        self.value = document

    def plan(self, change: DocumentChange) -> Plan:
        self._models.attached(
            change.new.player
        )  # so that a file which cannot be read fails here, not as it is drawn
        return Plan(partial(setattr, self, "value", change.new))


class Clock(StatePart[tuple[int, int]]):
    """How many ticks have run: in all, and since the last `Reset`."""

    name = "clock"

    def __init__(self) -> None:
        self.ticks = self.ticks_since_reset = 0

    @property
    def scene_time(self) -> float:
        """Seconds since the last reset. Movers and the crowd are placed by it."""
        return self.ticks_since_reset * TICK

    def save(self) -> tuple[int, int]:
        return self.ticks, self.ticks_since_reset

    def restore(self, saved: tuple[int, int]) -> None:
        self.ticks, self.ticks_since_reset = saved

    def hashed(self) -> object:
        return self.save()

    def reset(self, document: Document) -> None:
        self.ticks_since_reset = 0


class PhysicsPart(StatePart[PhysicsSnapshot]):
    """The bodies, joints and character controllers. Other parts add and remove them."""

    name = "physics"

    def __init__(self, physics: PhysicsWorld) -> None:
        self._physics = physics

    def save(self) -> PhysicsSnapshot:
        return self._physics.snapshot()

    def restore(self, saved: PhysicsSnapshot) -> None:
        self._physics.restore(saved)

    def hashed(self) -> object:
        return self._physics.state_hash()

    def plan(self, change: DocumentChange) -> Plan | None:
        if change.old and change.old.physics == change.new.physics:
            return None
        return Plan(partial(self._configure, change.new.physics))

    def _configure(self, settings: PhysicsSettings) -> None:
        self._physics.gravity = settings.gravity
        replace_layers(self._physics, settings.collision)


class AnimationPart(StatePart[AnimationSnapshot]):
    """The animators. Other parts add and remove them."""

    name = "animation"

    def __init__(self, animation: AnimationSystem) -> None:
        self._animation = animation

    def save(self) -> AnimationSnapshot:
        return self._animation.snapshot()

    def restore(self, saved: AnimationSnapshot) -> None:
        self._animation.restore(saved)

    def hashed(self) -> object:
        return self._animation.state_hash()
