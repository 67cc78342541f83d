"""The simulation, and its one way in: the tick."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from cinder._errors import BadValueError, CinderError, HandleError
from cinder._files import file_error
from cinder._ledger import LeakReport, ResourceCount
from cinder._maths import Floats, Vec3
from cinder._owner import Closing
from cinder._schema import checked
from cinder.anim import Animator, RigPose
from cinder.anim._internal import native_system, reference_to
from cinder.models import Model
from cinder.physics import Body, CharacterController
from cinder.project import Document, Project, load_project
from cinder.project._internal import validated
from cinder.sim._actions import Actions, ActionValues, read_all_actions
from cinder.sim._characters._attachments import outfit_problems
from cinder.sim._characters._physique import neck_and_head
from cinder.sim._commands import Command, Edit, Spawn
from cinder.sim._models import ModelStore
from cinder.sim._results import ActiveMove, TickResult
from cinder.sim._rules import RulesSource, module_of
from cinder.sim._rules_part import RulesPart
from cinder.sim._tick import run_tick
from cinder.sim._tick._commands import apply_pending, settle
from cinder.sim._world import SavedWorld, World


class Snapshot(Struct, frozen=True):
    """A simulation at one moment, in memory. It is opaque, and fits any simulation of the same project."""

    _parts: SavedWorld


class Simulation(Closing):
    """A running project. The same actions and commands give the same states, bit for bit.

    With no `project` it runs the built-in playground. `workers` is the number of threads that physics uses.

    `rules` is a Python file or module whose functions run inside each tick; no other code of a project's is
    ever run. With `check_rules` each tick is run twice, and `step` raises if the rules keep state outside
    `State`.
    """

    def __init__(
        self,
        project: Project | None = None,
        *,
        workers: int = 2,
        rules: RulesSource | None = None,
        check_rules: bool = False,
    ) -> None:
        project = _checked_project(load_project() if project is None else project)
        module = module_of(rules)
        self._report: LeakReport | None = None
        self._file_name = project.file_name
        self._world = world = World(ModelStore(project.folder), workers)
        self.physics = world.physics
        """The `PhysicsWorld` that holds its bodies and controllers."""
        self.animation = world.animation
        """The `AnimationSystem` that holds its animators."""
        self.impact_log = world.sounds.log
        """Why each contact and footstep sounded, or did not. It is no part of the state."""
        try:
            world.rules.use(module)
            world.rules.checks = check_rules
            world.open(validated(project.document))
        except CinderError as error:
            world.close()
            if isinstance(error, BadValueError):
                raise file_error(project.file, error) from None
            raise

    @property
    def project(self) -> Project:
        """The project as it runs now, with every edit that has been applied."""
        return Project(self._world.models.loaded.folder, self._world.document, self._file_name)

    @property
    def ticks(self) -> int:
        """The number of ticks that have run. A `Reset` does not set it back, and a `restore` does."""
        return self._world.clock.ticks

    @property
    def player(self) -> CharacterController:
        """The player's character controller."""
        return self._world.characters.player

    @property
    def animator(self) -> Animator:
        """The player's animator."""
        return self._world.characters.animator

    @property
    def seconds_spent(self) -> Mapping[str, float]:
        """The real time that all ticks so far have spent in "physics" and in "animation"."""
        return dict(self._world.seconds_spent)

    @property
    def foot_joints(self) -> Floats:
        """The player's ankles and toes as `measure_slide` takes them: (feet, 2, 3), the left foot first.

        Y is above the ground under that foot, and X and Z leave out what platforms have carried it. A player
        whose graph names no legs has no feet.
        """
        return native_system(self.animation).foot_joints(self.animator.id).reshape(-1, 3, 3)[:, :2]

    @property
    def ankles(self) -> Floats:
        """The player's ankles as `measure_snap` takes them: (feet, 3), less what platforms have carried it.

        They are NaN while it is in the air, in a move or under root motion, and for 0.1 s afterward.
        """
        return native_system(self.animation).foot_joints(self.animator.id).reshape(-1, 3, 3)[:, 2]

    def player_pose(self) -> tuple[Floats, RigPose]:
        """Returns the 4x4 matrix of the player's model in the world, and its pose as it is drawn."""
        return self._world.characters.player_transform(), self.animator.pose()

    @property
    def outfit_problems(self) -> tuple[str, ...]:
        """A message for each mesh, bone or clip that the player or a design names, and that is passed over.

        It covers `hidden`, `attachments`, `reactions`, `look` and `springs`.
        """
        models, document = self._world.models, self._world.document
        problems = outfit_problems(models.character(document.player), document.player)
        for design in document.characters:
            problems += outfit_problems(models.character(design, design.id), design, design.id)
        return problems

    @property
    def rules_state(self) -> Any:
        """The rules' `State` as it is now, or None if they have none.

        A tick may put another object in its place.
        """
        return self._world.rules.state

    @property
    def rules_settings(self) -> Any:
        """The rules' `Settings` with the document's values in it, or None if they have none."""
        return self._world.rules.settings

    def rules_figures(self) -> dict[str, float | None]:
        """Returns the figures that the rules' `figures` function gives for their state now."""
        return self._world.rules.figures()

    @property
    def check_rules(self) -> bool:
        """Whether each tick is run twice, to catch rules that keep state outside `State`. It can be set."""
        return self._world.rules.checks

    @check_rules.setter
    def check_rules(self, checks: bool) -> None:
        self._world.rules.checks = bool(checks)

    def use_rules(self, rules: RulesSource | None) -> None:
        """Runs other rules, or none, from the next tick on. They keep the state if it fits their `State`.

        A `Timeline` keeps its past across this, and goes back to each tick under the rules that it ran with.
        """
        world, module = open_world(self), module_of(rules)
        if module and module is not world.rules.wanted:
            module.settings(world.document.rules)
            RulesPart().use(module)
        world.rules.wanted = module

    @property
    def pending(self) -> tuple[Command, ...]:
        """The commands that wait for the next tick."""
        return tuple(self._world.commands.pending)

    def entities(self) -> list[str]:
        """Returns the IDs of the entities that are in the scene now."""
        return list(self._world.entities.instances)

    def body(self, entity: str, part: int = 0) -> Body:
        """Returns the body of the entity with that ID. For a ragdoll, `part` says which of its bodies."""
        return self._world.entities.body(entity, part)

    def character(self, entity: str) -> CharacterController:
        """Returns the controller of the placed character with that entity's ID."""
        return self._world.characters.controller_of(entity)

    def active_moves(self, character: str | None = None) -> tuple[ActiveMove, ...]:
        """Returns the moves that the player, or a placed character, did in the latest tick.

        There are at most two: a move, and then an overlay.
        """
        return self._world.moves.active(character)

    def is_down(self, character: str | None = None) -> bool:
        """Returns whether the player, or a placed character, is limp or is getting up."""
        self._world.characters.settings_of(character)
        return self._world.limp.is_down(character)

    def describe_get_up(self, character: str | None = None) -> str:
        """Returns a sentence that says by which clips the player, or a placed character, gets up."""
        settings, build = self._world.characters.settings_of(character), self._world.limp.build_of(character)
        if not build.model.rig.skeleton.parents:
            return "It has no bones, so it cannot fall."
        return build.get_ups.describe(settings.reactions)

    def head_bone(self, character: str | None = None) -> str | int | None:
        """Returns the name or node of the bone by which a character looks, or None if it has no head."""
        settings, skeleton = (
            self._world.characters.settings_of(character),
            self._world.limp.build_of(character).model.rig.skeleton,
        )
        bones = neck_and_head(skeleton, settings)
        return reference_to(skeleton, bones[-1]) if bones else None

    def hit_volumes(self) -> list[tuple[Vec3, float]]:
        """Returns the centre and the radius of each hit volume that struck out in the latest tick."""
        return [((x, y, z), radius) for x, y, z, radius in open_world(self).moves.hit_volumes().tolist()]

    def entity_of(self, body: Body | CharacterController) -> tuple[str, int] | None:
        """Returns the entity's ID and the part that a body or controller is, or None if it is no entity's."""
        entities = self._world.entities
        id = entities.owners.get(body.id)
        return None if id is None else (id, entities.instances[id].solids.index(body.id))

    def transform(self, entity: str) -> Floats:
        """Returns the 4x4 matrix of where an entity is now, be it a body, a character or their child."""
        return self._world.entities.transform(entity)

    def submit(self, command: Command) -> None:
        """Queues a command for the next tick."""
        queue = open_world(self).commands
        if not isinstance(command, Command):
            raise BadValueError(f"expected a command such as Edit or Spawn, not a {type(command).__name__}")
        if isinstance(command, Edit):
            queue.pending.append(Edit(validated(command.document)))
        else:
            queue.pending.append(checked(command, type(command)))

    def preload(self, document: Document, *models: Model) -> None:
        """Reads the models that a document names, so that an edit to it does not hold up a tick.

        It may be called from another thread. Any `models` are placed from now on instead of their files.
        """
        self._world.models.preload(validated(document), models)

    def reload(self, project: Project | None = None, *, rules: RulesSource | None = None) -> None:
        """Reads again the models whose files have changed, and runs on. If it raises, nothing has changed.

        Given a `project`, it runs under that one's document from now on, and finds assets in its folder.
        Given `rules`, it runs those from now on. They keep the state if it fits their `State`, or else start
        afresh.
        """
        module = module_of(rules)
        self.apply()
        world, project = self._world, _checked_project(self.project if project is None else project)
        ran_under = _code_and_values(world)
        document, before = validated(project.document), world.save()
        old_rules = world.rules.module, world.rules.wanted, None
        try:
            if module:
                world.rules.use(module)
            world.models.forget_changed(project.folder)
            world.edit(document, lambda: None, is_reload=True)
            settle(world)
        except CinderError:
            world.rules.module, world.rules.wanted, world.rules.settings = old_rules
            world.restore(before)
            raise
        self._file_name = project.file_name
        if world.commands.applied or _code_and_values(world) != ran_under:
            world.outside_changes.note()
        world.commands.applied = ()
        world.frames.cut()

    def apply(self) -> None:
        """Carries out the queued commands now, as while paused. The next tick's result still lists them."""
        world = open_world(self)
        if world.commands.pending:
            apply_pending(world)
            world.frames.cut()

    def step(
        self, actions: ActionValues | None = None, characters: Mapping[str, ActionValues] | None = None
    ) -> TickResult:
        """Runs one tick of 1/60 s.

        `actions` gives values by name: the built-in ones such as `move_y` and `jump`, and any that the
        project's bindings or moves name. One that is left out is zero. `characters` gives actions to placed
        characters, by their entities' IDs; each follows its own behaviour in any tick in which it is left
        out.

        If a queued command cannot be carried out, it raises and no tick runs: that command is dropped, and
        everything else is as it was. If the rules fail, the tick runs to its end and then raises
        `RulesError`.
        """
        return run_tick(open_world(self), read_actions(self, actions, characters))

    def snapshot(self) -> Snapshot:
        """Saves the whole state for `restore`, down to the document and the commands that are waiting."""
        return Snapshot(self._world.save())

    def restore(self, snapshot: Snapshot) -> None:
        """Goes back to a snapshot, which may be another simulation's of the same project."""
        if not isinstance(snapshot, Snapshot):
            raise BadValueError(f"expected what snapshot() returned, not a {type(snapshot).__name__}")
        self._world.restore(snapshot._parts)

    def state_hash(self) -> str:
        """Returns a hash that is equal for equal states, in any process and on any number of workers."""
        return self._world.state_hash()

    def resources(self, *, named: bool = False) -> tuple[ResourceCount, ...]:
        """Counts the bodies, animators and so on that were made and released. `named` lists the live ones."""
        return self._world.resources(named=named)

    def close(self) -> LeakReport:
        """Releases what the simulation made, and reports on what is left. It may be called again."""
        if self._report is None:
            self._report = self._world.release()
            self._world.close()
        return self._report


