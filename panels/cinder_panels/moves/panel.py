"""The Moves panel: the list, the chosen move's timing and settings, and the last presses."""

import itertools
from collections.abc import Callable
from functools import partial

from imgui_bundle import imgui

from cinder import printable
from cinder.fit import move_presets
from cinder.project import Move
from cinder.sim import TICK, ActiveMove
from cinder_panels import widgets
from cinder_panels.fit.bones import bones_of
from cinder_panels.moves import presses
from cinder_panels.moves.arc import MoveArc
from cinder_panels.moves.bar import PhaseBar, phase_spans
from cinder_panels.moves.context import MoveContext
from cinder_panels.moves.listing import MoveList
from cinder_panels.moves.settings import MoveSettings
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.move_lists import PLAYER
from cinder_panels.state.notices import Notices
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.state.selection import Selection
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.settings import title
from cinder_panels.widgets import controls
from cinder_panels.widgets.file_slots import FileSlots

_WIDE = 40  # ems; from this width the list stands beside the chosen move
_LEAST_FOR_SETTINGS = 7  # ems; with less room than this, the whole panel scrolls


class MovesPanel(Panel):
    """Adds and tunes the moves of the player, or of the placed character that is selected or played."""

    title = "Moves"

    def __init__(
        self,
        doc: OpenDocument,
        transport: Transport,
        view: ViewportState,
        selection: Selection,
        inputs: PlayerInput,
        notices: Notices,
        window: WindowRequests,
        files: FileSlots,
    ) -> None:
        self._doc, self._transport, self._selection = doc, transport, selection
        self._inputs, self._window = inputs, window
        self.context = MoveContext(doc, transport.sim, notices)
        self.arc = MoveArc(self.context, transport, view, window)
        self._list = MoveList(self.context, inputs)
        self._bar = PhaseBar(self.context)
        self._settings = MoveSettings(self.context, inputs, window, lambda: bones_of(self.arc.model), files)

    def commands(self) -> list[MenuCommand]:
        self._follow_selection()
        ids = [each.id for each in self.context.moves]
        adding = [
            MenuCommand("Scene/Add a move", title(name), partial(self._add, name), enabled=name not in ids)
            for name in move_presets()
        ]
        on_the_move: dict[str, Callable[[], None]] = {}
        if move := self.context.move:
            on_the_move = {
                "F2": partial(self._list.ask_for_name, move.id),
                "Ctrl+D": partial(self._list.duplicate, move),
                "Delete": partial(self._list.remove, move),
            }
        return [
            *(
                MenuCommand("", "", action, keys, panels=(self.title,))
                for keys, action in on_the_move.items()
            ),
            *adding,
            MenuCommand("Scene/Add a move", "Blank move…", partial(self._add, None)),
            *(MenuCommand("", f"Edit the move {id}", partial(self._show, id)) for id in ids),
        ]

    def draw(self) -> None:
        context = self.context
        self._follow_selection()
        if controls.room() < widgets.em(_WIDE) or not context.moves:
            self._draw_list(0.17)
            self._draw_move(presses.height())
            self._draw_presses()
            return
        if imgui.begin_child("list", (widgets.em(19), 0)):
            self._draw_list(0.5)
            self._draw_presses()
        imgui.end_child()
        imgui.same_line(0, widgets.em())
        if imgui.begin_child("move"):
            self._draw_move(0)
        imgui.end_child()

    def close(self) -> None:
        self.arc.close()

    def _draw_list(self, share: float) -> None:
        self._draw_owner()
        self._list.draw(share)

    def _draw_move(self, room_below: float) -> None:
        context = self.context
        if not (move := context.move):
            return
        running = context.running().get(move.id)
        self._bar.draw(move, running, self._ticks_in_phase(move, running) if running else 0)
        self.arc.draw(move)
        self._settings.draw_tabs()
        height = max(imgui.get_content_region_avail().y - room_below, widgets.em(_LEAST_FOR_SETTINGS))
        if imgui.begin_child(f"settings {context.page}", (0, height)):
            self._settings.draw(context.move or move)
        imgui.end_child()

    def _draw_presses(self) -> None:
        if moves := self.context.moves:
            presses.draw(self._transport.timeline, self.context.character, moves)

    def _add(self, preset: str | None) -> None:
        self._window.show_panel(self.title)
        if preset:
            self._list.add_preset(preset)
        else:
            self._list.ask_for_name()

    def _show(self, id: str) -> None:
        self._window.show_panel(self.title)
        self.context.chosen = id

    def _follow_selection(self) -> None:
        """Turns to the character that is selected, or else to the one that the controls drive."""
        scene, ids = self._doc.current.scene, (*self._selection.ids[-1:], self._inputs.possessed)
        self.context.character = next(
            (id for id in ids if id is None or (id in scene and scene[id].character)), None
        )

    def _draw_owner(self) -> None:
        """Says whose moves these are, for a placed character, with the button that changes that."""
        context, doc = self.context, self._doc
        if context.character is None:
            return
        label, owner = printable(doc.current.scene[context.character].label), context.owner
        path, width = ("entities", context.character, "character", "moves"), controls.room()
        if owner == path[:-1]:
            widgets.note(f'"{label}" has these moves of its own.')
            if widgets.button(
                "Use the shared moves", "shared moves", width=width, tip="Discard this character's own moves."
            ):
                doc.edit(path, None, f"Drop the moves of {label}")
            return
        source = "the player" if owner == PLAYER else f'its design "{printable(owner[1])}"'
        widgets.note(f'"{label}" shares these moves with {source}.')
        if widgets.button(
            "Give it moves of its own",
            "own moves",
            width=width,
            tip="They begin as a copy of the shared ones.",
        ):
            context.give_own_moves()

    def _ticks_in_phase(self, move: Move, running: ActiveMove) -> int:
        """Returns how long a move has been in its phase."""
        if running.phase == "recovery" and self.context.character is None:
            # Landing or letting go may have ended the active phase at any time.
            now = self._transport.sim.ticks
            past = reversed(self._transport.timeline.moments(now - round(move.recovery / TICK), now))
            phases = ({(each.id, each.phase) for each in moment.moves} for moment in past)
            return len(list(itertools.takewhile(lambda each: (move.id, "recovery") in each, phases)))
        return max(round(running.time / TICK) - phase_spans(move)[running.phase][0], 0)
