"""All that a simulation holds: how it is built from a document, changed by commands, saved and put back."""

import hashlib
import operator
from collections.abc import Callable

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, CinderError
from cinder._ledger import LeakReport, ResourceCount
from cinder._maths import Floats
from cinder.anim import AnimationSnapshot, AnimationSystem, Animator
from cinder.anim._internal import precompile
from cinder.audio import ImpactLog
from cinder.audio._internal import PickState
from cinder.physics import CharacterController, LayerConfig, PhysicsSnapshot, PhysicsWorld
from cinder.project import Document, Project
from cinder.project._internal import check_entity
from cinder.sim import _crowd, _limp, _player
from cinder.sim._clock import TICK
from cinder.sim._commands import Command, Despawn, Edit, Grab, Release, Reset, Spawn
from cinder.sim._cues import CueMaker
from cinder.sim._models import ModelStore, Shelf
from cinder.sim._placement import model_transform
from cinder.sim._stage import Stage, StageState
from cinder.sim._troupe import AT_REST, Actor, Troupe


class Running(Struct, frozen=True):
    """The state that is neither an owner's nor the stage's."""

    ticks: int = 0
    scene_ticks: int = 0  # since the last reset
    gait: bytes = AT_REST
    grab: Grab | None = None


class SavedScene(Struct, frozen=True):
    document: Document
    physics: PhysicsSnapshot
    animation: AnimationSnapshot
    stage: StageState
    cues: PickState
    running: Running
    player: int
    animator: int
    walkers: _crowd.Walkers | None
    limp: _limp.Limp | None
    models: Shelf


