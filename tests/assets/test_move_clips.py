"""The committed clips of the preset moves, measured on the mannequin's skinned mesh."""

from copy import copy

import numpy as np
import pytest

from cinder.models import add_clips, load_model

DURATIONS = {
    "DoubleJump": 0.5,
    "Dash": 0.25,
    "WallSlide": 0.6,
    "WallJump": 0.4,
    "Mantle": 1.0,
    "Attack1": 0.45,
    "Attack2": 0.45,
    "Attack3": 0.65,
    "Slide": 0.7,
    "Glide": 1.6,
    "GroundPound": 1.0,
    "GroundPoundLand": 0.35,
    "Stagger": 0.4,
}
WALL = 0.3


@pytest.fixture(scope="module")
def moves(assets, load_clips):
    return load_clips(assets / "models" / "mannequin_moves.glb")


@pytest.fixture(scope="module")
def model(mannequin, moves):
    """The mannequin with both files' clips."""
    both = copy(mannequin)
    both.tracks = mannequin.tracks | moves.tracks
    return both


def phases(moves, clip):
    """Every key, and halfway between each pair."""
    return np.linspace(0.0, 1.0, 2 * len(moves.times(clip)) - 1)


def on_bones(model, *bones):
    strongest = np.take_along_axis(model.joints, model.weights.argmax(axis=1)[:, None], axis=1)[:, 0]
    return np.isin(strongest, [model.names.index(bone) for bone in bones])


def joint(model, pose, bone):
    return model.bone_matrices(pose)[model.names.index(bone), :3, 3]


def from_the_edge(model, phase, vertices=slice(None)):
    """The mantle's vertices as the capsule carries them, with the origin on the ledge's edge."""
    capsule = 0.0, np.interp(phase, (0.0, 0.7), (-1.9, 0.0)), np.interp(phase, (0.7, 1.0), (-WALL, WALL))
    return model.skinned(model.sample("Mantle", phase), vertices) + capsule


def test_the_file_is_the_mannequins_skeleton_and_clips_that_stay_in_place(moves, mannequin):
    assert not moves.gltf.meshes
    assert moves.path.stat().st_size < 250_000
    assert moves.gltf.nodes == mannequin.gltf.nodes[:-1]
    assert {name: moves.times(name)[-1] for name in moves.clips} == pytest.approx(DURATIONS)
    for tracks in moves.tracks.values():
        assert tracks.keys() == {target for target in mannequin.tracks["Idle"] if target[1] != "weights"}


@pytest.mark.parametrize("name", ["mannequin.glb", "mannequin_low.glb"])
def test_both_mannequins_take_the_clips_without_retargeting(assets, moves, name):
    model = add_clips(load_model(assets / "models" / name), moves.path)
    assert DURATIONS.keys() < {clip.name for clip in model.rig.clips}
    assert not model.report


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ("WallSlide", "WallSlide"),
        ("Glide", "Glide"),
        ("DoubleJump", "Fall"),
        ("WallJump", "Fall"),
        ("Fall", "GroundPound"),
        ("GroundPound", "GroundPoundLand"),
        ("GroundPoundLand", "Idle"),
        ("Mantle", "Idle"),
        ("Attack1", "Attack2"),
        ("Attack2", "Attack3"),
        ("Slide", "CrouchIdle"),
        ("Stagger", "Idle"),
    ],
)
def test_clip_ends_where_the_next_begins(model, first, then):
    end, start = model.sample(first, 1.0), model.sample(then, 0.0)
    np.testing.assert_allclose(model.bone_matrices(end), model.bone_matrices(start), atol=2e-3)


@pytest.mark.parametrize("clip", DURATIONS)
def test_no_bone_jumps_between_keys(moves, clip):
    for (_, path), keys in moves.tracks[clip].items():
        if path == "rotation":
            assert (keys[1:] * keys[:-1]).sum(axis=1).min() > np.cos(np.radians(45.0) / 2.0)


@pytest.mark.parametrize("clip", DURATIONS)
def test_nothing_is_under_the_floor(model, moves, clip):
    some = slice(None, None, 5)
    assert min(model.skinned(model.sample(clip, p), some)[:, 1].min() for p in phases(moves, clip)) > -0.01


@pytest.mark.parametrize("clip", DURATIONS)
def test_forearms_stay_out_of_the_trunk_head_and_legs(model, moves, clip):
    def along(joints, first, last):
        return np.linspace(joints[model.names.index(first)], joints[model.names.index(last)], 12)

    # A part's bones, and how near a forearm's axis is to the part's when it begins to sink in.
    parts = [("Hips", "UpperChest", 0.13), ("UpperChest", "Head", 0.13)]
    for side in ("Left", "Right"):
        parts += [(f"{side}UpperLeg", f"{side}LowerLeg", 0.08), (f"{side}LowerLeg", f"{side}Foot", 0.07)]
    for phase in phases(moves, clip):
        joints = model.bone_matrices(model.sample(clip, phase))[:, :3, 3]
        forearms = np.vstack([along(joints, f"{s}LowerArm", f"{s}Hand") for s in ("Left", "Right")])
        for first, last, least in parts:
            assert np.linalg.norm(forearms[:, None] - along(joints, first, last), axis=2).min() > least, phase


