"""The simulation, and its one way in: the tick."""

import hashlib
from collections.abc import Mapping

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, CinderError, HandleError
from cinder._files import file_error
from cinder._ledger import LeakReport, ResourceCount
from cinder._maths import Float32s
from cinder._owner import Closing
from cinder._schema import checked
from cinder.anim import AnimationSnapshot, AnimationSystem, Animator
from cinder.audio import Cue, ImpactLog
from cinder.audio._impacts import PickState
from cinder.gltf import Model
from cinder.physics import Body, CharacterController, CharacterState, PhysicsSnapshot, PhysicsWorld
from cinder.project import Document, Project, load_project
from cinder.project._document import check_entity, validated
from cinder.project._project import PROJECT_FILE
from cinder.sim import _crowd, _player
from cinder.sim._clock import TICK
from cinder.sim._commands import Command, Despawn, Edit, Grab, Release, Reset, Spawn
from cinder.sim._cues import CueMaker
from cinder.sim._grab import pull
from cinder.sim._layout import Layout
from cinder.sim._models import ModelStore
from cinder.sim._stage import Stage, StageState, Trigger

_LOWEST = -100.0  # a player who falls this far below the start is put back


class TickResult(Struct, frozen=True):
    """What one tick did, beyond moving things."""

    commands: tuple[Command, ...]
    cues: tuple[Cue, ...]
    triggers: tuple[Trigger, ...]


class Frame(Struct, frozen=True, eq=False):
    """The poses that a tick publishes, for drawing."""

    layout: Layout
    positions: Float32s
    rotations: Float32s
    player: CharacterState
    model: Model
    palette: Float32s
    morphs: Float32s
    crowd: _crowd.CrowdFrame | None


class _Running(Struct, frozen=True):
    """The state that is neither an owner's nor the stage's."""

    ticks: int = 0
    scene_ticks: int = 0  # since the last reset
    gait: _player.Gait = _player.Gait()
    grab: Grab | None = None


class Snapshot(Struct, frozen=True):
    """A simulation at one moment, in memory. It is opaque, and fits any simulation of the same project."""

    _document: Document
    _physics: PhysicsSnapshot
    _animation: AnimationSnapshot
    _stage: StageState
    _cues: PickState
    _running: _Running
    _pending: tuple[Command, ...]
    _player: int
    _animator: int
    _walkers: _crowd.Walkers | None


