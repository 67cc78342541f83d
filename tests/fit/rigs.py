"""Characters that the fitter has not been written for: changed copies of files, and crude walkers."""

import functools
import json
import struct

import numpy as np

import cinder
from cinder.fit import fit_character, steady_gait
from cinder.gltf import load_model
from tests.gltf.building import Gltf, turn

playground = functools.cache(cinder.load_project)
MANNEQUIN = playground().path_of(playground().document.player.model)
KNIGHT = "characters/KayKit_Knight.glb"
QUATERNIUS = "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"


def fitted(path, **options):
    return fit_character(playground(), path, **options)


def slide_at(project, speed, seconds=3):
    return steady_gait(project, speed, seconds).slide().metres_per_plant


def variant(source, target, *, bones=None, clips=None, frames=None, **wrapper):
    """`bones` and `clips` map old names to new; None drops a clip. `wrapper` is a new root.

    `frames` bakes each clip again: from its count of frames, at 30 a second, it lists those to keep.
    """
    data = source.read_bytes()
    gltf = Gltf()
    if data.startswith(b"glTF"):
        size = struct.unpack_from("<I", data, 12)[0]
        gltf.json, gltf.blob = json.loads(data[20 : 20 + size]), data[28 + size :]
    else:
        gltf.json = json.loads(data)
        gltf.blob = (source.parent / gltf.json["buffers"][0]["uri"]).read_bytes()
    del gltf.json["buffers"]
    for node in gltf.json["nodes"] if bones else ():
        node["name"] = bones(node.get("name", ""))
    if frames:
        gltf.json["animations"] = []
        for clip in load_model(source).rig.clips:
            if not clips or clips(clip.name) is not None:
                gltf.clip(clip.name, *_baked(clip, frames))
    if clips:
        renamed = ({**clip, "name": clips(clip["name"])} for clip in gltf.json["animations"])
        gltf.json["animations"] = [clip for clip in renamed if clip["name"] is not None]
    if wrapper:
        scene = gltf.json["scenes"][0]
        scene["nodes"] = [gltf.node(name="Armature", children=scene["nodes"], **wrapper)]
    return gltf.save(target)


