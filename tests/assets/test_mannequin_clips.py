"""The committed mannequin's clips, measured on the skinned mesh."""

from itertools import pairwise

import numpy as np
import pytest

# Degrees to the left of straight ahead, once round.
BEARINGS = {
    "Walk": 0,
    "WalkForwardLeft": 45,
    "StrafeLeftForward": 67.5,
    "StrafeLeft": 90,
    "StrafeLeftBack": 112.5,
    "WalkBackLeft": 135,
    "WalkBack": 180,
    "WalkBackRight": 225,
    "StrafeRightBack": 247.5,
    "StrafeRight": 270,
    "StrafeRightForward": 292.5,
    "WalkForwardRight": 315,
}
SPEEDS = {**dict.fromkeys(BEARINGS, 1.5), "Run": 4.0, "Sprint": 6.5, "CrouchWalk": 1.2}
LOOPS = ["Idle", "CrouchIdle", "Fall", *SPEEDS]
CLIPS = [*LOOPS, "Jump", "Land", "Wave"]
TOUCHING = 0.001


def key_phases(model, clip, per_key=1):
    return np.linspace(0.0, 1.0, (len(model.times(clip)) - 1) * per_key + 1)


def sole(model, side):
    return (model.positions[:, 1] < 0.03) & (model.positions[:, 0] * side > 0.0)


def sole_path(model, clip, side, per_key=1):
    """The sole's vertices over time, in a world that the character crosses at the clip's speed."""
    phases = key_phases(model, clip, per_key)
    vertices = sole(model, side)
    path = np.array([model.skinned(model.sample(clip, phase), vertices) for phase in phases])
    bearing = np.radians(BEARINGS.get(clip, 0))
    travel = phases * model.times(clip)[-1] * model.clips[clip].extras["ground_speed"]
    return path + travel[:, None, None] * (np.sin(bearing), 0.0, np.cos(bearing))


def on_ground(model, clip, side):
    return sole_path(model, clip, side)[:-1, :, 1].min(axis=1) < TOUCHING


def slide(path):
    """The total distance that the touching part of the sole moves along the floor."""
    total = 0.0
    for before, after in pairwise(path):
        touching = (before[:, 1] < TOUCHING) & (after[:, 1] < TOUCHING)
        if touching.any():
            total += np.linalg.norm(np.median((after - before)[touching][:, [0, 2]], axis=0))
    return total


def knee_bends(model, clip):
    x, _, _, w = model.tracks[clip][model.names.index("LeftLowerLeg"), "rotation"].T
    return np.degrees(2.0 * np.arctan2(x, w))


def test_clips_state_their_speeds_and_key_the_same_tracks(mannequin):
    speeds = {name: clip.extras["ground_speed"] for name, clip in mannequin.clips.items()}
    assert speeds == dict.fromkeys([*CLIPS, "Dodge"], 0.0) | SPEEDS
    for name, clip in mannequin.clips.items():
        root = {(mannequin.names.index("Root"), "translation")} if name == "Dodge" else set()
        assert mannequin.tracks[name].keys() == mannequin.tracks["Idle"].keys() | root
        assert {(s.input, s.interpolation) for s in clip.samplers} == {(clip.samplers[0].input, "LINEAR")}
        times = mannequin.times(name)
        np.testing.assert_allclose(times, np.linspace(0.0, times[-1], len(times)), atol=1e-6)


@pytest.mark.parametrize(("first", "then"), [*((c, c) for c in LOOPS), ("Jump", "Fall"), ("Land", "Idle")])
def test_clip_ends_where_the_next_begins(mannequin, first, then):
    for target, keys in mannequin.tracks[first].items():
        np.testing.assert_allclose(keys[-1], mannequin.tracks[then][target][0], atol=1e-6)


@pytest.mark.parametrize("clip", SPEEDS)
def test_left_foot_lands_at_phase_zero_and_right_at_a_half(mannequin, clip):
    for side, phase in ((1, 0.0), (-1, 0.5)):
        down = on_ground(mannequin, clip, side)
        assert (np.flatnonzero(down & ~np.roll(down, 1)) / len(down)).tolist() == [phase]


@pytest.mark.parametrize("clip", SPEEDS)
def test_only_running_leaves_the_ground(mannequin, clip):
    airborne = (~on_ground(mannequin, clip, 1) & ~on_ground(mannequin, clip, -1)).mean()
    assert airborne > 0.25 if clip in ("Run", "Sprint") else airborne == 0.0


