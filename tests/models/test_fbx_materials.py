"""FBX materials, and where their textures are found."""

import numpy as np
import pytest

from cinder.models import load_model
from tests.gltf.building import image_bytes
from tests.models.checks import notes
from tests.models.fbx_building import SQUARE, SQUARE_UVS, Fbx, arm

RED, GREEN, BLUE, GREY = (255, 0, 0), (0, 255, 0), (0, 0, 255), (128, 128, 128)
CHART = [[RED, GREEN], [BLUE, GREY]]
STALE = "C:\\Users\\Ann\\Desktop\\work\\maps\\Skin.TGA"


def painted(**properties):
    fbx = arm()
    fbx.paint = fbx.material(fbx.body, **properties)
    return fbx


def looks_up(part, corner, name="color"):
    """Where in the image, from its top left, a corner of the square lies."""
    texture = part.surface.maps[name]
    (vertex,) = np.flatnonzero((part.positions[:, :2] == corner).all(axis=1))
    return np.dot(texture.transform, (*part.uvs[texture.uv_set][vertex], 1))


def test_each_material_is_a_part_with_its_colour(load_fbx):
    fbx = Fbx()
    fbx.mesh(body := fbx.node("Body"), SQUARE, [(0, 1, 2), (0, 2, 3)], slots=[1, 0])
    fbx.material(body, "Glass", DiffuseColor=(0, 0, 1), TransparentColor=(1, 1, 1), TransparencyFactor=0.75)
    fbx.material(body, "Lamp", DiffuseColor=(1, 0.5, 0), EmissiveColor=(1, 1, 0), EmissiveFactor=0.5)
    glass, lamp = load_fbx(fbx).parts
    assert (glass.surface.color, glass.surface.alpha_mode) == ((0, 0, 1, 0.25), "BLEND")
    assert (lamp.surface.color, lamp.surface.emissive, lamp.surface.metallic) == (
        (1, 0.5, 0, 1),
        (0.5, 0.5, 0),
        0,
    )
    assert lamp.positions[lamp.triangles].tolist() == [[[0, 0, 0], [1, 0, 0], [1, 1, 0]]]


@pytest.mark.parametrize(
    "properties",
    [
        {"TransparentColor": (0, 0, 0), "TransparencyFactor": 1.0},
        {"TransparentColor": (1, 1, 1), "TransparencyFactor": 0.0},
        {"TransparentColor": (1, 1, 1), "TransparencyFactor": 1.0},
        {"TransparentColor": (1, 1, 1), "TransparencyFactor": 0.5, "Opacity": 1.0},
    ],
)
def test_each_exporters_way_to_say_opaque(load_fbx, properties):
    surface = load_fbx(painted(**properties)).parts[0].surface
    assert (surface.color[3], surface.alpha_mode) == (1, "OPAQUE")


@pytest.mark.parametrize("format", ["PNG", "TGA", "BMP", "TIFF", "DDS"])
def test_an_embedded_texture_replaces_the_colour_and_is_the_right_way_up(load_fbx, format):
    fbx = painted(DiffuseColor=(0, 0, 0))
    fbx.texture(fbx.paint, f"skin.{format}", image_bytes(CHART, format))
    model = load_fbx(fbx)
    (part,) = model.parts
    assert (part.surface.color, model.files, model.report) == ((1, 1, 1, 1), (), ())
    assert np.array_equal(part.surface.maps["color"].pixels[..., :3], CHART)
    assert [*looks_up(part, (0, 1)), *looks_up(part, (1, 0))] == [0, 0, 1, 1]


def test_a_texture_chooses_its_uv_set_and_may_be_tiled(load_fbx):
    fbx = Fbx()
    fbx.mesh(body := fbx.node("Body"), uvs={"light": [(0, 0)] * 4, "paint": SQUARE_UVS})
    moved = {"UVSet": "paint", "Scaling": (2, 3, 1), "Translation": (0.5, 0.25, 0), "WrapModeV": 1}
    fbx.texture(fbx.material(body), "a.png", image_bytes(CHART), **moved)
    (part,) = load_fbx(fbx).parts
    assert looks_up(part, (1, 1)) == pytest.approx((2.5, 1 - 3.25))
    assert part.surface.maps["color"].wrap == ("repeat", "clamp")


