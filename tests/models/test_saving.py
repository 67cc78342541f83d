"""`save_model` and `cinder convert`."""

import json
import struct

import numpy as np
import pytest
from msgspec.structs import asdict, replace

from cinder import BadFileError
from cinder.anim import Clip, ClipChannel, Rig
from cinder.models import MODEL_SUFFIXES, load_model, save_model
from cinder_app.cli import main
from tests.abuse import specimens
from tests.gltf.building import TRIANGLE, Gltf, image_bytes
from tests.models.checks import clip_names, corners
from tests.models.fbx_building import Fbx, arm
from tests.models.test_vrm import BONES, OLD_BONES, old
from tests.models.validating import validator_errors


def json_of(file):
    data = file.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def assert_alike(copy, model):
    hierarchy = copy.rig.skeleton.hierarchy()
    added = set(hierarchy) - set(model.rig.skeleton.nodes)
    kept = {n: (name, -1 if up in added else up) for n, (name, up) in hierarchy.items() if n not in added}
    assert kept == model.rig.skeleton.hierarchy()
    assert (clip_names(copy), copy.humanoid, copy.files) == (clip_names(model), model.humanoid, ())
    assert copy.morph_names == model.morph_names
    pairs = list(
        zip(*(sorted(each.parts, key=lambda part: part.node) for each in (copy, model)), strict=True)
    )
    for ours, theirs in pairs:
        assert np.array_equal(ours.triangles, theirs.triangles)
        for field, value in asdict(theirs.surface).items():
            assert field == "maps" or getattr(ours.surface, field) == pytest.approx(value), field
        for name, texture in theirs.surface.maps.items():
            other = ours.surface.maps[name]
            assert np.array_equal(other.pixels, texture.pixels)
            assert np.array_equal(ours.uvs[other.uv_set], theirs.uvs[texture.uv_set])
            assert np.allclose(other.transform, texture.transform)
            assert (other.wrap, other.smooth, other.mipmaps) == (
                texture.wrap,
                texture.smooth,
                texture.mipmaps,
            )
    clips = list(enumerate(model.rig.clips))[:: len(model.rig.clips) // 4 + 1]
    for moment in [(None, 0), *((i, share * clip.end) for i, clip in clips for share in (0.137, 0.61, 1.1))]:
        new, old = copy.sample(*moment), model.sample(*moment)
        places, copied = old.node_positions(), new.node_positions()
        slack = 2e-4 * max(np.abs(list(places.values())).max(), np.abs(old.bounds()).max())
        assert max(np.abs(copied[node] - there).max() for node, there in places.items()) <= slack
        assert all(np.abs(new.vertices(a) - old.vertices(b)).max() <= slack for a, b in pairs)


def awkward():
    """Cinder reads all of this, and glTF forbids it."""
    gltf = Gltf()
    gltf.node(name="Outside the scene")
    left, right = (
        gltf.node(name="Left", translation=[1, 0, 0]),
        gltf.node(name="Right", rotation=[0, 0, 2, 2]),
    )
    binds = np.tile(np.eye(4), (4, 1, 1))
    binds[2, 3, 0] = 5
    skin = gltf.add(
        "skins", joints=[left, right, left, right], inverseBindMatrices=gltf.accessor(binds.reshape(-1, 16))
    )
    look = gltf.add(
        "materials",
        emissiveFactor=[3, 0, 1.5],
        emissiveTexture={"index": gltf.texture([[(9, 9, 9, 9)]], magFilter=9728), "texCoord": 2},
    )
    mesh = gltf.mesh(
        JOINTS_0=[(0, 2, 1, 3)] * 3,
        WEIGHTS_0=[(0.3, 0.3, 0.1, 0.7)] * 3,
        NORMAL=[(0, 0, 3), (0, 0, 0), (0, 1, 1)],
        COLOR_0=[(2, -1, 0)] * 3,
        TEXCOORD_2=[(0.5, 0.25)] * 3,
        material=look,
    )
    rigid = gltf.mesh(TRIANGLE, targets=[{"POSITION": [(0, 0, 1)] * 3}])
    gltf.json["meshes"][mesh]["primitives"] += gltf.json["meshes"][rigid]["primitives"]
    body = gltf.node(name="Body", mesh=mesh, skin=skin, translation=[0, 3, 0], weights=[0.5])
    gltf.clip("Jump", (left, "translation", [0, 0.5, 0.5, 1], [(0, 0, 0), (0, 1, 0), (0, 5, 0), (0, 6, 0)]))
    gltf.clip("Nothing")
    gltf.add("scenes", nodes=[left, right, body])
    return gltf


@pytest.fixture
def samples(tmp_path):
    (tmp_path / "kick.bvh").write_text(specimens.BVH)
    vrm = specimens.character()
    vrm.json["extensions"] = old(OLD_BONES)
    return [
        tmp_path / "kick.bvh",
        specimens.fbx_character().save(tmp_path / "arm.fbx"),
        vrm.save(tmp_path / "vrm.glb"),
        awkward().save(tmp_path / "awkward.gltf"),
    ]


def corpus_models(corpus):
    return sorted(file for file in corpus.rglob("*") if file.suffix in MODEL_SUFFIXES)


def saved(files, folder):
    for number, file in enumerate(files):
        model, copy = load_model(file), folder / f"{number} {file.name}.glb"
        save_model(model, copy)
        yield model, copy


def test_each_format_comes_back_as_it_was(samples, tmp_path):
    for model, copy in saved(samples, tmp_path):
        assert_alike(load_model(copy), model)
        assert {s["interpolation"] for clip in json_of(copy)["animations"] for s in clip["samplers"]} == {
            "LINEAR"
        }
    assert load_model(tmp_path / "2 vrm.glb.glb").humanoid == BONES


def test_the_corpus_comes_back_as_it_was(corpus, tmp_path):
    for model, copy in saved(corpus_models(corpus), tmp_path):
        print(model.path)
        assert_alike(load_model(copy), model)


def test_khronoss_validator_finds_no_errors(samples, tmp_path):
    assert list(validator_errors(awkward().save(tmp_path / "source.glb"))) == ["source.glb"]
    empty = Fbx().save(tmp_path / "empty.fbx")
    assert validator_errors(*(copy for _, copy in saved([*samples, empty], tmp_path))) == {}


def test_khronoss_validator_finds_no_errors_in_the_corpus(corpus, tmp_path):
    validator_errors()
    assert validator_errors(*(copy for _, copy in saved(corpus_models(corpus), tmp_path))) == {}


def test_a_model_may_be_given_other_clips(tmp_path):
    model = load_model(arm().save(tmp_path / "arm.fbx"))
    lift = ClipChannel(0, "translation", "LINEAR", np.array([0, 2]), np.array([(0, 0, 0), (0, 0, 4)]))
    save_model(replace(model, rig=Rig(model.rig.skeleton, [Clip("Lift", (lift,))])), tmp_path / "out.glb")
    copy = load_model(tmp_path / "out.glb")
    assert clip_names(copy) == ["Lift"]
    assert corners(copy, "Lift", 1) == {(0, 0, 2), (1, 0, 2), (1, 1, 2), (0, 1, 2)}


def test_the_placeholder_of_a_missing_texture_is_not_written(tmp_path):
    gltf = Gltf()
    texture = gltf.add("textures", source=gltf.add("images", uri="gone.png"))
    gltf.node(
        mesh=gltf.mesh(
            material=gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
        )
    )
    save_model(load_model(gltf.save(tmp_path / "a.glb")), tmp_path / "out.glb")
    assert "images" not in json_of(tmp_path / "out.glb")


def test_nothing_that_a_model_is_read_from_is_written_over(tmp_path):
    fbx = arm()
    fbx.texture(fbx.material(fbx.body), "skin.png")
    (tmp_path / "skin.png").write_bytes(image_bytes([[(1, 2, 3)]]))
    model = load_model(fbx.save(tmp_path / "arm.fbx"))
    (tmp_path / "link.glb").hardlink_to(model.path)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for file in before:
        with pytest.raises(BadFileError, match="would be lost"):
            save_model(model, file)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_convert_says_what_it_guessed_and_wrote(samples, tmp_path, capsys):
    out = tmp_path / "new folder" / "kick.glb"
    assert main(["convert", str(samples[0]), str(out)]) == 0
    printed, said = capsys.readouterr()
    assert (printed, "centimetres" in said) == (f"Wrote {out}: 5 nodes, 0 triangles, 1 clip.\n", True)
    assert [node["name"] for node in json_of(out)["nodes"]][:3] == ["Hips", "LeftLeg", "LeftLeg_end"]


def test_convert_loses_nothing_when_it_is_misused(samples, tmp_path, capsys):
    _, fbx, glb, _ = samples
    (tmp_path / "bad.fbx").write_bytes(fbx.read_bytes()[:900])
    (tmp_path / "folder.glb").mkdir()
    before = {file: file.read_bytes() for file in tmp_path.glob("*.*") if file.is_file()}
    for source, target, problem in (
        (glb, fbx, "ends in .glb"),
        (glb, glb, "would be lost"),
        (tmp_path / "bad.fbx", glb, "cut short"),
        (fbx, tmp_path / "folder.glb", "cannot be written"),
    ):
        assert main(["convert", str(source), str(target)]) == 2
        assert problem in capsys.readouterr().err
    assert {file: file.read_bytes() for file in tmp_path.glob("*.*") if file.is_file()} == before
