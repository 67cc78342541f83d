"""BVH in its many dialects, against places worked out on paper."""

import numpy as np
import pytest

from cinder.models import load_model
from tests.abuse.specimens import BVH
from tests.gltf.building import matrix, turn
from tests.models.checks import clip_names, notes, place, refusal


@pytest.fixture
def file(tmp_path):
    return tmp_path / "Kick.bvh"


@pytest.fixture
def load(file):
    def load(text, encoding="utf-8"):
        file.write_bytes(text.encode(encoding))
        return load_model(file)

    return load


def assert_kicks(model, leg="LeftLeg"):
    assert place(model, f"{leg}_end") == pytest.approx((0.1, -0.9, 0))
    assert place(model, f"{leg}_end", "Kick", 0) == pytest.approx((0.1, 0, 0), abs=1e-6)
    assert place(model, f"{leg}_end", "Kick", 0.5) == pytest.approx((0.1, 0.9, 1.4), abs=1e-6)
    assert place(model, "Spine_end", "Kick", 1) == pytest.approx((-1.2, 0.9, 1), abs=1e-6)


def test_joints_end_sites_and_frames(load):
    model = load(BVH)
    assert model.rig.skeleton.names == ("Hips", "LeftLeg", "LeftLeg_end", "Spine", "Spine_end")
    assert (model.rig.skeleton.parents, model.rig.clips[0].end) == ((-1, 0, 1, 0, 3), 1)
    assert "centimetres (0.01 m)" in notes(model, "corrected")
    assert_kicks(model)


