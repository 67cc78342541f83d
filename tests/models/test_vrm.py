"""What VRM adds to glTF."""

import numpy as np
import pytest

from cinder.models import load_model
from tests.gltf.building import Gltf, arm
from tests.models.checks import corners, notes, place

OLD_BONES = {"hips": 0, "leftThumbProximal": 1, "leftThumbIntermediate": 2, "leftThumbDistal": 3}
BONES = {"hips": 0, "leftThumbMetacarpal": 1, "leftThumbProximal": 2, "leftThumbDistal": 3}


def old(bones, **more):
    return {"VRM": {"humanoid": {"humanBones": [{"bone": b, "node": n} for b, n in bones.items()]}, **more}}


def new(bones):
    return {"VRMC_vrm": {"humanoid": {"humanBones": {bone: {"node": node} for bone, node in bones.items()}}}}


@pytest.fixture
def load(tmp_path):
    def load(gltf, extensions):
        gltf.json |= {
            "extensions": extensions,
            "extensionsUsed": [*extensions],
            "extensionsRequired": [*extensions],
        }
        return load_model(gltf.save(tmp_path / "hero.glb").rename(tmp_path / "hero.vrm"))

    return load


@pytest.mark.parametrize(
    "extensions", [old(OLD_BONES), new(BONES), new(OLD_BONES)], ids=["0.x", "1.0", "draft"]
)
def test_the_bone_map_has_the_names_of_version_one(load, extensions):
    gltf = arm()
    gltf.node(name="Nose", translation=[0, 0, -1])
    model = load(gltf, extensions)
    assert model.humanoid == BONES
    assert place(model, "Nose").tolist() == [0, 0, -1]
    assert "Extensions" not in notes(model, "ignored")


def test_a_faulty_bone_map_costs_only_its_faulty_bones(load):
    model = load(arm(), old({"hips": 0, "jaw": -1, "head": 99, "neck": [1]}))
    assert model.humanoid == {"hips": 0}
    assert notes(model, "ignored").endswith(': "head", "neck".')
    assert load(arm(), {"VRMC_vrm": {"humanoid": 3}}).humanoid == {}


@pytest.mark.parametrize("version", [0, 1])
def test_a_toon_material_is_unlit_and_takes_no_vertex_colours(load, version):
    gltf = Gltf()
    toon = gltf.add("materials", extensions={"VRMC_materials_mtoon": {}} if version else {})
    for material in (toon, gltf.add("materials", name="Metal")):
        gltf.node(mesh=gltf.mesh(material=material, COLOR_0=[(0, 0, 0)] * 3))
    shaders = [{"shader": "VRM/MToon"}, {"shader": "VRM_USE_GLTFSHADER"}]
    model = load(gltf, new({}) if version else old({}, materialProperties=shaders))
    assert [(part.surface.unlit, part.colors is None) for part in model.parts] == [
        (True, True),
        (False, False),
    ]


def test_an_early_exporters_unset_indices(load):
    gltf = Gltf()
    mesh = gltf.mesh(
        targets=[{"POSITION": [(0, 0, 1)] * 3}], material=gltf.add("materials", normalTexture={"index": -1})
    )
    gltf.node(mesh=mesh, weights=[1], skin=-1)
    (primitive,) = gltf.json["meshes"][mesh]["primitives"]
    primitive["attributes"]["TANGENT"] = -1
    primitive["targets"][0] |= {"TANGENT": -1, "extra": {"name": "Joy"}}
    assert corners(load(gltf, old({}))) == {(0, 0, 1), (1, 0, 1), (0, 1, 1)}


def test_locks_of_hair_that_share_their_vertices_each_keep_only_their_own(load):
    gltf = Gltf()
    points = np.arange(3 * 90_000, dtype=np.float32).reshape(-1, 3)
    shared, moves = gltf.accessor(points), gltf.accessor(-points)
    for lock in range(400):
        gltf.node(mesh=gltf.mesh(shared, np.add((7, 0, 3), 100 * lock).tolist(), [{"POSITION": moves}]))
    parts = load(gltf, old({})).parts
    assert {len(part.positions) for part in parts} == {3}
    assert np.array_equal(parts[5].positions[parts[5].triangles[0]], points[[507, 500, 503]])
    assert np.array_equal(parts[5].morph_positions[0], -parts[5].positions)


@pytest.mark.parametrize(("name", "count"), [("godette_vrm0.vrm", 45), ("human_male_vrm1beta.vrm", 19)])
def test_the_corpus_has_its_bones_where_a_person_has(corpus, name, count):
    model = load_model(corpus / "formats" / name)
    places = model.sample().node_positions()
    heights = [places[model.humanoid[bone]][1] for bone in ("leftFoot", "leftLowerLeg", "hips", "head")]
    assert (len(model.humanoid), heights) == (count, sorted(heights))
    assert (places[model.humanoid["leftHand"]][0] < 0) == ("vrm0" in name)