def test_mantle_stays_out_of_the_ledge(model, moves):
    for phase in phases(moves, "Mantle"):
        _, up, ahead = from_the_edge(model, phase).T
        assert np.minimum(-up, ahead).max() < 0.01, phase


@pytest.mark.parametrize("hand", ["LeftHand", "RightHand"])
def test_mantles_hands_stay_put_on_the_top_until_the_hips_are_above_it(model, hand):
    vertices = on_bones(model, hand)
    path = np.array([from_the_edge(model, phase, vertices) for phase in np.linspace(0.0, 0.38, 40)])
    assert np.linalg.norm(path - path[0], axis=2).mean(axis=1).max() < 0.006
    lowest = path[0, path[0, :, 1].argmin()]
    assert abs(lowest[1]) < 0.005
    assert lowest[2] > 0.05
    assert from_the_edge(model, 0.38, on_bones(model, "Hips"))[:, 1].mean() > 0.05


def test_mantle_always_has_a_hand_or_a_foot_on_the_top(model, moves):
    ends = on_bones(model, "LeftHand", "LeftFoot", "LeftToes", "RightFoot", "RightToes")
    for phase in phases(moves, "Mantle"):
        _, up, ahead = from_the_edge(model, phase, ends).T
        assert up[ahead > 0.0].min() < 0.012, phase


def test_mantles_right_foot_stays_put_while_it_bears_the_weight(model):
    toes = on_bones(model, "RightToes")
    path = np.array([from_the_edge(model, phase, toes) for phase in np.linspace(0.57, 0.78, 20)])
    assert np.abs(path - path[0]).max() < 0.005
    assert abs(path[0, :, 1].min()) < 0.005
    assert path[0, :, 2].min() > 0.1


def test_wall_slide_touches_the_wall_with_a_hand_and_a_foot(model, moves):
    for phase in phases(moves, "WallSlide"):
        ahead = model.skinned(model.sample("WallSlide", phase))[:, 2]
        assert ahead.max() < WALL + 0.01
        assert ahead[on_bones(model, "RightHand")].max() > WALL - 0.01
        assert ahead[on_bones(model, "LeftToes")].max() > WALL - 0.01


def test_wall_jump_starts_with_a_foot_on_the_wall_behind(model):
    ahead = model.skinned(model.sample("WallJump", 0.0))[:, 2]
    assert ahead.min() == pytest.approx(-WALL, abs=0.02)
    assert on_bones(model, "RightFoot", "RightToes")[ahead.argmin()]


@pytest.mark.parametrize("legs", [None, "Idle", "Run"])
@pytest.mark.parametrize(
    ("clip", "hand", "active"),
    [
        ("Attack1", "RightHand", (0.12, 0.22)),
        ("Attack2", "LeftHand", (0.12, 0.22)),
        ("Attack3", "RightHand", (0.2, 0.32)),
    ],
)
def test_punch_is_well_in_front_while_it_is_active(model, clip, hand, active, legs):
    lower = [i for i, name in enumerate(model.names) if name.endswith(("Hips", "Leg", "Foot", "Toes"))]
    for time in np.linspace(*active, 7):
        for stride in np.linspace(0.0, 1.0, 8):
            pose = model.sample(clip, time / DURATIONS[clip])
            if legs:
                pose |= {target: v for target, v in model.sample(legs, stride).items() if target[0] in lower}
            aside, up, ahead = joint(model, pose, hand)
            assert ahead >= 0.55
            assert abs(aside) < 0.45
            assert 1.15 < up < 1.65


def test_slide_is_under_a_crouching_capsules_top(model, moves):
    assert max(model.skinned(model.sample("Slide", p))[:, 1].max() for p in phases(moves, "Slide")) < 1.2


def test_double_jump_turns_forward_once(model):
    x, _, _, w = model.tracks["DoubleJump"][model.names.index("Hips"), "rotation"].T
    turn = np.degrees(2.0 * np.unwrap(np.arctan2(x, w)))
    assert (np.diff(turn) > 0.0).all()
    assert turn[-1] - turn[0] == pytest.approx(360.0, abs=5.0)


def test_ground_pound_holds_its_plunge_and_lands_a_fist_on_the_floor(model):
    held, last = (model.bone_matrices(model.sample("GroundPound", phase)) for phase in (0.3, 1.0))
    np.testing.assert_allclose(held, last, atol=1e-5)
    fist = model.skinned(model.sample("GroundPoundLand", 0.25), on_bones(model, "RightHand"))
    assert abs(fist[:, 1].min()) < 0.015
