"""The pose in which a skeleton was skinned. Its rest pose may be any frame of any clip."""

import numpy as np

from cinder._maths import Floats, compose, rotations_of, square, unit_rotations
from cinder.anim._skeleton import Skeleton, Skin
from cinder.anim._spaces import local_poses, model_space

_SAME_TURN = 0.02  # between the entries of two rotation matrices


def bind_pose(skeleton: Skeleton) -> Floats:
    """The bind pose, in rows as in `Skeleton.rest`. Bones that are in no usable skin stay at rest."""
    rest = np.array(skeleton.rest, float).reshape(-1, 10)
    rest[:, 3:7] = unit_rotations(rest[:, 3:7])
    at_rest = model_space(skeleton.parents, rest)
    skins = sorted(
        (skin for skin in skeleton.skins if len(skin.bones) > 2), key=lambda skin: -len(skin.bones)
    )
    skins = [skin for skin in skins[:16] if _is_sound(skeleton, skin, at_rest)]
    if not any(_is_posed(skin, at_rest) for skin in skins):
        return rest

    local, posed = compose(rest[:, :3], rest[:, 3:7], rest[:, 7:]), at_rest.copy()
    binds = [dict(zip(skin.bones, square(skin.inverse_binds), strict=True)) for skin in skins]
    # Each skin has a space of its own, which the first of its joints to be placed ties to the model's.
    spaces: dict[int, Floats] = {}
    for bone, parent in enumerate(skeleton.parents):
        above = posed[parent] if parent >= 0 else np.eye(4)
        posed[bone] = above @ local[bone]
        holders = [index for index, each in enumerate(binds) if bone in each]
        if known := [index for index in holders if index in spaces]:
            posed[bone] = spaces[known[0]] @ np.linalg.inv(binds[known[0]][bone])
        elif holders:
            # It is turned as it was bound, but for the quarter turns by which an exporter changes axes.
            frame, own, bound = rotations_of(np.array([above, posed[bone], binds[holders[0]][bone]]))
            upright = frame @ quarter_turns(frame.T @ own @ bound) @ bound.T
            posed[bone, :3, :3] = upright @ own.T @ posed[bone, :3, :3]
        for index in holders:
            spaces.setdefault(index, posed[bone] @ binds[index][bone])
    rows = local_poses(skeleton, posed)
    return rows if np.isfinite(rows).all() else rest


def quarter_turns(rotation: Floats) -> Floats:
    """The nearest matrix that only swaps and reverses axes."""
    left, nearest = np.abs(rotation), np.zeros((3, 3))
    for _ in range(3):
        row, column = np.unravel_index(left.argmax(), (3, 3))
        nearest[row, column] = -1 if rotation[row, column] < 0 else 1
        left[row], left[:, column] = -1, -1
    return nearest


def _is_posed(skin: Skin, at_rest: Floats) -> bool:
    turns = rotations_of(at_rest[list(skin.bones)] @ square(skin.inverse_binds))
    return bool(np.ptp(turns, axis=0).max() > _SAME_TURN)


def _is_sound(skeleton: Skeleton, skin: Skin, at_rest: Floats) -> bool:
    """Whether its matrices hold a pose of this skeleton, with bones of the lengths that they have at rest."""
    binds = dict(zip(skin.bones, square(skin.inverse_binds), strict=True))
    pairs = [(bone, skeleton.parents[bone]) for bone in binds if skeleton.parents[bone] in binds]
    matrices = np.array([*binds.values(), *at_rest[list(binds)]])
    if not pairs or not (np.abs(np.linalg.det(matrices)) > 1e-30).all():
        return False
    bound = np.array([(binds[parent] @ np.linalg.inv(binds[bone]))[:3, 3] for bone, parent in pairs])
    resting = np.asarray(skeleton.rest, float)[[bone for bone, _ in pairs], :3]
    lengths = np.linalg.norm([bound, resting], axis=-1)
    return bool(np.mean(np.abs(lengths[0] - lengths[1]) <= 0.1 * lengths[1] + 1e-4 * lengths[1].max()) > 0.6)
