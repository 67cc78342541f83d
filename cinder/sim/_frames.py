"""The poses that each tick publishes. The view blends the last two."""

from msgspec import Struct

from cinder._maths import Float32s, Float64s
from cinder.physics import CharacterState
from cinder.sim._characters._characters import Characters
from cinder.sim._characters._crowd import CrowdFrame, CrowdPart
from cinder.sim._characters._groups import ModelGroup
from cinder.sim._core_parts import Clock
from cinder.sim._entities._store import EntityStore
from cinder.sim._state import StatePart


class CharactersFrame(Struct, frozen=True, eq=False):
    """The characters at the end of a tick, the player first."""

    ids: tuple[str | None, ...]
    groups: tuple[ModelGroup, ...]
    places: Float64s
    """A row each: x, y and z of the feet as they are drawn, and the heading."""
    palettes: Float32s
    """Every character's (joints, 3, 4) matrices, flat and one after another."""
    morphs: Float32s

    def player_pose(self) -> tuple[Float32s, Float32s]:
        """The player's own part of the palettes and of the morph weights, both flat."""
        group = self.groups[0]
        return self.palettes.ravel()[: group.palettes.shape[1]], self.morphs[: group.morphs.shape[1]]


class Frame(Struct, frozen=True, eq=False):
    """Where everything is at the end of a tick."""

    positions: Float32s
    """The bodies' positions, in the rows of `EntityStore.bodies`."""
    rotations: Float32s
    player: CharacterState
    characters: CharactersFrame
    crowd: CrowdFrame | None


class Frames(StatePart[None]):
    """The last two frames. They follow from the other parts, so a snapshot need not hold them."""

    name = "frames"

    def __init__(self, clock: Clock, entities: EntityStore, characters: Characters, crowd: CrowdPart) -> None:
        self._clock, self._entities, self._characters = clock, entities, characters
        self._crowd = crowd
        self.are_kept = True
        """With no view to blend them, a frame is made only when it is asked for."""
        self._pair: tuple[Frame, Frame] | None = None

    @property
    def pair(self) -> tuple[Frame, Frame]:
        """The frames before and after the last tick. After a cut, both are the present."""
        if self._pair is None:
            frame = self._capture()
            self._pair = (frame, frame)
        return self._pair

    @property
    def latest(self) -> Frame:
        return self.pair[1]

    def before_tick(self) -> Frame | None:
        return self.latest if self.are_kept else None

    def publish(self, before: Frame | None) -> None:
        self._pair = None if before is None else (before, self._capture())

    def cut(self) -> None:
        """Forgets both. After a jump in time or a change to the scene, there is no pose to blend from."""
        self._pair = None

    def save(self) -> None:
        return None

    def restore(self, saved: None) -> None:
        self.cut()

    def _capture(self) -> Frame:
        characters, batch = self._characters, self._characters.batch
        palettes, morphs = batch.poses()
        return Frame(
            *self._entities.bodies.group.poses(),
            characters.player.state,
            CharactersFrame(batch.ids, characters.groups, batch.places(), palettes, morphs),
            self._crowd.capture(self._clock.scene_time),
        )
