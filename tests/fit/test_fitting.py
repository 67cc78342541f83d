"""What fitting finds in a model, and what it builds."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Event, Leaf, State, check_graph
from cinder.fit import fit_character, is_character
from cinder.fit._names import candidates
from cinder.gltf import load_model
from cinder.project import save_project, set_value
from tests.fit.rigs import GAITS, KNIGHT, MANNEQUIN, QUATERNIUS, fitted, playground, slide_at, variant, walker
from tests.gltf.building import turn
from tests.support.scenes import run

UNREAL = ("pelvis", "thigh_{s}", "calf_{s}", "foot_{s}", "ball_{s}")
RIGIFY = ("DEF-spine", "DEF-thigh.{S}", "DEF-shin.{S}", "DEF-foot.{S}", "DEF-toe.{S}")
VROID = ("J_Bip_C_Hips", "J_Bip_{S}_UpperLeg", "J_Bip_{S}_LowerLeg", "J_Bip_{S}_Foot", "J_Bip_{S}_ToeBase")
BIPED = ("Bip01 Pelvis", "Bip01 {S} Thigh", "Bip01 {S} Calf", "Bip01 {S} Foot", "Bip01 {S} Toe0")
GERMAN = ("Becken", "Oberschenkel{S}", "Schienbein{S}", "Fuß{S}", "Zehen{S}")
TAKES = {"run": "Armature|mixamo.com|Layer0", "idle": "Armature.001|mixamo.com|Layer0", "walk": "Take 001"}


def roles(project):
    """Those that it fills with clips of its own."""
    return {clip.role: clip for clip in project.document.player.fit.clips if "(mannequin)" not in clip.clip}


def joints(leg):
    return [leg.thigh, leg.knee, leg.ankle, leg.toe]


@pytest.mark.parametrize(
    "options",
    [
        {"unit": 0.01, "z_up": True, "travels": True, "clips": TAKES},
        {
            "names": UNREAL,
            "decoys": True,
            "yaw": 90,
            "clips": {"idle": "A_Idle", "walk": "A_Walk_Fwd", "run": "A_Run_Fwd"},
        },
        {"names": RIGIFY, "split": True, "cycles": 3, "staff": True},
        {"names": VROID, "yaw": 180, "travels": True, "cycles": 2, "skirt": True},
        {"names": BIPED, "unit": 100, "yaw": -90, "lift": -0.95},
        {"names": GERMAN, "split": True, "decoys": True, "toes": False, "yaw": 40},
    ],
    ids=["mixamo", "unreal", "rigify", "vroid", "biped", "german"],
)
def test_a_rig_of_any_make_gets_its_legs_its_speeds_and_still_feet(options, tmp_path):
    project = fitted(walker(tmp_path / "hero.glb", **options))
    fit, found = project.document.player.fit, roles(project)
    names = options.get(
        "names", ("mixamorig:Hips", *(f"mixamorig:Left{n}" for n in ("UpLeg", "Leg", "Foot", "ToeBase")))
    )
    expected = [name.format(s="l", S="L") for name in names[1:]]
    assert joints(fit.left) == (expected if options.get("toes", True) else [*expected[:3], None])
    assert (fit.hips, fit.scale, fit.facing_degrees) == (names[0], 1, options.get("yaw", 0))
    assert fit.offset[1] == pytest.approx(-options.get("lift", 0), abs=0.002)
    assert set(found) == {"idle", "walk", "run"}
    for role, (_, duty, speed, _) in GAITS.items():
        cycles, left = options.get("cycles", 1), found[role].plants[0]
        assert found[role].speed == pytest.approx(speed, rel=0.03)
        assert found[role].travels == options.get("travels", False)
        assert len(found[role].plants) == 2 * cycles
        assert (left.foot, left.down * cycles) == ("left", pytest.approx(0.3, abs=0.04))
        assert (left.up - left.down) * cycles == pytest.approx(duty, abs=0.07)
    character = project.document.player.character
    assert (character.walk_speed, character.run_speed) == (found["walk"].speed, found["run"].speed)
    assert max(slide_at(project, speed) for speed in (0.5, 2, 3.4)) < 0.02


@pytest.mark.parametrize("source", [MANNEQUIN, KNIGHT, QUATERNIUS], ids=["mannequin", "knight", "quaternius"])
def test_a_nameless_copy_that_is_tiny_and_faces_back_fits_as_the_original_does(source, request, tmp_path):
    source = source if source is MANNEQUIN else request.getfixturevalue("corpus") / source
    copy = variant(
        source, tmp_path / "tiny.glb", bones=lambda name: "", scale=[0.01] * 3, rotation=turn((0, 1, 0), 180)
    )
    original, changed = fitted(source), fitted(copy)
    fit, skeleton = changed.document.player.fit, load_model(source).rig.skeleton
    assert (fit.scale, fit.facing_degrees) == (100, 180)
    assert "scaled by 100" in fit.notes[0]
    assert "faces -Z" in fit.notes[1]
    named = [skeleton.names[skeleton.find(node)] for node in joints(fit.left)]
    assert named == joints(original.document.player.fit.left)
    for role, clip in roles(original).items():
        assert (roles(changed)[role].clip, roles(changed)[role].speed) == (
            clip.clip,
            pytest.approx(clip.speed, abs=0.05),
        )
    assert changed.document.player.character.height == original.document.player.character.height
    assert max(slide_at(changed, speed) for speed in (0.5, 2.2)) < 0.02


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("up", "about", "degrees"), [("+Z", (1, 0, 0), 90), ("-Z", (1, 0, 0), -90), ("+X", (0, 0, 1), -90)]
)
def test_a_model_that_was_exported_lying_down_is_offered_to_be_stood_up(up, about, degrees, named, tmp_path):
    bones = None if named else lambda name: ""
    project = fitted(variant(MANNEQUIN, tmp_path / "lying.glb", bones=bones, rotation=turn(about, degrees)))
    fit = project.document.player.fit
    (guess,) = (guess for guess in fit.guesses if guess.name == "up")
    assert (fit.up, guess.offer, guess.confidence < 0.6) == ("+Y", up, True)
    project = fit_character(project, corrections={"up": guess.offer})
    player = project.document.player
    assert player.fit.up == up
    assert player.character.height == pytest.approx(playground().document.player.character.height, abs=0.02)
    assert slide_at(project, 2.2) < 0.02


@pytest.mark.parametrize(
    "frames",
    [range, lambda count: [*range(count + 1), count], lambda count: range(int(count * 2.4))],
    ids=["closing key dropped", "closing key doubled", "cut in mid-stride"],
)
def test_a_gait_whose_loop_has_a_seam_keeps_its_speed_and_its_feet(frames, tmp_path):
    def gaits(name):
        return name if name in ("Idle", "Walk", "Run") else None

    project = fitted(variant(MANNEQUIN, tmp_path / "baked.glb", clips=gaits, frames=frames))
    for role in ("walk", "run"):
        assert roles(project)[role].speed == pytest.approx(roles(playground())[role].speed, rel=0.03)
    assert max(slide_at(project, speed) for speed in (0.5, 3.5)) < 0.02


def test_a_turned_and_scaled_character_dodges_as_far_and_the_same_way(make_sim, tmp_path):
    copy = variant(MANNEQUIN, tmp_path / "big.glb", scale=[100] * 3, rotation=turn((0, 1, 0), 90))
    sims = make_sim(), make_sim(fitted(copy))
    for sim in sims:
        run(sim, 3, dodge=True)
        run(sim, 70)
    assert sims[0].player.position[2] < -2
    assert sims[1].player.position == pytest.approx(sims[0].player.position, abs=0.01)
    hips = [
        matrix @ (*pose.bones[sim.animator.rig.skeleton.find("Hips"), :, 3], 1)
        for sim in sims
        for matrix, pose in [sim.player_pose()]
    ]
    assert hips[1] == pytest.approx(hips[0], abs=0.01)


def test_the_corpus_gets_the_clips_and_speeds_that_its_notes_give(corpus):
    found = roles(fitted(corpus / QUATERNIUS))
    assert (found["walk"].clip, found["walk"].speed) == ("Walk_Loop", pytest.approx(1.05, rel=0.05))
    assert (found["run"].clip, found["run"].speed) == ("Jog_Fwd_Loop", pytest.approx(5.8, rel=0.03))
    assert [found[role].clip for role in ("jump", "fall", "land")] == ["Jump_Start", "Jump_Loop", "Jump_Land"]
    knight = fitted(corpus / KNIGHT).document.player.fit
    assert joints(knight.right) == ["upperleg.r", "lowerleg.r", "foot.r", "toes.r"]
    assert [np.sign(clip.bearing_degrees) for clip in knight.clips if "Strafe" in clip.clip] == [-1, 1]


@pytest.mark.parametrize(
    ("file", "lack"),
    [
        ("characters/RobotExpressive.glb", "clips for sprint, crouch idle"),
        ("characters/mannequiny.glb", "clips for walk"),
        ("characters/kenney_platformer/character.glb", "Its legs have no knees"),
        ("characters/kenney_soldier/character-soldier.glb", "Its legs have no knees"),
        ("gltf/Fox.glb", "no jump clip"),
        ("gltf/CesiumMan.glb", "clips for idle"),
        ("gltf/RiggedFigure.glb", "walk, run, sprint"),
    ],
)
def test_every_character_plays_and_is_told_what_it_lacks(file, lack, corpus, make_sim):
    assert is_character(load_model(corpus / file))
    project = fitted(corpus / file)
    assert any(lack in note for note in project.document.player.fit.notes)
    sim = make_sim(project)
    assert not check_graph(project.document.player.animator, sim.animator.rig)
    run(sim, 40, move_y=1)
    assert sim.player.position[2] < -0.5
    for action, ticks in (("jump", 60), ("crouch", 10), ("strafe", 10), ("limp", 30)):
        run(sim, ticks, move_x=0.3, **{action: True})
        assert np.isfinite(sim.player_pose()[1].palette).all()


@pytest.mark.parametrize(
    "file", ["gltf/BoxAnimated.glb", "gltf/SimpleSkin.gltf", "levels/kenney_arena/wall.glb"]
)
def test_a_prop_is_no_character_but_can_be_played_if_asked(file, corpus, make_sim):
    assert not is_character(load_model(corpus / file))
    sim = make_sim(fitted(corpus / file))
    run(sim, 30, move_y=1, limp=True)
    assert np.isfinite(sim.player_pose()[1].bones).all()


def test_a_rig_with_one_clip_stands_still_in_a_frame_of_it(make_sim, tmp_path):
    model = walker(tmp_path / "hero.glb", clips={"walk": "mixamo.com"}, travels=True)
    sim = make_sim(fitted(model, corrections={"idle": ""}))
    run(sim, 60)
    before = sim.player_pose()[1].bones
    run(sim, 20)
    assert sim.player_pose()[1].bones == pytest.approx(before, abs=1e-3)
    assert np.abs(sim.foot_joints[..., ::2]).max() < 0.5


def test_a_rig_whose_only_clip_suits_no_role_plays_it_as_it_stands(make_sim, tmp_path):
    model = variant(MANNEQUIN, tmp_path / "hero.glb", clips={"Dodge": "Attack"}.get)
    project = fitted(model, corrections={"left.forearm": ""})  # no humanoid, so it borrows nothing
    assert {role: clip.clip for role, clip in roles(project).items()} == {"idle": "Attack"}
    sim = make_sim(project)
    poses = [(run(sim, 10), sim.player_pose()[1].bones[..., 3])[1] for _ in range(6)]
    assert np.ptp(poses, axis=0).max() > 0.2
    assert np.abs(np.array(poses)[..., ::2]).max() < 1.5, "its travel is taken out"


def test_clips_may_come_from_other_files(tmp_path):
    body = walker(tmp_path / "body.glb", clips={"idle": "Idle"})
    files = [
        walker(tmp_path / f"{name}.glb", clips={kind: "mixamo.com"})
        for kind, name in (("walk", "Walking"), ("run", "Fast Run"))
    ]
    found = roles(fitted(body, clips=files))
    assert [clip.speed for clip in found.values()] == pytest.approx([0, 1.1, 3.4], rel=0.03)


@pytest.mark.parametrize(
    ("role", "best", "others"),
    [
        (
            "idle",
            "Armature|Breathing Idle",
            ["Armature|Sitting Idle", "Armature|Crouch Idle", "Armature|Rifle Aim Idle"],
        ),
        ("walk", "MF_Walk_Fwd", ["MF_Walk_Bwd", "MF_Walk_Start", "MM_WalkToRun", "MF_Walk_Injured_Fwd"]),
        ("run", "HumanM@Run01_Forward", ["HumanM@Run01_Left", "HumanM@RunJump", "HumanM@Run_Attack"]),
        ("strafe", "Left Strafe Walking", ["Walking", "Left Turn"]),
        ("crouch_walk", "CrouchedWalking", ["CrouchIdle", "Standing To Crouch"]),
        ("fall", "Falling Idle", ["Idle", "Falling To Landing"]),
        ("fall", "JUMP_LOOP", ["JUMP_START", "JUMP_END"]),
        ("land", "jump-end", ["jump-start"]),
        ("jump", "Jump_Up", ["Running Jump", "Jump_Loop"]),
    ],
)
def test_clips_are_known_under_the_names_of_real_packs(role, best, others):
    assert candidates([*others, best])[0][role][0] == best


def test_fitting_again_follows_the_new_export_and_keeps_the_users_changes(tmp_path, monkeypatch):
    file = walker(tmp_path / "hero.glb")
    project = fitted(file, corrections={"speed of Running": 3.0, "sprint": ""})
    graph = project.document.player.animator
    move = replace(graph.states[0], speed=1.1, events=(*graph.states[0].events, Event("breath", 0.25)))
    graph = replace(
        graph,
        states=(move, *graph.states[1:], State("pose", Leaf("Walking"))),
        planting=replace(graph.planting, sync=False),
    )
    document = set_value(project.document, "player.animator", graph)
    document = set_value(document, "player.character.sprint_speed", 9.0)
    project = cinder.load_project(save_project(replace(project, document=document), tmp_path / "game").folder)

    monkeypatch.setitem(GAITS, "walk", (1.0, 0.6, 1.3, 0.86))
    walker(file, clips={"idle": "Idle", "walk": "Walk_v2", "run": "Running", "crouch": "Crouch_Idle"})
    player = fit_character(project, file).document.player
    states = {state.id: state for state in player.animator.states}
    speeds = {leaf.clip: leaf.ground_speed for leaf in states["move"].leaves()}
    assert speeds == {"Idle": 0, "Walk_v2": pytest.approx(1.3, rel=0.03), "Running": 3.0}
    assert (player.character.walk_speed, player.character.sprint_speed) == (speeds["Walk_v2"], 9)
    assert (states["move"].speed, states["move"].events[-1].name, player.animator.planting.sync) == (
        1.1,
        "breath",
        False,
    )
    assert (states["pose"].tree.clip, states["crouch"].leaves()[0].clip) == ("Walk_v2", "Crouch_Idle")


def test_fitting_an_unchanged_player_again_changes_nothing():
    assert fit_character(playground()).document == playground().document


def test_the_first_fitted_projects_still_load():
    player = cinder.load_project(Path(__file__).parents[1] / "frozen" / "project-1-fitted").document.player
    assert (player.scale, player.facing_degrees, player.fit.corrections[0].guess) == (
        100,
        180,
        "speed of Run",
    )
    assert player.animator.planting.left == player.fit.left
    assert player.animator.states[0].leaves()[1].plants == player.fit.clips[1].plants != ()


def test_another_character_starts_afresh(tmp_path):
    first = fitted(walker(tmp_path / "a.glb"), corrections={"scale": 0.5})
    second = fit_character(first, MANNEQUIN).document.player
    assert (second.scale, second.fit.corrections, second.character) == (
        1,
        (),
        playground().document.player.character,
    )


def test_each_guess_can_be_corrected_and_then_guessed_again():
    corrections = {
        "scale": 0.5,
        "walk": "CrouchWalk",
        "sprint": "",
        "left.toe": "",
        "up 1 of Run": 0.25,
        "strafe WalkBack": "",
    }
    project = fit_character(playground(), corrections=corrections)
    player, found = project.document.player, roles(project)
    assert (player.character.height, player.character.walk_speed) == pytest.approx((0.9, 0.6), abs=0.03)
    assert (player.animator.planting.left.toe, found["run"].plants[0].up) == (None, 0.25)
    assert "sprint" not in found
    assert "WalkBack" not in [clip.clip for clip in player.fit.clips]
    assert fit_character(project, corrections=dict.fromkeys(corrections)).document == playground().document


@pytest.mark.parametrize(
    ("corrections", "says"),
    [
        ({"wlak": "Walk"}, 'Did you mean "walk"'),
        ({"walk": "Wlak"}, 'Did you mean "Walk"'),
        ({"left.toe": "LeftToe"}, 'Did you mean "LeftToes"'),
        ({"up": "Z"}, r"up must be one of \+Y, \+Z"),
        ({"scale": float("nan")}, "scale must be a number"),
    ],
)
def test_a_bad_correction_is_refused_with_the_cure(corrections, says):
    with pytest.raises(cinder.CinderError, match=says):
        fit_character(playground(), corrections=corrections)


def test_a_rig_that_rests_facing_one_way_and_walks_another_faces_as_it_walks(tmp_path):
    project = fitted(walker(tmp_path / "hero.glb", clips_turn=180))
    fit = project.document.player.fit
    assert (fit.facing_degrees, fit.left.ankle, set(roles(project))) == (
        180,
        "mixamorig:LeftFoot",
        {"idle", "walk", "run"},
    )
    assert slide_at(project, 2) < 0.02


def test_the_clips_of_moves_are_no_jump_fall_landing_or_strafe():
    names = "WallJump DoubleJump WallRun Wall_Run_L DashAttack Air_Dash Dash_Left GroundPoundLand Ledge_Idle"
    assert candidates([*names.split(), "Run_Dash"])[0] == {"run": ["Run_Dash"]}
