"""Random calls on a public API.

A caller keeps two owners and every handle and snapshot that either gave out. So calls are also made with
stale handles, with another owner's, and after closing.
"""

import contextlib
import random
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cinder import CinderError
from tests.abuse import inventing
from tests.abuse.inventing import NONSENSE

_CALLS = 80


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


def assert_numbers(*arrays):
    assert all(np.isfinite(each).all() for each in arrays)
