"""Changes on disk that meet unsaved edits, and the questions that saving asks."""

import shutil

import pytest
from msgspec.structs import replace

import cinder
from cinder.physics import PhysicsWorld
from cinder.project import Character, Entity, Merge, get_value, save_project, set_value
from cinder_app.files.outside_edits import OutsideEdits
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Log, Notices
from cinder_panels.text.clashes import setting_text, taking_text, value_texts
from tests.support.documents import example

JUMP, RUN = "player.character.jump_height", "player.character.run_speed"
KEY = ("bindings", "controls", "jump", "bindings", 0, "code")


def changed(document, changes):
    for path, value in changes.items():
        document = set_value(document, path, value)
    return document


def on_disk(game, changes):
    project = cinder.load_project(game.folder)
    save_project(replace(project, document=changed(project.document, changes)))


def tune(doc, changes):
    doc.edit((), changed(doc.current, changes), "Tune")


def values(document):
    return [get_value(document, each) for each in (JUMP, KEY, RUN, "seed")]


def problems(ui):
    return [each.text for each in ui.editor.notices.log.problems]


def test_each_clash_is_chosen_alone_the_rest_is_merged_and_undo_asks_again(open_sandbox, game):
    ui = open_sandbox(game)
    doc, outside = ui.editor.doc, ui.sandbox.projects.files.outside
    tune(doc, {JUMP: 2.0, KEY: "J", "seed": 5})
    on_disk(game, {JUMP: 3.0, KEY: "K", RUN: 5.0})
    ui.wait(0.75)
    assert values(doc.current) == [2.0, "J", 5.0, 5]
    ui.click("banner Choose…")
    ui.hold("W", seconds=0.5)
    assert ui.player.position[2] < -0.5
    ui.click("clash 1 theirs")
    ui.click("clash 0 mine")
    assert (values(doc.current), "banner" in widgets.marks) == ([2.0, "K", 5.0, 5], False)
    for left in (1, 2):
        ui.press("LeftCtrl", "Z")
        ui.wait(0.25)
        assert len(outside.clashes) == left
    assert values(doc.current) == [2.0, "J", 5.0, 5]

    ui.press("LeftCtrl", "S")
    ui.frames(2)
    ui.click("clash 0 theirs")
    assert values(cinder.load_project(game.folder).document) == [3.0, "K", 5.0, 1]
    ui.frames(2)
    ui.click("keep all")
    assert values(cinder.load_project(game.folder).document) == [3.0, "J", 5.0, 5]
    assert not ui.sandbox.saver.unsaved


def test_an_open_question_follows_further_edits_on_both_sides(game):
    def asked():
        return [(each.ours, each.theirs) for each in outside.clashes]

    def read(changes):
        on_disk(game, changes)
        outside.read_files()

    notices = Notices(Log(), lambda: None)
    doc = OpenDocument(game, game.document, notices)
    outside = OutsideEdits(doc, notices)
    tune(doc, {JUMP: 2.0})
    read({JUMP: 3.0, RUN: 5.0})
    shown = outside.clashes
    read({RUN: 6.0})
    assert (asked(), get_value(doc.current, RUN)) == ([(2.0, 3.0)], 6.0)
    tune(doc, {JUMP: 2.5, "seed": 5})
    read({JUMP: 3.5, "seed": 6})
    outside.answer(shown, take_theirs=False)
    assert asked() == [(5, 6), (2.5, 3.5)], "an answer is not taken for a value that was never shown"
    read({"seed": 1})
    assert asked() == [(2.5, 3.5)]
    outside.answer(outside.clashes, take_theirs=True)
    tune(doc, {JUMP: 3.6})
    read({RUN: 4.5})
    assert (asked(), values(doc.current)) == ([], [3.6, "Space", 4.5, 5])


def test_saving_merges_what_has_only_just_landed_whatever_state_the_other_file_is_in(open_sandbox, game):
    ui = open_sandbox(game)
    toml, bindings = game.file, game.folder / "bindings.txt"
    cases = [(None, None), *((file, fault) for file in (toml, bindings) for fault in ("missing", "broken"))]
    for number, (file, fault) in enumerate(cases):
        mine = {JUMP: 2.0 + number}
        theirs = {KEY: "HIJKM"[number]} if file == toml else {RUN: 4.25 + number / 4}
        tune(ui.editor.doc, mine)
        expected = changed(ui.editor.doc.current, theirs)
        on_disk(game, theirs)
        if fault == "missing":
            file.unlink()
        elif fault:
            file.write_text(file.read_text() + "half a [line")
        ui.sandbox.saver.save()
        if fault == "broken":
            ui.frames(2)
            assert file.read_text().endswith("half a [line")
            ui.click("overwrite")
        assert (cinder.load_project(game.folder).document, ui.sandbox.saver.unsaved) == (expected, False)

    text = toml.read_text()
    toml.write_text(text.replace("seed = 1", "seed = "))
    tune(ui.editor.doc, {JUMP: 1.5})
    ui.sandbox.saver.save()
    toml.write_text(text.replace("seed = 1", "seed = 8"))  # mended while the question is open
    ui.wait(1)
    saved = cinder.load_project(game.folder).document
    assert (saved.seed, get_value(saved, JUMP), ui.sandbox.saver.is_asking) == (8, 1.5, False)


