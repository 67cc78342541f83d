"""The Assets panel, used through the real window."""

import shutil
import threading

import numpy as np
import pytest

import cinder
from cinder.gltf import cook_model, load_model
from cinder_panels import widgets
from cinder_panels.assets import library
from tests.gltf.building import Gltf, arm, block
from tests.support.fitting import settle
from tests.support.scenes import scene


@pytest.fixture
def ui(open_sandbox, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return open_sandbox(scene(), size=(1100, 620))


def finish(ui):
    jobs = ui.sandbox.host.panels["Assets"].library.jobs
    while jobs.queue:
        ui.frames()
    ui.frames(3)


def drop(ui, path):
    ui.drop(path)
    finish(ui)
    return preview(ui)


def preview(ui):
    return ui.sandbox.host.panels["Assets"].library.preview()


def picture(ui):
    left, top, right, bottom = map(int, widgets.marks["asset preview"])
    return ui.sandbox.screenshot()[top:bottom, left:right].copy()


@pytest.mark.pixels
def test_a_dropped_model_is_shown_scrubbed_and_explained(ui, tmp_path):
    gltf = arm("50%##")
    gltf.json["meshes"][0]["primitives"][0]["targets"] = [{"POSITION": gltf.accessor([(1, 0, 0)] * 3)}]
    gltf.clip("Still##%s", (2, "scale", [0], [(1, 1, 1)]))
    assert "viewport" in widgets.marks
    shown = drop(ui, gltf.save(tmp_path / "hero.glb"))
    assert (shown.model.path.name, shown.clip.name) == ("hero.glb", "Bend")
    assert shown.time > 0

    ui.click("asset scrubber", x=0.75)
    assert (shown.time, shown.playing) == (pytest.approx(0.75, abs=0.03), False)
    bent = picture(ui)
    ui.click("asset bones")
    with_bones = picture(ui)
    assert not np.array_equal(with_bones, bent)
    ui.click("asset clip 1")
    assert shown.clip.name == "Still##%s"
    still = picture(ui)
    assert not np.array_equal(still, with_bones)

    ui.click("asset tab Morphs")
    ui.click("asset morph 0", x=0.5)
    assert shown.pose().morphs[0] == pytest.approx(0.5, abs=0.05)
    assert not np.array_equal(picture(ui), still)
    ui.click("asset tab Skeleton")
    ui.click("asset bone 2")
    assert shown.bone == 2
    ui.click("asset tab Report")
    assert "asset note 0" in widgets.marks


def test_a_long_import_shows_progress_while_the_game_runs_and_can_be_cancelled(ui, tmp_path, monkeypatch):
    may_go_on = threading.Event()

    def slowly(path, progress):
        progress(0.25, "Reading")
        may_go_on.wait(60)
        return load_model(path, progress=progress)

    monkeypatch.setattr(library, "load_model", slowly)
    ui.drop(arm().save(tmp_path / "hero.glb"))
    ticks = ui.editor.sim.ticks
    ui.frames(3)
    assert ui.editor.sim.ticks > ticks
    assert "asset progress" in widgets.marks
    ui.click("asset cancel")
    may_go_on.set()
    finish(ui)
    assert preview(ui).model.path.name == "mannequin.glb"
    assert "asset progress" not in widgets.marks


def test_a_bad_file_is_explained_and_the_next_still_opens(ui, tmp_path):
    (tmp_path / "hero.fbx").write_bytes(b"Kaydara FBX Binary  \0")
    ui.drop(tmp_path / "hero.fbx")
    assert drop(ui, Gltf().save(tmp_path / "empty.glb")).model.path.name == "empty.glb"
    (problem,) = ui.sandbox.host.panels["Assets"].library.jobs.problems
    assert "hero.fbx: it is damaged or cut short" in problem
    assert "asset dismiss" in widgets.marks


def test_opening_a_model_and_giving_it_a_file_of_clips(ui, tmp_path):
    arm("mixamorig:").save(tmp_path / "hero.glb")
    ui.press("LeftCtrl", "I")
    ui.frames()
    ui.type(str(tmp_path))
    ui.press("Enter")
    ui.click("file hero.glb")
    finish(ui)
    shown = drop(ui, arm("mixamorig1:", skinned=False).save(tmp_path / "wave.glb"))
    assert (shown.model.path.name, shown.clip.name) == ("hero.glb", "Bend (2)")


def test_a_level_a_prop_and_the_players_clips_are_saved_with_the_project(ui, tmp_path):
    downloads = tmp_path / "downloads"
    clips = cook_model(ui.editor.view.player.model, downloads)
    assert drop(ui, next(file for file in clips if "Walk" in file.name)).clip.name == "Walk (2)"
    drop(ui, block(Gltf(), (4, 0.2, 4)).save(downloads / "stage.glb"))
    ui.click("asset level")
    finish(ui)
    assert "viewport" in widgets.marks
    x, _, z = ui.editor.sim.body("stage").position
    ui.player.teleport((x, 0.205, z + 1.9))  # a prop lands on the floor that the player is on
    ui.wait(0.5)
    drop(ui, block(Gltf(), (50, 50, 50)).save(downloads / "box.glb"))
    ui.click("asset prop")
    finish(ui)
    ui.wait(1.5)
    assert ui.editor.sim.body("box").position[1] == pytest.approx(0.205, abs=0.03)

    ui.choose("File", "Save as…")
    ui.click("folder")
    ui.type(str(tmp_path / "game"))
    ui.press("Enter")
    ui.agree_to_copy()
    ui.editor.doc.undo()
    ui.frames(2)
    assert ui.editor.sim.entities() == ["floor", "stage"]
    shutil.rmtree(downloads)
    with cinder.Simulation(cinder.load_project(tmp_path / "game"), workers=0) as sim:
        assert sim.entities() == ["floor", "stage", "box"]
        assert sim.project.document.player.clips == ("assets/downloads/mannequin.Walk.cclip",)


def test_a_placed_model_is_selected_and_no_time_passes_while_paused(ui, tmp_path):
    ui.editor.transport.paused, ticks = True, ui.editor.sim.ticks
    drop(ui, block(Gltf(), (1, 1, 1)).save(tmp_path / "wall.glb"))
    ui.click("asset level")
    finish(ui)
    assert ui.editor.selection.ids == ("wall",)
    ui.click("panel Inspector")
    ui.key("LeftCtrl", True)
    ui.click("entities.wall.model.scale")
    ui.key("LeftCtrl", False)
    ui.frames()
    ui.type("2.5")
    ui.press("Enter")
    ui.frames()
    above = np.add(ui.editor.sim.body("wall").position, (0, 9, 0))
    assert ui.editor.sim.physics.cast_ray(above, (0, -1, 0)).distance == pytest.approx(6.5, abs=1e-3)
    assert ui.editor.sim.ticks == ticks


def test_a_file_of_clips_is_removed_from_the_player(ui, tmp_path):
    file = shutil.copy(
        ui.editor.doc.project.path_of(ui.editor.doc.current.player.model), tmp_path / "more.glb"
    )
    ui.editor.doc.edit(("player", "clips"), (str(file),), "Add clips")
    ui.click("panel Assets")
    ui.click("asset tab Files")
    assert ui.editor.sim.project.document.player.clips
    ui.click("asset remove clips 0")
    settle(ui)
    ui.frames(2)
    assert ui.editor.sim.project.document.player.clips == ()


def test_quitting_with_the_file_dialog_open_still_asks_about_edits(ui):
    ui.editor.doc.edit(("name",), "Changed", "Rename")
    ui.choose("File", "Import a model or a sound…")
    ui.sandbox.ask_to_quit()
    ui.frames(3)
    ui.click("discard")
    assert not ui.sandbox.running
