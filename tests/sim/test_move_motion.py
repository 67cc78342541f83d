"""What moves do to the controller, against heights and distances worked out by hand."""

import math
import random

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.physics import Box, Capsule, TriangleMesh
from cinder.project import Entity, Move, Mover
from cinder.sim import TICK, Launch, Teleport
from tests.support.moves import (
    ALL,
    ANY,
    DASH,
    DOUBLE_JUMP,
    GLIDE,
    MANTLE,
    POUND,
    SLIDE,
    WALL_JUMP,
    WALL_SLIDE,
    block,
    doing,
    path,
    playing,
    said,
)
from tests.support.scenes import STATIC, run

WALL = block("wall", (-20, 0, -1.5), (20, 30, -1))


def in_the_air(sim, place):
    sim.submit(Teleport(place))
    sim.step({})


@pytest.mark.parametrize("seed", range(12))
def test_a_height_is_met_whatever_the_gravity_and_the_duration(seed):
    rng = random.Random(seed)
    height, gravity = rng.uniform(0.2, 6), rng.choice([0, 0.3, 1, 2.5])
    move = Move(id="up", action="up", height=height, gravity=gravity, duration=rng.choice([0, 0.1, 0.37, 2]))
    with playing([move], player__character__time_to_apex=rng.uniform(0.25, 0.6)) as sim:
        if seed % 2:
            in_the_air(sim, (0, 20, 0))
            run(sim, 30)
        start = sim.player.position[1]
        assert max(y for _, y, _ in path(sim, 240, up=1)) - start == pytest.approx(height, abs=0.003)


@pytest.mark.parametrize("second_press", [12, 25, 40])
def test_a_double_jump_rises_its_height_from_where_it_starts_though_the_button_is_let_go(second_press):
    with playing([DOUBLE_JUMP]) as sim:
        path(sim, second_press - 1, jump=1)
        start = path(sim, 1)[-1][1]
        heights = [y for _, y, _ in path(sim, 1, jump=1) + path(sim, 80)]
        assert (max(heights) - start, heights[-1]) == pytest.approx((1, 0), abs=0.003)


@pytest.mark.parametrize("seed", range(8))
def test_a_dash_from_rest_ends_its_distance_ahead_whatever_its_curve(seed):
    rng = random.Random(seed)
    curve = tuple(rng.uniform(0.1, 3) for _ in range(rng.randint(1, 5)))
    dash = replace(DASH, distance=rng.uniform(-3, 12), duration=rng.uniform(0.13, 0.6), curve=curve)
    with playing([replace(dash, windup=rng.choice([0, 0.1]), recovery=rng.choice([0, 0.2]))]) as sim:
        assert path(sim, 120, dash=1)[-1] == pytest.approx((0, 0, -dash.distance), abs=0.002)


def test_the_curve_shares_out_the_distance():
    with playing([replace(DASH, curve=(1, 0))]) as sim:
        # Slowing steadily to rest, it covers three quarters of the way in half the time.
        assert path(sim, 6, dash=1)[-1][2] == pytest.approx(-3, abs=0.002)


def test_a_dash_in_the_air_is_level_and_goes_where_the_stick_points():
    with playing([DASH]) as sim:
        in_the_air(sim, (0, 10, 0))
        run(sim, 20)
        height = sim.player.position[1]
        assert path(sim, 12, dash=1, move_x=1)[-1] == pytest.approx((4, height, 0), abs=0.002)


@pytest.mark.parametrize(("stick", "momentum", "speed"), [(0, 0, 0), (1, 0, 4), (0, 0.5, 10)])
def test_after_a_dash_it_keeps_only_what_the_stick_or_its_momentum_gives(stick, momentum, speed):
    with playing([replace(DASH, momentum=momentum)], player__character__braking=0.1) as sim:
        run(sim, 13, dash=1, move_y=stick)
        assert -sim.player.velocity[2] == pytest.approx(speed, abs=0.01)


def test_steering_turns_a_dash_at_that_share_of_the_turn_rate():
    with playing([replace(DASH, steering=0.25)]) as sim:
        run(sim, 1, dash=1)
        run(sim, 10, move_x=1)
        east, _, south = sim.player.velocity
        assert math.degrees(math.atan2(east, -south)) == pytest.approx(720 * 0.25 * 10 * TICK, abs=0.1)


