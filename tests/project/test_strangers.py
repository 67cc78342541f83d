"""Saving copies only what loads as the asset that it claims to be, and lists what is from outside."""

import shutil

import pytest
from msgspec.structs import replace

from cinder import load_project
from cinder.audio import AudioSource
from cinder.project import Entity, PlacedModel, outside_files, save_project, set_value
from cinder.takes import copy_takes
from cinder_app.cli import main
from tests.support.links import link_or_skip, try_to_link
from tests.support.loose_models import CORNERS, loose_gltf

DIARY = b"Dear diary, ".ljust(len(CORNERS), b"a")


@pytest.fixture
def game(tmp_path):
    (tmp_path / "diary.txt").write_bytes(DIARY)
    (tmp_path / "diary.bin").write_bytes(DIARY)
    (tmp_path / "wallet.dat").write_bytes(DIARY[:-4] + bytes(4))
    (tmp_path / "wallet.bin").write_bytes(DIARY + bytes(99))
    return save_project(load_project(), tmp_path / "downloads" / "game")


def naming(project, model=None, sound=None):
    entity = Entity(
        id="it", model=model and PlacedModel(path=model), audio_source=sound and AudioSource(path=sound)
    )
    return replace(project, document=set_value(project.document, "entities", (entity,)))


def linked(game, name):
    link_or_skip(game.folder / name, game.folder / "../../diary.txt")
    return name


TRAPS = {
    "a sound": lambda game: naming(game, sound="../../diary.txt"),
    "a model": lambda game: naming(game, "../../diary.txt"),
    "a full path": lambda game: naming(game, str((game.folder / "../../diary.txt").resolve())),
    "a link": lambda game: naming(game, sound=linked(game, "hit.wav")),
    "a cooked clip": lambda game: naming(game, linked(game, "walk.cclip")),
    "an image": lambda game: naming(game, loose_gltf(game.folder, image="../../diary.txt").name),
    "a linked buffer": lambda game: naming(game, loose_gltf(game.folder, linked(game, "mesh.bin")).name),
    **{
        f"the buffer {name}": lambda game, name=name: naming(
            game, loose_gltf(game.folder, f"../../{name}").name
        )
        for name in ("diary.txt", "diary.bin", "wallet.dat", "wallet.bin")
    },
}


@pytest.mark.parametrize("trap", TRAPS)
def test_what_is_no_asset_is_not_copied(game, tmp_path, caplog, trap):
    project = TRAPS[trap](game)
    (game.folder / "takes").mkdir()
    try_to_link(game.folder / "takes/a.take", game.folder / "../../diary.txt")
    for folder in (tmp_path / "mine" / "copy", game.folder):
        assert outside_files(project, folder) == []
        copy_takes(project, save_project(project, folder))
        files = (file for file in folder.rglob("*") if file.is_file() and not file.is_symlink())
        assert not [file for file in files if b"Dear diary" in file.read_bytes()]
    assert ("not copied" in caplog.text) == (trap != "an image")  # which the import report has


def test_what_comes_from_outside_is_listed_and_then_copied(game, tmp_path):
    model = loose_gltf(tmp_path / "art" / "props", "../box.bin")
    shutil.move(model.with_suffix(".bin"), tmp_path / "art")
    project = naming(game, "../../art/props/box.gltf")
    assert outside_files(project) == []
    outside = [model, tmp_path / "art" / "box.bin", model.with_suffix(".png")]
    assert sorted(outside_files(project, tmp_path / "copy")) == sorted(outside)
    assert not (tmp_path / "copy").exists()
    save_project(project, tmp_path / "copy")
    shutil.rmtree(tmp_path / "art")
    assert main(["inspect", str(tmp_path / "copy")]) == 0


def test_a_command_lists_them_on_stderr(game, tmp_path, capsys):
    hero = shutil.copyfile(game.path_of(game.document.player.model), tmp_path / "hero.glb")
    assert main(["fit", str(game.folder), "--character", str(hero)]) == 0
    listed = [line for line in capsys.readouterr().err.splitlines() if "copying" in line]
    assert listed == [f"cinder: copying {hero} into the project, from outside its folder."]
