"""The game itself: take every gem, and do not fall. Gems, flags and the sea are sensors, told apart by ID.

The sandbox can run these rules too: `cinder run examples/skyhop/project --rules examples/skyhop/rules.py`.
"""

import math

from msgspec import Struct

from cinder.sim import Game


class State(Struct):
    """The score and the checkpoint. Keeping them here is what lets the game be rewound and replayed."""

    taken: list[str] = []
    gems: int = 0
    seconds: float = 0.0
    falls: int = 0
    checkpoint: str | None = None

    @property
    def won(self) -> bool:
        return 0 < self.gems == len(self.taken)


def after_physics(game: Game, settings: None, state: State) -> None:
    state.gems = state.gems or sum(id.startswith("gem") for id in game.entities())
    if not state.won:
        state.seconds += game.dt
    for trigger in game.triggers:
        if trigger.entered and trigger.visitor is None:  # the player, rather than a crate
            _touch(game, state, trigger.sensor)


def figures(state: State) -> dict[str, float]:
    return {"gems_taken": len(state.taken), "falls": state.falls, "seconds": state.seconds}


def _touch(game: Game, state: State, sensor: str) -> None:
    if sensor.startswith("gem"):
        state.taken.append(sensor)
        game.despawn(sensor)
        game.play_sound("gem")
    elif sensor.startswith("flag"):
        state.checkpoint = sensor
    elif sensor == "sea":
        state.falls += 1
        start = game.document.player
        place = game.position_of(state.checkpoint) if state.checkpoint else start.position
        game.player.teleport(place, math.radians(start.heading_degrees))
