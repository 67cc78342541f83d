"""What panels can ask of the window that holds them."""

from dataclasses import dataclass


@dataclass
class WindowRequests:
    """Requests that the window reads and clears once a frame."""

    wanted_panel: str | None = None
    """The title of a panel to show and bring to the front."""
    animating: bool = False
    """A panel sets this in each frame in which it moves by itself, or a paused editor stops drawing."""

    def show_panel(self, title: str) -> None:
        """Brings the panel with that title to the front, and opens it if it is closed."""
        self.wanted_panel = title
