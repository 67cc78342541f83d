"""The player's path in a take, and where and why a replay leaves it."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from cinder._errors import listed, quoted
from cinder._maths import Vec3
from cinder._schema import FARTHEST
from cinder.project import Document, Entity
from cinder.sim import TICK, Simulation
from cinder.sim._internal import touched_by_player
from cinder.takes._changes import changes_between

_PARTED, _OFF_PATH = 0.002, 0.1  # metres; the first is just over what storing whole millimetres loses
_CANNOT_STEER = ("entities", "prefabs", "camera", "audio", "crowd", "seed")
_MOST_NAMED = 3


class RecordedPath(Struct, frozen=True):
    """Where the player's feet were after each tick, and what it was touching."""

    millimetres: bytes
    """x, y and z for each tick, as 32-bit integers."""
    touches: Mapping[int, tuple[str, ...]]
    """The IDs of the entities that it touched, at each tick at which those change."""

    @staticmethod
    def of(positions: Sequence[Vec3], touches: Sequence[tuple[str, ...]]) -> "RecordedPath":
        whole = np.rint(np.clip(positions, -FARTHEST, FARTHEST) * 1000).astype(np.int32)
        pairs = enumerate(zip([(), *touches], touches, strict=False), 1)
        return RecordedPath(whole.tobytes(), {tick: now for tick, (before, now) in pairs if now != before})

    @property
    def points(self) -> NDArray[np.int32]:
        return np.frombuffer(self.millimetres, np.int32).reshape(-1, 3)

    def trimmed(self, ticks: int) -> "RecordedPath":
        touches = {tick: ids for tick, ids in self.touches.items() if tick <= ticks}
        return RecordedPath(self.points[:ticks].tobytes(), touches)

    def touched_at(self, tick: int) -> tuple[str, ...]:
        return self.touches.get(max((each for each in self.touches if each <= tick), default=0), ())


class OffPath(Struct, frozen=True, kw_only=True):
    """Where and why a replay's player went more than 10 cm from the path that its take recorded."""

    tick: int
    """The tick at which the two began to part."""
    position: Vec3
    """Where the player's feet were at that tick of the recording."""
    metres: float
    """The farthest that the two are apart at any one tick."""
    entities: tuple[str, ...]
    """The IDs of the entities that `message` blames."""
    message: str
    """All of this in sentences, with the changed settings that may have a part in it."""


class PathFollower:
    """Compares a replay with its take's path. Call `note` after each tick, and then `result`."""

    def __init__(
        self, path: RecordedPath, recorded: Document, present: Document, altered: Collection[str]
    ) -> None:
        """`altered` are the assets whose files have changed since the recording."""
        self._path, self._points = path, (path.points / 1000).tolist()
        self._recorded, self._present = recorded, present
        self._changed = _changed_entities(recorded, present, altered)
        self._parted_at: int | None = None
        self._touched_there: tuple[str, ...] = ()
        self._farthest = 0.0
        self._met: dict[str, int] = {}
        """The tick at which this run first touched each changed entity."""

    def note(self, sim: Simulation, position: Vec3) -> None:
        tick = sim.ticks
        apart = math.dist(position, self._points[tick - 1])
        if apart <= _PARTED and self._farthest <= _OFF_PATH:
            self._parted_at = None
        elif self._parted_at is None:
            self._parted_at, self._touched_there = tick, touched_by_player(sim)
        self._farthest = max(self._farthest, apart)
        if self._changed:
            for id in self._changed.keys() & touched_by_player(sim):
                self._met.setdefault(id, tick)

    def result(self, other_causes: Sequence[str]) -> OffPath | None:
        """`other_causes` are sentences about what the caller knows to differ."""
        if self._parted_at is None or self._farthest <= _OFF_PATH:
            return None
        tick, (x, y, z) = self._parted_at, self._points[self._parted_at - 1]
        blamed = dict(list(self._entity_causes(tick).items())[:_MOST_NAMED])
        causes = [*blamed.values(), *self._setting_causes(), *other_causes] or [self._unknown_cause()]
        where = f"at tick {tick} ({tick * TICK:.1f} s), at ({x:.1f}, {y:.1f}, {z:.1f})"
        head = f"the player leaves its recorded path {where}, and gets up to {self._farthest:.2f} m from it."
        return OffPath(
            tick=tick,
            position=(x, y, z),
            metres=round(self._farthest, 3),
            entities=tuple(blamed),
            message=" ".join([head, *causes]),
        )

    def _entity_causes(self, tick: int) -> dict[str, str]:
        """A sentence for each entity that may be to blame, those at the place of parting first."""
        now, then = set(self._touched_there), {*self._path.touched_at(tick - 1), *self._path.touched_at(tick)}
        causes = {}
        for id in sorted((now | then) & self._changed.keys()):
            verb = "meets" if id in now else "no longer meets"
            causes[id] = f"There it {verb} {self._name(id)}, which has been {self._changed[id]}."
        if (
            not causes and self._changed and not self._setting_causes()
        ):  # something has pushed it out of place
            for id in sorted(now ^ set(self._path.touched_at(tick))):
                verb = "meets" if id in now else "no longer meets"
                causes[id] = f"There it {verb} {self._name(id)}, which is not where it was."
        # A changed setting may part the two early, and must not hide a change to the level further on.
        later = [(at, id, "meets") for id, at in self._met.items()]
        later += [(at, id, "used to meet") for at, ids in self._path.touches.items() for id in ids]
        for at, id, verb in sorted(later):
            if id in self._changed and at > tick:
                change = self._changed[id]
                causes.setdefault(id, f"At tick {at} it {verb} {self._name(id)}, which has been {change}.")
        return causes

    def _setting_causes(self) -> list[str]:
        paths = [each.path for each in changes_between(self._recorded, self._present)]
        names = [".".join(map(str, path)) for path in paths if path[0] not in _CANNOT_STEER]
        names.sort(key=lambda name: not name.startswith("player.character."))
        return [f"These settings have changed: {listed(names, _MOST_NAMED)}."] if names else []

    def _unknown_cause(self) -> str:
        if self._changed:
            changed = listed(sorted(self._changed), _MOST_NAMED)
            return f"It touches nothing that has changed, but these may have moved something else: {changed}."
        return "No setting or entity that could steer it has changed."

    def _name(self, id: str) -> str:
        scenes = (each.scene for each in (self._present, self._recorded) if id in each.scene)
        return quoted(next((scene[id].label for scene in scenes), id))


def _changed_entities(old: Document, new: Document, altered: Collection[str]) -> dict[str, str]:
    """For each entity that is no longer the same obstacle, the words for what was done to it."""
    before, after = old.scene, new.scene
    changed = {each.id: "removed" for each in old.entities if each.id not in after}
    for entity in new.entities:
        if entity.id not in before:
            changed[entity.id] = "added"
        elif _pose(before[entity.id]) != _pose(entity):
            changed.update((id, "moved") for id in after.family(entity.id) if id in before)
        elif before[entity.id].mover != entity.mover:
            changed.update((id, "given another motion") for id in after.family(entity.id) if id in before)
        elif _form(before[entity.id]) != _form(entity) or (entity.model and entity.model.path in altered):
            changed.setdefault(entity.id, "changed")
    return changed


def _pose(entity: Entity) -> Iterable[object]:
    return entity.position, entity.angles, entity.parent


def _form(entity: Entity) -> Iterable[object]:
    return entity.shape, entity.model, entity.body, entity.ragdoll, entity.character, entity.attachments
