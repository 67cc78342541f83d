"""The document's crowd, running. Each step takes all its members at once."""

import numpy as np
from msgspec import Struct

from cinder._errors import BadValueError
from cinder._maths import Float32s
from cinder.anim import AnimationSystem
from cinder.models import Model
from cinder.project import Document
from cinder.sim._models import ModelStore
from cinder.sim._rings import Rings


class Walkers(Struct, frozen=True, eq=False):
    """It never changes, so a snapshot can hold it. What does change is in the animation system."""

    id: int
    model: Model
    rings: Rings


class CrowdFrame(Struct, frozen=True, eq=False):
    walkers: Walkers
    time: float
    palettes: Float32s
    morphs: Float32s


def follow_document(
    old: Walkers | None, document: Document, animation: AnimationSystem, models: ModelStore
) -> Walkers | None:
    """Members keep their stride through any edit that leaves their number alone."""
    settings = document.crowd
    if settings is None:
        dismiss(old, animation)
        return None
    model, rings = models.file(document, settings.model), Rings(settings, document.seed)
    try:
        if old and len(old.rings.speeds) == settings.count:
            crowd = animation.lookup_crowd(old.id)
            crowd.use(model.rig, settings.animator)
        else:
            dismiss(old, animation)
            crowd = animation.add_crowd(model.rig, settings.animator, rings.phases, name="the crowd")
    except BadValueError as error:
        raise BadValueError(f"crowd.animator: {error}") from None
    if any(parameter.name == "speed" for parameter in settings.animator.parameters):
        crowd.set("speed", rings.speeds)
    return Walkers(crowd.id, model, rings)


def dismiss(walkers: Walkers | None, animation: AnimationSystem) -> None:
    if walkers:
        animation.remove(animation.lookup_crowd(walkers.id))


def capture(walkers: Walkers | None, animation: AnimationSystem, time: float) -> CrowdFrame | None:
    if walkers is None:
        return None
    palettes, morphs = animation.poses(animation.lookup_crowd(walkers.id))
    count = len(walkers.rings.speeds)
    return CrowdFrame(
        walkers,
        time,
        np.reshape(palettes, (count, len(palettes) // count, 3, 4)),
        np.reshape(morphs, (count, len(morphs) // count)),
    )
