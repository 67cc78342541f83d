"""Decides whether an event is for the game, the panels or a shortcut."""

from collections.abc import Callable, Mapping

from imgui_bundle import imgui

from cinder.input import Device, InputEvent
from cinder.platform import Event, Signal
from cinder_app.gui import Gui
from cinder_panels.editor import Editor

Shortcuts = Callable[[], Mapping[str, Callable[[], None]]]
"""Gives the actions by what is pressed with Ctrl: "Z", or "Shift+Z"."""


def route(event: Event, editor: Editor, gui: Gui, shortcuts: Shortcuts) -> None:
    state = editor.input
    if event is Signal.FOCUS_LOST:
        state.release_all()
    elif event is Signal.PAD_REMOVED:
        state.release_all(Device.PAD_AXIS, Device.PAD_BUTTON)
    if not isinstance(event, InputEvent):
        gui.feed(event)
        return
    is_release = event.value == 0 and not event.device.relative
    if is_release or event.device.on_pad:
        # Everyone hears of a release, wherever the press went, so nothing can stay held.
        state.handle(event)
        gui.feed(event)
    elif event.device is Device.KEY:
        _route_key(event, editor, gui, shortcuts)
    elif event.device is Device.MOUSE_BUTTON and state.listener:
        if editor.view.hovered and Device.MOUSE_BUTTON in state.listener.devices:
            state.handle(event)
        else:
            state.listener.cancel()
            gui.feed(event)
    else:
        gui.feed(event)
        if editor.view.orbiting or (editor.view.hovered and event.device is not Device.MOUSE_MOTION):
            state.handle(event)


def _route_key(press: InputEvent, editor: Editor, gui: Gui, shortcuts: Shortcuts) -> None:
    if editor.input.listener:
        editor.input.handle(press)
        return
    gui.feed(press)
    typing = imgui.get_io().want_text_input
    letter = gui.letter_of(press.code) if gui.control_held else None
    known = shortcuts() if letter else {}
    shortcut = (known.get(f"Shift+{letter}") if gui.shift_held else None) or known.get(str(letter))
    if shortcut and (not typing or letter == "Q"):  # a text field has its own undo
        shortcut()
    elif not typing:
        editor.input.handle(press)
