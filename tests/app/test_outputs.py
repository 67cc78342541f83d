"""No output replaces an input or a file of another kind, and none is left half written."""

import io
import json
import os
import shutil
import stat
import subprocess
import sys
import tempfile
import tracemalloc
import wave
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

import cinder
from cinder import BadFileError, anim, write_file
from cinder.audio import write_wav
from cinder.models import load_model, save_model
from cinder.project import Entity, PlacedModel, save_project, set_value
from cinder.sim import MotionLog
from cinder.takes import Timeline, load_take, replay, save_take, take_files
from cinder_app.cli import main
from tests.support.links import try_to_link
from tests.support.loose_models import loose_gltf, png

FROZEN = Path(__file__).parents[1] / "frozen"
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions or pipes")
OPTIONS = {
    "replay game course --wav": "wav",
    "replay game course --export": "glb",
    "gait game --export": "glb",
    "run game --offscreen --screenshot": "png",
    "run game --offscreen --report": "json",
}
# By name: what each really holds. Those of `INPUTS` are read, so even their own kind must not replace them.
STRANGERS = {
    "other/project.toml": "", "other/bindings.txt": "", "game/takes/course.take": "", "diary.txt": "",
    "diary.wav": "", "diary.glb": "", "diary.png": "", "diary.json": "", "package.json": "", "avatar.glb": "",
    "take.wav": "", "clip.cclip": "", "sound.glb": "wav", "model.wav": "glb", "picture.json": "png",
}  # fmt: skip
INPUTS = [
    *("game/project.toml", "game/bindings.txt", "game/assets/models/mannequin.glb"),
    *("game/box.gltf", "game/box.bin", "game/box.png", "game/unused.png"),
    *(f"{link}.{kind}" for link in ("soft", "hard") for kind in ("wav", "glb", "png")),
]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    home = tmp_path_factory.mktemp("outputs")
    assert main(["new", str(home / "game")]) == 0
    game = cinder.load_project(home / "game")
    box = Entity(id="box", position=(9, 1, 9), model=PlacedModel(path=loose_gltf(home / "game").name))
    save_project(replace(game, document=set_value(game.document, "entities", (*game.document.entities, box))))
    shutil.copytree(FROZEN / "project-1", home / "other")
    mannequin, sound = game.path_of(game.document.player.model), game.path_of(game.document.sound_paths()[0])
    for name in STRANGERS:
        if name.startswith("diary"):
            (home / name).write_text("Dear diary,\n")
    (home / "package.json").write_text('{"name": "mine"}')
    (home / "avatar.glb").write_bytes(b'glTF\2\0\0\0\0\0\0\0\0\0\0\0JSON{"extensions":{"VRMC_vrm":{}}}')
    (home / "picture.json").write_bytes(png())
    copies = {"take.wav": FROZEN / "take-2.take", "clip.cclip": FROZEN / "bend_v1.cclip"}
    for name, source in (copies | {"sound.glb": sound, "model.wav": mannequin}).items():
        shutil.copyfile(source, home / name)
    for source in (mannequin, sound, home / "game/box.png"):
        if not try_to_link(soft := home / f"soft{source.suffix}", source):
            soft.hardlink_to(source)
        (home / f"hard{source.suffix}").hardlink_to(source)
    return home


@pytest.fixture
def home(original, monkeypatch):
    def stamps():
        return {file: (file.stat().st_ino, file.stat().st_mtime_ns) for file in original.rglob("*.*")}

    before = stamps()
    monkeypatch.chdir(original)
    yield original
    assert stamps() == before


def refusal(capsys, words):
    assert main(words.split()) == 2
    error = capsys.readouterr().err
    assert error.startswith("error: ")
    return error


