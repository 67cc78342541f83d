"""Each refusal names the file, the cause and the cure."""

import json
import socket
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cinder import BadFileError, CinderError
from cinder.gltf import load_model
from tests.gltf.building import QUAD, QUAD_UVS, arm, report_of


def refusal(file):
    with pytest.raises(BadFileError) as caught:
        load_model(file)
    assert str(caught.value).startswith(f"{file}: ")
    return str(caught.value)


def put(table, path, value):
    *steps, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for step in steps:
        table = table[step]
    table[last] = value


@pytest.mark.parametrize(
    ("content", "cause", "cure"),
    [
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS pointer", "git lfs pull"),
        (b"<!DOCTYPE html><html>", "web page", "raw file"),
        (b"", "empty", "export it again"),
        (b"v 0 0 0\nv 1 0 0\n", "not a glTF model", "Convert"),
        (b"glTF\1\0\0\0\x14\0\0\0" + bytes(8), "version 1", "glTF 2.0"),
        (b'{"asset": {"version": "1.0"}, "nodes": {}}', "version 1.0", "glTF 2.0"),
        (b'{"asset": {"version": "2.0"}, "nodes": [', "cut short", "Export"),
        (b'{"asset": {"version": "2.0"}, "extras": ' + b"[" * 100_000, "nested", "Simplify"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_other_kinds_of_file(tmp_path, content, cause, cure):
    (tmp_path / "hero.glb").write_bytes(content)
    message = refusal(tmp_path / "hero.glb")
    assert cause in message
    assert cure in message


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("nodes.2.children", [0], "cycle"),
        ("nodes.3.children", [3], "cycle"),
        ("nodes.3.children", [2], "two parents"),
        ("nodes.3.children", [9], "node 9"),
        ("nodes.3.mesh", 5, "mesh 5"),
        ("nodes.3.mesh", -1, "nodes[3].mesh"),
        ("nodes.3.skin", 5, "skin 5"),
        ("nodes.1.scale", [1e300, 1, 1], "nodes[1].scale"),
        ("skins.0.joints", [1], "joint index 1"),
        ("skins.0.joints", [0, 1, 2], "3 joints but 2 inverse bind"),
        ("meshes.0.primitives.0.material", 0, "material 0"),
        ("accessors.0.count", 4, "past the end of buffer view 0"),
        ("accessors.1.count", 2, "3 vertices but 2 of JOINTS_0"),
        ("accessors.0.type", "VEC2", "accessor 0 is a VEC2"),
        ("accessors.5.count", 1, 'clip "Bend"'),
        ("bufferViews.0.byteOffset", 9999, "past the end of buffer 0"),
        ("bufferViews.0.byteStride", 4, "stride"),
        ("animations.0.channels.0.target.node", 9, "node 9"),
        ("extensionsRequired", ["ACME_fur"], '"ACME_fur"'),
    ],
)
def test_inconsistent_files(tmp_path, path, value, cause):
    gltf = arm()
    put(gltf.json, path, value)
    message = refusal(gltf.save(tmp_path / "hero.glb"))
    assert cause in message
    assert "Export" in message


def test_bad_numbers(gltf, tmp_path):
    node = gltf.node(mesh=gltf.mesh(indices=[0, 1, 3]))
    assert "vertex index 3" in refusal(gltf.save(tmp_path / "a.glb"))
    gltf.json["nodes"][node]["mesh"] = gltf.mesh([(0, 0, float("nan"))] * 3)
    assert "not numbers" in refusal(gltf.save(tmp_path / "a.glb"))
    del gltf.json["nodes"][node]["mesh"]
    gltf.clip("Back", (node, "scale", [1, 0], [(1, 1, 1)] * 2))
    assert "not in the order" in refusal(gltf.save(tmp_path / "a.glb"))


@pytest.mark.parametrize("name", ["hero.glb", "hero.gltf"])
def test_a_file_cut_anywhere_is_refused(tmp_path, name):
    file = arm().save(tmp_path / name)
    whole = file.read_bytes()
    for length in [*range(4, 24), *range(24, len(whole), 37)]:
        file.write_bytes(whole[:length])
        assert "cut short" in refusal(file)


def test_a_buffer_that_is_missing_short_or_a_pointer(tmp_path):
    gltf = arm()
    file = gltf.save(tmp_path / "hero.gltf", "hero.bin")
    assert '"hero.bin", which is missing. Put that file back' in refusal(file)
    (tmp_path / "hero.bin").write_bytes(gltf.blob[:-1])
    assert '"hero.bin", is cut short' in refusal(file)
    (tmp_path / "hero.bin").write_bytes(b"version https://git-lfs.github.com/spec/v1\n")
    assert "git lfs pull" in refusal(file)


def test_uris_reach_local_files_only(gltf, load, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        host = f"127.0.0.1:{server.getsockname()[1]}"
        for uri in (f"http://{host}/a.bin", f"//{host}/a.bin", f"\\\\{host}\\a.bin", f"file://{host}/a.bin"):
            assert "not a local file" in refusal(arm().save(tmp_path / "hero.gltf", uri))
        texture = gltf.add("textures", source=gltf.add("images", uri=f"http://{host}/a.png"))
        gltf.node(mesh=gltf.mesh(material=gltf.add("materials", normalTexture={"index": texture})))
        assert "not a local file" in report_of(load(gltf), "missing")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(("count", "targets"), [(2**31, 0), (2**25, 0), (30_000, 20_000)])
def test_limits_are_checked_before_allocating(gltf, tmp_path, count, targets):
    zeros = gltf.add("accessors", componentType=5126, count=count, type="VEC3")
    gltf.node(mesh=gltf.mesh(zeros, targets=[{"POSITION": zeros}] * targets))
    file = gltf.save(tmp_path / "hero.glb")
    tracemalloc.start()
    try:
        assert "over the limit" in refusal(file)
        assert tracemalloc.get_traced_memory()[1] < 20 << 20
    finally:
        tracemalloc.stop()


def test_a_chain_thousands_deep_loads_and_too_many_nodes_do_not(gltf, load, tmp_path):
    gltf.json["nodes"] = [{"translation": [0, 1, 0], "children": [i + 1]} for i in range(5000)] + [{}]
    assert load(gltf).sample().node_positions()[5000][1] == 5000
    gltf.json["nodes"] = [{}] * 140_000
    assert "140,000 nodes, over the limit" in refusal(gltf.save(tmp_path / "hero.glb"))


def places(value, path=""):
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield f"{path}{key}"
            yield from places(inner, f"{path}{key}.")


@settings(max_examples=300)
@given(st.data())
def test_any_changed_value_or_byte_loads_or_is_refused(tmp_path, data):
    gltf = arm()
    look = {"pbrMetallicRoughness": {"baseColorTexture": {"index": gltf.texture([[(9, 9, 9)]])}}}
    mesh = gltf.mesh(
        QUAD, range(6), [{"POSITION": QUAD}], TEXCOORD_0=QUAD_UVS, material=gltf.add("materials", **look)
    )
    gltf.clip("Puff", (gltf.node(mesh=mesh), "weights", [0, 1], [0, 0, 1, 1, 1, 0], "CUBICSPLINE"))
    gltf.json = json.loads(json.dumps(gltf.json))
    odd = st.sampled_from([0, 1, 2, 3, 7, -1, 2**40, 0.5, 1e17, None, "", "\ud800", [], {}, 5120, "MAT4"])
    put(gltf.json, data.draw(st.sampled_from(list(places(gltf.json)))), data.draw(odd))
    blob = bytearray(gltf.blob)
    blob[data.draw(st.integers(0, len(blob) - 1))] = data.draw(st.sampled_from([0, 0x7F, 0xFF]))
    gltf.blob = bytes(blob)
    try:
        model = load_model(gltf.save(tmp_path / "hero.glb"))
    except CinderError as error:
        outcome = str(error).startswith(str(tmp_path / "hero.glb"))
    else:
        outcome = all(len(model.sample(clip.name, 0.3).bounds()) == 2 for clip in model.rig.clips)
    assert outcome
