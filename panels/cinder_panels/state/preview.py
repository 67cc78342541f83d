"""What the Preview panel shows. It plays apart from the game, and changes neither that nor the project."""

import contextlib
from dataclasses import dataclass

from msgspec.structs import replace

from cinder import CinderError, Simulation
from cinder.anim import AnimationSystem, Animator, AnimatorGraph, Blend1D, Blend2D, Layer, Leaf, RigPose
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.transition_loop import TransitionLoop, without_transitions

_REST_AT_THE_END = 0.4  # seconds for which a state that plays once shows its last pose


@dataclass
class Shown:
    """What panels ask to see for as long as they keep asking, such as the clip under the pointer."""

    clip: str | None = None
    transition: tuple[int, int] | None = None
    """The indices of a layer, and of one of its transitions."""
    mask: Layer | None = None
    """The layer whose mask is painted on the model."""
    bone: int | None = None
    """The index of a bone to point out."""


class Preview:
    """A second animator for the player's graph, and the clip, transition or mask that is on show.

    `pin` and `play` start the animator, which runs until `stop`. To show anything else, set a field of
    `wanted` in each frame. A clip is shown before a transition, and that before the animator or the game.
    """

    def __init__(self, doc: OpenDocument, sim: Simulation) -> None:
        self.pins: dict[str, float] = {}
        """The parameters that are held at a value. The others follow the game's."""
        self.paused = False
        self.speed = 1.0
        self.sounds: list[str] = []
        """The sound materials that its events have asked for, until they are played."""
        self.wanted = Shown()
        """What is to be shown in the next frame."""
        self.shown = Shown()
        self.loop: TransitionLoop | None = None
        """The transition that is on show, if it can be played."""
        self.clip_time = 0.0
        self.is_seen = False
        """Whether the Preview panel is on screen."""
        self._doc, self._sim = doc, sim
        self._system = AnimationSystem(workers=0)
        self._animator: Animator | None = None
        self._held_layer: int | None = None
        self._made_from: tuple[object, ...] = ()
        self._rested = 0.0

    @property
    def is_running(self) -> bool:
        """Whether the preview's own animator is playing, rather than the game's being watched."""
        return self._animator is not None

    @property
    def is_playing(self) -> bool:
        """Whether something moves by itself, so that a paused editor must go on drawing."""
        return self.shown.clip is not None or ((self.is_running or self.loop is not None) and not self.paused)

    @property
    def animator(self) -> Animator:
        """The preview's animator if it is running, or else the player's."""
        return self._animator or self._sim.animator

    @property
    def held_layer(self) -> int | None:
        """The index of the layer whose state plays over and over, or None while transitions are taken."""
        return self._held_layer

    def start(self) -> Animator:
        """Starts the preview's animator as a copy of the player's, unless it is running, and returns it."""
        if self._animator is None:
            game = self._sim.animator
            self._animator = self._system.add(game.rig, game.graph, name="the preview")
            for stack in game.status.layers:
                self._animator.play(stack[-1].state, phase=stack[-1].phase)
            self._made_from = ()
        return self._animator

    def pin(self, parameter: str, value: float) -> None:
        """Holds a parameter at a value."""
        self.start()
        self.pins[parameter] = min(max(value, -1e6), 1e6)

    def fire(self, trigger: str) -> None:
        """Sets a trigger, and lets transitions be taken so that it can have its effect."""
        self._held_layer, self.paused = None, False
        if trigger in self._follow_document(self.start()).status.parameters:
            self.animator.trigger(trigger)

    def play(self, state: str, *, phase: float | None = None) -> None:
        """Plays a state over and over, with no transition out of it. Given a phase, it holds still there."""
        animator = self._follow_document(self.start())
        layers = animator.graph.all_layers
        index = next((i for i, layer in enumerate(layers) if state in (s.id for s in layer.states)), None)
        if index is None:  # it is of a graph that has an error, and so is not the one that plays
            return
        is_alone = [each.state for each in animator.status.layers[index]] == [state]
        if self._held_layer != index or not is_alone:
            for layer in layers:
                animator.play(state if layer is layers[index] else layer.states[0].id)
        self._held_layer, self.paused = index, phase is not None
        if phase is not None:
            animator.seek(phase, layers[index].name if index else None)

    def release(self) -> None:
        """Lets transitions be taken again. With nothing pinned, that is to watch the game."""
        if self._held_layer is not None and not self.pins:
            self.stop()
        elif self._held_layer is not None:
            self._held_layer, self.paused = None, False

    def stop(self) -> None:
        """Lets go of the pins, and watches the game again."""
        if self._animator:
            self._system.remove(self._animator)
        self._animator, self._held_layer, self.pins, self.paused = None, None, {}, False

    def advance(self, dt: float) -> None:
        """Takes up what is wanted, and plays it for `dt` seconds. Call it once a frame."""
        before, self.shown, self.wanted = self.shown, self.wanted, Shown()
        if self.shown.transition != before.transition:
            self._close_loop()
            self.paused = False
        dt = min(dt * self.speed, 1)
        self.clip_time = self.clip_time + dt if self.shown.clip == before.clip else 0
        if not (self._animator or self.shown.transition):
            return
        dt, values = 0 if self.paused else dt, self._values()
        if self.shown.transition:
            self._advance_loop(self.shown.transition, values, dt)
        if self._animator:
            animator = self._follow_document(self._animator)
            values |= self._ground_speed(animator)
            for name in values.keys() & {each.name for each in animator.graph.parameters}:
                animator.set(name, values[name])
            if not self.paused:
                fired = self._system.update(dt, pose=False)
                self.sounds += [each.sound for each in fired if each.sound and self.is_seen]
                self._repeat_held_state(animator, dt)

    def pose(self) -> RigPose:
        """Returns the pose to draw, which is of the game's rig."""
        rig = self._sim.animator.rig
        if self.shown.clip is not None:
            with contextlib.suppress(CinderError):
                clip = rig.clips[rig.clip_index(self.shown.clip)]
                return rig.sample(self.shown.clip, clip.start + self.clip_time % (clip.end - clip.start or 1))
        if self.loop and self.loop.rig is rig:
            return self.loop.pose()
        return (self.animator if self.animator.rig is rig else self._sim.animator).pose()

    def close(self) -> None:
        """Frees the animators."""
        self.stop()
        self._close_loop()
        self._system.close()

    @property
    def _graph(self) -> AnimatorGraph:
        """The latest valid graph. It may be newer than the game's, which takes no edits in a loop."""
        return self._doc.playable.player.animator

    def _values(self) -> dict[str, float]:
        """Returns the value of each float and bool, and drops the pins of parameters that are gone."""
        live, parameters = self._sim.animator.status.parameters, self._graph.parameters
        self.pins = {each.name: self.pins[each.name] for each in parameters if each.name in self.pins}
        return {
            each.name: self.pins.get(each.name, live.get(each.name, each.default))
            for each in parameters
            if each.kind != "trigger"
        }

    def _follow_document(self, animator: Animator) -> Animator:
        game, held = self._sim.animator, self._held_layer
        if (wanted := (game.rig, self._graph, held)) != self._made_from:
            self._made_from = wanted
            try:
                animator.use(
                    game.rig, self._graph if held is None else without_transitions(self._graph, held)
                )
            except CinderError:  # after a rewind, the game may have another model than the document
                animator.use(game.rig, game.graph)
            if held is not None and held > len(animator.graph.layers):
                self._held_layer = None
        return animator

    def _ground_speed(self, animator: Animator) -> dict[str, float]:
        """Returns the speed that goes with the pinned blend, or a run would crawl while the player stands."""
        if self._held_layer is None or not self.pins:
            return {}
        status = animator.status
        id = status.layers[self._held_layer][-1].state
        state = next(each for each in animator.graph.all_layers[self._held_layer].states if each.id == id)
        if state.tree is None or state.match_ground_speed in (None, *self.pins):
            return {}
        speed, nodes = 0.0, list[tuple[tuple[int, ...], Leaf | Blend1D | Blend2D]]([((), state.tree)])
        for path, node in nodes:
            if isinstance(node, Leaf):
                speed += node.ground_speed * status.node_weights.get((id, path), 0)
            elif state.match_ground_speed in (
                (node.parameter,) if isinstance(node, Blend1D) else (node.x, node.y)
            ):
                return {}
            else:
                nodes += [((*path, index), child) for index, child in enumerate(node.children)]
        return {str(state.match_ground_speed): speed}

    def _repeat_held_state(self, animator: Animator, dt: float) -> None:
        if self._held_layer is not None:
            playing = animator.status.layers[self._held_layer][-1]
            self._rested = self._rested + dt if playing.phase >= 1 else 0
            if self._rested > _REST_AT_THE_END:
                animator.play(playing.state)

    def _advance_loop(self, place: tuple[int, int], values: dict[str, float], dt: float) -> None:
        layers, (layer, index) = self._doc.current.player.animator.all_layers, place
        self.loop = self.loop or TransitionLoop()
        try:
            transition = replace(layers[layer].transitions[index], conditions=(), mute=False)
            self.loop.follow(self._sim.animator.rig, self._graph, layer, transition, values)
            self.loop.advance(dt)
        except (IndexError, CinderError):
            self._close_loop()

    def _close_loop(self) -> None:
        if self.loop:
            self.loop.close()
            self.loop = None
