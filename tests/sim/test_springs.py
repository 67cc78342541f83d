"""Spring chains, from a project and from a VRM file."""

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.anim import SpringChain, SpringCollider
from cinder.fit import fit_character, suggest_springs
from cinder.models import load_model, save_model
from cinder.project import Springs, load_project, save_project, set_value
from cinder.sim import TICK, Edit, Teleport, build_render_scene
from tests.fit.creatures import beast
from tests.models.checks import notes
from tests.support.poses import LINK, frames, joints, tailed
from tests.support.scenes import run, scene

TAIL = ("Tail0", "Tail1", "Tail2")
CHAIN = SpringChain(bone="Tail0", stiffness=1.5, drag=0.3, gravity=0.4, radius=0.03)


def old(nodes, root, balls=()):
    group = {"bones": nodes[:1], "stiffiness": 1.5, "dragForce": 0.3, "gravityPower": 0.4, "hitRadius": 0.03}
    group |= {"gravityDir": {"x": 0, "y": -1, "z": 0}, "center": -1, "colliderGroups": [0]}
    colliders = [{"offset": {"x": x, "y": y, "z": -z}, "radius": radius} for x, y, z, radius in balls]
    groups = [{"node": root, "colliders": colliders}]
    return {"VRM": {"secondaryAnimation": {"boneGroups": [group], "colliderGroups": groups}}}


def new(nodes, root, balls=(), **more):
    joint = {"stiffness": 1.5, "dragForce": 0.3, "gravityPower": 0.4, "hitRadius": 0.03}
    return {
        "VRMC_springBone": {
            "colliders": [
                {"node": root, "shape": {"sphere": {"offset": b[:3], "radius": b[3]}}} for b in balls
            ],
            "colliderGroups": [{"colliders": list(range(len(balls)))}],
            "springs": [{"joints": [{"node": n, **joint} for n in nodes], "colliderGroups": [0], **more}],
        }
    }


@pytest.fixture
def playing(make_sim, tmp_path):
    def playing(extensions=None, **springs):
        model = tailed(tmp_path / f"hero{len(list(tmp_path.iterdir()))}.glb", extensions)
        return make_sim(scene(player__model=model, player__springs=Springs(**springs)))

    return playing


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.mark.parametrize("source", ["project", "0.x", "1.0"])
def test_a_link_follows_the_step_that_vrm_specifies(playing, source):
    sim = playing(chains=(CHAIN,)) if source == "project" else playing(old if source == "0.x" else new)
    now = before = None
    furthest = 0
    for tick in range(90):
        sim.step({"move_y": tick < 25, "move_x": 25 <= tick < 50})
        root, rest = joints(sim, "Tail0")[0], -frames(sim)[0, :, 2]
        if now is None:
            now = before = root + rest * LINK
        pulled = now + (now - before) * 0.7 + (rest * 1.5 + np.array([0, -0.4, 0])) * TICK
        now, before = root + unit(pulled - root) * LINK, now
        assert joints(sim, "Tail1")[0] == pytest.approx(now, abs=2e-4)
        furthest = max(furthest, np.linalg.norm(now - root - rest * LINK))
    assert furthest > 0.1
    assert np.linalg.norm(np.diff(joints(sim, *TAIL), axis=0), axis=1) == pytest.approx([LINK] * 2, abs=1e-4)


def bend(sim):
    return np.linalg.norm(np.subtract(*joints(sim, *TAIL[:2])) / LINK - frames(sim)[0, :, 2])


def droop(sim):
    root, tip = joints(sim, *TAIL[:2])
    return np.arcsin((root[1] - tip[1]) / LINK)


@pytest.mark.parametrize("strength", [1, 0.5, 0])
def test_it_hangs_where_its_stiffness_balances_gravity(playing, strength):
    sim = playing(chains=(CHAIN,), strength=strength)
    run(sim, 150)
    assert droop(sim) == pytest.approx(strength * np.arctan2(0.4, 1.5), abs=0.002)


@pytest.mark.parametrize("source", ["project", "0.x", "1.0"])
def test_a_collider_holds_it_up(playing, source):
    ball = (0, 0.87, -0.5, 0.09)  # under the end of the first link, which would hang 5 cm lower
    if source == "project":
        capsule = SpringCollider(bone="Root", position=(-1, *ball[1:3]), end=(1, *ball[1:3]), radius=0.09)
        sim = playing(chains=(CHAIN,), colliders=(capsule,))
    else:
        sim = playing(lambda nodes, root: (old if source == "0.x" else new)(nodes, root, [ball]))
    run(sim, 60)
    centre = frames(sim)[0] @ (*ball[:3], 1)
    assert np.linalg.norm(joints(sim, "Tail1")[0] - centre) == pytest.approx(0.12, abs=0.003)


