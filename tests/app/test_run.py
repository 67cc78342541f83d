"""`cinder run`, from the outside."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

from cinder.platform._sdl import sdl3
from cinder_app import cli
from cinder_app.window import demo
from cinder_panels import widgets
from tests.support.commands import COMMAND, SMALL, cinder_command, environment
from tests.support.displays import x_server

KINDS = [
    "shapes",
    "bodies",
    "constraints",
    "characters",
    "ragdolls",
    "animators",
    "sounds",
    "buses",
    "GL objects",
]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it sets up the machine in Linux's ways")


def test_an_offscreen_run_saves_a_picture_and_a_clean_report(tmp_path):
    outputs = ("--screenshot", "out/s.png", "--report", "r.json")
    done = cinder_command("run", "--offscreen", "--frames", 30, "--size", "1280x720", *outputs, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "cinder: saved out/s.png\n")
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["ticks"] == 30
    assert report["player"]["start"] == [0, 0, 0]
    assert report["player"]["position"] == pytest.approx([0, 0, -1.7], abs=0.05)
    assert report["leaks"]["clean"] is True
    assert [count["kind"] for count in report["leaks"]["counts"]] == KINDS
    assert all(f"\n  {kind} " in done.stdout for kind in KINDS)

    picture = np.asarray(Image.open(tmp_path / "out" / "s.png")).astype(int)
    assert picture.shape == (720, 1280, 3)
    red, _, blue = picture[95, 400]
    assert blue > red + 30, "the sky is at the top of the viewport"
    assert picture[400:, 5].max() < 60, "a dark panel is at the left"


@linux_only
def test_with_no_display_it_says_so_and_plays_offscreen(tmp_path):
    done = cinder_command(*SMALL, "--frames", 3, cwd=tmp_path)
    assert done.returncode == 0
    assert done.stderr.splitlines() == [
        "cinder: no display was found, so this plays a short scripted run offscreen and saves a screenshot.",
        "cinder: saved cinder-screenshot.png",
    ]
    assert "Clean" in done.stdout
    assert np.asarray(Image.open(tmp_path / "cinder-screenshot.png")).shape == (400, 640, 3)


@linux_only
def test_without_opengl_it_says_what_to_install(tmp_path):
    done = cinder_command(
        "--offscreen", cwd=tmp_path, __EGL_VENDOR_LIBRARY_FILENAMES=str(tmp_path / "none.json")
    )
    assert done.returncode == 2
    assert "sudo apt install libgl1" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "nowhere"], "nowhere: there is no project.toml here"),
        (["run", "--example", "balpit"], 'Did you mean "ballpit"?'),
        (["run", "--frames", "0"], "a whole number above zero"),
        (["run", "--offscreen", "--size", "9x9"], "from 64 to 16384"),
        (["run", "--offscreen", "--report", "."], "cannot be written"),
    ],
)
def test_bad_input_exits_with_2(tmp_path, words, message):
    done = cinder_command(*words, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.fixture(scope="module")
def display():
    if not shutil.which("xdotool"):
        pytest.skip("xdotool is not installed")
    with x_server("1280x720") as name:
        yield name


@contextlib.contextmanager
def real_window(display, folder):
    """Yields the process and a function that runs xdotool, once the window has drawn its first frame."""
    variables = environment(DISPLAY=display, ALSA_CONFIG_PATH=os.devnull, PULSE_SERVER=f"unix:{folder}/none")

    def xdotool(*words):
        return subprocess.check_output(
            ["xdotool", *map(str, words)], env=variables, text=True, timeout=60
        ).strip()

    command = [*COMMAND, "--size", "1280x720", "--report", "r.json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, env=variables, **pipes) as process:
        try:
            window = xdotool("search", "--sync", "--onlyvisible", "--name", "^Cinder$")
            assert "no sound card" in process.stderr.readline()
            xdotool("windowfocus", "--sync", window)
            yield process, xdotool
        finally:
            process.kill()


def test_a_real_window_is_played_with_the_keyboard(display, tmp_path):
    with real_window(display, tmp_path) as (process, xdotool):
        xdotool("keydown", "w")
        time.sleep(3)
        xdotool("keyup", "w", "key", "ctrl+q")
        out, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, ""), "it mentions the missing sound card only once"
    assert "Clean" in out
    assert json.loads((tmp_path / "r.json").read_text())["player"]["position"][2] < -0.5


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_in_order(display, tmp_path, number):
    with real_window(display, tmp_path) as (process, _):
        process.send_signal(number)
        out, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, "")
    assert "Clean" in out


def test_the_leak_button_gives_exit_code_3_and_is_named_in_the_report(monkeypatch, capsys):
    kinds = (sdl3.SDL_EVENT_MOUSE_MOTION, sdl3.SDL_EVENT_MOUSE_BUTTON_DOWN, sdl3.SDL_EVENT_MOUSE_BUTTON_UP)
    clicks = [(widget, kind) for widget in ("panel Resources", "leak") for kind in kinds]
    by_tick = dict(zip(range(2, 14, 2), clicks, strict=True))

    def click_once_drawn(tick):
        if tick in by_tick:
            widget, kind = by_tick[tick]
            left, top, right, bottom = widgets.marks[widget]
            event = sdl3.SDL_Event(type=kind)
            event.button.button, event.button.x, event.button.y = 1, (left + right) / 2, (top + bottom) / 2
            sdl3.SDL_PushEvent(event)
        return {}

    monkeypatch.setattr(demo, "actions_at", click_once_drawn)
    assert cli.main(["run", "--offscreen", "--frames", "15", "--size", "1280x720"]) == 3
    report = capsys.readouterr().out
    assert "2 leaked" in report
    assert "bodies: a body leaked on purpose, made at " in report
    assert "resources.py:" in report
