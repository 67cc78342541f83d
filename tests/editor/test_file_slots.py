"""Choosing and dropping files, in the right places and the wrong ones."""

import shutil

import pytest

import cinder
from cinder.audio import AudioSource, load_sound
from cinder.models import load_model
from cinder.project import Entity
from cinder.takes import load_take
from cinder_panels import widgets
from cinder_panels.widgets.file_chooser import FileChooser
from cinder_panels.widgets.file_slots import FileSlots
from tests.support.scenes import playground, scene
from tests.support.tones import write_tone

MANNEQUIN = playground().path_of(playground().document.player.model)


def test_a_file_of_the_wrong_kind_is_called_what_it_is(tmp_path):
    with pytest.raises(
        cinder.BadFileError, match=r"a\.wav: this is a WAV sound, not a model\. Choose a glTF"
    ):
        load_model(write_tone(tmp_path / "a.wav"))
    with pytest.raises(cinder.BadFileError, match=r"this is a GLB model, not a sound\. Choose a WAV"):
        load_sound(MANNEQUIN)
    for load in (cinder.load_project, load_take):
        with pytest.raises(cinder.BadFileError, match="this is a WAV sound, "):
            load(tmp_path / "a.wav")
    (tmp_path / "bare.mp3").write_bytes(b"\xff\xfb\x90\x64" * 9)
    with pytest.raises(cinder.BadFileError, match="this is a sound, not a model"):
        load_model(tmp_path / "bare.mp3")


def test_files_go_to_the_slot_under_them_or_else_where_their_kind_suits(open_sandbox, tmp_path):
    first, second = (write_tone(tmp_path / name) for name in ("first.wav", "second.wav"))
    ui = open_sandbox(scene(Entity(id="radio", audio_source=AudioSource(path=str(first)))))
    editor = ui.editor
    editor.selection.ids = ("radio",)
    ui.click("panel Inspector")
    ui.point_at("choose entities.radio.audio_source.path")
    ui.drop(MANNEQUIN)
    assert "a GLB model, not a sound" in editor.notices.current.text
    ui.drop(second)
    assert editor.doc.current.scene["radio"].audio_source.path == second.as_posix()

    ui.point_at("viewport")
    for name, advice in (("skin.png", "is an image"), ("song.m4a", "Convert it to WAV")):
        (tmp_path / name).write_bytes(b"\1\2")
        ui.drop(tmp_path / name)
        assert advice in editor.notices.current.text

    ui.press("LeftCtrl", "I")
    ui.frames(2)
    assert "file path" in widgets.marks
    ui.drop(first)
    ui.frames(3)
    ui.click("drop as new")
    materials = editor.doc.current.audio.materials
    assert (materials[-1].id, materials[-1].bus) == ("first", "effects")

    (tmp_path / "copies").mkdir()
    files = FileSlots(editor.doc, FileChooser(), editor.soundscape, editor.notices)
    assert files.material_for([shutil.copy(first, tmp_path / "copies")]) == "first"
    assert files.material_for([str(write_tone(tmp_path / "copies" / "first.wav", 880))]) == "first 2"
