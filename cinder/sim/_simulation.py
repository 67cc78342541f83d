"""The simulation, and its one way in: the tick."""

import contextlib
from collections.abc import Iterable, Mapping

from msgspec import Struct

from cinder._errors import BadValueError, CinderError, HandleError
from cinder._files import file_error
from cinder._ledger import LeakReport, ResourceCount
from cinder._maths import Floats, Vec3
from cinder._owner import Closing
from cinder._schema import checked
from cinder.anim import Animator, RigPose
from cinder.anim._internal import native_system
from cinder.audio import Cue
from cinder.models import Model
from cinder.physics import Body, CharacterController
from cinder.project import Document, Project, load_project
from cinder.project._internal import PROJECT_FILE, validated
from cinder.sim import _limp, _player, _tick
from cinder.sim._commands import Command, Edit, Grab, Release
from cinder.sim._frame import Frame, capture
from cinder.sim._models import ModelStore
from cinder.sim._scene import SavedScene, Scene
from cinder.sim._stage import Trigger


class TickResult(Struct, frozen=True):
    """What one tick did, beyond moving things."""

    commands: tuple[Command, ...]
    cues: tuple[Cue, ...]
    triggers: tuple[Trigger, ...]
    events: tuple[str, ...] = ()
    """Those that the player's animator fired."""


class Snapshot(Struct, frozen=True):
    """A simulation at one moment, in memory. It is opaque, and fits any simulation of the same project."""

    _scene: SavedScene
    _pending: tuple[Command, ...]
    _applied: tuple[Command, ...]


