"""The ways in which a file can hold its data."""

import json
import zlib
from urllib.parse import quote, quote_from_bytes

import DracoPy
import meshopt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

from cinder.gltf import load_model
from tests.gltf.building import QUAD, QUAD_UVS, TRIANGLE, data_uri, image_bytes, matrix, report_of, turn


def points(model, part=0):
    return model.sample().vertices(model.parts[part])


def test_content_and_not_the_suffix_tells_the_kinds_apart(gltf, tmp_path):
    gltf.node(mesh=gltf.mesh())
    binary = gltf.save(tmp_path / "a.glb").rename(tmp_path / "binary.gltf")
    text = gltf.save(tmp_path / "a.gltf").rename(tmp_path / "text.glb")
    for file in (binary, str(text)):
        assert_array_equal(points(load_model(file)), TRIANGLE)


@pytest.mark.parametrize(
    ("name", "uri"),
    [
        ("my mesh ❤.bin", quote("my mesh ❤.bin")),
        ("my mesh ❤.bin", "my mesh ❤.bin"),
        ("100%25.bin", "100%25.bin"),
        ("data/mesh.bin", "data\\mesh.bin"),
        ("data/mesh.bin", "Data/MESH.bin"),
        ("mesh.bin", "C:\\Users\\artist\\mesh.bin"),
        ("../mesh.bin", "../mesh.bin"),
    ],
)
def test_an_external_buffer_is_found(gltf, tmp_path, name, uri):
    gltf.node(mesh=gltf.mesh())
    (tmp_path / "model" / "data").mkdir(parents=True)
    (tmp_path / "model" / name).write_bytes(gltf.blob)
    model = load_model(gltf.save(tmp_path / "model" / "a.gltf", uri))
    assert_array_equal(points(model), TRIANGLE)
    assert model.files == (tmp_path / "model" / name,)


@pytest.mark.parametrize(
    "spell",
    [
        lambda data: data_uri(data, "application/gltf-buffer"),
        lambda data: data_uri(data + b"x").replace("=", "%3D"),
        lambda data: data_uri(data + b"x").rstrip("="),
        lambda data: "data:application/octet-stream," + quote_from_bytes(data),
    ],
)
def test_an_embedded_buffer_is_read(gltf, tmp_path, spell):
    gltf.node(mesh=gltf.mesh())
    assert_array_equal(points(load_model(gltf.save(tmp_path / "a.gltf", spell(gltf.blob)))), TRIANGLE)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_json_is_read_however_a_script_or_an_editor_saved_it(gltf, tmp_path, encoding):
    gltf.node(mesh=gltf.mesh(), name="Épée", skin=None, extras={"score": float("nan")})
    text = json.dumps(gltf.document(uri=data_uri(gltf.blob)), indent=1, ensure_ascii=False)
    (tmp_path / "a.gltf").write_bytes(
        text.replace("\n", "\r\n").replace(": 5126", ": 5126.0").encode(encoding)
    )
    assert load_model(tmp_path / "a.gltf").rig.skeleton.names == ("Épée",)


def test_interleaved_padded_normalised_and_quantised_accessors(gltf, load):
    rows = np.zeros(3, [("position", "<i2", 3), ("gap", "u1", 2), ("normal", "i1", 3), ("more", "u1")])
    rows["position"], rows["normal"], rows["gap"] = np.multiply(TRIANGLE, -300), (0, 127, -128), 255
    shared = {"bufferView": gltf.view(rows.tobytes()[:-1], byteStride=12), "count": 3, "type": "VEC3"}
    position = gltf.add("accessors", componentType=5122, **shared)
    normal = gltf.add("accessors", componentType=5120, byteOffset=8, normalized=True, **shared)
    color = gltf.accessor([(65535, 0, 13107)] * 3, "uint16", normalized=True)
    gltf.node(mesh=gltf.mesh(position, NORMAL=normal, COLOR_0=color), scale=[0.01] * 3)
    model = load(gltf)
    assert_allclose(points(model), np.multiply(TRIANGLE, -3), atol=1e-6)
    assert_array_equal(model.parts[0].normals[2], (0, 1, -1))
    assert_allclose(model.parts[0].colors[1], (1, 0, 0.2, 1), atol=1e-6)


