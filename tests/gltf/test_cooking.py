"""Cooked skeletons and clips."""

import struct
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from numpy.testing import assert_allclose

from cinder import BadFileError
from cinder.anim import Rig, bind_clip, load_clip, load_skeleton, save_skeleton
from cinder.gltf import add_clips, cook_model, load_model, skeleton_from_gltf
from tests.gltf.building import arm

FROZEN = Path(__file__).parents[1] / "frozen"


def assert_cooks_to_the_same_poses(model, folder):
    files = cook_model(model, folder)
    clips = [load_clip(file) for file in files if file.suffix == ".cclip"]
    skeletons = [load_skeleton(file) for file in files if file.suffix == ".cskel"]
    assert [clip.name for clip in clips] == [clip.name for clip in model.rig.clips]
    assert len(skeletons) == len(model.skins)
    assert sorted(files) == sorted(folder.iterdir())
    again = add_clips(model, *(file for file in files if file.suffix == ".cclip"))
    for index, clip in enumerate(clips):
        time = 0.4 * clip.end
        original, cooked = model.rig.sample(index, time), again.rig.sample(len(clips) + index, time)
        assert np.array_equal(cooked.palette, original.palette)
        assert np.array_equal(cooked.morphs, original.morphs)
        for skin, skeleton in enumerate(skeletons):
            bones = [model.rig.skeleton.nodes.index(node) for node in skeleton.nodes]
            for each in (clip, bind_clip(clip, skeleton)[0]):
                pose = Rig(skeleton, [each]).sample(0, time)
                assert_allclose(pose.bones, original.bones[bones], rtol=1e-4, atol=1e-3)
            uncooked = Rig(skeleton_from_gltf(model, skin), [model.rig.clips[index]]).sample(0, time)
            assert np.array_equal(pose.palette, uncooked.palette)


def test_cooked_files_load_back_to_the_same_poses(load, tmp_path):
    gltf = arm()
    gltf.skin([2])
    face = gltf.node(mesh=gltf.mesh(targets=[{"POSITION": [(0, 0, 1)] * 3}]))
    for name in ("../bend", "BEND", "bend", "長" * 200):
        gltf.clip(name, (face, "weights", [0, 2], [0, 0, 3, 1, 1, 0], "CUBICSPLINE"))
    assert_cooks_to_the_same_poses(load(gltf), tmp_path / "out")
    assert len({file.name.casefold() for file in (tmp_path / "out").iterdir()}) == 7


@pytest.mark.parametrize("name", ["characters/RobotExpressive.glb", "gltf/InterpolationTest.glb"])
def test_other_peoples_models_cook(corpus, tmp_path, name):
    assert_cooks_to_the_same_poses(load_model(corpus / name), tmp_path)


def test_version_1_still_opens():
    assert (FROZEN / "arm_v1.cskel").read_bytes()[:8] == b"CSKL\1\0\0\0"
    rig = Rig(load_skeleton(FROZEN / "arm_v1.cskel"), [load_clip(FROZEN / "bend_v1.cclip")])
    assert rig.skeleton.names == ("Armature", "Lower", "Upper")
    assert_allclose(rig.sample("Bend", 1).palette[1] @ (0, 2, 0, 1), (-1, 1, 0), atol=1e-6)


@pytest.mark.parametrize(("name", "read"), [("arm_v1.cskel", load_skeleton), ("bend_v1.cclip", load_clip)])
def test_a_damaged_newer_or_other_file_is_refused(tmp_path, name, read):
    whole, file = (FROZEN / name).read_bytes(), tmp_path / name
    for data, words in (
        (whole[:-1], "Cook the model again"),
        (whole[:-9] + b"\xff" + whole[-8:], "damaged"),
        (whole[:4] + struct.pack("<I", 2) + whole[8:], "version 2, from a newer Cinder"),
        (whole[:7], "cinder cook"),
    ):
        file.write_bytes(data)
        with pytest.raises(BadFileError, match=f"{name}: .*{words}"):
            read(file)


def test_an_inconsistent_skeleton_is_refused(tmp_path):
    save_skeleton(replace(load_skeleton(FROZEN / "arm_v1.cskel"), parents=(-1, 2, 1)), tmp_path / "a.cskel")
    with pytest.raises(BadFileError, match="before its parent"):
        load_skeleton(tmp_path / "a.cskel")


def test_clips_for_another_rig_are_refused(load):
    with pytest.raises(BadFileError, match=r'bend_v1.cclip: none of the bones that it moves \("Upper"'):
        add_clips(load(arm("Other")), FROZEN / "bend_v1.cclip")
