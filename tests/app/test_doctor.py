"""`cinder doctor`, on a sound machine and on broken ones."""

import importlib.metadata
import platform
import sys

import pytest

import cinder
from cinder_app.commands import _probes
from tests.support.commands import cinder_command


def doctor(**variables):
    done = cinder_command("doctor", **variables)
    assert done.stderr == ""
    return done.returncode, " ".join(done.stdout.split())


def test_it_names_what_it_finds(sim):
    for _ in range(60):
        sim.step({"move_y": 1.0})
    code, said = doctor()
    assert code == 0
    for part in (
        f"Python {platform.python_version()}",
        f"numpy=={importlib.metadata.version('numpy')}",
        f"Jolt {cinder.build_info()['Jolt']}",
        f"hashes to {sim.state_hash()}",
        *("Processor ", "Pose kernel ", "SDL 3.", "OpenGL 4.", "Gamepad ", "Sound ", "Cinder can run here."),
    ):
        assert part in said


@pytest.mark.skipif(sys.platform != "linux", reason="it hides Linux's OpenGL")
def test_what_is_missing_or_crashes_gets_a_cure_and_the_rest_is_still_told(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "if sys.orig_argv[-1] == 'Sound': os.kill(os.getpid(), 9)\n"
        "if sys.orig_argv[-1] == 'Simulation':\n"
        "    import numpy; numpy._core._multiarray_umath.__cpu_features__.update(SSE2=True, AVX2=False)\n"
    )
    code, said = doctor(
        PYTHONPATH=str(tmp_path), SDL_EGL_LIBRARY="none", __EGL_VENDOR_LIBRARY_FILENAMES="none"
    )
    assert code == 2
    for part in (
        "Packages charset",
        "Simulation Failed: this processor has no AVX2",
        "Cinder needs OpenGL 3.3. Install your graphics driver",
        "Sound The check ended with the code -9. -> Restart the sound server",
        "Cinder cannot run fully here. See: Simulation, OpenGL, Sound.",
    ):
        assert part in said


def test_a_pad_is_listed(monkeypatch):
    from cinder.platform import Window
    from tests.support.pad import DUALSENSE, VirtualPad

    monkeypatch.setenv("SDL_VIDEO_DRIVER", "offscreen")
    pads = []
    monkeypatch.setattr(Window, "wait", lambda *_: pads.append(VirtualPad(lambda: None, **DUALSENSE)))
    (found,) = (each for each in _probes.PROBES["OpenGL"][0]() if each.label == "Gamepad")
    assert found.text == "DualSense (labels: playstation)"
