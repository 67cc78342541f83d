"""The base class of every panel."""

from cinder.platform import FileDropped
from cinder_panels.state.menu_command import MenuCommand


class Panel:
    """One dockable window of the editor. Only `title` and `draw` are required.

    Its constructor takes the parts of the editor's state that it uses. It lives as long as the open project:
    opening another closes every panel and makes new ones.
    """

    title: str
    """The text on its tab, and the name by which it is shown and its docking is saved."""

    def draw(self) -> None:
        """Draws the panel's contents. It is called only while the panel can be seen."""
        raise NotImplementedError

    def update(self) -> None:
        """Does the panel's work for one frame, whether or not it can be seen."""

    def commands(self) -> list[MenuCommand]:
        """Returns what the panel adds to the menus, the shortcuts and the command palette."""
        return []

    def take_dropped_file(self, event: FileDropped) -> bool:
        """Handles a file that was dropped on the window, and returns whether it was for this panel."""
        return False

    def close(self) -> None:
        """Releases what the panel holds, when its project closes."""
