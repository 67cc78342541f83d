"""Finds the meshes and bones that a character's `hidden` and `attachments` name."""

import numpy as np
from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Floats
from cinder.anim import Rig
from cinder.models import Model
from cinder.project._internal import CharacterBase
from cinder.sim._characters._physique import physique_problems

_FLATTEST = 1e-9


class Socket(Struct, frozen=True, eq=False):
    """A bone, as something that is skinned to the palette can hang on it."""

    joint: int
    """The entry of the palette that moves with the bone."""
    frame: Floats
    """The `MeshPart.transform` of a part that is skinned to that entry."""
    to_skin: Floats
    """From the bone's own axes, in metres, to the space of such a part's vertices."""


def outfit_problems(model: Model, settings: CharacterBase, design: str | None = None) -> tuple[str, ...]:
    """A message for each name that the model lacks. A mesh that was renamed must not stop the game."""
    owner = "player" if design is None else f"characters[{quoted(design)}]"
    problems = [f"{owner}.hidden: {each}" for each in hidden_nodes(model, settings.hidden)[1]]
    for index, attachment in enumerate(settings.attachments):
        try:
            find_socket(model.rig, attachment.bone, settings.scale)
        except BadValueError as error:
            problems.append(f"{owner}.attachments[{index}].bone: {error}")
    return (*problems, *physique_problems(model, settings, owner))


def find_socket(rig: Rig, name: str | int, scale: float) -> Socket:
    """Raises if nothing can hang on that bone. `scale` is the character's."""
    shown = quoted(name)
    if (bone := rig.skeleton.find(name)) is None:
        raise BadValueError(
            f"no bone {shown} in {rig.name}. {suggest(str(name), filter(None, rig.skeleton.names))}"
        )
    if (joint := _joint_for(rig, bone)) is None:
        raise BadValueError(f"no mesh hangs on the bone {shown}, or on any above it. Choose one in the body.")
    rest = rig.sample()
    frame = np.linalg.inv([skin.to_mesh for skin in rig.skeleton.skins for _ in skin.bones][joint])
    skinning = frame @ np.vstack([rest.palette[joint], (0, 0, 0, 1)])
    stretches = np.linalg.svd(skinning[:3, :3], compute_uv=False)
    if stretches[2] <= _FLATTEST * stretches[0]:
        raise BadValueError(f"the bone {shown} is scaled to nothing at rest. Choose another.")
    return Socket(joint, frame, np.linalg.inv(skinning) @ _upright(rest.bones[bone].astype(float), scale))


def hidden_nodes(model: Model, hidden: tuple[str | int, ...]) -> tuple[frozenset[int], list[str]]:
    """The nodes of those meshes, and a message for each that is not found. A bone may share a mesh's name."""
    skeleton = model.rig.skeleton
    name_of = dict(zip(skeleton.nodes, skeleton.names, strict=True))
    meshes = {part.node: name_of.get(part.node, "") for part in model.parts}
    nodes, problems = set(), []
    for wanted in hidden:
        found = next((node for node, name in meshes.items() if wanted in (node, name)), None)
        if found is None:
            hint = suggest(str(wanted), filter(None, meshes.values()))
            problems.append(f"no mesh {quoted(wanted)} in {model.rig.name}. {hint}")
        else:
            nodes.add(found)
    return frozenset(nodes), problems


def _joint_for(rig: Rig, bone: int) -> int | None:
    """An entry of the palette that moves with the bone: its own, a fixed child's, or an ancestor's."""
    parents = rig.skeleton.parents
    bones = [each for skin in rig.skeleton.skins for each in skin.bones]
    while bone >= 0:
        if bone in bones:
            return bones.index(bone)
        for joint, child in enumerate(bones):
            if parents[child] == bone and _is_fixed(rig, child):
                return joint
        bone = parents[bone]
    return None


def _is_fixed(rig: Rig, bone: int) -> bool:
    node = rig.skeleton.nodes[bone]
    channels = (each for clip in rig.clips for each in clip.channels if each.node == node)
    return all(each.path == "weights" or np.allclose(each.values, each.values[0]) for each in channels)


def _upright(bone: Floats, scale: float) -> Floats:
    """A matrix at the bone and turned as it is, but in metres, and never stretched or mirrored."""
    left, _, right = np.linalg.svd(bone[:, :3])
    turn, socket = left @ right, np.eye(4)
    turn[:, 0] *= np.sign(np.linalg.det(turn))
    socket[:3, :3], socket[:3, 3] = turn / scale, bone[:, 3]
    return socket
