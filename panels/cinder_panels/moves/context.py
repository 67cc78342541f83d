"""What the parts of the Moves panel share: whose moves are on show, the chosen one, and the way to edit."""

from collections.abc import Callable, Hashable

from msgspec import to_builtins
from msgspec.structs import replace

from cinder import CinderError, Simulation, printable
from cinder.project import Document, Move, get_value, set_value
from cinder.sim import ActiveMove
from cinder_panels.moves import edits
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.move_lists import owner_of, without_missing_states
from cinder_panels.state.notices import Notices
from cinder_panels.text.settings import title

MAIN_PAGE = "Main"


class MoveContext:
    """The Moves panel's character, chosen move and page, and the way in which its parts edit that move."""

    def __init__(self, doc: OpenDocument, sim: Simulation, notices: Notices) -> None:
        self.doc, self.sim, self.notices = doc, sim, notices
        self.character: str | None = None
        """The character whose moves are on show: a placed one's ID, or None for the player."""
        self.chosen: str | None = None
        """The ID of the move on show. If there is no such move, the first is shown."""
        self.page = MAIN_PAGE

    @property
    def owner(self) -> KeyPath:
        """The path of what holds the character's moves: itself, its design, or the player."""
        return owner_of(self.doc.current, self.character)

    @property
    def moves(self) -> tuple[Move, ...]:
        """The character's moves."""
        return tuple(get_value(self.doc.current, self.owner).moves)

    @property
    def move(self) -> Move | None:
        """The move on show, or None if the character has no moves."""
        moves = self.moves
        return next((each for each in moves if each.id == self.chosen), moves[0] if moves else None)

    def path_of(self, move: Move) -> KeyPath:
        """Returns a move's path in the document."""
        return (*self.owner, "moves", move.id)

    def running(self) -> dict[str, ActiveMove]:
        """Returns the moves that the character is doing now, by their IDs."""
        try:
            return {each.id: each for each in self.sim.active_moves(self.character)}
        except CinderError:  # after a rewind, or while a take loops, it may not be in the scene
            return {}

    def give_own_moves(self) -> None:
        """Gives the placed character a copy of the moves that it has been sharing."""
        document = self.doc.current
        entity = document.scene[str(self.character)]
        assert entity.character
        changed = replace(entity, character=replace(entity.character, moves=self.moves))
        entities = tuple(changed if each is entity else each for each in document.entities)
        label = f"Give {printable(entity.label)} its own moves"
        self.doc.edit((), without_missing_states(replace(document, entities=entities)), label)

    def set(self, path: KeyPath, value: Callable[[], object], label: str, gesture: Hashable = None) -> None:
        """Sets a value of the move on show, by its path within the move. It tells what else had to change."""
        move = self.move
        assert move
        others: dict[str, object] = {}

        def change() -> Document:
            new, needed = edits.with_setting(move, path, value())
            document = set_value(self.doc.current, self.path_of(move), new)
            others.update(needed)
            return document

        self.doc.try_edit(f"{label} of {move.id}", change, gesture)
        if others:
            # One wording for a whole drag, or each frame of it would chime.
            changes = [_change_text(name, new, is_brief=bool(gesture)) for name, new in others.items()]
            self.notices.tell(f"{move.id} also changed: {', '.join(changes)}.")


def _change_text(name: str, value: object, *, is_brief: bool) -> str:
    if is_brief:
        return f"its {title(name).lower()} was adjusted"
    plain = to_builtins(value)
    text = "off" if plain in (None, False) else ", ".join(plain) if isinstance(plain, tuple | list) else plain
    return f"its {title(name).lower()} is now {text}"
