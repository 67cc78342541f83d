"""Runs `cinder` as a user would: in its own process, with no display."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-P", "-m", "cinder_app"]
SMALL = ("--size", "640x400")


def environment(**more):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEO_DRIVER", "SDL_VIDEODRIVER")
    return {name: value for name, value in os.environ.items() if name not in hidden} | more


def cinder_command(*words, cwd=None, **variables):
    command = [*COMMAND, *map(str, words)]
    return subprocess.run(
        command, cwd=cwd, env=environment(**variables), capture_output=True, text=True, timeout=200
    )
