"""What a tick does with actions and commands."""

import math
import sys

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.physics import BodySettings, Box, ConvexHull, Hinge, LayerConfig, Motion
from cinder.project import Attachment, Character, Entity, Mover, set_value
from cinder.sim import TICK, Despawn, Edit, Grab, Release, Reset, Spawn, TickClock, Trigger
from tests.support.moves import DASH, MANTLE, WALL_SLIDE
from tests.support.scenes import KINEMATIC, STATIC, crate, run, scene


def edit(sim, path, value):
    sim.submit(Edit(set_value(sim.project.document, path, value)))


@pytest.mark.parametrize(
    ("actions", "velocity"),
    [
        ({"move_y": 1}, (0, 0, -4)),
        ({"move_x": 1}, (4, 0, 0)),
        ({"move_y": 0.5}, (0, 0, -2)),
        ({"move_y": 1, "heading": math.pi / 2}, (-4, 0, 0)),
        ({"move_x": 1, "move_y": -1}, (8**0.5, 0, 8**0.5)),
        ({"move_y": 1, "sprint": np.True_}, (0, 0, -6.5)),
        ({"move_y": 1, "sprint": True, "crouch": True}, (0, 0, -1.2)),
    ],
)
def test_actions_set_the_velocity(make_sim, actions, velocity):
    sim = make_sim(scene())
    run(sim, 40, **actions)
    assert sim.player.velocity == pytest.approx(velocity, abs=2e-3)


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"mvoe_y": 1}, 'Did you mean "move_y"'),
        ({"move_y": math.nan}, "move_y must be a number"),
        ({"jump": "yes"}, "jump must be a number"),
        ([1, 2], "actions are a dict"),
    ],
)
def test_bad_actions_are_refused_and_no_tick_runs(sim, actions, message):
    with pytest.raises(cinder.BadValueError, match=message):
        sim.step(actions)
    assert sim.ticks == 0


def test_the_blend_follows_the_speed_and_an_edited_threshold(make_sim):
    sim = make_sim(scene())
    run(sim, 60, move_y=2.75 / 4)  # half way from Walk at 1.5 to Run at 4
    weights = sim.animator.status.node_weights
    assert [weights["move", (child,)] for child in range(4)] == pytest.approx([0, 0.5, 0.5, 0], abs=1e-3)

    phase = sim.animator.status.phase
    edit(sim, "player.animator.states.move.tree.children.2.threshold", 6.5 - 1e-3)
    run(sim, 1, move_y=2.75 / 4)
    assert sim.animator.status.node_weights["move", (2,)] == pytest.approx(0.25, abs=1e-3)
    assert 0 < (sim.animator.status.phase - phase) % 1 < 0.05, "the phase carries on"


def test_a_jump_goes_through_its_states(make_sim):
    sim = make_sim(scene())
    states = []
    for tick in range(100):
        sim.step({"jump": 5 <= tick < 40})
        states.append(sim.animator.status.state)
    assert [state for n, state in enumerate(states) if states[n - 1 : n] != [state]] == [
        "move", "jump", "fall", "land", "move",
    ]  # fmt: skip


def test_an_edit_takes_effect_at_the_next_tick_and_disturbs_nothing_else(make_sim):
    sim, untouched = (make_sim(scene(crate("a", (3, 4, 0)), crate("b", (6, 4, 0)))) for _ in range(2))
    run(sim, 10), run(untouched, 10)
    edit(sim, "entities.a.body.gravity_scale", 0)
    assert sim.body("a").settings.gravity_scale == 1
    speed = sim.body("a").velocity[1]
    run(sim, 10), run(untouched, 10)
    assert sim.body("a").velocity[1] == pytest.approx(speed, rel=0.01), "it coasts on"
    assert sim.body("b").position == untouched.body("b").position


