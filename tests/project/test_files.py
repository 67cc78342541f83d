"""project.toml: written for git, and read however it was saved."""

import math
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import cinder
from assets.generators.examples.__main__ import main as write_examples
from cinder.input import InputMap
from cinder.project import Entity, example_names, load_example, save_project, set_value
from cinder_app.cli import main
from tests.support.scenes import playground, scene

FROZEN = Path(__file__).parents[1] / "frozen"


@pytest.fixture
def folder(tmp_path):
    return save_project(playground(), tmp_path / "game").folder


def rewrite(folder, old, new):
    file = folder / "project.toml"
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("example", example_names())
def test_a_saved_example_is_whole_and_works_after_being_moved(example, tmp_path, make_sim):
    saved = save_project(load_example(example), tmp_path / "here")
    moved = cinder.load_project(shutil.move(saved.folder, tmp_path / "thère 2"))
    assert moved.document == saved.document
    assert make_sim(moved).state_hash() == make_sim(load_example(example)).state_hash()
    for material in moved.document.audio.materials:
        assert all(
            moved.path_of(variant.path).resolve().is_relative_to(moved.folder)
            for variant in material.variants
        )


def test_the_examples_are_what_their_generator_writes(tmp_path):
    write_examples(tmp_path)
    assert sorted(folder.name for folder in tmp_path.iterdir()) == example_names()
    examples = load_example("playground").folder.parent
    for file in tmp_path.rglob("*.*"):
        assert file.read_bytes() == (examples / file.relative_to(tmp_path)).read_bytes(), file


def test_one_changed_value_is_one_changed_line(folder):
    before = (folder / "project.toml").read_text(encoding="utf-8").splitlines()
    project = cinder.load_project(folder)
    save_project(
        replace(project, document=set_value(project.document, "player.character.jump_height", 0.1 + 0.2))
    )
    after = (folder / "project.toml").read_text(encoding="utf-8").splitlines()
    assert [(a, b) for a, b in zip(before, after, strict=True) if a != b] == [
        ("jump_height = 1.2", "jump_height = 0.30000000000000004")
    ]


