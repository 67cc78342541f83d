"""`cinder replay`, `cinder check`, and `cinder inspect` of a take."""

import json
import shutil

import pytest

from cinder.gltf import load_model
from cinder_app.cli import main

HEIGHT = "player.character.jump_height"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "game"
    assert main(["new", str(folder)]) == 0
    return folder


@pytest.fixture
def game(made, tmp_path):
    return shutil.copytree(made, tmp_path / "game")


@pytest.fixture
def run(capsys):
    def run_command(*words):
        capsys.readouterr()
        return main([str(word) for word in words]), *capsys.readouterr()

    return run_command


def rewrite(game, old, new):
    text = (game / "project.toml").read_text(encoding="utf-8")
    assert old in text
    (game / "project.toml").write_text(text.replace(old, new), encoding="utf-8")


def test_a_value_is_set_on_the_command_line_or_in_the_project_alike(run, game):
    code, out, err = run("replay", game, game / "takes/course.take", "--json", "--set", f"{HEIGHT}=1.6")
    facts = json.loads(out)
    assert (code, err, facts["metrics"]["jump_height"], facts["ticks"] >= 600) == (0, "", 1.6, True)
    rewrite(game, "jump_height = 1.2", "jump_height = 1.6")
    code, out, err = run("replay", game, "takes/course.take")
    assert (code, err, facts["state_hash"] in out, "1.60 m" in out) == (0, "", True, True)


def test_the_mix_and_the_motion_are_saved(run, game, tmp_path):
    wav, glb = tmp_path / "out" / "mix.wav", tmp_path / "out" / "motion.glb"
    facts = json.loads(run("replay", game, "course", "--json", "--wav", wav, "--export", glb)[1])
    assert json.loads(run("inspect", wav, "--json")[1])["frames"] == facts["ticks"] * 800
    model = load_model(glb)
    assert [clip.end for clip in model.rig.clips] == [pytest.approx(facts["ticks"] / 60)]
    for time, place in ((0, "start"), (facts["ticks"] / 60 - 1e-4, "position")):
        pose, skeleton = model.sample(0, time), model.rig.skeleton
        x, _, z = pose.node_positions()[skeleton.nodes[skeleton.find("Hips")]]
        assert [x, pose.bounds()[0][1], z] == pytest.approx(facts["player"][place], abs=0.05)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["course", "--set", "player.character.jump_hieght=1"], 'Did you mean "jump_height"'),
        (["course", "--set", f"{HEIGHT}=high"], "from 0 to 20"),
        (["course", "--set", f"{HEIGHT}=nan"], "from 0 to 20"),
        (["course", "--set", HEIGHT], "a path and a value"),
        (["course", "--workers", "-1"], "workers"),
        (["coarse"], "The project has: course"),
        (["project.toml"], "not a Cinder take"),
    ],
)
def test_bad_input_says_what_to_do(run, made, words, said):
    code, out, err = run("replay", made, *words)
    assert (code, out, said in err) == (2, "", True), err


def test_check_passes_until_a_change_breaks_a_limit_and_then_says_which_and_why(run, game):
    assert run("check", game)[::2] == (0, "")
    rewrite(game, "jump_height = 1.2", "jump_height = 0.9")
    code, out, _ = run("check", game)
    assert code == 1
    assert "BROKEN  jump_height is 0.90 m; it should be from 1.1 to 1.3 m, and is 0.20 m under" in out
    assert f"{HEIGHT} from 1.2 to 0.9" in out
    code, out, _ = run("check", game, "--json")
    assert (code, [each["met"] for each in json.loads(out)["limits"]]) == (1, [False, True])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('take = "course"', 'take = "gone"', "gone.take: there is no such take"),
        ('figure = "jump_height"', 'figure = "jump_heigth"', 'Did you mean "jump_height"'),
        ("min = 1.1", "min = 2", "above its max"),
        (", max = 1.0 }", " }", "needs a min"),
    ],
)
def test_a_limit_that_could_never_be_checked_is_bad_input(run, game, old, new, said):
    rewrite(game, old, new)
    code, _, err = run("check", game)
    assert (code, said in err) == (2, True), err


def test_a_take_is_inspected_by_content_and_a_damaged_one_is_refused_everywhere(run, game):
    take = game / "takes" / "course.take"
    facts = json.loads(run("inspect", shutil.copy(take, game / "renamed"), "--json")[1])
    assert (facts["kind"], facts["seconds"] >= 10, facts["assets"] > 1) == ("take", True, True)
    take.write_bytes(take.read_bytes()[:-9])
    for words in (["inspect", take], ["replay", game, take], ["check", game]):
        code, out, err = run(*words)
        assert (code, out, "course.take: this take is damaged or cut short" in err) == (2, "", True)
