"""Bone maps, and clips that move between humanoids."""

import itertools
import shutil

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import HUMANOID_SLOTS, Rig
from cinder.anim._rigging._retarget import Retargeter
from cinder.fit import fit_character
from cinder.models import add_clips, load_model, save_model
from cinder.project import save_project
from cinder_app.cli import main
from tests.fit.creatures import FINGERS, MAKES, beast, person
from tests.fit.rigs import MANNEQUIN, fitted, playground, slide_at, variant
from tests.gltf.building import matrix, turn
from tests.support.scenes import run

SIDES = ("left", "right")
LIMBS = [("upper_arm", "forearm"), ("forearm", "hand"), ("thigh", "knee"), ("knee", "ankle")]
MANNEQUINS = {
    f"{side}.{joint}": side.title() + name
    for side in SIDES
    for joint, name in {
        "upper_arm": "UpperArm", "forearm": "LowerArm", "hand": "Hand",
        "thigh": "UpperLeg", "knee": "LowerLeg", "ankle": "Foot", "toe": "Toes",
    }.items()
}  # fmt: skip
PEOPLE = {
    "mixamo": {"unit": 0.01},
    "unreal": {"droop": 45, "rolls": 1, "spines": 5, "yaw": 90},
    "rigify": {"droop": 30, "rolls": 2, "twists": True, "spines": 4},
    "biped": {"droop": 60, "rolls": 3, "unit": 0.0254, "thigh": 0.3, "shin": 0.24, "arm": 0.35},
    "vroid": {"yaw": 180, "spines": 2, "thigh": 0.42, "shin": 0.52},
    "capture": {"spines": 1, "rolls": 4},
    "joints": {"loose_feet": True, "rolls": 5, "ears": True},
    "numbered": {"droop": 40, "rolls": 6, "ears": True, "yaw": -90},
}


def track(model, clip, names, yaw=0):
    """By slot, where each joint is at 30 frames a second, once the model faces +Z."""
    rig = model.rig
    found = rig.clips[rig.clip_index(clip)]
    times = found.start + np.arange(round((found.end - found.start) * 30) + 1) / 30
    joints = np.array([rig.sample(clip, time).bones[..., 3] for time in times], float)
    joints = joints @ matrix(rotation=turn((0, 1, 0), yaw))[:3, :3]
    return {slot: joints[:, rig.skeleton.find(name)] for slot, name in names.items()}


