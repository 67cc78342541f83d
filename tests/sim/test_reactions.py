"""Staggering, being knocked down, and getting up."""

import sys
import types

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder._files import ASSETS
from cinder._maths import quat_multiply
from cinder.fit import fit_character
from cinder.models import load_model, save_model
from cinder.physics import BodySettings
from cinder.project import Character, Entity, Mover, Reactions, load_project, set_value
from cinder.sim import TICK, Despawn, Edit, LookAt, Shove, Spawn, Teleport
from cinder.takes import Timeline, replay
from tests.fit.creatures import beast
from tests.fit.rigs import KNIGHT, walker
from tests.gltf.building import matrix, turn
from tests.support.moves import PUNCH, block, playing
from tests.support.poses import frames, head_of, joints
from tests.support.scenes import FLOOR, KINEMATIC, crate, run, scene
from tests.support.takes import recorded

HEAD, X = (0, 1.62, 0, 1), (1, 0, 0)


def dummy(id="dummy", position=(0, 0, -1), **more):
    return Entity(id=id, position=position, character=Character(**more))


def bodies(sim):
    return next(count.live for count in sim.resources() if count.kind == "bodies")


def lean(sim):
    """How far the head is from over the hips, along +Z."""
    hips, head = joints(sim, "Hips", "Head")
    return head[2] - hips[2]


def getting_up(sim, axis, degrees):
    """Gives the player's bones in each tick from its last as a ragdoll until it stands.

    How a ragdoll falls is chaotic, so it is tipped over by hand.
    """
    run(sim, 10)
    upright = bodies(sim)
    run(sim, 2, limp=1)
    tipped, feet = matrix((0, 0.3, 0), turn(axis, degrees)), sim.player.position
    for body in sim._world.limp.bodies_of(None):
        place = (tipped @ (*np.subtract(body.position, feet), 1))[:3] + feet
        body.teleport(place, quat_multiply(turn(axis, degrees), body.rotation))
    while bodies(sim) > upright:
        sim.step({})
        assert sim.ticks < 400
    track = [frames(sim)]
    while sim.is_down():
        sim.step({"move_x": 1})
        track.append(frames(sim))
    return np.array(track)


def test_a_shove_throws_it_back_and_it_recovers_on_its_feet(make_sim):
    peaks = []
    for speed, strength in ((1.5, 1), (4, 1), (4, 0)):
        sim = make_sim(scene(player__reactions__strength=strength))
        run(sim, 10)
        sim.submit(Shove((0, 0, speed)))
        track = [(sim.step({}), lean(sim), sim.is_down(), joints(sim)[1:-1, 1].min())[1:] for _ in range(200)]
        leans, downs, lowest = np.transpose(track)
        assert (downs.any(), lowest.min() > -0.02, abs(leans[-1]) < 0.03) == (False, True, True)
        assert 0.1 * speed < sim.player.position[2] < 0.5 * speed
        assert sim.player.heading == pytest.approx(0)
        peaks.append(leans.max())
    assert peaks[1] > 1.5 * peaks[0] - 0.03
    assert peaks[1] > peaks[2] + 0.15


@pytest.mark.parametrize("kind", ["mannequin", "beast"])
def test_the_powered_ragdoll_leaves_the_feet_where_they_were_planted(make_sim, tmp_path, kind):
    project = (
        scene()
        if kind == "mannequin"
        else fit_character(scene(), beast(tmp_path / "a.glb", 2, {"Walk": (0.5, 1)}))
    )
    poses = []
    for strength in (0, 1):
        sim = make_sim(
            replace(project, document=set_value(project.document, "player.reactions.strength", strength))
        )
        run(sim, 10)
        sim.submit(Shove((1.5, 0, 0)))
        run(sim, 9)
        poses.append(
            joints(sim, "Head", *(leg.ankle for leg in project.document.player.animator.planting.legs))
        )
    head, *feet = np.linalg.norm(poses[1] - poses[0], axis=1)
    assert head > 0.04 > 0.015 > max(feet)


