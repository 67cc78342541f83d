"""The Input panel: click a binding, then press what should replace it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from cinder import CinderError, load_project
from cinder.anim import Parameter
from cinder.input import Control, InputMap
from cinder.sim import GAME_PARAMETERS
from cinder_panels import widgets
from cinder_panels.input import labels
from cinder_panels.input.prompt import draw_prompt
from cinder_panels.input.renaming import with_control_renamed
from cinder_panels.input.slots import KEYS, PAD, Slot, SlotButtons
from cinder_panels.input.tuning import draw_tuning
from cinder_panels.panel import Panel
from cinder_panels.state.connections import Connections
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.widgets import controls, theme

_COLUMNS = {"keys": ("Keys, mouse", KEYS), "pad": ("Gamepad", PAD)}
_LIT = theme.faded(theme.GREEN, 0.45)


@dataclass
class _Row:
    control: Control
    direction: int
    name: str
    slots: dict[str, list[Slot]]
    lines: int


def _rows_of(input_map: InputMap) -> list[_Row]:
    def row(control: Control, direction: int) -> _Row:
        bound = [Slot.of(control, index, direction) for index in control.slots(direction)]
        slots = {
            column: [slot for slot in bound if (slot.devices == PAD) == (devices == PAD)]
            or [Slot(control, len(control.bindings), direction, devices)]
            for column, (_, devices) in _COLUMNS.items()
        }
        name = f"{control.name} {'+' if direction > 0 else '-'}"
        return _Row(control, direction, name, slots, max(map(len, slots.values())))

    return [row(control, way) for control in input_map.controls for way in labels.directions(control)]


class InputPanel(Panel):
    """Lists every action and axis with its bindings, and rebinds and tunes them."""

    title = "Input"

    def __init__(
        self, doc: OpenDocument, inputs: PlayerInput, connections: Connections, notices: Notices
    ) -> None:
        self._connections, self._notices = connections, notices
        self._doc = doc
        self._inputs = inputs
        self._buttons = SlotButtons(doc, inputs)
        self._tuned = ""
        self._new_name: str | None = None
        self._problem = ""
        self._focus_name = False
        self._reveal = ""
        self._listed: InputMap | None = None
        self._rows: list[_Row] = []

    def draw(self) -> None:
        if wanted := self._inputs.wanted_control:
            self._tuned, self._reveal, self._inputs.wanted_control = "", wanted, None
        if self._tuned in self._inputs.state.map:
            self._tuning_page(self._inputs.state.map[self._tuned])
            return
        self._tuned = ""
        draw_prompt(
            self._inputs, self._buttons.asked, "Click a binding to change it, or a name for its settings."
        )
        self._table()
        if self._new_name is None:
            self._list_footer()
        else:
            self._ask_for_name(self._new_name)

    def _tuning_page(self, control: Control) -> None:
        draw_prompt(self._inputs, self._buttons.asked, "Changes apply at once. Ctrl+Z undoes them.")
        state, name = self._inputs.state, control.name
        width, top = imgui.get_content_region_avail().x, imgui.get_cursor_screen_pos()
        widgets.bar(max(_live(self._inputs, control, way) for way in labels.directions(control)), width, _LIT)
        with widgets.colors(button=theme.CLEAR, button_hovered=theme.faded(theme.TEXT, 0.06)):
            if widgets.button("", "all controls", width=width, tip="Back to the list"):
                self._tuned = ""
        if control.kind == "axis":
            value = f"{state.axis(name) + state.motion(name):+.2f}"
        else:
            value = "held" if state.held(name) else "released"
        heading = widgets.elided(
            f"{icons.ICON_FA_CHEVRON_LEFT}  {control.kind} {name}", width - widgets.em(4)
        )
        padding = imgui.get_style().frame_padding
        widgets.draw_text(heading, top.x + padding.x, top.y + padding.y, theme.TEXT)
        widgets.draw_text(value, top.x + width - padding.x, top.y + padding.y, theme.TEXT, 1)
        if imgui.begin_child(f"tuning {name}", (0, -imgui.get_frame_height_with_spacing())):
            self._draw_if_unread(control)
            draw_tuning(self._doc, self._inputs, control, self._buttons)
        imgui.end_child()
        defaults = _defaults(self._inputs)
        if name in defaults:
            tip = "Put its default bindings back."
            _edit_button(
                self._doc,
                self._inputs,
                "Reset",
                "reset control",
                tip,
                lambda old: old.reset(defaults, name),
                name,
            )
            imgui.same_line()
        if started := self._moves_on(name):
            tip = f"Take this action out of the project. Nothing will then start {started}."
        else:
            tip = f"Take this {control.kind} out of the project."
        _edit_button(
            self._doc,
            self._inputs,
            "Remove",
            "remove control",
            tip,
            lambda old: old.without_control(name),
            name,
        )
        if name not in _built_in():  # the simulation and the sandbox know those by their names
            imgui.same_line()
            widgets.colored("Name", theme.DIM)
            imgui.same_line()
            if typed := widgets.finished_text("rename control", name, -1):
                self._rename(name, "_".join(typed.lower().split()))
            widgets.tooltip(
                "Rename it. Moves and the player's graph are updated; takes and rules keep the old name."
            )

    def _draw_if_unread(self, control: Control) -> None:
        """Warns of a control that nothing reads, and offers to add the parameter that it would set."""
        if not (warning := self._connections.unread_actions.get(name := control.name)):
            return
        widgets.note(f"{controls.WARNING} {warning}", theme.AMBER)
        widgets.mark("unread control")
        parameters = self._doc.current.player.animator.parameters
        if name in GAME_PARAMETERS or any(each.name == name for each in parameters):
            return
        new = Parameter(name, kind="trigger", expires=0.2) if control.kind == "action" else Parameter(name)
        if widgets.button(f"Add a {new.kind} to the graph", "add parameter for control", on=True):
            self._doc.edit(
                ("player", "animator", "parameters"), (*parameters, new), f"Add the {new.kind} {name}"
            )
            self._notices.tell(
                f'The graph has a new {new.kind}, "{name}". Use it in a transition\'s condition.'
            )

    def _rename(self, old: str, new: str) -> None:
        if self._doc.try_edit(f"Rename {old}", lambda: with_control_renamed(self._doc.current, old, new)):
            self._tuned = new

    def _moves_on(self, action: str) -> str:
        """Returns the IDs of the player's moves that an action starts, as one list."""
        return ", ".join(each.id for each in self._doc.current.player.moves if each.action == action)

    def _table(self) -> None:
        footer = imgui.get_frame_height_with_spacing() + bool(self._problem) * widgets.em(2.1)
        if not imgui.begin_table("bindings", 3, imgui.TableFlags_.scroll_y, (0, -footer)):
            return
        imgui.table_setup_column("", imgui.TableColumnFlags_.width_stretch, 0.92)
        for heading, _ in _COLUMNS.values():
            imgui.table_setup_column(heading, imgui.TableColumnFlags_.width_stretch, 1)
        imgui.table_setup_scroll_freeze(0, 1)
        with widgets.small_font(), widgets.colors(text=theme.DIM, table_header_bg=theme.PANEL):
            imgui.table_headers_row()
        if self._inputs.state.map is not self._listed:
            self._listed, self._rows = self._inputs.state.map, _rows_of(self._inputs.state.map)
        line, gap = imgui.get_frame_height_with_spacing(), imgui.get_style().item_spacing.y
        for row in self._rows:
            size = (1, row.lines * line - gap)
            imgui.table_next_row()
            imgui.table_next_column()
            if imgui.is_rect_visible(size):
                self._row(row)
            else:
                imgui.dummy(size)
            if row.control.name == self._reveal:
                imgui.set_scroll_here_y(1)
        self._reveal = "" if self._reveal in self._inputs.state.map else self._reveal
        imgui.end_table()

    def _row(self, row: _Row) -> None:
        self._name(row.control, row.direction, f"control {row.name}")
        for column, slots in row.slots.items():
            imgui.table_next_column()
            width = imgui.get_content_region_avail().x
            for rank, slot in enumerate(slots):
                self._buttons.draw(slot, f"binding {row.name} {column} {rank}", width)

    def _name(self, control: Control, direction: int, name: str) -> None:
        """Draws a control's name as a button that fills with its live value."""
        width, live = imgui.get_content_region_avail().x, _live(self._inputs, control, direction)
        unread = self._connections.unread_actions.get(control.name, "")
        if live:
            widgets.bar(live, width, _LIT)
        with widgets.colors(button=theme.CLEAR, button_hovered=theme.faded(theme.TEXT, 0.08)):
            text = f"{controls.WARNING} " * bool(unread) + labels.control_label(control, direction)
            if widgets.button(text, name, width=width, align=0, color=theme.AMBER if unread else theme.TEXT):
                self._tuned, self._new_name, self._problem = control.name, None, ""
        started = self._moves_on(control.name) if imgui.is_item_hovered() else ""
        widgets.tooltip(
            f'The {control.kind} "{control.name}", now at {live * direction + 0:.2f}.'
            + (f" It starts {started}." if started else "")
            + f" {unread}".rstrip(),
            "Click to add bindings, set their scale and dead zone, or remove it.",
        )

    def _list_footer(self) -> None:
        if widgets.button("Add an action or axis", "add control"):
            self._new_name, self._focus_name = "", True
        imgui.same_line()
        tip = "Put every default binding back. Actions and axes that you added stay."
        _edit_button(
            self._doc,
            self._inputs,
            "Reset all",
            "reset all",
            tip,
            lambda old: old.reset(_defaults(self._inputs)),
            "bindings",
        )

    def _ask_for_name(self, name: str) -> None:
        if self._focus_name:
            imgui.set_keyboard_focus_here()
            self._focus_name = False
        square, gap = imgui.get_frame_height(), imgui.get_style().item_spacing.x
        imgui.set_next_item_width(-(widgets.em(6.4) + square + 3 * gap))
        flags = imgui.InputTextFlags_.auto_select_all
        name = self._new_name = imgui.input_text_with_hint("##name", "Name", name, flags)[1]
        widgets.mark("control name")
        left = imgui.is_item_deactivated()
        entered = left and any(map(imgui.is_key_pressed, (imgui.Key.enter, imgui.Key.keypad_enter)))
        imgui.same_line()
        if (
            widgets.button(
                "Action",
                "add action",
                width=widgets.em(3.6),
                tip="Add an action: a button that is pressed or not (Enter).",
            )
            or entered
        ):
            self._add(name, "action")
        imgui.same_line()
        if widgets.button(
            "Axis",
            "add axis",
            width=widgets.em(2.8),
            tip="Add an axis: a value from -1 to 1, as a stick gives.",
        ):
            self._add(name, "axis")
        imgui.same_line()
        closed = widgets.button(icons.ICON_FA_XMARK, "add nothing", width=square, tip="Cancel")
        if closed or (left and imgui.is_key_pressed(imgui.Key.escape)):
            self._new_name, self._problem = None, ""
        if self._problem:
            widgets.note(self._problem, theme.RED)
            widgets.mark("name problem")

    def _add(self, typed: str, kind: Literal["action", "axis"]) -> None:
        name = "_".join(typed.lower().split())
        try:
            control = Control(name, kind)
        except CinderError:
            self._problem = "Give it a name of up to 100 letters, digits, dots, dashes and underscores."
        else:
            self._problem = "That name is taken. Choose another." if name in self._inputs.state.map else ""
        if self._problem:
            self._focus_name = True
        else:
            self._doc.edit(("bindings",), self._inputs.state.map.with_control(control), f"Add {name}")
            self._new_name, self._reveal = None, name


def _live(inputs: PlayerInput, control: Control, direction: int) -> float:
    state = inputs.state
    if control.kind == "action":
        return float(state.held(control.name) or state.pressed(control.name))
    return max(0.0, (state.axis(control.name) + state.motion(control.name)) * direction)


def _edit_button(
    doc: OpenDocument,
    inputs: PlayerInput,
    text: str,
    name: str,
    tip: str,
    change: Callable[[InputMap], InputMap],
    subject: str,
) -> None:
    if widgets.button(text, name, tip=tip):
        doc.edit(("bindings",), change(inputs.state.map), f"{text} {subject}")


def _defaults(inputs: PlayerInput) -> InputMap:
    """Returns the bindings to reset to: the built-in ones, and a game's own as the project was opened."""
    return inputs.opened_bindings.reset(_built_in())


@functools.cache
def _built_in() -> InputMap:
    return load_project().document.bindings
