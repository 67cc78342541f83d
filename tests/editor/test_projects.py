"""New, Open, Save As and Recent, and following a project's files as they change."""

import shutil

import numpy as np
import pytest

import cinder
from cinder.audio import AudioSource, write_wav
from cinder.gltf import load_model
from cinder.project import Entity, PlacedModel, Project, example_names, load_example, save_project, set_value
from cinder.takes import take_files
from cinder_panels import widgets
from tests.support.tones import write_tone

JUMP, RUN = "player.character.jump_height", "player.character.run_speed"


def rewrite(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


def tune(ui, path, value):
    ui.editor.doc.edit(tuple(path.split(".")), value, "Tune")


def problems(ui):
    return [each.text for each in ui.editor.notices.log.problems]


def test_a_new_project_is_saved_opened_again_and_listed_as_recent(open_sandbox, folders, tmp_path):
    ui = open_sandbox(folders=folders)
    ui.press("LeftCtrl", "N")
    assert [each.id for each in ui.editor.doc.current.entities] == ["ground"]
    tune(ui, JUMP, 2.0)
    ui.hold("W", seconds=0.5)
    ui.wait(0.5)
    place = ui.player.position
    ui.save_as(tmp_path / "hop")
    assert ui.player.position == pytest.approx(place)
    assert ui.editor.doc.project == cinder.load_project(tmp_path / "hop")
    assert (ui.editor.doc.current.name, ui.sandbox.projects.files.title) == ("hop", "Cinder: hop")
    while ui.editor.doc.history.undo_label:
        ui.editor.doc.undo()
    ui.frames()
    assert (ui.player.settings.jump_height, ui.editor.doc.current.player.model) == (
        1.2,
        "assets/models/mannequin.glb",
    )

    ui.choose("Examples", "Joints")
    ui.click("discard")
    ui.choose("File/Recent", str(tmp_path / "hop"))
    assert ui.player.settings.jump_height == 2.0


def test_opening_keeps_the_present_project_if_the_other_is_broken(ui, game):
    rewrite(game.folder / "project.toml", "jump_height =", "jump_hieght =")
    ui.press("LeftCtrl", "O")
    ui.frames(2)
    ui.type(str(game.folder))
    ui.press("Enter")
    assert 'Did you mean "jump_height"?' in ui.editor.notices.current.text
    assert ui.sandbox.saver.folder is None
    rewrite(game.folder / "project.toml", "jump_hieght", "jump_height")
    ui.drop(game.folder)
    ui.frames()
    assert ui.sandbox.saver.folder == game.folder


def test_save_as_carries_the_takes_of_an_example_and_those_made_since(ui, tmp_path):
    ui.editor.takes.folder.mkdir()
    shutil.copy(take_files(ui.editor.doc.project.folder)["course"], ui.editor.takes.folder / "mine.take")
    assert ui.sandbox.saver.unsaved
    ui.save_as(tmp_path / "game")
    assert list(take_files(tmp_path / "game")) == ["course", "mine"]
    assert ui.editor.takes.folder == tmp_path / "game" / "takes"
    assert not ui.sandbox.saver.unsaved


def test_changes_on_disk_join_unsaved_edits_and_ask_only_if_they_clash(open_sandbox, game):
    ui, file = open_sandbox(game), game.folder / "project.toml"
    tune(ui, JUMP, 2.0)
    rewrite(file, "run_speed = 4.0", "run_speed = 5.0")
    rewrite(game.folder / "bindings.txt", "jump key Space", "jump key J")
    ui.wait(1)
    assert (ui.player.settings.jump_height, ui.player.settings.run_speed) == (2.0, 5.0)
    assert ui.editor.inputs.state.map["jump"].bindings[0].code == "J"
    assert "banner" not in widgets.marks

    for height, answer, outcome in ((3.0, "Keep mine", 2.0), (4.0, "Load it", 4.0)):
        save_project(Project(game.folder, set_value(ui.editor.doc.current, JUMP, height)))
        ui.wait(1)
        assert JUMP in ui.sandbox.projects.banner().text
        assert ui.player.settings.jump_height == 2.0
        ui.click(f"banner {answer}")
        assert (ui.player.settings.jump_height, ui.sandbox.saver.unsaved) == (outcome, outcome == 2.0)
    ui.press("LeftCtrl", "Z")
    assert ui.player.settings.jump_height == 2.0


def test_a_half_written_file_is_a_problem_and_is_not_saved_over_unasked(open_sandbox, game):
    ui, file = open_sandbox(game), game.folder / "project.toml"
    rewrite(file, "run_speed = 4.0", "run_speed = ")
    ui.wait(1)
    (problem,) = problems(ui)
    assert "project.toml: this is not valid TOML" in problem
    ui.press("LeftCtrl", "S")
    ui.frames()
    assert "run_speed = \n" in file.read_text()
    ui.click("overwrite")
    assert (cinder.load_project(game.folder), problems(ui)) == (game, [])


def test_a_changed_model_and_sound_are_reloaded_and_the_tuning_is_kept(open_sandbox, game):
    ui, model = open_sandbox(game), game.path_of(game.document.player.model)
    original, sound = model.read_bytes(), game.path_of(game.document.sound_paths()[0])
    tune(ui, JUMP, 2.0)
    ui.hold("W", seconds=0.5)
    ui.wait(0.5)
    place = ui.player.position
    shutil.copy(cinder.load_project().path_of("../../models/mannequin_low.glb"), model)
    sound.write_bytes(b"not a sound")
    ui.wait(1)
    assert len(ui.editor.sim.animator.rig.clips) == 3
    assert ['no clip "Sprint"' in each for each in problems(ui)] == [False, True]

    model.write_bytes(original)
    write_wav(sound, np.zeros((250, 2)), 48000)
    ui.wait(1)
    assert (ui.editor.sim.animator.graph, problems(ui)) == (game.document.player.animator, [])
    assert (ui.player.position, ui.player.settings.jump_height) == (pytest.approx(place), 2.0)


def test_a_damaged_or_cut_source_is_among_the_problems_until_it_is_mended(open_sandbox, game, capsys):
    file = game.folder / "assets" / "hum.wav"
    whole = write_tone(file).read_bytes()
    hum = Entity(id="hum", audio_source=AudioSource(path="assets/hum.wav"))
    game = save_project(
        Project(game.folder, set_value(game.document, "entities", (*game.document.entities, hum)))
    )
    file.write_bytes(b"not a sound")
    ui = open_sandbox(game)
    ui.wait(0.6)
    assert ["assets/hum.wav is silent: this is not a WAV" in each for each in problems(ui)] == [True]
    capsys.readouterr()
    file.write_bytes(whole[:4000])
    ui.wait(1)
    assert ["hum.wav: this sound is cut short" in each for each in problems(ui)] == [True]
    assert capsys.readouterr().err == f"cinder: warning: {problems(ui)[0]}\n"
    file.write_bytes(whole)
    ui.wait(1)
    assert problems(ui) == []


def test_missing_assets_get_placeholders_keep_their_settings_and_are_relinked(open_sandbox, game, tmp_path):
    statue = Entity(
        id="statue", position=(0, 1, -3), model=PlacedModel(path="assets/models/statue.glb", scale=2)
    )
    document = set_value(game.document, "entities", (*game.document.entities, statue))
    game = save_project(Project(game.folder, document))
    shutil.copy(game.path_of(document.player.model), game.path_of(statue.model.path))
    shutil.move(game.folder / "assets" / "models", tmp_path / "moved")
    ui = open_sandbox(game)
    ui.hold("S", seconds=0.5)
    assert ui.player.position[2] > 0.5
    assert ui.editor.sim.body("statue").position[1] < 1
    assert len(problems(ui)) == 2
    ui.press("LeftCtrl", "S")
    assert cinder.load_project(game.folder) == game

    ui.click("problems")
    ui.click("cure 0")
    ui.frames(2)
    ui.type(
        str(
            tmp_path / "moved" / "statue.glb"
            if "statue" in problems(ui)[0]
            else tmp_path / "moved" / "mannequin.glb"
        )
    )
    ui.press("Enter")
    ui.wait(0.5)
    assert problems(ui) == []
    assert [each.model.path.parent for each in ui.editor.view.scene.models] == [tmp_path / "moved"] * 2
    ui.press("LeftCtrl", "Z")
    ui.wait(0.5)
    assert len(problems(ui)) == 2
    ui.press("LeftCtrl", "Y")
    ui.press("LeftCtrl", "S")
    ui.agree_to_copy()
    saved = cinder.load_project(game.folder)
    assert saved.document.scene["statue"].model.scale == 2
    assert saved.path_of(saved.document.scene["statue"].model.path).is_relative_to(game.folder)
    assert not ui.sandbox.saver.unsaved


def test_switching_among_all_the_examples_twenty_times_leaves_the_live_counts_where_they_began(open_sandbox):
    ui = open_sandbox(size=(320, 240))
    projects = ui.sandbox.projects
    examples = [load_example(name) for name in sorted(example_names(), key=lambda name: name == "playground")]

    def live_after_a_round():
        for example in examples:
            projects.ask_to_open(lambda example=example: example)
            ui.frames()
            assert ui.editor.doc.current is example.document
        return {count.kind: count.live for count in ui.editor.count_resources()}

    began = live_after_a_round()
    assert [live_after_a_round() for _ in range(19)] == [began] * 19
    report = ui.close()
    assert report.clean
    assert {count.kind: count.made for count in report.counts}["characters"] > 20 * len(examples)


def test_a_model_that_is_only_being_looked_at_is_reloaded_too(ui, tmp_path):
    models, file = ui.editor.doc.project.path_of("../../models"), tmp_path / "hero.glb"
    library = ui.sandbox.host.panels["Assets"].library
    shutil.copy(models / "mannequin.glb", file)
    ui.sandbox.host.panels["Assets"].show(load_model(file))
    ui.wait(0.75)
    shutil.copy(models / "mannequin_low.glb", file)
    ui.wait(0.75)
    while library.jobs.queue:
        ui.frames()
    assert len(library.preview().model.rig.clips) == 3


def test_a_project_still_opens_when_its_character_has_been_exported_with_other_bones(open_sandbox, game):
    model = game.path_of(game.document.player.model)
    model.write_bytes(model.read_bytes().replace(b"Left", b"Port"))
    ui = open_sandbox(game)
    ui.hold("W", seconds=0.5)
    assert (len(problems(ui)), ui.player.position[2] < -0.5, ui.sandbox.saver.unsaved) == (1, True, False)


def test_a_sandbox_saves_autosaves_and_reloads_the_file_that_it_was_opened_on(open_sandbox, game, folders):
    usual, floaty = game.file.read_bytes(), game.folder / "floaty.toml"
    floaty.write_bytes(b"# On the moon\n" + usual)
    ui = open_sandbox(cinder.load_project(floaty), folders=folders)
    rewrite(floaty, "run_speed = 4.0", "run_speed = 5.0")
    ui.wait(1)
    assert ui.player.settings.run_speed == 5.0
    tune(ui, JUMP, 2.0)
    ui.close()
    ui = open_sandbox(game, folders=folders)
    ui.click("banner Restore")
    ui.frames()
    ui.press("LeftCtrl", "S")
    assert ui.sandbox.projects.files.title == f"Cinder: {game.folder.name}/floaty.toml"
    tuned = usual.replace(b"run_speed = 4.0", b"run_speed = 5.0").replace(
        b"jump_height = 1.2", b"jump_height = 2.0"
    )
    assert (floaty.read_bytes(), game.file.read_bytes()) == (b"# On the moon\n" + tuned, usual)
