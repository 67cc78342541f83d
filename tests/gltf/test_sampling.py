"""The kernel's poses, against glTF's formulas in float64."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from cinder import BadValueError
from cinder.anim import AnimatorGraph, Clip, ClipChannel, Leaf, Rig, Skeleton, State
from cinder.gltf import add_clips, skeleton_from_gltf
from tests.gltf.building import arm, matrix, report_of, turn


def specified(channel, time):
    times, values = channel.times.astype(float), channel.values.astype(float)
    cubic = channel.interpolation == "CUBICSPLINE"
    if channel.path == "rotation" and not cubic:
        values = values / np.linalg.norm(values, axis=1, keepdims=True)
    keys = values[1::3] if cubic else values
    if not times[0] < time < times[-1]:
        return keys[0 if time <= times[0] else -1]
    k = max(i for i in range(len(times)) if times[i] <= time)
    span = times[k + 1] - times[k]
    t, a, b = (time - times[k]) / span, keys[k], keys[k + 1]
    if channel.interpolation == "STEP":
        return a
    if cubic:
        handles = (
            a + span * values[3 * k + 2] / 3,
            b - span * values[3 * k + 3] / 3,
        )  # the same curve, as a Bézier
        return (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * handles[0] + t * handles[1]) + t**3 * b
    if channel.path != "rotation":
        return (1 - t) * a + t * b
    angle = np.arccos(abs(a @ b))
    return np.sin(angle * (1 - t)) * a + np.sign(a @ b) * np.sin(angle * t) * b


def playing(clip):
    return AnimatorGraph(states=(State(id="only", tree=Leaf(clip=clip)),))


@given(
    st.integers(0, 2**32),
    st.lists(st.sampled_from(["STEP", "LINEAR", "CUBICSPLINE"]), min_size=4, max_size=4),
)
def test_any_mix_of_interpolations_samples_as_specified(seed, interpolations):
    random = np.random.default_rng(seed)
    channels = []
    for (path, width), kind in zip(
        {"translation": 3, "rotation": 4, "scale": 3, "weights": 2}.items(), interpolations, strict=True
    ):
        times = np.cumsum(random.uniform(0.1, 1, random.integers(1, 6))).astype(np.float32)
        values = random.uniform(-1, 1, (len(times) * (3 if kind == "CUBICSPLINE" else 1), width))
        channels.append(ClipChannel(0, path, kind, times, values.astype(np.float32)))
    skeleton = Skeleton(("",), (0,), (-1,), np.array([[0, 0, 0, 0, 0, 0, 1, 1, 1, 1.0]]), morphs={0: (0, 0)})
    rig = Rig(skeleton, [Clip("any", tuple(channels))])
    for time in [*random.uniform(-0.5, 4, 12).astype(np.float32), *channels[0].times, *channels[1].times]:
        *local, weights = (specified(channel, float(time)) for channel in channels)
        pose = rig.sample(0, time)
        assert_allclose(pose.bones[0], matrix(*local)[:3], atol=2e-5)
        assert_allclose(pose.morphs, weights, atol=1e-5)


def test_a_spline_through_the_zero_quaternion_stays_finite(gltf, load):
    zero = (0, 0, 0, 0)
    keys = [zero, (0, 0, 0, 1), zero, zero, (0, 0, 0, -1), zero]
    gltf.clip("Flip", (gltf.node(), "rotation", [0, 1], keys, "CUBICSPLINE"))
    assert_allclose(load(gltf).rig.sample(0, 0.5).bones[0], np.eye(4)[:3])


def test_an_animator_shows_the_same_pose_as_sampling(load, animation):
    rig = load(arm()).rig
    animator = animation.add(rig, playing("Bend"), phase=0.375)
    assert np.array_equal(animation.poses([animator])[0], rig.sample("Bend", 0.375).palette)


def test_a_skeleton_is_the_joints_and_their_ancestors_parents_first(gltf, load):
    gltf.json["nodes"] = [
        {"name": "Hand"},
        {"name": "Lamp"},
        {"name": "Twist", "children": [0]},
        {"name": "Arm", "children": [1, 2]},
        {"name": "Armature", "children": [3]},
    ]
    gltf.add("skins", joints=[0, 3])
    skeleton = skeleton_from_gltf(load(gltf).path)
    assert skeleton.names == ("Armature", "Arm", "Twist", "Hand")
    assert (skeleton.nodes, skeleton.parents, skeleton.skins[0].bones) == (
        (4, 3, 2, 0),
        (-1, 0, 1, 2),
        (3, 1),
    )
    with pytest.raises(BadValueError, match="has no skin"):
        skeleton_from_gltf(load(arm(skinned=False)))


def test_the_palette_at_the_bind_pose_is_the_inverse_of_the_mesh_node(load):
    gltf = arm(rotation=turn((1, 0, 1), 50), translation=[1, 2, 3])
    placed = {"translation": [4, 0, 1], "rotation": turn((0, 1, 0), 70), "scale": [2, 2, 2]}
    gltf.json["nodes"][3] |= placed
    model = load(gltf)
    for rig in (model.rig, Rig(skeleton_from_gltf(model))):
        assert_allclose(rig.sample().palette, [np.linalg.inv(matrix(**placed))[:3]] * 2, atol=1e-6)
    assert_allclose(model.sample().vertices(model.parts[0])[2], (0, 2, 0), atol=1e-5)


def test_an_armature_scaled_by_a_hundredth_and_turned(gltf, load):
    # In the armature's own space lengths are centimetres, up is -Z and forward is +Y.
    armature = gltf.node(scale=[0.01] * 3, rotation=turn((1, 0, 0), 90))
    hips = gltf.node(armature, translation=[0, 0, -100])
    body = [(0, 0, 0), (0.3, 0, 0), (0, 1.8, 0)]
    mesh = gltf.mesh(body, JOINTS_0=[(0, 0, 0, 0)] * 3, WEIGHTS_0=[(1, 0, 0, 0)] * 3)
    gltf.node(armature, mesh=mesh, skin=gltf.skin([hips]))
    gltf.clip("Walk", (hips, "translation", [0, 1], [(0, 0, -100), (0, 150, -100)]))
    model = load(gltf)
    assert_allclose(model.sample().bounds(), [(0, 0, 0), (0.3, 1.8, 0)], atol=1e-5)
    assert_allclose(model.sample("Walk", 1).bounds(), [(0, 0, 1.5), (0.3, 1.8, 1.5)], atol=1e-5)
    assert_allclose(model.sample("Walk", 0.5).node_positions()[hips], (0, 1, 0.75), atol=1e-5)


def test_two_skins_that_share_joints_in_different_orders_and_a_rigid_mesh_on_a_bone(load):
    gltf = arm()
    mesh = gltf.mesh(
        [(0, 2, 0)] * 3,
        JOINTS_0=[(0, 0, 0, 0), (1, 0, 0, 0), (0, 1, 0, 0)],
        WEIGHTS_0=[(1, 0, 0, 0), (1, 0, 0, 0), (0.5, 0.5, 0, 0)],
    )
    gltf.node(mesh=mesh, skin=gltf.skin([2, 1]))
    gltf.node(2, mesh=gltf.mesh(), translation=[0, 1, 0])
    model = load(gltf)
    sword, first, second = map(model.sample("Bend", 1).vertices, model.parts)
    assert_allclose(first, [(0, 0, 0), (0.2, 1, 0), (-1, 1, 0)], atol=1e-6)
    assert_allclose(second, [(-1, 1, 0), (0, 2, 0), (-0.5, 1.5, 0)], atol=1e-6)
    assert_allclose(sword, [(-1, 1, 0), (-1, 2, 0), (-2, 1, 0)], atol=1e-6)


def test_a_loop_whose_keys_run_from_frame_5_to_25_has_no_pause(gltf, load, animation):
    node = gltf.node(mesh=gltf.mesh())
    there_and_back = (node, "translation", np.divide([5, 15, 25], 30), [(0, 0, 0), (10, 0, 0), (0, 0, 0)])
    gltf.clip("Loop", there_and_back, (node, "scale", [0], [(1, 1, 1)]))
    animator, xs = animation.add(load(gltf).rig, playing("Loop")), []
    for _ in range(50):
        animation.update(1 / 30)
        xs.append(animation.poses([animator])[0][0, 0, 3])
    assert_allclose(np.abs(np.diff(xs)), 1, atol=1e-3)


def test_unnamed_and_repeated_names_bind_to_the_right_nodes(gltf, load, tmp_path):
    def two_hands(gltf, order):
        gltf.node(name="Camera") if order[0] == "Right" else None
        nodes = {}
        for side in order:
            hand = gltf.node(gltf.node(name=side), name="Hand")
            nodes[side] = (hand, gltf.node(hand))
        return nodes

    other = type(gltf)()
    ours, theirs = two_hands(gltf, ["Left", "Right"]), two_hands(other, ["Right", "Left"])
    for file, nodes, name in ((gltf, ours, "Own"), (other, theirs, "Borrowed")):
        moves = zip([*nodes["Left"], *nodes["Right"]], [1, 10, 100, 1000], strict=True)
        file.clip(name, *[(node, "translation", [0], [(x, 0, 0)]) for node, x in moves])
    model = add_clips(load(gltf), other.save(tmp_path / "other.glb"))
    for clip in ("Own", "Borrowed"):
        positions = model.sample(clip).node_positions()
        assert [positions[node][0] for node in (*ours["Left"], *ours["Right"])] == [1, 11, 100, 1100]


@pytest.mark.parametrize("prefix", ["mixamorig1:", "mixamorig_", "Armature|", ""])
def test_a_clip_file_with_no_skin_binds_by_normalised_name(load, tmp_path, prefix):
    clips = arm(prefix, skinned=False)
    del clips.json["animations"]
    tail = clips.node(1, name=f"{prefix}Tail")
    clips.clip("mixamo.com", *[(node, "rotation", [0], [turn((0, 0, 1), -90)]) for node in (2, tail)])
    model = add_clips(load(arm("mixamorig:")), clips.save(tmp_path / "Wave.glb"))
    assert_allclose(model.sample("Wave").vertices(model.parts[0])[2], (1, 1, 0), atol=1e-6)
    assert report_of(model, "ignored").endswith(f'did not bind to a bone: "{prefix}Tail".')


def test_clips_of_one_name_can_all_be_reached(load):
    model = load(arm())
    model = add_clips(model, model.path)
    assert [clip.name for clip in model.rig.clips] == ["Bend", "Bend (2)"]
    assert "renamed" in report_of(model, "corrected")
