"""Writes FBX 7.4 files, as text or binary. A record is [name, properties, children]."""

import base64
import struct
import zlib

import numpy as np

TICKS = 46_186_158_000  # in a second
LINEAR, CONSTANT, CUBIC = 0x4, 0x2, 0x408
SQUARE = [(0, 0, 0), (100, 0, 0), (100, 100, 0), (0, 100, 0)]
SQUARE_UVS = [(0, 0), (1, 0), (1, 1), (0, 1)]
_DTYPES = {"d": "<f8", "f": "<f4", "i": "<i4", "l": "<i8"}


def record(name, *properties, children=()):
    return [name, list(properties), list(children)]


def array(name, kind, values):
    return record(name, {"kind": kind, "values": np.ravel(values).astype(_DTYPES[kind]).tolist()})


def _properties(values):
    """An underscore in a name is a space."""

    def row(name, value):
        if isinstance(value, str):
            return record("P", name, "KString", "", "", value)
        if isinstance(value, int):
            return record("P", name, "KTime" if name.startswith("Local") else "int", "", "", value)
        numbers = np.ravel(value).astype(float).tolist()
        return record("P", name, "Vector" if len(numbers) == 3 else "Number", "", "A", *numbers)

    return record("Properties70", children=[row(key.replace("_", " "), each) for key, each in values.items()])


def _layer(kind, mapping, data, number=0, name=""):
    reference = "IndexToDirect" if kind == "Material" else "Direct"
    how = [record("MappingInformationType", mapping), record("ReferenceInformationType", reference)]
    return record(f"LayerElement{kind}", number, children=[record("Name", name), *how, data])


class Fbx:
    """In centimetres with Y up, unless the settings say otherwise."""

    def __init__(self, **settings):
        axes = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0}
        self.settings = axes | {"CoordAxisSign": 1, "UnitScaleFactor": 1.0, "TimeMode": 6} | settings
        self.objects, self.connections = [], []

    def add(self, kind, name, subkind="", *children, parent=None, to=None, **properties):
        id = 1000 + len(self.objects)
        body = [_properties(properties), *children]
        self.objects.append(record(kind, id, f"{kind}::{name}", subkind, children=body))
        if parent is not None:
            self.connect(id, parent, to)
        return id

    def connect(self, child, parent, to=None):
        self.connections.append(
            record("C", "OP", child, parent, to) if to else record("C", "OO", child, parent)
        )

    def node(self, name, parent=0, at=(0, 0, 0), **properties):
        return self.add(
            "Model", name, "Null", parent=parent, Lcl_Translation=at, **{"InheritType": 1} | properties
        )

    def mesh(self, node, points=SQUARE, faces=((0, 1, 2, 3),), normals=None, uvs=(), colors=None, slots=None):
        """Normals, colours and each named set of UVs have a row a point, and `slots` a material a face."""
        corners = [point for face in faces for point in (*face[:-1], ~face[-1])]
        layers = [
            _layer("UV", "ByVertice", array("UV", "d", rows), number, name)
            for number, (name, rows) in enumerate(dict(uvs).items())
        ]
        if normals is not None:
            layers.append(_layer("Normal", "ByVertice", array("Normals", "d", normals)))
        if colors is not None:
            layers.append(_layer("Color", "ByVertice", array("Colors", "d", colors)))
        if slots is not None:
            layers.append(_layer("Material", "ByPolygon", array("Materials", "i", slots)))
        shape = array("Vertices", "d", points), array("PolygonVertexIndex", "i", corners)
        return self.add("Geometry", "", "Mesh", *shape, *layers, parent=node)

    def skin(self, mesh, *clusters):
        """Each is a bone, where it is when the mesh is bound at the origin, and its weights by point."""
        skin = self.add("Deformer", "", "Skin", parent=mesh)
        for bone, place, weights in clusters:
            there, back = np.eye(4), np.eye(4)
            there[3, :3], back[3, :3] = place, np.negative(place)
            rows = array("Indexes", "i", list(weights)), array("Weights", "d", list(weights.values()))
            matrices = array("Transform", "d", back), array("TransformLink", "d", there)
            self.connect(bone, self.add("Deformer", "", "Cluster", *rows, *matrices, parent=skin))

    def blend(self, mesh, name, shapes, percent=0.0):
        """`shapes` gives, by the percentage at which each is full, its moves by point."""
        deformer = self.add("Deformer", "morphs", "BlendShape", parent=mesh)
        full = array("FullWeights", "d", list(shapes))
        channel = self.add(
            "Deformer", f"morphs.{name}", "BlendShapeChannel", full, parent=deformer, DeformPercent=percent
        )
        for moves in shapes.values():
            rows = array("Indexes", "i", list(moves)), array("Vertices", "d", list(moves.values()))
            self.add("Geometry", name, "Shape", *rows, parent=channel)
        return channel

    def material(self, node, name="Paint", **properties):
        return self.add("Material", name, "", record("ShadingModel", "phong"), parent=node, **properties)

    def texture(self, material, path, content=None, to="DiffuseColor", relative=None, **properties):
        names = record("FileName", path), record("RelativeFilename", relative or path)
        texture = self.add("Texture", "map", "", *names, parent=material, to=to, **properties)
        if content:
            self.add("Video", "map", "Clip", *names, record("Content", content), parent=texture)
        return texture

    def take(self, name, start, stop, *curves, flags=LINEAR):
        """Each curve is an object, its property, times, and a value or a vector for each."""
        span = {"LocalStart": round(start * TICKS), "LocalStop": round(stop * TICKS)}
        layer = self.add("AnimationLayer", "Base", parent=self.add("AnimationStack", name, **span))
        for target, property, times, values in curves:
            columns = np.reshape(values, (len(times), -1)).T.astype(float)
            axes = ["d|X", "d|Y", "d|Z"] if len(columns) == 3 else [f"d|{property}"]
            firsts = {axis: column[0] for axis, column in zip(axes, columns, strict=True)}
            group = self.add("AnimationCurveNode", property, parent=layer, **firsts)
            self.connect(group, target, property)
            for axis, column in zip(axes, columns, strict=True):
                keys = [
                    array("KeyTime", "l", np.round(np.multiply(times, TICKS))),
                    array("KeyValueFloat", "f", column),
                    array("KeyAttrFlags", "i", [flags]),
                    array("KeyAttrDataFloat", "f", [0] * 4),
                    array("KeyAttrRefCount", "i", [len(times)]),
                ]
                self.add("AnimationCurve", "", "", *keys, parent=group, to=axis)

    def records(self):
        return [
            record("FBXHeaderExtension", children=[record("FBXVersion", 7400)]),
            record("GlobalSettings", children=[_properties(self.settings)]),
            record("Objects", children=self.objects),
            record("Connections", children=self.connections),
        ]

    def save(self, path, binary=False):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((as_binary if binary else as_text)(self.records()))
        return path


