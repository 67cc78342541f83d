"""FBX nodes, meshes, skins, blend shapes and takes, against places worked out on paper."""

import numpy as np
import pytest

from cinder.models import load_model
from tests.models.checks import clip_names, corners, notes, place, refusal
from tests.models.fbx_building import CONSTANT, CUBIC, SQUARE, Fbx, arm, as_binary, as_text

RISE = "Lcl Translation", [0, 1], [(0, 0, 0), (0, 100, 0)]


def test_a_skinned_arm_bends(load_fbx):
    model = load_fbx(arm())
    assert model.rig.skeleton.names == ("rig:Shoulder", "rig:Elbow", "rig:Hand", "Body")
    assert (model.rig.skeleton.parents, model.parts[0].node, model.report) == ((-1, 0, 1, -1), 3, ())
    assert corners(model) == {(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)}
    assert corners(model, "Bend", 1) == {(0, 0, 0), (1, 0, 0), (-0.5, 1.5, 0), (-0.5, 0.5, 0)}
    assert place(model, "rig:Hand", "Bend", 1 / 3) == pytest.approx((-0.25, 0.5 + 0.75**0.5 / 2, 0), abs=1e-5)
    assert [skin.bones for skin in model.skins] == [(0, 1)]


def test_units_and_axes_are_the_files_own(load_fbx):
    model = load_fbx(arm(UnitScaleFactor=2.54, UpAxis=2, FrontAxis=1, FrontAxisSign=-1))
    assert place(model, "rig:Hand") == pytest.approx((0, 0, -2.54), abs=1e-5)
    assert corners(model, "Bend", 1) == {(0, 0, 0), (2.54, 0, 0), (-1.27, 0, -3.81), (-1.27, 0, -1.27)}


def test_a_left_handed_file_gets_no_negative_scale(load_fbx):
    model = load_fbx(arm(CoordAxisSign=-1))
    assert corners(model, "Bend", 1) == {(0, 0, 0), (-1, 0, 0), (0.5, 1.5, 0), (0.5, 0.5, 0)}
    assert model.rig.skeleton.rest[:, 7:] == pytest.approx(1)


def test_pre_rotation_pivots_and_geometric_transforms(load_fbx):
    fbx = Fbx()
    hinge = fbx.node(
        "Hinge",
        PreRotation=(0, 0, 90),
        RotationActive=1,
        RotationPivot=(100, 0, 0),
        GeometricScaling=(1, 2, 1),
    )
    fbx.mesh(hinge)
    fbx.node("Tip", hinge, (0, 100, 0))
    model = load_fbx(fbx)
    assert place(model, "Tip") == pytest.approx(
        (0, -1, 0), abs=1e-6
    )  # a child does not inherit the geometry's scale
    assert corners(model) == {(1, -1, 0), (1, 0, 0), (-1, 0, 0), (-1, -1, 0)}


@pytest.mark.parametrize(("scale", "helpers"), [(3, 1), (1.000001, 0)])
def test_a_child_may_not_inherit_scale(load_fbx, scale, helpers):
    fbx = Fbx()
    upper = fbx.node("Upper")
    fbx.node("Tip", fbx.node("Lower", upper, (0, 100, 0), InheritType=2), (0, 100, 0))
    fbx.take("Grow", 2, 3, (upper, "Lcl Scaling", [2, 3], [(1, 1, 1), (1, scale, 1)]))
    model = load_fbx(fbx)
    assert place(model, "Tip", "Grow", 1) == pytest.approx((0, scale + 1, 0), abs=1e-4)
    assert model.rig.skeleton.names.count("") == helpers


def test_a_vertex_keeps_its_four_largest_weights_and_one_with_none_stays(load_fbx):
    fbx = Fbx()
    mesh = fbx.mesh(fbx.node("Body"))
    lifts = {0.05: 9000, 0.1: 0, 0.2: 100, 0.3: 200, 0.4: 300}
    fbx.skin(
        mesh, *((fbx.node("Bone", at=(0, 0, lift)), (0, 0, 0), {0: share}) for share, lift in lifts.items())
    )
    model = load_fbx(fbx)
    assert corners(model) == {(0, 0, 2), (1, 0, 0), (1, 1, 0), (0, 1, 0)}
    assert "largest four" in notes(model, "corrected")
    assert "no skin weights" in notes(model, "corrected")


def test_two_skins_on_one_mesh_are_both_used(load_fbx):
    fbx = Fbx()
    mesh = fbx.mesh(fbx.node("Body"))
    fbx.skin(mesh, (fbx.node("Low", at=(0, 0, 100)), (0, 0, 0), {0: 1, 1: 1}))
    fbx.skin(mesh, (fbx.node("High", at=(0, 0, 200)), (0, 0, 0), {2: 1, 3: 1}))
    assert corners(load_fbx(fbx)) == {(0, 0, 1), (1, 0, 1), (1, 1, 2), (0, 1, 2)}