SHEET = TriangleMesh(
    vertices=((-9, 0, -3), (9, 0, -3), (9, 9, -3), (-9, 9, -3)), triangles=((0, 1, 2), (0, 2, 3))
)


@pytest.mark.parametrize("height", [0, 3])
@pytest.mark.parametrize(
    "wall", [block("wall", (-9, 0, -3.01), (9, 9, -3)), Entity(id="wall", shape=SHEET, body=STATIC)]
)
def test_the_fastest_dash_stops_at_a_thin_wall(wall, height):
    with playing([replace(DASH, distance=20, momentum=1)], wall) as sim:
        in_the_air(sim, (0, height, 0))
        assert min(z for *_, z in path(sim, 60, dash=1)) == pytest.approx(-2.7, abs=0.01)
        assert sim.player.velocity[::2] == pytest.approx((0, 0), abs=0.01)


def test_a_slide_goes_under_a_low_roof_and_does_not_stand_up_into_it():
    with playing([SLIDE], block("roof", (-2, 1.3, -6), (2, 2, -1))) as sim:
        assert path(sim, 90, slide=1)[-1] == pytest.approx((0, 0, -4), abs=0.002)
        assert sim.player.state.crouched


def test_a_glide_falls_and_flies_at_its_speeds_until_it_is_let_go():
    with playing([GLIDE]) as sim:
        in_the_air(sim, (0, 20, 0))
        run(sim, 60, glide=1, move_y=1)
        assert sim.player.velocity == pytest.approx((0, -2, -6), abs=0.01)
        assert said(run(sim, 10)) == ["glide ended: glide was let go"]
        assert sim.player.velocity[1] < -4


def test_a_pound_hangs_then_plunges_straight_down_then_ignores_the_stick():
    with playing([POUND]) as sim:
        in_the_air(sim, (0, 6, 0))
        run(sim, 20, move_y=1)
        start = sim.player.position
        assert path(sim, 15, pound=1, move_y=1)[-1] == pytest.approx(start, abs=1e-4)
        while not sim.player.grounded:
            sim.step({"move_y": 1})
        assert sim.player.state.landing_speed == pytest.approx(25)
        assert path(sim, 18, move_y=1)[-1] == pytest.approx((0, 0, start[2]), abs=0.002)
        assert path(sim, 10, move_y=1)[-1][2] < start[2] - 0.2


def test_it_slides_down_a_wall_that_it_pushes_against_and_jumps_away():
    with playing([DOUBLE_JUMP, WALL_SLIDE, WALL_JUMP], WALL) as sim:
        in_the_air(sim, (0, 10, -0.5))
        run(sim, 50, move_y=1)
        assert (doing(sim), sim.player.velocity[1]) == (["wall_slide"], pytest.approx(-1.5))
        _, y, z = sim.player.position
        feet = path(sim, 40, jump=1, move_y=1)
        assert (feet[17][2] - z, max(p[1] for p in feet) - y) == pytest.approx((1.5, 1.3), abs=0.003)


@pytest.mark.parametrize(("wait", "move"), [(2, "wall_jump"), (25, "double_jump")])
def test_a_wall_jump_may_come_a_little_late(wait, move):
    with playing([DOUBLE_JUMP, WALL_JUMP], WALL) as sim:
        in_the_air(sim, (0, 10, -0.7))
        while sim.player.position[2] < -0.55:
            sim.step({"move_y": -1})
        run(sim, wait, move_y=-1)
        run(sim, 1, jump=1)
        assert doing(sim) == [move]


@pytest.mark.parametrize("top", [0.6, 1.0, 1.5, 1.9])
@pytest.mark.parametrize(("gap", "turn"), [(0, 0), (0.25, 0), (0.05, 40)])
def test_a_mantle_ends_standing_on_the_ledge_facing_away_from_the_drop(top, gap, turn):
    ledge = block("ledge", (-5, 0, -5), (5, top, -0.3 - gap))
    with playing([MANTLE], ledge, player__heading_degrees=turn) as sim:
        feet = path(sim, 60, mantle=1)
        assert feet[-1] == pytest.approx((0, top, -0.6 - gap), abs=0.005)
        assert (sim.player.grounded, sim.player.state.heading) == (True, pytest.approx(0, abs=1e-4))
        assert max(y for _, y, _ in feet) < top + 0.03


