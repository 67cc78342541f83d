"""Notes the player's final pose at each tick, to measure its feet or to write it out."""

import numpy as np

from cinder._errors import BadValueError
from cinder._files import PathLike
from cinder._maths import Floats
from cinder.anim import RigPose
from cinder.models import Model
from cinder.models._internal import save_motion
from cinder.sim._characters._attachments import hidden_nodes
from cinder.sim._clock import TICK
from cinder.sim._simulation import Simulation, open_world
from cinder.sim._view._outfit import without
from cinder.sim._view._slide import FootSlide, measure_slide


class MotionLog:
    """A record of the player's motion, for measuring foot slide or saving it as a clip.

    Call `note` once a tick. Without `poses` it keeps only the feet, which costs little.
    """

    def __init__(self, *, poses: bool = True) -> None:
        self._keeps_poses = poses
        self._model: Model | None = None
        self._hidden: tuple[str | int, ...] = ()
        self._poses: list[tuple[Floats, RigPose]] = []
        self._feet: list[Floats] = []

    def note(self, sim: Simulation) -> None:
        """Adds the player's present pose. If its model has changed, the log starts again."""
        frame, feet = open_world(sim).frames.latest.characters, sim.foot_joints
        if frame.model is not self._model:
            self._model, self._poses, self._feet = frame.model, [], []
        if len(feet):
            self._feet.append(feet)
        if self._keeps_poses:
            self._poses.append(sim.player_pose())
            self._hidden = frame.settings.hidden

    def slide(self) -> FootSlide:
        """Measures how far the feet slid while planted, over all the ticks that were noted."""
        return measure_slide(self._feet) if self._feet else FootSlide(None, ())

    def save(self, path: PathLike, name: str = "Motion") -> None:
        """Writes a GLB of the player's model, with these ticks, travel and all, as its one clip.

        Its hidden meshes are left out, and so are its attachments.
        """
        if not (self._model and self._poses):
            raise BadValueError("there are no poses to save; make the log with poses=True, and call note()")
        save_motion(
            path,
            without(self._model, hidden_nodes(self._model, self._hidden)[0]),
            name,
            np.arange(len(self._poses)) * TICK,
            np.array([transform for transform, _ in self._poses]),
            np.array([pose.bones for _, pose in self._poses]),
            np.array([pose.morphs for _, pose in self._poses]),
        )
