"""What kind of creature a model is, its size and its speeds, and what the fit says that it doubts."""

import numpy as np
import pytest

import cinder
from cinder.fit import fit_character, is_character
from cinder.models import load_model
from cinder_app.cli import main
from tests.fit.creatures import beast, flier, person
from tests.fit.rigs import MANNEQUIN, fitted, playground, slide_at, variant
from tests.gltf.building import turn
from tests.support.scenes import run


def clips(project):
    return {clip.role: clip for clip in project.document.player.fit.clips}


def doubts(project):
    return {
        guess.name: guess.offer for guess in project.document.player.fit.guesses if guess.confidence < 0.6
    }


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("pairs", "body", "yaw"), [(2, "quadruped", 0), (2, "quadruped", 180), (4, "many_legged", 90)]
)
def test_a_beast_stays_on_its_legs_and_gets_the_speeds_of_its_feet(pairs, body, yaw, named, tmp_path):
    gaits = {"Walk": (0.8, 1.0), "Gallop": (1.5, 0.5)}
    project = fitted(beast(tmp_path / "beast.glb", pairs, gaits, named=named, yaw=yaw))
    fit, found = project.document.player.fit, clips(project)
    assert (fit.up, fit.body, fit.facing_degrees, len(fit.more_legs), fit.bone_map) == (
        "+Y",
        body,
        yaw,
        2 * pairs - 2,
        (),
    )
    assert {role: (clip.clip, clip.speed) for role, clip in found.items()} == {
        "idle": ("Idle", 0),
        "walk": ("Walk", pytest.approx(0.8, rel=0.05)),
        "run": ("Gallop", pytest.approx(3.0, rel=0.05)),
    }


def test_a_flier_hovers_and_flies_at_a_speed_that_suits_its_size(tmp_path, make_sim):
    file = flier(tmp_path / "wasp.glb", yaw=90)
    assert is_character(load_model(file))
    project = fitted(file)
    player = project.document.player
    assert (player.fit.body, player.facing_degrees, player.offset[1]) == ("legless", 90, 0)
    assert {role: clip.clip for role, clip in clips(project).items()} == {"idle": "Flying", "run": "Flying"}
    assert 2 < player.character.run_speed < 4
    sim = make_sim(project)
    assert [event for _ in range(60) for event in sim.step({"move_y": 1}).events] == []


@pytest.mark.parametrize(
    ("gaits", "speeds"),
    [
        ({"Walk": (1.0, 1.0), "Run": (0.5, 1.0)}, (1.0, 1.25)),
        ({"Walk": (1.0, 1.0), "Run": (3.0, 0.2)}, (1.0, 4.6)),
    ],
    ids=["a run that is slower than the walk", "an absurd run"],
)
def test_speeds_are_kept_sensible_by_the_rate_of_play(gaits, speeds, tmp_path):
    project = fitted(beast(tmp_path / "beast.glb", 2, gaits))
    character, run_clip = project.document.player.character, clips(project)["run"]
    assert (character.walk_speed, character.run_speed) == pytest.approx(speeds, rel=0.06)
    assert run_clip.speed == pytest.approx(gaits["Run"][0] / gaits["Run"][1], rel=0.1)
    assert any("so it is played at" in note for note in project.document.player.fit.notes)


def test_the_kind_of_body_can_be_corrected(tmp_path):
    project = fitted(beast(tmp_path / "beast.glb", 2, {"Walk": (0.8, 1.0)}), corrections={"body": "legless"})
    assert (project.document.player.fit.body, clips(project)["walk"].speed) == (
        "legless",
        pytest.approx(1.1, rel=0.05),
    )


@pytest.mark.parametrize(("scale", "word"), [(3, "a giant"), (0.2, "a speck")])
def test_a_giant_or_a_speck_is_pointed_out_and_a_height_sets_its_size(scale, word, tmp_path, capsys):
    model, game = variant(MANNEQUIN, tmp_path / "hero.glb", scale=[scale] * 3), str(tmp_path / "game")
    assert main(["new", game, "--character", str(model)]) == 0
    said = capsys.readouterr().err
    assert (word in said, "--height 1.8" in said) == (True, True)
    assert cinder.load_project(game).document.player.scale == 1
    assert main(["fit", game, "--height", "1.2"]) == 0
    assert "doubtful" not in capsys.readouterr().err
    player = cinder.load_project(game).document.player
    assert (player.character.height, player.character.walk_speed) == pytest.approx((1.2, 1.0), abs=0.01)


def test_an_offer_on_the_command_line_can_be_typed_back(tmp_path, capsys):
    model, game = (
        variant(MANNEQUIN, tmp_path / "hero.glb", rotation=turn((1, 0, 0), 90)),
        str(tmp_path / "game"),
    )
    assert main(["new", game, "--character", str(model)]) == 0
    (line,) = (line for line in capsys.readouterr().err.splitlines() if "seems to stand along" in line)
    assert main(["fit", game, *line.split("To change it: ")[1].split()]) == 0
    project = cinder.load_project(game)
    assert (project.document.player.fit.up, doubts(project), slide_at(project, 2) < 0.02) == ("+Z", {}, True)
    for words in (
        ["--height", "0"],
        ["--height", "nan"],
        ["--correct", "left.toe=Nose"],
        ["--correct", "height=tall"],
    ):
        assert main(["fit", game, *words]) == 2