def test_without_headwind_only_a_change_of_speed_swings_it(playing):
    def aside(**more):
        sim = playing(chains=(replace(CHAIN, gravity=0, **more),))
        run(sim, 5)
        angles = []
        for _ in range(150):
            sim.step({"move_x": 1, "strafe": 1})
            angles.append(abs(np.subtract(*joints(sim, *TAIL[:2]))[0]) / LINK)
        return max(angles), angles[-1]

    assert aside()[1] > 0.2
    assert aside(headwind=0)[0] > 0.1 > 0.01 > aside(headwind=0)[1]
    assert aside(center="Root")[0] < 1e-3


def test_it_lies_on_the_ground_and_does_not_trail_after_a_teleport(playing):
    sim = playing(chains=(replace(CHAIN, gravity=50),))
    sim.submit(Edit(set_value(sim.project.document, "player.offset", (0, -0.8, 0))))
    run(sim, 60)
    assert joints(sim, *TAIL)[1:, 1] == pytest.approx([0.03] * 2, abs=0.005)
    sim = playing(chains=(replace(CHAIN, gravity=0),))
    run(sim, 10)
    sim.submit(Teleport((2, 0, 0)))
    run(sim, 2)
    assert np.ptp(joints(sim, *TAIL)[:, 0]) < 0.001


def test_a_restore_swings_on_exactly_and_the_switches_stop_it(playing):
    sim = playing(new)
    run(sim, 12, move_y=1)
    snapshot = sim.snapshot()
    run(sim, 10, move_x=1)
    ended = sim.state_hash(), joints(sim).tolist()
    sim.restore(snapshot)
    run(sim, 10, move_x=1)
    assert (sim.state_hash(), joints(sim).tolist()) == ended
    assert bend(sim) > 0.05
    for switch in ("enabled", "from_file"):
        sim.restore(snapshot)
        sim.submit(Edit(set_value(sim.project.document, f"player.springs.{switch}", False)))
        run(sim, 2)
        assert bend(sim) < 1e-3


def test_a_missing_bone_or_group_is_told_of_and_passed_over(playing):
    sim = playing(chains=(replace(CHAIN, bone="Tial0"), replace(CHAIN, colliders=("legs",))))
    run(sim, 30)
    assert droop(sim) > 0.1
    assert 'player.springs.chains[0].bone: no bone "Tial0"' in sim.outfit_problems[0]
    assert 'no collider is in the group "legs"' in sim.outfit_problems[1]


def test_a_files_springs_survive_conversion_and_a_damaged_one_costs_only_itself(tmp_path):
    def damaged(nodes, root):
        extensions = new(nodes, root, [(0, 1, 0, 0.1), (0, 1, 0, -1)])
        backward, wild = [{"node": n} for n in nodes[::-1]], [{"node": n, "dragForce": "much"} for n in nodes]
        extensions["VRMC_springBone"]["springs"] += [
            {"joints": backward},
            {"joints": wild},
            7,
            {"joints": [1, 2]},
        ]
        return extensions

    model = load_model(tailed(tmp_path / "hero.glb", damaged))
    assert (len(model.spring_chains), len(model.spring_colliders)) == (2, 1)
    assert all(
        words in notes(model, "ignored") for words in ("no chain", "out of range", "Damaged colliders")
    )
    save_model(model, tmp_path / "copy.glb")
    copy = load_model(tmp_path / "copy.glb")
    assert (copy.spring_chains, copy.spring_colliders) == (model.spring_chains, model.spring_colliders)


def test_the_corpus_vrm_has_its_eight_chains(corpus):
    model = load_model(corpus / "formats" / "godette_vrm0.vrm")
    assert [chain.stiffness for chain in model.spring_chains] == [2.5] * 4 + [2] + [4] * 3
    assert model.spring_colliders[0].position == pytest.approx((0, 0.06, 0.04), abs=1e-4)


def test_a_tail_is_suggested_once_and_is_saved(make_sim, tmp_path):
    project = fit_character(scene(), beast(tmp_path / "dog.glb", 2, {"Walk": (0.5, 1.0)}))
    model, player = build_render_scene(make_sim(project)).models[0].model, project.document.player
    springs = suggest_springs(model, player)
    assert [str(chain.bone)[:4] for chain in springs.chains] == ["Tail"]
    assert springs.colliders
    assert suggest_springs(model, replace(player, springs=springs)) == springs
    project = replace(project, document=set_value(project.document, "player.springs", springs))
    save_project(project, tmp_path / "game")
    assert load_project(tmp_path / "game").document.player.springs == springs
    assert not make_sim(project).outfit_problems
