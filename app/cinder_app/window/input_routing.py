"""Decides whether an event is for the game, the panels or a shortcut."""

from collections.abc import Callable, Mapping

from imgui_bundle import imgui

from cinder.input import Device, InputEvent, Listener
from cinder.platform import Event, PadAdded, PadRemoved, Signal
from cinder_app.window.imgui_backend import Gui
from cinder_panels.state.editor import Editor

Shortcuts = Callable[[], Mapping[str, Callable[[], None]]]
"""Gives the actions by their keys, as `Command.shortcut` writes them."""

_WHILE_TYPING = ("Ctrl+Q", "Ctrl+S")  # a text field has its own undo, and its own use for most keys


def route(event: Event, editor: Editor, gui: Gui, shortcuts: Shortcuts) -> None:
    state = editor.input
    if imgui.get_io().want_text_input:
        state.release_all(Device.KEY)  # even those that were down before the field was clicked
    if not isinstance(event, InputEvent):
        _follow_devices(event, editor)
        gui.feed(event)
    elif event.device.on_pad or (event.value == 0 and not event.device.relative):
        # Everyone hears of a release, wherever the press went, so nothing can stay held.
        state.handle(event)
        gui.feed(event)
    elif state.listener and _is_for(state.listener, event, editor):
        state.handle(event)
    elif event.device is Device.KEY:
        _route_key(event, editor, gui, shortcuts)
    else:
        _route_mouse(event, editor, gui)


def _follow_devices(event: Event, editor: Editor) -> None:
    match event:
        case Signal.FOCUS_LOST:
            editor.input.release_all()
            if listener := editor.input.listener:
                listener.cancel()
        case PadAdded(pad) if pad in editor.pads:
            editor.tell(f"{editor.pads[pad].name} is plugged in.")
        case PadRemoved(pad):
            editor.input.unplug(pad)
            editor.tell("A gamepad was unplugged.")


def _is_for(listener: Listener, event: InputEvent, editor: Editor) -> bool:
    if event.device is Device.KEY:
        return True
    # Over a panel, the left button goes on being the way to use it.
    on_a_panel = (event.device, event.code) == (Device.MOUSE_BUTTON, "Left") and not editor.view.hovered
    return event.device in listener.devices and not on_a_panel


def _route_mouse(event: InputEvent, editor: Editor, gui: Gui) -> None:
    if event.device is Device.MOUSE_BUTTON and (listener := editor.input.listener):
        listener.cancel()
    gui.feed(event)
    if editor.view.orbiting or (editor.view.hovered and event.device is not Device.MOUSE_MOTION):
        editor.input.handle(event)


def _route_key(press: InputEvent, editor: Editor, gui: Gui, shortcuts: Shortcuts) -> None:
    if press.code == "Escape" and editor.contested:
        editor.contested = None
        return
    gui.feed(press)
    typing = imgui.get_io().want_text_input
    key = gui.letter_of(press.code) or press.code
    keys = "Ctrl+" * bool(gui.control_keys) + "Shift+" * gui.shift_held + key
    shortcut = shortcuts().get(keys)
    if typing:
        if shortcut and keys in _WHILE_TYPING:
            shortcut()
    elif shortcut and not _all_bound(editor, {press.code, *gui.control_keys}):
        shortcut()
    else:
        editor.input.handle(press)
        if shortcut and gui.control_keys:
            editor.tell(f"Ctrl and {key} are both bound, so they play. For the shortcut, use its menu.")


def _all_bound(editor: Editor, keys: set[str]) -> bool:
    """Someone who crouches with Ctrl and backs away with S does not mean to save."""
    bindings = (binding for control in editor.input.map.controls for binding in control.bindings)
    return keys <= {binding.code for binding in bindings if binding.device is Device.KEY}
