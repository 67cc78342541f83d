"""A take says when its replay is not the run that was played: which call it missed, or where it strayed."""

import json
from pathlib import Path
from types import ModuleType

import pytest
from msgspec.structs import replace

import cinder
from cinder._native import anim, physics
from cinder.physics import Box
from cinder.project import Entity, Limit, Mover, PlacedModel, Project, save_project, set_value
from cinder.sim import Edit, FollowCamera, Grab, Overlays, Reset, Spawn, _outside_changes, build_render_scene
from cinder.takes import Timeline, load_take, replay, save_take
from cinder_app.cli import main
from tests.support.scenes import KINEMATIC, STATIC, crate, scene
from tests.support.takes import recorded

ROOT = Path(__file__).parents[2]
YARD = scene(crate("a", (3, 0.25, 0)))
SPRINT_AND_STOP = (30, {"move_y": 1}), (30, {}), (60, {"move_y": 1, "sprint": 1}), (60, {})


def wall(z, **more):
    return Entity(id="wall", position=(0, 1, z), shape=Box((2, 1, 0.1)), body=STATIC, **more)


def record_with(sim, meddle):
    timeline = Timeline(sim)
    timeline.record()
    for tick in range(30):
        if tick in (12, 14):
            meddle(sim)
        timeline.step({"move_y": 1})
    return timeline


@pytest.mark.parametrize(
    ("meddle", "call"),
    [
        (lambda sim: sim.body("a").apply_impulse((0, 50, 0)), "Body.apply_impulse"),
        (lambda sim: setattr(sim.body("a"), "velocity", (1, 0, 0)), "Body.velocity"),
        (lambda sim: sim.body("a").configure(mass=3), "Body.configure"),
        (lambda sim: sim.player.teleport((1, 0, 1)), "CharacterController.teleport"),
        (lambda sim: setattr(sim.physics, "gravity", (0, -1, 0)), "PhysicsWorld.gravity"),
        (lambda sim: sim.physics.remove(sim.physics.add_body(Box())), "PhysicsWorld.add_body"),
        (lambda sim: sim.animator.set("wave", True), "Animator.set"),
        (lambda sim: sim.animator.play("crouch"), "Animator.play"),
        (lambda sim: sim.restore(sim.snapshot()), "Simulation.restore"),
        (lambda sim: sim.step(), "Simulation.step"),
        (lambda sim: sim.reload(scene(crate("a", (3, 0.25, 0)), seed=9)), "Simulation.reload"),
        (lambda sim: sim.submit(Reset()) or sim.reload(), "Simulation.reload"),
        (lambda sim: Timeline(sim) and sim.player.launch((0, 5, 0)), "CharacterController.launch"),
    ],
)
def test_a_call_that_a_take_cannot_hold_is_named_at_once_and_at_every_replay(
    make_sim, tmp_path, caplog, meddle, call
):
    timeline = record_with(make_sim(YARD), meddle)
    warning = timeline.warnings[0]
    assert f"a call to {call}" in warning
    assert "at tick 12 " in warning
    assert (
        call == "Simulation.step"
        or f"(test_doubtful_takes.py, line {meddle.__code__.co_firstlineno})" in warning
    )
    assert caplog.text.count(warning) == 1
    save_take(timeline.take(), tmp_path / "a.take")
    take = load_take(tmp_path / "a.take")
    warnings = replay(YARD, take).warnings
    assert warning in warnings
    assert "another build" not in str(warnings)
    assert replay(YARD, take.trimmed(12)).warnings == ()


def test_reading_commands_and_failed_calls_are_no_changes(make_sim):
    def harmless(sim):
        FollowCamera(sim).follow(
            build_render_scene(
                sim, 0.5, Overlays(colliders=True, contacts=True, joints=True)
            ).player_position,
            0.1,
        )
        sim.physics.cast_ray((0, 5, 0), (0, -1, 0))
        sim.player.move((9, 0, 0))
        sim.reload()
        sim.submit(Edit(set_value(sim.project.document, "entities.a.body.mass", sim.ticks)))
        sim.submit(Grab("a", (0, 0, 0), (3, 2, 0)))
        sim.apply()
        with pytest.raises(cinder.BadValueError):
            sim.body("floor").apply_impulse((0, 1, 0))

    timeline = record_with(make_sim(YARD), harmless)
    timeline.seek(5)
    timeline.seek(30)
    timeline.step({"limp": True})
    for _ in range(5):
        timeline.step()
    assert (timeline.warnings, replay(YARD, timeline.take()).warnings) == ((), ())