def open_world(sim: Simulation) -> World:
    """Returns a simulation's world, or raises if the simulation is closed."""
    if sim._report is not None:
        raise HandleError("this simulation is closed; make a new one")
    return sim._world


def _code_and_values(world: World) -> object:
    return world.rules.module and world.rules.module.hash, world.document


def read_actions(
    sim: Simulation, actions: ActionValues | None, characters: Mapping[str, ActionValues] | None
) -> Actions:
    """Checks what a game passed to `step`.

    A character that a queued command is about to add may have actions.
    """
    world = open_world(sim)

    def placed() -> set[str]:
        coming = [each.entity for each in world.commands.pending if isinstance(each, Spawn)]
        coming += (
            entity
            for each in world.commands.pending
            if isinstance(each, Edit)
            for entity in each.document.entities
        )
        return {*world.characters.placed, *(entity.id for entity in coming if entity.character)}

    def named() -> list[str]:
        """A queued edit's count too, so that an action works from the tick in which it is added."""
        documents = [
            world.document,
            *(each.document for each in world.commands.pending if isinstance(each, Edit)),
        ]
        bound = (control.name for document in documents for control in document.bindings.controls)
        coming = (move.action for document in documents[1:] for move in document.player.moves if move.action)
        return [*bound, *coming, *sorted(world.characters.batch.move_actions)]

    return read_all_actions(actions, characters, named, placed)


def _checked_project(project: object) -> Project:
    if not isinstance(project, Project):
        raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
    return project
