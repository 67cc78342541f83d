"""The player going limp, and getting up again."""

import itertools
import math
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import CinderError
from cinder._maths import Floats, compose, nlerp, square, vec3
from cinder._native import sim as native
from cinder.anim import RigPose, Skeleton
from cinder.anim._internal import decompose, local_poses, model_space
from cinder.physics import BodyGroup, Distance, LayerConfig, PhysicsWorld
from cinder.physics._internal import character_layer, replace_layers
from cinder.project import Document
from cinder.sim._characters._characters import Characters
from cinder.sim._characters._placement import model_transform
from cinder.sim._characters._ragdoll_design import RagdollRig, design_ragdoll
from cinder.sim._clock import TICK
from cinder.sim._models import ModelStore
from cinder.sim._state import DocumentChange, Plan, StatePart

_LAYER = "the limp player"
_SHORTEST, _LONGEST, _RISING = 1.5, 5.0, 0.8  # seconds
_SETTLED, _FASTEST, _FASTEST_SPIN = 0.3, 50.0, 30.0
_FOLLOW_TIME, _LOST = 0.12, 2.5


class LimpState(Struct, frozen=True):
    """How far the player has got with falling down and getting up."""

    phase: Literal["falling", "limp", "rising"]
    ticks: int
    bones: bytes
    """The bones' 4x4s. While limp, each is relative to the body that carries it; otherwise, to the world."""
    ragdoll: int = 0
    layers: LayerConfig | None = None
    """The world's layers before the ragdoll's own was added."""

    @property
    def matrices(self) -> Floats:
        return np.frombuffer(self.bones).reshape(-1, 4, 4)


