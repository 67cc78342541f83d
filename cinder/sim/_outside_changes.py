"""Notices calls that change a world from outside its tick, which no take can hold."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

from cinder._errors import printable
from cinder._owner import Owner, wrap_native

# The native calls of the physics world and the animation system that alter state. Steering a character is
# not among them, since the next tick steers every character anew.
CHANGING_CALLS = frozenset(
    """
    add add_bodies add_character add_joint add_ragdoll configure_body configure_character
    drive_characters finish_poses get_up go_limp launch_character move_bodies play push_body remove
    restore seek set_graph set_gravity set_layers set_motor set_parameter shove stand step strike
    teleport_body teleport_character update weaken_characters
    """.split()  # noqa: SIM905
)
_REPLAYABLE = ("cinder.sim._tick", "cinder.sim._internal")


class OutsideChanges:
    """Collects such calls while `calls` is a dict. Until `watch` is first called, it costs nothing."""

    def __init__(self, *owners: Owner) -> None:
        self._unwatched = owners
        self.calls: dict[str, None] | None = None
        """Each call as text such as "Body.apply_impulse (game.py, line 12)", in order and without repeats."""

    def watch(self) -> None:
        for owner in self._unwatched:
            wrap_native(owner, lambda native: _Watched(native, self.note))
        self._unwatched, self.calls = (), {}

    def note(self) -> None:
        """Adds the public call that is under way, unless it is the tick's own."""
        if self.calls is None:
            return
        call = caller = sys._getframe(1)
        if any(_module_of(frame).startswith(_REPLAYABLE) for frame, _ in traceback.walk_stack(call)):
            return
        while _module_of(caller).startswith("cinder.") and caller.f_back:
            call, caller = caller, caller.f_back
        owner = f"{type(call.f_locals['self']).__name__}." if "self" in call.f_locals else ""
        place = f"{Path(caller.f_code.co_filename).name}, line {caller.f_lineno}"
        self.calls[printable(f"{owner}{call.f_code.co_name} ({place})")] = None


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


class _Watched:
    """Stands in for a native owner, and reports each of its changing calls that succeeds."""

    def __init__(self, native: object, report: Callable[[], None]) -> None:
        self._native, self._report = native, report

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._native, name)

        def reporting(*arguments: object) -> object:
            result = method(*arguments)
            self._report()
            return result

        setattr(
            self, name, reporting if name in CHANGING_CALLS else method
        )  # so that it is looked up only once
        return getattr(self, name)