def test_where_it_is_struck_decides_how_it_twists(make_sim):
    twists = []
    for x in (-0.3, 0.3):
        sim = make_sim(scene())
        run(sim, 5)
        sim.submit(Shove((0, 0, 2), point=(x, 1.35, -0.1)))
        run(sim, 7)
        twists.append(np.subtract(*joints(sim, "LeftUpperArm", "RightUpperArm"))[2])
    assert twists[0] > twists[1] + 0.1


@pytest.mark.parametrize(("gap", "falls"), [(2, True), (90, False)])
def test_shoves_in_quick_succession_add_up_to_a_fall(make_sim, gap, falls):
    sim = make_sim(scene())
    for ticks in (gap, 5):
        sim.submit(Shove((4, 0, 0)))
        run(sim, ticks)
    assert sim.is_down() == falls


@pytest.mark.parametrize("front", [1, -1])
def test_it_gets_up_by_the_clip_for_the_side_that_it_lies_on(make_sim, front):
    sim = make_sim(scene())
    track, find = getting_up(sim, X, 90 * front), sim.animator.rig.skeleton.find
    assert front * track[0, find("Hips"), 1, 2] > 0, "how it fell"
    assert (len(track) - 1) * TICK == pytest.approx(1.8, abs=0.02)
    source = load_model(ASSETS / "models" / "mannequin_get_up.glb").rig
    body = [find(name) for name in ("Hips", "Head", "LeftHand", "RightLowerLeg", "LeftFoot")]
    for tick in (30, 50, 70, 90):
        clip = source.sample("GetUpFaceUp" if front > 0 else "GetUpFaceDown", tick * TICK).bones
        assert track[tick, body, 1, 3] == pytest.approx(clip[body, 1, 3], abs=0.03)
    places = track[..., 3][:, body]
    assert np.linalg.norm(np.diff(places, axis=0), axis=-1).max() / TICK < 7, "nothing jumps"
    assert np.ptp(places[66:92, -1], axis=0).max() < 0.02, "the foot that it rises over stays put"
    assert track[:25, 1:-1, 1, 3].min() > -0.05
    assert track[25:, 1:-1, 1, 3].min() > 0
    run(sim, 30, move_x=1)
    assert sim.player.velocity[0] > 3


def test_on_a_slope_it_lies_along_the_ground(make_sim):
    slope = replace(FLOOR, angles=(20, 0, 0))
    sim = make_sim(scene(floor=slope, player__position=(0, 0.1, 0)))
    heights = (getting_up(sim, X, -70)[:60, 1:, :, 3] - (0, -0.5, 0)) @ (
        0,
        np.cos(0.349),
        np.sin(0.349),
    ) - 0.5
    assert -0.06 < heights.min() <= heights.min(axis=1).max() < 0.12


def test_it_gets_up_on_a_moving_platform_and_in_a_tight_spot(make_sim):
    belt = replace(FLOOR, body=KINEMATIC, mover=Mover(travel=(40, 0, 0), period=40, eased=False))
    sim = make_sim(scene(floor=belt))
    foot = getting_up(sim, X, 90)[66:92, sim.animator.rig.skeleton.find("LeftFoot"), :, 3]
    assert np.diff(foot, axis=0) / TICK == pytest.approx(np.tile((2, 0, 0), (25, 1)), abs=0.1)
    sim = make_sim(scene(block("wall", (-5, 0, -1.2), (5, 3, -0.35))))
    track = getting_up(sim, X, 90)
    assert sim.player.position[2] > -0.06
    assert np.linalg.norm(np.diff(track[:, 1, :, 3], axis=0), axis=1).max() / TICK < 3


@pytest.mark.parametrize("kind", ["humanoid", "beast"])
def test_a_fitted_character_says_how_it_gets_up_and_stays_on_the_ground(make_sim, tmp_path, kind):
    path = tmp_path / "hero.glb"
    project = fit_character(
        scene(), walker(path) if kind == "humanoid" else beast(path, 2, {"Walk": (0.5, 1.0)})
    )
    sim, height = make_sim(project), project.document.player.character.height
    words = "by the mannequin's clip" if kind == "humanoid" else "rolling onto its legs"
    assert words in sim.describe_get_up()
    assert sim.describe_get_up() in project.document.player.fit.notes
    sim.step({})
    standing, find = frames(sim)[:, 1, 3], sim.animator.rig.skeleton.find
    hips, track = find(project.document.player.fit.hips), getting_up(sim, (0, 0, 1), 90)[:, :, 1, 3]
    assert track[40, hips] < 0.75 * standing[hips]
    assert track[-1, hips] == pytest.approx(standing[hips], abs=0.05 * height)
    assert track[30:, standing > 0.03].min() > -0.06 * height


