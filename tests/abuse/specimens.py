"""Small, sound files that between them use every part of each format, for the fuzzers to start from."""

import functools
import json
import tomllib
from pathlib import Path

import DracoPy
import meshopt
import numpy as np

from tests.gltf.building import QUAD, QUAD_UVS, Gltf, arm, image_bytes, matrix, turn
from tests.models import fbx_building

FROZEN = Path(__file__).parents[1] / "frozen"
_GRID = np.float32([(x, (x * z) % 3, z) for x in range(5) for z in range(5)])
_CELLS = [5 * x + z for x in range(4) for z in range(4)]
_FACES = np.uint32([face for i in _CELLS for face in ((i, i + 1, i + 5), (i + 1, i + 6, i + 5))])
BVH = """HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT LeftLeg
  {
    OFFSET 10 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -90 0
    }
  }
  JOINT Spine
  {
    OFFSET 0 0 0
    CHANNELS 3 Yrotation Xrotation Zrotation
    End Site
    {
      OFFSET 0 120 0
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 90 0 0 0 0 0 0 0 0 0 0
0 90 50 0 0 0 0 -90 0 0 0 0
0 90 100 0 0 0 0 0 0 0 0 90
"""


def crc(data, polynomial, bits):
    value = 0
    for bit in np.unpackbits(np.frombuffer(data, np.uint8)).tolist():
        value = (value << 1 ^ (polynomial if (value >> bits - 1) ^ bit else 0)) % 2**bits
    return value.to_bytes(bits // 8)


def character():
    gltf = arm(scale=[0.5, 0.5, 0.5], rotation=turn((1, 0, 0), 20))
    moved = {"KHR_texture_transform": {"offset": [0.5, 0], "rotation": 1, "scale": [2, 2], "texCoord": 0}}
    look = {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": gltf.texture([[(9, 9, 9)] * 4] * 4)}},
        "normalTexture": {"index": gltf.texture([[(9, 9, 9)]], "JPEG", wrapS=33071), "extensions": moved},
        "emissiveTexture": {"index": gltf.texture([[(9, 9, 9)]], "WEBP")},
        "alphaMode": "MASK",
    }
    changed = {"indices": {"bufferView": gltf.view(b"\1\3"), "componentType": 5121}, "count": 2}
    changed["values"] = {"bufferView": gltf.view(np.ones(6, np.float32).tobytes())}
    bulge = gltf.add("accessors", componentType=5126, count=6, type="VEC3", sparse=changed)
    mesh = gltf.mesh(
        QUAD,
        range(6),
        [{"POSITION": bulge}, {"NORMAL": QUAD}],
        NORMAL=[(0, 0, 1)] * 6,
        COLOR_0=gltf.accessor([(9, 9, 9, 255)] * 6, "uint8", normalized=True),
        TEXCOORD_0=QUAD_UVS,
        material=gltf.add("materials", **look),
        mode=5,
    )
    face = gltf.node(name="Face", mesh=mesh, weights=[0.5, 0], matrix=matrix((0, 1, 0)).T.ravel().tolist())
    gltf.clip(
        "Puff",
        (face, "weights", [0, 1], [0, 0, 1, 1, 1, 0] * 2, "CUBICSPLINE"),
        (1, "translation", [0, 0.5, 1], [(0, 0, 0), (0, 0, 1), (1, 0, 2)]),
        (1, "rotation", [0, 2], [(0, 0, 0, 1)] * 3 + [turn((0, 1, 0), 120)] * 3, "CUBICSPLINE"),
        (2, "scale", [0.2, 0.7], [(1, 1, 1), (2, 1, 1)], "STEP"),
    )
    gltf.add("scenes", nodes=[0, 3, face])
    return gltf


def fbx_character():
    fbx = fbx_building.arm()
    paint = fbx.material(fbx.body, DiffuseColor=(1, 0, 0), EmissiveColor=(0, 1, 0), Opacity=0.5)
    fbx.texture(paint, "C:\\art\\skin.tga", image_bytes([[(9, 9, 9)] * 3] * 2, "TGA"), Rotation=(0, 0, 30))
    fbx.texture(paint, "mask.png", image_bytes([[(0, 0, 0), (255, 255, 255)]]), to="TransparentColor")
    fbx.texture(paint, "bumps.dds", image_bytes([[(128, 128, 255)]], "DDS"), to="NormalMap", WrapModeU=1)
    face = fbx.node("Face", fbx.elbow, InheritType=2, PreRotation=(0, 40, 0), GeometricScaling=(1, 2, 1))
    mesh = fbx.mesh(
        face, 9 * _GRID, [(0, 1, 7, 6, 11, 5), (2, 3, 8)], colors=[(1, 0.5, 0, 1)] * 25, slots=[0, 1]
    )
    for name in ("Skin", "Eyes"):
        fbx.material(face, name)
    puff = fbx.blend(mesh, "Puff", {50: {1: (0, 9, 0)}, 100: {1: (9, 0, 0), 3: (0, 0, 9)}}, percent=10.0)
    fbx.take(
        "mixamo.com",
        0.1,
        0.4,
        (puff, "DeformPercent", [0, 0.3], [0, 100]),
        (fbx.elbow, "Lcl Scaling", [0.2, 0.4], [(1, 1, 1), (2, 1, 1)]),
        (fbx.shoulder, "Lcl Translation", [0, 0.2, 0.5], [(0, 0, 0), (0, 0, 50), (20, 0, 90)]),
        flags=fbx_building.CUBIC,
    )
    return fbx


def biped(*, arms=False):
    """Hips and two legs, which swing in place. With arms it is a humanoid."""
    gltf = Gltf()
    hips = gltf.node(gltf.node(name="Armature"), name="Hips", translation=[0, 1, 0])
    joints, thighs = [hips, gltf.node(hips, name="Head", translation=[0, 0.7, 0])], []
    for side, x in (("Left", 0.1), ("Right", -0.1)):
        bone = hips
        for name, rise in (("Arm", 0.5), ("ForeArm", 0), ("Hand", 0)) if arms else ():
            joints.append(bone := gltf.node(bone, name=side + name, translation=[2.5 * x, rise, 0]))
        bone = hips
        places = {
            "UpLeg": [x, 0, 0],
            "Leg": [0, -0.45, 0.03],
            "Foot": [0, -0.45, -0.03],
            "Toe": [0, -0.1, 0.15],
        }
        for name, place in places.items():
            joints.append(bone := gltf.node(bone, name=side + name, translation=place))
        thighs.append(joints[-4])
    corners = [gltf.world(joint)[:3, 3] + offset for joint in joints for offset in np.eye(3) * 0.05]
    skinned = [(i, 0, 0, 0) for i in range(len(joints)) for _ in range(3)]
    mesh = gltf.mesh(corners, JOINTS_0=skinned, WEIGHTS_0=[(1, 0, 0, 0)] * len(skinned))
    gltf.node(name="Skin", mesh=mesh, skin=gltf.skin(joints))
    for name, seconds, swing in (("Idle", 2, 1), ("Walk", 1, 20), ("Run", 0.6, 35), ("Jump", 0.5, 9)):
        phases, channels = np.linspace(0, 1, 9), []
        for thigh, angles in zip(thighs, (2 * np.pi * phases, 2 * np.pi * phases + np.pi), strict=True):
            for bone, turns in ((thigh, -np.sin(angles)), (thigh + 1, 2 * np.maximum(np.cos(angles), 0))):
                channels.append(
                    (bone, "rotation", phases * seconds, [turn((1, 0, 0), swing * t) for t in turns])
                )
        gltf.clip(name, *channels, (hips, "translation", [0, seconds], [(0, 1, 0), (0, 1, swing // 30)]))
    return gltf


def _draco(level):
    gltf = Gltf()
    data = DracoPy.encode(
        _GRID, _FACES, 12, level, preserve_order=level == 0, tex_coord=_GRID[:, ::2] / 4.0 + np.zeros(2)
    )
    ids = {each["data"].shape[1]: each["unique_id"] for each in DracoPy.decode(data).attributes}
    packed = {"bufferView": gltf.view(data), "attributes": {"POSITION": ids[3]}}
    position = gltf.add("accessors", componentType=5126, count=len(_GRID), type="VEC3")
    indices = gltf.add("accessors", componentType=5123, count=_FACES.size, type="SCALAR")
    gltf.node(mesh=gltf.mesh(position, indices, extensions={"KHR_draco_mesh_compression": packed}))
    return gltf


def _meshopt():
    gltf = Gltf()

    def packed(data, stride, count, mode, **more):
        view = gltf.view(data)
        stored = gltf.json["bufferViews"][view]
        how = {**stored, "byteStride": stride, "count": count, "mode": mode, **more}
        stored |= {"byteLength": stride * count, "extensions": {"EXT_meshopt_compression": how}}
        return view

    points = meshopt.encode_gltf_buffer(meshopt.encode_filter_exp(_GRID, 15), "ATTRIBUTES")
    view = packed(points, 12, len(_GRID), "ATTRIBUTES", filter="EXPONENTIAL")
    position = gltf.add("accessors", bufferView=view, componentType=5126, count=len(_GRID), type="VEC3")
    for mode in ("TRIANGLES", "INDICES"):
        view = packed(meshopt.encode_gltf_buffer(_FACES.ravel(), mode), 4, _FACES.size, mode)
        indices = gltf.add("accessors", bufferView=view, componentType=5125, count=_FACES.size, type="SCALAR")
        gltf.node(mesh=gltf.mesh(position, indices))
    return gltf


@functools.cache
def models():
    """By kind, each as its JSON and its buffer."""
    made = {"plain": [character()], "draco": [_draco(0), _draco(5), _draco(10)], "meshopt": [_meshopt()]}
    made["biped"], made["vrm"] = [biped(), biped(arms=True)], [character(), character()]
    bones = {"hips": 1, "leftThumbProximal": 2, "leftThumbIntermediate": 3}
    listed = {"humanBones": [{"bone": bone, "node": node} for bone, node in bones.items()]}
    keyed = {"humanBones": {bone: {"node": node} for bone, node in bones.items()}}
    chain, axes = {"dragForce": 0.4, "gravityPower": 1, "hitRadius": 0.02}, {"x": 0, "y": -1, "z": 0}
    old_springs = {
        "boneGroups": [{"bones": [2], "center": 1, "colliderGroups": [0], "gravityDir": axes, **chain}],
        "colliderGroups": [{"node": 1, "colliders": [{"offset": axes, "radius": 0.1}]}],
    }
    springs = {
        "colliders": [
            {"node": 1, "shape": {"capsule": {"offset": [0, 0, 0], "tail": [0, 1, 0], "radius": 0.1}}}
        ],
        "colliderGroups": [{"colliders": [0]}],
        "springs": [{"joints": [{"node": node, **chain} for node in (2, 3)], "colliderGroups": [0]}],
    }
    toon = [{"shader": "VRM/MToon"}]
    made["vrm"][0].json["extensions"] = {
        "VRM": {"humanoid": listed, "materialProperties": toon, "secondaryAnimation": old_springs}
    }
    made["vrm"][1].json["extensions"] = {"VRMC_vrm": {"humanoid": keyed}, "VRMC_springBone": springs}
    return {kind: [(json.loads(json.dumps(g.json)), g.blob) for g in each] for kind, each in made.items()}


def write_model(path, document, blob):
    gltf = Gltf()
    gltf.json, gltf.blob = document, blob
    return gltf.save(path)


def write_project(folder):
    """The frozen project with more in it, on a model that loads at once. Returns its text."""
    assets = (FROZEN.parents[1] / "assets").as_posix()
    text = (FROZEN / "project-1/project.toml").read_text(encoding="utf-8")
    text = text.replace("../../../assets/models/mannequin.glb", "hero.glb").replace("../../../assets", assets)
    text = text.replace('"Idle"', '"Bend"').replace('"Walk"', '"Puff"').replace('"Jump"', '"Bend"')
    text += f"""
[[entities]]
id = "statue"
parent = "lift"
model = {{ path = "hero.glb", scale = 2.0, collider = "mesh" }}
body = {{ motion = "kinematic" }}
audio_source = {{ path = "{assets}/sounds/chime.wav", pitch = 1.5, attenuation = {{ rolloff = 2.0 }} }}

[[entities]]
id = "guard"
position = [2.0, 0.0, -2.0]
character = {{ behaviour = "patrol", patrol = [1.0, 0.0, 0.0], controller = {{ height = 1.5 }} }}

[[entities]]
id = "ball"
position = [1.0, 0.4, 0.0]
shape = {{ type = "sphere", radius = 0.3 }}
material = "boot"
emitter = {{ stable_id = 1 }}

[[limits]]
take = "course"
figure = "jump_height"
max = 3.0

[crowd]
model = "hero.glb"
count = 3
radius = 2.0
animator = {{ states = [{{ id = "walk", tree = {{ type = "clip", clip = "Puff" }} }}] }}
"""
    write_model(folder / "hero.glb", *models()["plain"][0])
    (folder / "bindings.txt").write_bytes((FROZEN / "bindings-1.txt").read_bytes())
    (folder / "project.toml").write_text(text, encoding="utf-8")
    return text, tomllib.loads(text)
