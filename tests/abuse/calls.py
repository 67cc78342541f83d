"""Fuzzers of the three native modules, and of a simulation: random calls on their public API.

Each keeps two owners and every handle and snapshot that either gave out. So calls are also made with stale
handles, with another owner's, and after closing.
"""

import contextlib
import functools
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from msgspec.structs import asdict, replace

import cinder
from cinder import CinderError, anim, audio, physics, project, sim, takes
from cinder.fit import fit_character
from cinder.gltf import load_model
from tests.abuse import inventing, specimens
from tests.abuse.inventing import NONSENSE
from tests.anim.rigs import RIG
from tests.support.tones import write_tone

_CALLS = 80
_ROOMY, _CRAMPED = {"max_bodies": 200}, {"max_bodies": 6, "max_characters": 1, "max_events": 2}


@contextlib.contextmanager
def _switching_often():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


class Caller:
    """Its methods named `try_...` are the calls. `owner` is the one that the call is made on."""

    def __init__(self, rng, folder, owners, made):
        self.rng, self.folder, self.owners, self.made = rng, folder, owners, made
        self.owner_of, self.alone = {}, True

    @classmethod
    def fuzz(cls, rng, folder):
        caller = cls(rng, folder, [], [])
        with contextlib.ExitStack() as stack:
            for _ in range(2):
                caller.owners.append(owner := stack.enter_context(caller.new_owner()))
                caller.owner_of = dict.fromkeys(map(id, caller.made), owner) | caller.owner_of
            caller.run(_CALLS)
            if rng.random() < 0.25:
                other = cls(random.Random(rng.random()), folder, caller.owners, caller.made)
                caller.alone = other.alone = False
                with _switching_often(), ThreadPoolExecutor(1) as thread:
                    running = thread.submit(other.run, _CALLS // 2)
                    caller.run(_CALLS // 4)
                    caller.owners[0].close()
                    running.result()
            else:
                caller.check_tidy(caller.owners[0])
                caller.owners[0].close()
            caller.run(_CALLS // 8)

    def run(self, count):
        calls = [getattr(self, name) for name in dir(self) if name.startswith("try_")]
        for _ in range(count):
            self.owner, known = self.owners[self.rng.random() < 0.15], len(self.made)
            with contextlib.suppress(CinderError):
                if (made := self.rng.choice(calls)()) is not None:
                    self.made.append(made)
            self.owner_of |= dict.fromkeys(map(id, self.made[known:]), self.owner)

    def call(self, function, *args, **keywords):
        """Now and then with one argument that makes no sense."""
        args = list(args)
        if (args or keywords) and self.rng.random() < 0.04:
            key = self.rng.choice([*range(len(args)), *keywords])
            (args if isinstance(key, int) else keywords)[key] = self.rng.choice(NONSENSE)
        return function(*args, **keywords)

    def any(self, *kinds):
        found = [each for each in self.made if isinstance(each, kinds)]
        if not found:
            raise CinderError("none has been made yet")
        own = [each for each in found if self.owner_of.get(id(each), self.owner) is self.owner]
        # The latest are the likeliest to be alive.
        return self.rng.choice(own[-4:] if own and self.rng.random() < 0.8 else found)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def number(self, low=-1e6, high=1e6, usual=3.0):
        return inventing.number(self.rng, low, high, usual)

    def vector(self, limit=1e6, size=3):
        return inventing.vector(self.rng, limit, size)

    def settings(self, kind, names=None):
        return inventing.settings(self.rng, kind, names)


def _assert_numbers(*arrays):
    assert all(np.isfinite(each).all() for each in arrays)


class Physics(Caller):
    def new_owner(self):
        size = self.pick(_ROOMY, _ROOMY, _CRAMPED)
        world = physics.PhysicsWorld(workers=self.pick(0, 0, 2), **size)
        world.size = size
        floor = self.pick(physics.Box((9, 1, 9)), physics.HeightField([[1, 0.5, 1]] * 3, 6))
        motion = self.pick(physics.Motion.STATIC, physics.Motion.KINEMATIC)
        self.made += [
            world.add_body(floor, position=(0, -2, 0), motion=motion),
            world.add_character(position=(0, -1, 0)),
            *world.add_bodies(physics.Box(), [(0.7, y, 0) for y in range(3)], ccd=self.pick(True, False)),
        ]
        return world

    def check_tidy(self, world):
        kinds = (physics.Body, physics.CharacterController, physics.Joint, physics.Ragdoll)
        for each in self.made:
            for thing in each if isinstance(each, physics.BodyGroup) else [each] * isinstance(each, kinds):
                with contextlib.suppress(CinderError):
                    world.remove(world.lookup(thing.id))
        assert world.live_objects() == 0

    def shape(self):
        if self.rng.random() < 0.1:
            columns = self.pick(2, 3, 9)
            heights = [[self.number(-1e4, 1e4) for _ in range(columns)] for _ in range(self.pick(2, 5))]
            return physics.HeightField(heights, self.number(0.01, 100))
        if self.rng.random() < 0.1:
            corners = [self.vector() for _ in range(5)]
            return physics.TriangleMesh(corners, [self.rng.sample(range(5), 3) for _ in range(4)])
        return inventing.one_of(self.rng, physics.Shape)

    def body_settings(self):
        return asdict(self.settings(physics.BodySettings, {"layer": ["static", "moving", "character"]}))

    def try_add_body(self):
        pose = {"position": self.vector(), "rotation": self.vector(size=4)}
        return self.call(self.owner.add_body, self.shape(), **pose, **self.body_settings())

    def try_add_bodies(self):
        places = [self.vector() for _ in range(self.pick(0, 2, 7))]
        group = self.call(self.owner.add_bodies, self.shape(), places, motion=self.pick(*physics.Motion))
        self.made += group
        return group

    def try_add_character(self):
        settings = self.settings(physics.CharacterSettings)
        return self.call(self.owner.add_character, settings, position=self.vector(), heading=self.number())

    def try_add_joint(self):
        settings, other = (
            inventing.one_of(self.rng, physics.JointSettings),
            self.pick(None, self.any(physics.Body)),
        )
        return self.call(self.owner.add_joint, settings, self.any(physics.Body), other)

    def try_add_ragdoll(self):
        parts = [self.settings(physics.RagdollPart) for _ in range(self.pick(1, 3))]
        parts = [
            replace(each, name=f"{i}", parent=f"{i // 2}" if i else None) for i, each in enumerate(parts)
        ]
        ragdoll = self.call(
            self.owner.add_ragdoll, parts, position=self.vector(), rotation=self.vector(size=4)
        )
        self.made.append(ragdoll)
        self.made += ragdoll.bodies

    def try_remove(self):
        kinds = (physics.Body, physics.BodyGroup, physics.CharacterController, physics.Joint, physics.Ragdoll)
        self.call(self.owner.remove, self.any(*kinds))

    def try_configure(self):
        self.call(
            self.any(physics.Body).configure, shape=self.pick(None, self.shape()), **self.body_settings()
        )

    def try_push(self):
        body = self.any(physics.Body)
        self.call(
            self.pick(body.apply_force, body.apply_impulse), self.vector(1e12), self.pick(None, self.vector())
        )
        self.call(self.pick(body.apply_torque, body.apply_angular_impulse), self.vector(1e12))

    def try_place(self):
        body = self.any(physics.Body)
        self.call(self.pick(body.teleport, body.move_to), self.vector(), self.pick(None, self.vector(size=4)))
        self.call(functools.partial(setattr, body, self.pick("velocity", "angular_velocity")), self.vector())

    def try_group(self):
        group = self.call(self.owner.group, [self.any(physics.Body) for _ in range(self.pick(0, 1, 3))])
        _assert_numbers(*group.poses(), *group.velocities())
        self.call(group.move_to, [self.vector() for _ in group])

    def try_steer(self):
        buttons = {name: self.pick(True, False) for name in ("jump", "crouch", "exact")}
        self.call(
            self.any(physics.CharacterController).move, self.vector(500), facing=self.pick(None, 2), **buttons
        )

    def try_change_character(self):
        character = self.any(physics.CharacterController)
        self.call(
            character.teleport, self.pick(self.vector(), self.any(physics.Body).position), self.number()
        )
        character.settings = self.settings(physics.CharacterSettings)

    def try_motor(self):
        joint = self.any(physics.Joint)
        _assert_numbers(joint.anchors, joint.axis)
        self.call(joint.set_motor, self.number(-2700, 2700), self.number(0, 1e9))

    def try_world_settings(self):
        self.owner.gravity = self.vector(1000)
        layers = ("static", "moving", "character", "more")[: self.pick(1, 3, 3, 4)]
        self.owner.layers = physics.LayerConfig(layers, tuple((a, b) for a in layers for b in layers))

    def try_step(self):
        for _ in range(self.pick(1, 4)):
            self.call(self.owner.step, self.pick(*[1 / 60] * 8, 1e-4, 0.2))
        events = self.owner.events
        assert isinstance(events.ended + events.entered + events.left + events.slept + events.woke, list)
        _assert_numbers(*(each.point for each in events.begun + self.call(events.hardest, 3, min_speed=1)))
        state = self.any(physics.CharacterController).state
        _assert_numbers(state.position, state.velocity, state.heading)

    try_step_again = try_step

    def try_query(self):
        world, reach = self.owner, self.number(0, usual=20)
        only = {
            "ignore": self.pick(None, self.any(physics.Body)),
            "sensors": True,
            "mask": self.pick(0, 7, 7),
        }
        self.call(world.cast_ray, self.vector(), self.vector(), reach, **only)
        list(self.call(world.cast_rays, [self.vector() for _ in range(3)], self.vector(), reach))
        self.call(world.overlap_point, self.vector(), **only)
        world.contact_points()
        self.call(world.overlap_shape, self.shape(), self.vector(), rotation=self.vector(size=4))
        self.call(world.cast_shape, self.shape(), self.vector(), self.vector(), reach, **only)

    def try_snapshot(self):
        return self.owner.snapshot()

    def try_restore(self):
        """The same calls then give the same state as in a new world, which has no past to depend on."""
        snapshot, seed = self.any(physics.PhysicsSnapshot), self.rng.random()
        self.call(self.owner.restore, snapshot)
        if self.alone:
            with physics.PhysicsWorld(workers=0, **self.owner.size) as new:
                new.restore(snapshot)
                assert self.future(self.owner, seed) == self.future(new, seed)
            self.owner.restore(snapshot)

    def future(self, world, seed):
        things = []
        for each in self.made:
            with contextlib.suppress(CinderError, AttributeError):
                things.append(world.lookup(each.id))
        twin = Physics(random.Random(seed), self.folder, [world, world], things)
        twin.alone = False
        twin.run(12)
        world.step()
        return world.state_hash()


@functools.cache
def _rigs(folder):
    return (
        RIG,
        load_model(specimens.character().save(folder / "rig.glb")).rig,
        load_model(specimens.biped().save(folder / "biped.glb")).rig,
    )


class Animation(Caller):
    def new_owner(self):
        return anim.AnimationSystem(workers=self.pick(0, 2))

    def check_tidy(self, system):
        for each in self.made:
            if isinstance(each, anim.Animator | anim.Crowd):
                with contextlib.suppress(CinderError):
                    system.remove(
                        (system.lookup if isinstance(each, anim.Animator) else system.lookup_crowd)(each.id)
                    )
        assert system.live_objects() == 0

    def rig_and_graph(self):
        rig = self.pick(*_rigs(self.folder))
        bones = rig.skeleton.names
        names = {"clip": [clip.name for clip in rig.clips], "mask": bones, "exclude": bones}

        def layer(kind, prefix):
            ids = [f"{prefix}{i}" for i in range(self.pick(1, 2, 3))]
            states = tuple(self.settings(anim.State, names | {"id": [id]}) for id in ids)
            links = tuple(self.settings(anim.Transition, {"source": ids, "target": ids}) for _ in ids * 2)
            return replace(
                self.settings(kind, names | {"root_bone": bones}), states=states, transitions=links
            )

        parameters = tuple(self.settings(anim.Parameter, {"name": [name]}) for name in "abc")
        layers = tuple(replace(layer(anim.Layer, name), name=name) for name in "yz"[: self.pick(0, 0, 1, 2)])
        planting = anim.Planting(sync=self.pick(True, False))
        if len(bones) >= 6 and self.rng.random() < 0.6:
            joints = self.rng.sample(bones, 6)
            planting = replace(planting, left=anim.Leg(*joints[:3]), right=anim.Leg(*joints[3:]))
        return rig, replace(
            layer(anim.AnimatorGraph, "x"), parameters=parameters, layers=layers, planting=planting
        )

    def player(self):
        return self.any(anim.Animator, anim.Crowd)

    def try_add(self):
        return self.call(self.owner.add, *self.rig_and_graph(), phase=self.number(0, 1, 1))

    def try_add_crowd(self):
        phases = np.linspace(0, 1, self.pick(0, 1, 9, 300))
        return self.call(self.owner.add_crowd, *self.rig_and_graph(), phases)

    def try_remove(self):
        self.call(self.owner.remove, self.player())

    def try_use(self):
        self.call(self.player().use, *self.rig_and_graph())

    def try_set(self):
        self.call(self.player().set, self.pick(*"abc"), self.number())
        self.call(self.player().trigger, self.pick(*"abc"))

    def try_play(self):
        player = self.player()
        for _ in range(self.pick(1, 1, 40)):
            state = self.pick(*(state.id for layer in player.graph.all_layers for state in layer.states))
            self.call(player.play, state, self.number(0, 60), phase=self.number(0, 1, 1))

    def try_seek(self):
        self.call(self.any(anim.Animator).seek, self.number(0, 1, 1), self.pick(None, None, "y"))

    def try_update(self):
        self.call(self.owner.update, self.number(0, 3600, 0.2), pose=self.pick(True, False))

    try_update_again = try_update

    def try_read(self):
        _assert_numbers(*self.call(self.owner.poses, [self.player() for _ in range(self.pick(0, 1, 3))]))
        animator, crowd = self.any(anim.Animator), self.any(anim.Crowd)
        _assert_numbers(animator.pose().bones, animator.root_motion.translation, crowd.root_motion)
        assert animator.status.state
        self.call(crowd.status, self.pick(0, 8))
        self.call(crowd.fired, self.pick(*"abc"))

    def try_look_up(self):
        self.call(
            self.pick(self.owner.lookup, self.owner.lookup_crowd), self.player().id + self.pick(0, 0, 1)
        )

    def try_snapshot(self):
        return self.owner.snapshot()

    def try_restore(self):
        system, snapshot = self.owner, self.any(anim.AnimationSnapshot)
        futures = set()
        for _ in range(2):
            self.call(system.restore, snapshot)
            system.update(0.3)
            futures.add(system.state_hash())
        assert len(futures) == 1 or not self.alone


@functools.cache
def _tones(folder):
    kinds = ((1 / 8000, 8000), (0.05, 48_000), (1.3, 8000), (0.01, 384_000), (3, 500))
    return [write_tone(folder / f"{i}.wav", 200, *kind) for i, kind in enumerate(kinds)]


class Audio(Caller):
    def new_owner(self):
        engine = audio.AudioEngine(headless=True, sample_rate=self.pick(48_000, 48_000, 8000, 384_000))
        self.made.append(engine.master)
        return engine

    def check_tidy(self, engine):
        for voice in engine.voices():
            voice.stop()
        engine.render(engine.sample_rate // 20)
        engine.update()
        assert engine.live_sounds() == 0

    def try_add_bus(self):
        return self.call(self.owner.add_bus, "bus", self.any(audio.Bus))

    def try_remove_bus(self):
        self.call(self.owner.remove_bus, self.any(audio.Bus))

    def try_change_bus(self):
        values = {
            "parent": self.any(audio.Bus),
            "volume_db": self.number(-100, 24),
            "muted": self.pick(True, False),
            "solo": self.pick(True, False),
            "low_pass_hz": self.pick(None, self.number(10, 20_000, 9000)),
            "high_pass_hz": self.pick(None, self.number(10, 20_000, 9000)),
            "reverb_db": self.number(-80, 0),
            "max_voices": self.pick(None, 1, 3),
        }
        bus = self.any(audio.Bus)
        for name in self.rng.sample(sorted(values), 3):
            self.call(functools.partial(setattr, bus, name), values[name])

    def try_duck(self):
        levels = {"depth_db": self.number(-80, 0), "threshold_db": self.number(-80, 0, 80)}
        times = {"attack": self.number(0.001, 10), "release": self.number(0.001, 10)}
        self.call(self.any(audio.Bus).duck, self.pick(None, self.any(audio.Bus)), **levels, **times)

    def try_play(self):
        return self.call(
            self.owner.play,
            self.pick(*_tones(self.folder)),
            bus=self.any(audio.Bus),
            position=self.pick(None, self.vector()),
            velocity=self.vector(),
            loop=self.pick(True, False),
            stream=self.pick(True, False),
            volume_db=self.number(-80, 24),
            pitch=self.number(1 / 16, 16),
            fade_in=self.pick(0, self.number(0, 3600)),
            priority=self.pick(0, 1),
            attenuation=self.settings(audio.Attenuation),
        )

    try_play_again = try_play

    def try_change_voice(self):
        voice = self.any(audio.Voice)
        voice.volume_db, voice.pitch, voice.velocity = (
            self.number(-80, 24),
            self.number(1 / 16, 16),
            self.vector(),
        )
        voice.position = self.vector()

    def try_end_voice(self):
        self.call(self.any(audio.Voice).stop, self.number(0, 3600, 0.1))
        self.call(self.owner.release, self.any(audio.Voice))

    def try_listen(self):
        self.call(self.owner.set_listener, self.vector(), self.vector(), self.vector(), self.vector())

    def try_render(self):
        assert np.abs(self.call(self.owner.render, self.pick(0, 1, 127, 2000))).max(initial=0) <= 1
        _assert_numbers(*self.owner.spectrum(), self.any(audio.Bus).read_level().rms)

    def try_update(self):
        self.owner.update()
        self.owner.voices()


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

    def try_step(self):
        actions = {"move_x": self.number(), "move_y": self.number(), "heading": self.number()}
        actions |= {name: self.rng.random() < 0.2 for name in ("jump", "crouch", "sprint", "dodge", "limp")}
        for _ in range(self.pick(1, 1, 12)):
            self.call(self.timeline().step, actions)
        sim.build_render_scene(self.owner, 0.5)
        _assert_numbers(self.owner.player_pose()[0], self.owner.player_pose()[1].palette)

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