@pytest.mark.parametrize(
    ("ledge", "end"),
    [
        (block("fence", (-5, 0, -0.45), (5, 1.5, -0.35)), (0, 1.5, -0.4)),
        (block("shelf", (-5, 1.5, -3), (5, 1.58, -0.35)), (0, 1.58, -0.65)),
        (
            Entity(
                id="tilted", position=(0, 0, -1.6), angles=(-12, 0, 0), shape=Box((3, 1.2, 1.2)), body=STATIC
            ),
            None,
        ),
        (
            Entity(
                id="leaning", position=(0, 0, -1.6), angles=(12, 0, 0), shape=Box((3, 1.8, 1.2)), body=STATIC
            ),
            None,
        ),
    ],
)
def test_a_mantle_climbs_ledges_of_other_shapes(ledge, end):
    with playing([MANTLE], ledge, player__position=(0, 0, 0 if end else 1)) as sim:
        run(sim, 0 if end else 40, move_y=1)
        feet = path(sim, 70, mantle=1)
        assert sim.entity_of(sim.player.ground_body)[0] == ledge.id
        assert feet[-1] == pytest.approx(end or feet[-15], abs=0.005)


STAIRS = [block(f"step {n}", (-2, 0, -9), (2, 0.3 * (n + 1), -0.3 - 0.1 * n)) for n in range(6)]


@pytest.mark.parametrize(
    "scenery",
    [
        [block("high", (-5, 0, -5), (5, 1.95, -0.3))],
        [block("ledge", (-5, 0, -5), (5, 1, -0.3)), block("roof", (-5, 2.5, -5), (5, 3, -0.3))],
        [block("ledge", (-5, 0, -5), (5, 1, -0.3)), block("roof", (-5, 2.2, -0.2), (5, 3, 2))],
        [block("ledge", (-5, 0, -5), (5, 1, -0.35)), block("pane", (-5, 0, -0.305), (5, 4, -0.3))],
        [Entity(id="slope", position=(0, 0, -1), angles=(40, 0, 0), shape=Box((3, 0.5, 4)), body=STATIC)],
        STAIRS,
    ],
)
def test_it_does_not_mantle_where_there_is_no_room_or_no_ledge(scenery):
    with playing([MANTLE], *scenery) as sim:
        assert said(run(sim, 10, mantle=1)) == ["mantle refused: not at a ledge"]


def on_platform(sim, id="deck"):
    return (np.linalg.inv(sim.transform(id)) @ (*sim.player.position, 1))[:3]


MOVERS = [
    Mover(travel=(30, 0, 0), period=20, eased=False),
    Mover(travel=(0, 0, -30), period=20, eased=False),
    Mover(travel=(0, 0, 30), period=20, eased=False),
    Mover(travel=(0, 20, 0), period=20, eased=False),
    Mover(travel=(0, -8, 0), period=20, eased=False),
]


@pytest.mark.parametrize("mover", MOVERS)
def test_a_dash_goes_its_distance_over_a_moving_platform(mover):
    deck = block("deck", (-9, 9, -9), (9, 10, 9), mover=mover)
    with playing([DASH], deck, player__position=(0, 10, 0)) as sim:
        run(sim, 20)
        start = on_platform(sim)
        run(sim, 40, dash=1)
        assert on_platform(sim) - start == pytest.approx((0, 0, -4), abs=0.005)


@pytest.mark.parametrize("speed", [4, -1.6, -6])
@pytest.mark.parametrize(
    "more", [{}, {"duration": 0.1, "gravity": 0}, {"gravity": 0.6, "ends": "on_landing"}]
)
def test_a_height_is_met_over_a_lift(speed, more):
    lift = block(
        "deck", (-9, 39, -9), (9, 40, 9), mover=Mover(travel=(0, 5 * speed, 0), period=10, eased=False)
    )
    with playing([Move(id="up", action="up", height=1.2, **more)], lift, player__position=(0, 40, 0)) as sim:
        run(sim, 30)
        start = on_platform(sim)[1]
        top = max((sim.step({"up": 1}), on_platform(sim)[1])[1] for _ in range(60))
        assert top - start == pytest.approx(1.2, abs=0.01)