def test_moving_adding_and_deleting_entities_by_edit(make_sim):
    sim = make_sim(scene(crate("a", (3, 0.25, 0)), crate("b", (6, 0.25, 0))))
    floor, a, _ = sim.project.document.entities
    edit(sim, "entities", (floor, replace(a, position=(-3, 0.25, 0)), crate("c", (9, 0.25, 0))))
    sim.step()
    assert sorted(sim.entities()) == ["a", "c", "floor"]
    assert sim.body("a").position == pytest.approx((-3, 0.25, 0), abs=0.01)


def test_a_joint_is_in_its_entitys_space_and_survives_an_edit_of_its_partner(make_sim):
    post = Entity(id="post", position=(5, 2, 0), shape=Box((0.1, 0.1, 0.1)), body=STATIC)
    hinge = Attachment(to="post", joint=Hinge(anchor=(0, 0, -1), axis=(1, 0, 0)))
    sim = make_sim(scene(post, crate("arm", (6, 2, 0), angles=(0, 90, 0), attachments=(hinge,))))
    for _ in range(2):
        (joint,) = sim.physics.joints()
        assert joint.anchors[1] == pytest.approx((5, 2, 0), abs=1e-5)
        assert joint.axis == pytest.approx((0, 0, -1), abs=1e-5)
        run(sim, 20)
        assert math.dist(sim.body("arm").position, (5, 2, 0)) == pytest.approx(1, abs=0.01)
        edit(sim, "entities.post.angles", (0, 0, sim.ticks))
        sim.step()


def test_reordering_layers_keeps_each_body_in_the_layer_of_its_name(make_sim):
    sim = make_sim(scene(crate("a", (3, 0.25, 0))))
    edit(sim, "physics.collision", replace(LayerConfig(), layers=("character", "moving", "static")))
    run(sim, 30)
    assert sim.body("floor").settings.layer == "static"
    assert sim.player.grounded


def test_a_command_that_fails_is_dropped_and_leaves_no_trace(make_sim):
    sim = make_sim(scene(crate("a", (3, 2, 0))))
    flat = Entity(id="flat", shape=ConvexHull(((0, 0, 0), (1, 0, 0), (0, 0, 1), (1, 0, 1))))
    before, document = sim.state_hash(), sim.project.document
    sim.submit(Despawn("a"))
    edit(sim, "entities", (*document.entities, crate("fine", (9, 1, 0)), flat))
    with pytest.raises(cinder.BadValueError, match=r'entities\["flat"\].*hull'):
        sim.step()
    assert (sim.state_hash(), sim.project.document) == (before, document)
    assert sim.step().commands == (Despawn("a"),)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (Despawn("flor"), 'Did you mean "floor"'),
        (Spawn(crate("floor", (0, 1, 0))), "already"),
        (Spawn(crate("a", (0, 1, 0), material="wod_prop")), 'Did you mean "wood_prop"'),
        (Grab("floor", (0, 0, 0), (0, 0, 0), part=3), "none numbered 3"),
    ],
)
def test_a_bad_command_says_what_is_wrong(make_sim, command, message):
    sim = make_sim(scene())
    sim.submit(command)
    with pytest.raises(cinder.BadValueError, match=message):
        sim.step()


def test_movers_follow_their_paths_and_carry_the_player(make_sim):
    def mover(id, position, **motion):
        return Entity(id=id, position=position, shape=Box((1, 0.1, 1)), body=KINEMATIC, mover=Mover(**motion))

    lift = mover("lift", (0, 0.1, 0), travel=(4, 2, 0), period=4, eased=False)
    moon = mover("moon", (20, 5, 0), orbit_radius=3, period=4, spin_degrees=(0, 60, 0))
    sim = make_sim(scene(lift, moon, player__position=(0, 0.2, 0)))
    run(sim, 60)  # a quarter of the period
    assert sim.body("lift").position == pytest.approx((2, 1.1, 0), abs=1e-4)
    assert sim.player.position == pytest.approx((2, 1.2, 0), abs=2e-3)
    assert sim.body("moon").position == pytest.approx((20, 5, -3), abs=1e-4)
    assert sim.body("moon").rotation == pytest.approx((0, 0.5, 0, 0.75**0.5), abs=1e-4)
    assert sim.animator.status.parameters["speed"] < 0.01, "riding is not walking"


