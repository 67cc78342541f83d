"""The first rules.py of a project. It needs no binding of its own, so it works as soon as it is written."""

STARTER = '''\
"""This game's rules. Save the file, and the running sandbox reloads it. Every name is optional."""

from typing import Annotated

from msgspec import Meta, Struct


class Settings(Struct, frozen=True):
    """Each of these gets a slider in the Rules panel, and is saved in the project."""

    air_jumps: Annotated[int, Meta(ge=0, le=5, description="Jumps before landing again")] = 1
    boost: Annotated[float, Meta(ge=0, le=20, description="Upward speed", extra={"unit": "m/s"})] = 7.0


class State(Struct):
    """Keep here all that the rules remember, so that it is rewound with everything else."""

    jumps_left: int = 0
    jumps_made: int = 0


def before_move(game, settings, state):
    player = game.player
    if player.grounded:
        state.jumps_left = settings.air_jumps
    elif game.pressed("jump") and state.jumps_left > 0:  # any action in the Input panel will do
        player.add_velocity((0, settings.boost - player.velocity[1], 0))
        state.jumps_left -= 1
        state.jumps_made += 1


def figures(state):
    """These join a take's figures in the What if panel."""
    return {"air_jumps_made": state.jumps_made}
'''
