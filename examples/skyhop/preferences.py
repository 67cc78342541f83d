"""The player's own bindings and volumes, saved apart from the project."""

from pathlib import Path

import msgspec

from cinder import CinderError
from cinder.input import InputMap
from cinder.project import Project


class Preferences:
    def __init__(self, project: Project, folder: Path) -> None:
        self._defaults = project.document.bindings
        self._bindings_file, self._volumes_file = folder / "bindings.txt", folder / "volumes.json"
        self.problem = ""
        self.reset()
        try:
            self._load()
        except (CinderError, OSError, msgspec.DecodeError) as error:
            self.problem = f"Some options in {folder} could not be read, so they are reset: {error}"

    def reset(self) -> None:
        self.bindings = self._defaults
        self.volumes: dict[str, int] = {}
        """Each bus's volume, in tenths of its level in the project."""

    def save(self) -> None:
        try:
            self._volumes_file.parent.mkdir(parents=True, exist_ok=True)
            self.bindings.save(self._bindings_file)
            self._volumes_file.write_bytes(msgspec.json.encode(self.volumes))
            self.problem = ""
        except (CinderError, OSError) as error:
            self.problem = f"The options could not be saved: {error}"

    def _load(self) -> None:
        if self._bindings_file.exists():
            # Merge control by control, so that a file saved by another version of the game still loads.
            for control in InputMap.load(self._bindings_file).controls:
                if control.name in self._defaults and self._defaults[control.name].kind == control.kind:
                    self.bindings = self.bindings.with_control(control)
        if self._volumes_file.exists():
            volumes = msgspec.json.decode(self._volumes_file.read_bytes(), type=dict[str, int])
            self.volumes = {bus: min(max(tenths, 0), 10) for bus, tenths in volumes.items()}