class Scene:
    document: Document
    player: CharacterController
    animator: Animator
    cues: CueMaker

    def __init__(self, models: ModelStore, workers: int) -> None:
        self.models = models
        self.running = Running()
        self.walkers: _crowd.Walkers | None = None
        self.limp: _limp.Limp | None = None
        self.impact_log = ImpactLog()
        self.seconds = {"physics": 0.0, "animation": 0.0}
        self.physics = PhysicsWorld(workers=workers)
        self.animation = AnimationSystem()
        self.stage = Stage(self.physics, self.animation, models)
        self._lead: tuple[tuple[object, ...], Troupe] | None = None

    def open(self, document: Document) -> None:
        self._populate(document)
        self._adopt(document, PickState())
        self.stage.layout.movers.put_at(0)
        self.models.outfit(document)
        rig = self.models.character(document).rig
        try:
            self.animator = self.animation.add(rig, document.player.animator, name="the player's animator")
        except BadValueError as error:
            raise BadValueError(f"player.animator: {error}") from None
        self.walkers = _crowd.follow_document(None, document, self.animation, self.models)

    @property
    def lead(self) -> Troupe:
        """The player, as a troupe of one."""
        role = self.document.player
        basis = (self.player, self.animator, self.animator.graph, role)
        if self._lead is None or any(map(operator.is_not, basis, self._lead[0])):
            actor = Actor(self.player, self.animator, role, role.position)
            self._lead = basis, Troupe(self.physics, self.animation, [actor])
        return self._lead[1]

    def player_transform(self) -> Floats:
        state = self.player.state
        feet = np.add(state.position, (0, state.step_offset, 0))
        return model_transform(self.document.player, feet, state.heading)

    def apply(self, command: Command, checkpoint: Callable[[], None] = lambda: None) -> None:
        """If it raises, it has changed nothing, or else it called `checkpoint` before it did."""
        match command:
            case Edit():
                self._follow_edit(self.document, command.document, checkpoint)
            case Spawn():
                checkpoint()
                self._spawn(command)
            case Despawn():
                live, placed = self.stage.state.instances, self.document.scene
                family = placed.family(command.id) if command.id in placed else [command.id]
                self.stage.remove(id for id in family if id in live or id == command.id)
            case Grab():
                self.stage.body(command.id, command.part)
                self.running = replace(self.running, grab=command)
            case Release():
                self.running = replace(self.running, grab=None)
            case Reset():
                checkpoint()
                self._reset()
        # After each, so that it makes no difference how a tick's commands were grouped.
        grab = self.running.grab
        if grab and grab.part >= len(getattr(self.stage.state.instances.get(grab.id), "bodies", ())):
            self.running = replace(self.running, grab=None)
        if isinstance(command, Edit | Spawn | Reset):
            self.stage.layout.movers.put_at(self.running.scene_ticks * TICK)

    def reload(self, project: Project) -> None:
        self.models.forget_changed(project.folder)
        self.apply(Edit(project.document))
        self.walkers = _crowd.follow_document(self.walkers, self.document, self.animation, self.models)
        self.stage.follow_models(self.document)
        self.apply(Edit(project.document))  # for what follows any edit, such as letting go of what is gone

    def save(self) -> SavedScene:
        return SavedScene(
            self.document,
            self.physics.snapshot(),
            self.animation.snapshot(),
            self.stage.snapshot(),
            self.cues.state,
            self.running,
            self.player.id,
            self.animator.id,
            self.walkers,
            self.limp,
            self.models.shelf,
        )

    def restore(self, saved: SavedScene) -> None:
        self.models.go_back_to(saved.models)
        self.models.character(saved.document)  # the one step that can fail
        self.physics.restore(saved.physics)
        self.animation.restore(saved.animation)
        self.stage.restore(saved.stage)
        self._adopt(saved.document, saved.cues)
        self.running = saved.running
        self.player = self.physics.lookup(saved.player)
        self.animator = self.animation.lookup(saved.animator)
        self.walkers, self.limp = saved.walkers, saved.limp

    def state_hash(self) -> str:
        state = (self.running, self.cues.state, list(self.stage.state.instances), self.stage.state.cast)
        own = msgspec.msgpack.encode(
            (*state, self.limp and replace(self.limp, ragdoll=0)), order="deterministic"
        )
        owners = self.physics.state_hash() + self.animation.state_hash()
        return hashlib.blake2b(own + owners.encode(), digest_size=16).hexdigest()

    def resources(self, *, named: bool = False) -> tuple[ResourceCount, ...]:
        return (*self.physics.resources(named=named), *self.animation.resources(named=named))

    def release(self) -> LeakReport:
        """Removes what it made, and reports on what its owners still hold."""
        _limp.end(self)
        self.stage.clear()
        if self.player.alive:
            self.physics.remove(self.player)
        self.animation.remove(self.animator)
        _crowd.dismiss(self.walkers, self.animation)
        return LeakReport(self.resources(named=True))

    def close(self) -> None:
        self.physics.close()
        self.animation.close()

    def _populate(self, document: Document) -> None:
        self.physics.gravity, self.physics.layers = document.physics.gravity, document.physics.collision
        self.stage.add(document.entities, document)
        self.player = self.physics.add_character(document.player.character, name="the player")
        _player.put_at_start(self.player, document.player)

    def _adopt(self, document: Document, cues: PickState) -> None:
        self.document = document
        self.cues = CueMaker(document.audio, document.seed, cues, self.impact_log)

    def _spawn(self, spawn: Spawn) -> None:
        solid = [id for id, each in self.stage.state.instances.items() if each.entity.has_body]
        check_entity(self.document, spawn.entity, solid)
        self.stage.add([spawn.entity], self.document)
        if any(spawn.velocity):
            for part in range(len(self.stage.instance(spawn.entity.id).bodies)):
                self.stage.body(spawn.entity.id, part).velocity = spawn.velocity

    def _reset(self) -> None:
        _limp.end(self)
        self.stage.clear()
        self.stage.add(self.document.entities, self.document)
        _player.put_at_start(self.player, self.document.player)
        _player.restart(self.animator)
        _crowd.dismiss(self.walkers, self.animation)
        self.walkers = _crowd.follow_document(None, self.document, self.animation, self.models)
        self.running = Running(ticks=self.running.ticks)

    def _follow_edit(self, old: Document, new: Document, checkpoint: Callable[[], None]) -> None:
        self.models.outfit(new)  # so that a file which cannot be read fails here, and not as it is drawn
        starts_again = _shifts_layers(old.physics.collision.layers, new.physics.collision.layers)
        revision = None if starts_again else self.stage.revision(old, new)
        if not (revision and self.stage.is_sure_of(revision, new) and self._is_sure_of_animators(old, new)):
            checkpoint()
        if self.limp and not _limp.survives(self, new):
            _limp.end(self)
        if revision is None:
            self.stage.clear()
            self.physics.remove(self.player)
            self._populate(new)
        else:
            if old.physics != new.physics:
                self.physics.gravity, self.physics.layers = new.physics.gravity, new.physics.collision
            self.stage.revise(revision, new)
        if old.player.character != new.player.character:
            self.player.settings = new.player.character
        model = self.models.character(new)
        if self.animator.rig is not model.rig or old.player.animator != new.player.animator:
            self.animator.use(model.rig, new.player.animator)
        if (old.crowd, old.seed) != (new.crowd, new.seed):
            self.walkers = _crowd.follow_document(self.walkers, new, self.animation, self.models)
        self._adopt(new, self.cues.state)

    def _is_sure_of_animators(self, old: Document, new: Document) -> bool:
        """Whether the player and the crowd must take their new models and graphs without an error."""
        try:
            rig = self.models.character(new).rig
            if rig is not self.animator.rig or old.player.animator != new.player.animator:
                precompile(self.animation, rig, new.player.animator)
            if new.crowd and (old.crowd, old.seed) != (new.crowd, new.seed):
                precompile(self.animation, self.models.file(new, new.crowd.model).rig, new.crowd.animator)
                return old.crowd is not None and old.crowd.count >= new.crowd.count
        except CinderError:
            return False
        return True


def _shifts_layers(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """A body knows its layer by its place in the list, so if those places change they all start again."""
    return new[: len(old)] != old or not set(LayerConfig().layers).isdisjoint(new[len(old) :])
