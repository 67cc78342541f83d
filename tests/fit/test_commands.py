"""`cinder new --character`, `fit`, `gait` and `run MODEL`, and the GLB that comes out."""

import json

import numpy as np
import pygltflib
import pytest

import cinder
from cinder.fit import steady_gait
from cinder.gltf import load_model
from cinder.sim import MotionLog
from cinder_app.cli import main
from tests.fit.rigs import KNIGHT, MANNEQUIN, QUATERNIUS, fitted, variant, walker
from tests.gltf.building import matrix, turn
from tests.support.commands import SMALL, cinder_command


def cli(capsys, *words):
    code = main([*map(str, words)])
    return code, *capsys.readouterr()


def read_motion(path, names):
    """The times, and those nodes' places at each, with none of Cinder's code."""
    file = pygltflib.GLTF2().load(str(path))

    def floats(index):
        accessor = file.accessors[index]
        view = file.bufferViews[accessor.bufferView]
        return np.frombuffer(file.binary_blob(), "<f4", view.byteLength // 4, view.byteOffset).reshape(
            accessor.count, -1
        )

    (clip,) = file.animations
    assert {sampler.interpolation for sampler in clip.samplers} == {"LINEAR"}
    times = floats(clip.samplers[0].input)[:, 0]
    keys = {
        (each.target.node, each.target.path): floats(clip.samplers[each.sampler].output)
        for each in clip.channels
    }
    parents = {child: index for index, node in enumerate(file.nodes) for child in node.children}

    def world(index, key):
        paths = ("translation", "rotation", "scale")
        parts = (
            keys[index, path][key] if (index, path) in keys else getattr(file.nodes[index], path)
            for path in paths
        )
        return world(parents[index], key) @ matrix(*parts) if index in parents else matrix(*parts)

    nodes = [[node.name for node in file.nodes].index(name) for name in names]
    return times, np.array([[world(node, key)[:3, 3] for node in nodes] for key in range(len(times))])


def test_a_new_project_plays_its_character_and_exports_a_gait_whose_feet_are_still(tmp_path, capsys):
    model = variant(MANNEQUIN, tmp_path / "hero.glb", scale=[0.01] * 3, rotation=turn((0, 1, 0), 180))
    game, glb = tmp_path / "game", tmp_path / "out" / "gait.glb"
    code, _, said = cli(capsys, "new", game, "--character", model)
    assert (code, "scaled by 100" in said) == (0, True)
    model.unlink()
    code, out, _ = cli(capsys, "replay", game, "course", "--json")
    assert (code, json.loads(out)["departs_at"]) == (0, None)

    code, out, _ = cli(capsys, "gait", game, "--speed", "2.5", "--export", glb, "--json")
    facts = json.loads(out)
    assert {"name": "Walk", "speed": 1.5} in facts["clips"]
    assert [(row["speed"], row["metres_per_plant"] < 0.02) for row in facts["slide"]] == [(2.5, True)]
    times, places = read_motion(glb, ["Hips", "LeftToes", "RightToes"])
    assert times[-1] >= 6
    assert np.diff(times) == pytest.approx(1 / 60, abs=1e-5)
    assert (places[-1, 0, 2] - places[0, 0, 2]) / times[-1] == pytest.approx(2.5, rel=0.01)
    assert places[:, 0, 1].mean() == pytest.approx(0.92, abs=0.05)
    down = places[:, 1:, 1] < 0.03
    moves = np.linalg.norm(np.diff(places[:, 1:, ::2], axis=0), axis=-1)
    assert down.mean() > 0.25
    assert moves[down[1:] & down[:-1]].max() < 1e-4


@pytest.mark.parametrize(
    "file",
    [
        KNIGHT,
        "characters/RobotExpressive.glb",
        "characters/kenney_soldier/character-soldier.glb",
        "gltf/derived/Fox_meshopt.glb",
        "gltf/RiggedSimple-Draco/RiggedSimple.gltf",
    ],
)
def test_an_export_has_the_models_own_nodes_and_meshes_in_the_final_pose(file, corpus, tmp_path, monkeypatch):
    project, poses, note = fitted(corpus / file), [], MotionLog.note
    monkeypatch.setattr(MotionLog, "note", lambda log, sim: (poses.append(sim.player_pose()), note(log, sim)))
    log = steady_gait(project, 1.0, 1, poses=True)
    log.save(tmp_path / "out.glb")
    source, copy = load_model(corpus / file), load_model(tmp_path / "out.glb")
    assert not copy.files
    hierarchy, carrier = copy.rig.skeleton.hierarchy(), copy.rig.skeleton.nodes[0]
    kept = {
        node: (name, -1 if parent == carrier else parent)
        for node, (name, parent) in hierarchy.items()
        if node != carrier
    }
    assert kept == source.rig.skeleton.hierarchy()
    shown = [part for part in source.parts if kept[part.node][0] not in project.document.player.hidden]
    assert [(len(part.positions), set(part.surface.maps)) for part in copy.parts] == [
        (len(part.positions), set(part.surface.maps)) for part in shown
    ]
    transform, pose = poses[37]
    expected = pose.bones[:, :, 3] @ transform[:3, :3].T + transform[:3, 3]
    assert copy.rig.sample(0, 37 / 60).bones[1:, :, 3] == pytest.approx(expected, abs=2e-4)