@pytest.mark.parametrize("clip", [*SPEEDS, "Idle", "CrouchIdle", "Land"])
@pytest.mark.parametrize("side", [1, -1])
def test_planted_foot_slides_under_2_mm_from_key_to_key(mannequin, clip, side):
    path = sole_path(mannequin, clip, side)
    assert (path[:, :, 1].min(axis=1) < TOUCHING).sum() >= 8
    assert slide(path) < 0.002


@pytest.mark.parametrize("clip", CLIPS)
def test_soles_sink_under_1_mm_on_keys_and_4_mm_between(mannequin, clip):
    for side in (1, -1):
        heights = sole_path(mannequin, clip, side, per_key=2)[:, :, 1]
        assert heights[::2].min() > -0.001
        assert heights.min() > -0.004


@pytest.mark.parametrize(("slow", "fast"), [("Idle", "Walk"), ("Walk", "Run"), ("Run", "Sprint")])
def test_half_way_blends_sink_under_45_mm(mannequin, slow, fast):
    # Blending joint angles cuts the corner of the foot's arc, so some sinking is unavoidable.
    soles = sole(mannequin, 1) | sole(mannequin, -1)
    poses = [mannequin.blend(slow, fast, phase) for phase in np.linspace(0.0, 1.0, 40)]
    assert min(mannequin.skinned(pose, soles)[:, 1].min() for pose in poses) > -0.045


@pytest.mark.parametrize("clip", CLIPS)
def test_knees_bend_forward_within_human_range(mannequin, clip):
    bends = knee_bends(mannequin, clip)
    assert bends.min() > 3.0
    assert bends.max() < 140.0


def test_walk_straightens_the_standing_leg_and_never_pops_the_knee(mannequin):
    bends = knee_bends(mannequin, "Walk")[:-1]
    assert bends[len(bends) // 4 : len(bends) // 2].min() < 13.0
    assert np.abs(np.roll(bends, 1) - 2.0 * bends + np.roll(bends, -1)).max() < 6.0


@pytest.mark.parametrize("clip", ["CrouchIdle", "CrouchWalk"])
def test_crouch_fits_under_120_cm(mannequin, clip):
    upper = mannequin.positions[:, 1] > 1.4
    poses = [mannequin.sample(clip, phase) for phase in key_phases(mannequin, clip)]
    assert max(mannequin.skinned(pose, upper)[:, 1].max() for pose in poses) < 1.2


@pytest.mark.parametrize(("first", "second"), list(pairwise([*BEARINGS, "Walk"])))
def test_ankles_pass_each_other_between_neighbouring_directions(mannequin, first, second):
    ankles = [mannequin.names.index(side + "Foot") for side in ("Left", "Right")]
    for phase in np.linspace(0.0, 1.0, 40):
        left, right = mannequin.bone_matrices(mannequin.blend(first, second, phase))[ankles, :3, 3]
        assert np.linalg.norm(left - right) > 0.08


def test_wave_lifts_the_right_hand_to_the_head_and_swings_it(mannequin):
    hand = mannequin.names.index("RightHand")
    phases = np.linspace(0.25, 0.75, 30)
    path = np.array([mannequin.bone_matrices(mannequin.sample("Wave", p))[hand, :3, 3] for p in phases])
    assert path[:, 1].min() > 1.5
    assert np.ptp(path[:, 0]) > 0.12


def test_dodge_rolls_two_and_a_half_metres_along_the_floor_and_plants_its_feet(mannequin):
    root = mannequin.tracks["Dodge"][mannequin.names.index("Root"), "translation"]
    np.testing.assert_allclose(root[[0, -1]], [(0, 0, 0), (0, 0, 2.5)], atol=1e-6)
    assert (np.diff(root[:, 2]) > 0).all()
    posed = np.array(
        [mannequin.skinned(mannequin.sample("Dodge", p)) for p in key_phases(mannequin, "Dodge")]
    )
    lowest = posed[:, :, 1].min(axis=1)
    assert lowest.min() > -0.002
    assert lowest.max() < 0.11
    assert posed[:, :, 1].max(axis=1).min() < 1.0
    assert slide(sole_path(mannequin, "Dodge", 1)[-15:]) < 0.005
