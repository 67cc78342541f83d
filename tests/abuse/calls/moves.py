"""Random moves, played and edited at random among walls, ledges, props and other characters."""

import contextlib

from msgspec import inspect
from msgspec.structs import replace

import cinder
from cinder import CinderError, project, sim, takes
from cinder._schema import from_plain
from cinder.project._move import check_move
from tests.abuse import inventing
from tests.abuse.calls.caller import assert_numbers
from tests.support.moves import ALL, block
from tests.support.scenes import crate, scene

_IDS, _ACTIONS = ("a", "b", "c", "d"), ("jump", "crouch", "dash", "punch", "mantle", "speed")
_NAMES = {"action": _ACTIONS, "bone": ["LeftHand"], "state": ["jump", "fall", "dodge", "move"]}
_NAMES |= {"recovery_state": ["land"], "sound": ["impact_wood", "boot"], "recovery_sound": ["step_wood"]}
_SCENERY = (
    block("ledge", (-3, 0, -3), (3, 1.2, -0.5)),
    block("wall", (0.6, 0, -3), (0.62, 9, 3)),
    block("deck", (-3, 0, 0), (-1, 2, 2), mover=project.Mover(travel=(0, 1, 2), spin_degrees=(0, 30, 0))),
    crate("crate", (0, 0.25, 1)),
    project.Entity(id="twin", position=(0, 0, 2), character=project.Character(behaviour="mirror")),
)


def _move(rng, id):
    while True:
        with contextlib.suppress(CinderError):
            fields = inventing.plain(rng, inspect.type_info(project.Move), _NAMES)
            fields |= {"id": id, "during": rng.sample(_IDS, rng.random() < 0.15)}
            for window in fields.get("windows", ()):
                window["moves"] = rng.sample([*_IDS, "jump"], rng.choice([0, 2]))
            move = from_plain(fields, project.Move)
            if rng.random() < 0.5:  # one that often starts, with a few wild values
                wild = {name: getattr(move, name) for name in rng.sample(sorted(fields), min(3, len(fields)))}
                move = replace(rng.choice(ALL), **{"action": rng.choice(_ACTIONS), **wild, "id": id})
            check_move(move)
            return move


def play_moves(rng, folder):
    """Every pose stays a number, and going back to any tick gives the state that it had."""
    moves = [_move(rng, id) for id in _IDS]
    with cinder.Simulation(scene(*_SCENERY, player__moves=tuple(moves)), workers=0) as game:
        timeline, hashes, actions = takes.Timeline(game), {}, {}
        for _ in range(150):
            if rng.random() < 0.2:
                actions = {
                    name: rng.random() < 0.3 for name in _ACTIONS if name in {each.action for each in moves}
                }
                actions |= {
                    "move_y": rng.random() < 0.7,
                    "heading": rng.uniform(-3, 3),
                    "limp": rng.random() < 0.02,
                }
            if rng.random() < 0.05:
                moves[index] = _move(rng, moves[index := rng.randrange(len(moves))].id)
                rng.shuffle(moves)
                document = project.set_value(game.project.document, "player.moves", tuple(moves))
                game.submit(
                    sim.Edit(replace(document, entities=(document.entities[0], *rng.sample(_SCENERY, 4))))
                )
                actions = {}
            elif rng.random() < 0.05:
                game.submit(
                    rng.choice([sim.StartMove(rng.choice(_IDS)), sim.Teleport((0.25, 3, 0)), sim.Reset()])
                )
            timeline.step(actions)
            assert_numbers(game.player.position, game.player.velocity, game.player_pose()[1].palette)
            assert_numbers(*(centre for centre, _ in game.hit_volumes()))
            hashes[game.ticks] = game.state_hash()
        for tick in rng.sample(sorted(hashes), 4):
            timeline.seek(tick)
            assert game.state_hash() == hashes[tick]
        assert game.close().clean