def as_text(records):
    def word(value):
        match value:
            case {"values": values}:
                return f"*{len(values)} {{\na: {','.join(map(str, values))}\n}}"
            case bytes():
                return f'"{base64.b64encode(value).decode()}"'
        return f'"{value}"' if isinstance(value, str) else str(value)

    def lines(name, properties, children):
        head = f"{name}: {', '.join(map(word, properties))}"
        opens = children or not properties
        return [f"{head} {{", *(line for each in children for line in lines(*each)), "}"] if opens else [head]

    text = "\n".join(["; FBX 7.4.0 project file", *(line for each in records for line in lines(*each)), ""])
    return text.encode(errors="replace")


def as_binary(records, compress=True):
    def packed(value):
        match value:
            case {"kind": kind, "values": values}:
                data = np.array(values, _DTYPES[kind]).tobytes()
                data = zlib.compress(data) if compress else data
                return (
                    kind.encode()
                    + struct.pack("<3I", value.get("claims", len(values)), compress, len(data))
                    + data
                )
            case bytes():
                return b"R" + struct.pack("<I", len(value)) + value
            case str():
                data = "\0\1".join(value.split("::")[::-1]).encode(errors="replace")
                return b"S" + struct.pack("<I", len(data)) + data
            case int():
                return (
                    b"I" + struct.pack("<i", value) if abs(value) < 1000 else b"L" + struct.pack("<q", value)
                )
        return b"D" + struct.pack("<d", value)

    def write(name, properties, children):
        start, data = len(file), b"".join(map(packed, properties))
        file.extend(struct.pack("<3IB", 0, len(properties), len(data), len(name)) + name.encode() + data)
        for child in children:
            write(*child)
        file.extend(bytes(13 * bool(children)))
        struct.pack_into("<I", file, start, len(file))

    file = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400))
    for each in records:
        write(*each)
    return bytes(file + bytes(13 + 160))


def arm(**settings):
    """A square metre whose top edge follows an elbow, half way up it. "Bend" is a quarter turn about Z."""
    fbx = Fbx(**settings)
    fbx.shoulder = fbx.node("rig:Shoulder")
    fbx.elbow = fbx.node("rig:Elbow", fbx.shoulder, (0, 50, 0))
    fbx.node("rig:Hand", fbx.elbow, (0, 50, 0))
    fbx.body = fbx.node("Body")
    fbx.square = fbx.mesh(fbx.body, normals=[(0, 0, 1)] * 4, uvs={"map1": SQUARE_UVS})
    fbx.skin(fbx.square, (fbx.shoulder, (0, 0, 0), {0: 1, 1: 1}), (fbx.elbow, (0, 50, 0), {2: 1, 3: 1}))
    fbx.take("Bend", 0, 1, (fbx.elbow, "Lcl Rotation", [0, 1], [(0, 0, 0), (0, 0, 90)]))
    return fbx
