"""What `cinder doctor` looks at. Run as a program, this prints the findings of the probe that it is given.

Each probe imports what it needs itself, since the import may be the very thing that fails.
"""

import contextlib
import importlib.metadata
import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cinder

MARK = "finding: "
"""Begins each line of a probe's output, which drivers may print to as well."""
_DISTRIBUTION = "cinder-sandbox"
_REINSTALL = "Install Cinder again, or in a checkout delete .venv and run `python launch.py`."
_NO_SOUND = {
    "win32": "Choose an output in Settings > System > Sound.",
    "darwin": "Choose an output in System Settings > Sound.",
    "linux": "Check that PipeWire, PulseAudio or ALSA is running and has an output.",
}
_NO_PAD = {"linux": "If one is plugged in, check that you may read /dev/input/event*."}


class Finding(NamedTuple):
    label: str
    text: str
    cure: str = ""
    is_fatal: bool = False


def _system() -> Iterator[Finding]:
    yield Finding("Cinder", importlib.metadata.version(_DISTRIBUTION))
    yield Finding("System", platform.platform())
    yield Finding("Python", f"{platform.python_version()}, built by {platform.python_compiler()}")
    is_emulated = sys.platform == "darwin" and _sysctl("sysctl.proc_translated") == "1"
    cure = "This Python is for Intel Macs, and runs slowly through Rosetta. Install one for Apple Silicon."
    yield Finding(
        "Processor", f"{_processor()}, {platform.machine()}, {os.cpu_count()} threads", cure * is_emulated
    )

    found, missing = [], []
    for requirement in importlib.metadata.requires(_DISTRIBUTION) or ():
        if "extra ==" not in requirement:
            name = re.split(r"[^\w.-]", requirement)[0]
            try:
                found.append(f"{name}=={importlib.metadata.version(name)}")
            except importlib.metadata.PackageNotFoundError:
                missing.append(name)
    yield Finding("Packages", " ".join(found))
    if missing:
        yield Finding("Packages", f"Missing: {', '.join(missing)}.", _REINSTALL, is_fatal=True)


def _processor() -> str:
    if sys.platform == "darwin":
        return _sysctl("machdep.cpu.brand_string")
    with contextlib.suppress(OSError):
        if named := re.search(
            r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text("utf-8", "replace"), re.M
        ):
            return named[1]
    return platform.processor() or "unnamed"


def _sysctl(name: str) -> str:
    return subprocess.run(["/usr/sbin/sysctl", "-n", name], capture_output=True, text=True).stdout.strip()


def _simulation() -> Iterator[Finding]:
    yield from (Finding(*each) for each in cinder.build_info().items())
    with cinder.Simulation() as sim:
        for _ in range(60):
            sim.step({"move_y": 1.0})
        yield Finding("Simulation", f"A second of running in the playground hashes to {sim.state_hash()}.")


def _window() -> Iterator[Finding]:
    from cinder.platform import NoDisplayError, Window
    from cinder.render import Renderer

    try:
        window = Window("Cinder doctor", (320, 180))
    except NoDisplayError:
        window = Window("Cinder doctor", (320, 180), offscreen=True)
    with window:
        if window.offscreen:
            cure = "To see the sandbox, run it on a desktop. Other commands and --offscreen need none."
            yield Finding("Display", "None was found.", cure)
        else:
            yield Finding("Display", f"SDL's {window.driver} driver, at a scale of {window.scale:g}")
        with Renderer(window.gl_function) as renderer:
            cure = "It draws without a GPU, which is slow. If you have one, install its driver."
            yield Finding("OpenGL", f"{renderer.gl_version} on {renderer.device}", cure * renderer.software)
        window.wait(0.3)  # some systems announce their pads a moment late
        window.poll()
        for pad in window.pads.values():
            yield Finding("Gamepad", f"{pad.name} (labels: {pad.family})")
        if not window.pads:
            yield Finding("Gamepad", "None was found, and none is needed.", _NO_PAD.get(sys.platform, ""))


def _sound() -> Iterator[Finding]:
    from cinder.audio import AudioEngine

    with AudioEngine() as audio:
        if audio.device_name is None:
            yield Finding(
                "Sound", "No device was found, so Cinder runs silent.", _NO_SOUND.get(sys.platform, "")
            )
        else:
            yield Finding("Sound", f"{audio.device_name}, of {len(audio.devices())} found")


PROBES: dict[str, tuple[Callable[[], Iterator[Finding]], str]] = {
    "System": (_system, _REINSTALL),
    "Simulation": (_simulation, _REINSTALL),
    "OpenGL": (
        _window,
        "Update your graphics driver. If Python could not import a module, install Cinder again.",
    ),
    "Sound": (_sound, "Restart the sound server, or update the sound card's driver."),
}
"""Each probe, and the cure if its process crashes or hangs."""


def main(name: str) -> None:
    def report(finding: Finding) -> None:
        print(MARK + json.dumps(finding), flush=True)

    try:
        for finding in PROBES[name][0]():
            report(finding)
    except cinder.CinderError as error:  # its message has the cure
        report(Finding(name, f"Failed: {error}", is_fatal=True))
    except ImportError as error:
        report(Finding(name, f"Failed: {error}", _REINSTALL, is_fatal=True))


if __name__ == "__main__":
    main(sys.argv[1])
