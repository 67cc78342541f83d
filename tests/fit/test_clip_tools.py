"""Trimming, mirroring, making in place, and cutting a loop from a capture."""

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import ClipEdit, Rig, edit_clip
from cinder.fit import fit_character
from cinder.models import load_model, save_model
from cinder.project import save_project, set_value
from cinder_app.cli import main
from tests.fit.creatures import person
from tests.fit.rigs import GAITS, MANNEQUIN, fitted, playground, slide_at, variant, walker

STRIDE_SECONDS, _, SPEED, _ = GAITS["walk"]


def joints(rig, clip, times):
    return np.array([rig.sample(clip, time).bones[..., 3] for time in times], float)


def made(rig, source, **how):
    clip = edit_clip(rig, ClipEdit(name="new", source=source, **how))
    return Rig(rig.skeleton, [clip]), np.linspace(0, clip.end, 11)


def capture(path):
    """Five and a half strides toward 50 degrees, from well off the origin, between two spells of standing."""
    model = load_model(walker(path, clips={"walk": "take_07"}, travels=True, cycles=6, clips_turn=50))
    (clip,) = model.rig.clips

    def raw(channel):
        kept = channel.times <= 5.5 * STRIDE_SECONDS
        times, values = channel.times[kept] + 1, channel.values[kept]
        values = np.add(values, (2, 0, -3)) if channel.path == "translation" else values
        return replace(channel, times=np.float32([0, *times, 8]), values=values[[0, *range(len(times)), -1]])

    rig = Rig(model.rig.skeleton, [replace(clip, channels=tuple(map(raw, clip.channels)))])
    save_model(replace(model, rig=rig), path.with_name("take_07.glb"))
    return path.with_name("take_07.glb")


def test_a_trim_keeps_just_those_seconds():
    rig = load_model(MANNEQUIN).rig
    trimmed, times = made(rig, "Wave", start=0.5, end=1.2)
    assert times[-1] == pytest.approx(0.7)
    assert joints(trimmed, 0, times) == pytest.approx(joints(rig, "Wave", times + 0.5), abs=2e-3)


@pytest.mark.parametrize("options", [{"rolls": 3, "droop": 40}, {"make": "numbered", "rolls": 4, "yaw": 90}])
def test_a_mirror_swaps_the_sides_whatever_the_axes_of_the_bones(options, tmp_path):
    body = person(**options)
    turns = {
        "left.upper_arm": lambda phase: ((1, 2, 3), 70 * phase),
        "spine1": lambda phase: ((0, 1, 1), 30 * phase),
    }
    body.clip("Reach", 1, turns, {"hips": lambda phase: np.array([0.5, 0, 1]) * phase})
    rig = load_model(body.save(tmp_path / "hero.glb")).rig
    mirrored, times = made(rig, "Reach", mirror=True)
    before, after = joints(rig, "Reach", times), joints(mirrored, 0, times)
    flip = (1, 1, -1) if "yaw" in options else (-1, 1, 1)
    for key, name in body.names.items():
        twin = key.replace("left", "LEFT").replace("right", "left").replace("LEFT", "right")
        own, other = map(rig.skeleton.find, (name, body.names[twin]))
        assert after[:, own] == pytest.approx(before[:, other] * flip, abs=2e-3), key


def test_in_place_takes_out_the_travel_and_nothing_else(tmp_path):
    travelling, still = (
        load_model(walker(tmp_path / f"{way}.glb", travels=way)).rig for way in (True, False)
    )
    in_place, times = made(travelling, "Walking", in_place=True)
    body = slice(travelling.skeleton.find("mixamorig:Hips"), -1)
    assert joints(in_place, 0, times)[:, body] == pytest.approx(
        joints(still, "Walking", times)[:, body], abs=2e-3
    )


def test_the_best_loop_of_a_capture_is_one_stride_straight_ahead_with_no_seam(tmp_path):
    rig = load_model(capture(tmp_path / "walker.glb")).rig
    loop, times = made(rig, "take_07", loop=True)
    assert times[-1] == pytest.approx(STRIDE_SECONDS, abs=0.02)
    body = joints(loop, 0, times)[:, rig.skeleton.find("mixamorig:Hips") : -1]
    assert body[-1] - body[0] == pytest.approx(
        np.tile((0, 0, SPEED * STRIDE_SECONDS), (body.shape[1], 1)), abs=0.02
    )
    assert np.abs(body[0, 0, ::2]).max() < 0.2


