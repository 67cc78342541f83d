"""`cinder solve`, on local processes and on a Dask cluster, and `cinder replay --each --tolerance`."""

import contextlib
import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

import cinder
from cinder.project import Limit, save_project
from cinder.takes import GridSweep, load_take, replay, save_take
from cinder_app.cli import main
from cinder_app.cluster import _Explaining, cluster
from tests.support import cluster as cluster_program
from tests.support.commands import cinder_command
from tests.support.scenes import scene
from tests.support.takes import played

HEIGHT, BRAKING = "player.character.jump_height", "player.character.braking"


@pytest.fixture
def game(tmp_path):
    project = save_project(scene(), tmp_path / "game")
    save_take(
        played(project, (20, {"move_y": 1}), (55, {"move_y": 1, "jump": 1}), (20, {})),
        tmp_path / "game/takes/lap.take",
    )
    return project.folder


def test_it_solves_and_saves_and_keeps_comments(game):
    file = game / "project.toml"
    file.write_text("# mine\n" + file.read_text())
    goals = ("--want", "jump_height=1.6", "--want", "lap:stopping_distance=:0.1")
    done = cinder_command(
        "solve", game, "lap", *goals, "--vary", f"{HEIGHT}=0.5:3", "--vary", BRAKING, "--json", "--save"
    )
    facts = json.loads(done.stdout)
    assert (done.returncode, facts["met"], facts["values"][HEIGHT], facts["metrics"]["jump_height"]) == (
        0,
        True,
        1.6,
        1.6,
    )
    assert 0.095 <= facts["metrics"]["stopping_distance"] <= 0.1
    assert cinder.load_project(game).document.player.character.braking == facts["values"][BRAKING]
    assert file.read_text().startswith("# mine\n")


def test_goals_that_are_not_met_exit_with_1_and_save_nothing(game):
    before = (game / "project.toml").read_bytes()
    done = cinder_command(
        "solve", game, "lap", "--want", "jump_height=3", "--vary", f"{HEIGHT}=1:2", "--save"
    )
    assert (done.returncode, (game / "project.toml").read_bytes()) == (1, before)
    assert done.stdout.splitlines()[:2] == [f"{HEIGHT} = 2  (was 1.2)", "MISSED  jump_height = 3: 2"]
    assert "nothing was saved" in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "nothing to solve for"),
        (["--want", "jump_height"], "give a figure and a value"),
        (["--want", "jump_height=2m"], '"2m" is not a number'),
        (["--want", "jump_height=nan"], "--want jump_height=nan"),
        (["--want", "jump_height=2:1"], "runs backward"),
        (["--want", "other:jump_height=2"], "there is no such take"),
        (["--want", "jump_height=2", "--vary", f"{HEIGHT}=2"], "give a range"),
        (["--want", "jump_height=2", "--vary", "jump_height"], 'no setting "jump_height"'),
    ],
)
def test_bad_input_is_named(game, words, message, capsys):
    assert main(["solve", str(game), "lap", *words]) == 2
    assert message in capsys.readouterr().err


def test_replay_lists_each_episode_and_each_window_and_a_limit_can_name_one(game, capsys):
    assert main(["replay", str(game), "lap", "--each", "--tolerance"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[-3] == "jump1   at  0.35 s  height 1.20 m, time_to_apex 0.42 s, time 0.78 s, distance 3.13 m"
    assert lines[-1].startswith("the press at 0.35 s lands jump1 on floor from 15 or more ticks early")
    project, limit = cinder.load_project(game), Limit(take="lap", figure="start1.time", max=0.1)
    save_project(replace(project, document=replace(project.document, limits=(limit,))))
    assert main(["check", str(game)]) == 1
    assert "start1.time" in capsys.readouterr().out


@contextlib.contextmanager
def workers_without(folder):
    command = [sys.executable, "-P", cluster_program.__file__, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as program:
        yield program.stdout.readline().strip()


def test_solves_and_sweeps_run_on_a_dask_cluster_that_cannot_see_the_project(game):
    (game / "shared.py").write_text("STEP = 2\n")
    (game / "rules.py").write_text("import shared\ndef figures(state):\n    return {'step': shared.STEP}\n")
    project, take = cinder.load_project(game), load_take(game / "takes/lap.take")
    with workers_without(game) as address:
        done = cinder_command("solve", game, "lap", "--want", "jump_height=1.6", "--vary", HEIGHT, "--json",
                              "--rules", game / "rules.py", "--scheduler", address)  # fmt: skip
        with cluster(address) as pool:
            results = GridSweep(pool, project, take, {HEIGHT: (1, 2), BRAKING: (20, 40)}).results()
    facts = json.loads(done.stdout)
    assert (done.returncode, facts["values"], facts["metrics"]["step"]) == (0, {HEIGHT: 1.6}, 2)
    assert len(results) == 4
    assert results[2, 20] == replay(project, take, {HEIGHT: 2, BRAKING: 20}).metrics


def test_a_cluster_s_own_failure_is_an_error_that_names_it():
    with ThreadPoolExecutor(1) as workers:
        pool = _Explaining(workers, "tcp://here")
        assert pool.submit(abs, -1).result() == 1
        failed = pool.submit(__import__, "no_such_cinder")
    for future in (failed, pool.submit(abs, -1)):
        with pytest.raises(cinder.CinderError, match="the cluster at tcp://here failed"):
            future.result()


def test_a_scheduler_that_is_not_there_is_bad_input(game, monkeypatch, capsys):
    monkeypatch.setattr("cinder_app.cluster._PATIENCE", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert main(["solve", str(game), "lap", "--want", "jump_height=2", "--scheduler", address]) == 2
        assert main(["run", str(game), "--offscreen", "--scheduler", address]) == 2
    assert capsys.readouterr().err.count("no scheduler answers there") == 2
