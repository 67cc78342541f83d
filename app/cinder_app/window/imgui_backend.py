"""Connects ImGui to the window: events in, drawing out."""

from imgui_bundle import imgui, implot

from cinder.input import Device, InputEvent
from cinder.platform import Event, PointerMoved, Signal, TextTyped, Window
from cinder_panels.text import keys
from cinder_panels.widgets import theme

_KEYS = {
    "Enter": "enter",
    "KeypadEnter": "keypad_enter",
    "Escape": "escape",
    "Backspace": "backspace",
    "Tab": "tab",
    "Space": "space",
    "Insert": "insert",
    "Delete": "delete",
    "Home": "home",
    "End": "end",
    "PageUp": "page_up",
    "PageDown": "page_down",
    "Left": "left_arrow",
    "Right": "right_arrow",
    "Up": "up_arrow",
    "Down": "down_arrow",
}
_MODIFIERS = {"Ctrl": "mod_ctrl", "Shift": "mod_shift", "Alt": "mod_alt", "Meta": "mod_super"}
_MOUSE_BUTTONS = {"Left": 0, "Right": 1, "Middle": 2}
_CURSORS = {
    imgui.MouseCursor_.text_input.value: "text",
    imgui.MouseCursor_.resize_all.value: "move",
    **{
        imgui.MouseCursor_[name].value: name
        for name in ("hand", "not_allowed", "resize_ew", "resize_ns", "resize_nesw", "resize_nwse")
    },
}


class ImGuiBackend:
    """Owns the ImGui context, feeds it the window's events, and draws it. It works in pixels."""

    def __init__(self, window: Window, scale: float | None) -> None:
        self._window = window
        self._chosen_scale = scale
        self._applied_scale = 0.0
        self._was_typing = False
        self._held_modifiers: set[str] = set()
        self._held_buttons: set[str] = set()
        self._pointer_has_left = False
        self._context = imgui.create_context()
        self._plot_context = implot.create_context()
        io = imgui.get_io()
        io.set_ini_filename("")
        io.config_flags |= imgui.ConfigFlags_.docking_enable
        io.config_mac_osx_behaviors = keys.is_mac()  # with these, `io.key_ctrl` means Cmd
        io.config_windows_move_from_title_bar_only = True
        # ImGui mends unbalanced calls, such as an exception leaves, only if it does not stop to assert.
        io.config_error_recovery_enable_assert = io.config_error_recovery_enable_debug_log = False
        platform = imgui.get_platform_io()
        platform.platform_get_clipboard_text_fn = lambda _: window.clipboard
        platform.platform_set_clipboard_text_fn = lambda _, text: setattr(window, "clipboard", text)
        theme.load_fonts()
        imgui.backends.opengl3_init("#version 330 core")

    @property
    def control_keys(self) -> set[str]:
        """The codes of the Ctrl and Meta keys that are down."""
        return {code for code in self._held_modifiers if code.endswith(("Ctrl", "Meta"))}

    @property
    def shift_held(self) -> bool:
        """Whether either Shift key is down."""
        return any(code.endswith("Shift") for code in self._held_modifiers)

    def letter_of(self, code: str) -> str | None:
        """Returns the letter on a key, or the US keyboard's where the user's has no Latin letters."""
        character = self._window.key_character(code)
        if character is None or not character.isascii():
            character = code
        return character if len(character) == 1 and character.isalpha() else None

    def feed(self, event: Event) -> None:
        """Passes one event to ImGui."""
        io = imgui.get_io()
        match event:
            case PointerMoved(x, y):
                self._pointer_has_left = False
                io.add_mouse_pos_event(x, y)
            case Signal.POINTER_LEFT:
                self._pointer_has_left = True
            case TextTyped(text):
                io.add_input_characters_utf8(text)
            case Signal.FOCUS_LOST | Signal.FOCUS_GAINED:
                self._held_modifiers.clear()
                self._held_buttons.clear()
                io.add_focus_event(event is Signal.FOCUS_GAINED)
            case InputEvent(Device.MOUSE_BUTTON, code, value) if code in _MOUSE_BUTTONS:
                (self._held_buttons.add if value else self._held_buttons.discard)(code)
                io.add_mouse_button_event(_MOUSE_BUTTONS[code], bool(value))
            case InputEvent(Device.MOUSE_WHEEL, code, value):
                io.add_mouse_wheel_event(*((-value, 0) if code == "X" else (0, value)))
            case InputEvent(Device.KEY, code, value):
                self._feed_key(code, bool(value))

    def _feed_key(self, code: str, down: bool) -> None:
        io = imgui.get_io()
        modifier = code.removeprefix("Left").removeprefix("Right")
        if modifier in _MODIFIERS:
            (self._held_modifiers.add if down else self._held_modifiers.discard)(code)
            held = any(each.endswith(modifier) for each in self._held_modifiers)
            io.add_key_event(imgui.Key[_MODIFIERS[modifier]], held)
        elif name := _KEYS.get(code) or self.letter_of(code):
            io.add_key_event(imgui.Key[name.lower()], down)

    @property
    def scale(self) -> float:
        """The scale of the interface: the one that was asked for, or else the display's."""
        return self._chosen_scale or self._window.scale

    def begin_frame(self, dt: float) -> None:
        """Begins an ImGui frame, after applying any change of scale."""
        scale = self.scale
        if scale != self._applied_scale:
            theme.apply(scale)
            self._applied_scale = scale
        io = imgui.get_io()
        io.display_size = imgui.ImVec2(*self._window.size)
        # A drag goes on outside the window, and ends where the pointer last was.
        if self._pointer_has_left and not self._held_buttons and not imgui.is_any_mouse_down():
            self._pointer_has_left = False
            io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)
        io.delta_time = max(dt, 1e-5)
        imgui.backends.opengl3_new_frame()
        imgui.new_frame()

    def end_frame(self) -> None:
        """Ends the ImGui frame, and draws it."""
        # ImGui does this only with its keyboard navigation on, which would take the game's keys.
        if imgui.is_key_pressed(imgui.Key.escape, repeat=False) and not self._was_typing:
            imgui.internal.close_popups_except_modals()
        self._was_typing = imgui.is_any_item_active()
        imgui.render()
        imgui.backends.opengl3_render_draw_data(imgui.get_draw_data())
        self._window.set_cursor(_CURSORS.get(imgui.get_mouse_cursor(), "arrow"))
        ime = self._context.platform_ime_data
        caret = (ime.input_pos.x, ime.input_pos.y, ime.input_line_height) if ime.want_visible else None
        self._window.accept_text(imgui.get_io().want_text_input, caret)

    def close(self) -> None:
        """Destroys the ImGui context."""
        imgui.backends.opengl3_shutdown()
        implot.destroy_context(self._plot_context)
        imgui.destroy_context(self._context)