@pytest.mark.parametrize("over_zeros", [False, True])
def test_a_sparse_accessor(gltf, load, over_zeros):
    indices = {"bufferView": gltf.view(bytes([2])), "componentType": 5121}
    values = {"bufferView": gltf.view(np.float32([7, 8, 9]).tobytes())}
    position = gltf.accessor(TRIANGLE, sparse={"count": 1, "indices": indices, "values": values})
    if over_zeros:
        del gltf.json["accessors"][position]["bufferView"]
    gltf.node(mesh=gltf.mesh(position))
    assert_array_equal(points(load(gltf)), [(0, 0, 0), (0 if over_zeros else 1, 0, 0), (7, 8, 9)])


@pytest.mark.parametrize(
    ("mode", "indices", "triangles"),
    [
        (4, None, [(0, 1, 2), (3, 4, 5)]),
        (5, [5, 4, 3, 2, 1], [(5, 4, 3), (4, 2, 3), (3, 2, 1)]),
        (6, None, [(1, 2, 0), (2, 3, 0), (3, 4, 0), (4, 5, 0)]),
    ],
)
def test_lists_strips_and_fans(gltf, load, mode, indices, triangles):
    gltf.node(mesh=gltf.mesh(QUAD, indices, mode=mode))
    assert_array_equal(load(gltf).parts[0].triangles, triangles)


