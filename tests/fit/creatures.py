"""Rigs that are built from a list of joints: people in the manner of several tools, and other creatures."""

import re

import numpy as np

from tests.gltf.building import Gltf, matrix, turn

FINGERS = ("thumb", "index", "middle", "ring", "little")
# For each make: the hips, the spine, the neck and the head; an arm; a leg; and a finger.
MAKES = {
    "mixamo": (
        "mixamorig:Hips mixamorig:Spine{n} mixamorig:Neck mixamorig:Head",
        "mixamorig:{Side}Shoulder mixamorig:{Side}Arm mixamorig:{Side}ForeArm mixamorig:{Side}Hand",
        "mixamorig:{Side}UpLeg mixamorig:{Side}Leg mixamorig:{Side}Foot mixamorig:{Side}ToeBase",
        "mixamorig:{Side}Hand{Finger}{n}",
    ),
    "unreal": (
        "pelvis spine_0{n} neck_01 head",
        "clavicle_{s} upperarm_{s} lowerarm_{s} hand_{s}",
        "thigh_{s} calf_{s} foot_{s} ball_{s}",
        "{finger}_0{n}_{s}",
    ),
    "rigify": (
        "DEF-spine DEF-spine.00{n} DEF-spine.008 DEF-spine.009",
        "DEF-shoulder.{S} DEF-upper_arm.{S} DEF-forearm.{S} DEF-hand.{S}",
        "DEF-thigh.{S} DEF-shin.{S} DEF-foot.{S} DEF-toe.{S}",
        "DEF-f_{finger}.0{n}.{S}",
    ),
    "biped": (
        "Bip01_Pelvis Bip01_Spine{n} Bip01_Neck Bip01_Head",
        "Bip01_{S}_Clavicle Bip01_{S}_UpperArm Bip01_{S}_Forearm Bip01_{S}_Hand",
        "Bip01_{S}_Thigh Bip01_{S}_Calf Bip01_{S}_Foot Bip01_{S}_Toe0",
        "Bip01_{S}_Finger{f}{n}",
    ),
    "vroid": (
        "J_Bip_C_Hips J_Bip_C_Spine{n} J_Bip_C_Neck J_Bip_C_Head",
        "J_Bip_{S}_Shoulder J_Bip_{S}_UpperArm J_Bip_{S}_LowerArm J_Bip_{S}_Hand",
        "J_Bip_{S}_UpperLeg J_Bip_{S}_LowerLeg J_Bip_{S}_Foot J_Bip_{S}_ToeBase",
        "J_Bip_{S}_{Finger}{n}",
    ),
    "capture": (
        "root lowerback{n} upperneck head",
        "{s}clavicle {s}humerus {s}radius {s}wrist",
        "{s}femur {s}tibia {s}foot {s}toes",
        "{s}{finger}{n}",
    ),
    "joints": (
        "Pelvis Spine{n} Neck Head",
        "{S}_Collar {S}_Shoulder {S}_Elbow {S}_Wrist",
        "{S}_Hip {S}_Knee {S}_Ankle {S}_Toe",
        "{S}_{Finger}{n}",
    ),
    "numbered": ("# # # #", "# # # #", "# # # #", "#"),
}


