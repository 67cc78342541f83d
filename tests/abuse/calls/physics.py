"""Random calls on a physics world."""

import contextlib
import functools
import random

from msgspec.structs import asdict, replace

from cinder import CinderError, physics
from tests.abuse import inventing
from tests.abuse.calls.caller import Caller, assert_numbers

_ROOMY, _CRAMPED = {"max_bodies": 200}, {"max_bodies": 6, "max_characters": 1, "max_events": 2}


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
        assert_numbers(*group.poses(), *group.velocities())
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
        assert_numbers(joint.anchors, joint.axis)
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
        assert_numbers(*(each.point for each in events.begun + self.call(events.hardest, 3, min_speed=1)))
        state = self.any(physics.CharacterController).state
        assert_numbers(state.position, state.velocity, state.heading)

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
