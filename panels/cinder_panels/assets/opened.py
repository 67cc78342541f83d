"""The model files that the user has opened in the Assets panel."""

from pathlib import Path

from cinder.models import Model
from cinder_panels.state.file_watcher import FileWatcher


class OpenedModels:
    """The opened models, and which one is on show. They belong to no project, and so outlive it."""

    def __init__(self) -> None:
        self.models: dict[Path, Model] = {}
        self.chosen: Path | None = None
        """The file of the model on show, or None for the player's model."""
        self.changed: set[Path] = set()
        """The models whose files have changed since they were read."""
        self._watcher = FileWatcher()

    def poll(self) -> None:
        """Adds to `changed` each model that has been exported again."""
        owners = {file: path for path, model in self.models.items() for file in (path, *model.files)}
        self.changed.update(owners[file] for file in self._watcher.changed(owners))
