"""The player going limp, and getting up again."""

import itertools
import math
from typing import TYPE_CHECKING, Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import CinderError
from cinder._maths import Floats, compose, nlerp, vec3
from cinder.anim import RigPose
from cinder.anim._internal import decompose, local_poses, model_space, square
from cinder.physics import BodyGroup, Distance, LayerConfig, PhysicsWorld
from cinder.physics._internal import character_layer, drop_unused_layers
from cinder.project import Document
from cinder.sim._clock import TICK
from cinder.sim._placement import model_transform
from cinder.sim._ragdoll_design import RagdollRig, design_ragdoll

if TYPE_CHECKING:
    from cinder.sim._scene import Scene

_LAYER = "the limp player"
_SHORTEST, _LONGEST, _RISING = 1.5, 5.0, 0.8  # seconds
_SETTLED, _FASTEST, _FASTEST_SPIN = 0.3, 50.0, 30.0
_FOLLOW_TIME, _LOST = 0.12, 2.5


class Limp(Struct, frozen=True):
    stage: Literal["falling", "limp", "rising"]
    ticks: int
    bones: bytes
    """4x4s. While limp, each bone is on the body that carries it; before and after, it is in the world."""
    ragdoll: int = 0
    """A handle, so no part of the state's hash."""


def steer(scene: "Scene", limp: Limp) -> None:
    """The capsule goes along with the hips, so the camera follows and there is always room to stand up."""
    player = scene.player
    if limp.stage == "rising":
        player.move((0, 0, 0), facing=player.heading)
        return
    rig = _rig(scene)
    hips = _bodies(scene, limp)[0]
    away = np.subtract(hips.position, player.position)
    if math.hypot(*away) > _LOST * max(scene.document.player.character.height / 2, 1):
        player.teleport(hips.position)
        away[:] = 0
    # It gets up toward its head if it lies on its face, and toward its feet if on its back.
    axes = (compose((0, 0, 0), hips.rotation) @ compose((0, 0, 0), rig.parts[0].rotation).T)[:3]
    x, _, z = axes[:, 2] - axes[:, 1] * axes[1, 2]
    wanted = np.clip(away * (1, 0, 1) / _FOLLOW_TIME, -_FASTEST, _FASTEST)
    player.move(wanted, facing=math.atan2(-x, -z) if math.hypot(x, z) > 0.3 else player.heading, exact=True)


def in_charge(scene: "Scene") -> Limp | None:
    """Until the ragdoll has its velocities, the player still moves as ever."""
    return scene.limp if scene.limp and scene.limp.stage != "falling" else None


def is_low(limp: Limp) -> bool:
    """Whether the animator is told to crouch, so that it has a pose ready to get up through."""
    return limp.stage == "limp" or limp.ticks * TICK < 0.65 * _RISING


def advance(scene: "Scene", pressed: bool, held: bool) -> None:
    """After the animator's update. It takes two ticks to go limp, since two poses give the velocities."""
    limp = scene.limp
    if limp is None:
        has_room = len(scene.physics.layers.layers) < 32 and scene.animator.rig.skeleton.parents
        if pressed and has_room:
            scene.limp = Limp("falling", 0, _in_world(scene).tobytes())
    elif limp.stage == "falling":
        try:
            _collapse(scene, _matrices(limp))
        except (CinderError, np.linalg.LinAlgError):  # its size or its pose is beyond what a body can have
            end(scene)
    elif limp.stage == "rising":
        scene.limp = replace(limp, ticks=limp.ticks + 1) if (limp.ticks + 1) * TICK < _RISING else None
    else:
        seconds, fastest = limp.ticks * TICK, np.abs(_bodies(scene, limp).velocities()[0]).max()
        is_done = seconds > _SHORTEST and (fastest < _SETTLED or seconds > _LONGEST) and not held
        if pressed or (is_done and scene.player.grounded):
            bones = _in_world(scene)
            end(scene)
            scene.limp = Limp("rising", 0, bones.tobytes())
        else:
            scene.limp = replace(limp, ticks=limp.ticks + 1)


def survives(scene: "Scene", new: Document) -> bool:
    """Whether the ragdoll is still this player's, in this world, after an edit."""

    def basis(document: Document) -> tuple[object, ...]:
        role = document.player
        return (
            document.physics,
            role.scale,
            role.facing_degrees,
            role.offset,
            role.fit,
            role.animator.planting.legs,
        )

    return basis(new) == basis(scene.document) and scene.models.character(new).rig is scene.animator.rig


