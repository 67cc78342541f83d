"""Decides whether an event is for the game, the panels or a shortcut."""

from imgui_bundle import imgui

from cinder.input import Device, InputEvent, Listener
from cinder.platform import Event, PadAdded, PadRemoved, Signal
from cinder_app.window import focus
from cinder_app.window.imgui_backend import ImGuiBackend
from cinder_app.window.menus import Menus
from cinder_panels.state.notices import Notices
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.keys import is_mac, modifier

_WHILE_TYPING = ("Ctrl+Q", "Ctrl+S", "F1")  # a text field has its own undo, and its own use for most keys


class InputRouter:
    """Sends each of the window's events to the player's input, to ImGui, or to a menu command."""

    def __init__(
        self,
        inputs: PlayerInput,
        view: ViewportState,
        notices: Notices,
        window: WindowRequests,
        gui: ImGuiBackend,
        menus: Menus,
    ) -> None:
        self._inputs, self._view, self._notices, self._window = inputs, view, notices, window
        self._gui, self._menus = gui, menus

    def route(self, event: Event) -> None:
        """Delivers one event."""
        state = self._inputs.state
        if imgui.get_io().want_text_input:
            state.release_all(Device.KEY)  # even those that were down before the field was clicked
        if not isinstance(event, InputEvent):
            self._follow_devices(event)
            self._gui.feed(event)
        elif event.device.on_pad or (event.value == 0 and not event.device.relative):
            # Everyone hears of a release, wherever the press went, so nothing can stay held.
            (self._inputs.state_for(event.pad) if event.device.on_pad else state).handle(event)
            self._gui.feed(event)
        elif state.listener and self._is_for(state.listener, event):
            state.handle(event)
        elif event.device is Device.KEY:
            self._route_key(event)
        else:
            self._route_mouse(event)

    def _follow_devices(self, event: Event) -> None:
        state, pads = self._inputs.state, self._inputs.pads
        match event:
            case Signal.FOCUS_LOST:
                state.release_all()
                self._inputs.second_state.release_all()
                if listener := state.listener:
                    listener.cancel()
            case PadAdded(pad) if pad in pads:
                self._inputs.give_second_pad(self._inputs.second_character)  # it is now the last one
                self._notices.tell(f"{pads[pad].name} is plugged in.")
            case PadRemoved(pad):
                state.unplug(pad)
                self._inputs.second_state.unplug(pad)
                self._notices.tell("A gamepad was unplugged.")

    def _is_for(self, listener: Listener, event: InputEvent) -> bool:
        if event.device is Device.KEY:
            return True
        # Over a panel, the left button goes on being the way to use it.
        on_a_panel = (event.device, event.code) == (Device.MOUSE_BUTTON, "Left") and not self._view.hovered
        return event.device in listener.devices and not on_a_panel

    def _route_mouse(self, event: InputEvent) -> None:
        state = self._inputs.state
        if event.device is Device.MOUSE_BUTTON and (listener := state.listener):
            listener.cancel()
        self._gui.feed(event)
        if self._view.orbiting or (self._view.hovered and event.device is not Device.MOUSE_MOTION):
            state.handle(event)

    def _route_key(self, press: InputEvent) -> None:
        gui = self._gui
        if press.code == "Escape" and self._inputs.conflict:
            self._inputs.conflict = None
            return
        gui.feed(press)
        key = gui.letter_of(press.code) or press.code
        keys = "Ctrl+" * bool(gui.control_keys) + "Shift+" * gui.shift_held + key
        if keys == "Ctrl+Backspace" and is_mac():  # as in the Finder, since most Macs have no Delete key
            keys = "Delete"
        # Behind a dialog or an open list, the selection must not be deleted unseen.
        is_covered = imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        panel, offered = None if is_covered else self._window.focused_panel, self._menus.offered()
        command = focus.command_for(offered, keys, panel)
        is_bound = self._are_all_bound({press.code, *gui.control_keys})
        if imgui.get_io().want_text_input:
            if command and keys in _WHILE_TYPING:
                self._menus.run(command)
        elif command and (not is_bound or focus.comes_before_game(command, keys)):
            self._menus.run(command)
        else:
            # Ctrl+D in a panel that has nothing to duplicate must not step to the right.
            if is_bound or not (gui.control_keys and focus.is_shortcut(offered, keys)):
                self._inputs.state.handle(press)
            if command and gui.control_keys:
                self._notices.tell(
                    f"{modifier()} and {key} are both bound, so they go to the game. "
                    "For the shortcut, use its menu."
                )
            elif panel and not is_bound and (hint := focus.where_keys_work(offered, keys, panel)):
                self._notices.tell(hint)

    def _are_all_bound(self, keys: set[str]) -> bool:
        """Returns whether the game uses every key: crouching with Ctrl and backing with S must not save."""
        bindings = (binding for control in self._inputs.state.map.controls for binding in control.bindings)
        return keys <= {binding.code for binding in bindings if binding.device is Device.KEY}
