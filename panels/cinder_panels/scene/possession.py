"""The commands that choose which character the controls drive."""

from functools import partial

from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.state.selection import Selection


class Possession:
    """Hands the controls, or a second gamepad, to the selected character."""

    def __init__(
        self, doc: OpenDocument, selection: Selection, inputs: PlayerInput, notices: Notices
    ) -> None:
        self._doc, self._selection, self._inputs, self._notices = doc, selection, inputs, notices

    def commands(self) -> list[MenuCommand]:
        """Returns two commands. With no placed character selected, each gives back what it took."""
        scene, inputs = self._doc.current.scene, self._inputs
        chosen = next(
            (id for id in reversed(self._selection.entities) if id in scene and scene[id].character), None
        )
        plays = None if chosen == inputs.possessed else chosen
        second = None if chosen == inputs.second_character else chosen
        return [
            MenuCommand(
                "Scene",
                "Play as the player again" if inputs.possessed and not plays else "Play as this character",
                partial(self._possess, plays),
                "Ctrl+U",
                bool(plays or inputs.possessed),
            ),
            MenuCommand(
                "Scene",
                "Take back the second gamepad"
                if inputs.second_character and not second
                else "Give it the second gamepad",
                partial(self._give_pad, second),
                "",
                bool(second or inputs.second_character),
            ),
        ]

    def _possess(self, id: str | None) -> None:
        self._inputs.possessed = id
        if id == self._inputs.second_character:
            self._inputs.give_second_pad(None)
        self._notices.tell(
            f"You play as {self._name(id)}. Ctrl+U goes back." if id else "You play as the player."
        )

    def _give_pad(self, id: str | None) -> None:
        self._inputs.give_second_pad(id)
        if id == self._inputs.possessed:
            self._inputs.possessed = None
        if id:
            pad = (
                self._inputs.pads[max(self._inputs.pads)].name
                if self._inputs.pads
                else "The next gamepad to be plugged in"
            )
            self._notices.tell(f"{pad} drives {self._name(id)}.")

    def _name(self, id: str) -> str:
        return f'"{self._doc.current.scene[id].label}"'
