"""Placing a model as a character in the sandbox, choosing its model, and going on without its file."""

import shutil

import pytest
from msgspec.structs import replace

import cinder
from cinder.fit import fit_design
from cinder.project import Character, Entity, save_project, set_value
from tests.fit.creatures import beast
from tests.support.fitting import settle
from tests.support.scenes import scene


@pytest.fixture
def dog(tmp_path):
    return beast(tmp_path / "dog.glb", 2, {"Walk": (0.8, 1.0)})


def drawn(ui):
    ui.frames(2)
    return [each.model.path.stem for each in ui.editor.view.scene.models]


def inspect(ui, *ids):
    ui.editor.selection.ids = ids
    ui.editor.window.show_panel("Inspector")
    ui.frames(3)


def choose(ui, file):
    ui.frames(2)
    ui.type(str(file))
    ui.press("Enter")
    settle(ui)


def test_a_model_is_placed_from_the_assets_panel_and_fitted_only_once(open_sandbox, dog):
    ui = open_sandbox(scene())
    for _ in range(2):
        ui.sandbox.host.panels["Assets"].open(dog)
        settle(ui)
        ui.click("asset character")
        settle(ui)
    document = ui.editor.doc.current
    assert [each.id for each in document.characters] == ["dog"]
    assert [(each.id, each.character.design) for each in document.entities[1:]] == [
        ("dog", "dog"),
        ("dog 2", "dog"),
    ]
    assert (drawn(ui), ui.editor.selection.ids) == (["mannequin", "dog"], ("dog 2",))
    for _ in range(2):
        ui.press("LeftCtrl", "Z")
    assert (ui.editor.doc.current, drawn(ui)) == (scene().document, ["mannequin"])


def test_the_inspector_chooses_a_model_fits_it_again_and_removes_it(open_sandbox, dog):
    own = Character(animator=scene().document.player.animator)
    ui = open_sandbox(scene(Entity(id="pet", position=(2, 0, 0), character=own)), size=(1280, 1600))
    inspect(ui, "pet")
    ui.click("choose character")
    choose(ui, dog)
    assert ui.editor.doc.current.scene["pet"].character == Character(design="dog")
    assert drawn(ui) == ["mannequin", "dog"]

    tall = ui.editor.sim.character("pet").settings.height
    ui.drag("design dog height", (0.5, 0.5), (0.4, 0.5), (0.3, 0.5))
    settle(ui)
    (correction,) = ui.editor.doc.current.characters[0].fit.corrections
    assert ui.editor.sim.character("pet").settings.height == pytest.approx(correction.value, abs=0.01)
    assert correction.value < tall

    for choice, model in (("None", "mannequin"), ("dog", "dog")):
        ui.click("entities.pet.character.design")
        ui.click(f"entities.pet.character.design {choice}")
        assert drawn(ui) == ["mannequin", model]
    inspect(ui)
    ui.click("remove Design: dog")
    assert (ui.editor.doc.current.characters, drawn(ui)) == ((), ["mannequin", "mannequin"])


def test_a_lost_model_has_a_stand_in_until_it_is_relinked_and_then_reloads(open_sandbox, dog, tmp_path):
    game = save_project(fit_design(scene(), "dog", dog, positions=[(2, 0, 0)]), tmp_path / "game")
    game.path_of(game.document.characters[0].model).unlink()
    ui = open_sandbox(game)
    assert drawn(ui) == ["mannequin", "mannequin"]
    ui.press("LeftCtrl", "S")
    assert cinder.load_project(game.folder) == game
    ui.click("problems")
    ui.click("cure 0")
    choose(ui, found := shutil.copy(dog, game.folder / "hound.glb"))
    assert drawn(ui) == ["mannequin", "hound"]
    ui.wait(1.5)
    joints = ui.editor.view.scene.models[1].palette.shape[1]
    beast(found, 3, {"Walk": (0.8, 1.0)})
    ui.wait(2)
    assert ui.editor.view.scene.models[1].palette.shape[1] > joints


def test_a_graph_that_does_not_fit_its_model_has_a_stand_in_until_it_is_mended(open_sandbox, dog):
    sound = fit_design(scene(), "dog", dog, positions=[(2, 0, 0)])
    path = ("characters", "dog", "animator")
    ui = open_sandbox(
        replace(sound, document=set_value(sound.document, path, sound.document.player.animator))
    )
    assert drawn(ui) == ["mannequin", "mannequin"]
    assert 'design "dog", used by "dog"' in ui.editor.sync.stand_ins.mistake
    ui.editor.doc.edit(path, sound.document.characters[0].animator, "Mend it")
    assert (drawn(ui), ui.editor.sync.stand_ins.mistake) == (["mannequin", "dog"], None)