@pytest.mark.parametrize("option", OPTIONS)
def test_no_option_replaces_an_input_or_another_kind_of_file(home, capsys, monkeypatch, option):
    monkeypatch.setattr(cinder.Simulation, "__init__", lambda *_, **__: pytest.fail("the work was begun"))
    for name in [*INPUTS, *(name for name, kind in STRANGERS.items() if kind != OPTIONS[option])]:
        error = refusal(capsys, f"{option} {name}")
        assert error.startswith(f"error: {Path(name)}: ")
        assert "would be lost" in error


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("run hard.glb --offscreen --screenshot soft.glb", "being read"),
        ("run game/box.gltf --offscreen --screenshot game/unused.png", "being read"),
        ("gait model.wav --export model.wav", "being read"),
        ("gait game --clips model.wav --export model.wav", "being read"),
        ("replay game course --set player.model=../model.wav --export model.wav", "being read"),
        ("convert game/assets/models/mannequin.glb hard.glb", "being read"),
        ("convert soft.glb hard.glb --onto model.wav", "being read"),
        ("convert game/box.gltf sound.glb", "a WAV sound, not a GLB model"),
        ("convert game/box.gltf avatar.glb", "a VRM model"),
        ("convert game/box.gltf diary.glb", "not a GLB model"),
        ("cook soft.glb --out diary.txt", "this is a file"),
        ("new other", "already has a project.toml"),
        ("replay game course --wav both --export game/../both", "two outputs"),
        ("run game --offscreen --screenshot both --report both", "two outputs"),
        ("replay game course --wav diary.txt/mix.wav", "diary.txt is a file"),
    ],
)
def test_other_ways_to_lose_a_file(home, capsys, words, problem):
    assert problem in refusal(capsys, words)


def test_the_librarys_writers_refuse_other_kinds_and_mend_their_own(home, tmp_path):
    model, take = load_model("game/box.gltf"), load_take(FROZEN / "take-2.take")
    writers = {
        "a.glb": lambda path: save_model(model, path),
        "a.wav": lambda path: write_wav(path, np.zeros((9, 2)), 48000),
        "a.take": lambda path: save_take(take, path),
        "a.cskel": lambda path: anim.save_skeleton(model.rig.skeleton, path),
        "bindings.txt": cinder.load_project().document.bindings.save,
    }
    for name, write in writers.items():
        for victim in ("other/project.toml", "diary.txt", "game/box.bin", "picture.json", "clip.cclip"):
            with pytest.raises(BadFileError, match="would be lost"):
                write(victim)
        (tmp_path / name).write_text("damaged")
        write(tmp_path / name)
        write(tmp_path / name)
        assert main(["inspect", str(tmp_path / name)]) == 0


def test_cook_writes_nothing_if_one_of_its_files_is_refused(home, tmp_path, capsys):
    shutil.copyfile("take.wav", tmp_path / "soft.Walk.cclip")
    assert "a take, not a cooked clip" in refusal(capsys, f"cook soft.glb --out {tmp_path}")
    assert len(list(tmp_path.iterdir())) == 1


def test_an_output_replaces_an_earlier_one(home, tmp_path):
    shutil.copyfile("picture.json", tmp_path / "shot")
    (tmp_path / "report").write_text('{\n  "ticks": 0,\n  "leaks": {}\n}')
    options = f"--size 320x240 --frames 2 --screenshot {tmp_path}/shot --report {tmp_path}/report"
    assert main(f"run game --offscreen {options}".split()) == 0
    assert Image.open(io.BytesIO((tmp_path / "shot").read_bytes())).size == (320, 240)
    assert json.loads((tmp_path / "report").read_text())["ticks"] == 2


@posix_only
def test_a_replaced_file_keeps_its_links_and_permissions_and_a_read_only_one_stays(tmp_path):
    file, link = tmp_path / ("long" * 62), tmp_path / "link"
    file.write_bytes(b"old")
    file.chmod(0o640)
    link.symlink_to(file)
    write_file(str(link), b"new")
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode), link.is_symlink()) == (b"new", 0o640, True)
    with pytest.raises(BadFileError, match="File exists"):
        write_file(link, b"newer", overwrite=False)
    file.chmod(0o440)
    with pytest.raises(BadFileError, match=r"read-only\. Make it writable"):
        write_file(link, b"newer")
    assert file.read_bytes() == b"new"


def test_of_two_writers_of_a_new_file_the_second_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: (tmp_path / "a").write_bytes(b"first"))
    with pytest.raises(BadFileError, match=r"exists.*Choose another name"):
        write_file(tmp_path / "a", b"second", overwrite=False)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"first"]


def test_a_read_only_bindings_file_stops_the_whole_save_only_if_it_must_change(tmp_path):
    game = save_project(cinder.load_project(), tmp_path)
    (tmp_path / "bindings.txt").chmod(0o444)
    game = save_project(replace(game, document=set_value(game.document, "seed", 2)))
    edited = replace(game.document, seed=3, bindings=game.document.bindings.without_control("jump"))
    with pytest.raises(BadFileError, match=r"bindings\.txt: .*read-only"):
        save_project(replace(game, document=edited))
    assert cinder.load_project(tmp_path).document.seed == 2