def test_its_own_clip_is_found_by_its_name_and_its_pose(make_sim, tmp_path):
    model = load_model(ASSETS / "models" / "mannequin.glb")
    back = load_model(ASSETS / "models" / "mannequin_get_up.glb").rig.clips[0]
    decoy = replace(model.rig.clips[0], name="Get_Up_From_Chair")
    rig = cinder.anim.Rig(
        model.rig.skeleton, [*model.rig.clips, decoy, replace(back, name="Hero|StandUp.001")]
    )
    save_model(replace(model, rig=rig), tmp_path / "hero.glb")
    sim = make_sim(scene(player__model=str(tmp_path / "hero.glb")))
    assert sim.describe_get_up() == (
        'It gets up from its back by its own clip "Hero|StandUp.001", '
        "and from its face by the mannequin's clip."
    )
    chosen = Reactions(face_up="Land", face_down="Lnad", get_up_speed=2)
    sim.submit(Edit(set_value(sim.project.document, "player.reactions", chosen)))
    assert len(getting_up(sim, X, 90)) < 25
    assert sim.outfit_problems == (
        'player.reactions.face_down: no clip "Lnad" in hero.glb. Did you mean "Land"?',
    )


def test_the_knight_has_a_clip_of_its_own(corpus):
    notes = fit_character(scene(), corpus / KNIGHT).document.player.fit.notes
    assert 'It gets up by its own clip "Lie_StandUp".' in notes


@pytest.mark.parametrize(
    ("push", "reacts", "least", "most"), [(3, False, 1.55, 2), (3, True, 1.4, 1.58), (8, True, 0, 0.4)]
)
def test_a_moves_hit_staggers_a_placed_character_or_fells_it(push, reacts, least, most):
    punch = replace(PUNCH, hit=replace(PUNCH.hit, push=push, offset=(0, 1.3, -0.7)))
    with playing([punch], dummy(), player__reactions__hits=reacts) as sim:
        before = bodies(sim)
        heights = [
            (sim.step({"punch": 1}), head_of(sim, 1) @ HEAD)[1][1] for _ in range(480 if push > 6 else 60)
        ]
        assert least < min(heights) < most
        assert (heights[-1] > 1.55, bodies(sim), sim.is_down("dummy")) == (True, before, False)


@pytest.mark.parametrize(
    ("mass", "speed", "moved", "falls"), [(0.3, 10, 0, False), (20, 10, 1, False), (90, 14, 1, True)]
)
def test_a_thrown_body_shoves_by_its_momentum(make_sim, mass, speed, moved, falls):
    sim = make_sim(scene())
    run(sim, 5)
    sim.submit(Spawn(crate("box", (0, 1.3, -1.5), body=BodySettings(mass=mass)), (0, 0, speed)))
    speeds = [(sim.step({}), sim.player.velocity[2])[1] for _ in range(15)]
    assert sim.is_down() == falls
    if not falls:  # the fastest tick is the one in which the capsule makes way for the crate
        assert sorted(speeds)[-3] == pytest.approx(moved * speed * mass / (mass + 70), abs=0.3)