def test_gait_covers_half_a_metre_a_second_to_the_sprint_and_says_when_it_cannot(tmp_path, capsys, corpus):
    _, out, _ = cli(capsys, "gait", walker(tmp_path / "hero.glb"), "--json")
    speeds = [row["speed"] for row in json.loads(out)["slide"]]
    assert (speeds[0], 3.4 in speeds, len(speeds) > 6) == (0.5, True, True)
    code, out, said = cli(capsys, "gait", corpus / "cast/Snake.glb", "--speed", "1")
    assert (code, "names no legs" in said, out.split()[-1]) == (0, True, "-")
    code, _, said = cli(capsys, "gait", MANNEQUIN, "--speed", "nan")
    assert (code, "speed must be a number" in said) == (2, True)


def test_a_project_with_a_fast_character_keeps_its_limits(tmp_path, capsys, corpus):
    assert cli(capsys, "new", tmp_path / "game", "--character", corpus / QUATERNIUS)[0] == 0
    assert cli(capsys, "check", tmp_path / "game")[0] == 0


def test_fit_swaps_a_projects_character_and_a_bad_model_makes_no_project(tmp_path, capsys):
    (tmp_path / "bad.glb").write_text("not a model")
    assert cli(capsys, "new", tmp_path / "game", "--character", tmp_path / "bad.glb")[0] == 2
    assert cli(capsys, "new", tmp_path / "game")[0] == 0
    assert cli(capsys, "fit", tmp_path / "game", "--character", walker(tmp_path / "hero.glb"))[0] == 0
    player = cinder.load_project(tmp_path / "game").document.player
    assert (player.model.startswith("assets/"), player.character.run_speed) == (True, 3.4)


def test_run_plays_a_model(tmp_path):
    model, report = walker(tmp_path / "hero.glb", yaw=180), tmp_path / "report.json"
    done = cinder_command("run", model, "--offscreen", "--frames", "3", *SMALL, "--report", report)
    assert done.returncode == 0, done.stderr
    assert "fitted hero.glb" in done.stderr
    assert json.loads(report.read_text())["leaks"]["clean"]


def test_no_export_is_written_over_what_is_being_played(capsys, tmp_path):
    folder = tmp_path / "game"
    assert cli(capsys, "new", folder)[0] == 0
    project = cinder.load_project(folder)
    model, sound = map(project.path_of, (project.document.player.model, project.document.sound_paths()[0]))
    for *words, file in (
        ("gait", model, "--export", model),
        ("replay", folder, "course", "--export", model),
        ("replay", folder, "course", "--wav", sound),
        ("run", folder, "--offscreen", "--report", folder / "project.toml"),
    ):
        before = file.read_bytes()
        code, _, errors = cli(capsys, *words, file)
        assert (code, "would be lost" in errors, file.read_bytes()) == (2, True, before)


def test_fit_makes_a_character_design_and_corrects_it_and_leaves_the_player(game, tmp_path, capsys):
    code, _, said = cli(capsys, "fit", game.folder, "--design", "robot")
    assert (code, 'no character design "robot" to fit again, so give a model' in said) == (2, True)
    model = walker(tmp_path / "robot.glb")
    assert cli(capsys, "fit", game.folder, "--design", "robot", "--character", model)[0] == 0
    model.unlink()
    code, _, said = cli(capsys, "fit", game.folder, "--design", "robot", "--height", 1.2)
    assert (code, "fitted robot.glb: 1.2 m tall" in said) == (0, True)
    document = cinder.load_project(game.folder).document
    assert [(each.id, each.character.height) for each in document.characters] == [("robot", 1.2)]
    assert (document.player, document.camera) == (game.document.player, game.document.camera)
