"""Files, and launch.py, as Windows treats them. `scripts/try_platforms.py` runs these under Wine."""

import os
import subprocess
import sys
import threading
import wave
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

from cinder import BadFileError, check_outputs, write_file
from cinder._windows_files import name_problem
from cinder._writing import remove_dead_drafts

ROOT = Path(__file__).parents[2]
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows does this")


@pytest.mark.parametrize(
    ("path", "problem"),
    [
        (r"takes\con.take", "CON for a device"),
        (r"C:\game\Aux\hero.glb", "AUX for a device"),
        (r"game\nul", "NUL for a device"),
        ("com1 .tar.gz", "COM1 for a device"),
        (r"takes\12:30.take", "allows none of"),
        ("why?.png", "allows none of"),
        (r"my game.\project.toml", "drops a dot"),
        ("shot.png ", "drops a dot"),
        *(
            (fine, None)
            for fine in ("NUL", "console.take", "com10", r"..\a.con", r"C:\a", "C:a", r"\\?\C:\a")
        ),
    ],
)
def test_names_that_windows_would_not_keep_are_known(path, problem):
    found = name_problem(PureWindowsPath(path))
    assert problem in found if problem else found is None


@on_windows
@pytest.mark.parametrize("name", ["con.take", "nul.take", "a:b.take", "a?.take", "game./a.take"])
def test_such_a_name_is_refused_and_nothing_is_made(tmp_path, name):
    with pytest.raises(BadFileError, match=r"as Windows .* Choose another name"):
        write_file(f"{tmp_path}/{name}", b"text")
    assert os.listdir(tmp_path) == []  # noqa: PTH208


def test_the_null_device_can_be_written_to():
    write_file(os.devnull, b"text")
    assert Path(os.devnull).read_bytes() == b""


def test_a_read_only_file_is_called_that_and_no_draft_is_left(tmp_path):
    (file := tmp_path / "a.txt").write_text("old")
    file.chmod(0o444)
    with pytest.raises(BadFileError, match=r"it is read-only\. Make it writable"):
        write_file(file, b"new")
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "old")


@on_windows
def test_a_file_that_stays_open_elsewhere_is_kept_and_one_that_is_soon_closed_is_replaced(tmp_path):
    (file := tmp_path / "a.txt").write_text("old")
    with file.open() as held:
        with pytest.raises(BadFileError, match="open in another program, close it there"):
            write_file(file, b"new")
        assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "old")
        threading.Timer(0.2, held.close).start()
        write_file(file, b"new")
    assert file.read_text() == "new"


@on_windows
def test_a_draft_that_waits_for_its_rename_is_not_taken_for_dead(tmp_path):
    fresh, stale = (tmp_path / f".cinder.0000000{number}.tmp" for number in (1, 2))
    fresh.touch()
    stale.touch()
    os.utime(stale, (1e9, 1e9))
    remove_dead_drafts(tmp_path / "a.txt")
    assert list(tmp_path.iterdir()) == [fresh]


@pytest.mark.skipif(sys.platform not in ("win32", "darwin"), reason="here they are two files")
def test_two_outputs_that_differ_only_in_case_are_one(tmp_path):
    with pytest.raises(BadFileError, match="two outputs name this file"):
        check_outputs([(tmp_path / "Out", ".png"), (tmp_path / "out", ".json")])


def level(file, height):
    """Twenty seconds of one value, which is several of the pieces that a stream reads."""
    with wave.open(str(file), "wb") as out:
        out.setparams((2, 2, 48000, 0, "NONE", ""))
        out.writeframes(np.full(2 * 48000 * 20, height * 32768, "<i2").tobytes())
    return file


@pytest.mark.parametrize("how", ["in place", "by a rename"])
def test_a_sound_can_be_exported_again_while_it_streams(audio, tmp_path, how):
    file = level(tmp_path / "música 音.wav", 0.25)
    voice = audio.play(file, stream=True, loop=True)
    assert audio.render(48000 * 4)[4800:] == pytest.approx(np.full((48000 * 4 - 4800, 2), 0.25), abs=1e-3)
    if how == "in place":
        level(file, 0.125)
    else:
        level(tmp_path / "new.wav", 0.125).replace(file)
    assert np.abs(audio.render(48000 * 6)).max() < 0.3
    audio.release(voice)
    audio.play(file, stream=True)
    assert audio.render(9600)[-1] == pytest.approx([0.125, 0.125], abs=1e-3)


@on_windows
def test_piped_output_is_utf_8(tmp_path):
    environment = {**os.environ, "PYTHONUTF8": "0"}
    command = [sys.executable, "-P", "-m", "cinder_app", "inspect", "é音.glb"]
    assert "é音.glb".encode() in subprocess.run(command, env=environment, capture_output=True).stderr


@on_windows
def test_ctrl_c_leaves_the_launcher_waiting_for_the_sandbox_to_finish():
    """The launcher gets the signal while its child runs, as it would from the console."""
    program = (
        "import launch, signal, sys, threading\n"
        "threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()\n"
        "sys.exit(launch.become(sys.executable, '-c', 'import time; time.sleep(1.5); print(1); exit(3)'))"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (3, "1\n", "")