def test_a_concave_polygon_is_covered_exactly(load_fbx):
    fbx = Fbx()
    outline = [(200, 100, 0), (100, 100, 0), (100, 200, 0), (0, 200, 0), (0, 0, 0), (200, 0, 0)]
    fbx.mesh(fbx.node("L"), outline, [(0, 1, 2, 3, 4, 5), (0, 1)])
    model = load_fbx(fbx)
    (part,) = model.parts
    a, b, c = part.positions[part.triangles].swapaxes(0, 1)
    assert np.abs(np.cross(b - a, c - a)[:, 2]).sum() / 2 == pytest.approx(3)
    assert part.normals[part.triangles].reshape(-1, 3) == pytest.approx(np.tile((0, 0, 1), (12, 1)))
    assert "lines" in notes(model, "ignored")


@pytest.mark.parametrize("fault", ["normals", "winding", "geometric mirror", "mirror"])
def test_a_mirrored_mesh_faces_outwards(load_fbx, fault):
    fbx = Fbx()
    points = np.array([(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)])
    faces = np.array([(0, 1, 2), (0, 3, 1), (0, 2, 3), (1, 3, 2)])[:, :: -1 if fault == "winding" else 1]
    scales = {"geometric mirror": {"GeometricScaling": (-1, 1, 1)}, "mirror": {"Lcl_Scaling": (-1, 1, 1)}}
    node = fbx.node("Rock", **scales.get(fault, {}))
    fbx.mesh(node, 100 * points, faces.tolist(), -points if fault == "normals" else points)
    model = load_fbx(fbx)
    (part,), pose = model.parts, model.sample()
    assert np.linalg.det(pose.vertices(part)[pose.triangles(part)]) == pytest.approx([4] * 4)
    assert part.normals == pytest.approx(part.positions / 3**0.5)


def test_blend_shapes_and_their_animation(load_fbx):
    fbx = Fbx()
    mesh = fbx.mesh(face := fbx.node("Face"))
    fbx.blend(mesh, "Frown", {100: {0: (0, -100, 0)}}, percent=25.0)
    smile = fbx.blend(mesh, "Smile", {40: {2: (0, 0, 100)}, 100: {2: (100, 0, 0)}})
    fbx.mesh(fbx.node("Plain", face), np.multiply(SQUARE, 0))
    fbx.take("Talk", 0, 1, (smile, "DeformPercent", [0, 1], [0, 100]))
    model = load_fbx(fbx)
    assert model.morph_names == {0: ("Frown", "Smile at 40%", "Smile")}
    still = {(0, -0.25, 0), (1, 0, 0), (0, 1, 0), (0, 0, 0)}
    assert corners(model) == still | {(1, 1, 0)}
    for time, corner in {0.2: (1, 1, 0.5), 0.4: (1, 1, 1), 0.7: (1.5, 1, 0.5), 1: (2, 1, 0)}.items():
        assert corners(model, "Talk", time) == still | {corner}


def test_hidden_meshes_lower_details_and_colliders_are_left_out(load_fbx):
    fbx = Fbx()
    group = fbx.node("Rock")
    fbx.add("NodeAttribute", "", "LodGroup", parent=group)
    for node in (
        fbx.node("Near", group),
        fbx.node("Far", group),
        fbx.node("UCX_Rock"),
        fbx.node("Cage", Visibility=0.0),
    ):
        fbx.mesh(node)
    model = load_fbx(fbx)
    assert [model.rig.skeleton.names[part.node] for part in model.parts] == ["Near"]
    assert all(name in notes(model, "ignored") for name in ("Far", "UCX_Rock", "Cage"))
    alone = Fbx()
    alone.mesh(alone.node("Cage", Visibility=0.0))
    assert len(load_fbx(alone).parts) == 1


def test_a_take_is_its_stated_stretch_of_the_curves_counted_from_zero(load_fbx):
    fbx = Fbx()
    curve = fbx.node("Lift"), "Lcl Translation", [0, 4], [(0, 0, 0), (0, 400, 0)]
    for name, start, stop in (("Middle", 1, 3), ("Unstated", 0, 0), ("Elsewhere", 50, 60)):
        fbx.take(name, start, stop, curve)
    model = load_fbx(fbx)
    assert [(clip.start, clip.end) for clip in model.rig.clips] == [(0, 2), (0, 4), (0, 4)]
    assert [place(model, "Lift", "Middle", time)[1] for time in (0, 0.5, 9)] == pytest.approx([1, 1.5, 3])