def test_reloading_other_rules_is_such_a_call(make_sim, tmp_path):
    (tmp_path / "rules.py").write_text(
        "def before_move(game, settings, state): game.player.launch((0, 1, 0))"
    )
    timeline = record_with(make_sim(YARD), lambda sim: sim.reload(rules=tmp_path / "rules.py"))
    assert ["Simulation.reload" in each for each in timeline.warnings] == [True]


def test_a_take_can_be_had_after_the_simulation_has_closed():
    with cinder.Simulation(YARD, workers=0) as sim:
        timeline = record_with(sim, lambda sim: None)
        expected = sim.state_hash()
    result = replay(YARD, timeline.take())
    assert (result.state_hash, result.warnings, sim.outfit_problems) == (expected, (), ())
    assert len({result, replay(YARD, timeline.take())}) == 1


@pytest.mark.parametrize("by", ["spawn", "edit", "rules"])
def test_a_model_that_a_run_brings_in_is_watched_and_never_written_over(tmp_path, by):
    project, file, rules = save_project(YARD, tmp_path), tmp_path / "prop.glb", None
    original = project.path_of(project.document.player.model).read_bytes()
    file.write_bytes(original)
    prop = Entity(id="prop", position=(5, 1, 5), model=PlacedModel(path="prop.glb"))
    added = set_value(project.document, "entities", (*project.document.entities, prop))
    legs = {"spawn": [Spawn(prop)], "edit": [Edit(added), (1, {}), Edit(project.document)], "rules": []}
    take, _ = recorded(project, *legs[by], (3, {}))
    if by == "rules":
        rules = ModuleType("rules")
        rules.before_move = lambda game, settings, state: game.time or game.spawn(prop)
    with pytest.raises(cinder.BadFileError, match="being read"):
        replay(project, take, glb=file, rules=rules)
    assert file.read_bytes() == original
    if by != "rules":
        assert replay(project, take).warnings == ()
        replay(project, recorded(project, (3, {}))[0], glb=file)
        assert replay(project, take).warnings[0] == '"prop.glb" has changed since this take was recorded.'


def test_rewinding_takes_such_a_call_back(make_sim):
    timeline = record_with(make_sim(YARD), lambda sim: sim.player.teleport((1, 0, 1)))
    timeline.seek(10)
    for _ in range(15):
        timeline.step()
    assert (timeline.warnings, replay(YARD, timeline.take()).warnings) == ((), ())


def test_every_native_call_is_known_to_change_the_state_or_not():
    harmless = """
        all_joints animator_state body_desc body_state cast_rays cast_shape character_desc
        character_state character_states check_body close contact_points contains events fired foot_joints
        fix_capacity gravity joint_state name_of overflows overlap_point overlap_shape pose_of poses port
        ragdoll_bodies read_poses read_velocities root_motion snapshot state_bytes
        bone_places character_record sense steer_character steer_characters tally
        blows demands is_face_up
    """
    calls = {name for kind in (physics.World, anim.System) for name in vars(kind) if not name.startswith("_")}
    assert calls - set(harmless.split()) == _outside_changes.CHANGING_CALLS


@pytest.fixture(scope="module")
def take():
    return recorded(YARD, *SPRINT_AND_STOP)[0]


def test_a_run_that_keeps_its_path_says_nothing(take):
    aside = scene(crate("a", (3, 0.25, 0), color="#ff0000"), wall(30), camera__distance=3)
    assert (replay(YARD, take).off_path, replay(aside, take).off_path) == (None, None)


