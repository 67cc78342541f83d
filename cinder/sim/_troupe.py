"""Characters that are driven by actions: the player alone, or all the placed ones at once.

Actions drive a controller, the controller drives an animator, and root motion drives the controller back.
The rules are in `native/sim`; each step here carries every character's records between it and the subsystems.
"""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from cinder._maths import ZERO, Float32s, Floats, Vec3
from cinder._native import sim as native
from cinder.anim import AnimationSystem, Animator
from cinder.anim._internal import native_system
from cinder.physics import CharacterController, PhysicsWorld
from cinder.physics._internal import native_world
from cinder.project import Player
from cinder.sim._clock import TICK
from cinder.sim._player import Actions

AT_REST = native.gait_at_rest()
"""One character's gait: all that it remembers from tick to tick. A troupe's gaits are such bytes, joined."""
_SIGNALS = native.Signal.__members__


class Actor(Struct, frozen=True):
    controller: CharacterController
    animator: Animator
    role: Player
    home: Vec3
    behaviour: str = "mirror"
    patrol_end: Vec3 = ZERO


class Troupe:
    """It holds no state, and is made again when one of its actors changes."""

    def __init__(self, world: PhysicsWorld, animation: AnimationSystem, actors: Sequence[Actor]) -> None:
        self.actors = actors
        self._world, self._animation = native_world(world), native_system(animation)
        self._controllers = np.array([actor.controller.id for actor in actors], np.uint64)
        self._animators = np.array([actor.animator.id for actor in actors], np.uint64)
        self._native = native.Troupe(TICK, [_describe(actor) for actor in actors])

    def fallen(self) -> list[Actor]:
        """Those that are so far below their homes that they should be put back."""
        return [self.actors[row] for row in self._native.fallen(self._states())]

    def decide(self, gaits: bytes, wishes: Actions, leader: Vec3 = ZERO) -> tuple[bytes, bytes]:
        """Their actions in this tick, and their gaits."""
        buttons = (wishes.jump, wishes.sprint, wishes.walk, wishes.crouch, wishes.strafe)
        held = map(bool, (*buttons, wishes.dodge, wishes.wave, wishes.limp))
        own = native.Actions(wishes.move_x, wishes.move_y, wishes.heading, *held)
        return self._native.decide(self._states(), gaits, own, leader)

    def steer(self, gaits: bytes, actions: bytes) -> None:
        """Before the physics' step."""
        self._world.steer_characters(self._controllers, self._native.steer(self._states(), gaits, actions))

    def animate(self, gaits: bytes, actions: bytes, *, still: bool = False, crouched: bool = False) -> bytes:
        """Before the animators' update. If `still`, they are told that they stand, or crouch, at rest."""
        states = native.as_if_still(self._states(), crouched) if still else self._states()
        assignments, gaits = self._native.animate(states, gaits, actions)
        self._animation.set_parameters(assignments)
        return gaits

    def take_root_motion(self, gaits: bytes, actions: bytes) -> bytes:
        """After the animators' update."""
        roots = self._animation.root_statuses(self._animators)
        return self._native.take_root_motion(self._states(), gaits, actions, roots)

    def plant_feet(self, underfoot: int, *, aloft: bool = False) -> None:
        """After the animators' update, on the layers of the mask `underfoot`."""
        stances, depths = self._native.stances(self._states(), aloft)
        probes, rows = self._animation.probes(self._animators, stances)
        hits = self._world.cast_down(probes, depths[rows], self._controllers[rows], underfoot)
        self._animation.plant_feet(self._animators, stances, hits.points, hits.normals)

    def places(self) -> Floats:
        """A row each: x, y, z and the heading."""
        return native.places(self._states())

    def poses(self) -> tuple[Float32s, Float32s]:
        """A row each of palettes, and of morph weights. They must share a rig."""
        (palettes, morphs), count = self._animation.poses(self._animators), len(self.actors)
        joints, targets = len(palettes) // count // 12, len(morphs) // count
        return palettes.reshape(count, joints, 3, 4), morphs.reshape(count, targets)

    def _states(self) -> bytes:
        return self._world.character_states(self._controllers)


def split_gaits(gaits: bytes) -> list[bytes]:
    return [gaits[at : at + len(AT_REST)] for at in range(0, len(gaits), len(AT_REST))]


def _describe(actor: Actor) -> native.Role:
    role, settings = actor.role, actor.role.character
    return native.Role(
        animator=actor.animator.id,
        wires=[
            native.Wire(_SIGNALS[parameter.name], index, parameter.kind == "trigger")
            for index, parameter in enumerate(actor.animator.graph.parameters)
            if parameter.name in _SIGNALS
        ],
        behaviour=native.Behaviour[actor.behaviour],
        home=actor.home,
        patrol_end=actor.patrol_end,
        walk_speed=settings.walk_speed,
        run_speed=settings.run_speed,
        sprint_speed=settings.sprint_speed,
        crouch_speed=settings.crouch_speed,
        height=settings.height,
        step_height=settings.step_height,
        offset=role.offset,
        scale=role.scale,
        facing=math.radians(role.facing_degrees),
    )
