"""The Fit panel's Meshes page."""

import threading

import numpy as np
import pytest

from cinder.fit import fit_character
from cinder.physics import Box
from cinder.project import BoneAttachment, load_project, save_project
from cinder_panels import widgets
from tests.fit.rigs import walker
from tests.gltf.building import Gltf, block
from tests.support.fitting import settle
from tests.support.scenes import scene


def on_the_page(open_sandbox, project):
    ui = open_sandbox(project)
    ui.click("panel Fit")
    ui.click("fit page Meshes")
    return ui


@pytest.fixture
def hero(tmp_path):
    return fit_character(scene(), walker(tmp_path / "hero.glb"))


@pytest.mark.pixels
def test_a_mesh_is_hidden_and_a_shape_attached_in_the_picture(open_sandbox, hero):
    ui = on_the_page(open_sandbox, hero)
    ui.editor.transport.paused = True

    def picture():
        ui.frames(2)
        return ui.editor.renderer.read_picture().astype(int)

    def orange(pixels):
        return int((pixels[..., 0] > pixels[..., 2] + 60).sum())

    shown = picture()
    ui.click("mesh Body")
    hidden = picture()
    assert ui.editor.doc.current.player.hidden == ("Body",)
    assert (np.abs(shown - hidden).max(axis=2) > 30).sum() > 200
    ui.click("attach shape")
    assert orange(picture()) > 20 > orange(hidden)
    ui.click("remove attachment 0")
    ui.click("mesh Body")
    assert np.abs(picture() - shown).max() < 30


def test_a_model_is_attached_moved_to_a_clicked_bone_and_undone(open_sandbox, hero, tmp_path):
    ui = on_the_page(open_sandbox, hero)
    ui.click("attach model")
    ui.frames(2)
    ui.type(str(Gltf().save(tmp_path / "empty.glb")))
    ui.press("Enter")
    assert "file cancel" in widgets.marks  # it was refused
    ui.click("file cancel")
    ui.click("attach model")
    ui.frames(2)
    ui.type(str(block(Gltf(), (5, 90, 5)).save(tmp_path / "sword.glb")))
    ui.press("Enter")
    ui.frames(2)
    ui.click("pick attachment 0")
    ui.frames(2)
    ui.click("bone LeftLeg")
    ui.drag("player.attachments.0.position.1", (0.3, 0.5), (0.6, 0.5), (0.9, 0.5))
    (sword,) = ui.editor.sim.project.document.player.attachments
    assert (sword.bone, sword.scale, sword.position[1] > 0) == ("mixamorig:LeftLeg", 0.01, True)
    assert [piece.path.name for piece in ui.editor.view.player.outfit] == ["hero.glb", "sword.glb"]
    for _ in range(3):
        ui.editor.doc.undo()
    ui.frames(2)
    assert ui.editor.view.player.outfit is None


def test_a_lost_attachment_has_a_placeholder_and_a_lost_name_a_message(open_sandbox, tmp_path):
    torch = block(Gltf(), (0.1, 0.5, 0.1)).save(tmp_path / "torch.glb")
    held = (BoneAttachment(bone=3, model=torch.as_posix()), BoneAttachment(bone="Hnad", shape=Box()))
    saved = save_project(scene(player__attachments=held, player__hidden=("Cape",)), tmp_path / "game")
    saved.path_of(saved.document.player.attachments[0].model).unlink()
    ui = on_the_page(open_sandbox, load_project(tmp_path / "game"))
    problems = [each.text for each in ui.editor.notices.log.problems]
    assert [
        any(words in each for each in problems) for words in ("has a placeholder", '"Cape"', '"Hnad"')
    ] == [True] * 3
    assert len(ui.editor.view.player.outfit) == 2
    ui.click("forget meshes")
    assert ui.editor.doc.current.player.hidden == ()
    ui.sandbox.projects.files.reloader.ask_to_relink(saved.document.player.attachments[0].model)
    ui.frames(2)
    ui.type(str(torch))
    ui.press("Enter")
    ui.frames(2)
    assert ui.editor.view.player.outfit[1].path == torch


def test_a_mesh_that_is_hidden_while_a_fit_runs_stays_hidden(open_sandbox, hero, monkeypatch):
    started, may_go_on = threading.Event(), threading.Event()

    def slowly(*args, **options):
        started.set()
        may_go_on.wait(30)
        return fit_character(*args, **options)

    monkeypatch.setattr("cinder_panels.fit.fitter.fit_character", slowly)
    ui = on_the_page(open_sandbox, hero)
    ui.click("fit again")
    started.wait(30)
    ui.click("mesh Body")
    may_go_on.set()
    assert settle(ui).hidden == ("Body",)
