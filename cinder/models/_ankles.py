"""Gives ankles to legs that end at the shin, so that they can be mapped, retargeted and planted."""

import numpy as np
from msgspec.structs import replace

from cinder.anim import Rig
from cinder.anim._internal import find_legs, read_names
from cinder.models._anatomy import anatomy_of
from cinder.models._model import Model


def with_ankles(model: Model) -> Model:
    """The model with an ankle node added under each shin, if it has two legs of only two bones each."""
    skeleton = model.rig.skeleton
    parts = {name.part for name in read_names(skeleton.names)[0]} if model.skins else set()
    if parts & {"ankle", "toe"} or not parts & {"thigh", "knee", "leg"}:
        return model
    anatomy = anatomy_of(model)
    legs = find_legs(anatomy)
    shins = [leg.bones[1] for leg in legs if len(leg.bones) == 2 and anatomy.skinned[leg.bones].all()]
    # If the second bone starts near the floor it is a foot, not a shin, and needs no ankle.
    if (
        len(legs) != 2
        or len(shins) != 2
        or anatomy.joints[shins[0], 1] < legs[0].lowest + 0.25 * legs[0].length
    ):
        return model
    rows = []
    for leg, shin in zip(legs, shins, strict=True):
        ankle = (anatomy.joints[shin, 0], leg.lowest + 0.05 * leg.length, anatomy.joints[shin, 2], 1)
        rows.append([*(np.linalg.pinv(anatomy.bones[shin]) @ ankle)[:3], 0, 0, 0, 1, 1, 1, 1])
    grown = replace(
        skeleton,
        names=(*skeleton.names, *(f"{skeleton.names[shin]}_end" for shin in shins)),
        nodes=(*skeleton.nodes, *(max(skeleton.nodes) + number for number in (1, 2))),
        parents=(*skeleton.parents, *shins),
        rest=np.concatenate([skeleton.rest, rows]),
    )
    return replace(model, rig=Rig(grown, model.rig.clips, name=model.rig.name))
