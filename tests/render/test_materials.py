"""Materials, as pixels. Each is on a square that faces the camera and nearly fills the picture."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cinder import BadValueError
from cinder.gltf import load_model
from cinder.sim import Camera, RenderScene, SkinnedModel
from tests.gltf.building import QUAD, QUAD_UVS, Gltf, turn

CAMERA = Camera(position=(0, 0, 1), field_of_view_degrees=90)
RED, GREEN, BLUE, GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (128, 128, 128)
CHART = [[RED, GREEN], [BLUE, GREY]]
SHARP = {"magFilter": 9728, "minFilter": 9728}
UNLIT = {"KHR_materials_unlit": {}}


def square(gltf, pbr=(), node=(), attributes=(), **material):
    index = gltf.add("materials", pbrMetallicRoughness={"metallicFactor": 0, **dict(pbr)}, **material)
    attributes = {"TEXCOORD_0": QUAD_UVS, "NORMAL": [(0, 0, 1)] * 6, **dict(attributes)}
    gltf.node(
        mesh=gltf.mesh(QUAD, material=index, **{k: v for k, v in attributes.items() if v}), **dict(node)
    )
    return gltf


def scene_of(model):
    pose = model.rig.sample()
    return RenderScene(models=(SkinnedModel(model, np.eye(4), pose.palette, pose.morphs),))


@pytest.fixture
def gltf():
    return Gltf()


@pytest.fixture
def quarters(renderer, tmp_path):
    """The colour in the middle of each quarter of the picture."""

    def draw(gltf):
        renderer.render(scene_of(load_model(gltf.save(tmp_path / "a.glb"))), CAMERA, (32, 32))
        return renderer.read_picture()[8::16, 8::16].astype(int)

    return draw


@pytest.mark.parametrize(
    ("transform", "wrap", "seen"),
    [
        ({}, 10497, CHART),
        ({"offset": [0.5, 0]}, 10497, [[GREEN, RED], [GREY, BLUE]]),
        ({"offset": [0.5, 0]}, 33071, [[GREEN, GREEN], [GREY, GREY]]),
        ({"offset": [1, 0]}, 33648, [[GREEN, RED], [GREY, BLUE]]),
        ({"scale": [1, 0.5]}, 10497, [[RED, GREEN], [RED, GREEN]]),
        ({"rotation": np.pi / 2, "offset": [0, 1]}, 10497, [[BLUE, RED], [GREY, GREEN]]),
        ({"texCoord": 1}, 10497, [[GREY, GREY], [GREY, GREY]]),
    ],
)
def test_an_unlit_texture_with_its_transform_and_wrapping(gltf, quarters, transform, wrap, seen):
    use = {
        "index": gltf.texture(CHART, wrapS=wrap, **SHARP),
        "extensions": {"KHR_texture_transform": transform},
    }
    square(gltf, {"baseColorTexture": use}, attributes={"TEXCOORD_1": [(0.7, 0.7)] * 6}, extensions=UNLIT)
    assert_allclose(quarters(gltf), seen, atol=1)


def test_factor_texture_and_vertex_colour_multiply_in_linear_light(gltf, quarters):
    pbr = {
        "baseColorFactor": [0.5, 1, 1, 1],
        "baseColorTexture": {"index": gltf.texture([[(255, 255, 188)]])},
    }
    square(gltf, pbr, attributes={"COLOR_0": [(1, 0.5, 0.5)] * 6}, extensions=UNLIT)
    assert_allclose(quarters(gltf)[0, 0], (188, 188, 137), atol=1)


@pytest.mark.parametrize(
    ("mode", "seen"),
    [
        ("OPAQUE", [[RED, RED], [RED, RED]]),
        ("MASK", [[BLUE, BLUE], [RED, RED]]),
        ("BLEND", [[BLUE, (153, 0, 102)], [(204, 0, 51), RED]]),
    ],
)
def test_alpha_modes(gltf, quarters, mode, seen):
    fading = gltf.texture([[(*RED, 0), (*RED, 153)], [(*RED, 204), (*RED, 255)]], **SHARP)
    square(gltf, {"baseColorTexture": {"index": fading}}, alphaMode=mode, alphaCutoff=0.7, extensions=UNLIT)
    square(gltf, {"baseColorFactor": [0, 0, 1, 1]}, {"translation": [0, 0, -0.1]}, extensions=UNLIT)
    assert_allclose(quarters(gltf), seen, atol=1)


def test_blended_surfaces_are_drawn_from_far_to_near(gltf, quarters):
    for z, color in ((0, [1, 0, 0, 0.5]), (-0.1, [0, 1, 0, 0.5]), (-0.2, [0, 0, 0, 1])):
        square(
            gltf, {"baseColorFactor": color}, {"translation": [0, 0, z]}, alphaMode="BLEND", extensions=UNLIT
        )
    assert_allclose(quarters(gltf)[0, 0], (128, 64, 0), atol=1)


def test_backs_are_drawn_only_if_double_sided_and_are_lit_as_fronts(quarters):
    front, away = quarters(square(Gltf())), {"rotation": turn((0, 1, 0), 180)}
    assert np.array_equal(quarters(square(Gltf(), node=away)), quarters(Gltf()))
    assert_allclose(quarters(square(Gltf(), node=away, doubleSided=True)), front, atol=1)
    assert_allclose(
        quarters(square(Gltf(), node=away, attributes={"NORMAL": None}, doubleSided=True)), front, atol=1
    )


def test_mirrored_and_plain_copies_of_a_mesh_both_show_their_fronts(gltf, quarters):
    square(gltf, node={"translation": [-1, 0, 0]})
    gltf.node(mesh=0, translation=[1, 0, 0], scale=[-1, 1, 1])
    assert_allclose(quarters(gltf), quarters(square(Gltf())), atol=1)


@pytest.mark.parametrize("leaning", [(0.6, 0, 0.8), (0, 0.6, 0.8), (-0.6, 0, 0.8)])
def test_a_normal_map_lights_as_those_normals_would(gltf, quarters, leaning):
    bumps = gltf.texture([[np.round(np.add(leaning, 1) * 127.5)]])
    mapped = quarters(square(gltf, normalTexture={"index": bumps}))
    assert_allclose(mapped, quarters(square(Gltf(), attributes={"NORMAL": [leaning] * 6})), atol=2)
    assert np.abs(mapped - quarters(square(Gltf()))).max() > 10


def test_maps_light_as_their_factors_would(gltf, quarters):
    brown = {"baseColorFactor": [0.4, 0.2, 0.1, 1]}
    finish = {"metallicRoughnessTexture": {"index": gltf.texture([[(0, 102, 204)]])}, "metallicFactor": 1}
    glow = {"emissiveTexture": {"index": gltf.texture([[(0, 188, 0)]])}, "emissiveFactor": [1, 0.5, 1]}
    mapped = quarters(square(gltf, brown | finish, **glow))
    metal = brown | {"metallicFactor": 0.8, "roughnessFactor": 0.4}
    assert_allclose(mapped, quarters(square(Gltf(), metal, emissiveFactor=[0, 0.25, 0])), atol=1)
    dull = quarters(square(Gltf(), metal))
    assert (mapped - dull)[0, 0].tolist() == [
        pytest.approx(0, abs=1),
        pytest.approx(65, abs=30),
        pytest.approx(0, abs=1),
    ]
    assert np.abs(dull - quarters(square(Gltf(), brown))).max() > 10


def test_an_occlusion_map_darkens(gltf, quarters):
    shut = quarters(square(gltf, occlusionTexture={"index": gltf.texture([[(0, 255, 255)]])}))
    assert (shut < quarters(square(Gltf())) - 10).all()


def test_a_second_picture_keeps_the_firsts_meshes_and_frees_its_own(renderer, tmp_path):
    first, second = (scene_of(load_model(square(Gltf()).save(tmp_path / "a.glb"))) for _ in range(2))
    renderer.render(first, CAMERA, (16, 16))
    (alone,) = renderer.resources()
    renderer.render(second, CAMERA, (8, 8), picture="preview")
    (both,) = renderer.resources()
    renderer.render(first, CAMERA, (16, 16))
    assert renderer.resources() == (both,)
    assert renderer.read_picture("preview").shape == (8, 8, 3)
    renderer.release_picture("preview")
    assert renderer.resources()[0].live == alone.live < both.live
    with pytest.raises(BadValueError, match="preview"):
        renderer.read_picture("preview")
