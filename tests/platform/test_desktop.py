"""What the sandbox asks of the desktop: its scale, the pointer, an input method's place, and a Mac's keys."""

import contextlib
import ctypes
import sys

import pytest
from imgui_bundle import imgui

from cinder import BadValueError
from cinder.platform import Window, _display
from cinder.platform._sdl import sdl3
from cinder_panels import widgets
from cinder_panels.text import keys
from tests.support.displays import x_server

JUMP = "player.character.jump_height"


@pytest.fixture
def desktop(monkeypatch):
    with contextlib.ExitStack() as stack:

        def start(size, scale=1):
            monkeypatch.setenv("DISPLAY", stack.enter_context(x_server(size)))
            monkeypatch.setenv("SDL_VIDEO_DRIVER", "x11")
            monkeypatch.setenv("SDL_VIDEO_X11_SCALING_FACTOR", str(scale))

        yield start


@pytest.mark.parametrize(
    ("screen", "stated", "scale"), [("3840x2160", 1.5, 1.5), ("3840x2160", 1, 2), ("2560x1440", 1, 1)]
)
def test_the_scale_is_the_displays_whatever_the_windows_size(desktop, screen, stated, scale):
    desktop(screen, stated)
    with Window("Scale", (800, 450)) as window:
        assert (window.scale, window.size) == (scale, (800 * scale, 450 * scale))
        sdl3.SDL_SetWindowSize(window._handle, 3840, 2100)
        sdl3.SDL_SyncWindow(window._handle)
        window.poll()
        assert (window.scale, window.size) == (scale, (3840, 2100))


@pytest.mark.pixels
def test_where_there_is_no_egl_a_hidden_window_draws_the_same_picture(desktop, open_sandbox, monkeypatch):
    desktop("320x240", scale=2)
    first = open_sandbox(size=(640, 400))
    expected = first.sandbox.screenshot().astype(int)
    monkeypatch.setitem(_display._HIDDEN_WINDOW_DRIVERS, sys.platform, b"x11")
    ui = open_sandbox(size=(640, 400))
    assert (ui.window.driver, ui.window.offscreen, ui.window.scale) == ("x11", True, 1)
    assert sdl3.SDL_GetWindowFlags(ui.window._handle) & sdl3.SDL_WINDOW_HIDDEN
    assert expected.std() > 20
    assert abs(ui.sandbox.screenshot() - expected).mean() < 0.5
    assert ui.close().clean


def test_the_pointer_takes_the_shape_that_is_asked_for(desktop):
    desktop("320x240")
    with Window("Pointer", (64, 64)) as window:
        seen = []
        for shape in ("text", "resize_ew", "text"):
            window.set_cursor(shape)
            seen.append(ctypes.cast(sdl3.SDL_GetCursor(), ctypes.c_void_p).value)
        assert seen[0] == seen[2] != seen[1]
        with pytest.raises(BadValueError, match='no cursor "beam"; give one of arrow, text'):
            window.set_cursor("beam")


def test_a_text_field_shows_a_beam_and_tells_the_input_method_where_its_caret_is(ui):
    def area():
        found = sdl3.SDL_Rect()
        sdl3.SDL_GetTextInputArea(ui.window._handle, ctypes.byref(found), None)
        return found

    ui.press("LeftCtrl", "O")
    ui.frames(3)
    assert ui.window._cursor == "arrow"
    ui.click("file path")
    left, top, right, bottom = widgets.marks["file path"]
    before = area()
    assert ui.window._cursor == "text"
    assert left < before.x < left + 20
    assert top <= before.y < before.y + before.h <= bottom
    ui.type("a long name")
    ui.frames(2)
    assert before.x + 50 < area().x < right


def test_nothing_is_hovered_once_the_pointer_has_left_but_a_drag_goes_on(ui):
    def leave():
        ui.push(sdl3.SDL_EVENT_WINDOW_MOUSE_LEAVE, "window")
        ui.frames(3)

    ui.point_at("viewport")
    ui.frames()
    assert ui.editor.view.hovered
    leave()
    assert not ui.editor.view.hovered

    ui.point_at(JUMP)
    ui.button(True)
    ui.point_at(JUMP, 0.8)
    dragged = ui.editor.doc.current.player.character.jump_height
    leave()
    assert imgui.is_any_item_active()
    ui.button(False)
    ui.frames(3)
    assert ui.editor.doc.current.player.character.jump_height == dragged != 1.2
    assert not imgui.is_mouse_pos_valid()


def test_on_a_mac_cmd_does_what_ctrl_does_elsewhere_and_the_hints_say_so(open_sandbox, monkeypatch):
    monkeypatch.setattr(keys, "_IS_MAC", True)
    ui, drawn = open_sandbox(), []
    for name in ("text_unformatted", "menu_item"):
        real = getattr(imgui, name)
        monkeypatch.setattr(imgui, name, lambda *words, real=real: drawn.extend(words) or real(*words))

    ui.key("LeftMeta", True)
    ui.click(JUMP)
    ui.key("LeftMeta", False)
    ui.type("2.5")
    ui.press("Enter")
    ui.frames()
    assert ui.editor.doc.current.player.character.jump_height == 2.5
    ui.press("LeftMeta", "Z")
    assert ui.editor.doc.current.player.character.jump_height == 1.2

    ui.click("tool select")
    ui.editor.selection.toggle("ground")
    ui.press("LeftMeta", "Backspace")
    assert "ground" not in ui.editor.doc.current.scene

    ui.point_at(JUMP)
    drawn.clear()
    ui.wait(1.5)
    ui.click("menu Edit")
    ui.editor.notices.tell("Ctrl+S saves the bone Hand Ctrl, which LeftCtrl+W moves.")
    assert ui.editor.notices.current.text == "Cmd+S saves the bone Hand Ctrl, which LeftCtrl+W moves."
    said = " ".join(map(str, drawn))
    assert ("Cmd+click to type" in said, "Cmd+Shift+Z" in said, "Ctrl" in said) == (True, True, False)
