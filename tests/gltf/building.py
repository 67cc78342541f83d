"""Writes small glTF files for tests."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
QUAD = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)]
QUAD_UVS = [(0, 1), (1, 1), (1, 0), (0, 1), (1, 0), (0, 0)]


def turn(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.divide(axis, np.linalg.norm(axis))).tolist(), float(np.cos(half))]


def matrix(translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1)):
    """By rotating each axis with the quaternion, which shares no formula with the product's."""
    *vector, w = np.divide(rotation, np.linalg.norm(rotation))
    result = np.eye(4)
    for column, axis in enumerate(np.diag(np.array(scale, float))):
        result[:3, column] = axis + 2 * np.cross(vector, np.cross(vector, axis) + w * axis)
    result[:3, 3] = translation
    return result


def image_bytes(pixels, format="PNG"):
    stream = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(stream, format, lossless=True, quality=100)
    return stream.getvalue()


def data_uri(data, kind="application/octet-stream"):
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.blob = b""

    def add(self, kind, **fields):
        self.json.setdefault(kind, []).append(fields)
        return len(self.json[kind]) - 1

    def view(self, data, **fields):
        self.blob += b"\0" * (-len(self.blob) % 4)
        offset, self.blob = len(self.blob), self.blob + data
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **fields)

    def accessor(self, values, dtype="float32", **fields):
        if isinstance(values, int):
            return values
        rows = np.array(values, dtype).reshape(len(values), -1)
        shape = {"componentType": COMPONENTS[dtype], "count": len(rows), "type": TYPES[rows.shape[1]]}
        return self.add("accessors", bufferView=self.view(rows.tobytes()), **shape, **fields)

    def mesh(self, positions=TRIANGLE, indices=None, targets=(), name="Body", **rest):
        """Keys in capitals are attributes, and the others are the primitive's."""
        attributes = {
            key: self.accessor(values, "uint16" if key.startswith("JOINTS") else "float32")
            for key, values in {"POSITION": positions, **rest}.items()
            if key.isupper()
        }
        primitive = {"attributes": attributes, **{k: v for k, v in rest.items() if not k.isupper()}}
        if indices is not None:
            primitive["indices"] = self.accessor(indices, "uint16")
        if targets:
            primitive["targets"] = [{k: self.accessor(v) for k, v in each.items()} for each in targets]
        return self.add("meshes", name=name, primitives=[primitive])

    def node(self, parent=None, **fields):
        index = self.add("nodes", **fields)
        if parent is not None:
            self.json["nodes"][parent].setdefault("children", []).append(index)
        return index

    def world(self, index):
        nodes = self.json["nodes"]
        local = matrix(**{k: v for k, v in nodes[index].items() if k in ("translation", "rotation", "scale")})
        parents = [i for i, node in enumerate(nodes) if index in node.get("children", ())]
        return self.world(parents[0]) @ local if parents else local

    def skin(self, joints):
        """Bound where the joints are now."""
        binds = [np.linalg.inv(self.world(joint)).T.ravel() for joint in joints]
        return self.add("skins", joints=joints, inverseBindMatrices=self.accessor(binds))

    def clip(self, name, *channels):
        """Each channel is a node, a path, times, values and perhaps an interpolation."""
        samplers = [
            {"input": self.accessor(c[2]), "output": self.accessor(c[3]), "interpolation": (*c, "LINEAR")[4]}
            for c in channels
        ]
        targets = [{"sampler": i, "target": {"node": c[0], "path": c[1]}} for i, c in enumerate(channels)]
        return self.add("animations", name=name, samplers=samplers, channels=targets)

    def texture(self, pixels, format="PNG", **sampler):
        image = self.add("images", bufferView=self.view(image_bytes(pixels, format)))
        return self.add("textures", source=image, sampler=self.add("samplers", **sampler))

    def document(self, **buffer):
        return {"buffers": [{"byteLength": len(self.blob), **buffer}], **self.json}

    def save(self, path, uri=None):
        """A GLB if that is its suffix. Otherwise JSON, with its buffer embedded unless a URI is given."""
        if path.suffix != ".glb":
            path.write_text(json.dumps(self.document(uri=uri or data_uri(self.blob))))
            return path
        text, blob = json.dumps(self.document()).encode(), self.blob + b"\0" * (-len(self.blob) % 4)
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(blob), b"BIN") + blob
        )
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
        return path


def arm(prefix="", *, skinned=True, **armature):
    """Two bones of a metre along +Y, with a vertex at each end of each. "Bend" turns the upper by 90°."""
    gltf = Gltf()
    root = gltf.node(name="Armature", **armature)
    lower = gltf.node(root, name=f"{prefix}Lower")
    upper = gltf.node(lower, name=f"{prefix}Upper", translation=[0, 1, 0])
    if skinned:
        joints, weights = [(0, 0, 0, 0), (0, 0, 0, 0), (1, 0, 0, 0)], [(1, 0, 0, 0)] * 3
        mesh = gltf.mesh([(0, 0, 0), (0.2, 1, 0), (0, 2, 0)], JOINTS_0=joints, WEIGHTS_0=weights)
        gltf.node(name="Skin", mesh=mesh, skin=gltf.skin([lower, upper]))
    gltf.clip("Bend", (upper, "rotation", [0, 1], [(0, 0, 0, 1), turn((0, 0, 1), 90)]))
    return gltf


def report_of(model, kind):
    return " ".join(note.text for note in model.report if note.kind == kind)


def block(gltf, size, **node):
    """Adds a box that stands on its node's origin."""
    corners = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (0, 1) for z in (-0.5, 0.5)]) * size
    faces = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    gltf.node(mesh=gltf.mesh(corners[[face[i] for face in faces for i in (0, 1, 2, 0, 2, 3)]]), **node)
    return gltf