def test_a_grab_carries_a_body_and_letting_go_throws_it(make_sim):
    sim = make_sim(scene(crate("a", (3, 0.25, 0))))
    sim.submit(Grab("a", (0, 0, 0), (3, 2, 0)))
    run(sim, 60)
    assert sim.body("a").position == pytest.approx((3, 2, 0), abs=0.02)
    for tick in range(30):
        sim.submit(Grab("a", (0, 0, 0), (3 + 6 * tick * TICK, 2, 0)))
        sim.step()
    sim.submit(Release())
    run(sim, 5)
    assert sim.body("a").velocity[0] == pytest.approx(6, rel=0.05)


def test_a_trigger_reports_the_player_and_props(make_sim):
    sensor = BodySettings(motion=Motion.STATIC, sensor=True)
    zone = Entity(id="zone", position=(0, 1, -3), shape=Box((2, 1, 0.5)), body=sensor)
    sim = make_sim(scene(zone, crate("a", (1.5, 2.6, -3))))
    triggers = [trigger for result in run(sim, 200, move_y=1) for trigger in result.triggers]
    assert triggers == [Trigger("zone", "a", True), Trigger("zone", None, True), Trigger("zone", None, False)]


def test_reset_and_falling_off_the_world_both_go_back_to_the_start(make_sim):
    sim = make_sim(scene(crate("a", (3, 0.25, 0)), entities__floor__shape=Box((4, 0.5, 1))))
    sim.submit(Despawn("a"))
    run(sim, 30, move_y=1)
    assert sim.player.position[2] < -1.3
    run(sim, 300)
    assert sim.player.position == pytest.approx((0, 0, 0), abs=1e-3)
    sim.submit(Reset())
    sim.step()
    assert sim.entities() == ["floor", "a"]


def falling_crate(n):
    return crate(f"c{n}", (n % 40 - 20, 60, n // 40))


def walking_character(n):
    behaviour = ("stand", "patrol", "follow", "mirror")[n % 4]
    return Entity(
        id=f"c{n}", position=(n % 40 - 20, 0, 3 + n // 40), character=Character(behaviour=behaviour)
    )


@pytest.mark.parametrize(
    ("make", "moves"),
    [(falling_crate, ()), (walking_character, ()), (walking_character, (DASH, MANTLE, WALL_SLIDE))],
)
def test_python_does_no_more_work_a_tick_for_ten_times_the_bodies_or_characters(make_sim, make, moves):
    def calls(count):
        sim = make_sim(scene(*map(make, range(count)), player__moves=moves))
        for _ in range(3):
            sim.step({"move_y": 1})
        events = []
        sys.setprofile(lambda frame, event, argument: events.append(event))
        try:
            for _ in range(20):
                sim.step({"move_y": 1, "dash": 1} if moves else {"move_y": 1})
        finally:
            sys.setprofile(None)
        return len(events)

    # Caches fill, and a tick in which nothing at all has happened takes a short cut.
    assert calls(1000) == pytest.approx(calls(100), abs=20)


def test_the_clock_gives_sixty_ticks_a_second_at_any_frame_rate():
    for rate in (24, 60, 144, 1000):
        clock = TickClock()
        assert sum(clock.advance(1 / rate) for _ in range(rate * 3)) == 180
    clock = TickClock()
    assert (clock.advance(1.25 * TICK), clock.alpha) == (1, pytest.approx(0.25))
    assert clock.advance(60) < 30, "a stall is skipped"


def test_children_are_despawned_with_their_parent(make_sim):
    family = (
        Entity(id=id, parent=parent) for id, parent in (("a", None), ("b", "a"), ("c", "b"), ("d", "a"))
    )
    sim = make_sim(scene(*family))
    sim.submit(Despawn("d"))
    sim.submit(Despawn("a"))
    sim.step()
    assert sim.entities() == ["floor"]
