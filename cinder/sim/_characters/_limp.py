"""Characters going limp, and getting up again."""

import contextlib
import functools
import math
from collections.abc import Callable, Collection, Mapping
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from cinder._errors import CinderError, HandleError, quoted
from cinder._maths import Float32s, Floats, square
from cinder._native import sim as native
from cinder.anim import AnimationSystem
from cinder.anim._internal import native_system
from cinder.physics import BodyGroup, LayerConfig, PhysicsWorld
from cinder.physics._internal import native_world, replace_layers
from cinder.project import Document
from cinder.project._internal import ModelSource
from cinder.sim._characters._build import Basis, Build
from cinder.sim._characters._characters import Characters
from cinder.sim._characters._collapse import collapse, with_limp_layer
from cinder.sim._characters._falls import Fall, FallTable
from cinder.sim._characters._placement import model_transform
from cinder.sim._clock import TICK
from cinder.sim._models import ModelStore
from cinder.sim._state import DocumentChange, Plan, StatePart

_SHORTEST, _LONGEST = 1.5, 5.0  # seconds
_SETTLED = 0.3  # m/s
_MOST_A_TICK = 2  # that fall, and that get up, so that a crowd costs no more Python in a tick than a few do
_BUILDS_KEPT = 12

_Saved: TypeAlias = tuple[Mapping[str | None, Fall], LayerConfig | None]