@pytest.mark.parametrize(("flags", "heights"), [(CONSTANT, [0, 0, 1]), (CUBIC, [0.15625, 0.972, 1])])
def test_stepped_and_eased_keys(load_fbx, flags, heights):
    fbx = Fbx()
    fbx.take("Up", 0, 1, (fbx.node("Lift"), *RISE), flags=flags)
    model = load_fbx(fbx)
    assert [place(model, "Lift", 0, time)[1] for time in (0.25, 0.9, 1)] == pytest.approx(heights, abs=1e-3)


def test_a_whole_turn_between_two_keys_is_made(load_fbx):
    fbx = arm()
    fbx.take("Spin", 0, 1, (fbx.elbow, "Lcl Rotation", [0, 1], [(0, 0, 0), (0, 0, 360)]))
    assert place(load_fbx(fbx), "rig:Hand", "Spin", 0.75) == pytest.approx((0.5, 0.5, 0), abs=1e-4)


@pytest.mark.parametrize(
    ("take", "name"),
    [
        ("mixamo.com", "Fast Run"),
        ("Take 001", "Fast Run"),
        ("Unreal Take", "Fast Run"),
        ("Armature|mixamo.com|Layer0", "Fast Run"),
        ("Armature.001|Take 001|BaseLayer", "Fast Run"),
        ("Armature|Run", "Armature|Run"),
        ("Take 002", "Take 002"),
        ("Retake 1", "Retake 1"),
    ],
)
def test_a_take_that_nobody_named_is_named_after_its_file(load_fbx, take, name):
    fbx = Fbx()
    fbx.take(take, 0, 1, (fbx.node("Hips"), *RISE))
    assert clip_names(load_fbx(fbx, "Fast Run.fbx")) == [name]


def test_empty_takes_are_left_out_but_poses_are_kept(load_fbx):
    fbx = Fbx()
    hips = fbx.node("Hips", at=(0, 90, 0))
    fbx.take("Nothing", 0, 3)
    for name, seconds, height in (
        ("Take 001", 3, 90),
        ("Frame", 1 / 30, 90),
        ("Crouch", 1 / 30, 50),
        ("Stand", 2, 90),
    ):
        fbx.take(name, 0, seconds, (hips, "Lcl Translation", [0, seconds], [(0, height, 0)] * 2))
    fbx.take("mixamo.com", 0, 1, (hips, *RISE))
    model = load_fbx(fbx, "Jump.fbx")
    assert clip_names(model) == ["Crouch", "Stand", "Jump"]
    assert '"Nothing", "Take 001", "Frame"' in notes(model, "ignored")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_as_windows_saves_it_under_any_name(tmp_path, encoding):
    text = as_text(arm().records()).decode().replace("Hand", "Händ").replace("\n", "\r\n")
    (tmp_path / "hero.dat").write_bytes(text.encode(encoding))
    assert place(load_model(tmp_path / "hero.dat"), "rig:Händ") == pytest.approx((0, 1, 0))


@pytest.mark.parametrize(("write", "unit"), [(as_text, "line"), (as_binary, "byte")])
def test_a_file_that_is_cut_anywhere_is_refused(tmp_path, write, unit):
    whole, file = write(arm().records()).rstrip(b"\0\n"), tmp_path / "hero.fbx"
    ends = [at + 1 for at in range(len(whole) - 1) if whole[at] == ord("\n")] if unit == "line" else []
    for size in (*range(30, len(whole), 37), *ends):
        file.write_bytes(whole[:size])
        message = refusal(file)
        assert ("cut short" in message, f" {unit} " in message, "export it again" in message) == (True,) * 3


def test_an_error_says_near_which_line_it_is(tmp_path):
    fbx = Fbx()
    for number in range(2000):
        fbx.node(f"Bone{number}")
    lines = as_text(fbx.records()).split(b"\n")
    lines[5000] = b"\x01 oops ["
    (tmp_path / "hero.fbx").write_bytes(b"\n".join(lines))
    line = refusal(tmp_path / "hero.fbx").partition("near line ")[2].partition(".")[0]
    assert int(line.replace(",", "")) == pytest.approx(5001, abs=25)


def test_values_that_are_not_numbers_are_refused_by_name(tmp_path):
    fbx = Fbx()
    fbx.mesh(fbx.node("Body"), [(np.nan, 0, 0), *SQUARE[1:]])
    assert 'the points of the mesh "Body"' in refusal(fbx.save(tmp_path / "a.fbx", binary=True))
    fbx = Fbx()
    fbx.node("Far", at=(1e300, 0, 0))
    assert 'the node "Far" is too large' in refusal(fbx.save(tmp_path / "a.fbx"))
