"""Moves and scenery for the tests of moves. None of the moves has a state or a sound."""

import cinder
from cinder.physics import Box
from cinder.project import Entity, HitVolume, Move, MoveWindow
from tests.support.scenes import KINEMATIC, STATIC, scene

ANY = (MoveWindow(),)
DOUBLE_JUMP = Move(id="double_jump", action="jump", when=("air",), uses=1, height=1.0)
DASH = Move(id="dash", action="dash", distance=4, duration=0.2, gravity=0, steering=0)
WALL_SLIDE = Move(
    id="wall_slide", trigger="automatic", when=("wall",), falling=True, pushing=True, ends="on_release",
    fall_speed=1.5, windows=ANY,
)  # fmt: skip
WALL_JUMP = Move(
    id="wall_jump", action="jump", priority=1, when=("wall",), height=1.3, distance=1.5, duration=0.3,
    direction="away", momentum=1, steering=0, refills=True,
)  # fmt: skip
MANTLE = Move(id="mantle", action="mantle", when=("ledge",), climb=True, windup=0.1, duration=0.6)
SLIDE = Move(
    id="slide", action="slide", when=("ground",), distance=4, duration=0.7, curve=(3, 1), crouch=True
)
GLIDE = Move(
    id="glide", action="glide", trigger="hold", when=("air",), falling=True, ends="on_release", fall_speed=2,
    speed=6, steering=2, windows=ANY,
)  # fmt: skip
POUND = Move(
    id="pound", action="pound", when=("air",), windup=0.25, ends="on_landing", gravity=8, fall_speed=25,
    steering=0, recovery=0.3, hit=HitVolume(radius=2, phase="recovery", push=3, lift=4),
)  # fmt: skip
PUNCH = Move(
    id="punch", action="punch", overlay=True, windup=0.1, duration=0.1, recovery=0.2,
    hit=HitVolume(offset=(0, 1, -0.7), radius=0.4, push=5),
)  # fmt: skip
ALL = (DOUBLE_JUMP, DASH, WALL_SLIDE, WALL_JUMP, MANTLE, SLIDE, GLIDE, POUND, PUNCH)


def playing(moves, *entities, **settings):
    """A simulation whose player has those moves, and has settled on the floor."""
    sim = cinder.Simulation(scene(*entities, player__moves=tuple(moves), **settings), workers=0)
    sim.step({})
    return sim


def block(id, low, high, **more):
    """A box between two corners. With a `mover` it is kinematic."""
    centre, half = zip(*(((a + b) / 2, (b - a) / 2) for a, b in zip(low, high, strict=True)), strict=True)
    return Entity(
        id=id, position=centre, shape=Box(half), body=KINEMATIC if "mover" in more else STATIC, **more
    )


def path(sim, ticks, **actions):
    """The player's feet after each of so many ticks."""
    return [(sim.step(actions), sim.player.position)[1] for _ in range(ticks)]


def said(results):
    """The ticks' reports, as text."""
    return [
        f"{each.move} {each.outcome}" + f": {each.reason}" * bool(each.reason)
        for result in results
        for each in result.moves
    ]


def doing(sim, character=None):
    return [each.id for each in sim.active_moves(character)]
