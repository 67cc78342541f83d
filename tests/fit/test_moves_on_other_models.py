"""Preset moves on fitted characters: the clips and bones that they get, and what fitting again does."""

import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Leaf, State, check_graph
from cinder.fit import add_move, fit_character
from cinder.fit._move_names import own_clips
from cinder.project import Character, Entity, HitVolume, Move
from tests.fit.creatures import beast, person
from tests.fit.rigs import KNIGHT, MANNEQUIN, QUATERNIUS, fitted, playground, variant
from tests.support.presets import with_player, with_presets


def clips_of(project):
    """The clip that each move plays, after checking that the project's graph is sound."""
    player = project.document.player
    assert not [each for each in check_graph(player.animator, project.load_player().rig) if each.is_error]
    states = {state.id: state for layer in player.animator.all_layers for state in layer.states}
    return {move.id: move.state and states[move.state].tree.clip for move in player.moves}


def move_of(project, id):
    return next(move for move in project.document.player.moves if move.id == id)


def with_state(project, state):
    graph = project.document.player.animator
    others = tuple(each for each in graph.states if each.id != state.id)
    return with_player(project, animator=replace(graph, states=(*others, state)))


def renaming(**names):
    return lambda name: names.get(name, name)


@pytest.fixture
def dog(tmp_path):
    return beast(tmp_path / "dog.glb", 2, {"Walk": (0.4, 1)})


@pytest.fixture
def stranger(tmp_path):
    return person("unreal").save(tmp_path / "stranger.glb")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("Jump Double_Jump Wall_Jump WallSlide Slide", "double_jump:1 wall_jump:2 wall_slide:3 slide:4"),
        ("Dash_Back Dash_Attack Hero|Dash Glide_Start Glide_Loop", "dash:2 glide:4"),
        ("Climb_Ladder Climb_Loop Ledge_Climb Backflip", "mantle:2"),
        ("Ground_Pound_Land Ground_Pound", "ground_pound:1 ground_pound_land:0"),
        ("Block_Hit Death_Hit HitReact Jump_Attack Melee_Idle", "stagger:2"),
        ("Kick Sword_Slash Punch_A Punch_B", "attack:2 attack_2:3 attack_3:2"),
        ("2H_Attack Unarmed_Punch 1H_Melee_Attack_Slice", "attack:2 attack_2:2 attack_3:2"),
        ("Idle Walk Run Jump Roll", ""),
    ],
)
def test_clips_are_chosen_by_their_names(names, expected):
    pairs = (each.split(":") for each in expected.split())
    assert own_clips(names.split()) == {state: names.split()[int(index)] for state, index in pairs}


def test_a_humanoid_plays_its_own_clips_and_borrows_the_rest(tmp_path):
    project = fitted(variant(MANNEQUIN, tmp_path / "hero.glb", clips=renaming(Wave="Air_Dash")))
    assert (
        'By their names, it plays its own clips: "Air_Dash" for dash.' in add_move(project, "dash").notes[1]
    )
    assert clips_of(with_presets(project, "dash", "glide")) == {
        "dash": "Air_Dash",
        "glide": "Glide (mannequin)",
    }


def test_a_creature_with_no_clip_gets_the_move_and_is_told(dog):
    added = add_move(fitted(dog), "attack")
    attack = added.document.player.moves[0]
    assert (attack.state, attack.hit.bone) == (None, None)
    assert attack.hit.offset[2] < -added.document.player.character.radius
    assert added.document.player.borrowed is None
    assert any(note.startswith("It has no clip named for attack,") for note in added.notes)
    assert any(note.startswith("No hand was found") for note in added.notes)


def test_sizes_follow_the_character_unless_they_were_tuned():
    project = with_presets(playground(), "mantle", "ground_pound")
    mantle, pound = project.document.player.moves
    tuned = with_player(project, moves=(mantle, replace(pound, hit=replace(pound.hit, radius=3.0))))
    small = fit_character(tuned, corrections={"height": 0.9})
    assert move_of(small, "mantle").reach == pytest.approx(mantle.reach / 2, abs=0.01)
    assert move_of(small, "ground_pound").hit.radius == 3


def test_fitting_again_changes_nothing(stranger):
    for project in (playground(), fitted(stranger)):
        before = with_presets(project).document.player
        after = fit_character(with_presets(project)).document.player
        assert replace(after, fit=None) == replace(before, fit=None)


