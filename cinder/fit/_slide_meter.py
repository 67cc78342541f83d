"""Measures foot slide in one state of the player's graph, at chosen values of its parameters."""

import math
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._maths import scalar
from cinder._owner import Closing
from cinder.anim import State
from cinder.fit._gait import run_steadily, treadmill
from cinder.project import Project
from cinder.sim import Reset, Simulation

_SECONDS, _FASTEST = 3.0, 100.0


class SlideMeter(Closing):
    """Runs the player on flat ground in one state of its graph, and measures how far its feet slide.

    It keeps the player's model loaded between calls, so close it when you are done.
    """

    def __init__(self) -> None:
        self._sim: Simulation | None = None

    def measure(
        self, project: Project, state: str, samples: Iterable[Mapping[str, float]]
    ) -> list[float | None]:
        """Returns the slide, in metres per plant, for each sample of parameter values in a base layer state.

        The player goes as the sample's `speed`, `wanted_speed`, `right_speed` and `forward_speed` say, or
        else at the mean ground speed of the state's clips. The slide is None where no foot was planted.
        """
        if not isinstance(project, Project):
            raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
        states = {each.id: each for each in project.document.player.animator.states}
        if state not in states:
            raise BadValueError(
                f"there is no state {quoted(state)} in the base layer. {suggest(state, states)}"
            )
        return [self._slide(project, states[state], sample) for sample in samples]

    def close(self) -> None:
        """Frees the meter's simulation. It may be called again."""
        if self._sim:
            self._sim.close()
            self._sim = None

    def _slide(self, project: Project, state: State, sample: Mapping[str, float]) -> float | None:
        values = {name: scalar(value, name) for name, value in sample.items()}
        right, forward = _velocity(state, values)
        speed = math.hypot(right, forward)
        if not 0.01 <= speed <= _FASTEST:
            return None
        document = treadmill(project.document, speed, _SECONDS, sideways=bool(right))
        graph = replace(document.player.animator, states=(state,), transitions=(), layers=())
        character = replace(document.player.character, walk_speed=speed)
        player = replace(document.player, animator=graph, character=character, moves=())
        sim = self._started(replace(project, document=replace(document, player=player, rules={})))
        for name, value in values.items():
            sim.animator.set(name, value)
        actions = {"move_x": right / speed, "move_y": forward / speed, "heading": math.pi}
        actions["strafe"] = bool(right) or forward < 0
        return run_steadily(sim, _SECONDS, poses=False, actions=actions).slide().metres_per_plant

    def _started(self, project: Project) -> Simulation:
        if self._sim is None:
            self._sim = Simulation(project, workers=0)
        else:
            self._sim.reload(project)
        self._sim.submit(Reset())
        self._sim.apply()
        return self._sim


def _velocity(state: State, values: Mapping[str, float]) -> tuple[float, float]:
    """The speeds to the right and straight ahead, in m/s, at which the game would set these parameters."""
    right, forward = values.get("right_speed", 0.0), values.get("forward_speed")
    names = (name for name in ("speed", "wanted_speed", state.match_ground_speed) if name in values)
    if forward is not None:
        return right, forward
    if name := next(names, None):
        return right, math.sqrt(max(max(values[name], 0) ** 2 - right**2, 0))
    speeds = [leaf.ground_speed for leaf in state.leaves() if leaf.ground_speed]
    return right, 0.0 if "right_speed" in values or not speeds else sum(speeds) / len(speeds)
