"""What is over a limit in docs/limits.md is refused at once, in a process with little memory to spare."""

import os
import struct
import subprocess
import sys
import zlib

import DracoPy
import numpy as np
import pytest
from msgspec import Raw

from cinder.takes._file import sealed
from tests.abuse import specimens
from tests.abuse.specimens import crc
from tests.gltf.building import Gltf
from tests.models.fbx_building import CUBIC, Fbx, array

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it caps memory as Linux does")

_CAPPED = """
import pathlib, resource, sys
import cinder, cinder.takes, DracoPy, meshopt
from cinder import anim, audio, gltf, input

file = pathlib.Path(sys.argv[1])
read = {
    ".gltf": lambda file: gltf.load_model(file).sample(0),
    ".fbx": gltf.load_model,
    ".bvh": gltf.load_model,
    ".cskel": anim.load_skeleton,
    ".cclip": anim.load_clip,
    ".wav": audio.load_sound,
    ".flac": audio.load_sound,
    ".txt": input.InputMap.load,
    ".take": cinder.takes.load_take,
    ".toml": lambda file: cinder.Simulation(cinder.load_project(file), workers=0),
}[file.suffix]
used = int(pathlib.Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_DATA, (used + (256 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
try:
    read(file)
except cinder.CinderError as error:
    print(error)
"""


def refusal(file):
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-P", "-c", _CAPPED, file], capture_output=True, text=True, env=environment
    )
    assert done.returncode == 0, done.stderr[-2000:]
    assert len(done.stdout) < 1000
    return done.stdout


@pytest.mark.parametrize(
    ("name", "mib"),
    [
        ("a.gltf", 1024),
        ("a.fbx", 1024),
        ("a.bvh", 256),
        ("a.cskel", 1024),
        ("a.cclip", 1024),
        ("a.wav", 1024),
        ("a.take", 256),
        ("a.toml", 64),
        ("a.txt", 16),
    ],
)
def test_a_file_that_is_too_large_is_not_read(tmp_path, name, mib):
    with (tmp_path / name).open("wb") as file:
        file.truncate((mib << 20) + 1)
    assert f"over the limit of {mib} MiB" in refusal(tmp_path / name)


@pytest.mark.parametrize(("name", "mib"), [("a.gltf", 900), ("a.cclip", 900), ("a.wav", 900)])
def test_a_file_within_the_limit_that_memory_cannot_hold(tmp_path, name, mib):
    with (tmp_path / name).open("wb") as file:
        file.truncate(mib << 20)
    assert "not enough memory" in refusal(tmp_path / name)


def _zeros(gltf, count, type="VEC3"):
    return gltf.add("accessors", componentType=5126, count=count, type=type)


def elements(gltf):
    gltf.node(mesh=gltf.mesh(_zeros(gltf, 2**25 + 1)))


def vertices(gltf):
    gltf.node(mesh=gltf.mesh(_zeros(gltf, 30_000_000)))


def copies_of_a_mesh(gltf):
    gltf.json["nodes"] = [{"mesh": gltf.mesh(_zeros(gltf, 90_000))}] * 1000


def nodes(gltf):
    gltf.json["nodes"] = [{}] * (2**17 + 1)


def millions_of_nodes(gltf):
    gltf.json["nodes"] = [{}] * 5_000_000


def joints(gltf):
    gltf.add("skins", joints=[gltf.node()] * (2**20 + 1))


def morph_targets(gltf):
    gltf.node(mesh=gltf.mesh(targets=[{}] * (2**16 + 1)))


def cooked_poses(gltf):
    gltf.json["nodes"] = [{}] * 5000
    gltf.clip("Long", (0, "translation", range(3000), np.zeros((3000, 3))))


def meshopt_count(gltf):
    how = {"buffer": 0, "byteLength": 64, "byteStride": 12, "count": 2**31, "mode": "ATTRIBUTES"}
    view = gltf.view(b"\xa0" + bytes(63), extensions={"EXT_meshopt_compression": how})
    gltf.node(
        mesh=gltf.mesh(gltf.add("accessors", bufferView=view, componentType=5126, count=3, type="VEC3"))
    )


