"""Kills, full disks, read-only folders and exceptions."""

import contextlib
import itertools
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from functools import partial
from pathlib import Path

import filelock
import pytest
from imgui_bundle import imgui

import cinder
from cinder.project import Project, save_project, set_value
from cinder_app.files.autosave import Autosave, find_orphans
from cinder_app.files.preferences import UserFolders
from cinder_panels import widgets

JUMP = ("player", "character", "jump_height")
ROOT = Path(__file__).parents[2]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it causes the fault in POSIX's ways")

EDITS_AND_WAITS = """
import pathlib, sys, cinder
from cinder_app.files.preferences import UserFolders
from tests.support.driver import Driver
project, config, state = map(pathlib.Path, sys.argv[1:])
ui = Driver(cinder.load_project(project), (320, 240), folders=UserFolders(config, state))
ui.editor.doc.edit(("player", "character", "jump_height"), 2.5, "Tune")
while not list(state.glob("autosaves/*/autosave.json")):
    ui.frames()
print("autosaved", flush=True)
sys.stdin.read()
"""


@posix_only
def test_work_is_offered_back_after_a_kill_and_not_while_its_editor_runs(open_sandbox, folders, game):
    command = [sys.executable, "-c", EDITS_AND_WAITS, game.folder, folders.config, folders.state]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        try:
            assert other.stdout.readline() == b"autosaved\n"
            open_sandbox(game, folders=folders)
            assert "banner" not in widgets.marks
        finally:
            other.send_signal(signal.SIGKILL)

    game = save_project(Project(game.folder, set_value(game.document, "seed", 7)))  # as by a pull, meanwhile
    ui = open_sandbox(folders=folders)
    ui.hold("W", seconds=0.5)
    assert ui.player.position[2] < -0.5, "the banner does not block play"
    ui.click("banner Restore")
    assert (ui.player.settings.jump_height, ui.sandbox.saver.folder) == (2.5, game.folder)
    assert (ui.editor.doc.current.seed, cinder.load_project(game.folder)) == (7, game)
    ui.press("LeftCtrl", "S")
    ui.close()
    assert cinder.load_project(game.folder).document.player.character.jump_height == 2.5
    assert list(folders.state.glob("autosaves/*")) == []


def test_a_signal_keeps_unsaved_work_and_only_discarding_drops_it(open_sandbox, folders):
    ui = open_sandbox(folders=folders)
    ui.editor.doc.edit(JUMP, 2.5, "Tune")
    open_sandbox(folders=folders).click("banner Later")  # the first was closed unasked, as by a signal
    assert "banner" not in widgets.marks
    ui = open_sandbox(folders=folders)
    ui.click("banner Restore")
    assert ui.player.settings.jump_height == 2.5
    ui.press("LeftCtrl", "Q")
    ui.click("discard")
    ui.close()
    assert list(folders.state.glob("autosaves/*")) == []


def test_an_autosave_is_exact_and_a_damaged_one_is_noted_once(tmp_path):
    document = set_value(cinder.load_project().document, JUMP, 0.1 + 0.2)
    project = Project(tmp_path / "caf\udce9 100%41", document)
    assert Autosave(tmp_path).close(project)
    (orphan,), notes = find_orphans(tmp_path)
    assert (orphan.project, notes) == (project, [])
    file = orphan.folder / "autosave.json"
    file.write_bytes(file.read_bytes()[:500])
    orphans, (note,) = find_orphans(tmp_path)
    assert (orphans, "damaged" in note) == ([], True)
    assert find_orphans(tmp_path) == ([], [])


@contextlib.contextmanager
def full_disk():
    """No file can grow past a few bytes, whoever writes it."""
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextlib.contextmanager
def read_only(folder):
    """Root may write anywhere, so it acts as nobody meanwhile."""
    user = os.geteuid()
    folder.chmod(0o555)
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755)


@posix_only
@pytest.mark.parametrize(("fault", "why"), [(lambda _: full_disk(), "File too large"), (read_only, "denied")])
def test_a_save_that_fails_says_why_and_leaves_the_files_whole(open_sandbox, fault, why):
    def contents():
        return {file: file.read_bytes() for file in folder.iterdir() if file.is_file()}

    with tempfile.TemporaryDirectory() as name:  # pytest's own is closed to other users
        folder = Path(name)
        ui = open_sandbox(save_project(cinder.load_project(), folder))
        before = contents()
        ui.editor.doc.edit(JUMP, 2.5, "Tune")
        with fault(folder):
            ui.sandbox.saver.save()
        ui.frames(3)
        assert why in ui.editor.notices.current.text
        assert "save problem" in widgets.marks
        assert (contents(), ui.sandbox.saver.unsaved) == (before, True)
        ui.click("save")
        assert cinder.load_project(folder).document.player.character.jump_height == 2.5


