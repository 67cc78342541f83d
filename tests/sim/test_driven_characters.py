"""Placed characters that the game gives actions to, beside the player."""

import math

import pytest

import cinder
from cinder.project import Character, Entity
from cinder.sim import Despawn, FollowCamera, Spawn, build_render_scene
from cinder.takes import Timeline, load_take, replay, save_take
from tests.support.scenes import cues_of, run, scene


def placed(id, x, behaviour="stand"):
    return Entity(id=id, position=(x, 0, 0), character=Character(behaviour=behaviour))


PAIR = scene(placed("z", 5, "patrol"), placed("a/b", 10), placed("twin", 15, "mirror"))


def test_each_moves_as_the_player_would_under_its_own_actions(make_sim):
    sim, solo = make_sim(PAIR), make_sim(scene())
    theirs = {"move_y": -1, "sprint": 1, "jump": 1}
    for _ in range(70):
        sim.step({"move_x": -0.5}, {"z": theirs, "a/b": {"move_y": 1, "walk": 1}})
        solo.step(theirs)
    x, y, z = solo.player.position
    assert sim.character("z").position == pytest.approx((x + 5, y, z), abs=1e-3)
    assert sim.character("a/b").velocity == pytest.approx((0, 0, -1.5), abs=1e-3)
    assert sim.character("twin").velocity == pytest.approx(sim.player.velocity, abs=1e-3)


def test_one_that_is_left_out_goes_back_to_its_behaviour(make_sim):
    sim = make_sim(PAIR)
    for _ in range(30):
        sim.step({"move_y": 1}, {"z": {}, "twin": {}})
    assert [sim.character(id).position[2] for id in ("z", "twin")] == [0, 0]
    run(sim, 30, move_y=1)
    assert [sim.character(id).velocity[2] for id in ("z", "twin")] == pytest.approx([-1.5, -4], abs=1e-3)


def test_one_take_holds_them_all(make_sim, tmp_path):
    sim = make_sim(PAIR)
    timeline, hashes = Timeline(sim), {}
    timeline.record()
    for tick in range(90):
        others = {"z": {"move_x": tick // 20, "dodge": tick == 30}} if 10 <= tick <= 70 else {}
        if tick == 40:
            sim.submit(Spawn(placed("late", -5)))
        if tick == 70:
            sim.submit(Despawn("z"))
        timeline.step({"move_y": tick < 50}, others | ({"late": {"jump": 1}} if tick >= 40 else {}))
        hashes[sim.ticks] = sim.state_hash()
    assert timeline.moments(30, 31)[0].characters["z"]["dodge"] == 1
    save_take(timeline.take(), tmp_path / "a.take")
    take = load_take(tmp_path / "a.take")
    result = replay(PAIR, take)
    assert (take.describe()["characters"], result.state_hash, result.warnings) == (
        ["late", "z"],
        hashes[90],
        (),
    )
    for tick in (75, 45, 31):
        timeline.seek(tick)
        assert sim.state_hash() == hashes[tick]
    assert 'a character "z", which is no longer in the scene' in replay(scene(), take).warnings[0]


@pytest.mark.parametrize(
    ("characters", "said"),
    [
        ({"twni": {}}, 'Did you mean "twin"'),
        ({"floor": {}}, "no placed character"),
        ({"z": {"fly": 1}}, "fly"),
        ([1], "a dict"),
    ],
)
def test_bad_characters_are_refused_before_the_tick(make_sim, characters, said):
    sim = make_sim(PAIR)
    with pytest.raises(cinder.BadValueError, match=said):
        sim.step({}, characters)
    assert sim.ticks == 0


def test_the_camera_trails_its_target_until_that_is_gone(make_sim):
    sim = make_sim(PAIR)
    camera = FollowCamera(sim)
    camera.target = "a/b"
    for x in (10, 0):
        sim.step()
        view = camera.follow(build_render_scene(sim).position_of(camera.target), 60)
        assert math.dist(view.position, (x, 1.25, 0)) == pytest.approx(4.2, abs=0.01)
        sim.submit(Despawn("a/b"))


def test_one_has_the_footsteps_that_the_player_would_while_it_is_driven(make_sim):
    sim, solo = make_sim(PAIR), make_sim(scene())
    script = [{"move_y": 1, "jump": 70 < tick < 80} for tick in range(150)]
    theirs = cues_of(sim.step({}, {"a/b": actions}) for actions in script)
    wanted = cues_of(map(solo.step, script))
    assert len(wanted) > 3
    assert [(cue.output, cue.footstep) for cue in theirs] == [(cue.output, True) for cue in wanted]
    assert [cue.position[0] for cue in theirs] == pytest.approx([10] * len(wanted))
    assert cues_of(run(sim, 90)) == [], "a patrol is silent"


def test_a_takes_footsteps_are_only_the_players(make_sim):
    timeline = Timeline(make_sim(PAIR))
    timeline.record()
    assert cues_of([timeline.step({}, {"a/b": {"move_y": 1}}) for _ in range(90)])
    assert replay(PAIR, timeline.take()).metrics.footsteps == 0