class Simulation(Closing):
    """A project, running. The same actions and commands give the same states, bit for bit."""

    def __init__(self, project: Project | None = None, *, workers: int = 2) -> None:
        project = load_project() if project is None else project
        if not isinstance(project, Project):
            raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
        self._models = ModelStore(project.folder)
        self._pending: list[Command] = []
        self._applied: tuple[Command, ...] = ()
        self._report: LeakReport | None = None
        self._published: tuple[Frame, Frame] | None = None
        self._scene = scene = Scene(self._models, workers)
        self._stage, self.physics, self.animation = scene.stage, scene.physics, scene.animation
        self.impact_log = scene.impact_log
        """Why each contact and footstep sounded, or did not. It is no part of the state."""
        try:
            scene.open(validated(project.document))
        except CinderError as error:
            scene.close()
            if isinstance(error, BadValueError):
                raise file_error(project.folder / PROJECT_FILE, error) from None
            raise

    @property
    def project(self) -> Project:
        """With the document that it runs under now."""
        return Project(self._models.shelf.folder, self._scene.document)

    @property
    def ticks(self) -> int:
        return self._scene.running.ticks

    @property
    def player(self) -> CharacterController:
        return self._scene.player

    @property
    def animator(self) -> Animator:
        """The player's."""
        return self._scene.animator

    @property
    def seconds_spent(self) -> Mapping[str, float]:
        """In "physics" and in "animation", by all its ticks so far. It is no part of the state."""
        return dict(self._scene.seconds)

    @property
    def foot_joints(self) -> Floats:
        """The player's ankles and toes as `measure_slide` takes them: (feet, 2, 3), the left foot first.

        Y is above the ground under that foot, and X and Z leave out what platforms have carried it. A player
        whose graph names no legs has no feet.
        """
        return native_system(self.animation).foot_joints(self.animator.id).reshape(-1, 2, 3)

    def player_pose(self) -> tuple[Floats, RigPose]:
        """The 4x4 matrix of the player's model in the world, and its final pose: as it is drawn."""
        return self._scene.player_transform(), _limp.final_pose(self._scene)

    @property
    def outfit_problems(self) -> tuple[str, ...]:
        """Why any of the player's `hidden` and `attachments` is passed over. The game runs on without it."""
        return self._models.outfit(self._scene.document).problems

    @property
    def pending(self) -> tuple[Command, ...]:
        """The commands that wait for the next tick."""
        return tuple(self._pending)

    def entities(self) -> list[str]:
        """The IDs of those in the scene now."""
        return list(self._stage.state.instances)

    def body(self, entity: str, part: int = 0) -> Body:
        """An entity's body, or one of its ragdoll's."""
        return self._stage.body(entity, part)

    def entity_of(self, body: Body | CharacterController) -> tuple[str, int] | None:
        """The reverse of `body`."""
        entity = self._stage.entity_of(body.id)
        return None if entity is None else (entity.id, self._stage.instance(entity.id).solids.index(body.id))

    def transform(self, entity: str) -> Floats:
        """The 4x4 matrix of where an entity is now, be it a body, a character, or riding on its parent."""
        return self._stage.transform(entity)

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

    def reload(self, project: Project | None = None) -> None:
        """Reads again the models whose files have changed, and runs on. If it raises, nothing has changed.

        Given a `project`, it runs under that one's document from now on, and finds assets in its folder.
        """
        self.apply()
        project = self.project if project is None else project
        if not isinstance(project, Project):
            raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
        before = self._scene.save()
        try:
            self._scene.reload(Project(project.folder, validated(project.document)))
        except CinderError:
            self._scene.restore(before)
            raise
        else:
            self._applied = ()
        finally:
            self._cut()

    def apply(self) -> None:
        """Carries out the queued commands now, as while paused. The next tick's result still lists them."""
        self._require_open()
        if self._pending:
            self._apply_pending()
            self._cut()

    def step(self, actions: Mapping[str, float | bool] | None = None) -> TickResult:
        """Runs one tick of 1/60 s.

        If a queued command cannot be carried out, it raises and no tick runs: that command is dropped, and
        everything else is as it was.
        """
        return self._step(self._wishes(actions))

    def snapshot(self) -> Snapshot:
        """Everything, down to the document and the commands that are waiting."""
        return Snapshot(self._scene.save(), tuple(self._pending), self._applied)

    def restore(self, snapshot: Snapshot) -> None:
        if not isinstance(snapshot, Snapshot):
            raise BadValueError(f"expected what snapshot() returned, not a {type(snapshot).__name__}")
        self._scene.restore(snapshot._scene)
        self._pending, self._applied = list(snapshot._pending), snapshot._applied
        self._cut()

    def state_hash(self) -> str:
        """Equal for equal states, in any process and on any number of workers."""
        return self._scene.state_hash()

    def resources(self, *, named: bool = False) -> tuple[ResourceCount, ...]:
        return self._scene.resources(named=named)

    def close(self) -> LeakReport:
        """Releases what the scene made, and reports on what is left. It may be called again."""
        if self._report is None:
            self._report = self._scene.release()
            self._scene.close()
        return self._report

    def _require_open(self) -> None:
        if self._report is not None:
            raise HandleError("this simulation is closed; make a new one")

    def _wishes(self, actions: Mapping[str, float | bool] | None) -> _player.Actions:
        self._require_open()
        return _player.read_actions({} if actions is None else actions, self._scene.document.bindings)

    def _step(self, wishes: _player.Actions) -> TickResult:
        self._apply_pending()
        commands, self._applied = self._applied, ()
        before = self._frame
        player, events, cues, triggers = _tick.advance(self._scene, wishes)
        self._published = (before, capture(self._scene, player))
        return TickResult(commands, cues, triggers, events)

    def _apply_pending(self) -> None:
        commands, scene = tuple(self._pending), self._scene
        if not commands:
            return
        running = scene.running
        saved: list[SavedScene] = []

        def checkpoint() -> None:
            """It copies the world, so it waits until a command may fail half done, or after another."""
            if not saved:
                saved.append(scene.save())

        self._pending = []
        for index, command in enumerate(commands):
            if not isinstance(command, Grab | Release):  # those change only `running`
                self._cut()
                if index < len(commands) - 1:
                    checkpoint()
            try:
                scene.apply(command, checkpoint)
            except CinderError:
                if saved:
                    scene.restore(saved[0])
                scene.running = running
                self._pending = [*commands[:index], *commands[index + 1 :]]
                raise
        self._applied += commands

    @property
    def _is_between_ticks(self) -> bool:
        """It is not once `apply` has carried out some of the next tick's commands."""
        return not self._applied

    def _retrace(
        self, start: Snapshot | None, ticks: Iterable[tuple[tuple[Command, ...], _player.Actions]]
    ) -> None:
        """Runs past ticks again, from a snapshot or else from now. Commands that wait, still do."""
        self._require_open()
        waiting = self._pending
        if start is not None:
            self.restore(start)
        for commands, wishes in ticks:
            self._pending = list(commands[len(self._applied) :])
            self._step(wishes)
        self._pending = waiting

    def _restart(self, document: Document, position: Vec3, heading: float) -> None:
        """Makes it as a new simulation would be. A `Reset` does not: Jolt's IDs remember what came before."""
        self._require_open()
        with contextlib.closing(Scene(self._models, 0)) as fresh:
            fresh.open(validated(document))
            fresh.player.teleport(position, heading)
            self.restore(Snapshot(fresh.save(), (), ()))

    def _cut(self) -> None:
        """After a jump in time, or a change to the scene, there is no earlier pose to blend from."""
        self._published = None

    @property
    def _frames(self) -> tuple[Frame, Frame]:
        """Before and after the last tick. After a cut both are the present, read when first needed."""
        if self._published is None:
            frame = capture(self._scene, self.player.state)
            self._published = (frame, frame)
        return self._published

    @property
    def _frame(self) -> Frame:
        """The present one."""
        return self._frames[1]
