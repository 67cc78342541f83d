"""The player as it is drawn: without its hidden meshes, and with what is attached to its bones.

Each piece is a model on the player's own rig, skinned to the palette that the animators already make. So a
tick does nothing for it, and whatever can draw the player can draw the pieces.
"""

import functools
from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import Floats, compose, quat_from_degrees
from cinder.anim import Rig
from cinder.models import MeshPart, Model, Surface
from cinder.project import BoneAttachment
from cinder.sim._geometry import geometry_of, linear_color

_PIECES_KEPT = 64
_FLATTEST = 1e-9


class Outfit(Struct, frozen=True, eq=False):
    pieces: tuple[Model, ...] | None = None
    """None if the model is drawn just as it is."""
    problems: tuple[str, ...] = ()


class Wardrobe:
    """It keeps the pieces, so that the renderer uploads only the one that an edit has changed."""

    def __init__(self) -> None:
        self._body = functools.lru_cache(2)(without)
        self._piece = functools.lru_cache(_PIECES_KEPT)(_attached)
        self.outfit = functools.lru_cache(2)(self._outfit)

    def _outfit(
        self,
        model: Model,
        scale: float,
        hidden: tuple[str | int, ...],
        attachments: tuple[tuple[BoneAttachment, Model | None], ...],
    ) -> Outfit:
        """A name that the model lacks is passed over: a mesh that was renamed must not stop the game."""
        nodes, problems = hidden_nodes(model, hidden)
        pieces = [self._body(model, nodes)]
        for index, (attachment, source) in enumerate(attachments):
            try:
                pieces.append(self._piece(model, scale, attachment, source))
            except BadValueError as error:
                problems.append(f"player.attachments[{index}].bone: {error}")
        return Outfit(tuple(piece for piece in pieces if piece.parts), tuple(problems))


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
            problems.append(f"player.hidden: no mesh {quoted(wanted)} in {model.rig.name}. {hint}")
        else:
            nodes.add(found)
    return frozenset(nodes), problems


def without(model: Model, nodes: frozenset[int]) -> Model:
    parts = tuple(part for part in model.parts if part.node not in nodes)
    return replace(model, parts=parts) if nodes else model


def _attached(model: Model, scale: float, attachment: BoneAttachment, source: Model | None) -> Model:
    rig, name = model.rig, quoted(attachment.bone)
    if (bone := rig.skeleton.find(attachment.bone)) is None:
        hint = suggest(str(attachment.bone), filter(None, rig.skeleton.names))
        raise BadValueError(f"no bone {name} in {rig.name}. {hint}")
    if (joint := _joint_for(rig, bone)) is None:
        raise BadValueError(f"no mesh hangs on the bone {name}, or on any above it. Choose one in the body.")
    rest = rig.sample()
    frame = np.linalg.inv([skin.to_mesh for skin in rig.skeleton.skins for _ in skin.bones][joint])
    skinning = frame @ np.vstack([rest.palette[joint], (0, 0, 0, 1)])
    stretches = np.linalg.svd(skinning[:3, :3], compute_uv=False)
    if stretches[2] <= _FLATTEST * stretches[0]:
        raise BadValueError(f"the bone {name} is scaled to nothing at rest. Choose another.")
    own = compose(attachment.position, quat_from_degrees(attachment.angles), attachment.scale)
    to_skin = np.linalg.inv(skinning) @ _socket(rest.bones[bone].astype(float), scale) @ own
    parts = _at_rest(source) if source else [_shape_part(attachment)]
    bound = tuple(_bound(part, to_skin @ matrix, joint, frame) for part, matrix in parts)
    files = source or model
    return replace(model, path=files.path, files=files.files, parts=bound)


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


def _socket(bone: Floats, scale: float) -> Floats:
    """At the bone and turned as it is, but in metres, and never stretched or mirrored."""
    left, _, right = np.linalg.svd(bone[:, :3])
    turn, socket = left @ right, np.eye(4)
    turn[:, 0] *= np.sign(np.linalg.det(turn))
    socket[:3, :3], socket[:3, 3] = turn / scale, bone[:, 3]
    return socket


def _at_rest(model: Model) -> Iterator[tuple[MeshPart, Floats]]:
    """Each part, and the matrix that puts it in its place. A skinned one is posed by its own weights."""
    pose, palette = model.sample(), model.rig.sample().palette
    for part in model.parts:
        matrix = part.transform @ np.vstack([palette[part.main_joint()], (0, 0, 0, 1)])
        points = (pose.vertices(part) - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T
        yield replace(part, positions=points.astype(np.float32)), matrix


def _shape_part(attachment: BoneAttachment) -> tuple[MeshPart, Floats]:
    assert attachment.shape
    geometry, size = geometry_of(attachment.shape)
    red, green, blue = linear_color(attachment.color)
    unused = np.empty(0, np.float32)  # `_bound` fills these in
    part = MeshPart(
        positions=geometry.positions,
        normals=geometry.normals,
        colors=None,
        uvs={},
        triangles=geometry.triangles,
        joints=np.empty(0, np.uint32),
        weights=unused,
        morph_positions=unused,
        morph_normals=unused,
        first_morph=0,
        transform=np.eye(4),
        surface=Surface(color=(red, green, blue, 1)),
    )
    return part, np.diag([*size, 1.0])


def _bound(part: MeshPart, matrix: Floats, joint: int, frame: Floats) -> MeshPart:
    """Moved by the matrix, and skinned wholly to that entry of the palette."""
    count, linear, normals = len(part.positions), matrix[:3, :3], part.normals
    if normals is not None:
        turned = normals @ np.linalg.pinv(linear)
        normals = (turned / np.linalg.norm(turned, axis=1, keepdims=True).clip(1e-30)).astype(np.float32)
    no_morphs = np.empty((0, count, 3), np.float32)
    return replace(
        part,
        positions=(part.positions @ linear.T + matrix[:3, 3]).astype(np.float32),
        normals=normals,
        triangles=part.triangles[:, ::-1] if np.linalg.det(linear) < 0 else part.triangles,
        joints=np.full((count, 4), joint, np.uint32),
        weights=np.tile(np.array([1, 0, 0, 0], np.float32), (count, 1)),
        morph_positions=no_morphs,
        morph_normals=no_morphs,
        first_morph=0,
        transform=frame,
        node=-1,
    )