def test_one_correction_changes_only_what_depends_on_it(tmp_path):
    body = person("numbered")
    project = fitted(body.save(tmp_path / "hero.glb"), corrections={"speed of Run (mannequin)": 3.0})
    before = project.document.player
    # Confirming a doubtful bone changes nothing but its confidence.
    after = fit_character(project, corrections={"left.knee": body.names["left.knee"]}).document.player
    assert (after.animator, after.character, after.offset) == (
        before.animator,
        before.character,
        before.offset,
    )
    assert [each.slot for each in after.fit.bone_map if each not in before.fit.bone_map] == ["left.knee"]
    halved = fit_character(project, corrections={"scale": 0.5}).document.player
    assert halved.fit.bone_map == before.fit.bone_map
    assert (halved.character.walk_speed, halved.character.run_speed) == pytest.approx(
        (before.character.walk_speed / 2, 1.5), rel=0.03
    )


def test_a_skeleton_with_no_mesh_is_drawn_as_its_bones(tmp_path):
    project = fitted(person().save(tmp_path / "bones.glb", skinned=False))
    low, high = project.load_player().sample("Walk (mannequin)", 0.3).bounds()
    assert (low[1], high[1]) == pytest.approx((0, 1.55), abs=0.1)


def test_the_default_character_is_in_no_doubt():
    assert doubts(playground()) == {}


@pytest.mark.parametrize(
    ("file", "body", "facing", "own"),
    [
        ("cast/Platformer.glb", "biped", 0, "Idle Walk Run"),
        ("cast/Mike.glb", "biped", 0, "Idle Walk Run"),
        ("cast/Leela.glb", "biped", 0, "Idle Walk Run"),
        ("cast/Cyberpunk.glb", "biped", 0, "Idle_Neutral Walk Run"),
        ("cast/Astronaut.glb", "biped", 0, "Idle Walk Run"),
        ("cast/Trex.glb", "biped", 0, "TRex_Idle TRex_Walk TRex_Run"),
        ("cast/King.glb", "biped", 0, ""),
        ("cast/Husky.glb", "quadruped", 0, "Idle Walk Gallop"),
        ("cast/Cow.glb", "quadruped", 0, "Idle Walk Gallop"),
        ("cast/Deer.glb", "quadruped", 0, "Idle Walk Gallop"),
        ("cast/Spider.glb", "many_legged", 0, "Spider_Idle Spider_Walk"),
        ("cast/Snake.glb", "legless", 0, "Snake_Idle Snake_Walk"),
        ("cast/Wasp.glb", "legless", 90, "Wasp_Flying Wasp_Flying"),
        ("cast/Bee.glb", "legless", 0, "Flying Flying"),
        ("formats/godette_vrm0.vrm", "biped", 180, ""),
        ("formats/human_male_vrm1beta.vrm", "biped", 0, ""),
        ("formats/kenney_maya.fbx", "biped", 0, "kenney_maya"),
        ("formats/pab_character.fbx", "biped", 0, ""),
        ("formats/quaternius_character.fbx", "biped", 0, "Idle Walk Run"),
        ("formats/rocketbox_female.fbx", "biped", 0, ""),
    ],
)
def test_other_peoples_characters_play_with_no_corrections(file, body, facing, own, corpus, make_sim):
    assert is_character(load_model(corpus / file))
    project = fitted(corpus / file)
    player, found = project.document.player, clips(project)
    fit, settings = player.fit, player.character
    assert (fit.up, fit.body, fit.facing_degrees) == ("+Y", body, facing)
    names = [found[role].clip.split("|")[-1] for role in ("idle", "walk", "run") if role in found]
    assert [name for name in names if "(mannequin)" not in name] == own.split()
    assert 1.3 * settings.walk_speed < settings.run_speed < 12
    assert 1.2 < settings.run_speed / settings.height**0.5 < 6
    if body == "biped":
        assert all(
            "Arm" not in str(bone).replace("Armature", "") for bone in (fit.left.thigh, fit.right.thigh)
        )
        assert max(slide_at(project, speed, 5) for speed in (settings.walk_speed, settings.run_speed)) < 0.02
    sim = make_sim(project)
    run(sim, 60, move_y=1)
    assert sim.player.position[2] < -1
    place, pose = sim.player_pose()
    if (head := sim.animator.rig.skeleton.find("Head")) is not None and "Spider" not in file:
        assert (place @ (*pose.bones[head, :, 3], 1))[1] - sim.player.position[1] > 0.25 * settings.height
    assert np.isfinite(pose.palette).all()