@pytest.mark.parametrize(
    "place",
    [
        "pack/models/skin.tga",
        "pack/models/hero.fbm/Skin.TGA",
        "pack/models/Textures/SKIN.tga",
        "pack/models/work/maps/Skin.TGA",
        "pack/Textures/Skin.TGA",
        "pack/models/textures/Skin.png",
    ],
)
def test_a_texture_is_found_though_its_path_is_of_another_machine(load_fbx, tmp_path, place):
    file = tmp_path / place
    file.parent.mkdir(parents=True)
    file.write_bytes(image_bytes(CHART, file.suffix[1:].upper()))
    fbx = painted()
    fbx.texture(fbx.paint, STALE, relative="..\\..\\..\\Desktop\\work\\maps\\Skin.TGA")
    model = load_fbx(fbx, "pack/models/hero.fbx")
    assert [each.resolve() for each in model.files] == [file]
    assert np.array_equal(model.parts[0].surface.maps["color"].pixels[..., :3], CHART)
    assert file.name in notes(model, "corrected")


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "is missing"), (b"not a picture", "is damaged"), (b"version https://git-lfs", "git lfs pull")],
)
def test_a_texture_that_cannot_be_had_is_a_note(load_fbx, tmp_path, content, cause):
    if content:
        (tmp_path / "Skin.TGA").write_bytes(content)
    fbx = painted(DiffuseColor=(0, 0, 0), EmissiveColor=(1, 1, 1))
    for slot in ("DiffuseColor", "EmissiveColor"):
        fbx.texture(fbx.paint, STALE, to=slot)
    model = load_fbx(fbx)
    note, surface = model.report[0], model.parts[0].surface
    assert (note.kind, '"Skin.TGA"' in note.text, cause in note.text) == ("missing", True, True)
    assert (surface.maps, surface.color, surface.emissive) == ({}, (0.8, 0.8, 0.8, 1), (0, 0, 0))


@pytest.mark.parametrize("mask", [[[(0, 0, 0), (255, 255, 255)]] * 2, [[(9, 9, 9, 0), (9, 9, 9, 255)]] * 2])
def test_an_opacity_map_cuts_out_by_its_alpha_or_else_its_brightness(load_fbx, mask):
    fbx = painted()
    fbx.texture(fbx.paint, "hair.png", image_bytes(CHART))
    fbx.texture(fbx.paint, "mask.png", image_bytes(mask), to="TransparentColor")
    surface = load_fbx(fbx).parts[0].surface
    assert (surface.alpha_mode, surface.double_sided) == ("MASK", True)
    assert surface.maps["color"].pixels[0].tolist() == [[*RED, 0], [*GREEN, 255]]


def test_a_visor_is_blended_and_not_cut_away(load_fbx):
    fbx = painted()
    fbx.texture(fbx.paint, "visor.png", image_bytes([[(40, 40, 40)]]), to="TransparentColor")
    surface = load_fbx(fbx).parts[0].surface
    assert (surface.alpha_mode, surface.maps["color"].pixels.tolist()) == ("BLEND", [[[255, 255, 255, 40]]])


@pytest.mark.parametrize(("pixel", "maps"), [((128, 128, 255), {"normal"}), (GREY, set())])
@pytest.mark.parametrize("slot", ["NormalMap", "Bump"])
def test_only_a_real_normal_map_is_used_as_one(load_fbx, slot, pixel, maps):
    fbx = painted()
    fbx.texture(fbx.paint, "bumps.png", image_bytes([[pixel]]), to=slot)
    assert set(load_fbx(fbx).parts[0].surface.maps) == maps


def test_blenders_metal_and_roughness_maps_are_packed_into_one(tmp_path):
    fbx = painted()
    fbx.texture(fbx.paint, "rough.png", image_bytes([[(50, 50, 50)] * 2] * 2), to="ShininessExponent")
    fbx.texture(fbx.paint, "metal.png", image_bytes([[(200, 200, 200)]]), to="ReflectionFactor")
    file = fbx.save(tmp_path / "hero.fbx")
    creator = b'FBXVersion: 7400\nCreator: "Blender (stable FBX IO) - 3.4.1 - 4.37.1"'
    file.write_bytes(file.read_bytes().replace(b"FBXVersion: 7400", creator))
    surface = load_model(file).parts[0].surface
    assert (surface.metallic, surface.roughness) == (1, 1)
    assert surface.maps["metal_roughness"].pixels[1, 1, 1:3].tolist() == [50, 200]


@pytest.mark.parametrize(
    ("color", "textured", "drawn"), [(0.5, False, True), (0.5, True, False), (0, False, False)]
)
def test_vertex_colours_are_drawn_unless_they_look_like_masks(load_fbx, color, textured, drawn):
    fbx = Fbx()
    fbx.mesh(body := fbx.node("Body"), uvs={"map1": SQUARE_UVS}, colors=[(color, 0, 0, 1)] * 4)
    if textured:
        fbx.texture(fbx.material(body), "a.png", image_bytes(CHART))
    model = load_fbx(fbx)
    (part,) = model.parts
    if drawn:
        assert (part.colors[0], part.surface.color) == (
            pytest.approx((0.214, 0, 0, 1), abs=1e-3),
            (1, 1, 1, 1),
        )
    else:
        assert (part.colors, "Vertex colours" in notes(model, "ignored")) == (None, True)