@pytest.mark.parametrize("speed", [3, -3])
def test_a_wall_jump_rises_its_height_beside_a_wall_that_goes_up_or_down(speed):
    wall = block(
        "deck", (-9, 30, -1), (9, 50, 1), mover=Mover(travel=(0, 5 * speed, 0), period=10, eased=False)
    )
    with playing([WALL_SLIDE, WALL_JUMP], wall) as sim:
        sim.submit(Teleport((0, 45, 1.32)))
        run(sim, 50, move_y=1)
        start = on_platform(sim)[1]
        top = max((sim.step({"jump": 1}), on_platform(sim)[1])[1] for _ in range(60))
        assert top - start == pytest.approx(1.3, abs=0.01)


@pytest.mark.parametrize("mover", [*MOVERS, Mover(spin_degrees=(0, 40, 0)), Mover(orbit_radius=2, period=4)])
def test_a_mantle_rides_with_a_moving_ledge(mover):
    with playing([MANTLE], block("deck", (-2, 10, -2), (2, 14, 2), mover=mover)) as sim:
        run(sim, 30)
        sim.submit(Teleport((sim.transform("deck") @ (0, 0.5, 2.4, 1))[:3].tolist()))
        run(sim, 70, mantle=1)
        assert on_platform(sim)[1:] == pytest.approx((2, 1.7), abs=0.06)
        assert abs(on_platform(sim)[0]) < 0.1
        assert sim.player.velocity == pytest.approx(sim.player.state.ground_velocity, abs=0.01)


@pytest.mark.parametrize("mover", MOVERS)
def test_a_wall_slide_rides_with_a_moving_wall(mover):
    with playing([WALL_SLIDE], block("deck", (-9, 10, -1), (9, 30, 1), mover=mover)) as sim:
        run(sim, 5)
        sim.submit(Teleport((sim.transform("deck") @ (0, 8, 1.32, 1))[:3].tolist()))
        run(sim, 40, move_y=1)
        start = on_platform(sim)
        run(sim, 60, move_y=1)
        assert on_platform(sim) - start == pytest.approx((0, -1.5, 0), abs=0.005)


@pytest.mark.parametrize("command", [Teleport((5, 0, 5)), Launch((0, 8, 0))])
def test_a_teleport_or_a_launch_ends_a_move(command):
    with playing([DASH]) as sim:
        run(sim, 4, dash=1)
        sim.submit(command)
        assert said(run(sim, 1)) == ["dash ended: cut short by a teleport, a launch or an edit"]
        assert sim.player.velocity[::2] == pytest.approx((0, 0), abs=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_random_moves_among_random_scenery_never_end_up_inside_it_nor_too_fast(seed):
    rng = random.Random(seed)
    walls = [
        block(f"side {n}", *corners)
        for n, corners in enumerate(
            [
                ((-6, 0, -6), (6, 60, -5.98)),
                ((-6, 0, 5.98), (6, 60, 6)),
                ((-6, 0, -6), (-5.98, 60, 6)),
                ((5.98, 0, -6), (6, 60, 6)),
            ]
        )
    ]
    blocks = [
        Entity(
            id=f"block {n}",
            position=(rng.choice([-1, 1]) * rng.uniform(2.5, 5), rng.uniform(0, 2.5), rng.uniform(-5, 5)),
            angles=(rng.choice([0, 0, 15]), rng.uniform(0, 90), 0),
            shape=Box((rng.uniform(0.02, 1.2), rng.uniform(0.05, 1.2), rng.uniform(0.3, 1.2))),
            body=STATIC,
        )
        for n in range(12)
    ]
    moves = [replace(move, windows=ANY) if seed % 2 else move for move in ALL]
    buttons, actions, started = ("jump", "dash", "mantle", "slide", "glide", "pound", "punch"), {}, set()
    with playing(moves, *walls, *blocks) as sim:
        for _ in range(1500):
            if rng.random() < 0.15:
                actions = {
                    name: rng.random() < (0.5 if name in ("jump", "mantle") else 0.12) for name in buttons
                }
                actions |= {
                    "move_y": rng.random() < 0.9,
                    "heading": actions.get("heading") or rng.uniform(-3, 3),
                }
            before = sim.player.position
            started |= {each.move for each in sim.step(actions).moves if each.outcome == "started"}
            (x, y, z), height = sim.player.position, 1.2 if sim.player.state.crouched else 1.8
            core = Capsule(radius=0.26, height=height - 0.08)
            assert sim.physics.overlap_shape(core, (x, y + height / 2, z), ignore=sim.player) == []
            assert max(abs(x), abs(z)) < 5.72
            assert math.dist(before[::2], (x, z)) / TICK < 20.2  # the dash's speed
    assert len(started) >= 7