def test_a_failed_save_as_can_be_tried_again(ui, tmp_path):
    (tmp_path / "takes").write_text("in the way")
    ui.save_as(tmp_path)
    assert "save problem" in widgets.marks
    (tmp_path / "takes").unlink()
    ui.click("save")
    assert ui.sandbox.saver.folder == tmp_path


def test_a_home_that_cannot_be_written_is_only_a_note(open_sandbox, tmp_path):
    (home := tmp_path / "home").write_text("a file, so that not even root can make folders in it")
    ui = open_sandbox(folders=UserFolders(home / "config", home / "state"))
    ui.editor.doc.edit(JUMP, 2.5, "Tune")
    ui.wait(0.5)
    ui.click("welcome dismiss")
    assert "settings.json cannot be written" in ui.editor.notices.current.text
    assert ["not autosaved" in each.text for each in ui.editor.notices.log.problems] == [True]


def test_an_exception_in_a_panel_is_shown_there_and_the_rest_goes_on(ui, monkeypatch):
    def fail_deep_inside():
        imgui.begin_child("child")
        imgui.push_style_color(imgui.Col_.text, (1, 0, 0, 1))
        imgui.push_id("id")
        imgui.begin_disabled(False)
        imgui.begin_table("table", 2)
        imgui.table_next_column()
        imgui.begin_group()
        return 1 / 0

    ui.expects_faults = True
    with monkeypatch.context() as patch:
        patch.setattr(ui.sandbox.host.panels["Character"], "draw", fail_deep_inside)
        ui.hold("W", seconds=0.5)
    assert ui.player.position[2] < -0.5
    assert [each.text for each in ui.editor.notices.log.problems] == [
        "Character failed: ZeroDivisionError: division by zero"
    ]
    ui.click("copy fault Character")
    assert "fail_deep_inside" in ui.window.clipboard
    ui.click("retry Character")
    assert ui.editor.notices.log.problems == []
    assert "player.character.run_speed" in widgets.marks


def test_the_frozen_autosave_is_still_offered(tmp_path):
    (tmp_path / "cinder-1").mkdir()
    shutil.copy(ROOT / "tests" / "frozen" / "autosave-1.json", tmp_path / "cinder-1" / "autosave.json")
    (orphan,), _ = find_orphans(tmp_path)
    assert orphan.project == Project(
        Path("/games/my game"), cinder.load_project(ROOT / "tests/frozen/project-1").document
    )


@pytest.mark.parametrize("title", ["Viewport", "Assets", "Graph", "Input", "Mixer", "Timing"])
def test_real_panels_survive_an_exception_half_way_through(open_sandbox, monkeypatch, title):
    ui, calls = open_sandbox(size=(800, 500)), itertools.count(1)
    panel, em = ui.sandbox.host.panels[title], widgets.em
    ui.editor.window.wanted_panel, ui.expects_faults = title, True
    ui.frames(3)

    def draw_until(last, draw=panel.draw):
        with monkeypatch.context() as patch:
            patch.setattr(widgets, "em", lambda *count: em(*count) if next(calls) != last else 1 / 0)
            draw()

    panel.draw = partial(draw_until, last=0)
    ui.frames()
    panel.draw, calls = partial(draw_until, last=next(calls) * 2 // 3), itertools.count(1)
    ui.frames(2)
    ui.click(f"retry {title}")
    assert (ui.sandbox.guard.faults, "presets" in widgets.marks) == ({}, True)


def test_a_save_waits_for_another_sandboxs_and_merges_it(open_sandbox, folders, game):
    ui = open_sandbox(game, folders=folders)
    ui.editor.doc.edit(JUMP, 2.5, "Tune")
    lock = filelock.FileLock(folders.state / "saving.lock", thread_local=False)

    def finish_the_other_save():
        save_project(Project(game.folder, set_value(game.document, "seed", 77)))
        lock.release()

    lock.acquire()
    other = threading.Timer(1, finish_the_other_save)
    other.start()
    ui.press("LeftCtrl", "S")
    other.join()
    saved = cinder.load_project(game.folder).document
    assert (saved.player.character.jump_height, saved.seed) == (2.5, 77)
