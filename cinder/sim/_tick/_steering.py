"""Turns actions, and the moves that they start, into what each character's controller is asked to do."""

from cinder.physics._internal import state_at
from cinder.sim._actions import Actions
from cinder.sim._tick._context import Tick
from cinder.sim._world import World


def steer_characters(world: World, tick: Tick) -> None:
    characters, limp, batch = world.characters, world.limp, world.characters.batch
    tick.batch, states = batch, batch.states()
    leader = state_at(states, 0).position
    for character in batch.fallen(states):
        if character is batch.characters[0]:
            limp.release()
        characters.send_home(character)
        states = batch.states()
    # A limp player can only get up.
    own = Actions.of({"limp": tick.actions["limp"]}) if limp.is_in_charge else tick.actions
    characters.rows, steerings = batch.choose_steering(characters.rows, states, own, tick.actions, leader)
    requested = world.moves.requested()
    steerings, tick.move_step = world.moves.run(characters.rows, steerings, limp.ragdolled())
    if tick.move_step:
        driven = (None, *(id for id, _ in tick.actions.others), *requested)
        tick.moves = tuple(world.moves.reports(tick.move_step, driven))
    batch.steer(steerings)
    if limp.is_in_charge:
        limp.steer()
    for controller, velocity, more in tick.steering or ():
        controller.move(velocity, **more)
    tick.steering = None
