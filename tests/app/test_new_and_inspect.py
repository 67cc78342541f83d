import json
import wave

import numpy as np
import pytest

import cinder
from cinder_app.cli import main
from tests.support.commands import cinder_command


@pytest.fixture
def game(tmp_path, capsys):
    assert main(["new", str(tmp_path / "my game")]) == 0
    capsys.readouterr()
    return tmp_path / "my game"


def facts(capsys, path):
    assert main(["inspect", str(path), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_new_makes_a_project_that_runs_from_anywhere(tmp_path):
    assert cinder_command("new", "game", "--example", "joints", cwd=tmp_path).returncode == 0
    done = cinder_command(
        "run", tmp_path / "game", "--offscreen", "--frames", 2, "--size", "320x200", cwd="/"
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert cinder.load_project(tmp_path / "game").document.name == "Joints"


def test_new_never_overwrites(game, capsys):
    (game / "project.toml").write_text("mine")
    assert main(["new", str(game)]) == 2
    assert "already has a project.toml" in capsys.readouterr().err
    assert main(["new", str(game / "project.toml")]) == 2
    assert main(["new", str(game / "project.toml" / "below")]) == 2
    assert (game / "project.toml").read_text() == "mine"


def test_inspect_describes_each_kind_of_file(game, capsys):
    project = facts(capsys, game)
    assert (project["kind"], project["name"], project["joints"]) == ("project", "Playground", 2)
    assert facts(capsys, game / "project.toml") == project
    assert facts(capsys, game / "bindings.txt")["controls"] == project["controls"]
    model = facts(capsys, game / project["model"])
    assert model["size"][1] == pytest.approx(1.8, abs=0.01)
    assert {"Idle", "Walk", "Run"} <= {clip["name"] for clip in model["clips"]}
    assert main(["inspect", str(game)]) == 0
    assert "name           Playground\n" in capsys.readouterr().out


def test_inspect_measures_a_sound_whatever_it_is_called(tmp_path, capsys):
    tone = 0.5 * np.sin(2 * np.pi * 441 * np.arange(22050) / 22050)
    with wave.open(str(tmp_path / "tone.bin"), "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes((tone * 32768).astype("<i2").tobytes())
    sound = facts(capsys, tmp_path / "tone.bin")
    assert (sound["frames"], sound["channels"], sound["rate"]) == (22050, 1, 22050)
    assert sound["rms"] == pytest.approx(0.5 / 2**0.5, rel=1e-3)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("missing.glb", None, "there is no such file"),
        ("empty.glb", b"", "glTF"),
        ("noise.wav", b"RIFF" + bytes(range(200)), "not a WAV, FLAC, MP3 or Ogg Vorbis sound"),
        ("keys.txt", b"cinder-input 1\n\naction jump key Spcae\n", "line 3"),
        ("photo.png", b"\x89PNG", "does not know this kind of file"),
    ],
)
def test_inspect_names_the_file_and_its_fault(tmp_path, capsys, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert main(["inspect", str(tmp_path / name), "--json"]) == 2
    out, errors = capsys.readouterr()
    assert out == ""
    assert errors.startswith(f"error: {tmp_path / name}: ")
    assert message in errors


def test_new_says_which_limits_another_character_breaks(tmp_path, capsys):
    assert main(["new", str(tmp_path), "--example", "moves", "--height", "0.9"]) == 0
    assert "breaks the limits on " in capsys.readouterr().err


def test_new_records_the_take_under_rules_and_leaves_no_project_if_they_fail(tmp_path, capsys):
    rules, game = tmp_path / "rules.py", str(tmp_path / "game")
    rules.write_text("def before_move(game, settings, state):\n    1 / 0\n")
    assert main(["new", game, "--rules", str(rules)]) == 2
    assert "line 2" in capsys.readouterr().err
    rules.write_text("def before_move(game, settings, state):\n    game.random.random()\n")
    assert main(["new", game, "--rules", str(rules)]) == 0
    assert capsys.readouterr().err == ""
    assert main(["check", game, "--strict", "--rules", str(rules)]) == 0


def with_moves(game, *tables):
    file = game / "project.toml"
    file.write_text(file.read_text() + "".join(f"\n[[player.moves]]\n{each}\n" for each in tables))
    return game


def test_inspect_warns_of_moves_that_cannot_do_their_job(game, capsys):
    slips = {
        'action = "jmup"': 'no action "jmup"',
        'when = ["ground"]\nfalling = true': "falling and on the ground",
        'during = ["m2"]': "only during itself",
        "duration = 0.2\nwindows = [{ start = 5 }]": "after it has ended at 0.20 s",
        "speed = 9": "too short for its speed",
    }
    fine = 'id = "fine"\naction = "jump"\nspeed = 9\nduration = 1\nwindows = [{ start = 0.5 }]'
    with_moves(game, fine, *(f'id = "m{n}"\n{each}' for n, each in enumerate(slips)))
    for n, (warning, words) in enumerate(zip(facts(capsys, game)["warnings"], slips.values(), strict=True)):
        assert warning.startswith(f'player.moves["m{n}"]: ')
        assert words in warning


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('id = "my move"', "give a short word of letters, digits and _"),
        ('id = "x"\nhit = true', "hit: expected a table, got true or false."),
        ('id = "x"\nhit = { bone = "Hand" }', 'player.moves["x"].hit.bone: the model has no bone "Hand"'),
    ],
)
def test_a_slip_in_a_move_is_named_in_plain_words(game, capsys, table, message):
    assert main(["inspect", str(with_moves(game, table))]) == 2
    assert message in capsys.readouterr().err
