"""The user's preferences, and the folders outside any project in which the sandbox keeps files."""

import contextlib
import json
import os
import zlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
import platformdirs
from msgspec import Struct

from cinder import BadFileError, printable, write_file

_MOST_RECENT = 10
_LARGEST_SETTINGS = 1 << 20


@dataclass(frozen=True)
class UserFolders:
    """The user's folders for Cinder's settings and for its autosaves."""

    config: Path
    state: Path

    @staticmethod
    def usual() -> "UserFolders | None":
        """Returns the system's usual folders, or None for a user who has no home."""
        try:
            config, state = platformdirs.user_config_path("cinder"), platformdirs.user_state_path("cinder")
        except (RuntimeError, OSError):
            return None
        return UserFolders(config, state) if config.is_absolute() and state.is_absolute() else None


class SavedLayout(Struct, frozen=True):
    """The window's layout as it is kept between runs."""

    shown: dict[str, bool]
    docking: str
    """ImGui's own description of the docked windows."""
    checksum: int
    """The CRC of `docking`, since ImGui trusts that text and may crash if it is damaged."""
    side_width: float
    bottom_height: float

    @staticmethod
    def of(shown: dict[str, bool], docking: str, measures: tuple[float, float]) -> "SavedLayout":
        """Returns a layout with its checksum filled in."""
        return SavedLayout(dict(shown), docking, zlib.crc32(docking.encode(errors="replace")), *measures)

    @property
    def is_whole(self) -> bool:
        """Whether the checksum is right and the sizes are sensible."""
        measures = (self.side_width, self.bottom_height)
        return all(1 <= each < 1e5 for each in measures) and self == self.of(
            self.shown, self.docking, measures
        )


class Settings(Struct, frozen=True):
    """The contents of settings.json."""

    cinder_settings: int = 1
    welcomed: bool = False
    show_controls: bool = True
    recent: tuple[str, ...] = ()
    layout: SavedLayout | None = None
    """The layout of the Play workspace."""
    other_layouts: dict[str, SavedLayout] = {}
    """The layouts of the other workspaces, by their names."""
    workspace: str = "Play"
    sound_device: str | None = None
    """The name of the output device that the user chose, or None for the system's default."""
    allowed_rules: tuple[str, ...] = ()
    """The real paths of the files of rules that the user has agreed to run."""
    godot_links: dict[str, str] = {}
    """For each project's file, by its real path, the Godot export to which the sandbox sends its values."""

    @property
    def layouts(self) -> dict[str, SavedLayout]:
        """Every saved layout, by the name of its workspace."""
        return self.other_layouts | ({"Play": self.layout} if self.layout else {})


class Preferences:
    """Reads and writes settings.json. A failure only adds a message to `notes`."""

    def __init__(self, folders: UserFolders | None) -> None:
        self.notes: list[str] = []
        self._file = folders.config / "settings.json" if folders else None
        self.settings = Settings(welcomed=folders is None)
        try:
            self.settings = self._read()
        except (OSError, ValueError, RecursionError) as error:
            self.notes.append(f"{printable(self._file)} is damaged ({printable(error)}), so it is ignored.")

    def change(self, **changes: object) -> None:
        """Writes these settings and no others, so that what another sandbox has changed meanwhile is kept."""
        with contextlib.suppress(OSError, ValueError, RecursionError):
            self.settings = self._read()
        old, self.settings = self.settings, msgspec.structs.replace(self.settings, **changes)
        if self._file is None or self.settings == old:
            return
        try:
            write_file(self._file, json.dumps(msgspec.to_builtins(self.settings), indent=1).encode())
        except BadFileError as error:
            self._file = None
            self.notes.append(f"settings.json cannot be written, so no layout is remembered. {error}")

    def note_project(self, folder: Path) -> None:
        """Puts a project's folder at the top of the recent ones."""
        with contextlib.suppress(OSError, ValueError, RecursionError):
            self.settings = self._read()
        recent = dict.fromkeys([os.path.normpath(folder), *self.settings.recent])
        self.change(recent=tuple(recent)[:_MOST_RECENT])

    def allows(self, file: Path) -> bool:
        """Returns whether the user has agreed to run this file of rules."""
        with contextlib.suppress(OSError, ValueError, RecursionError):
            self.settings = self._read()
        return _real_paths(file) <= set(self.settings.allowed_rules)

    def set_allowed(self, file: Path, allowed: bool) -> None:
        """Remembers that the user agrees to run this file of rules, or forgets it."""
        with contextlib.suppress(OSError, ValueError, RecursionError):
            self.settings = self._read()
        known, paths = set(self.settings.allowed_rules), _real_paths(file)
        self.change(allowed_rules=tuple(sorted(known | paths if allowed else known - paths)))

    def godot_link(self, project_file: Path) -> Path | None:
        """Returns the folder of the Godot export that a project's values are sent to, if there is one."""
        with contextlib.suppress(OSError, ValueError, RecursionError):
            self.settings = self._read()
        folder = self.settings.godot_links.get(os.path.realpath(project_file))
        return Path(folder) if folder else None

    def set_godot_link(self, project_file: Path, folder: Path | None) -> None:
        """Remembers where to send a project's values, or with None forgets it."""
        self.godot_link(project_file)
        key = os.path.realpath(project_file)
        others = {file: each for file, each in self.settings.godot_links.items() if file != key}
        self.change(godot_links=others | ({key: os.path.realpath(folder)} if folder else {}))

    def _read(self) -> Settings:
        if self._file is None or not os.path.isfile(self._file):  # noqa: PTH113 (it never raises)
            return self.settings
        with self._file.open("rb") as stream:
            settings = msgspec.convert(json.loads(stream.read(_LARGEST_SETTINGS)), Settings)
        if settings.cinder_settings != 1:
            raise ValueError(f"it is of version {settings.cinder_settings}")
        if not all(each.is_whole for each in settings.layouts.values()):
            raise ValueError("its layout has been changed")
        return settings


def _real_paths(file: Path) -> set[str]:
    """Returns where a file is, and where it leads. So a link to a file that is allowed is not allowed too."""
    return {str(Path(os.path.realpath(file.parent), file.name)), os.path.realpath(file)}