@pytest.mark.parametrize(
    "changes",
    [
        {"\n": "\r\n", " ": "\t"},
        {"\n": "\r"},
        {"\n": " \n\n"},
        {
            "End Site": "End site",
            "rotation": "Rotation",
            "JOINT": "Joint",
            "MOTION": "motion",
            "OFFSET": "offset",
        },
        {"End Site": "EndSite", "Frames: ": "Frames:", "Frame Time: 0.5": "FrameTime : .5"},
        {"End Site": "End Site Tip", "position": "pos"},
        {"\n{": " {", "\n  {": "{", "\n    {\n": " { "},
        {"0.5": "0,5", " 90 ": " 90,000 "},
        {" 90 ": " +9.0E+001 "},
        {"HIERARCHY": "# From a script\nHIERARCHY", "MOTION": "// then\nMOTION"},
        {"HIERARCHY\n": ""},
        {"Frames: 3": "Frames: 2"},
        {"Frames: 3": "Frames: 4"},
        {"\n0 90 ": "\n0\n90 "},
    ],
    ids=lambda changes: repr(next(iter(changes.values()))),
)
def test_other_spellings(load, changes):
    text = BVH
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    assert_kicks(load(text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_name_may_have_spaces_and_accents(load, encoding):
    assert_kicks(load(BVH.replace("LeftLeg", "Bip01 L Jambé"), encoding), "Bip01 L Jambé")


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_each_order_of_turns(load, order):
    channels = " ".join(f"{axis}rotation" for axis in order)
    model = load(
        f"HIERARCHY\nROOT A {{ OFFSET 0 0 0 CHANNELS 3 {channels} End Site {{ OFFSET 1 2 0.5 }} }}\n"
        "MOTION\nFrames: 1\nFrame Time: 0.1\n20 50 -70\n"
    )
    turns = [
        matrix(rotation=turn(np.eye(3)["XYZ".index(a)], d)) for a, d in zip(order, (20, 50, -70), strict=True)
    ]
    assert place(model, "A_end", 0) == pytest.approx(
        (turns[0] @ turns[1] @ turns[2] @ (1, 2, 0.5, 1))[:3], abs=1e-5
    )


def chain(offset, position):
    channels = "CHANNELS 6 Zrotation Xposition Yposition Zposition Xrotation Yrotation"
    joint = f"JOINT B {{ OFFSET 0 {offset} 0 {channels}\n"
    head = f"HIERARCHY\nROOT A {{ OFFSET 0 0 0\n{joint}{joint.replace(' B ', ' C ')}}} }} }}\n"
    return (
        f"{head}MOTION\nFrames: 2\nFrame Time: 1\n"
        + f"0 0 {position} 0 0 0 " * 2
        + f"\n90 0 {position} 0 0 0 0 0 {position} 0 0 0"
    )


@pytest.mark.parametrize(
    ("offset", "position", "rest", "length"), [(0.8, 1, 1.6, 1), (0, 1, 2, 1), (1, 0, 2, 1)]
)
def test_position_channels_replace_the_offset_unless_that_leaves_no_skeleton(
    load, offset, position, rest, length
):
    model = load(chain(offset, position))
    assert place(model, "C") == pytest.approx((0, rest, 0))
    assert place(model, "C", 0, 1) == pytest.approx((-length, length, 0), abs=1e-6)
    assert ("added to their offsets" in notes(model, "corrected")) == (position == 0)


@pytest.mark.parametrize("metres", [1, 0.3048, 0.1, 0.056444, 0.0254, 0.01, 0.001])
@pytest.mark.parametrize("size", [0.9, 1.1])
def test_the_unit_is_the_one_that_makes_a_person(load, metres, size):
    model = load(chain(1.1 * size / metres, 1.1 * size / metres))
    assert place(model, "C")[1] == pytest.approx(2.2 * size)


@pytest.mark.parametrize("degrees", [0, 90])
def test_a_capture_with_z_up_is_pointed_out_and_not_turned(load, degrees):
    model = load(
        "HIERARCHY\nROOT Hips { OFFSET 0 0 0 CHANNELS 1 Xrotation\nEnd Site { OFFSET 0 2.2 0 } }\n"
        f"MOTION\nFrames: 2\nFrame Time: 1\n{degrees}\n{degrees + 10}\n"
    )
    assert ("Z may be up" in notes(model, "ignored")) == bool(degrees)
    assert place(model, "Hips_end", "Kick", 0)[2] == pytest.approx(2.2 * bool(degrees), abs=1e-6)


def test_a_skeleton_with_no_motion_has_no_clip(load):
    assert "no MOTION" in notes(load(BVH.partition("MOTION")[0]), "missing")
    for frames in ("Frames: 0\nFrame Time: 0", "Frames: 1\nFrame Time: 0\n" + "0 " * 12):
        assert clip_names(load(BVH.partition("Frames")[0] + frames)) == []


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("OFFSET 10 0 0", "OFFSET 10 0", "line 8: OFFSET needs three numbers"),
        ("OFFSET 10 0 0", "OFFSET 10 ten 0", 'line 8: "ten" is not a number'),
        ("Xposition", "Wposition", 'line 5: "Wposition" is not a channel'),
        ("CHANNELS 6", "CHANNELS 7", "line 5: CHANNELS 7 needs that many names"),
        ("JOINT Spine", "JIONT Spine", 'line 15: "JIONT" is not a word'),
        ("LeftLeg\n  {", "LeftLeg\n", 'line 8: expected a {, but found "OFFSET"'),
        ("}\nMOTION", "MOTION", 'line 24: the joint "Hips" has no closing }'),
        ("Frames: 3", "Frames: 30", "cut short: line 26 promises 30 frames, and it has 3"),
        ("Frames: 3\n", "", '"Frames:"'),
        ("Time: 0.5", "Time: 0", "line 27: 0 is not a frame's length"),
        ("0 90 50", "0 90", "line 29 has 11 numbers, but the joints have 12 channels"),
        ("0 90 50", "0 90 -1.#IND", 'line 29: "-1.#IND" is not a number'),
        ("0 90 50", "0 90 nan", 'line 29: "nan" is not a number'),
        (BVH[-8:], "", "cut short: line 30"),
        (BVH[150:], "", 'cut short: the joint "LeftLeg" has no closing'),
    ],
    ids=lambda each: each[:24],
)
def test_damage_is_refused_with_its_line(file, old, new, problem):
    file.write_text(BVH.replace(old, new))
    assert problem in refusal(file)
    assert refusal(file).endswith("export it again.")
