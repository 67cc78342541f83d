"""A character as it is drawn: without its hidden meshes, and with what is attached to its bones.

Each piece is a model on the character's own rig, skinned to the palette that the animators already make. So a
tick does nothing for it, and whatever can draw the character can draw the pieces.
"""

import contextlib
import functools
import weakref
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from cinder._errors import BadValueError
from cinder._maths import Floats, compose, quat_from_degrees
from cinder.models import MeshPart, Model, Surface
from cinder.project import BoneAttachment, Player
from cinder.sim._characters._attachments import find_socket, hidden_nodes
from cinder.sim._models import ModelStore
from cinder.sim._view._geometry import geometry_of, linear_color

_PIECES_KEPT = 64


class _OutfitCache:
    """Keeps the pieces, so that the renderer uploads only the one that an edit has changed."""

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
    ) -> tuple[Model, ...]:
        pieces = [self._body(model, hidden_nodes(model, hidden)[0])]
        for attachment, source in attachments:
            with contextlib.suppress(BadValueError):  # `Simulation.outfit_problems` tells of it
                pieces.append(self._piece(model, scale, attachment, source))
        return tuple(piece for piece in pieces if piece.parts)


_caches = weakref.WeakKeyDictionary[ModelStore, dict[str | None, _OutfitCache]]()
"""A cache for each design, so that however many there are, none drives out another's pieces."""


def outfit_of(models: ModelStore, settings: Player, design: str | None = None) -> tuple[Model, ...] | None:
    """The pieces that are drawn in place of a character's model, or None if it is drawn just as it is."""
    if not (settings.hidden or settings.attachments):
        return None
    caches = _caches.setdefault(models, {})
    cache = caches.get(design) or caches.setdefault(design, _OutfitCache())
    attached = tuple(zip(settings.attachments, models.attached(settings, design), strict=True))
    return cache.outfit(models.character(settings, design), settings.scale, settings.hidden, attached)


def without(model: Model, nodes: frozenset[int]) -> Model:
    """Returns the model without the meshes of those nodes."""
    parts = tuple(part for part in model.parts if part.node not in nodes)
    return replace(model, parts=parts) if nodes else model


def _attached(model: Model, scale: float, attachment: BoneAttachment, source: Model | None) -> Model:
    socket = find_socket(model.rig, attachment.bone, scale)
    to_skin = socket.to_skin @ compose(
        attachment.position, quat_from_degrees(attachment.angles), attachment.scale
    )
    parts = _at_rest(source) if source else [_shape_part(attachment)]
    bound = tuple(_bound(part, to_skin @ matrix, socket.joint, socket.frame) for part, matrix in parts)
    files = source or model
    return replace(model, path=files.path, files=files.files, parts=bound)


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
    """Returns the part moved by the matrix, and skinned wholly to that entry of the palette."""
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