def test_an_open_question_is_asked_again_when_the_work_is_restored(open_sandbox, folders, game):
    ui = open_sandbox(game, folders=folders)
    tune(ui.editor.doc, {JUMP: 2.0, "seed": 5})
    on_disk(game, {JUMP: 3.0})
    ui.wait(0.75)
    ui.close()
    on_disk(game, {RUN: 5.0})
    ui = open_sandbox(cinder.load_project(game.folder), folders=folders)
    ui.click("banner Restore")
    assert values(ui.editor.doc.current) == [2.0, "Space", 5.0, 5]
    ui.click("banner Load it")
    assert values(ui.editor.doc.current) == [3.0, "Space", 5.0, 5]


def test_a_change_on_disk_that_the_game_refuses_is_not_saved_over_unasked(open_sandbox, game, monkeypatch):
    monkeypatch.setitem(PhysicsWorld.__init__.__kwdefaults__, "max_characters", 2)
    ui = open_sandbox(game)
    many = (Entity(id=f"extra {i}", character=Character()) for i in range(2))
    on_disk(game, {"entities": (*game.document.entities, *many)})
    ui.wait(1)
    assert ui.editor.doc.current == game.document
    ui.press("LeftCtrl", "S")
    assert (ui.sandbox.saver.is_asking, "extra 0" in game.file.read_text()) == (True, True)


def test_clashes_are_put_in_plain_words():
    def with_entities(*entities):
        return set_value(example("playground"), "entities", entities)

    lift, deck = Entity(id="e1", name="Lift"), Entity(id="deck")
    base = with_entities(lift, deck)
    ours = changed(with_entities(deck, Entity(id="lamp", parent="deck")), {JUMP: 2.0, KEY: "J"})
    theirs = changed(with_entities(replace(lift, position=(1, 2.5, 3))), {JUMP: 2.0000001, KEY: "K"})
    merge = Merge(base, ours, theirs)
    assert [(setting_text(base, each), *value_texts(base, each)) for each in merge.changes] == [
        ("Player > Character > Jump height", "2.0 m", "2.0000001 m"),
        ("Scene > Lift", "removed", "kept, with position 1, 2.5, 3 m"),
        ("Scene > deck", "kept", "removed"),
        ("Bindings > Jump", "J", "K"),
    ]
    assert [taking_text(base, each) for each in merge.needed_by(merge.changes)] == ["removes Scene > lamp"]


@pytest.mark.parametrize("name", ["joints", "ragdolls", "impacts", "crowd"])
def test_any_two_different_values_read_differently(name):
    base = example("playground")
    merge = Merge(base, base, example(name))
    assert len(merge.changes) > 10
    for change in merge.changes:
        assert len({setting_text(base, change), *value_texts(base, change), ""}) == 4, change


def test_nothing_is_copied_from_outside_the_folder_until_the_user_agrees(open_sandbox, game, tmp_path):
    private = shutil.copy(game.path_of(game.document.player.model), tmp_path / "private.glb")
    on_disk(game, {"player.model": "../private.glb"})
    ui = open_sandbox(cinder.load_project(game.folder))
    ui.save_as(tmp_path / "shared")
    ui.frames(2)
    assert f"outside {private}" in widgets.marks
    assert not (tmp_path / "shared").exists()
    ui.click("leave outside")
    ui.press("LeftCtrl", "S")
    assert not ui.sandbox.saver.is_asking
    assert cinder.load_project(tmp_path / "shared").document.player.model == private.as_posix()
    assert list(tmp_path.glob("shared/**/private.glb")) == []
    ui.save_as(tmp_path / "whole")
    ui.agree_to_copy()
    assert len(list(tmp_path.glob("whole/**/private.glb"))) == 1


def test_a_file_that_is_read_as_windows_1252_is_a_notice_and_a_problem_until_it_is_mended(open_sandbox, game):
    game.file.write_bytes(b"# caf\xe9\n" + game.file.read_bytes())
    ui = open_sandbox(cinder.load_project(game.folder))
    assert "Windows-1252" in ui.editor.notices.current.text
    with (game.folder / "bindings.txt").open("ab") as file:
        file.write(b"# caf\xe9\n")
    ui.wait(0.75)
    assert ["Windows-1252" in each for each in problems(ui)] == [True, True]
    assert [each.times for each in ui.editor.notices.log.entries if "1252" in each.text] == [1, 1]
    tune(ui.editor.doc, {JUMP: 2.0, KEY: "J"})
    ui.press("LeftCtrl", "S")
    assert len(problems(ui)) == 2
    for file in (game.file, game.folder / "bindings.txt"):
        file.write_bytes(file.read_bytes().decode("cp1252").encode())
    ui.wait(0.75)
    assert problems(ui) == []
