"""Where a character's bones are, and a mannequin with a tail."""

import json
import struct

import numpy as np

from cinder._files import ASSETS
from cinder.sim import build_render_scene
from tests.gltf.building import Gltf

LINK = 0.2


def frames(sim):
    """The player's bones in the world, as (bones, 3, 4)."""
    matrix, pose = sim.player_pose()
    placed = matrix[:3, :3] @ pose.bones
    placed[:, :, 3] += matrix[:3, 3]
    return placed


def joints(sim, *names):
    find = sim.animator.rig.skeleton.find
    return frames(sim)[[find(name) for name in names] or slice(None), :, 3]


def head_of(sim, row):
    """The 3x4 by which a mannequin's head is drawn: from where it is at rest to the world."""
    drawn = [
        (model.model.rig.skeleton, matrix, palette)
        for model in build_render_scene(sim).models
        for matrix, palette in zip(
            model.transform.reshape(-1, 4, 4),
            model.palette.reshape(-1, *model.palette.shape[-3:]),
            strict=True,
        )
    ]
    skeleton, matrix, palette = drawn[row]
    return matrix[:3] @ np.vstack(
        [palette[skeleton.skins[0].bones.index(skeleton.find("Head"))], (0, 0, 0, 1)]
    )


def tailed(path, extensions=None):
    """The mannequin with three nodes, `LINK` apart, straight back from its Root, at a height of a metre.

    `extensions` makes the file's from their node indices and Root's.
    """
    data, gltf = (ASSETS / "models" / "mannequin.glb").read_bytes(), Gltf()
    size = struct.unpack_from("<I", data, 12)[0]
    gltf.json, gltf.blob = json.loads(data[20 : 20 + size]), data[28 + size :]
    del gltf.json["buffers"]
    nodes = [gltf.node(0, name="Tail0", translation=[0, 1, -0.3])]
    for number in (1, 2):
        nodes.append(gltf.node(nodes[-1], name=f"Tail{number}", translation=[0, 0, -LINK]))
    if extensions:
        gltf.json["extensions"] = extensions(nodes, 0)
        gltf.json["extensionsUsed"] = [*gltf.json["extensions"]]
    return str(gltf.save(path))
