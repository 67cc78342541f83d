"""A take: all that it takes to play a run again."""

import functools
import hashlib
import importlib.metadata
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import CinderError, printable
from cinder._files import read_bytes
from cinder._maths import whole
from cinder._schema import Point, Settings, number
from cinder.models._internal import companion_files
from cinder.project import Document, Project
from cinder.project._internal import Change
from cinder.sim import TICK
from cinder.sim._internal import Actions, LoggedCommand, in_order
from cinder.takes._path import RecordedPath

MOST_TICKS = round(4 * 3600 / TICK)
MOST_UNRECORDED = 20


class Patch(Settings, frozen=True, tag="edit"):
    """An `Edit`, as its differences from the document before it."""

    changes: tuple[Change, ...]


Logged: TypeAlias = Patch | LoggedCommand


class Start(Settings, frozen=True):
    position: Point
    heading: Annotated[float, number(-1e6, 1e6, "About +Y", "rad")] = 0.0


class Take(Struct, frozen=True, kw_only=True):
    """A recorded run from a reset scene.

    It holds input and no snapshots, so it can be played against other values.
    """

    _start: Start
    _actions: tuple[Actions, ...]
    _commands: Mapping[int, tuple[Logged, ...]] = {}
    """The commands, by the number of ticks that had run before them."""
    _hashes: Mapping[int, str] = {}
    _parts: tuple[str, ...] = ()
    """The names of the state parts in each hash. A take of version 1 has none."""
    _path: RecordedPath | None = None
    _unrecorded: tuple[tuple[int, str], ...] = ()
    """Each call that changed the run in a way that a take cannot hold, with the first tick of it."""
    _assets: Mapping[str, str] = {}
    _made_by: str = ""
    _rules: str = ""
    """A hash of the code of the rules that it was recorded under, if there were any."""
    document: Document | None = None
    """The document that it began under. A built-in example's take has none: it is only input."""

    @property
    def ticks(self) -> int:
        """The take's length, in ticks of 1/60 s."""
        return len(self._actions)

    def trimmed(self, ticks: int) -> "Take":
        """Returns a copy that ends after so many ticks."""
        ticks = whole(ticks, "ticks", 1, self.ticks)
        return replace(
            self,
            _actions=self._actions[:ticks],
            _commands={tick: each for tick, each in self._commands.items() if tick < ticks},
            _path=self._path and self._path.trimmed(ticks),
            _unrecorded=tuple(each for each in self._unrecorded if each[0] < ticks),
            _hashes={tick: each for tick, each in self._hashes.items() if tick <= ticks},
        )

    def describe(self) -> dict[str, object]:
        """Returns a summary of the take as plain values, as `cinder inspect` prints it."""
        return {
            "ticks": self.ticks,
            "seconds": self.ticks * TICK,
            "project": self.document and self.document.name,
            "seed": self.document and self.document.seed,
            "made_by": self._made_by,
            "start": list(self._start.position),
            "actions": list(action_names(self)),
            "characters": driven_characters(self),
            "commands": sum(map(len, self._commands.values())),
            "state_hashes": len(self._hashes),
            "has_rules": bool(self._rules),
            "has_path": self._path is not None,
            "warnings": [unrecorded_warning(*each) for each in self._unrecorded],
            "assets": len(self._assets),
        }


def unrecorded_warning(tick: int, call: str) -> str:
    return (
        f"a call to {printable(call)} changed the run at tick {tick} of its recording. A take holds actions "
        "and commands, so its replay leaves that call out. Use a command such as Impulse, or rules."
    )


def driven_characters(take: Take) -> list[str]:
    """The IDs of the placed characters that a take gives actions to."""
    return sorted({id for actions in take._actions for id, _ in actions.others})


def action_names(take: Take) -> tuple[str, ...]:
    """The names of the actions that are ever other than zero in a take."""
    return in_order(frozenset().union(*{actions.names for actions in take._actions}))


@functools.cache
def this_release() -> str:
    try:
        return f"Cinder {importlib.metadata.version('cinder-sandbox')}"
    except importlib.metadata.PackageNotFoundError:  # a game may carry the package without its metadata
        return "Cinder"


def assets_of(document: Document | None) -> set[str]:
    return {*document.model_paths(), *document.sound_paths()} if document else set()


def asset_hashes(project: Project, assets: Iterable[str]) -> dict[str, str]:
    """A hash of each of those files that can be read. A model's covers its buffers and textures."""
    sounds, hashes = set(project.document.sound_paths()), {}
    for asset in sorted(assets):
        file, digest = project.path_of(asset), hashlib.blake2b(digest_size=16)
        try:
            digest.update(read_bytes(file))
            for each in () if asset in sounds else _companions(file):
                digest.update(read_bytes(each))
        except CinderError:
            continue
        hashes[asset] = digest.hexdigest()
    return hashes


def _companions(file: Path) -> tuple[Path, ...]:
    try:
        return companion_files(file)
    except CinderError:  # a sound that a command brought in, or a model that no longer loads
        return ()
