"""Random calls on an animation system."""

import contextlib
import functools

import numpy as np
from msgspec.structs import replace

from cinder import CinderError, anim
from cinder.gltf import load_model
from tests.abuse import specimens
from tests.abuse.calls.caller import Caller, assert_numbers
from tests.anim.rigs import RIG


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
        assert_numbers(*self.call(self.owner.poses, [self.player() for _ in range(self.pick(0, 1, 3))]))
        animator, crowd = self.any(anim.Animator), self.any(anim.Crowd)
        assert_numbers(animator.pose().bones, animator.root_motion.translation, crowd.root_motion)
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