@given(name=st.text(min_size=1, max_size=30), x=st.floats(-1e6, 1e6))
def test_any_name_and_number_come_back_exactly(tmp_path, name, x):
    document = scene(Entity(id=f"{name}!", position=(x, 0, 0), sign=name), name=name).document
    save_project(cinder.project.Project(tmp_path, document))
    assert cinder.load_project(tmp_path).document == document


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace(".0\n", "\n").replace(".0,", ",").encode(),
        lambda text: text.replace("assets/models/", "assets\\models\\").encode(),
        lambda text: text.replace("assets/sounds/", "assets\\\\sounds\\\\").encode(),
        lambda text: re.sub(r'"assets/sounds/(.*?)"', r"'assets\\sounds\\\1'", text).encode(),
        lambda text: text.replace('path = "assets/sounds/', '"path" = "assets\\sounds\\').encode(),
        lambda text: text.replace(" = ", "\u00a0=\u00a0").replace("\n[", "\n\ufeff[").encode(),
        lambda text: re.sub(r'"(.*?)"', r"“\1”", text).encode(),
        lambda text: re.sub(r"(?<=[ \[])-(?=\d)", "\u2212", text).encode(),
        lambda text: text.replace("= true", "= True").replace("= false", "= FALSE").encode(),
        lambda text: text.replace(".0\n", ".\n").replace("= 0.4", "= .4").encode(),
    ],
)
def test_it_loads_the_same_however_it_was_saved(folder, resave):
    expected, file = cinder.load_project(folder), folder / "project.toml"
    file.write_bytes(resave(file.read_text(encoding="utf-8")))
    assert cinder.load_project(file) == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "jump_height =",
            "jump_hieght =",
            'player.character: there is no setting "jump_hieght". Did you mean "jump_height"?',
        ),
        (
            "jump_height = 1.2",
            "jump_height = 99",
            "player.character.jump_height: 99 will not do; give a number from 0 to 20.",
        ),
        ("jump_height = 1.2", "jump_height = nan", "jump_height: nan will not do"),
        ("jump_height = 1.2", 'jump_height = "high"', 'jump_height: "high" will not do'),
        ("jump_height = 1.2", "jump_height = 1,2", "A decimal takes a point"),
        ("jump_height = 1.2", "jump_height = 1.2 m", "A number takes no unit"),
        ("jump_height = 1.2", "jump_height: 1.2", "not by a colon"),
        ("jump_height = 1.2", 'jump_height = "1.2"', "from 0 to 20, without quotes"),
        ("[player.character]\n", "", 'no setting "walk_speed". It belongs under "character"'),
        ('id = "ground"', 'id = "ground"\nmass = 3', 'It belongs under "body"'),
        ('id = "ground"', "id = ground", "Put text in quotes"),
        ('id = "ground"', "id = 7", "entities[0].id: 7 will not do; give text, in quotes"),
        ('id = "ground"', 'id = ""', "give 1 to 200 characters"),
        ('type = "box", ', "", '"type" is missing; add it. Choose from "box", "sphere"'),
        ('color = "#6f747c"', "color = #6f747c", "Put a colour in quotes"),
        ("radius = 0.3\ncrouch", "radius = 1\ncrouch", "lower the radius or raise the height"),
        (
            'type = "box"',
            'type = "bux"',
            'entities["ground"].shape.type: "bux" is not a choice here. Did you mean "box"?',
        ),
        ('motion = "static"', 'motion = "Static"', 'Did you mean "static"?'),
        ("[120.0, 0.5, 120.0]", "[120.0, 0.5]", "give a list of 3 values"),
        (
            'material = "stone_ground"',
            'material = "stone"',
            'entities["ground"].material: there is no material "stone"',
        ),
        ('id = "crate 2"', 'id = "crate 1"', 'two have the id "crate 1"'),
        ('color = "#6f747c"', 'color = "grey"', '"grey" will not do'),
        (
            'clip = "Walk"',
            'clip = "Wlak"',
            'state "move": no clip "Wlak" in mannequin.glb. Did you mean "Walk"?',
        ),
        ("cinder_project = 1", "cinder_project = 2", "from a newer Cinder"),
        ("cinder_project = 1", "", "begins with `cinder_project = 1`"),
    ],
)
def test_a_mistake_is_named_with_its_file_its_key_and_a_cure(folder, old, new, message):
    rewrite(folder, old, new)
    with pytest.raises(cinder.BadFileError) as refused:
        cinder.Simulation(cinder.load_project(folder))
    assert str(refused.value).startswith(f"{folder / 'project.toml'}: ")
    assert message in str(refused.value)


def test_text_that_looks_like_a_path_or_a_slip_stays_as_it_is(folder):
    text = r'“True”  .5 path = "a\\b"}' + "\u00a0!"
    rewrite(folder, 'id = "ground"', f"""id = "ground"  # model = "c\\d\nsign = '{text}'""")
    assert cinder.load_project(folder).document.scene["ground"].sign == text


def test_the_built_in_examples_are_never_written_to():
    with pytest.raises(cinder.BadFileError, match="never written to"):
        save_project(playground())


def test_copying_assets_never_overwrites_another_file(tmp_path):
    mine = tmp_path / "assets" / "models" / "mannequin.glb"
    mine.parent.mkdir(parents=True)
    mine.write_bytes(b"my own work")
    saved = save_project(playground(), tmp_path)
    assert mine.read_bytes() == b"my own work"
    assert saved.path_of(saved.document.player.model).read_bytes().startswith(b"glTF")


