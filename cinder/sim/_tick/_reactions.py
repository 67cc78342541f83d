"""What moves the characters besides their clips: blows, falls, gazes and springs."""

import numpy as np

from cinder._maths import GROUND, UP, unit, vec3
from cinder.physics._internal import native_world
from cinder.sim._results import MoveHit
from cinder.sim._tick._context import Tick
from cinder.sim._world import World

_MOST_BLOWS = 8  # in a tick, the hardest first, so that a hail of bodies costs no more Python than a few


def steer_the_unsteady(world: World, tick: Tick) -> None:
    """Takes control from those that reel or are down."""
    characters, demands = world.characters, None
    if world.secondary.is_moving:
        demands = world.secondary.demands(tick.batch)
        if len(rows := np.flatnonzero(demands[:, 0] < 1)):
            native_world(world.physics).weaken_characters(tick.batch.controller_ids[rows], demands[rows, 0])
            # Its graph is told that it strafes, so that it steps the way that it is pushed.
            characters.rows = characters.rows.holding(rows, "strafe")
    if world.limp.falls:
        world.limp.steer(demands)


def finish_poses(world: World, tick: Tick) -> None:
    """Applies ragdolls, gazes and springs, and then has characters go limp and get up."""
    grab, actions = world.grab.value, tick.actions
    if grab or world.secondary.idle_batch is not tick.batch or world.limp.falls:
        world.secondary.finish_poses(tick.batch, grab.target if grab else None)
    if world.limp.falls or actions.others or "limp" in actions.names:
        _update_limp(world, tick)


def _update_limp(world: World, tick: Tick) -> None:
    """The `limp` action counts for the characters that the game drives."""
    actions, rows = tick.actions, tick.batch.rows
    held = [id for id, own in ((None, actions), *actions.others) if "limp" in own.names and id in rows]
    if held or world.limp.falls:
        tick.were_down = world.limp.table.rows
        world.limp.update([id for id in held if world.characters.rows.pressed(rows[id], "limp")], held)


def take_blows(world: World, tick: Tick) -> None:
    """Has the bodies that struck a character in this step shove it."""
    batch = tick.batch
    rows, blows = native_world(world.physics).blows(batch.controller_ids)
    if not len(rows):
        return
    for index in np.argsort(-np.linalg.norm(blows[:, :3], axis=1), kind="stable")[:_MOST_BLOWS].tolist():
        id = batch.ids[rows[index]]
        if world.characters.settings_of(id).reactions.hits and not world.limp.bodies_of(id):
            velocity = np.clip(blows[index, :3], -500, 500) * GROUND
            world.secondary.shove(id, vec3(velocity, "a blow"), vec3(blows[index, 3:], "a blow's place"))


def react_to_hit(world: World, hit: MoveHit, thing: int) -> None:
    """A move's hit has launched the capsule already. `thing` is the ID of the body or controller."""
    characters = world.characters
    if (
        hit.target not in characters.batch.rows
        or (victim := characters.controller_of(hit.target)).id != thing
    ):
        return
    volume = next(move.hit for move in characters.settings_of(hit.attacker).moves if move.id == hit.move)
    if volume and characters.settings_of(hit.target).reactions.hits:
        away = unit(np.subtract(victim.position, characters.controller_of(hit.attacker).position) * GROUND)
        velocity = vec3(away * volume.push + UP * volume.lift, "a hit")
        world.secondary.shove(hit.target, velocity, hit.point, pushes=False)