def _draco(gltf, counts, **options):
    """Its accessors own to one triangle, and its stream claims `counts`."""
    data = DracoPy.encode(np.eye(3, dtype=np.float32), np.uint32([(0, 1, 2)]), **options)
    at = data.index(b"\1\3" if options["preserve_order"] else b"\3\1", 11)
    packed = {"bufferView": gltf.view(data[:at] + counts + data[at + 2 :]), "attributes": {"POSITION": 0}}
    gltf.node(mesh=gltf.mesh(_zeros(gltf, 3), extensions={"KHR_draco_mesh_compression": packed}))


def draco_points(gltf):
    _draco(gltf, b"\1\xff\xff\xff\x7f", preserve_order=True)


def draco_faces(gltf):
    _draco(gltf, b"\xff\xff\xff\x7f" * 2, preserve_order=False, compression_level=7, create_metadata=True)


@pytest.mark.parametrize(
    "overdo",
    [
        elements,
        vertices,
        copies_of_a_mesh,
        nodes,
        millions_of_nodes,
        joints,
        morph_targets,
        meshopt_count,
        draco_points,
        draco_faces,
    ],
)
def test_a_model_that_asks_for_too_much(tmp_path, overdo):
    overdo(gltf := Gltf())
    assert "over the limit" in refusal(gltf.save(tmp_path / "a.gltf"))


def test_a_clip_that_would_cook_to_too_much(tmp_path):
    cooked_poses(gltf := Gltf())
    assert "over 512 MiB" in refusal(gltf.save(tmp_path / "a.gltf"))


def claimed_points(fbx):
    points = array("Vertices", "d", [0] * 3)
    points[1][0]["claims"] = 3 << 28
    fbx.add("Geometry", "", "Mesh", points, parent=fbx.node("Body"))


def deep_nodes(fbx):
    node = 0
    for _ in range(1025):
        node = fbx.node("Link", node)


def takes(fbx):
    for _ in range(4097):
        fbx.take("Take", 0, 1)


def long_take(fbx):
    fbx.take(
        "Take", 0, 1e7, (fbx.node("Hips"), "Lcl Rotation", [0, 1e7], [(0, 0, 0), (9, 9, 9)]), flags=CUBIC
    )


def blend_shapes(fbx):
    mesh = fbx.mesh(fbx.node("Face"), np.zeros((60_000, 3)), np.arange(60_000).reshape(-1, 3).tolist())
    fbx.blend(mesh, "Smile", {full: {0: (0, 0, 1)} for full in range(1, 2000)})


def copies_of_an_fbx_mesh(fbx):
    mesh = fbx.mesh(fbx.node("Rock"), np.zeros((60_000, 3)), np.arange(60_000).reshape(-1, 3).tolist())
    for _ in range(2000):
        fbx.connect(mesh, fbx.node("Rock"))


@pytest.mark.parametrize(
    "overdo", [claimed_points, deep_nodes, takes, long_take, blend_shapes, copies_of_an_fbx_mesh]
)
def test_an_fbx_that_asks_for_too_much(tmp_path, overdo):
    overdo(fbx := Fbx())
    assert "over the limit" in refusal(fbx.save(tmp_path / "a.fbx", binary=True))


def _cooked(magic, body):
    return magic + struct.pack("<II", 1, zlib.crc32(body)) + body


def _silent_flac(blocks):
    """Each block is 65,535 frames of eight channels, in 35 bytes."""
    layout = 48_000 << 44 | 7 << 41 | 15 << 36 | blocks * 65_535
    data = b"fLaC\x80\0\0\x22" + b"\xff" * 4 + bytes(6) + layout.to_bytes(8) + bytes(16)
    for number in range(blocks):
        head = b"\xff\xf8\x70\x78" + chr(number).encode() + b"\xff\xfe"
        block = head + crc(head, 0x07, 8) + bytes(3 * 8)
        data += block + crc(block, 0x8005, 16)
    return data