def test_a_failed_save_leaves_the_old_file_whole(folder, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    project, files = cinder.load_project(folder), sorted(folder.iterdir())
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(cinder.BadFileError, match="No space left"):
        save_project(replace(project, document=set_value(project.document, "name", "Changed")))
    assert cinder.load_project(folder) == project
    assert sorted(folder.iterdir()) == files


def test_a_project_of_version_1_still_opens_whole():
    document = cinder.load_project(FROZEN / "project-1").document
    assert document.player.character.jump_height == 1.75
    assert document.player.animator.states[0].tree.children[1].threshold == 1.25
    assert document.audio.mixer.buses[0].volume_db == -7.5
    assert [entity.id for entity in document.entities] == ["ground", "lift", "door", "dummy", "notice"]
    assert document.entities[1].mover.travel == (0, 3, 0)
    assert document.entities[2].attachments[0].joint.limits_degrees == (-100, 100)
    assert document.bindings["jump"].bindings[0].code == "J"


def test_names_parents_and_characters_of_version_1_still_open(tmp_path):
    shutil.copytree(FROZEN / "project-1", tmp_path, dirs_exist_ok=True)
    with (tmp_path / "project.toml").open("ab") as file:
        file.write((FROZEN / "entities-1.toml").read_bytes())
    rival = cinder.load_project(tmp_path).document.scene["rival"]
    assert (rival.label, rival.parent, rival.character.behaviour) == ("The rival", "lift", "patrol")
    assert (rival.character.patrol, rival.character.controller.jump_height) == ((2, 0, 0), 1.6)


def test_a_project_is_saved_to_the_file_that_it_came_from(folder, make_sim, capsys):
    floaty = shutil.copyfile(folder / "project.toml", folder / "floaty.toml")
    usual = (folder / "project.toml").read_bytes()
    assert main(["fit", str(floaty), "--height", "1.5"]) == 0
    assert capsys.readouterr().out == f"Saved {floaty}.\n"
    sim = make_sim(cinder.load_project(floaty))
    assert sim.project.document.player.scale < 0.9
    sim.reload()
    saved = save_project(replace(sim.project, document=set_value(sim.project.document, "seed", 9)), folder)
    assert cinder.load_project(floaty).document.seed == 9
    assert (folder / "project.toml").read_bytes() == usual
    assert save_project(saved, folder / "copy").file == folder / "copy" / "project.toml"
    floaty.write_text(floaty.read_text().replace('clip = "Walk"', 'clip = "Wlak"'))
    with pytest.raises(cinder.BadFileError, match=r"floaty\.toml: "):
        cinder.Simulation(cinder.load_project(floaty))


@pytest.mark.parametrize(
    ("name", "stray", "read"),
    [("Café".encode(), b"na\xefve", "CafÃ©"), ("„Café größe“".encode("cp1252"), b"", "„Café größe“")],
)
def test_windows_1252_is_told_of_and_saving_spoils_no_byte(folder, capsys, name, stray, read):
    file = folder / "project.toml"
    line = b'name = "%b" # %b\n' % (name, stray)
    file.write_bytes(file.read_bytes().replace(b'name = "Playground"\n', line))
    assert main(["inspect", str(folder)]) == 0
    project = cinder.load_project(folder)
    (warning,) = project.file_warnings()
    assert warning.startswith(f"{file}: line 2 is not UTF-8, so the whole file was read as Windows-1252.")
    assert (capsys.readouterr().err, project.document.name) == (f"cinder: warning: {warning}\n", read)
    save_project(replace(project, document=set_value(project.document, "seed", 77)))
    assert (line in file.read_bytes(), cinder.load_project(folder).document.seed) == (True, 77)
    saved = save_project(replace(project, document=set_value(project.document, "name", "跳")))
    assert (saved.file_warnings(), cinder.load_project(folder).document.name) == ([], "跳")


def test_a_stray_byte_that_fits_no_encoding_is_refused_by_its_line(folder):
    file = folder / "project.toml"
    file.write_bytes(file.read_bytes().replace(b'"Playground"', '"“Café”" # '.encode() + b"na\xefve"))
    with pytest.raises(cinder.BadFileError, match="line 2 is not UTF-8"):
        cinder.load_project(folder)


@pytest.mark.parametrize("comment", ["😀\u200b", "coding: cp1252, café", "跳", "€", "→ ½"])
def test_a_short_file_in_utf_8_is_read_as_that(tmp_path, caplog, comment):
    for padding in ("", " "):
        (tmp_path / "a").write_text(f"cinder-input 1\n#{comment}{padding}\naction é\n", encoding="utf-8")
        assert "é" in InputMap.load(tmp_path / "a")
    assert not caplog.text


def test_moves_as_they_were_first_saved_still_play(tmp_path, make_sim):
    shutil.copytree(FROZEN / "project-1", tmp_path, dirs_exist_ok=True)
    with (tmp_path / "project.toml").open("ab") as file:
        file.write((FROZEN / "moves-1.toml").read_bytes())
    sim = make_sim(replace(cinder.load_project(tmp_path), folder=FROZEN / "project-1"))
    for _ in range(60):
        sim.step({"lunge": True})
    start, path = sim.player.position, [(sim.step(), sim.player.position)[1] for _ in range(18)]
    assert math.dist(start[::2], path[-1][::2]) == pytest.approx(1.5, abs=0.01)
    assert max(y for _, y, _ in path) - start[1] == pytest.approx(0.5, abs=0.01)
