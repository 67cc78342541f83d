"""What panels can ask of the window that holds them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class WindowRequests:
    """Requests that the window reads and clears once a frame, and where its focus is."""

    focused_panel: str | None = "Viewport"
    """The title of the panel that has the keyboard. It keeps it while a menu or a dialog is open."""
    wanted_panel: str | None = None
    """The title of a panel to show and bring to the front."""
    unwanted_panel: str | None = None
    """The title of a panel to close."""
    wanted_workspace: str | None = None
    """The name of a workspace to change to."""
    wanted_file: Path | None = None
    """A file to open in whichever way suits its kind."""
    animating: bool = False
    """A panel sets this in each frame in which it moves by itself, or a paused editor stops drawing."""

    def show_panel(self, title: str) -> None:
        """Brings the panel with that title to the front, and opens it if it is closed."""
        self.wanted_panel = title
