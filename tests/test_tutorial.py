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
    for widget in ("pin jump_height", "pin jump_height", "loop", "panel Input", "binding jump + keys 0"):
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