def test_draco(gltf, load):
    corners = np.float32([(0, 0, 0), (2, 0, 0), (2, 3, 0), (0, 3, 1)])
    shades = np.uint8([(0, 0, 0, 255), (51, 0, 0, 255), (102, 0, 0, 255), (255, 0, 0, 255)])
    faces = np.uint32([(0, 1, 2), (0, 2, 3)])
    data = DracoPy.encode(corners, faces, 20, preserve_order=True, generic_attributes={7: shades})
    (position_id,) = (a["unique_id"] for a in DracoPy.decode(data).attributes if a["unique_id"] != 7)
    packed = {"bufferView": gltf.view(data), "attributes": {"POSITION": position_id, "COLOR_0": 7}}
    position = gltf.add("accessors", componentType=5126, count=4, type="VEC3")
    color = gltf.add("accessors", componentType=5121, count=4, type="VEC4", normalized=True)
    indices = gltf.add("accessors", componentType=5123, count=6, type="SCALAR")
    gltf.node(
        mesh=gltf.mesh(position, indices, COLOR_0=color, extensions={"KHR_draco_mesh_compression": packed})
    )
    gltf.json["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    (part,) = load(gltf).parts
    assert_allclose(part.positions[part.triangles], corners[faces], atol=1e-4)
    assert_allclose(part.colors[:, 0], (0, 0.2, 0.4, 1), atol=1e-6)


@pytest.mark.parametrize("extension", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
def test_meshopt(gltf, load, extension):
    data = meshopt.encode_gltf_buffer(meshopt.encode_filter_exp(np.float32(QUAD), 15), "ATTRIBUTES")
    stored = {"buffer": 0, "byteLength": len(data)}
    gltf.blob = data
    packed = {**stored, "byteStride": 12, "count": 6, "mode": "ATTRIBUTES", "filter": "EXPONENTIAL"}
    view = gltf.add("bufferViews", buffer=1, byteLength=72, extensions={extension: packed})
    gltf.node(
        mesh=gltf.mesh(gltf.add("accessors", bufferView=view, componentType=5126, count=6, type="VEC3"))
    )
    gltf.json |= {
        "buffers": [{"byteLength": len(data)}, {"byteLength": 72}],
        "extensionsRequired": [extension],
    }
    assert_array_equal(points(load(gltf)), QUAD)


def test_only_the_default_scene_is_read(gltf, load):
    mesh = gltf.mesh()
    for x, name in enumerate(["Backstage", "Stage"]):
        gltf.add("scenes", name=name, nodes=[gltf.node(mesh=mesh, translation=[x, 0, 0])])
    gltf.json["scene"] = 1
    model = load(gltf)
    assert_allclose(model.sample().bounds(), [(1, 0, 0), (2, 1, 0)])
    assert "Backstage" in report_of(model, "ignored")


@pytest.mark.parametrize("scale", [(2, 3, 4), (-2, 3, 4), (2, -3, -4), (-1, -1, -1), (2, 3, 0)])
@pytest.mark.parametrize("as_matrix", [False, True])
def test_mirrored_and_non_uniform_scale(gltf, load, scale, as_matrix):
    pose = {"translation": (1, 2, 3), "rotation": turn((1, 2, 3), 140), "scale": scale}
    parent = gltf.node(**({"matrix": matrix(**pose).T.ravel().tolist()} if as_matrix else pose))
    gltf.node(parent, mesh=gltf.mesh(), rotation=turn((1, 1, 0), 30))
    world = matrix(**pose) @ matrix(rotation=turn((1, 1, 0), 30))
    model = load(gltf)
    assert_allclose(points(model), TRIANGLE @ world[:3, :3].T + world[:3, 3], atol=1e-5)
    if all(scale):
        wound = [(2, 1, 0)] if np.prod(scale) < 0 else [(0, 1, 2)]
        assert_array_equal(model.sample().triangles(model.parts[0]), wound)


def test_morph_targets_take_the_nodes_weights_before_the_meshs(gltf, load):
    mesh = gltf.mesh(targets=[{"POSITION": [(0, 0, 2)] * 3}, {"POSITION": [(4, 0, 0)] * 3}])
    gltf.json["meshes"][mesh] |= {"weights": [0.5, 0], "extras": {"targetNames": ["Smile"]}}
    gltf.node(mesh=mesh)
    gltf.node(mesh=mesh, weights=[0, 0.25])
    model = load(gltf)
    assert_allclose([points(model, 0)[0], points(model, 1)[0]], [(0, 0, 1), (1, 0, 0)])
    assert model.morph_names[1] == ("Smile", "Target 1")


def test_the_largest_four_influences_are_kept_and_normalised(gltf, load):
    joints = [gltf.node(translation=[x, 0, 0]) for x in range(6)]
    influences = {
        "JOINTS_0": [(0, 1, 2, 3)] * 3,
        "WEIGHTS_0": [(0.1, 0.4, 0.05, 0.2)] * 3,
        "JOINTS_1": [(4, 5, 999, 0)] * 3,
        "WEIGHTS_1": [(0.8, 0.6, 0, 0)] * 3,
    }
    gltf.node(mesh=gltf.mesh(**influences), skin=gltf.add("skins", joints=joints))
    model = load(gltf)
    assert points(model)[0, 0] == pytest.approx((0.4 * 1 + 0.2 * 3 + 0.8 * 4 + 0.6 * 5) / 2)
    assert 'keep the largest four: "Body"' in report_of(model, "corrected")
    assert "did not sum to one" in report_of(model, "corrected")


def test_the_report_names_what_was_left_out(gltf, load):
    gltf.node(mesh=gltf.mesh(mode=1, name="Wire"), name="Rope")
    gltf.node(mesh=gltf.mesh(name="Loose\x1b"), skin=gltf.add("skins", joints=[0]))
    gltf.clip("Glow", (None, "pointer", [0], [1]), (0, "weights", [0], [1]))
    gltf.json["extensionsRequired"] = ["KHR_lights_punctual"]
    model = load(gltf)
    for words in ('not drawn: "Wire"', "pointer", "no morph targets", "KHR_lights_punctual"):
        assert words in report_of(model, "ignored")
    for words in ('shaded flat: "Loose\\x1b"', "a skin but no weights"):
        assert words in report_of(model, "corrected")


def textured(gltf, texture):
    material = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    gltf.node(mesh=gltf.mesh(QUAD, TEXCOORD_0=QUAD_UVS, material=material))
    return gltf


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize("where", ["view", "embedded", "file"])
def test_images(gltf, load, tmp_path, format, where):
    data = image_bytes(np.full((4, 8, 3), (200, 100, 50)), format)
    (tmp_path / "my skin.png").write_bytes(data)
    places = {"view": {"bufferView": gltf.view(data)}, "embedded": {"uri": data_uri(data)}}
    source = {"source": gltf.add("images", **places.get(where, {"uri": "my%20skin.png"}))}
    texture = gltf.add(
        "textures", **({"extensions": {"EXT_texture_webp": source}} if format == "WEBP" else source)
    )
    pixels = load(textured(gltf, texture)).parts[0].surface.maps["color"].pixels
    assert_allclose(pixels, np.full((4, 8, 4), (200, 100, 50, 255)), atol=2)


@pytest.mark.parametrize("place", [33, -12], ids=["before the pixels", "after them"])
@pytest.mark.parametrize(
    ("name", "head", "spoilt"),
    [
        (b"zTXt", b"history\0\0", False),
        (b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0", False),
        (b"iCCP", b"profile\0\0", False),
        (b"tEXt", b"note\0", True),
    ],
)
def test_a_png_loads_whatever_its_metadata(gltf, load, tmp_path, name, head, spoilt, place):
    image = Image.new("P", (2, 2))
    image.putpalette((200, 100, 50))
    image.save(tmp_path / "a.png", transparency=b"\x80")
    data, body = (tmp_path / "a.png").read_bytes(), name + head + zlib.compress(bytes(3 << 20), 1)
    chunk = (len(body) - 4).to_bytes(4) + body + (zlib.crc32(body) ^ spoilt).to_bytes(4)
    (tmp_path / "a.png").write_bytes(data[:place] + chunk + data[place:])
    model = load(textured(gltf, gltf.add("textures", source=gltf.add("images", uri="a.png"))))
    assert_array_equal(model.parts[0].surface.maps["color"].pixels, np.full((2, 2, 4), (200, 100, 50, 128)))


def test_sixteen_bit_grey_is_scaled(gltf, load, tmp_path):
    Image.fromarray(np.full((2, 2), 0x8000, np.uint16)).save(tmp_path / "grey.png")
    model = load(textured(gltf, gltf.add("textures", source=gltf.add("images", uri="grey.png"))))
    assert_array_equal(model.parts[0].surface.maps["color"].pixels[0, 0], (128, 128, 128, 255))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "is missing"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"GIF89a", "not a PNG, JPEG or WebP"),
        (image_bytes(np.arange(768).reshape(16, 16, 3) % 251)[:60], "is damaged"),
        (image_bytes(np.zeros((1, 20_000))), "too large"),
    ],
    ids=["absent", "lfs", "gif", "cut", "wide"],
)
def test_a_texture_that_cannot_be_had_is_a_warning_and_a_placeholder(gltf, load, tmp_path, content, cause):
    if content:
        (tmp_path / "skin.png").write_bytes(content)
    model = load(textured(gltf, gltf.add("textures", source=gltf.add("images", uri="skin.png"))))
    assert '"skin.png"' in report_of(model, "missing")
    assert cause in report_of(model, "missing")
    assert_array_equal(model.parts[0].surface.maps["color"].pixels[0, 0], (255, 0, 255, 255))
    assert model.files == ()


def test_progress_rises_and_can_stop_the_import(gltf, tmp_path):
    gltf.clip("Slide", (gltf.node(mesh=gltf.mesh()), "translation", [0], [(1, 0, 0)]))
    shares = []
    load_model(gltf.save(tmp_path / "a.glb"), progress=lambda share, step: shares.append(share))
    assert 0 == shares[0] < shares[1] < shares[2] < 1
    with pytest.raises(ZeroDivisionError):
        load_model(tmp_path / "a.glb", progress=lambda share, step: 1 / 0)