def end(scene: "Scene") -> None:
    """At once."""
    if limp := scene.limp:
        world = scene.physics
        if limp.ragdoll:
            world.remove(world.lookup(limp.ragdoll))
        drop_unused_layers(world, scene.document.physics.collision)  # without the ragdoll's own
    scene.limp = None


def final_pose(scene: "Scene") -> RigPose:
    """The animator's, or the ragdoll's, or one between."""
    limp, pose, skeleton = scene.limp, scene.animator.pose(), scene.animator.rig.skeleton
    if limp is None or limp.stage == "falling":
        return pose
    bones = _matrices(limp)
    if limp.stage == "limp":
        bones = compose(*_bodies(scene, limp).poses())[_rig(scene).carriers] @ bones
    bones = np.linalg.inv(scene.player_transform()) @ bones
    if limp.stage == "rising":
        bones = _risen(scene, bones, square(pose.bones), limp.ticks * TICK / _RISING)
    palettes = [skin.to_mesh @ bones[list(skin.bones)] @ skin.inverse_binds for skin in skeleton.skins]
    palette = np.concatenate([np.empty((0, 4, 4)), *palettes])
    return RigPose(bones[:, :3].astype(np.float32), palette[:, :3].astype(np.float32), pose.morphs)


def _risen(scene: "Scene", lying: Floats, standing: Floats, share: float) -> Floats:
    """Each joint turns toward standing, while the hips go straight up and nothing sinks into the floor."""
    skeleton, rig = scene.animator.rig.skeleton, _rig(scene)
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


def _matrices(limp: Limp) -> Floats:
    return np.frombuffer(limp.bones).reshape(-1, 4, 4)


def _bodies(scene: "Scene", limp: Limp) -> BodyGroup:
    bodies: BodyGroup = scene.physics.lookup(limp.ragdoll).bodies
    return bodies


def _in_world(scene: "Scene") -> Floats:
    return scene.player_transform() @ square(final_pose(scene).bones)


def _rig(scene: "Scene") -> RagdollRig:
    role = scene.document.player
    return design_ragdoll(
        scene.models.character(scene.document),
        role.animator.planting.legs,
        role.fit.hips if role.fit else None,
        model_transform(role, np.zeros(3), -math.pi).tobytes(),
        max(role.character.mass, 10.0),
    )


def _collapse(scene: "Scene", before: Floats) -> None:
    world, rig, now = scene.physics, _rig(scene), _in_world(scene)
    world.layers = _with_own_layer(world.layers)
    # Joints take their limits from the pose in which they are made.
    ragdoll = world.add_ragdoll(rig.parts, layer=_LAYER, name="the limp player")
    scene.limp, bodies = Limp("limp", 0, b"", ragdoll.id), ragdoll.bodies
    for shin, thigh, hinge in rig.knees:
        world.add_joint(hinge, bodies[shin], bodies[thigh], name="the limp player's knee")
    at_rest = compose(*bodies.poses())

    old, new = (decompose(bones[rig.bones] @ rig.on_bones) for bones in (before, now))
    placed = compose(new[:, :3], new[:, 3:7])
    turns = (placed @ np.linalg.inv(compose(old[:, :3], old[:, 3:7])))[:, :3, :3]
    spins = (turns[:, (2, 0, 1), (1, 2, 0)] - turns[:, (1, 2, 0), (2, 0, 1)]) / (2 * TICK)
    for body, last, row, spin in zip(bodies, old, new, spins, strict=True):
        body.teleport(row[:3], row[3:7])
        body.velocity = vec3(np.clip((row[:3] - last[:3]) / TICK, -_FASTEST, _FASTEST), "a limb's velocity")
        body.angular_velocity = vec3(np.clip(spin, -_FASTEST_SPIN, _FASTEST_SPIN), "a limb's spin")
    _let_overlap(world, rig, bodies, (at_rest, placed))
    on_bodies = np.linalg.inv(compose(*bodies.poses()))[rig.carriers] @ now
    scene.limp = Limp("limp", 0, on_bodies.tobytes(), ragdoll.id)


def _with_own_layer(config: LayerConfig) -> LayerConfig:
    """It meets whatever a character meets, and itself, but no character: its own capsule goes along."""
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