_DEEP = 200_000
_HEAD = b"cinder_project = 1\n"
_BVH = specimens.BVH.encode()
_ENDLESS_LIST = b"\xdd\x7f\xff\xff\xff"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("deep.gltf", lambda: b'{"extras": ' + b"[" * _DEEP + b"]" * _DEEP + b"}", "nested"),
        ("deep.fbx", lambda: b"; FBX 7.4.0\n" + b"Objects: {\n" * _DEEP, "damaged"),
        ("deep.bvh", lambda: b"HIERARCHY\n" + b"JOINT a {\n" * _DEEP, "over the limit of 4,096"),
        ("frames.bvh", lambda: _BVH.replace(b"Frames: 3", b"Frames: 2000000000"), "over the limit"),
        ("lines.bvh", lambda: _BVH + b"0\n" * 20_000_000, "over the limit"),
        ("wide.bvh", lambda: _BVH + b"0 " * 20_000_000, "over the limit"),
        ("deep.toml", lambda: _HEAD + b"a = " + b"[" * _DEEP + b"]" * _DEEP, "nested"),
        ("dotted.toml", lambda: _HEAD + b"a." * _DEEP + b"a = 1", "nested"),
        ("header.toml", lambda: _HEAD + b"[" + b'"a" . ' * _DEEP + b"a]", "nested"),
        ("digits.toml", lambda: _HEAD + b"seed = " + b"9" * _DEEP, "not valid TOML"),
        ("key.toml", lambda: _HEAD + b"a" * _DEEP + b" = 1", "there is no setting"),
        ("quotes.toml", lambda: _HEAD + b'name = "' + b'\\"a' * _DEEP, "not valid TOML"),
        ("deep.cskel", lambda: _cooked(b"CSKL", b"\x81\xa1a" + b"\x91" * _DEEP), "damaged"),
        ("endless.cskel", lambda: _cooked(b"CSKL", b"\x81\xa5names" + _ENDLESS_LIST), "damaged"),
        ("endless.cclip", lambda: _cooked(b"CCLP", b"\x81\xa8channels" + _ENDLESS_LIST), "damaged"),
        ("deep.take", lambda: sealed(Raw(b"\x91" * _DEEP + b"\0")), "damaged"),
        ("endless.take", lambda: sealed(Raw(_ENDLESS_LIST)), "damaged"),
        ("long.take", lambda: sealed({"ticks": 864_001}), "from 1 to 864000"),
        ("lines.txt", lambda: b"cinder-input 1\n" + b"a\n" * 8_000_000, "line 2"),
        ("words.txt", lambda: b"cinder-input 1\naxis a key W " + b"ab " * 5_000_000, "line 2"),
        ("word.txt", lambda: b"cinder-input 1\naxis a key " + b"W" * 15_000_000, "line 2"),
        ("silence.flac", lambda: _silent_flac(520), "over 1 GiB"),
    ],
    ids=lambda each: each if isinstance(each, str) and "." in each else "",
)
def test_a_file_that_is_too_deep_or_claims_too_much(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content())
    assert message in refusal(tmp_path / name)


@pytest.mark.parametrize(
    ("entity", "count", "message"),
    [
        ('[[entities]]\nid = "{0}"\nposition = [{0}, 0, 0]\ncharacter = {{}}\n', 1024, "1024 characters"),
        ('[[entities]]\nid = "{0}"\nshape = {{ type = "box" }}\n', 16_384, "16384 bodies"),
    ],
    ids=["characters", "bodies"],
)
def test_a_scene_with_too_much_in_it(tmp_path, entity, count, message):
    text, _ = specimens.write_project(tmp_path)
    (tmp_path / "project.toml").write_text(text + "".join(map(entity.format, range(count))))
    assert message in refusal(tmp_path / "project.toml")
