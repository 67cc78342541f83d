"""The committed mannequin's mesh and skin."""

import json
import subprocess
import sys

import numpy as np
import pytest

LIMB_BONES = ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes"]


def test_stands_on_the_floor_and_is_180_cm_tall(mannequin):
    assert mannequin.positions[:, 1].min() == pytest.approx(0.0, abs=1e-4)
    assert mannequin.positions[:, 1].max() == pytest.approx(1.80, abs=0.002)


def test_bones_have_conventional_names(mannequin):
    expected = ["Root", "Hips", "Spine", "Chest", "UpperChest", "Neck", "Head"]
    expected += [side + bone for side in ("Left", "Right") for bone in LIMB_BONES]
    assert sorted(mannequin.names[joint] for joint in mannequin.skin.joints) == sorted(expected)


def test_faces_plus_z_with_its_left_at_plus_x(mannequin):
    joints = mannequin.bone_matrices({})[:, :3, 3]
    ankle, toes = joints[mannequin.names.index("LeftFoot")], joints[mannequin.names.index("LeftToes")]
    assert ankle[0] > 0.05
    assert toes[2] > ankle[2] + 0.1


def test_weights_sum_to_one_and_use_every_bone_but_the_root(mannequin):
    assert mannequin.weights.min() >= 0.0
    np.testing.assert_allclose(mannequin.weights.sum(axis=1), 1.0, atol=1e-6)
    used = {mannequin.names[joint] for joint in mannequin.joints[mannequin.weights > 0.25]}
    assert used == {mannequin.names[joint] for joint in mannequin.skin.joints} - {"Root"}


def test_inverse_binds_undo_the_rest_pose(mannequin):
    np.testing.assert_allclose(mannequin.skinned({}), mannequin.positions, atol=1e-5)


def test_fits_its_budget(mannequin):
    assert len(mannequin.triangles) <= 16_000
    assert mannequin.path.stat().st_size <= 1_300_000
    assert [primitive.material for primitive in mannequin.primitives] == [0, 1]


@pytest.mark.parametrize("clip", ["Sprint", "CrouchIdle"])
def test_surface_stays_closed_when_posed(mannequin, clip):
    posed = mannequin.skinned(mannequin.sample(clip, 0.6))
    welded = np.unique(posed, axis=0, return_inverse=True)[1].ravel()
    edges = welded[mannequin.triangles][:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).tolist()
    assert {(a, b) for a, b in edges} == {(b, a) for a, b in edges}


def test_normals_agree_with_the_winding(mannequin):
    np.testing.assert_allclose(np.linalg.norm(mannequin.normals, axis=1), 1.0, atol=1e-5)
    a, b, c = mannequin.positions[mannequin.triangles.T]
    faces = np.cross(b - a, c - a)
    assert (a * faces).sum() > 0.0, "the surface is inside out"
    agreement = (faces * mannequin.normals[mannequin.triangles].sum(axis=1)).sum(axis=1)
    assert (agreement > 0.0).mean() > 0.999


def test_breathe_swells_the_chest_and_idle_plays_it(mannequin):
    assert mannequin.gltf.meshes[0].extras["targetNames"] == ["Breathe"]
    deltas = np.vstack([mannequin.read(p.targets[0]["POSITION"]) for p in mannequin.primitives])
    height = mannequin.positions[:, 1]
    assert 0.008 < deltas[:, 2].max() < 0.02
    assert not deltas[(height < 0.95) | (height > 1.55)].any()
    breath = mannequin.tracks["Idle"][mannequin.names.index("Mannequin"), "weights"]
    assert np.ptp(breath) > 0.95


def test_the_crowd_version_has_the_same_bones_size_and_walk(mannequin, load_model, assets):
    low = load_model(assets / "models" / "mannequin_low.glb")
    assert len(low.triangles) <= 1500
    assert low.names == mannequin.names
    full, few = (model.skinned(model.sample("Walk", 0.1)) for model in (mannequin, low))
    # The tubes end inside each other, so a few vertices are far from the skin.
    assert np.quantile(np.linalg.norm(few[:, None] - full[::2], axis=2).min(axis=1), 0.9) < 0.04
    for extreme in (np.min, np.max):
        np.testing.assert_allclose(extreme(few, axis=0), extreme(full, axis=0), atol=0.04)


@pytest.fixture(scope="module")
def generated(assets, tmp_path_factory):
    out = tmp_path_factory.mktemp("models")
    subprocess.run([sys.executable, "-m", "assets.generators.mannequin", out], cwd=assets.parent, check=True)
    return out


@pytest.mark.parametrize(
    "name", ["mannequin.glb", "mannequin_low.glb", "mannequin_moves.glb", "mannequin_get_up.glb"]
)
def test_committed_file_is_what_the_generator_writes(load_clips, assets, generated, name):
    fresh, mannequin = load_clips(generated / name), load_clips(assets / "models" / name)
    written, committed = json.loads(fresh.gltf.gltf_to_json()), json.loads(mannequin.gltf.gltf_to_json())
    for part in ("nodes", "meshes", "materials", "skins", "animations"):
        assert written.get(part) == committed.get(part)
    for index in range(len(fresh.gltf.accessors)):
        np.testing.assert_allclose(fresh.read(index), mannequin.read(index), atol=5e-4)
