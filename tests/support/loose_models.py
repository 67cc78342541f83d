"""A glTF whose buffer and images are files of their own."""

import io
import json

import numpy as np
from PIL import Image

CORNERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 0], [0, 1, 0]], "<f4").tobytes()


def png():
    Image.new("RGB", (2, 2), "red").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def loose_gltf(folder, buffer="box.bin", image="box.png"):
    """Writes box.gltf, which names those two files, and box.bin, box.png and unused.png."""
    folder.mkdir(parents=True, exist_ok=True)
    accessor = {"bufferView": 0, "componentType": 5126, "count": 6}
    table = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(CORNERS), "uri": buffer}],
        "bufferViews": [{"buffer": 0, "byteLength": len(CORNERS)}],
        "accessors": [{**accessor, "type": "VEC3"}, {**accessor, "type": "VEC2"}],
        "images": [{"uri": image}, {"uri": "unused.png"}],
        "textures": [{"source": 0}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "nodes": [{"mesh": 0}],
    }
    files = {
        "box.gltf": json.dumps(table).encode(),
        "box.bin": CORNERS,
        "box.png": png(),
        "unused.png": png(),
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return folder / "box.gltf"
