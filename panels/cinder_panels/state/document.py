"""The open project's document, with its edits and their undo history."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from cinder import CinderError
from cinder.project import Document, History, Project, get_value, set_value
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.text import side_effects

KeyPath = tuple[str | int, ...]
"""The place of a value in the document, such as `("player", "character", "jump_height")`."""


@dataclass(frozen=True)
class SideEffects:
    """What the edit that made a document changed, besides what was asked for."""

    document: Document
    lines: Sequence[str]
    panel: str
    """The title of the panel that lists them."""
    cure: MenuCommand | None


class OpenDocument:
    """The document that is being edited. An edit that is refused is reported in the status bar."""

    def __init__(self, project: Project, playable: Document, notices: Notices) -> None:
        self.folder = project.folder
        """The folder in which the document's assets are found."""
        self.file_name = project.file_name
        """The name of the project's TOML file in that folder."""
        self.history = History(project.document)
        self.playable = playable
        """The document as the simulation plays it, with stand-ins for whatever is broken."""
        self.refused: Document | None = None
        """The last document that the simulation would not take, and that was undone for it."""
        self.complete: Callable[[Document, Document], tuple[Document, list[str]]] = lambda _, new: (new, [])
        """Given the documents before and after an edit, it adds what follows from it, and says what."""
        self.follow_up: Callable[[Document], Document] = lambda new: new
        """Passes an edit of a prefab's instance on to the prefab, while that is being edited."""
        self.side_effects: SideEffects | None = None
        self._notices = notices
        self._values: tuple[Document, dict[KeyPath, Any]] = (project.document, {})

    @property
    def current(self) -> Document:
        """The document with every edit so far."""
        return self.history.document

    @property
    def project(self) -> Project:
        """The current document together with its folder."""
        return Project(self.folder, self.history.document, self.file_name)

    def value_at(self, path: KeyPath) -> Any:
        """Returns the value at a path. It is kept until the next edit, since sliders ask in every frame."""
        document, values = self._values
        if document is not self.history.document:
            document, values = self._values = (self.history.document, {})
        if path not in values:
            values[path] = get_value(document, path)
        return values[path]

    def edit(
        self, path: KeyPath, value: object, label: str, gesture: Hashable = None, *, as_given: bool = False
    ) -> None:
        """Sets one value. Edits with the same `gesture`, such as those of a drag, undo as one step.

        Unless it is to be taken `as_given`, clips that it adds are measured, and side effects are announced.
        """
        old, lines = self.current, list[str]()
        try:
            new = self.follow_up(set_value(old, path, value))
            if not as_given and new.player.animator is not old.player.animator:
                new, lines = self.complete(old, new)
                lines += side_effects.of_graph_edit(old, new)
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)
            return
        self.history.commit(new, label, gesture)
        self.announce(f"{label}.", lines)

    def announce(
        self, headline: str, lines: Sequence[str], panel: str = "Graph", cure: MenuCommand | None = None
    ) -> None:
        """Tells what the edit that was just made also changed: in the status bar, the Log and a panel."""
        if lines:
            self.side_effects = SideEffects(self.current, lines, panel, cure)
            self._notices.tell(" ".join([f"{headline} Also:" * bool(headline), *lines]).strip())

    def try_edit(self, label: str, change: Callable[[], Document], gesture: Hashable = None) -> bool:
        """Replaces the document with what `change` returns, and returns whether that changed it."""
        before = self.current
        try:
            self.edit((), change(), label, gesture)
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)
        return self.current is not before

    def undo(self) -> None:
        """Takes back the last edit, if there is one."""
        if label := self.history.undo_label:
            self.history.undo()
            self._notices.tell(f"Undid: {label}")

    def redo(self) -> None:
        """Makes the last undone edit again, if there is one."""
        if label := self.history.redo_label:
            self.history.redo()
            self._notices.tell(f"Redid: {label}")
