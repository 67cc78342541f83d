"""Random calls on a simulation and its timeline."""

import functools

from msgspec.structs import replace

import cinder
from cinder import physics, project, sim, takes
from cinder.fit import fit_character
from tests.abuse import inventing, specimens
from tests.abuse.calls.caller import Caller, assert_numbers


@functools.cache
def _small_projects(folder):
    specimens.write_project(folder)
    plain = cinder.load_project(folder)
    return plain, fit_character(plain, specimens.biped().save(folder / "biped.glb"))


class Play(Caller):
    """Commands and rewinding. A simulation belongs to one thread, so a second is given none of the calls."""

    def new_owner(self):
        simulation = cinder.Simulation(self.pick(*_small_projects(self.folder)), workers=0)
        self.made.append(takes.Timeline(simulation))
        return simulation

    def check_tidy(self, simulation):
        assert simulation.close().clean

    def run(self, count):
        if self.alone:
            super().run(count)

    def timeline(self):
        return self.made[self.owners.index(self.owner)]

    def entity(self):
        ids = [*self.owner.entities(), *"abcdef"]
        names = {"id": "abcdef", "parent": ids, "to": ids, "ragdoll": ["pair"], "path": ["hero.glb"]}
        names |= {"material": ["boot", "stone"], "bus": ["master"], "layer": ["moving"], "clip": ["Puff"]}
        whole = (
            self.settings(project.Entity, names)
            if self.rng.random() < 0.2
            else project.Entity(id=self.pick(*"abcdef"))
        )
        kind = self.pick("shape", "shape", "model", "character", "ragdoll")
        part = {
            "shape": lambda: inventing.one_of(self.rng, physics.Shape),
            "model": lambda: self.settings(project.PlacedModel, names),
            "character": lambda: self.settings(project.Character, names),
            "ragdoll": lambda: "pair",
        }[kind]()
        body = self.settings(physics.BodySettings, names)
        moves = body.motion is physics.Motion.KINEMATIC and kind in ("shape", "model")
        joints = (
            (self.settings(project.Attachment, names),) if kind == "shape" and self.rng.random() < 0.4 else ()
        )
        return replace(
            whole,
            **{kind: part},
            body=body,
            position=self.vector(),
            parent=self.pick(None, None, self.pick(*ids)),
            mover=self.settings(project.Mover) if moves else None,
            attachments=joints,
        )

    def try_spawn(self):
        self.call(self.owner.submit, sim.Spawn(self.entity(), self.vector()))

    def try_poke(self):
        id = self.pick("a", *self.owner.entities())
        grab = sim.Grab(id, self.vector(), self.vector(), self.pick(0, 0, 1, -1))
        self.owner.submit(self.pick(grab, grab, sim.Despawn(id), sim.Release(), sim.Reset()))

    def try_edit_scene(self):
        document = self.owner.project.document
        kept = {each.id: each for each in document.entities if self.rng.random() < 0.95}
        kept |= {each.id: each for each in (self.entity(),)}
        self.owner.submit(sim.Edit(replace(document, entities=tuple(kept.values()))))

    def try_edit_player(self):
        character = self.settings(physics.CharacterSettings)
        self.owner.submit(
            sim.Edit(project.set_value(self.owner.project.document, "player.character", character))
        )

    def try_react(self):
        ids = [None, None, "a", *self.owner.entities()]
        shove = sim.Shove(self.vector(), self.pick(*ids), self.pick(None, self.vector()))
        looks = ({"point": self.vector()}, {"entity": self.pick(*ids)}, {"at_player": True})
        self.owner.submit(self.pick(shove, shove, sim.LookAt(id=self.pick(*ids), **self.pick(*looks))))

    def try_edit_reactions(self):
        bones = [*self.owner.animator.rig.skeleton.names, "nothing"]
        names = dict.fromkeys(("bone", "toward", "center", "head"), bones)
        names |= dict.fromkeys(("face_up", "face_down"), ("Idle", "Jump", "Puff"))
        kind = self.pick(project.Reactions, project.Look, project.Springs, project.Springs)
        path, value = f"player.{kind.__name__.lower()}", self.settings(kind, names)
        self.owner.submit(sim.Edit(project.set_value(self.owner.project.document, path, value)))

    def try_step(self):
        actions = {"move_x": self.number(), "move_y": self.number(), "heading": self.number()}
        actions |= {name: self.rng.random() < 0.2 for name in ("jump", "crouch", "sprint", "dodge", "limp")}
        for _ in range(self.pick(1, 1, 12)):
            self.call(self.timeline().step, actions)
        sim.build_render_scene(self.owner, 0.5)
        assert_numbers(self.owner.player_pose()[0], self.owner.player_pose()[1].palette)

    try_step_again = try_step

    def try_apply(self):
        self.owner.apply()

    def try_rewind(self):
        simulation, timeline = self.owner, self.timeline()
        timeline.step()
        now, state = simulation.ticks, simulation.state_hash()
        timeline.seek(self.rng.randint(timeline.first, now))
        if self.rng.random() < 0.5:
            timeline.seek(now)
            assert simulation.state_hash() == state

    def try_snapshot(self):
        return self.owner.snapshot()

    def try_restore(self):
        self.call(self.owner.restore, self.any(sim.Snapshot))
        self.timeline().clear()