class Limp(StatePart[_Saved]):
    """The ragdolls of the characters that are down, which take over from their animators."""

    name = "ragdolls"

    def __init__(
        self,
        physics: PhysicsWorld,
        animation: AnimationSystem,
        models: ModelStore,
        characters: Characters,
        now: Callable[[], int],
    ) -> None:
        self._physics, self._animation, self._models = physics, animation, models
        self._characters, self._now = characters, now
        self._build = functools.lru_cache(_BUILDS_KEPT)(Build)
        self.falls: Mapping[str | None, Fall] = {}
        self._layers: LayerConfig | None = None
        """The world's layers before the ragdolls' own was added."""
        self._table: FallTable | None = None

    @property
    def table(self) -> FallTable:
        """Only the tick may ask, since this is where the ragdolls of characters that have changed go."""
        batch, table = self._characters.batch, self._table
        if table is None or table.batch is not batch:
            for id, fall in self.falls.items():
                if id not in batch.rows or fall.owner != self._owner(id):
                    self.stand(id)
        if table is None or table.batch is not batch or table.falls is not self.falls:
            table = self._table = FallTable(self._physics, batch, self.falls)
        return table

    def build_of(self, id: str | None) -> Build:
        settings = self._characters.settings_of(id)
        return self._build(self._models.character(settings, self._design_of(id)), Basis.of(settings))

    def is_down(self, id: str | None) -> bool:
        """Whether a ragdoll or a get-up moves it. Until it has its velocities, it moves as ever."""
        return id in self.falls and self.falls[id].phase in ("limp", "rising")

    def bodies_of(self, id: str | None) -> BodyGroup | None:
        fall = self.falls.get(id)
        return self._physics.lookup(fall.ragdoll).bodies if fall and fall.ragdoll else None

    def knock_down(self, id: str | None) -> None:
        """Has it go limp in the next few ticks, unless the project has left no layer free."""
        has_layer = self._layers or len(self._physics.layers.layers) < 32
        is_upright = id not in self.falls or self.falls[id].phase == "rising"
        if has_layer and is_upright and self.build_of(id).model.rig.skeleton.parents:
            self._put(id, Fall("struck", self._now(), self._owner(id)))

    def steer(self, demands: Float32s | None) -> None:
        """Has each capsule follow its ragdoll's hips, or the clip by which it gets up."""
        table, physics = self.table, native_world(self._physics)
        controllers = table.batch.controller_ids
        if len(table.limp):
            places, turns = physics.read_poses(table.bodies[table.firsts])
            steerings, lost = native.chase_ragdolls(
                table.batch.states(), table.limp, places, turns, table.standing, table.leashes
            )
            for index in lost[:_MOST_A_TICK]:
                self._characters.controller_of(table.batch.ids[table.limp[index]]).teleport(places[index])
            physics.steer_characters(controllers[table.limp], steerings)
        if len(table.rising) and demands is not None:
            physics.steer_characters(controllers[table.rising], native.steer_rising(demands[table.rising]))

    def update(self, pressed: Collection[str | None], held: Collection[str | None]) -> None:
        """Runs once the poses are finished. The arguments list whose `limp` action is pressed, and held."""
        for id in pressed:
            if id not in self.falls:
                self.knock_down(id)
        table, ids = self.table, self._characters.batch.ids
        for id in table.falling:
            self._collapse(id)
        for id in table.struck[:_MOST_A_TICK]:
            self._enter(id, replace(self.falls[id], phase="falling", bones=self._bones(id).tobytes()))
        for row in table.rising[table.up_at <= self._now()].tolist():
            self._put(ids[row], None)
        asking = [id for id in pressed if id in table.falls and table.falls[id].phase == "limp"]
        for id in dict.fromkeys([*asking, *self._rested(table, held)]):
            self._get_up(id)

    def stand(self, id: str | None) -> None:
        """Puts a character back on its feet at once."""
        if fall := self.falls.get(id):
            self._put(id, None)
            with contextlib.suppress(HandleError):  # it may have left the scene
                native_system(self._animation).stand(np.array(fall.owner[:1], np.uint64), False)

    def save(self) -> _Saved:
        return self.falls, self._layers

    def restore(self, saved: _Saved) -> None:
        (self.falls, self._layers), self._table = saved, None

    def hashed(self) -> object:
        now = self._now()
        return [(id, fall.phase, now - fall.since, fall.bones) for id, fall in self.falls.items()]

    def reset(self, document: Document) -> None:
        self.release()

    def plan(self, change: DocumentChange) -> Plan | None:
        """They all stand up at once if the ragdolls would no longer be their own, in this world."""
        if not (self.falls and change.old):
            return None
        designs = {None: change.new.player} | {each.id: each for each in change.new.characters}
        rigs = {
            id: self._models.character(designs[id], id).rig
            for id in designs.keys() & self._characters.batch.designs
        }
        is_same = (
            change.old.physics == change.new.physics
            and Basis.of(change.old.player) == Basis.of(change.new.player)
            and all(
                rigs.get(self._design_of(id)) is self._animation.lookup(self._characters.animator_id(id)).rig
                for id in self.falls.keys() & self._characters.batch.rows
            )
        )
        return None if is_same else Plan(self.release)

    def release(self) -> None:
        for id in self.falls:
            self.stand(id)

    def _design_of(self, id: str | None) -> str | None:
        batch = self._characters.batch
        return batch.characters[batch.rows[id]].spec.design

    def _owner(self, id: str | None) -> tuple[int, ModelSource, Basis]:
        settings = self._characters.settings_of(id)
        return self._characters.animator_id(id), ModelSource.of(settings), Basis.of(settings)

    def _put(self, id: str | None, fall: Fall | None) -> None:
        """Changes a character's record, and removes the bodies and the layer that are no longer needed."""
        falls = dict(self.falls)
        if (old := falls.pop(id, None)) and old.ragdoll:
            with contextlib.suppress(HandleError):  # a game may have removed it through the world
                self._physics.remove(self._physics.lookup(old.ragdoll))
        self.falls = falls | {id: fall} if fall else falls
        if self._layers and not any(each.ragdoll for each in self.falls.values()):
            replace_layers(self._physics, self._layers)
            self._layers = None

    def _enter(self, id: str | None, fall: Fall) -> None:
        self._put(id, replace(fall, since=self._now() + 1))

    def _bones(self, id: str | None) -> Floats:
        """A character's bones in the world, as they are drawn."""
        characters = self._characters
        state, pose = (
            characters.controller_of(id).state,
            self._animation.lookup(characters.animator_id(id)).pose(),
        )
        feet = np.add(state.position, (0, state.step_offset, 0))
        return model_transform(characters.settings_of(id), feet, state.heading) @ square(pose.bones)

    def _collapse(self, id: str | None) -> None:
        physics, fall, build = self._physics, self.falls[id], self.build_of(id)
        name = "the limp player" if id is None else f"the limp {quoted(id)}"
        try:
            rig, compiled = build.rig, build.ragdoll
            if not self._layers:
                physics.layers, self._layers = with_limp_layer(physics.layers), physics.layers
            before = np.frombuffer(fall.bones).reshape(-1, 4, 4)
            ragdoll, on_bodies = collapse(physics, rig, before, self._bones(id), name)
        except (CinderError, np.linalg.LinAlgError):  # it is beyond what a body can be, or the world is full
            self.stand(id)
            return
        native_system(self._animation).go_limp(fall.owner[0], compiled, on_bodies[:, :3].astype(np.float32))
        self._enter(id, Fall("limp", 0, fall.owner, on_bodies.tobytes(), ragdoll.id, rig.parts[0].rotation))

    def _rested(self, table: FallTable, held: Collection[str | None]) -> list[str | None]:
        """The first few that have lain long enough, and have come to rest on the ground."""
        seconds = (self._now() - table.limp_since) * TICK
        if not (ready := seconds > _SHORTEST).any():
            return []
        speeds = np.abs(native_world(self._physics).read_velocities(table.bodies)[0]).max(axis=1)
        ready &= (np.maximum.reduceat(speeds, table.firsts) < _SETTLED) | (seconds > _LONGEST)
        ready &= table.batch.grounded()[table.limp] & ~np.isin(
            table.limp, [table.batch.rows[id] for id in held]
        )
        return [table.batch.ids[row] for row in table.limp[ready][:_MOST_A_TICK].tolist()]

    def _get_up(self, id: str | None) -> None:
        system, fall, batch = native_system(self._animation), self.falls[id], self._characters.batch
        settings, animator = self._characters.settings_of(id), fall.owner[0]
        way = self.build_of(id).get_up(settings, face_up=system.is_face_up(animator))
        stance = np.frombuffer(batch.native.stances(), np.uint8).reshape(len(batch.ids), -1)[batch.rows[id]]
        normal = self._characters.controller_of(id).state.ground_normal
        system.get_up(animator, stance.tobytes(), way, normal)
        self._enter(id, Fall("rising", 0, fall.owner, rising_ticks=math.ceil(way.seconds / TICK) - 1))