class Limp(StatePart[LimpState | None]):
    """The player's ragdoll, which takes over from its animator. `state` is None while it is upright."""

    name = "player's ragdoll"

    def __init__(self, physics: PhysicsWorld, models: ModelStore, characters: Characters) -> None:
        self._physics, self._models, self._characters = physics, models, characters
        self.state: LimpState | None = None

    @property
    def is_in_charge(self) -> bool:
        """Whether the ragdoll moves the player. Until it has its velocities, the player moves as ever."""
        return self.state is not None and self.state.phase != "falling"

    def has_body(self, id: int) -> bool:
        return bool(self.state and self.state.ragdoll and any(body.id == id for body in self._bodies()))

    def ragdolled(self) -> list[native.Ragdolled]:
        """The player's row if it is limp. It is told to crouch, so that it has a pose to get up through."""
        if not (self.state and self.is_in_charge):
            return []
        return [native.Ragdolled(0, self.state.phase == "limp" or self.state.ticks * TICK < 0.65 * _RISING)]

    def steer(self) -> None:
        """Has the capsule follow the hips, so the camera follows and there is always room to stand up."""
        player = self._characters.player
        if self.state and self.state.phase == "rising":
            player.move((0, 0, 0), facing=player.heading)
            return
        hips = self._bodies()[0]
        away = np.subtract(hips.position, player.position)
        if math.hypot(*away) > _LOST * max(self._characters.settings.character.height / 2, 1):
            player.teleport(hips.position)
            away[:] = 0
        # It gets up toward its head if it lies on its face, and toward its feet if on its back.
        axes = (compose((0, 0, 0), hips.rotation) @ compose((0, 0, 0), self._rig().parts[0].rotation).T)[:3]
        x, _, z = axes[:, 2] - axes[:, 1] * axes[1, 2]
        wanted = np.clip(away * (1, 0, 1) / _FOLLOW_TIME, -_FASTEST, _FASTEST)
        player.move(
            wanted, facing=math.atan2(-x, -z) if math.hypot(x, z) > 0.3 else player.heading, exact=True
        )

    def update(self, *, pressed: bool, held: bool) -> None:
        """Runs after the animator's update. Going limp takes two ticks, as two poses give the velocities."""
        state = self.state
        if state is None:
            if pressed and len(self._physics.layers.layers) < 32 and self._skeleton.parents:
                self.state = LimpState("falling", 0, self._bones_in_world().tobytes())
        elif state.phase == "falling":
            try:
                self._collapse(state.matrices)
            except (
                CinderError,
                np.linalg.LinAlgError,
            ):  # its size or its pose is beyond what a body can have
                self.release()
        elif state.phase == "rising":
            self.state = replace(state, ticks=state.ticks + 1) if (state.ticks + 1) * TICK < _RISING else None
        else:
            seconds, fastest = state.ticks * TICK, np.abs(self._bodies().velocities()[0]).max()
            is_done = seconds > _SHORTEST and (fastest < _SETTLED or seconds > _LONGEST) and not held
            if pressed or (is_done and self._characters.player.grounded):
                bones = self._bones_in_world()
                self.release()
                self.state = LimpState("rising", 0, bones.tobytes())
            else:
                self.state = replace(state, ticks=state.ticks + 1)

    def final_pose(self) -> RigPose:
        """The player's pose as it is drawn: the animator's, the ragdoll's, or one between."""
        state, pose, skeleton = self.state, self._characters.animator.pose(), self._skeleton
        if state is None or state.phase == "falling":
            return pose
        bones = state.matrices
        if state.phase == "limp":
            bones = compose(*self._bodies().poses())[self._rig().carriers] @ bones
        bones = np.linalg.inv(self._characters.player_transform()) @ bones
        if state.phase == "rising":
            bones = _risen(skeleton, self._rig(), bones, square(pose.bones), state.ticks * TICK / _RISING)
        palettes = [skin.to_mesh @ bones[list(skin.bones)] @ skin.inverse_binds for skin in skeleton.skins]
        palette = np.concatenate([np.empty((0, 4, 4)), *palettes])
        return RigPose(bones[:, :3].astype(np.float32), palette[:, :3].astype(np.float32), pose.morphs)

    def save(self) -> LimpState | None:
        return self.state

    def restore(self, saved: LimpState | None) -> None:
        self.state = saved

    def hashed(self) -> object:
        return (self.state.phase, self.state.ticks, self.state.bones) if self.state else ()

    def reset(self, document: Document) -> None:
        self.release()

    def plan(self, change: DocumentChange) -> Plan | None:
        """The player stands up at once if the ragdoll would no longer be its own, in this world."""
        if not (self.state and change.old):
            return None
        has_same_rig = self._models.character(change.new.player).rig is self._characters.animator.rig
        return None if has_same_rig and _basis(change.old) == _basis(change.new) else Plan(self.release)

    def release(self) -> None:
        if self.state and self.state.ragdoll:
            self._physics.remove(self._physics.lookup(self.state.ragdoll))
        if self.state and self.state.layers:
            replace_layers(self._physics, self.state.layers)
        self.state = None

    @property
    def _skeleton(self) -> Skeleton:
        return self._characters.animator.rig.skeleton

    def _bodies(self) -> BodyGroup:
        assert self.state
        bodies: BodyGroup = self._physics.lookup(self.state.ragdoll).bodies
        return bodies

    def _bones_in_world(self) -> Floats:
        return self._characters.player_transform() @ square(self.final_pose().bones)

    def _rig(self) -> RagdollRig:
        player = self._characters.settings
        return design_ragdoll(
            self._characters.model,
            player.animator.planting.legs,
            player.fit.hips if player.fit else None,
            model_transform(player, np.zeros(3), -math.pi).tobytes(),
            max(player.character.mass, 10.0),
        )

    def _collapse(self, before: Floats) -> None:
        physics, rig, now = self._physics, self._rig(), self._bones_in_world()
        # Each step is noted as it is made, so that `release` can undo it if a later one fails.
        self.state = LimpState("limp", 0, b"", layers=physics.layers)
        physics.layers = _with_own_layer(physics.layers)
        # Joints take their limits from the pose in which they are made.
        ragdoll = physics.add_ragdoll(rig.parts, layer=_LAYER, name="the limp player")
        self.state, bodies = replace(self.state, ragdoll=ragdoll.id), ragdoll.bodies
        for shin, thigh, hinge in rig.knees:
            physics.add_joint(hinge, bodies[shin], bodies[thigh], name="the limp player's knee")
        at_rest = compose(*bodies.poses())

        old, new = (decompose(bones[rig.bones] @ rig.on_bones) for bones in (before, now))
        placed = compose(new[:, :3], new[:, 3:7])
        turns = (placed @ np.linalg.inv(compose(old[:, :3], old[:, 3:7])))[:, :3, :3]
        spins = (turns[:, (2, 0, 1), (1, 2, 0)] - turns[:, (1, 2, 0), (2, 0, 1)]) / (2 * TICK)
        for body, last, row, spin in zip(bodies, old, new, spins, strict=True):
            body.teleport(row[:3], row[3:7])
            body.velocity = vec3(
                np.clip((row[:3] - last[:3]) / TICK, -_FASTEST, _FASTEST), "a limb's velocity"
            )
            body.angular_velocity = vec3(np.clip(spin, -_FASTEST_SPIN, _FASTEST_SPIN), "a limb's spin")
        _let_overlap(physics, rig, bodies, (at_rest, placed))
        on_bodies = np.linalg.inv(compose(*bodies.poses()))[rig.carriers] @ now
        self.state = replace(self.state, bones=on_bodies.tobytes())