def test_the_moves_follow_the_player_from_model_to_model(dog, stranger):
    first = with_presets(playground())
    as_dog = fit_character(first, dog)
    assert set(clips_of(as_dog).values()) == {None}
    assert move_of(as_dog, "attack").hit.bone is None
    as_stranger = fit_character(as_dog, stranger)
    assert clips_of(as_stranger) == clips_of(first)
    assert [move_of(as_stranger, id).hit.bone for id in ("attack", "attack_2")] == ["hand_r", "hand_l"]
    assert fit_character(as_stranger, MANNEQUIN).document.player.moves == first.document.player.moves


def test_moves_of_the_users_own_keep_what_the_new_model_has(dog, stranger):
    kick = Move(id="kick", duration=0.3, state="kick", hit=HitVolume(bone="LeftFoot"))
    project = with_state(with_presets(playground(), "slide"), State("kick", Leaf("Slide (mannequin)")))
    rival = Entity(id="rival", character=Character(moves=(kick,)))
    project = with_player(
        replace(project, document=replace(project.document, entities=(rival,))), moves=(kick,)
    )
    as_stranger = fit_character(project, stranger)
    assert clips_of(as_stranger) == {"kick": "Slide (mannequin)"}
    assert move_of(as_stranger, "kick").hit.bone == "foot_l"
    as_dog = fit_character(project, dog)
    assert move_of(as_dog, "kick") == replace(kick, state=None, hit=HitVolume())
    for each in (as_stranger, as_dog):
        assert each.document.scene["rival"].character.moves == each.document.player.moves
    notes = " ".join(as_dog.document.player.fit.notes)
    assert 'The state "kick" could not be kept' in notes
    assert 'It has no bone like "LeftFoot"' in notes


def test_a_clip_that_the_user_chose_stays_and_a_new_file_replaces_a_borrowed_one(tmp_path):
    clips = {"Wave": "Dash", "Fall": "Glide"}.get
    project = with_state(with_presets(playground(), "dash", "glide"), State("glide", Leaf("Idle")))
    refitted = fit_character(project, clips=[variant(MANNEQUIN, tmp_path / "more.glb", clips=clips)])
    assert clips_of(refitted) == {"dash": "Dash", "glide": "Idle"}


def test_a_clip_that_is_gone_from_a_new_export_is_replaced(tmp_path):
    model = variant(MANNEQUIN, tmp_path / "hero.glb", clips=renaming(Wave="Punch"))
    project = with_presets(fitted(model), "attack")
    assert clips_of(project)["attack"].startswith("Punch")
    variant(MANNEQUIN, model)
    refitted = fit_character(project)
    assert clips_of(refitted)["attack"] == "Attack1 (mannequin)"
    assert refitted.document.player.clip_edits == ()


def test_a_clip_that_rises_is_kept_level(tmp_path):
    body = person()
    body.clip("Idle", 3, shifts={"hips": lambda phase: (0, 0.01 * phase, 0)})
    body.clip("Climb", 1, shifts={"hips": lambda phase: (0, 1.5 * phase, 0)})
    project = with_presets(fitted(body.save(tmp_path / "climber.glb")), "mantle")
    pose = project.load_player().sample(clips_of(project)["mantle"], 0.9)
    assert pose.bounds()[0][1] < 0.2


@pytest.mark.parametrize(
    ("file", "clip", "hands"),
    [
        (KNIGHT, "1H_Melee_Attack_Chop", ["wrist.r"] * 3),
        (QUATERNIUS, "Punch_Cross", ["DEF-hand.R", "DEF-hand.L", "DEF-hand.R"]),
        ("cast/Cyberpunk.glb", "CharacterArmature|Punch_Left", ["Hand.L", "Hand.R", "Hand.L"]),
    ],
)
def test_real_characters_strike_with_the_hand_that_their_clips_do(corpus, file, clip, hands):
    project = with_presets(fit_character(cinder.load_project(), corpus / file), "attack")
    assert clips_of(project)["attack"] == f"{clip} (for its move)"
    assert [move.hit.bone for move in project.document.player.moves if move.hit] == hands


def test_states_whose_clips_can_no_longer_be_borrowed_go_even_if_renamed_or_left_over(stranger):
    project = with_presets(fitted(stranger), "dash", "attack")
    project = with_state(project, State("burst", Leaf("Dash (mannequin)")))
    for moves in ((), (replace(move_of(project, "dash"), state="burst"),)):
        again = fit_character(with_player(project, moves=moves), corrections={"left.thigh": ""})
        assert clips_of(again) == {move.id: None for move in moves}
        assert any('"attack_2" is removed' in note for note in again.document.player.fit.notes)