def test_an_added_wall_is_placed_and_blamed(take):
    straight, walled = replay(YARD, take), replay(scene(wall(-5, name="Gate")), take)
    off = walled.off_path
    reaches = next(tick for tick, (_, _, z) in enumerate(straight.path) if z < -5 + 0.1 + 0.3 + 0.02)
    assert (off.tick, off.entities) == (pytest.approx(reaches, abs=1), ("wall",))
    assert off.position == pytest.approx(straight.path[off.tick], abs=1e-3)
    assert off.metres == pytest.approx(walled.path[-1][2] - straight.path[-1][2], abs=2e-3)
    assert 'There it meets "Gate", which has been added.' in off.message


@pytest.mark.parametrize(
    ("entities", "said"),
    [((), 'no longer meets "wall", which has been removed'), ((wall(-7),), '"wall", which has been moved')],
)
def test_a_wall_that_has_gone_or_moved_is_blamed(entities, said):
    take, _ = recorded(scene(wall(-5)), *SPRINT_AND_STOP)
    assert said in replay(scene(*entities), take).off_path.message


def test_a_platform_with_another_pace_is_not_said_to_have_moved():
    raft = Entity(id="raft", shape=Box((2, 0.1, 2)), body=KINEMATIC, mover=Mover(travel=(4, 0, 0)))
    project = scene(raft, player__position=(0, 0.1, 0))
    hurried = replace(project, document=set_value(project.document, "entities.raft.mover.period", 2))
    message = replay(hurried, recorded(project, (30, {}))[0]).off_path.message
    assert '"raft", which has been given another motion.' in message


def test_a_changed_setting_does_not_hide_a_changed_level(take):
    off = replay(scene(wall(-7), player__character__braking=5), take).off_path
    assert (off.tick, off.entities) == (31, ("wall",))
    assert 'it meets "wall", which has been added' in off.message
    assert '"player.character.braking"' in off.message


def test_a_take_of_version_1_is_compared_with_the_path_that_its_own_document_gives():
    take = load_take(ROOT / "tests/frozen/take-1-hashes.take")
    project = Project(ROOT / "tests/frozen/project-1", take.document)
    assert not take.describe()["has_path"]
    blocked = set_value(take.document, "entities", (*take.document.entities, wall(1.4)))
    assert replay(replace(project, document=blocked), take).off_path.entities == ("wall",)
    assert replay(replace(project, document=set_value(take.document, "seed", 3)), take).off_path is None


def test_check_tells_of_a_wall_that_hides_a_broken_stop_and_strict_fails(tmp_path, capsys):
    def check(*flags):
        code = main(["check", str(tmp_path), *flags])
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in flags else out + err

    limit = Limit(take="run", figure="stopping_distance", max=1.0)
    saved = save_project(scene(limits=(limit,)), tmp_path)
    save_take(recorded(saved, *SPRINT_AND_STOP)[0], tmp_path / "takes" / "run.take")
    assert check("--strict") == (
        0,
        "run: 180 ticks\n  ok      stopping_distance is 0.65 m; it should be at most 1 m\nall 1 limits met\n",
    )
    slippery = set_value(saved.document, "player.character.braking", 12)
    save_project(replace(saved, document=slippery))
    assert check()[0] == 1
    save_project(replace(saved, document=set_value(slippery, "entities", (*slippery.entities, wall(-5)))))
    code, text = check()
    assert (code, "ASTRAY" in text, '"wall"' in text, "--strict fails" in text) == (0, True, True, True)
    code, report = check("--json", "--strict")
    assert (code, report["passed"], report["limits"][0]["met"]) == (1, False, True)
    assert [(each["take"], each["entities"]) for each in report["off_path"]] == [("run", ["wall"])]
    assert report["warnings"] == [{"take": "run", "message": report["off_path"][0]["message"]}]


@pytest.mark.parametrize(
    "file",
    sorted(each for folder in ("assets", "examples") for each in (ROOT / folder).rglob("*.take")),
    ids=lambda file: file.parents[1].name,
)
def test_no_shipped_take_can_go_stale_or_warns(file):
    take = load_take(file)
    assert (take.document, take.describe()["state_hashes"]) == (None, 0)
    assert replay(cinder.load_project(file.parents[1]), take.trimmed(20)).warnings == ()