def _baked(clip, frames):
    count = max(round((clip.end - clip.start) * 30), 1)
    kept = np.array(frames(count))
    at = clip.start + np.where(kept > count, kept % count, kept) / count * (clip.end - clip.start)
    for channel in (each for each in clip.channels if each.path != "weights"):
        keys = np.array(channel.values, float)
        if channel.path == "rotation":
            keys[1:] *= np.cumprod(np.where((keys[1:] * keys[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
        values = np.transpose([np.interp(at, channel.times, column) for column in keys.T])
        yield channel.node, channel.path, np.arange(1, len(kept) + 1) / 30, values


THIGH, SHIN, ANKLE_HEIGHT, FOOT = 0.44, 0.42, 0.09, 0.15
# Seconds a cycle, the share of it for which a foot is down, metres a second, and the hips' height.
GAITS = {"walk": (1.1, 0.6, 1.1, 0.87), "run": (0.7, 0.3, 3.4, 0.85)}
MIXAMO = (
    "mixamorig:Hips",
    "mixamorig:{Side}UpLeg",
    "mixamorig:{Side}Leg",
    "mixamorig:{Side}Foot",
    "mixamorig:{Side}ToeBase",
)


def walker(
    path, names=MIXAMO, clips=None, *, unit=1.0, z_up=False, yaw=0, travels=False, cycles=1, split=False,
    toes=True, decoys=False, lift=0.0, clips_turn=0, skirt=False, staff=False,
):  # fmt: skip
    """Boxes on bones, with flat feet that keep exactly to the speeds in GAITS. The left lands at phase 0.3.

    `unit` is the metres in one of its own, which its armature's scale makes up for. `split` puts a twist bone
    in the middle of each thigh and shin, and a pelvis bone above each leg.
    """
    gltf = Gltf()
    scene = gltf.node(name="", rotation=turn((0, 1, 0), yaw), translation=[0, lift, 0])
    armature = gltf.node(scene, name="Armature", scale=[unit] * 3, rotation=turn((1, 0, 0), 90 * z_up))
    root = gltf.node(armature, name="root", rotation=turn((1, 0, 0), -90 * z_up))
    boxes = []

    def bone(parent, name, offset, box=None):
        node = gltf.node(parent, name=name, translation=(np.array(offset) / unit).tolist())
        boxes.append((node, *(box or ((0, 0, 0), (0, 0, 0)))))
        return node

    def hanging(length):
        return (-0.05, -length, -0.05), (0.05, 0, 0.05)

    hips = bone(root, names[0], (0, THIGH + SHIN + ANKLE_HEIGHT, 0), ((-0.15, -0.05, -0.1), (0.15, 0.3, 0.1)))
    chest = bone(hips, "", (0, 0.3, 0), ((-0.15, 0, -0.1), (0.15, 0.25, 0.1)))
    bone(chest, "", (0, 0.25, 0), ((-0.1, 0, -0.1), (0.1, 0.25, 0.1)))
    legs = []
    for side, x in (("Left", 0.1), ("Right", -0.1)):
        thigh, knee, ankle, toe = (name.format(Side=side, s=side[0].lower(), S=side[0]) for name in names[1:])
        arm = bone(chest, "", (2.2 * x, 0.2, 0), hanging(0.3))
        bone(bone(arm, "", (0, -0.3, 0), hanging(0.3)), "", (0, -0.3, 0), hanging(0.15))
        parent, joints = bone(hips, "", (x / 4, 0.08, 0)) if split else hips, []
        offset = (x * 0.75, -0.08, 0) if split else (x, 0, 0)
        for name, length in ((thigh, THIGH), (knee, SHIN)):
            length /= 1 + split
            joints.append(parent := bone(parent, name, offset, hanging(length)))
            offset = (0, -length, 0)
            parent = bone(parent, f"{name}.001", offset, hanging(length)) if split else parent
        joints.append(bone(parent, ankle, offset, ((-0.05, -ANKLE_HEIGHT, -0.06), (0.05, 0, FOOT))))
        if toes:
            ball = bone(
                joints[2], toe, (0, 0.02 - ANKLE_HEIGHT, FOOT), ((-0.05, -0.02, 0), (0.05, 0.02, 0.07))
            )
            gltf.node(ball, name=f"{toe}_End", translation=[0, 0, 0.07 / unit])
        for z in (0.15, -0.15) if skirt else ():
            strand = bone(hips, "", (1.6 * x, 0, z), hanging(0.4))
            bone(bone(strand, "", (0, -0.4, 0), hanging(0.4)), "", (0, -0.4, 0), hanging(0.14))
        if staff and x > 0:
            bone(arm, "", (0.1, -0.6, 0), hanging(0.97))
        if decoys:
            control = gltf.node(
                root, name=f"ik_foot_{side[0].lower()}", translation=[x / unit, 0.09 / unit, 0]
            )
            gltf.node(control, name=f"{side}Toe", translation=[0, -0.07 / unit, FOOT / unit])
        legs.append(joints)

    corners = np.array(np.meshgrid((0, 1), (0, 1), (0, 1))).reshape(3, -1).T
    solid = [(i, box) for i, box in enumerate(boxes) if box[1] != box[2]]
    points = [
        (gltf.world(node) @ (*np.where(corner, high, low) / unit, 1))[:3]
        for _, (node, low, high) in solid
        for corner in corners
    ]
    mesh = gltf.mesh(
        points,
        [8 * n + i for n in range(len(solid)) for i in (0, 1, 2, 5, 6, 7, 0, 3, 4)],
        JOINTS_0=[(i, 0, 0, 0) for i, _ in solid for _ in corners],
        WEIGHTS_0=[(1, 0, 0, 0)] * len(points),
    )
    gltf.node(name="Body", mesh=mesh, skin=gltf.skin([node for node, *_ in boxes]))

    for kind, name in (clips or {"idle": "Idle", "walk": "Walking", "run": "Running"}).items():
        seconds, duty, speed, height = GAITS.get(kind, (2.0, 1.0, 0.0, 0.93))
        laps = cycles if speed else 1
        times = np.linspace(0, seconds * laps, round(30 * seconds * laps) + 1)
        places = [(0, height / unit, travels * speed * time / unit) for time in times]
        channels = [
            (hips, "translation", times, places),
            (scene, "rotation", [0], [turn((0, 1, 0), yaw + clips_turn)]),
        ]
        for joints, lands in zip(legs, (0.3, 0.8), strict=True):
            angles = np.array(
                [_leg_angles((time / seconds - lands) % 1, duty, speed * seconds, height) for time in times]
            )
            channels += [
                (joint, "rotation", times, [turn((1, 0, 0), a) for a in column])
                for joint, column in zip(joints, angles.T, strict=True)
            ]
        gltf.clip(name, *channels)
    return gltf.save(path)


def _leg_angles(phase, duty, stride, hip_height):
    reach, swing = stride * duty / 2, max(phase - duty, 0) / max(1 - duty, 1e-9)
    ahead = reach - stride * phase if phase <= duty else -reach * np.cos(np.pi * swing)
    down = hip_height - ANKLE_HEIGHT - 0.14 * np.sin(np.pi * swing)
    distance = min(np.hypot(ahead, down), THIGH + SHIN)
    at_hip = np.arccos(min((THIGH**2 + distance**2 - SHIN**2) / (2 * THIGH * distance), 1))
    bend = np.arccos(min((distance**2 - THIGH**2 - SHIN**2) / (2 * THIGH * SHIN), 1))
    thigh = -np.arctan2(ahead, down) - at_hip
    return np.degrees([thigh, bend, -thigh - bend])