class Simulation(Closing):
    """A project, running. The same actions and commands give the same states, bit for bit."""

    player: CharacterController
    animator: Animator
    _frames: tuple[Frame, Frame]

    def __init__(self, project: Project | None = None, *, workers: int = 2) -> None:
        project = load_project() if project is None else project
        if not isinstance(project, Project):
            raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
        self._folder = project.folder
        self._models = ModelStore(project.folder)
        self._pending: list[Command] = []
        self._running = _Running()
        self._walkers: _crowd.Walkers | None = None
        self._report: LeakReport | None = None
        self.impact_log = ImpactLog()
        """Why each contact and footstep sounded, or did not. It is no part of the state."""
        self.physics = PhysicsWorld(workers=workers)
        self.animation = AnimationSystem()
        self._stage = Stage(self.physics, self._models)
        try:
            self._open(validated(project.document))
        except CinderError as error:
            self.physics.close()
            self.animation.close()
            if isinstance(error, BadValueError):
                raise file_error(project.folder / PROJECT_FILE, error) from None
            raise

    @property
    def project(self) -> Project:
        """With the document that it runs under now."""
        return Project(self._folder, self._document)

    @property
    def ticks(self) -> int:
        return self._running.ticks

    def entities(self) -> list[str]:
        """The IDs of those in the scene now."""
        return list(self._stage.state.instances)

    def body(self, entity: str, part: int = 0) -> Body:
        """An entity's body, or one of its ragdoll's."""
        return self._stage.body(entity, part)

    def entity_of(self, body: Body | CharacterController) -> tuple[str, int] | None:
        """The reverse of `body`."""
        entity = self._stage.entity_of(body.id)
        return None if entity is None else (entity.id, self._stage.instance(entity.id).bodies.index(body.id))

    def submit(self, command: Command) -> None:
        """Queues a command for the next tick."""
        self._require_open()
        if not isinstance(command, Command):
            raise BadValueError(f"expected a command such as Edit or Spawn, not a {type(command).__name__}")
        if isinstance(command, Edit):
            self._pending.append(Edit(validated(command.document)))
        else:
            self._pending.append(checked(command, type(command)))

    def preload(self, document: Document, *models: Model) -> None:
        """Reads the models that a document names, so that an edit to it does not hold up a tick.

        It may be called from another thread. Any `models` are placed from now on instead of their files.
        """
        self._models.preload(validated(document), models)

    def step(self, actions: Mapping[str, float | bool] | None = None) -> TickResult:
        """Runs one tick of 1/60 s.

        If a queued command cannot be carried out, it raises and no tick runs: that command is dropped, and
        everything else is as it was.
        """
        self._require_open()
        wishes = _player.read_actions({} if actions is None else actions, self._document.bindings)
        commands = self._apply_pending()
        running, player = self._running, self._document.player
        layout = self._current_layout()

        layout.movers.aim_at((running.scene_ticks + 1) * TICK)
        if grab := running.grab:
            parts = self._stage.instance(grab.id).parts
            body = self.body(grab.id, grab.part)
            pull(body, grab, sum(part.mass for part in parts) or body.mass)
        if self.player.position[1] < player.position[1] + _LOWEST:
            _player.put_at_start(self.player, player)
        _player.steer(self.player, player, wishes, running.gait.drive)
        self.physics.step(TICK)

        state, events = self.player.state, self.physics.events
        gait = _player.next_gait(running.gait, state, wishes)
        _player.animate(self.animator, player, state, gait, wishes)
        fired = self.animation.update(TICK)
        gait = _player.take_root_motion(self.animator, state, gait, wishes)

        cues = list(self._cues.impacts(events, self._stage.entity_of))
        stepped = any(event.animator == self.animator and event.name == "footstep" for event in fired)
        strength = _player.footfall_strength(state, gait, stepped)
        if strength and (ground := self.player.ground_body) and (floor := self._stage.entity_of(ground.id)):
            underfoot = floor.material_at(state.ground_part)
            cues += self._cues.footstep(player.material, underfoot, state.position, strength)

        self._running = replace(
            running, ticks=running.ticks + 1, scene_ticks=running.scene_ticks + 1, gait=gait
        )
        self._frames = (self._frames[1], self._capture())
        return TickResult(commands, tuple(cues), tuple(self._stage.note_triggers(events)))

    def snapshot(self) -> Snapshot:
        """Everything, down to the document and the commands that are waiting."""
        return Snapshot(
            self._document,
            self.physics.snapshot(),
            self.animation.snapshot(),
            self._stage.state,
            self._cues.state,
            self._running,
            tuple(self._pending),
            self.player.id,
            self.animator.id,
            self._walkers,
        )

    def restore(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Snapshot):
            raise BadValueError(f"expected what snapshot() returned, not a {type(snapshot).__name__}")
        self._models.character(snapshot._document)  # the one step that can fail
        self.physics.restore(snapshot._physics)
        self.animation.restore(snapshot._animation)
        self._stage.state = snapshot._stage
        self._adopt(snapshot._document, snapshot._cues)
        self._running = snapshot._running
        self._pending = list(snapshot._pending)
        self.player = self.physics.lookup(snapshot._player)
        self.animator = self.animation.lookup(snapshot._animator)
        self._walkers = snapshot._walkers
        self._cut()

    def state_hash(self) -> str:
        """Equal for equal states, in any process and on any number of workers."""
        own = msgspec.msgpack.encode(
            (self._running, self._cues.state, self.entities()), order="deterministic"
        )
        owners = self.physics.state_hash() + self.animation.state_hash()
        return hashlib.blake2b(own + owners.encode(), digest_size=16).hexdigest()

    def resources(self, *, named: bool = False) -> tuple[ResourceCount, ...]:
        return (*self.physics.resources(named=named), *self.animation.resources(named=named))

    def close(self) -> LeakReport:
        """Releases what the scene made, and reports on what is left. It may be called again."""
        if self._report is None:
            self._stage.clear()
            if self.player.alive:
                self.physics.remove(self.player)
            self.animation.remove(self.animator)
            _crowd.dismiss(self._walkers, self.animation)
            self._report = LeakReport(self.resources(named=True))
            self.physics.close()
            self.animation.close()
        return self._report

    def _require_open(self) -> None:
        if self._report is not None:
            raise HandleError("this simulation is closed; make a new one")

    def _open(self, document: Document) -> None:
        self._populate(document)
        self._adopt(document, PickState())
        self._layout = Layout(self.physics, self._stage.state.instances)
        self._layout.movers.put_at(0)
        rig = self._models.character(document).rig
        try:
            self.animator = self.animation.add(rig, document.player.animator, name="the player's animator")
        except BadValueError as error:
            raise BadValueError(f"player.animator: {error}") from None
        self._walkers = _crowd.follow_document(None, document, self.animation, self._models)
        self._cut()

    def _populate(self, document: Document) -> None:
        self.physics.gravity, self.physics.layers = document.physics.gravity, document.physics.collision
        self._stage.add(document.entities, document)
        self.player = self.physics.add_character(document.player.character, name="the player")
        _player.put_at_start(self.player, document.player)

    def _adopt(self, document: Document, cues: PickState) -> None:
        self._document = document
        self._cues = CueMaker(document.audio, document.seed, cues, self.impact_log)

    def _apply_pending(self) -> tuple[Command, ...]:
        commands = tuple(self._pending)
        if not commands:
            return commands
        before = self.snapshot()
        self._pending = []
        for index, command in enumerate(commands):
            try:
                self._apply(command)
            except CinderError:
                self.restore(replace(before, _pending=commands[:index] + commands[index + 1 :]))
                raise
        grab = self._running.grab
        if grab and grab.part >= len(getattr(self._stage.state.instances.get(grab.id), "bodies", ())):
            self._running = replace(self._running, grab=None)
        if any(isinstance(command, Edit | Spawn | Reset) for command in commands):
            self._current_layout().movers.put_at(self._running.scene_ticks * TICK)
        if any(isinstance(command, Reset) for command in commands):
            self._cut()
        return commands

    def _apply(self, command: Command) -> None:
        match command:
            case Edit():
                self._follow_edit(self._document, command.document)
            case Spawn():
                solid = [id for id, each in self._stage.state.instances.items() if each.entity.has_body]
                check_entity(self._document, command.entity, solid)
                self._stage.add([command.entity], self._document)
                if any(command.velocity):
                    for part in range(len(self._stage.instance(command.entity.id).bodies)):
                        self.body(command.entity.id, part).velocity = command.velocity
            case Despawn():
                self._stage.remove([command.id])
            case Grab():
                self.body(command.id, command.part)
                self._running = replace(self._running, grab=command)
            case Release():
                self._running = replace(self._running, grab=None)
            case Reset():
                self._stage.clear()
                self._stage.add(self._document.entities, self._document)
                _player.put_at_start(self.player, self._document.player)
                _player.restart(self.animator)
                _crowd.dismiss(self._walkers, self.animation)
                self._walkers = _crowd.follow_document(None, self._document, self.animation, self._models)
                self._running = _Running(ticks=self.ticks)

    def _follow_edit(self, old: Document, new: Document) -> None:
        if old.physics.collision.layers != new.physics.collision.layers:
            # A body knows its layer by its place in the list, so with a new list they all start again.
            self._stage.clear()
            self.physics.remove(self.player)
            self._populate(new)
            old = replace(old, entities=new.entities, ragdolls=new.ragdolls)
        elif old.physics != new.physics:
            self.physics.gravity, self.physics.layers = new.physics.gravity, new.physics.collision
        self._stage.reconcile(old, new)
        if old.player.character != new.player.character:
            self.player.settings = new.player.character
        model = self._models.character(new)
        if self._models.character(old) is not model or old.player.animator != new.player.animator:
            self.animator.use(model.rig, new.player.animator)
        if (old.crowd, old.seed) != (new.crowd, new.seed):
            self._walkers = _crowd.follow_document(self._walkers, new, self.animation, self._models)
        self._adopt(new, self._cues.state)

    def _current_layout(self) -> Layout:
        if self._layout.instances is not self._stage.state.instances:
            self._layout = Layout(self.physics, self._stage.state.instances)
        return self._layout

    def _capture(self) -> Frame:
        layout, model = self._current_layout(), self._models.character(self._document)
        return Frame(
            layout,
            *layout.bodies.poses(),
            self.player.state,
            model,
            *self.animation.evaluate([self.animator]),
            _crowd.capture(self._walkers, self.animation, self._running.scene_ticks * TICK),
        )

    def _cut(self) -> None:
        """After a jump in time there is no earlier pose to blend from."""
        frame = self._capture()
        self._frames = (frame, frame)
