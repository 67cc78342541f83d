"""Each short example runs, says what it should, and uses only public names."""

import ast
import importlib
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from cinder.platform import Window

EXAMPLES = Path(__file__).parents[2] / "examples"
SAYS = {
    "physics_alone": "At a height of 0.3 m, on the step: True",
    "animation_alone": "Half way between the two, it swings to 50 degrees",
    "audio_alone": "It is louder in the right ear",
    "input_alone": "Jump is now on J, and pressed: True",
}


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("*_alone.py")), ids=lambda file: file.stem)
def test_a_subsystem_alone(file, tmp_path):
    run = subprocess.run([sys.executable, file], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (run.stdout.strip(), run.stderr) == (SAYS[file.stem], "")


def test_the_window_walks_the_character(at_the_keyboard, monkeypatch, capsys):
    at_the_keyboard(["W"] * 60)
    monkeypatch.setattr(Window, "size", (64, 48))
    monkeypatch.setattr(sys, "argv", ["window.py"])
    runpy.run_path(str(EXAMPLES / "window.py"))
    x, y, z = map(float, re.findall(r"-?\d+\.\d", capsys.readouterr().out))
    # A second at 4 m/s, less the 1/3 m that it takes to get there at 24 m/s².
    assert (x, y, z) == pytest.approx((0, 0, -3.7), abs=0.1)


@pytest.mark.parametrize("file", sorted(EXAMPLES.rglob("*.py")), ids=lambda file: file.name)
def test_only_public_names_are_used(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cinder"):
            assert "_" not in node.module
            assert {each.name for each in node.names} <= set(importlib.import_module(node.module).__all__)
        if isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            assert ast.unparse(node.value) == "self"