def _basis(document: Document) -> tuple[object, ...]:
    """All that a ragdoll depends on, besides the model."""
    player = document.player
    legs = player.animator.planting.legs
    return document.physics, player.scale, player.facing_degrees, player.offset, player.fit, legs


def _risen(skeleton: Skeleton, rig: RagdollRig, lying: Floats, standing: Floats, share: float) -> Floats:
    """A pose part way up. Each joint turns, the hips go straight up, and nothing sinks into the floor."""
    share = share * share * (3 - 2 * share)
    start, end = local_poses(skeleton, np.array([lying, standing]))
    between = start + (end - start) * share
    between[:, 3:7] = nlerp(start[:, 3:7], end[:, 3:7], share)
    bones = model_space(skeleton.parents, between)
    first, last, now = (each[rig.bones, :3, 3] for each in (lying, standing, bones))
    shift = first[0] + (last[0] - first[0]) * share - now[0]
    floor = first[:, 1].min() + (last[:, 1].min() - first[:, 1].min()) * share
    shift[1] = floor - now[:, 1].min()
    bones[:, :3, 3] += shift
    return bones


def _with_own_layer(config: LayerConfig) -> LayerConfig:
    """Adds a layer that meets itself and all that a character does, but no character, nor its capsule."""
    own = config.layers[character_layer(config)]
    met = {layer for pair in config.pairs if own in pair for layer in pair} - {own}
    layers = (*config.layers, _LAYER)
    pairs = tuple((layer, _LAYER) for layer in layers if layer in met or layer == _LAYER)
    return LayerConfig(layers, config.pairs + pairs)


def _let_overlap(world: PhysicsWorld, rig: RagdollRig, bodies: BodyGroup, poses: tuple[Floats, ...]) -> None:
    """Parts that begin inside each other would burst apart. A rope of any length keeps two from colliding."""
    radii, heights = np.array([(part.shape.radius, part.shape.height) for part in rig.parts]).T  # type: ignore[union-attr]
    along = np.multiply.outer(heights / 2 - radii, np.linspace(-1, 1, 7))
    cores = np.array([pose[:, None, :3, 3] + pose[:, None, :3, 1] * along[..., None] for pose in poses])
    gaps = np.linalg.norm(cores[:, :, None, :, None] - cores[:, None, :, None, :], axis=-1).min(
        axis=(0, 3, 4)
    )
    for a, b in itertools.combinations(range(len(radii)), 2):
        if gaps[a, b] < radii[a] + radii[b] and rig.parts[b].parent != rig.parts[a].name:
            world.add_joint(
                Distance(limits=(0, 10_000)), bodies[a], bodies[b], name="the limp player's slack"
            )