def mean_degrees(theirs, ours, start, end):
    a, b = (each[end] - each[start] for each in (theirs, ours))
    cosines = (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    return np.degrees(np.arccos(np.minimum(cosines, 1))).mean()


def worst_limb(theirs, ours):
    pairs = [(f"{side}.{a}", f"{side}.{b}") for side in SIDES for a, b in LIMBS]
    return max(mean_degrees(theirs, ours, *pair) for pair in pairs if {*pair} <= theirs.keys() & ours.keys())


@pytest.mark.parametrize("make", MAKES)
def test_a_bone_map_is_guessed_for_every_make(make, tmp_path):
    body = person(make, **PEOPLE[make])
    fit = fitted(body.save(tmp_path / "hero.glb")).document.player.fit
    found = {each.slot: each.bone for each in fit.bone_map}
    expected = {slot: body.names[slot] for slot in HUMANOID_SLOTS if slot in body.names}
    assert {slot: found.get(slot) for slot in expected} == expected
    assert (fit.up, fit.body, fit.facing_degrees) == ("+Y", "biped", PEOPLE[make].get("yaw", 0))
    doubtful = {each.slot for each in fit.bone_map if each.confidence < 0.6}
    assert ("left.knee" in doubtful) == (make == "numbered")


@pytest.mark.parametrize("yaw", [0, 180])
def test_wings_with_no_names_are_not_taken_for_arms(yaw, tmp_path):
    body = person("numbered", droop=40, wings=True, yaw=yaw)
    fit = fitted(body.save(tmp_path / "angel.glb")).document.player.fit
    found = {each.slot: each.bone for each in fit.bone_map}
    for slot in ("left.upper_arm", "left.hand", "right.forearm"):
        assert found[slot] == body.names[slot]


@pytest.mark.parametrize("make", MAKES)
def test_limbs_point_as_the_sources_do_and_keep_their_lengths_and_their_plants(make, tmp_path):
    options = PEOPLE[make]
    body, source = person(make, **options), load_model(MANNEQUIN)
    target = add_clips(load_model(body.save(tmp_path / "hero.glb")), MANNEQUIN)
    thigh, shin, arm = (options.get(*each) for each in (("thigh", 0.44), ("shin", 0.42), ("arm", 0.28)))
    rest = track(source, "Idle", MANNEQUINS)
    scale = (thigh + shin) / sum(
        np.linalg.norm(rest[f"left.{a}"][0] - rest[f"left.{b}"][0]) for a, b in LIMBS[2:]
    )
    for clip in ("Walk", "Sprint", "CrouchWalk", "StrafeLeft", "Wave", "Dodge"):
        theirs, ours = track(source, clip, MANNEQUINS), track(target, clip, body.names, options.get("yaw", 0))
        assert worst_limb(theirs, ours) < 6, clip
        for (a, b), length in zip(LIMBS, (arm, 0.9 * arm, thigh, shin), strict=True):
            assert np.linalg.norm(ours[f"left.{a}"] - ours[f"left.{b}"], axis=1) == pytest.approx(
                length, rel=0.01
            )
        down = theirs["left.toe"][:, 1] < 0.022
        assert ours["left.toe"][down, 1] == pytest.approx(0.02, abs=0.012), clip
        slips = np.diff(ours["left.toe"] - scale * theirs["left.toe"], axis=0)[down[1:] & down[:-1], ::2]
        assert np.abs(slips).max(initial=0) < 0.004, clip
    travel = [each["left.thigh"][-1] - each["left.thigh"][0] for each in (theirs, ours)]
    assert travel[0][2] > 2
    assert travel[1] == pytest.approx(scale * travel[0], abs=0.03)


@pytest.mark.parametrize("skinned", [True, False])
def test_fingers_and_the_roll_of_a_hand_move_between_rigs(skinned, tmp_path):
    source, target = person("mixamo", rolls=7), person("unreal", droop=50, rolls=8, twists=True)
    curls = {f"left.{name}{n}": 15 * f for f, name in enumerate(FINGERS, 1) for n in (1, 2)}
    turns = {key: lambda phase, curl=curl: ((0, 0, 1), -curl * phase) for key, curl in curls.items()}
    turns["left.hand"] = lambda phase: ((1, 0, 0), 80 * phase)
    turns["left.forearm"] = lambda phase: ((0, 1, 0), -70)
    source.clip("Grip", 1, turns)
    file = source.save(tmp_path / "grip.glb", skinned=skinned)
    theirs = track(load_model(file), "Grip", source.names)
    ours = track(add_clips(load_model(target.save(tmp_path / "hero.glb")), file), "Grip", target.names)
    for name, n in itertools.product(FINGERS, (1, 2)):
        assert mean_degrees(theirs, ours, f"left.{name}{n}", f"left.{name}{n + 1}") < 2
    assert mean_degrees(theirs, ours, "left.index1", "left.little1") < 2


def test_clips_of_the_same_rig_are_bound_as_they_are_and_one_with_other_lengths_is_not(tmp_path):
    def nodding(**options):
        body = person("mixamo", ears=True, **options)
        body.clip("Nod", 1, {"left.ear_a": lambda phase: ((1, 0, 0), 50 * phase)}, {"left.knee": lambda _: 0})
        return body

    hero = load_model(person("mixamo", ears=True).save(tmp_path / "hero.glb"))
    same = add_clips(hero, nodding().save(tmp_path / "same.glb", skinned=False))
    assert (np.ptp(track(same, "Nod", nodding().names)["left.ear_b"][:, 2]) > 0.2, same.report) == (
        True,
        hero.report,
    )
    other = add_clips(hero, nodding(thigh=0.6).save(tmp_path / "other.glb", skinned=False))
    ours = track(other, "Nod", nodding().names)
    assert np.linalg.norm(ours["left.thigh"] - ours["left.knee"], axis=1) == pytest.approx(0.44, rel=0.01)
    assert "retargeted" in other.report[-1].text


def test_a_source_with_z_up_is_stood_up_and_says_so(tmp_path):
    lying = variant(MANNEQUIN, tmp_path / "z.glb", clips={"Walk": "Walk"}.get, rotation=turn((1, 0, 0), 90))
    body = person()
    model = add_clips(load_model(body.save(tmp_path / "hero.glb")), lying)
    assert worst_limb(track(load_model(MANNEQUIN), "Walk", MANNEQUINS), track(model, "Walk", body.names)) < 6
    assert any("+Z up" in note.text for note in model.report)


@pytest.mark.parametrize("make", ["unreal", "joints", "numbered"])
def test_a_bare_rig_borrows_every_role_and_plays_from_its_own_folder(make, tmp_path, make_sim):
    file = person(make, **PEOPLE[make]).save(tmp_path / "hero.glb")
    project = save_project(fitted(file), tmp_path / "game")
    player = project.document.player
    assert {clip.role for clip in player.fit.clips} == {
        clip.role for clip in playground().document.player.fit.clips
    }
    assert any("borrows the mannequin's clips for idle, walk, run" in note for note in player.fit.notes)
    assert project.path_of(player.borrowed.path).resolve().is_relative_to(tmp_path / "game")
    project = cinder.load_project(tmp_path / "game")
    assert fit_character(project).document == project.document
    assert max(slide_at(project, speed) for speed in (0.5, 2.5, 6)) < 0.02
    sim = make_sim(project)
    run(sim, 3, dodge=True)
    for _ in range(6):
        run(sim, 10)
        assert np.abs(sim.player_pose()[1].bones[:, ::2, 3]).max() < 2.2, "its feet roll along with it"
    assert sim.player.position[2] < -2


def test_clips_are_retargeted_once_and_again_when_their_file_changes(tmp_path, make_sim, monkeypatch):
    baked, retarget = [], Retargeter.retarget
    monkeypatch.setattr(
        Retargeter, "retarget", lambda self, clip: baked.append(clip.name) or retarget(self, clip)
    )
    clips = variant(MANNEQUIN, tmp_path / "moves.glb", clips={"Walk": "Stroll_Walk"}.get)
    project = fitted(person(arm=0.281).save(tmp_path / "hero.glb"), clips=[clips])
    assert baked.count("Stroll_Walk") == 1
    baked.clear()
    run(make_sim(fit_character(project, corrections={"height": 1.5})), 20, move_y=1)
    assert baked == []
    variant(MANNEQUIN, clips, clips={"CrouchWalk": "Stroll_Walk"}.get)
    make_sim(project)
    assert baked == ["Stroll_Walk"]


def test_a_correction_of_either_bone_map_is_saved_and_changes_the_clips(tmp_path):
    body = person()
    clips = shutil.copy(MANNEQUIN, tmp_path / "moves.glb")
    project = fitted(body.save(tmp_path / "hero.glb"), clips=[clips])
    before = {each.slot: each.bone for each in project.document.player.fit.bone_map}
    swapped = {"left.upper_arm of moves.glb": "RightUpperArm", "right.upper_arm of moves.glb": "LeftUpperArm"}
    project = save_project(
        fit_character(project, corrections=swapped | {"left.ring1": ""}), tmp_path / "game"
    )
    project = cinder.load_project(project.folder)
    fit = project.document.player.fit
    theirs = {each.slot: each.bone for each in fit.sources[0].bone_map}
    assert (theirs["left.forearm"], theirs["left.hand"], theirs["left.knee"]) == (
        "RightLowerArm",
        "RightHand",
        "LeftLowerLeg",
    )
    assert before.items() - {(each.slot, each.bone) for each in fit.bone_map} == {
        ("left.ring1", body.names["left.ring1"])
    }
    hands = track(project.load_player(), "Wave", body.names)
    assert hands["left.hand"][:, 1].max() > hands["right.hand"][:, 1].max() + 0.4


def test_a_folder_gives_its_clips_and_names_what_it_leaves_out(tmp_path, capsys):
    folder = tmp_path / "moves"
    (folder / "more").mkdir(parents=True)
    variant(MANNEQUIN, folder / "Walking.glb", clips={"Walk": "mixamo.com"}.get)
    variant(MANNEQUIN, folder / "more" / "Running.glb", clips={"Run": "mixamo.com"}.get)
    beast(folder / "dog.glb", 2, {"Walk": (1, 1)})
    (folder / "notes.txt").write_text("not a clip")
    hero = person().save(folder / "hero.glb")
    assert main(["new", str(tmp_path / "game"), "--character", str(hero), "--clips", str(folder)]) == 0
    assert "Left out dog.glb" in capsys.readouterr().err
    roles = {
        clip.role: clip.clip for clip in cinder.load_project(tmp_path / "game").document.player.fit.clips
    }
    assert (roles["idle"], roles["walk"], roles["run"]) == ("Idle (mannequin)", "Walking", "Running")


def test_clips_that_cannot_be_used_are_refused_with_the_bones_that_did_not_match(tmp_path, capsys):
    dog, hero = beast(tmp_path / "dog.glb", 2, {"Walk": (1, 1)}), person().save(tmp_path / "hero.glb")
    (tmp_path / "empty").mkdir()
    for character, clips, words in (
        (hero, dog, ('"Foot0.L"', "dog.glb is not a humanoid")),
        (dog, MANNEQUIN, ('"Hips"', "dog.glb is not a humanoid")),
        (hero, tmp_path / "empty", ("holds no clips",)),
    ):
        assert (
            main(["new", str(tmp_path / "game"), "--character", str(character), "--clips", str(clips)]) == 2
        )
        said = capsys.readouterr().err
        assert [word for word in words if word not in said] == []
        assert not (tmp_path / "game").exists()


def test_convert_writes_the_rig_with_the_retargeted_clips_and_no_others(tmp_path):
    body = person("unreal", droop=45, rolls=1)
    body.clip("Walk", 1, {"head": lambda phase: ((0, 1, 0), 20 * phase)})
    hero, out = body.save(tmp_path / "hero.glb"), tmp_path / "out.glb"
    moves = variant(MANNEQUIN, tmp_path / "moves.glb", clips={"Walk": "Walk", "Run": "Run"}.get)
    assert main(["convert", str(moves), str(out), "--onto", str(hero)]) == 0
    written = load_model(out)
    assert [clip.name for clip in written.rig.clips] == ["Walk", "Run"]
    assert written.rig.skeleton.names == load_model(hero).rig.skeleton.names
    assert worst_limb(track(load_model(moves), "Walk", MANNEQUINS), track(written, "Walk", body.names)) < 6
    for kept in (hero, moves):
        before = kept.read_bytes()
        assert (main(["convert", str(moves), str(kept), "--onto", str(hero)]), kept.read_bytes()) == (
            2,
            before,
        )


def test_a_borrowed_clip_that_the_user_has_put_in_the_graph_outlasts_its_role(tmp_path, make_sim):
    project = fitted(person().save(tmp_path / "hero.glb"))
    player = project.document.player
    pose = replace(player.animator.layers[0].states[1], id="greet")
    player = replace(player, animator=replace(player.animator, states=(*player.animator.states, pose)))
    project = replace(project, document=replace(project.document, player=player))
    project = fit_character(project, corrections={"wave": "", "dodge": ""})
    assert {"Wave", "Dodge"} & set(project.document.player.borrowed.clips) == {"Wave"}
    make_sim(project).animator.play("greet")


CMU = dict(
    zip(
        MANNEQUINS,
        (
            s + n
            for s in ("Left", "Right")
            for n in ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")
        ),
        strict=True,
    )
)
QUATERNIUS = dict(
    zip(
        MANNEQUINS,
        (
            f"{n}.{s}"
            for s in "LR"
            for n in ("UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Foot")
        ),
        strict=True,
    )
)
KAYKIT = dict(
    zip(
        MANNEQUINS,
        (
            f"{n}.{s}"
            for s in "lr"
            for n in ("upperarm", "lowerarm", "wrist", "upperleg", "lowerleg", "foot", "toes")
        ),
        strict=True,
    )
)
BIPED = dict(
    zip(
        MANNEQUINS,
        (
            f"Bip01 {s} {n}"
            for s in "LR"
            for n in ("UpperArm", "Forearm", "Hand", "Thigh", "Calf", "Foot", "Toe0")
        ),
        strict=True,
    )
)


@pytest.mark.parametrize(
    ("target", "our_names"),
    [
        ("cast/King.glb", QUATERNIUS),
        ("characters/KayKit_Knight.glb", KAYKIT),
        ("formats/rocketbox_female.fbx", BIPED),
    ],
)
@pytest.mark.parametrize(
    ("source", "clip", "their_names"),
    [
        ("formats/cmu_07_01.fbx", 0, CMU),
        ("formats/cmu_01_01.bvh", 0, CMU),
        (
            "formats/pab_locomotions.fbx",
            "run",
            CMU | {"left.hand": "Lefthand", "right.hand": None, "left.toe": None, "right.toe": None},
        ),
        ("cast/Cyberpunk.glb", "CharacterArmature|Walk", QUATERNIUS),
    ],
)
def test_other_peoples_clips_move_between_other_peoples_rigs(
    source, clip, their_names, target, our_names, corpus
):
    theirs = track(
        load_model(corpus / source), clip, {slot: name for slot, name in their_names.items() if name}
    )
    ours = track(add_clips(load_model(corpus / target), corpus / source, keep_own=False), clip, our_names)
    assert worst_limb(theirs, ours) < 6


def test_a_project_of_the_first_release_opens_with_clips_that_a_fit_would_now_refuse(tmp_path, make_sim):
    project = fitted(beast(tmp_path / "dog.glb", 2, {"Walk": (1, 1)}))
    spider = beast(tmp_path / "spider.glb", 8, {"Scuttle": (1, 1)})
    with pytest.raises(cinder.CinderError, match="lacks"):
        fit_character(project, clips=[spider])
    player = project.document.player
    player = replace(player, clips=(str(spider),), fit=replace(player.fit, guesses=()))
    sim = make_sim(replace(project, document=replace(project.document, player=player)))
    assert sim.animator.rig.clips[-1].name == "Scuttle"


def test_limbs_and_a_face_that_hang_from_the_root_stay_on_the_body(tmp_path):
    body = person("rigify", scattered=True, spines=4, twists=True, rolls=2)
    project = fitted(body.save(tmp_path / "hero.glb"))
    found = {each.slot: each.bone for each in project.document.player.fit.bone_map}
    assert (found["hips"], found["head"]) == (body.names["hips"], body.names["head"])
    ours = track(project.load_player(), "CrouchWalk (mannequin)", body.names)
    assert ours["head"][:, 1].max() < 1.2
    for a, b, apart in (("head", "chin", np.hypot(0.02, 0.08)), ("hips", "left.thigh", np.hypot(0.1, 0.03))):
        assert np.linalg.norm(ours[a] - ours[b], axis=1) == pytest.approx(apart, abs=0.002)
    assert np.ptp(np.linalg.norm(ours["spine3"] - ours["left.shoulder"], axis=1)) < 0.002


def test_legs_that_end_at_the_shin_are_given_ankles(tmp_path):
    project = save_project(fitted(person(feet=False).save(tmp_path / "hero.glb")), tmp_path / "game")
    project = cinder.load_project(project.folder)
    assert project.document.player.fit.left.ankle == "mixamorig:LeftLeg_end"
    assert slide_at(project, 2) < 0.02
    assert fit_character(project).document == project.document


@pytest.mark.parametrize("clip", ["CrouchWalk", "Fall", "Run"])
def test_a_file_whose_rest_pose_is_a_frame_of_its_clip_keeps_the_tilt_of_its_back_and_head(clip, tmp_path):
    whole = load_model(MANNEQUIN)
    skeleton, kept = whole.rig.skeleton, whole.rig.clips[whole.rig.clip_index(clip)]
    rest = skeleton.rest.copy()
    for each in (each for each in kept.channels if each.path in ("translation", "rotation")):
        rest[skeleton.find(each.node), slice(0, 3) if each.path == "translation" else slice(3, 7)] = (
            each.values[0]
        )
    moves = replace(kept, channels=tuple(each for each in kept.channels if each.path != "weights"))
    rig = Rig(replace(skeleton, rest=rest, skins=(), morphs={}), [moves])
    save_model(replace(whole, rig=rig, parts=(), skins=(), morph_names={}), tmp_path / "posed.glb")
    body = person("unreal", droop=45, rolls=1, ears=True)
    hero = load_model(body.save(tmp_path / "hero.glb"))
    exact, guessed = (
        track(add_clips(hero, file), clip, body.names) for file in (MANNEQUIN, tmp_path / "posed.glb")
    )
    assert worst_limb(exact, guessed) < 4
    assert mean_degrees(exact, guessed, "hips", "neck") < 4
    assert mean_degrees(exact, guessed, "left.ear_a", "left.ear_c") < 4


def test_one_bone_that_is_given_to_the_other_side_swaps_the_sides(tmp_path):
    body = person()
    project = fitted(body.save(tmp_path / "hero.glb"), corrections={"left.knee": body.names["right.knee"]})
    fit = project.document.player.fit
    found = {each.slot: each.bone for each in fit.bone_map}
    assert [found[slot] for slot in ("left.thigh", "right.ankle", "right.hand")] == [
        body.names[slot] for slot in ("right.thigh", "left.ankle", "left.hand")
    ]
    assert fit.facing_degrees == 180


def test_a_correction_that_leaves_no_humanoid_says_so(tmp_path, make_sim):
    body = person()
    project = fitted(body.save(tmp_path / "hero.glb"))
    with pytest.raises(cinder.CinderError, match=r"no bone was found for right\.ankle"):
        fit_character(project, corrections={"right.ankle of mannequin.glb": ""})
    odd = fit_character(project, corrections={"left.knee": body.names["left.hand"]})
    assert any("in no limb that reaches the ground" in note for note in odd.document.player.fit.notes)
    twice = fit_character(
        project, corrections=dict.fromkeys(("left.toe", "right.ankle"), body.names["right.ankle"])
    )
    run(make_sim(twice), 5, move_y=1)
