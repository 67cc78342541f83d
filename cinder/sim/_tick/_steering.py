"""Turns actions, and the moves that they start, into what each character's controller is asked to do."""

from cinder.sim._actions import Actions
from cinder.sim._tick._context import Tick
from cinder.sim._world import World


def steer_characters(world: World, tick: Tick) -> None:
    characters, limp = world.characters, world.limp
    batch = tick.batch = characters.batch
    leader = None
    if fallen := batch.native.fallen():
        leader = characters.player.position
        for row in fallen:
            if row == 0:
                limp.release()
            characters.send_home(batch.characters[row])
    is_limp = limp.state and limp.is_in_charge
    own = Actions.of({"limp": tick.actions["limp"]}) if is_limp else tick.actions  # it can only get up
    characters.rows, steerings = batch.steer(characters.rows, own, tick.actions, leader)
    if batch.has_moves or world.moves.has_records:
        _run_moves(world, tick, steerings)
    if is_limp:
        limp.steer()
    for controller, velocity, more in tick.steering or ():
        controller.move(velocity, **more)
    tick.steering = None


def _run_moves(world: World, tick: Tick, steerings: bytes) -> None:
    driven = (None, *(id for id, _ in tick.actions.others), *world.moves.requested())
    tick.move_step = world.moves.run(world.characters.rows, steerings, world.limp.ragdolled())
    if tick.move_step:
        tick.moves = tuple(world.moves.reports(tick.move_step, driven))
