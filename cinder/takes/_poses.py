"""The player's pose at each tick of a replay, kept so that it can be drawn as a ghost."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._maths import Float32s
from cinder.sim import Simulation, SkinnedModel
from cinder.sim._internal import drawn_model, latest_frame, model_transform
from cinder.takes._replayer import Observer


class Pose(Struct, frozen=True, array_like=True):
    """The player as it is drawn. Its arrays are bytes, to go between processes as they are."""

    model: str
    clips: tuple[str, ...]
    transform: bytes
    palette: bytes
    morphs: bytes


def keeping_poses(poses: list[Pose], sim: Simulation) -> Observer:
    """Adds the present pose to the list, and returns what adds each later tick's."""
    poses.append(_pose(sim))
    return lambda _: poses.append(_pose(sim))


def posed_between(sim: Simulation, before: Pose, now: Pose, share: float) -> SkinnedModel:
    """Returns the simulation's copy of the model, in a pose that share of the way from one to the other."""

    def blended(old: bytes, new: bytes) -> Float32s:
        start, end = np.frombuffer(old, np.float32), np.frombuffer(new, np.float32)
        return start + (end - start) * np.float32(share) if start.shape == end.shape else end

    before = before if before.model == now.model else now
    model, outfit = drawn_model(sim, replace(sim.project.document.player, model=now.model, clips=now.clips))
    return SkinnedModel(
        model,
        blended(before.transform, now.transform).reshape(4, 4).astype(float),
        blended(before.palette, now.palette).reshape(-1, 3, 4),
        blended(before.morphs, now.morphs),
        outfit,
    )


def _pose(sim: Simulation) -> Pose:
    frame = latest_frame(sim).characters
    player = frame.groups[0].settings
    transform = model_transform(player, frame.places[0, :3], frame.places[0, 3]).astype(np.float32)
    return Pose(player.model, player.clips, *(each.tobytes() for each in (transform, *frame.player_pose())))
