"""A second animator that plays the graph with pinned parameters, apart from the game."""

from cinder.anim import AnimationSystem, Animator, AnimatorGraph


class GraphPreview:
    """An animator that starts as a copy of the player's, and follows its parameters but for the pinned."""

    def __init__(self, game: Animator) -> None:
        self.pins: dict[str, float] = {}
        self.paused = False
        self._system = AnimationSystem(workers=0)
        self.animator = self._system.add(game.rig, game.graph, name="the graph's preview")
        for stack in game.status.layers:
            self.animator.play(stack[-1].state, phase=stack[-1].phase)
        self._graph = game.graph

    def advance(self, game: Animator, graph: AnimatorGraph, dt: float) -> None:
        """Plays `graph` for `dt` seconds. It may be newer than the game's, which takes no edits in a loop."""
        if graph != self._graph or game.rig is not self.animator.rig:
            self.animator.use(game.rig, graph)
            self._graph = graph
        live = game.status.parameters
        self.pins = {each.name: self.pins[each.name] for each in graph.parameters if each.name in self.pins}
        for parameter in graph.parameters:
            if parameter.kind != "trigger":
                value = self.pins.get(parameter.name, live.get(parameter.name, parameter.default))
                self.animator.set(parameter.name, value)
        if not self.paused:
            self._system.update(min(dt, 1))

    def close(self) -> None:
        """Frees the animator."""
        self._system.remove(self.animator)
        self._system.close()
