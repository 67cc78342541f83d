"""The open project's document, with its edits and their undo history."""

from collections.abc import Callable, Hashable

from cinder import CinderError
from cinder.project import Document, History, Project, set_value
from cinder_panels.state.notices import Notices

KeyPath = tuple[str | int, ...]
"""The place of a value in the document, such as `("player", "character", "jump_height")`."""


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
        self._notices = notices

    @property
    def current(self) -> Document:
        """The document with every edit so far."""
        return self.history.document

    @property
    def project(self) -> Project:
        """The current document together with its folder."""
        return Project(self.folder, self.history.document, self.file_name)

    def edit(self, path: KeyPath, value: object, label: str, gesture: Hashable = None) -> None:
        """Sets one value. Edits with the same `gesture`, such as those of a drag, undo as one step."""
        try:
            self.history.commit(set_value(self.current, path, value), label, gesture)
        except CinderError as error:
            self._notices.tell(str(error), is_error=True)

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
