"""The crowd's rig and clips, and what exact sampling makes of them."""

import numpy as np
from numpy.typing import NDArray

from cinder.anim import Clip, ClipChannel, Rig, Skeleton, Skin

Floats = NDArray[np.float64]

JOINTS, KEYS = 64, 30
PARENTS = tuple(-1 if j == 0 else j // 8 if j % 8 == 0 else j - 1 for j in range(JOINTS))


def keys_of(clip: int) -> tuple[Floats, Floats]:
    """Translations (keys, joints, 3) and rotations (keys, joints, 4). The last key is the first again."""
    k, j = np.arange(KEYS + 1)[:, None], np.arange(JOINTS)
    a = 2 * np.pi * k / KEYS + 0.37 * j + 1.3 * clip
    axes = _unit(np.stack([np.sin(j + clip), np.cos(2 * j + clip), np.full(JOINTS, 0.5)], -1))
    half = 0.3 * np.sin(a)[..., None]
    translations = np.stack([0.02 * np.sin(a), np.full(a.shape, 0.1), 0.02 * np.cos(a)], -1)
    return translations, np.concatenate([axes * np.sin(half), np.cos(half)], -1, dtype=np.float64)


def phases(count: int) -> Floats:
    return 0.618034 * np.arange(count, dtype=np.float64) % 1


def weights(count: int) -> Floats:
    """Of the second clip."""
    return 0.25 + 0.5 * (0.754878 * np.arange(count, dtype=np.float64) % 1)


def bind_pose() -> Floats:
    """(joints, 4, 4): every joint 10 cm above its parent."""
    return _in_model_space(np.tile([0, 0.1, 0], (JOINTS, 1)), np.tile([0.0, 0, 0, 1], (JOINTS, 1)))


def make_rig() -> Rig:
    joints = tuple(range(JOINTS))
    rest = np.tile([0, 0.1, 0, 0, 0, 0, 1, 1, 1, 1], (JOINTS, 1))
    skin = Skin(joints, np.linalg.inv(bind_pose()), np.eye(4))
    skeleton = Skeleton(tuple(f"j{j}" for j in joints), joints, PARENTS, rest, (skin,))
    times, clips = np.linspace(0, 1, KEYS + 1), []
    for clip, name in enumerate(("first", "second")):
        translations, rotations = keys_of(clip)
        moves = (ClipChannel(j, "translation", "LINEAR", times, translations[:, j]) for j in joints)
        turns = (ClipChannel(j, "rotation", "LINEAR", times, rotations[:, j]) for j in joints)
        clips.append(Clip(name, (*moves, *turns)))
    return Rig(skeleton, clips)


def exact_joints(count: int, seconds: float) -> Floats:
    """(count, joints, 3): each clip sampled by slerp in float64, and the two blended by nlerp."""
    at = (phases(count) + seconds) % 1 * KEYS
    key, t = at.astype(int), (at % 1)[:, None, None]
    moved, turned = np.zeros((count, JOINTS, 3)), np.zeros((count, JOINTS, 4))
    for clip, weight in enumerate((1 - weights(count), weights(count))):
        translations, rotations = keys_of(clip)
        a, b = rotations[key], rotations[key + 1]
        angle = np.maximum(np.arccos(np.minimum((a * b).sum(-1, keepdims=True), 1)), 1e-8)
        turned += (
            weight[:, None, None] * (np.sin((1 - t) * angle) * a + np.sin(t * angle) * b) / np.sin(angle)
        )
        moved += weight[:, None, None] * ((1 - t) * translations[key] + t * translations[key + 1])
    return _in_model_space(moved, _unit(turned))[..., :3, 3]


def joints_of(palettes: NDArray[np.floating]) -> Floats:
    """Where skinning matrices, (..., joints, 3, 4), put the joints."""
    return np.asarray(np.einsum("...jrc,jc->...jr", palettes, bind_pose()[:, :, 3]))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _in_model_space(translations: Floats, rotations: Floats) -> Floats:
    axis, w = rotations[..., :3], rotations[..., 3:]
    matrices = np.zeros((*translations.shape[:-1], 4, 4))
    for column, v in enumerate(np.eye(3)):
        matrices[..., :3, column] = v + 2 * np.cross(axis, np.cross(axis, v) + w * v)
    matrices[..., :3, 3], matrices[..., 3, 3] = translations, 1
    for joint, parent in enumerate(PARENTS):
        if parent >= 0:
            matrices[..., joint, :, :] = matrices[..., parent, :, :] @ matrices[..., joint, :, :]
    return matrices