@posix_only
def test_a_lack_of_permission_is_not_blamed_on_space():
    code = (
        "import os, sys, cinder\n"
        "if os.getuid() == 0: os.setuid(65534)\n"
        "try: cinder.write_file(sys.argv[1], b'a')\n"
        "except cinder.BadFileError as error: print(error)"
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o555)
        told = subprocess.check_output([sys.executable, "-P", "-c", code, f"{folder}/a"], text=True)
    assert "(Permission denied). Get permission to write in its folder" in told


def test_a_killed_writers_draft_goes_at_the_next_write_and_a_live_ones_stays(tmp_path):
    code = "import os, sys, cinder; os.fsync = lambda _: input('at'); cinder.write_file(sys.argv[1], b'new')"
    (tmp_path / "a").write_bytes(b"old")
    (tmp_path / ".theirs.0123abcd.tmp").touch()
    command = [sys.executable, "-P", "-c", code, tmp_path / "a"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        assert writer.stdout.read(2) == b"at"
        os.utime(next(tmp_path.glob(".cinder.*")), (1e9, 1e9))  # Windows leaves a new one alone
        write_file(tmp_path / "b", b"")
        assert len(list(tmp_path.iterdir())) == 4
        writer.kill()
    write_file(tmp_path / "b", b"")
    assert sorted(file.name for file in tmp_path.iterdir()) == [".theirs.0123abcd.tmp", "a", "b"]
    assert (tmp_path / "a").read_bytes() == b"old"


@posix_only
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(BadFileError, match="cannot be written"):
        write_file(pipe, b"nothing reads this")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_wav(pipe, [[0.5, -1]], 8000)
        with wave.open(io.BytesIO(reader.read())) as sound:
            assert (sound.getparams()[:4], sound.readframes(9)) == ((2, 2, 8000, 1), b"\0\x40\0\x80")


def test_a_long_replays_outputs_are_whole_and_are_not_held_in_memory(tmp_path, make_sim, monkeypatch):
    monkeypatch.setattr("cinder.models._motion._MOST_IN_MEMORY", 1000)
    monkeypatch.setattr("cinder.models._motion._KEYS_A_BLOCK", 16)
    timeline = Timeline(sim := make_sim(cinder.load_project()))
    timeline.record()
    for _ in range(200):
        timeline.step({"move_x": 0.5})
    take, peaks = timeline.take(), []
    monkeypatch.setattr(MotionLog, "save", noting(MotionLog.save, peaks))
    monkeypatch.setattr(MotionLog, "note", noting(MotionLog.note, peaks))
    tracemalloc.start()
    try:
        result = replay(sim.project, take, wav=tmp_path / "a.wav", glb=tmp_path / "a.glb")
    finally:
        tracemalloc.stop()
    assert peaks[192] - peaks[32] < 160 * 3000  # a tick's trace takes 2,100 bytes, and its mix 6,400
    assert (tmp_path / "a.wav").stat().st_size == 44 + 200 * 800 * 4
    model = load_model(tmp_path / "a.glb")
    for tick in (0, 15, 16, 100, 200):
        travel = model.sample(0, tick / 60).node_positions()[max(model.rig.skeleton.nodes)]
        assert travel == pytest.approx(result.path[tick], abs=1e-3)


def noting(method, sizes):
    def noted(*arguments):
        sizes.append(tracemalloc.get_traced_memory()[0])
        return method(*arguments)

    return noted


def test_running_out_of_memory_is_a_clear_error(home, capsys, monkeypatch):
    monkeypatch.setattr("cinder.takes._columns.Recorder.note", lambda *_: bytes(1 << 60))
    assert "not enough memory for `cinder replay`" in refusal(capsys, "replay game course --wav mix.wav")


@pytest.mark.parametrize("words", [["\x1b[2J"], ["new", "a", "\x1b[2J"], ["run", "--s=\x1b[2J"]])
def test_a_misused_argument_is_not_echoed_raw(capsys, words):
    with pytest.raises(SystemExit):
        main(words)
    error = capsys.readouterr().err
    assert "\x1b" not in error
    assert "\\x1b[2J" in error


def test_a_path_may_be_a_string(home):
    assert list(take_files("game")) == ["course"]
    assert cinder.project.Project("game", cinder.load_project().document).path_of(Path("a")) == Path("game/a")