class Creature:
    """Joints by key, each with a box of skin that reaches to its `tip`. Places are in the model's space."""

    def __init__(self, *, rolls=0, unit=1.0, yaw=0):
        self.gltf, self.nodes, self.names, self._boxes = Gltf(), {}, {}, []
        self._random, self._unit = np.random.default_rng(rolls) if rolls else None, unit
        self._turn = matrix(rotation=turn((0, 1, 0), yaw))
        self.nodes[None] = self.gltf.node(name="Armature", scale=[unit] * 3, rotation=turn((0, 1, 0), yaw))
        self._places, self._axes, self._parents = {None: np.zeros(3)}, {None: [0, 0, 0, 1]}, {}

    def joint(self, key, parent, place, tip=None, *, name=None, thick=0.04):
        axes = [0, 0, 0, 1]
        if self._random:
            axes = turn(self._random.normal(size=3), self._random.uniform(0, 360))
        self._places[key], self._axes[key], self._parents[key] = np.array(place, float), axes, parent
        self.names[key] = (key if name is None else name).replace("#", f"Bone.{len(self.nodes):03}")
        self.nodes[key] = self.gltf.node(
            self.nodes[parent],
            name=self.names[key],
            translation=self._local(key, place).tolist(),
            rotation=_times(_inverse(self._axes[parent]), axes),
        )
        if tip is not None:
            self._boxes.append((key, np.minimum(place, tip) - thick, np.maximum(place, tip) + thick))
        return key

    def clip(self, name, seconds, turns=None, shifts=None):
        """Each function takes a phase. A turn is an axis and degrees, in the model's space at rest."""
        phases = np.linspace(0, 1, round(30 * seconds) + 1)
        channels = []
        for key, turning in (turns or {}).items():
            above, own = _inverse(self._axes[self._parents[key]]), self._axes[key]
            rows = [_times(above, _times(turn(*turning(phase)), own)) for phase in phases]
            channels.append((self.nodes[key], "rotation", phases * seconds, rows))
        for key, shift in (shifts or {}).items():
            rows = [self._local(key, self._places[key] + shift(phase)) for phase in phases]
            channels.append((self.nodes[key], "translation", phases * seconds, rows))
        self.gltf.clip(name, *channels)

    def save(self, path, *, skinned=True):
        if skinned:
            keys = [key for key in self.nodes if key is not None]
            corners = np.array(np.meshgrid((0, 1), (0, 1), (0, 1))).reshape(3, -1).T
            points = [np.where(corner, high, low) for _, low, high in self._boxes for corner in corners]
            mesh = self.gltf.mesh(
                np.maximum(points, (-np.inf, 0, -np.inf)) @ self._turn[:3, :3].T,
                [8 * n + i for n in range(len(self._boxes)) for i in (0, 1, 2, 5, 6, 7, 0, 3, 4)],
                JOINTS_0=[(keys.index(key), 0, 0, 0) for key, *_ in self._boxes for _ in corners],
                WEIGHTS_0=[(1, 0, 0, 0)] * len(points),
            )
            self.gltf.node(name="Skin", mesh=mesh, skin=self.gltf.skin([self.nodes[key] for key in keys]))
        return self.gltf.save(path)

    def _local(self, key, place):
        parent = self._parents[key]
        return matrix(rotation=self._axes[parent])[:3, :3].T @ (place - self._places[parent]) / self._unit


def _inverse(rotation):
    return [-rotation[0], -rotation[1], -rotation[2], rotation[3]]


def _times(a, b):
    vector = a[3] * np.array(b[:3]) + b[3] * np.array(a[:3]) + np.cross(a[:3], b[:3])
    return [*vector.tolist(), float(a[3] * b[3] - np.dot(a[:3], b[:3]))]


def person(
    make="mixamo", *, droop=0, spines=3, twists=False, thigh=0.44, shin=0.42, arm=0.28, loose_feet=False,
    ears=False, wings=False, scattered=False, feet=True, **options,
):  # fmt: skip
    """Its keys are the slots of a bone map. `droop` is how far its arms hang from a T, in degrees."""
    body, (trunk, arms, legs, finger) = Creature(**options), (each.split() for each in MAKES[make])
    waist = 0.08 + thigh + shin
    above = body.joint("hips", None, (0, waist + 0.03, 0), (0, waist + 0.1, 0), name=trunk[0], thick=0.1)
    for n in range(spines):
        low, high = (waist + 0.1 + 0.4 * each / spines for each in (n, n + 1))
        above = body.joint(
            f"spine{n}", above, (0, low, 0), (0, high, 0), name=trunk[1].format(n=n + 1), thick=0.1
        )
    body.joint("neck", above, (0, waist + 0.52, 0), (0, waist + 0.6, 0), name=trunk[2])
    body.joint("head", "neck", (0, waist + 0.62, 0), (0, waist + 0.75, 0), name=trunk[3], thick=0.09)
    if scattered:
        body.joint("chin", None, (0, waist + 0.6, 0.08), (0, waist + 0.62, 0.1), name="DEF-chin", thick=0.01)
    for side, x in (("left", 1), ("right", -1)):
        words = {"Side": side.title(), "S": side[0].upper(), "s": side[0]}

        def chain(parent, slots, names, places, side=side, words=words):
            for slot, name, place, tip in zip(slots, names, places, places[1:], strict=False):
                name, middle = name.format(**words), (np.add(place, tip)) / 2
                splits = twists and slot in ("upper_arm", "forearm", "thigh", "knee")
                holder = None if loose_feet and slot == "ankle" else parent
                thick = 0.008 if slot[-1].isdigit() else 0.02 if slot in ("ankle", "toe", "hand") else 0.04
                parent = body.joint(
                    f"{side}.{slot}", holder, place, middle if splits else tip, name=name, thick=thick
                )
                if splits:
                    parent = body.joint(
                        f"{parent} twist", parent, middle, tip, name=re.sub("([^#])$", r"\1_twist", name)
                    )

        along = np.array([x * np.cos(np.radians(droop)), -np.sin(np.radians(droop)), 0])
        shoulder = np.array([0.19 * x, waist + 0.46, 0])
        places = [
            (0.03 * x, waist + 0.45, 0),
            *(shoulder + along * far for far in (0, arm, 1.9 * arm, 1.9 * arm + 0.08)),
        ]
        chain(None if scattered else above, ("shoulder", "upper_arm", "forearm", "hand"), arms, places)
        for f, name in enumerate(FINGERS):
            start = places[3] + along * (0.09 if f else 0.025) + (0, 0, 0.05 - 0.02 * f)
            way = along if f else 0.7 * along + (0, 0, 0.7)
            names = [finger[0].format(finger=name, Finger=name.title(), f=f, n=n, **words) for n in (1, 2, 3)]
            chain(
                f"{side}.hand",
                [f"{name}{n}" for n in (1, 2, 3)],
                names,
                [start + way * 0.03 * n for n in range(4)],
            )
        heights = ((waist, 0), (waist - thigh, 0.01), (0.08, 0), (0.02, 0.13), (0.02, 0.19))
        slots = ("thigh", "knee", "ankle", "toe")[: 4 if feet else 2]
        chain(None if scattered else "hips", slots, legs, [(0.1 * x, y, z) for y, z in heights])
        if ears:
            chain(
                "head",
                ("ear_a", "ear_b", "ear_c"),
                "###",
                [(0.08 * x, waist + 0.8 + 0.4 * n, 0) for n in range(4)],
            )
        if wings:
            span = [((0.08 + 0.4 * n) * x, waist + 0.45 + 0.1 * n, -0.12 - 0.06 * n) for n in range(5)]
            chain(above, [f"wing_{n}" for n in "abcd"], "####", span)
    return body