def test_walking_through_props_and_projects_that_say_nothing_are_left_alone(make_sim):
    props = [crate(f"{n}", (0.2 * (n % 2), 0.25 + n // 2 * 0.5, -3 - n % 2 * 2)) for n in range(6)]
    ends = []
    for reacts in (True, False):
        sim = make_sim(scene(*props, player__reactions__hits=reacts))
        run(sim, 90, move_y=1, sprint=1)
        ends.append(sim.player.position)
    assert ends[0] == ends[1]
    old = load_project(ASSETS.parent / "tests" / "frozen" / "project-1-fitted").document.player
    assert (old.reactions.hits, old.look.glance) == (False, 0)


@pytest.mark.parametrize("change", ["despawn", "teleport", "design"])
def test_whatever_interrupts_a_placed_characters_fall_leaves_the_others_down(make_sim, change):
    sim = make_sim(scene(dummy("a", (3, 0, 0)), dummy("b", (-3, 0, 0))))
    before = bodies(sim)
    sim.step({}, {"a": {"limp": 1}})
    sim.submit(Shove((0, 0, 7), "b"))
    run(sim, 60)
    each = (bodies(sim) - before) / 2
    heavier = replace(sim.project.document.player.character, mass=90)
    edit = Edit(set_value(sim.project.document, "entities.a.character", Character(controller=heavier)))
    sim.submit({"despawn": Despawn("a"), "teleport": Teleport((5, 0, 5), id="a"), "design": edit}[change])
    run(sim, 2)
    assert (each > 10, bodies(sim) - before, sim.is_down("b")) == (True, each, True)
    assert (head_of(sim, -1) @ HEAD)[1] < 0.4
    assert sim.close().clean


def test_every_seek_is_exact_in_any_simulation(make_sim):
    project = scene(dummy(position=(1, 0, -2), behaviour="patrol"))
    commands = {
        3: Shove((2, 0, 1)),
        5: LookAt((3, 1, -3)),
        10: Shove((0, 0, -7), "dummy"),
        30: Shove((0, 2, 7)),
    }
    commands |= {60: Shove((1, 1, 0)), 230: Shove((1, 0, 0), "dummy")}
    timeline, seen = Timeline(make_sim(project)), []
    timeline.record()
    for tick in range(330):
        if tick in commands:
            timeline.sim.submit(commands[tick])
        timeline.step({"limp": tick == 110})
        seen.append(
            (timeline.sim.state_hash(), head_of(timeline.sim, 1).tolist(), joints(timeline.sim).tolist())
        )
    assert replay(project, timeline.take(), workers=0).state_hash == seen[-1][0]
    other = make_sim(project)
    for tick in (300, 4, 12, 11, 31, 32, 33, 111, 112, 150, 219, 70, 232):
        timeline.seek(tick)
        other.restore(timeline.sim.snapshot())
        for sim in (timeline.sim, other):
            assert (sim.state_hash(), head_of(sim, 1).tolist(), joints(sim).tolist()) == seen[tick - 1]
        other.step({})
        assert other.state_hash() == seen[tick][0]


def test_rules_shove_as_the_command_does():
    def before_move(game, *_):
        if round(game.time / TICK) == 5:
            game.player.shove((0, 0, 7))
        seen.append(game.player.is_down)

    rules, seen = types.ModuleType("rules"), []
    rules.before_move = before_move
    with (
        cinder.Simulation(scene(), rules=rules, workers=0) as sim,
        cinder.Simulation(scene(), workers=0) as plain,
    ):
        run(sim, 30), run(plain, 5), plain.submit(Shove((0, 0, 7))), run(plain, 25)
        assert joints(sim).tolist() == joints(plain).tolist()
    assert (seen[5], seen[-1]) == (False, True)
    assert recorded(scene(), Shove((1, 0, 0)), (3, {}))[0].describe()["commands"] == 1


def test_rules_know_a_limp_characters_limbs_as_its_own():
    def after_physics(game, *_):
        seen.update(end for contact in game.contacts for end in (contact.a, contact.b))

    rules, seen = types.ModuleType("rules"), set()
    rules.after_physics = after_physics
    with cinder.Simulation(scene(dummy(position=(5, 0, 0))), rules=rules, workers=0) as sim:
        sim.submit(Shove((7, 0, 0), "dummy"))
        run(sim, 60)
    assert seen == {"floor", "dummy"}


def test_python_does_no_more_in_a_tick_for_more_characters_down_or_reeling(make_sim):
    def calls(count):
        sim = make_sim(scene(*(dummy(f"c{n}", (3 * n - 20, 0, -3)) for n in range(count))))
        for n in range(count):
            sim.submit(Shove((0, 0, -7 if n % 2 else -3), f"c{n}"))
            sim.submit(LookAt(entity="floor", id=f"c{n}"))
        run(sim, 10)
        events = []
        sys.setprofile(lambda frame, event, argument: events.append(event))
        try:
            run(sim, 3)
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(16) <= 1.2 * calls(2)
