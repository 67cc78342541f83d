"""The list of a character's moves, and the buttons that add, copy, rename and remove them."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import CinderError
from cinder.fit import move_presets
from cinder.project import Document, Move
from cinder.sim import Edit, StartMove
from cinder_panels import widgets
from cinder_panels.moves import edits
from cinder_panels.moves.context import MAIN_PAGE, MoveContext
from cinder_panels.moves.keys import trigger_text
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.text.settings import title
from cinder_panels.widgets import controls, rows, theme

_FRAMES_TO_FOCUS = 4


class MoveList:
    """Lists the moves, each with its key and whether it runs, and changes which there are."""

    def __init__(self, context: MoveContext, inputs: PlayerInput) -> None:
        self._context, self._inputs = context, inputs
        self._notes: tuple[str, ...] = ()
        """What adding the last preset guessed or changed."""
        self._notes_for: str | None = None
        self._name: str | None = None
        """The name that is being typed, if one is."""
        self._renaming: str | None = None
        """The ID of the move that gets that name, or None if it is for a new one."""
        self._wants_focus = False
        self._focused_at = 0
        self._scrolled_to: str | None = None

    def draw(self, share: float) -> None:
        """Draws the list in up to that share of the height, or the presets if there are no moves."""
        context = self._context
        if context.moves:
            self._draw_rows(share)
        if self._name is not None:
            self._draw_name_field(self._name)
        elif move := context.move:
            self._draw_buttons(move)
        else:
            widgets.note("A move is an ability such as a dash or an attack. Click one to add it.", theme.TEXT)
            self._draw_presets(controls.room())
        self._draw_notes()

    def add_preset(self, name: str) -> None:
        """Adds a preset to the character's moves as one edit, and shows it."""
        context = self._context

        def added() -> Document:
            document, self._notes = edits.with_preset(context.doc.project, context.owner, name)
            return document

        if context.doc.try_edit(f"Add the move {name}", added):
            self._notes_for = name
            self._show_new(name, " ".join(self._notes))

    def ask_for_name(self, renaming: str | None = None) -> None:
        """Opens the field in which a move's new name is typed, or with None a new blank move's."""
        self._name, self._renaming, self._wants_focus = renaming or "", renaming, True

    def duplicate(self, move: Move) -> None:
        """Adds a copy of a move after it, and shows the copy."""
        context, doc = self._context, self._context.doc
        id = edits.free_id(move.id, {each.id for each in context.moves})
        if doc.try_edit(
            f"Duplicate {move.id}", partial(edits.with_copy, doc.current, context.owner, move, id)
        ):
            self._show_new(id, f"While the two have the same trigger, only {move.id} starts.")

    def remove(self, move: Move) -> None:
        """Removes a move, and tells of any other that it held back."""
        context, doc = self._context, self._context.doc
        freed = ", ".join(each.id for each in context.moves if each.during == (move.id,) and each is not move)
        also = f" {freed} started only during it, and can now start at any time." if freed else ""
        if doc.try_edit(
            f"Remove {move.id}", partial(edits.renamed, doc.current, context.owner, move.id, None)
        ):
            context.notices.tell(
                f"Removed {move.id}. Its action, state and sounds stay in the project.{also}"
            )

    def _show_new(self, id: str, remark: str) -> None:
        self._context.chosen, self._context.page = id, MAIN_PAGE
        self._context.notices.tell(f"Added {id}. {remark}")

    def _draw_rows(self, share: float) -> None:
        context, line = self._context, imgui.get_text_line_height_with_spacing()
        moves, chosen, running = context.moves, context.move, context.running()
        assert chosen
        most = max(imgui.get_window_height() * share // line, 3)
        padding = imgui.get_style().item_spacing.y / 2
        if imgui.begin_child("moves", (0, min(len(moves), most) * line + padding)):
            imgui.set_cursor_pos_y(padding)
            for move in moves:
                low, keys = (
                    imgui.get_cursor_screen_pos(),
                    trigger_text(self._inputs, move, context.doc.current.bindings),
                )
                if rows.row(
                    move.id,
                    f"move {move.id}",
                    on=move is chosen,
                    aside=keys or "no key",
                    indent=widgets.em(0.9),
                ):
                    context.chosen = move.id
                phase = running[move.id].phase if move.id in running else None
                color = theme.PHASES[phase] if phase else theme.faded(theme.DIM, 0.3)
                centre = (low.x + widgets.em(0.55), low.y + widgets.em(0.5))
                imgui.get_window_draw_list().add_circle_filled(
                    centre, widgets.em(0.3 if phase else 0.2), theme.packed(color)
                )
                if phase:
                    widgets.mark(f"running {move.id}")
                if move is chosen and self._scrolled_to != move.id:
                    self._scrolled_to = move.id
                    if not imgui.is_item_hovered():
                        imgui.set_scroll_y(max(moves.index(move) - most // 2, 0) * line)
        imgui.end_child()

    def _draw_buttons(self, move: Move) -> None:
        right = imgui.get_cursor_pos_x() + controls.room()
        if widgets.button(f"{icons.ICON_FA_PLUS} Add", "add move", tip="Add a preset, or a blank move."):
            imgui.open_popup("presets")
        imgui.set_next_window_size((widgets.em(22), 0))
        imgui.set_next_window_pos((imgui.get_item_rect_min().x, imgui.get_item_rect_max().y + 2))
        if imgui.begin_popup("presets"):
            if self._draw_presets(controls.room()) or imgui.is_key_pressed(imgui.Key.escape):
                imgui.close_current_popup()
            imgui.end_popup()
        imgui.same_line()
        if widgets.button(
            f"{icons.ICON_FA_PLAY} Try it", "try move", tip="Trigger the move now, as its key would."
        ):
            self._try(move)
        left = imgui.get_item_rect_max().x - imgui.get_window_pos().x
        imgui.same_line(max(right - 3 * imgui.get_frame_height() - 4, left + 2))
        if controls.icon(icons.ICON_FA_PEN, "rename move", f"Rename {move.id} (F2)."):
            self.ask_for_name(move.id)
        imgui.same_line(0, 2)
        if controls.icon(icons.ICON_FA_COPY, "duplicate move", f"Duplicate {move.id} (Ctrl+D)."):
            self.duplicate(move)
        imgui.same_line(0, 2)
        if controls.icon(controls.TRASH, "remove move", f"Remove {move.id} (Delete)."):
            self.remove(move)

    def _try(self, move: Move) -> None:
        sim, playable = self._context.sim, self._context.doc.playable
        if sim.project.document != playable:  # a looping take, or the past, may be from before the move
            sim.submit(Edit(playable))
        sim.submit(StartMove(move.id, self._context.character))

    def _draw_presets(self, width: float) -> bool:
        """Draws a card for each preset and for a blank move, and returns whether one was clicked."""
        had, clicked = {each.id for each in self._context.moves}, False
        for name, description in move_presets().items():
            if name not in had and _card(title(name), description, f"add preset {name}", width):
                self.add_preset(name)
                clicked = True
        if _card("Blank move", "Start from nothing, on a free key.", "add blank move", width):
            self.ask_for_name()
            clicked = True
        return clicked

    def _draw_name_field(self, name: str) -> None:
        if self._wants_focus:
            imgui.set_keyboard_focus_here()
            self._focused_at = imgui.get_frame_count()
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.auto_select_all
        self._name = name = imgui.input_text_with_hint(
            "##name", "Type its name, and press Enter", name, flags
        )[1]
        widgets.mark("move name")
        self._wants_focus = False
        if imgui.is_item_deactivated():
            self._name = None
            if name.strip() not in ("", self._renaming) and not imgui.is_key_pressed(imgui.Key.escape):
                self._use_name(name)
        elif not imgui.is_item_active() and imgui.get_frame_count() > self._focused_at + _FRAMES_TO_FOCUS:
            self._name = None  # the panel was hidden while it was being typed

    def _use_name(self, typed: str) -> None:
        context, doc, old = self._context, self._context.doc, self._renaming
        try:
            id = edits.typed_id(typed, context.moves)
        except CinderError as error:
            context.notices.tell(str(error), is_error=True)
            self._name, self._wants_focus = typed, True
            return
        if old is None:
            if doc.try_edit(f"Add the move {id}", lambda: edits.with_blank(doc.current, context.owner, id)):
                self._show_new(id, "Give it a height or a distance, and try it.")
        elif doc.try_edit(f"Rename {old}", lambda: edits.renamed(doc.current, context.owner, old, id)):
            context.chosen = id

    def _draw_notes(self) -> None:
        """Draws the notes on a new preset, until they are closed or another move is chosen."""
        if self._notes_for != (self._context.move and self._context.move.id):
            self._notes = ()
        if not self._notes:
            return
        with widgets.small_font():
            right = imgui.get_cursor_pos_x() + controls.room() - imgui.get_frame_height()
            imgui.begin_group()
            imgui.push_text_wrap_pos(right)
            widgets.colored(self._notes[0], theme.GREEN)  # it says how to do the move
            if self._notes[1:]:
                widgets.colored(" ".join(self._notes[1:]), theme.DIM)
            imgui.pop_text_wrap_pos()
            imgui.end_group()
            widgets.mark("move notes")
            imgui.same_line(right)
            if controls.icon(controls.NO, "close move notes", "Close these notes. The Log keeps them."):
                self._notes = ()


def _card(heading: str, description: str, name: str, width: float) -> bool:
    """Draws a button with a heading over wrapped small print, and returns whether it was pressed."""
    low, padding, em = imgui.get_cursor_screen_pos(), imgui.get_style().frame_padding, widgets.em()
    wrap = max(width - 2 * padding.x, em)
    with widgets.small_font():
        height = imgui.calc_text_size(description, wrap_width=wrap).y
        imgui.push_id(name)
        pressed = imgui.button("##card", (width, em + height + 2 * padding.y + 1))
        imgui.pop_id()
        widgets.mark(name)
        corner, dim = (low.x + padding.x, low.y + padding.y + em + 1), theme.packed(theme.DIM)
        imgui.get_window_draw_list().add_text(
            imgui.get_font(), widgets.em(), corner, dim, description, wrap_width=wrap
        )
    widgets.draw_text(heading, low.x + padding.x, low.y + padding.y, theme.TEXT)
    return pressed