@pytest.mark.parametrize("bare", [True, False])
def test_a_raw_capture_plays_as_a_gait(bare, tmp_path):
    model = person().save(tmp_path / "hero.glb") if bare else None
    project = save_project(fitted(model, clips=[capture(tmp_path / "walker.glb")]), tmp_path / "game")
    project = cinder.load_project(project.folder)
    (walk,) = (clip for clip in project.document.player.fit.clips if clip.role == "walk")
    assert (walk.clip, walk.speed, len(walk.plants)) == ("take_07 (loop)", pytest.approx(SPEED, rel=0.05), 2)
    assert max(slide_at(project, speed) for speed in (0.6, walk.speed)) < 0.02
    assert fit_character(project).document == project.document


def test_a_real_capture_plays_as_a_gait(corpus):
    project = fitted(corpus / "cast/King.glb", clips=[corpus / "formats/cmu_07_01.fbx"])
    (walk,) = (clip for clip in project.document.player.fit.clips if clip.role == "walk")
    assert (walk.clip.endswith("(loop)"), 1.2 < walk.speed < 1.9) == (True, True)
    assert slide_at(project, walk.speed) < 0.02


def test_a_strafe_to_one_side_is_mirrored_for_the_other(tmp_path):
    kept = {name: name for name in ("Idle", "Walk", "StrafeLeft")}
    fit = fitted(variant(MANNEQUIN, tmp_path / "hero.glb", clips=kept.get)).document.player.fit
    strafes = {clip.clip: clip.bearing_degrees for clip in fit.clips if clip.role == "strafe"}
    assert strafes == pytest.approx({"StrafeLeft": -90, "StrafeLeft (mirrored)": 90}, abs=1)


def test_a_jump_that_leaps_by_itself_is_left_to_the_controller(tmp_path):
    body = person()
    body.clip(
        "Jump",
        1,
        shifts={"hips": lambda phase: np.array([0, max(np.sin(np.pi * (1.6 * phase - 0.3)), 0), 0])},
    )
    project = fitted(body.save(tmp_path / "hero.glb"))
    (jump,) = (clip for clip in project.document.player.fit.clips if clip.role == "jump")
    assert jump.airborne == pytest.approx((0.2, 0.8), abs=0.02)
    rig = project.load_player().rig
    assert np.ptp(joints(rig, jump.clip, np.linspace(0, 1, 11)), axis=0).max() < 0.01


def test_a_projects_edits_make_clips_that_roles_can_take(tmp_path, make_sim):
    edits = (ClipEdit(name="Other wave", source="Wave", mirror=True),)
    project = replace(playground(), document=set_value(playground().document, "player.clip_edits", edits))
    project = fit_character(project, corrections={"wave": "Other wave"})
    rig = make_sim(cinder.load_project(save_project(project, tmp_path / "game").folder)).animator.rig
    left, right = (
        rig.sample("Other wave", 0.9).bones[rig.skeleton.find(f"{side}Hand"), 1, 3]
        for side in ("Left", "Right")
    )
    assert left > right + 0.5


@pytest.mark.parametrize(
    ("edit", "says"),
    [
        ({"source": "Wlak"}, 'Did you mean "Walk"'),
        ({"source": "Walk", "start": 3.0}, "it is 1.00 s long"),
        ({"source": "Walk", "start": 0.6, "end": 0.4}, "a later end"),
        ({"source": "Walk", "end": 0.2, "loop": True}, "too short to hold a loop"),
        ({"source": "Walk", "start": float("nan")}, "start"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(edit, says):
    with pytest.raises(cinder.CinderError, match=says):
        edit_clip(load_model(MANNEQUIN).rig, ClipEdit(name="new", **edit))


def test_convert_has_the_clip_tools(tmp_path):
    source, out = MANNEQUIN, tmp_path / "out.glb"
    assert main(["convert", str(source), str(out), "--clip", "Dodge", "--trim", ":0.6", "--in-place"]) == 0
    rig = load_model(out).rig
    assert [(clip.name, clip.end) for clip in rig.clips] == [("Dodge", pytest.approx(0.6))]
    first, last = joints(rig, 0, (0, 0.6))[:, rig.skeleton.find("Hips"), ::2]
    assert first == pytest.approx(last, abs=1e-3)
