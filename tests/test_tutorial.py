"""The tutorial, followed from top to bottom."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import cinder
from cinder.platform import Window
from cinder.sim import Simulation
from cinder_app.cli import main
from cinder_panels import widgets
from cinder_panels.moves.presses import last_presses
from tests.editor.test_takes_panels import settled

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")


def in_the_sandbox(ui):
    ui.press("LeftCtrl", "L")
    ui.key("LeftCtrl", True)
    ui.click("player.character.jump_height")
    ui.key("LeftCtrl", False)
    ui.type("1.6")
    ui.press("Enter")
    settled(ui)
    ui.click("keep")
    settled(ui)
    for widget in ("limit jump_height", "limit jump_height", "loop", "panel Input", "binding jump + keys 0"):
        ui.click(widget)
    ui.press("J")
    ui.press("LeftCtrl", "S")
    assert ui.close().clean


def test_it_ends_with_the_tuned_jump_on_the_new_key(open_sandbox, at_the_keyboard, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "assets" / "models" / "mannequin.glb", "hero.glb")
    commands = [shlex.split(line) for line in re.findall(r"^python launch.py (.*)", PAGE, re.MULTILINE)]
    assert [words[0] for words in commands] == ["new", "run", "replay", "gait", "check"]
    for words in commands:
        if words[0] == "run":
            in_the_sandbox(open_sandbox(cinder.load_project(words[1])))
        else:
            assert main(words) == 0, words

    heights, step = [], Simulation.step
    monkeypatch.setattr(
        Simulation, "step", lambda sim, actions: (step(sim, actions), heights.append(sim.player.position[1]))
    )
    monkeypatch.setattr(Window, "size", (64, 48))
    at_the_keyboard(["J"] * 35)
    Path("game.py").write_text(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8")
    runpy.run_path("game.py")
    assert max(heights) == pytest.approx(1.6, abs=0.01)


def test_its_dash_is_added_explained_and_tuned_against_a_take(open_sandbox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["new", "my-game"]) == 0
    ui = open_sandbox(cinder.load_project("my-game"))
    ui.click("panel Moves")
    ui.click("add preset dash")
    ui.press("Q")
    ui.press("Q")
    (_, refusal), (_, start) = last_presses(ui.editor.transport.timeline, None)
    assert (start.outcome, refusal.outcome) == ("started", "refused")
    assert refusal.reason
    ui.wait(0.5)
    ui.press("LeftCtrl", "R")
    ui.press("F9")
    ui.press("Q")
    ui.wait(0.5)
    ui.press("F9")
    ui.click("save take")
    ui.press("LeftCtrl", "L")
    ui.enter("player.moves.dash.distance", "6")
    comparison = settled(ui)
    assert comparison.summary() == "Dash distance from 4 to 6"
    assert "figure dash_distance" in widgets.marks
    assert comparison.baseline.metrics.dash_distance == pytest.approx(4, rel=0.02)
    assert comparison.other.metrics.dash_distance == pytest.approx(6, rel=0.02)
    ui.click("keep")
    ui.click("loop")
    ui.drag("edge active end", (0.5, 0.5), (-2, 0.5))
    ui.press("LeftCtrl", "S")
    assert ui.close().clean
    assert main(shlex.split(re.search(r"`python launch.py (add .*?)`", PAGE)[1])) == 0
    dash, double_jump = cinder.load_project("my-game").document.player.moves
    assert (dash.distance, double_jump.id) == (6, "double_jump")
    assert dash.duration < 0.25


def test_its_jetpack_is_bound_agreed_to_and_tuned_against_a_take(open_sandbox, tmp_path):
    game, code = tmp_path / "my-game", re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[-1]
    assert main(["new", str(game)]) == 0
    (game / "rules.py").write_text(code, encoding="utf-8")
    ui = open_sandbox(cinder.load_project(game))
    ui.click("panel Input")
    ui.point_at("panel Input", y=5)
    ui.scroll(-50)
    ui.click("add control")
    ui.frames(2)
    ui.type("jetpack")
    ui.press("Enter")
    ui.frames(2)
    ui.click("binding jetpack + keys 0")
    ui.press("E")
    ui.click("banner Run it")
    ui.press("F9")
    ui.hold("E", seconds=0.5)
    ui.wait(0.75)
    flown = ui.editor.sim.rules_state.highest
    ui.press("F9")
    ui.click("save take")
    ui.press("LeftCtrl", "L")
    ui.click("panel Rules")
    ui.key("LeftCtrl", True)
    ui.click("rules.thrust")
    ui.key("LeftCtrl", False)
    ui.type("35")
    ui.press("Enter")
    comparison = settled(ui)
    assert comparison.summary() == "Thrust from 30 to 35"
    assert not comparison.warnings
    tuned = comparison.other.metrics.highest
    assert 1 < flown == comparison.baseline.metrics.highest < tuned - 0.5
    ui.click("keep")
    (game / "rules.py").write_text(
        code.replace(*re.search(r"change `(.*)` to `(.*)`", PAGE).groups()), "utf-8"
    )
    ui.wait(0.75)
    settled(ui)
    assert comparison.other.metrics.highest < flown < tuned == comparison.baseline.metrics.highest
    ui.press("LeftCtrl", "S")
    assert cinder.load_project(game).document.rules == {"thrust": 35}
