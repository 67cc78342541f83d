"""The Input panel: click a binding, then press what should replace it."""

from imgui_bundle import imgui

from cinder.input import Binding, Control, Device, Listener
from cinder_panels import labels, theme, widgets
from cinder_panels.editor import Editor

_COLUMNS = {
    "Keyboard, mouse": (Device.KEY, Device.MOUSE_BUTTON),
    "Gamepad": (Device.PAD_BUTTON, Device.PAD_AXIS),
}


class InputPanel:
    title = "Input"

    def __init__(self) -> None:
        self._listening_at = ""

    def draw(self, editor: Editor) -> None:
        if listener := editor.input.listener:
            what = (
                "a gamepad button or push a stick"
                if Device.PAD_AXIS in listener.devices
                else "a key, or click in the viewport"
            )
            widgets.note(f"Press {what}. Escape cancels.", theme.EMBER)
        else:
            widgets.note("Click a binding and press its replacement.")
        if not imgui.begin_table("bindings", 3, imgui.TableFlags_.scroll_y):
            return
        imgui.table_setup_column("", imgui.TableColumnFlags_.width_stretch, 0.72)
        for column in _COLUMNS:
            imgui.table_setup_column(column, imgui.TableColumnFlags_.width_stretch, 1)
        imgui.table_setup_scroll_freeze(0, 1)
        with widgets.small_font(), widgets.colors(text=theme.DIM, table_header_bg=theme.PANEL):
            imgui.table_headers_row()
        for control in editor.input.map.controls:
            for sign in (1,) if control.kind == "action" else (1, -1):
                self._row(editor, control, sign)
        imgui.end_table()

    def _row(self, editor: Editor, control: Control, sign: int) -> None:
        state = editor.input
        active = state.held(control.name) if control.kind == "action" else state.axis(control.name) * sign > 0
        imgui.table_next_column()
        imgui.align_text_to_frame_padding()
        text = widgets.fitted(labels.control_label(control, sign), imgui.get_content_region_avail().x)
        widgets.colored(text, theme.GREEN if active else theme.TEXT)
        widgets.tooltip(f'The {control.kind} "{control.name}".')
        for column, devices in enumerate(_COLUMNS.values()):
            imgui.table_next_column()
            slots = [
                slot
                for slot, binding in enumerate(control.bindings)
                if binding.device in devices and labels.drives(control, binding, sign)
            ]
            for rank, slot in enumerate(slots or [len(control.bindings)]):
                name = f"binding {control.name} {'+' if sign > 0 else '-'} {('keys', 'pad')[column]} {rank}"
                self._slot(editor, control, sign, slot, devices, name)

    def _slot(
        self, editor: Editor, control: Control, sign: int, slot: int, devices: tuple[Device, ...], name: str
    ) -> None:
        width, listener = imgui.get_content_region_avail().x, editor.input.listener
        if listener and self._listening_at == name:
            widgets.button(f"Press… {listener.remaining:.0f}", name, on=True, width=width)
            return
        binding = control.bindings[slot] if slot < len(control.bindings) else None
        text = labels.binding_label(editor, binding, sign) if binding else "Not bound"
        rivals = _rivals(editor, binding) if binding else []
        tip = (
            f"{text} is also bound to: {', '.join(rivals)}."
            if rivals
            else "Click to rebind. Right-click to unbind."
        )
        with widgets.colors(**({"button": theme.faded(theme.RED, 0.4)} if rivals else {})):
            clicked = widgets.button(text, name, width=width, tip=tip)
        if clicked:
            self._listening_at = name
            editor.listen(Listener(control.name, slot=slot, scale=sign, devices=devices))
        elif binding and imgui.is_item_clicked(imgui.MouseButton_.right):
            remaining = editor.input.map.with_bindings(
                control.name, (b for b in control.bindings if b is not binding)
            )
            editor.edit(("bindings",), remaining, f"Unbind {control.name}")


def _rivals(editor: Editor, mine: Binding) -> list[str]:
    """What else the same key or stick drives."""
    return [
        labels.control_label(other, theirs.scale)
        for other in editor.input.map.controls
        for theirs in other.bindings
        if theirs is not mine and (theirs.device, theirs.code) == (mine.device, mine.code)
    ]