def _wave(degrees, lag=0.0):
    return lambda phase: ((1, 0, 0), degrees * np.sin(2 * np.pi * (phase - lag)))


def _step(stride, lag):
    """A foot that keeps to the ground for six tenths of the cycle."""

    def shift(phase):
        phase = (phase - lag) % 1
        back = phase / 0.6 if phase < 0.6 else (1 - phase) / 0.4
        return np.array([0, 0.15 * np.sin(np.pi * back) * (phase > 0.6), stride * 0.6 * (0.5 - back)])

    return shift


def beast(path, pairs, gaits, *, named=True, **options):
    """Its feet hang from the root. `gaits` gives each clip's stride and seconds."""
    body = Creature(**options)

    def joint(key, *more, **options):
        return body.joint(key, *more, name=None if named else "#", **options)

    joint("Body", None, (0, 0.7, -0.5), (0, 0.7, 0.5), thick=0.15)
    joint(
        "Head", joint("Neck", "Body", (0, 0.75, 0.6), (0, 0.9, 0.7)), (0, 0.9, 0.75), (0, 0.9, 1.0), thick=0.1
    )
    joint(
        "Tail2",
        joint("Tail1", "Body", (0, 0.7, -0.6), (0.05, 0.4, -0.7)),
        (0.05, 0.4, -0.7),
        (0.1, 0.02, -0.7),
    )
    lags = {}
    for pair, z in enumerate(np.linspace(-0.45, 0.45, pairs)):
        for side, x in (("L", 0.15), ("R", -0.15)):
            upper = joint(f"UpperLeg{pair}.{side}", "Body", (x, 0.65, z), (x, 0.35, z))
            joint(f"LowerLeg{pair}.{side}", upper, (x, 0.35, z), (x, 0.1, z))
            lags[joint(f"Foot{pair}.{side}", None, (x, 0.05, z), (x, 0.03, z + 0.05))] = (pair + (x > 0)) / 2
    body.clip("Idle", 2, {"Neck": _wave(4)})
    body.clip("Eating", 2, {"Neck": _wave(40)})
    for name, (stride, seconds) in gaits.items():
        body.clip(name, seconds, shifts={foot: _step(stride, lag) for foot, lag in lags.items()})
    return body.save(path)


def flier(path, **options):
    """It hovers with its legs dangling, and its first clip is not its flight."""
    body = Creature(**options)
    body.joint("Body", None, (0, 1, -0.2), (0, 1, 0.2), thick=0.15)
    body.joint("Head", "Body", (0, 1.1, 0.3), (0, 1.1, 0.45), thick=0.1)
    for side, x in (("L", 1), ("R", -1)):
        body.joint(f"Wing.{side}", "Body", (0.15 * x, 1.1, 0), (0.8 * x, 1.2, 0))
        parent = "Body"
        for n in range(3):
            parent = body.joint(
                f"Leg{n}.{side}", parent, (0.1 * x, 0.85 - 0.15 * n, 0), (0.1 * x, 0.7 - 0.15 * n, 0)
            )
    body.clip("Bite_Front", 1, {"Head": _wave(30)})
    body.clip("Flying", 0.5, {"Wing.L": _wave(40), "Wing.R": _wave(40)})
    return body.save(path)
