"""The document's crowd, running: animators that walk in rings, with no controllers."""

import numpy as np
from msgspec import Struct

from cinder._errors import located
from cinder._maths import Float32s
from cinder.anim import AnimationSystem
from cinder.anim._internal import precompile
from cinder.models import Model
from cinder.project import CrowdSettings, Document
from cinder.sim._characters._rings import Rings
from cinder.sim._models import ModelStore
from cinder.sim._state import DocumentChange, Plan, StatePart


class CrowdInstance(Struct, frozen=True, eq=False):
    """A running crowd. It never changes, so a snapshot can hold it: what does is in the animation system."""

    id: int
    model: Model
    rings: Rings


class CrowdFrame(Struct, frozen=True, eq=False):
    """The crowd's poses at the end of a tick, a row for each member."""

    crowd: CrowdInstance
    time: float
    palettes: Float32s
    morphs: Float32s


class CrowdPart(StatePart[CrowdInstance | None]):
    """The crowd, if there is one. Members keep their stride through any edit that leaves `count` alone."""

    name = "crowd"

    def __init__(self, animation: AnimationSystem, models: ModelStore) -> None:
        self._animation, self._models = animation, models
        self._crowd: CrowdInstance | None = None

    def capture(self, time: float) -> CrowdFrame | None:
        if (crowd := self._crowd) is None:
            return None
        palettes, morphs = self._animation.poses(self._animation.lookup_crowd(crowd.id))
        count = len(crowd.rings.speeds)
        return CrowdFrame(
            crowd,
            time,
            np.reshape(palettes, (count, len(palettes) // count, 3, 4)),
            np.reshape(morphs, (count, len(morphs) // count)),
        )

    def save(self) -> CrowdInstance | None:
        return self._crowd

    def restore(self, saved: CrowdInstance | None) -> None:
        self._crowd = saved

    def reset(self, document: Document) -> None:
        self.release()
        if document.crowd:
            self._run(document.crowd, self._models.file(document.crowd.model), document.seed)

    def plan(self, change: DocumentChange) -> Plan | None:
        old, new, settings = change.old, change.new, change.new.crowd
        if old and (old.crowd, old.seed) == (settings, new.seed) and not change.is_reload:
            return None
        if settings is None:
            return Plan(self.release)
        with located("crowd", "model"):
            model = self._models.file(settings.model)
        with located("crowd", "animator"):
            precompile(self._animation, model.rig, settings.animator)
        return Plan(lambda: self._run(settings, model, new.seed), needs_room=settings.count > self._count)

    def release(self) -> None:
        if self._crowd:
            self._animation.remove(self._animation.lookup_crowd(self._crowd.id))
        self._crowd = None

    @property
    def _count(self) -> int:
        return len(self._crowd.rings.speeds) if self._crowd else 0

    def _run(self, settings: CrowdSettings, model: Model, seed: int) -> None:
        rings = Rings(settings, seed)
        if self._crowd and self._count == settings.count:
            members = self._animation.lookup_crowd(self._crowd.id)
            members.use(model.rig, settings.animator)
        else:
            self.release()
            members = self._animation.add_crowd(model.rig, settings.animator, rings.phases, name="the crowd")
        if any(parameter.name == "speed" for parameter in settings.animator.parameters):
            members.set("speed", rings.speeds)
        self._crowd = CrowdInstance(members.id, model, rings)
