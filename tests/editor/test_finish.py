"""The palette, the log, the timings, the first run, the layout, and resting."""

import gc
import json
import shutil
from pathlib import Path

import pytest
from imgui_bundle import imgui

from cinder.platform._sdl import sdl3
from cinder_app.files.preferences import Preferences, SavedLayout
from cinder_app.window.pacing import GarbageCollector
from cinder_panels import widgets


def width_of(mark):
    left, _, right, _ = widgets.marks[mark]
    return right - left


def test_the_palette_runs_a_command_and_gives_the_keys_back(ui):
    for typed in ("timing", "pse"):
        ui.press("LeftCtrl", "K")
        ui.frames(2)
        ui.type(typed)
        ui.press("Enter")
    assert "timing Physics" in widgets.marks
    assert ui.editor.transport.paused
    ui.press("LeftCtrl", "LeftShift", "P")
    ui.frames(2)
    ui.click("command File: New")
    ui.hold("W", seconds=0.5)
    assert (ui.editor.doc.current.name, ui.player.position[2] < -0.5) == ("Untitled", True)


def test_no_two_commands_share_a_shortcut(ui):
    commands = [each for each in ui.sandbox.commands() if each.menu != "Edit" or "do" in each.text]
    for panel in ui.sandbox.host.panels:
        shortcuts = [
            each.shortcut for each in commands if each.shortcut and panel in (each.panels or [panel])
        ]
        assert sorted(shortcuts) == sorted(set(shortcuts))


def test_the_log_keeps_what_was_told(ui):
    for text in ("one ## %s", "two", "two"):
        ui.editor.notices.tell(text, is_error=text == "two")
    ui.click("panel Log")
    ui.click("log copy")
    assert [line[9:] for line in ui.window.clipboard.splitlines()] == ["one ## %s", "two"]
    ui.click("log errors")
    ui.click("log copy")
    assert ui.window.clipboard[9:] == "two"


def test_each_subsystem_is_timed_and_a_hidden_panel_is_not_drawn(ui):
    parts = {name for name, seconds in ui.editor.times.frames[-1].items() if seconds > 0}
    assert parts >= {"Physics", "Animation", "Game", "Audio", "Scene", "Rendering", "Panels", "Interface"}
    assert "panel Viewport" in parts
    assert not parts & {"panel Graph", "panel Assets", "panel Input", "panel Timing", "panel Inspector"}


def test_the_first_run_s_hint_and_the_layout_are_remembered(open_sandbox, folders):
    ui = open_sandbox(folders=folders)
    usual = width_of("viewport")
    ui.hold("W", seconds=0.5)
    assert ui.player.position[2] < -0.5
    ui.click("welcome dismiss")
    ui.click("panel Log")
    left, top, _, _ = widgets.marks["viewport"]
    ui.move_pointer(left - 2, top + 50)
    ui.frames(5)
    ui.button(True)
    ui.move_pointer(left + 98, top + 50)
    ui.button(False)
    assert width_of("viewport") == usual - 100
    ui.choose("View/Panels", "Input")

    ui = open_sandbox(folders=folders)
    assert width_of("viewport") == usual - 100
    assert {"welcome dismiss", "panel Input", "log copy"} & set(widgets.marks) == {"log copy"}
    open_sandbox(folders=folders, size=(1920, 1080), scale=1.5)
    assert width_of("viewport") == pytest.approx(1.5 * (usual - 100), abs=6)
    ui = open_sandbox(folders=folders)
    assert width_of("viewport") == pytest.approx(usual - 100, abs=3)
    ui.choose("View", "Reset the layout")
    assert (width_of("viewport"), "panel Input" in widgets.marks) == (usual, True)


def test_the_layout_of_a_release_with_other_panels_is_kept_and_the_new_ones_join_it(open_sandbox, folders):
    def dock_of(title):
        return imgui.internal.find_window_by_name(title).dock_id

    settings = json.loads((Path(__file__).parents[1] / "frozen" / "settings-1.json").read_text())
    old = settings["layout"]
    docking = old["docking"].replace("DockId=0x00000008,2", "DockId=0x00000001,2")  # the Log, at the left
    docking = docking.replace("[Resources]", "[Retired]")
    shown = {title.replace("Resources", "Retired"): each for title, each in old["shown"].items()}
    layout = SavedLayout.of(shown, docking, (old["side_width"], old["bottom_height"]))
    Preferences(folders).change(layout=layout)
    ui = open_sandbox(folders=folders)
    ui.frames(2)
    titles = ("Log", "Mixer", "Fit", "Clip tools", "What if", "Timeline", "Moves")
    assert [dock_of(each) for each in titles] == [1, 8, 1, 7, 6, 8, 1]
    assert ("panel Timing" in widgets.marks, "viewport" in widgets.marks) == (False, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"Parent=0x0", b"Parent=0x1"),
        lambda data: data.replace(b'"recent": [', b'"recent": [1'),
        lambda data: b"\xff" + data,
        lambda data: b"[" * 100_000,
    ],
)
def test_damaged_settings_are_ignored_with_a_note(folders, damage):
    file = folders.config / "settings.json"
    folders.config.mkdir()
    shutil.copy(Path(__file__).parents[1] / "frozen" / "settings-1.json", file)
    whole = Preferences(folders)
    assert (whole.notes, whole.settings.welcomed, whole.settings.layout.shown["Mixer"]) == ([], True, True)
    file.write_bytes(damage(file.read_bytes()))
    damaged = Preferences(folders)
    assert (damaged.settings.layout, ["is damaged" in each for each in damaged.notes]) == (None, [True])


def test_a_paused_editor_stops_drawing_until_it_is_touched(ui, monkeypatch):
    def drawn_in(seconds):
        return sum(ui.sandbox.frame(0.25, may_idle=True) for _ in range(seconds * 4))

    assert drawn_in(1) == 4
    ui.press("LeftCtrl", "P")
    drawn_in(2)
    assert (drawn_in(16), ui.sandbox.idle) == (2, True)
    ui.push(sdl3.SDL_EVENT_WINDOW_EXPOSED)
    assert ui.sandbox.frame(0.25, may_idle=True)
    drawn_in(2)
    ui.key("P", True)
    assert (drawn_in(1), ui.editor.transport.paused) == (4, False)
    monkeypatch.setattr(type(ui.window), "minimized", True)
    assert (drawn_in(2), ui.sandbox.idle) == (0, True)


def test_collections_during_play_visit_only_young_objects_and_a_pause_frees_the_old():
    class Ring:
        def __del__(self):
            freed.append(True)

    freed, ring = [], Ring()
    ring.next = ring
    collector = GarbageCollector()
    try:
        del ring
        collector.update(2, unseen=False)
        assert (len(gc.get_objects()) < 100, freed) == (True, [])
        collector.update(0, unseen=True)
        assert freed
    finally:
        collector.close()


def test_the_layout_follows_a_resized_window_and_clips_no_tab(open_sandbox):
    def tabs():
        return {mark: width_of(mark) for mark in widgets.marks if mark.startswith("panel ")}

    ui = open_sandbox(size=(2000, 1000), scale=1.5)
    ui.editor.transport.paused, wide = True, tabs()
    assert len(wide) > 12
    sdl3.SDL_SetWindowSize(ui.window._handle, 1280, 720)
    ui.sandbox.gui._chosen_scale = 1  # as when it is moved to another display
    ui.frames(5)
    assert width_of("viewport") > 1280 / 2
    assert tabs() == pytest.approx({mark: width / 1.5 for mark, width in wide.items()}, abs=4)
