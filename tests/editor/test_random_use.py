"""Clicks, drags and keys at random, through the real window. The driver raises whatever a panel did."""

import pytest

import cinder
from cinder.project import save_project
from tests.support.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_leaves_a_project_that_saves_and_opens(seed, open_sandbox, game):
    ui = open_sandbox(game)
    monkey = Monkey(ui, seed)
    for _ in range(120):
        monkey.act()
    assert ui.editor.doc.current != game.document, monkey.done
    save_project(ui.editor.doc.project)
    assert cinder.load_project(game.folder).document == ui.editor.doc.current
