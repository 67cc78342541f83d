"""Notes the player's final pose at each tick, to measure its feet or to write it out."""

import numpy as np

from cinder._errors import BadValueError
from cinder._files import PathLike
from cinder._maths import Floats
from cinder.models import Model
from cinder.models._internal import Motion
from cinder.sim._characters._attachments import hidden_nodes
from cinder.sim._clock import TICK
from cinder.sim._simulation import Simulation, open_world
from cinder.sim._view._outfit import without
from cinder.sim._view._slide import FootSlide, largest_snap, measure_slide


class MotionLog:
    """A record of the player's motion, for measuring foot slide or saving it as a clip.

    Call `note` once a tick. Without `poses` it keeps only the feet, which costs little. The poses of a
    long run wait in a temporary file.
    """

    def __init__(self, *, poses: bool = True) -> None:
        self._keeps_poses = poses
        self._model: Model | None = None
        self._hidden: tuple[str | int, ...] = ()
        self._motion: Motion | None = None
        self._feet: list[Floats] = []
        self._ankles: list[Floats] = []

    def note(self, sim: Simulation) -> None:
        """Adds the player's present pose. If its model has changed, the log starts again."""
        drawn, feet = open_world(sim).frames.latest.characters.groups[0], sim.foot_joints
        if drawn.model is not self._model:
            self._model, self._feet = drawn.model, []
            self._motion = Motion(drawn.model.rig.skeleton, TICK) if self._keeps_poses else None
        if len(feet):
            if not self._feet or len(feet) != len(self._feet[0]):
                self._feet, self._ankles = [], []
            self._ankles.append(sim.ankles)
            self._feet.append(feet)
        if self._motion:
            self._motion.add(*sim.player_pose())
            self._hidden = drawn.settings.hidden

    def slide(self) -> FootSlide:
        """Measures how far the feet slid while planted, over all the ticks that were noted."""
        return measure_slide(self._feet) if self._feet else FootSlide(None, ())

    def snap(self) -> float | None:
        """The largest `measure_snap` of any ankle, in metres. None if the player was never on its feet."""
        return largest_snap(np.array(self._ankles)) if self._feet else None

    def save(self, path: PathLike, name: str = "Motion") -> None:
        """Writes a GLB of the player's model, with these ticks, travel and all, as its one clip.

        Its hidden meshes are left out, and so are its attachments.
        """
        if not (self._model and self._motion):
            raise BadValueError("there are no poses to save; make the log with poses=True, and call note()")
        self._motion.save(path, without(self._model, hidden_nodes(self._model, self._hidden)[0]), name)
