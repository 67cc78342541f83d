"""Giving the player another rig's clips, and the Bone map panel."""

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.anim import ClipEdit, Rig
from cinder.fit import fit_character
from cinder.models import load_model, save_model
from cinder_panels import widgets
from tests.fit.rigs import MANNEQUIN, variant
from tests.gltf.building import Gltf, turn
from tests.support.fitting import corrections, settle
from tests.support.scenes import scene


def clips_file(path, **wrapper):
    """The mannequin's wave, with no meshes, on a rig with longer bones."""
    model = load_model(variant(MANNEQUIN, path, clips={"Wave": "Hello"}.get, **wrapper))
    skeleton, (wave,) = model.rig.skeleton, model.rig.clips
    rest = np.array(skeleton.rest)
    rest[:, :3] *= np.linspace(1.2, 1.5, len(rest))[:, None]
    turns = replace(wave, channels=tuple(each for each in wave.channels if each.path == "rotation"))
    rig = Rig(replace(skeleton, rest=rest, skins=(), morphs={}), [turns])
    save_model(replace(model, rig=rig, parts=(), skins=(), path=MANNEQUIN), path)
    return path


def clip_names(ui):
    settle(ui)
    return [clip.name for clip in ui.editor.sim.animator.rig.clips]


def place(name):
    return np.array(widgets.marks[name][:2])


def label_of(ui, slot):
    return next(each.bone for each in ui.editor.doc.current.player.fit.bone_map if each.slot == slot)


def open_bone_map(open_sandbox, file):
    ui = open_sandbox(fit_character(scene(), clips=[file]))
    ui.click("panel Fit")
    ui.click("fit page Body")
    ui.click("open bone map")
    settle(ui)
    return ui


def test_clips_that_are_dropped_join_the_player_and_can_be_removed(open_sandbox, tmp_path):
    ui = open_sandbox(scene())
    ui.point_at("viewport")
    ui.drop(clips_file(tmp_path / "hello.glb"))
    assert "Hello" in clip_names(ui)
    assert ui.editor.view.player.model.path.name == "mannequin.glb"
    ui.click("remove clips 0")
    assert "Hello" not in clip_names(ui)
    ui.point_at("viewport")
    ui.drop(tmp_path)
    assert "Hello" in clip_names(ui)


def test_a_folder_is_added_from_the_dialog_and_unusable_clips_are_refused(open_sandbox, tmp_path):
    ui, flag = open_sandbox(scene()), Gltf()
    flag.clip("Flap", (flag.node(name="cloth"), "rotation", [0, 1], [turn((0, 1, 0), 0), turn((0, 1, 0), 9)]))
    before = ui.editor.doc.current
    ui.click("panel Fit")
    ui.point_at("viewport")
    ui.drop(flag.save(tmp_path / "flag.glb"))
    settle(ui)
    assert (ui.editor.doc.current, '"cloth"' in ui.editor.fitting.problem) == (before, True)
    ui.click("fit dismiss")
    assert "fit dismiss" not in widgets.marks

    clips_file(tmp_path / "hello.glb")
    ui.click("fit page Clips")
    ui.click("add clips")
    ui.frames(2)
    ui.type(str(tmp_path))
    ui.press("Enter")
    ui.click("file folder")
    assert {"Hello", "Flap"} & set(clip_names(ui)) == {"Hello"}


@pytest.mark.parametrize(
    "wrapper", [{"rotation": turn((0, 1, 0), 180)}, {"rotation": turn((1, 0, 0), 90), "scale": [100] * 3}]
)
def test_both_skeletons_stand_in_their_boxes_facing_the_viewer(open_sandbox, tmp_path, wrapper):
    ui = open_bone_map(open_sandbox, clips_file(tmp_path / "hello.glb", **wrapper))
    for side in ("character", "source"):
        left, top, right, bottom = widgets.marks[f"bone map {side}"]
        head, foot, other = (
            place(f"{side} bone {label_of(ui, s)}") for s in ("head", "left.toe", "right.toe")
        )
        assert top < head[1] < (top + bottom) / 2 < foot[1] < bottom
        assert left < other[0] < foot[0] < right
        assert foot[1] - head[1] > 0.3 * (bottom - top)


def test_either_side_is_corrected_by_a_click_and_a_clip_plays_on_both(open_sandbox, tmp_path):
    ui = open_bone_map(open_sandbox, clips_file(tmp_path / "hello.glb"))
    knee, toe, foot = (label_of(ui, slot) for slot in ("left.knee", "left.toe", "left.ankle"))
    ui.click("map slot left.knee")
    ui.click(f"source bone {knee}")
    assert corrections(ui) == {"left.knee of hello.glb": knee}
    ui.point_at(f"character bone {toe}")
    apart = np.linalg.norm(place(f"source bone {toe}") - place(f"source bone {foot}"))
    ui.scroll(6)
    assert np.linalg.norm(place(f"source bone {toe}") - place(f"source bone {foot}")) > 2 * apart
    ui.click(f"character bone {toe}")
    ui.click("slot none")
    assert corrections(ui) == {"left.knee of hello.glb": knee, "left.toe": ""}

    ui.click("bone map frame")
    hands = [f"{side} bone {label_of(ui, 'right.hand')}" for side in ("character", "source")]
    ui.click("bone map clip")
    ui.click("option Hello")
    starts = [place(hand) for hand in hands]
    ui.wait(0.5)
    assert all(np.linalg.norm(place(hand) - start) > 5 for hand, start in zip(hands, starts, strict=True))


def test_a_hand_fills_the_box_with_its_fingers_apart(open_sandbox, corpus):
    ui = open_sandbox(fit_character(scene(), corpus / "formats/rocketbox_female.fbx"))
    ui.editor.window.show_panel("Bone map")
    settle(ui)
    ui.click("bone map Left hand")
    assert "map slot left.index3" in widgets.marks
    wrist, index, middle = (
        place(f"character bone {label_of(ui, f'left.{s}')}") for s in ("hand", "index3", "middle3")
    )
    assert (wrist[1] - middle[1] > 150, np.linalg.norm(index - middle) > 15) == (True, True)


def test_a_file_is_kept_while_a_made_clip_needs_it_and_a_graph_made_by_hand_is_kept(open_sandbox, tmp_path):
    ui = open_sandbox(scene(player__fit=None, player__animator__planting__lock=False))
    graph = ui.editor.doc.current.player.animator
    ui.point_at("viewport")
    ui.drop(clips_file(tmp_path / "hello.glb"))
    assert ("Hello" in clip_names(ui), settle(ui).animator) == (True, graph)
    ui.editor.doc.edit(("player", "clip_edits"), (ClipEdit(name="Hi", source="Hello", end=0.5),), "Trim")
    ui.click("panel Fit")
    ui.click("fit page Clips")
    ui.click("remove clips 0")
    assert "Hi" in clip_names(ui)
    assert ui.editor.fitting.problem.startswith('"Hi" is made from one of its clips')
