"""What the exports write, keep and say. None of this needs Godot."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Leaf, State
from cinder.export import GodotLink, export_godot
from cinder.export._godot._carried import CARRIED, FIELDS
from cinder.export._godot._compare import compare
from cinder.export._left_out import left_out
from cinder.export._traces import LooseContact, reference_of
from cinder.input import Binding, Control, Device
from cinder.physics import CharacterSettings
from cinder.project import load_example, save_project, set_value
from cinder.takes._internal import take_of_input
from cinder_app.cli import main

VALUES = "cinder/values.tres"


def changed(project, path, value):
    return replace(project, document=set_value(project.document, path, value))


def contents(folder):
    return {
        file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()
    }


@pytest.fixture(scope="module")
def first_export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("godot")
    export_godot(cinder.load_project(), folder)
    return folder


@pytest.fixture
def exported(first_export, tmp_path):
    return Path(shutil.copytree(first_export, tmp_path / "godot"))


@pytest.fixture
def higher():
    return changed(cinder.load_project(), "player.character.jump_height", 1.75)


def test_exporting_again_writes_only_what_has_changed(exported, higher):
    assert {path.split("/")[0] for path in contents(exported)} == {"cinder", "project.godot"}
    (exported / "cinder/mine.gd").write_text("extends Node\n")
    (exported / "cinder/model.glb.import").write_text("as Godot has rewritten it")
    script = exported / "cinder/scripts/camera.gd"
    script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))
    before = contents(exported)
    report = export_godot(higher, exported)
    assert (report.written, report.kept, report.removed) == ((VALUES,), (), ())
    after = contents(exported)
    assert {path for path in after if after[path] != before[path]} == {VALUES, "cinder/manifest.json"}
    assert b"\njump_height = 1.75\n" in after[VALUES]


def test_an_edited_file_is_kept_until_it_is_overwritten_and_then_has_a_copy(
    exported, higher, tmp_path, capsys
):
    edited = (exported / VALUES).read_text().replace("run_speed = 4.0", "run_speed = 9.0")
    (exported / VALUES).write_text(edited)
    assert export_godot(higher, exported).kept == GodotLink(exported).send(higher).kept == (VALUES,)
    assert (exported / VALUES).read_text() == edited

    words = ["export", str(save_project(higher, tmp_path / "game").folder), "--godot", str(exported)]
    assert main(words) == 0
    assert f"{VALUES} has been edited, so it was kept" in capsys.readouterr().err
    assert main([*words, "--overwrite"]) == 0
    assert f"{VALUES}.1.bak" in capsys.readouterr().err
    assert (exported / f"{VALUES}.1.bak").read_text() == edited
    assert "jump_height = 1.75" in (exported / VALUES).read_text()


def test_godots_own_saving_is_no_edit_and_settings_are_merged_one_by_one(exported):
    file, layout = exported / "project.godot", exported / "cinder/bus_layout.tres"
    layout.write_text(layout.read_text().replace("format=3]", 'format=3 uid="uid://abc"]'))
    text = file.read_text().replace('"device":-1,', '"resource_name":"","device":-1,"keycode":0,')
    text = text.replace("), Object(", ")\n, Object(").replace('name="Playground"', 'name="Mine"')
    file.write_text(text + "\n[display]\n\nwindow/size/mode=3\n")
    project = changed(changed(cinder.load_project(), "name", "Theirs"), "audio.mixer.volume_db", -3.0)
    bindings = project.document.bindings.without_control("grab")
    for name, key in (("jump", "K"), ("shout", "O")):
        bindings = bindings.with_control(Control(name, "action", (Binding(Device.KEY, key),)))
    project = changed(project, "bindings", bindings)

    report = export_godot(project, exported)
    assert report.kept == ("project.godot (application/config/name)",)
    assert "cinder/bus_layout.tres" in report.written
    settings = file.read_text()
    actions = settings[settings.index("[input]") : settings.index("[layer_names]")]
    keys = dict(re.findall(r'^(\w+)=\{\n.*\n.*"physical_keycode":(\d+)', actions, re.MULTILINE))
    assert (keys["jump"], keys["shout"], keys["crouch"], keys.get("grab")) == ("75", "79", "67", None)
    assert 'name="Mine"' in settings

    assert export_godot(project, exported, overwrite=True).backups == ("project.godot.1.bak",)
    assert file.read_text() == settings.replace('name="Mine"', 'name="Theirs"')
    assert file.read_text().endswith("window/size/mode=3\n")


def test_files_that_are_no_longer_needed_go_unless_they_were_edited(exported):
    project = cinder.load_project()
    materials = [
        replace(each, variants=each.variants[:2]) if each.id == "step_wood" else each
        for each in project.document.audio.materials
    ]
    (exported / "cinder/sounds/step_wood_4.wav").write_bytes(b"mine")
    report = export_godot(changed(project, "audio.materials", tuple(materials)), exported)
    assert (report.removed, report.kept) == (
        ("cinder/sounds/step_wood_3.wav",),
        ("cinder/sounds/step_wood_4.wav",),
    )
    assert sorted(file.name[-5] for file in exported.glob("cinder/sounds/step_wood_*")) == ["1", "2", "4"]


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        ("<<<<<<< ours", "is damaged"),
        ('{"cinder_export": 2}', "Upgrade Cinder"),
        ('{"files": {"../other.txt": ""}}', "outside the export"),
    ],
)
def test_a_bad_manifest_stops_the_export(tmp_path, manifest, said):
    (tmp_path / "cinder").mkdir()
    (tmp_path / "cinder/manifest.json").write_text(manifest)
    with pytest.raises(cinder.BadFileError, match=said):
        export_godot(cinder.load_project(), tmp_path)
    assert list(contents(tmp_path)) == ["cinder/manifest.json"]


def test_it_is_never_mixed_into_cinders_own_package(tmp_path):
    (tmp_path / "cinder").mkdir()
    (tmp_path / "cinder/__init__.py").touch()
    with pytest.raises(cinder.BadFileError, match="is a Python package"):
        export_godot(cinder.load_project(), tmp_path)


def test_a_manifest_of_version_1_is_read(tmp_path):
    (tmp_path / "cinder").mkdir()
    shutil.copy(
        Path(__file__).parents[1] / "frozen/export-manifest-1.json", tmp_path / "cinder/manifest.json"
    )
    (tmp_path / "cinder/old.gd").write_bytes(b"extends Node\n")
    assert export_godot(cinder.load_project(), tmp_path).removed == ("cinder/old.gd",)


def test_the_link_holds_back_a_graph_that_the_exported_tree_cannot_play(exported, higher):
    states = (*higher.document.player.animator.states, State("cheer", Leaf(clip="Wave")))
    report = GodotLink(exported).send(changed(higher, "player.animator.states", states))
    assert (report.written, report.left_out) == ((VALUES,), ("cinder/graph.tres",))


def test_what_is_not_carried_is_listed(game, tmp_path):
    (game.folder / "rules.py").write_text("raise SystemExit\n")
    odd = Control(
        "lean",
        "axis",
        (Binding(Device.KEY, "J", 0.5), Binding(Device.MOUSE_MOTION, "X"), Binding(Device.KEY, "Lang1")),
    )
    game = changed(
        changed(game, "rules", {"thrust": 3}), "bindings", game.document.bindings.with_control(odd)
    )
    lines = "\n".join(export_godot(game, tmp_path / "godot").left_out)
    for said in (
        "rules.py",
        "rules: the values",
        "planting.lock",
        "key J scale 0.5",
        "mouse_motion X",
        "Lang1",
        "limp",
    ):
        assert said in lines
    assert "jump_height" not in lines
    assert any(line.startswith("crowd") for line in left_out(load_example("crowd"), CARRIED))
    assert any(".ragdoll and " in line for line in left_out(load_example("ragdolls"), CARRIED))


def test_a_setting_that_the_export_has_never_heard_of_is_listed_even_at_its_default():
    older = {**CARRIED, CharacterSettings: set(FIELDS[CharacterSettings]) - {"climb_kept"}}
    (line,) = set(left_out(cinder.load_project(), older)) - set(left_out(cinder.load_project(), CARRIED))
    assert line.startswith("player.character.climb_kept: how much of its upward speed")


def test_every_value_that_is_said_to_be_carried_is_read_by_a_script(first_export):
    assert {kind: names for kind, names in FIELDS.items() if set(names) - set(kind.__struct_fields__)} == {}
    scripts = first_export / "cinder/scripts"
    classes = [scripts / name for name in ("values.gd", "moves/move.gd", "moves/window.gd", "moves/hit.gd")]
    logic = "".join(file.read_text() for file in scripts.rglob("*.gd") if file not in classes)
    names = [name for file in classes for name in re.findall(r"\bvar (\w+)", file.read_text())]
    assert len(names) > 70
    assert [name for name in names if not re.search(rf"\.{name}\b", logic)] == []
    # The other scripts are linted where they are kept.
    subprocess.run([sys.executable, "-m", "gdtoolkit.linter", *classes], check=True)


@pytest.fixture(scope="module")
def reference():
    legs = [{"move_y": 1.0}] * 20 + [{"move_y": 1.0, "jump": 1.0}] * 60 + [{}] * 20
    return reference_of(cinder.load_project(), take_of_input((0.0, 0.0, 6.0), legs))


def judged(reference, change, **more):
    rows = [change(tick, row) for tick, row in enumerate(reference.rows)]
    return compare(cinder.load_project(), "take", "4", replace(reference, **more), rows)


def moved(row, scale=1.0, aside=0.0):
    x, y, z = row.position
    return replace(row, position=(x + aside, y * scale, z))


def test_the_check_fails_just_past_each_of_its_limits(reference):
    def late(ticks):
        return lambda tick, row: replace(row, states=reference.rows[max(tick - ticks, 0)].states)

    for fine, too_much in (
        (lambda _, row: moved(row, scale=1.015), lambda _, row: moved(row, scale=1.025)),
        (
            lambda tick, row: moved(row, aside=0.09 * (tick > 9)),
            lambda tick, row: moved(row, aside=0.11 * (tick > 9)),
        ),
        (late(2), late(3)),
    ):
        assert (judged(reference, fine).passed, judged(reference, too_much).passed) == (True, False)


def test_a_loose_body_excuses_only_what_comes_after_it(reference):
    def pushed(tick, row):
        return moved(row, aside=tick >= 50)

    after, before = (
        judged(reference, pushed, loose_contact=LooseContact(tick, "crate")) for tick in (45, 55)
    )
    assert (after.passed, after.judged_ticks, before.passed, before.path_parts_at) == (True, 44, False, 51)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["check", "{game}", "--godot", "{game}/nothing"], "this is not a program"),
        (["check", "{game}", "--godot", sys.executable], "this is not Godot"),
        (["export", "{game}", "--godot", "{game}/project.toml"], "an export needs a folder"),
    ],
)
def test_bad_input(words, said, tmp_path, capsys):
    assert main(["new", str(tmp_path / "game")]) == 0
    assert main([word.replace("{game}", str(tmp_path / "game")) for word in words]) == 2
    assert said in capsys.readouterr().err


def settle(ui):
    while ui.sandbox.projects.files.exports.is_busy:
        ui.frames()


def test_the_menu_exports_and_the_link_sends_edits_until_they_are_discarded(
    open_sandbox, game, folders, tmp_path
):
    ui, values = open_sandbox(game, folders=folders), tmp_path / "godot" / VALUES
    ui.click("menu File")
    ui.choose("Export", "Export to Godot…")
    ui.frames(2)
    ui.click("file path")
    ui.type(str(tmp_path / "godot"))
    ui.click("file open")
    settle(ui)
    assert "The live link is on." in ui.editor.notices.current.text

    ui = open_sandbox(game, folders=folders)  # The link is remembered.
    ui.editor.doc.edit(("player", "character", "jump_height"), 2.5, "Jump")
    settle(ui)
    assert "jump_height = 2.5\n" in values.read_text()
    open_sandbox()
    assert "jump_height = 1.2\n" in values.read_text()


def test_the_command_prints_json(game, tmp_path, capsys):
    assert main(["export", str(game.folder), "--godot", str(tmp_path / "godot"), "--json"]) == 0
    assert "cinder/player.tscn" in json.loads(capsys.readouterr().out)["written"]
