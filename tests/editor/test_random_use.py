"""Clicks, drags and keys at random, through the real window. The driver raises whatever a panel did."""

import os

import pytest

import cinder
from cinder.project import relinked, save_project
from tests.support.monkey import Monkey


def assert_saves_and_opens(project):
    """Saving copies in a preset's clips and sounds, so assets are compared by their files' names."""
    save_project(project)
    opened = cinder.load_project(project.folder).document
    assert relinked(opened, os.path.basename) == relinked(project.document, os.path.basename)


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_leaves_a_project_that_saves_and_opens(seed, open_sandbox, game):
    ui = open_sandbox(game)
    monkey = Monkey(ui, seed)
    for _ in range(120):
        monkey.act()
    assert ui.editor.doc.current != game.document, monkey.done
    assert_saves_and_opens(ui.editor.doc.project)
