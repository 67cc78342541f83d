"""A recording survives a kill, and no take is saved over another unasked."""

import shutil
from pathlib import Path

from cinder.takes import load_take, replay, take_files
from cinder_panels import widgets

FROZEN = Path(__file__).parents[1] / "frozen"
OTHER = FROZEN / "take-2.take"


def record(ui, seconds=0.25):
    ui.press("F9")
    ui.hold("W", seconds=seconds)
    return ui.editor.transport.timeline


def test_a_recording_is_unsaved_work_and_all_of_it_is_restored(open_sandbox, folders, game, tmp_path):
    ui = open_sandbox(game, folders=folders)
    files, ticks = ui.sandbox.projects.files, record(ui, 1).last
    assert files.title == "Cinder: game (unsaved)"
    ui.editor.transport.paused = True
    ui.editor.transport.seek(10)
    while not (files.autosave.folder / "recording.take").exists() or (
        load_take(files.autosave.folder / "recording.take").ticks < ticks
    ):
        ui.frames(1, 1.0)
    shutil.copytree(files.autosave.folder, tmp_path / "as a kill leaves it")
    ui.press("LeftCtrl", "Q")
    ui.click("discard")
    ui.close()
    assert (list(folders.state.glob("autosaves/*")), take_files(game.folder)) == ([], {})

    left = shutil.move(tmp_path / "as a kill leaves it", folders.state / "autosaves" / "cinder-1")
    for folder, file in ((left, OTHER), (game.folder, FROZEN / "take-1.take")):
        (folder / "takes").mkdir()
        shutil.copy(file, folder / "takes" / "take 1.take")
    ui = open_sandbox(game, folders=folders)
    ui.click("banner Restore")
    first, second, recovered = take_files(game.folder).values()
    assert [first.read_bytes(), second.read_bytes()] == [
        (FROZEN / "take-1.take").read_bytes(),
        OTHER.read_bytes(),
    ]
    result = replay(game, load_take(recovered))
    assert (result.ticks, list(result.warnings), ui.sandbox.saver.unsaved) == (ticks, [], False)


def test_a_take_is_replaced_only_by_answering_the_question_about_it(open_sandbox, game):
    def stop_and_name(name=None):
        record(ui)
        ui.press("F9")
        ui.frames(2)
        if name:
            ui.click("take name")
            ui.type(name)
            ui.press("Enter")

    def theirs():
        return [
            name for name, file in take_files(game.folder).items() if file.read_bytes() == OTHER.read_bytes()
        ]

    ui, first = open_sandbox(game), game.folder / "takes" / "take 1.take"
    stop_and_name()
    first.parent.mkdir()
    shutil.copy(OTHER, first)  # as another sandbox would, which was offered the same name
    ui.click("save take")
    assert (ui.editor.takes.chosen, theirs()) == ("take 2", ["take 1"])

    stop_and_name("take 1")
    ui.click("keep both takes")
    assert (ui.editor.takes.chosen, theirs()) == ("take 3", ["take 1"])

    stop_and_name("take 1")
    first.unlink()
    shutil.copy(OTHER, first)  # saved again since the question was put
    ui.click("replace take")
    assert (theirs(), "replace take" in widgets.marks) == (["take 1"], True)
    ui.click("replace take")
    assert (list(take_files(game.folder)), theirs()) == (["take 1", "take 2", "take 3"], [])


def test_saving_into_a_folder_that_has_takes_keeps_both_theirs_and_ours(ui, tmp_path):
    (takes := tmp_path / "new" / "takes").mkdir(parents=True)
    shutil.copy(OTHER, takes / "take 1.take")
    lengths = [load_take(OTHER).ticks, record(ui).last]
    ui.editor.takes.keep_recording()
    timeline = record(ui, 0.5)
    ui.editor.transport.paused = True
    lengths.append(timeline.last)
    ui.save_as(tmp_path / "new")
    assert [load_take(file).ticks for file in sorted(takes.glob("take *"))] == lengths
