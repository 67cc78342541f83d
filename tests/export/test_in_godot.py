"""The export in real Godot. Each test imports one project, which is most of its time."""

import json
import math
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Layer, Leaf, Planting, State
from cinder.export import GodotLink, compare_in_godot, export_godot
from cinder.export._godot._running import play
from cinder.export._traces import reference_of
from cinder.fit import add_move
from cinder.physics import BodySettings, Box, Distance, Hinge, Motion, Slider, Sphere
from cinder.project import Attachment, BoneAttachment, Character, Entity, Mover, load_example, set_value
from cinder.takes import Playback, load_take, save_take
from cinder.takes._internal import take_of_input
from tests.support.commands import cinder_command

HERE = Path(__file__).parent
AHEAD, BACK, JUMP = {"move_y": 1.0}, {"move_y": -1.0}, {"jump": 1.0}
STATIC = BodySettings(motion=Motion.STATIC)


def take_of(start, *legs):
    return take_of_input(start, [held for ticks, held in legs for _ in range(ticks)])


def with_values(project, values):
    for path, value in values.items():
        project = replace(project, document=set_value(project.document, path, value))
    return project


def test_the_playground_feels_the_same(godot, game):
    # Ten seconds: up the steepest stairs, down them at a sprint, along the flat, and over a slope.
    terrain = take_of(
        (-10.0, 0.0, -8.0),
        *[(75, AHEAD), (55, BACK | {"sprint": 1.0}), (20, {}), (60, {"move_x": 1.0, "heading": 0.1})],
        *[(182, {"move_x": 1.0}), (15, {}), (80, AHEAD), (113, BACK | {"walk": 1.0})],
    )
    save_take(terrain, game.folder / "takes" / "terrain.take")
    save_take(take_of((6.0, 0.2, -20.0), (60, {}), (30, JUMP), (40, {})), game.folder / "takes" / "lift.take")
    shutil.copy(cinder.load_project().folder / "takes" / "course.take", game.folder / "takes")
    heights = [row.position[1] for row in reference_of(game, terrain).rows]
    assert (max(heights[:150]), max(heights[400:])) == pytest.approx((1.2, 1.6), abs=0.01)

    done = cinder_command("check", game.folder, "--godot", godot, "--json")
    assert done.returncode == 0, done.stdout + done.stderr
    takes = {each["take"]: each for each in json.loads(done.stdout)["takes"]}
    for name in ("terrain", "lift"):
        assert (takes[name]["judged_ticks"], takes[name]["path_gap"] < 0.1) == (takes[name]["ticks"], True)
    course = {each["name"]: each["godot"] for each in takes["course"]["whole_figures"]}
    # Up in 0.42 s, and down under 1.4 times the gravity. It brakes from 6.5 m/s by 0.5 m/s a tick.
    assert course["jump_height"] == pytest.approx(1.2, rel=0.02)
    assert course["air_time"] == pytest.approx(0.42 + 0.42 / math.sqrt(1.4), rel=0.02)
    assert course["top_speed"] == pytest.approx(6.5, rel=0.02)
    assert course["stopping_distance"] == pytest.approx(sum(0.5 * n for n in range(13)) / 60, rel=0.02)
    assert takes["course"]["judged_ticks"] > 600


def test_every_preset_move_is_the_same(godot):
    project = load_example("moves")
    (result,) = compare_in_godot(project, {"course": load_take(project.folder / "takes/course.take")}, godot)
    assert result.passed
    assert [each for each in result.whole_figures if not each.agrees] == []
    figures = {each.name: each.godot for each in result.whole_figures}
    for name in (
        "double_jump_height",
        "wall_jump_height",
        "mantle_height",
        "dash_distance",
        "slide_distance",
    ):
        assert figures[name] > 1
    assert figures["ground_pound_count"] == 1
    assert figures["attack_3_count"] == 2


def test_the_player_works_alone_in_another_project_and_follows_the_live_link(godot, tmp_path):
    settings = "config_version=5\n\n[physics]\n\ncommon/physics_ticks_per_second=120\n"
    (tmp_path / "project.godot").write_text(settings)
    project = cinder.load_project()
    project = with_values(
        replace(
            project,
            document=replace(add_move(project, "dash").document, entities=project.document.entities[:1]),
        ),
        {
            "player.character.jump_height": 2.1,
            "player.character.run_speed": 5.0,
            "player.character.braking": 10.0,
            "player.moves.dash.distance": 6.5,
        },
    )
    export_godot(project, tmp_path)
    assert (tmp_path / "project.godot").read_text() == settings
    shutil.copy(HERE / "own_scene.gd", tmp_path)
    command = [godot, "--headless", "--path", tmp_path]
    subprocess.run([*command, "--import"], capture_output=True, timeout=300, check=True)
    running = [*command, "--fixed-fps", "120", "--quit-after", "20000", "--script", "own_scene.gd"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(running, text=True, **pipes) as game:

        def found():
            for line in game.stdout:
                assert "ERROR" not in line
                if line.startswith("found "):
                    return json.loads(line.removeprefix("found "))

        try:
            first = found()
            changes = {
                "character.jump_height": 0.7,
                "moves.dash.distance": 2.0,
                "animator.transitions.0.duration": 0.4,
            }
            changes = {f"player.{path}": value for path, value in changes.items()}
            GodotLink(tmp_path).send(
                with_values(project, changes | {"audio.mixer.buses.music.volume_db": -30.0})
            )
            print(file=game.stdin, flush=True)
            second = found()
        finally:
            game.kill()

    assert first["on_floor"]
    assert first["camera"] == pytest.approx(1.25 + 0.9 * 1.8, abs=0.05)
    assert [*first["rest"], *first["run"]] == pytest.approx([3, 2, 5, 0, 0, -5], abs=0.002)
    assert (first["jump"], first["dash"]) == pytest.approx((2.1, 6.5), rel=0.005)
    assert first["stop"] == pytest.approx(5**2 / (2 * 10), rel=0.02)
    assert first["launch"] == pytest.approx(6**2 / (2 * 2 * 2.1 / 0.42**2), rel=0.005)
    # The stick is 0.6 of the way out, which past a round dead zone of 0.2 is half.
    assert [*first["key"], *first["drift"], *first["stick"]] == pytest.approx(
        [-5, 0, 0, 0, 1.5, -2], abs=0.02
    )
    assert (first["buses"], first["music_db"]) == (["Master", "music", "effects", "footsteps", "ui"], -12)
    assert len(first["voices"]) >= 2
    assert set(first["voices"]) == {"footsteps"}
    assert second == pytest.approx({"jump": 0.7, "dash": 2.0, "fade": 0.4, "music_db": -30}, rel=0.005)


def test_poses_platforms_and_joints_are_cinders_whatever_things_are_called(godot, tmp_path):
    project, odd = cinder.load_project(), 'a "b"/c:%d\\\n[node]'
    graph = project.document.player.animator
    breathing = Layer(name=odd, mode="additive", weight=0.6, states=(State("Start", Leaf(clip="Wave")),))
    # Only the settings that are carried are left on.
    off = {name: False for name in Planting.__struct_fields__ if getattr(Planting(), name) is True}
    planting = replace(graph.planting, **off | dict.fromkeys(("sync", "match_rate", "inertialise"), True))
    loose = {"shape": Box((0.5, 0.1, 0.1)), "body": BodySettings(mass=5)}
    hinge = Hinge(anchor=(-0.5, 0, 0), axis=(0, 0, 1), limits_degrees=(-30, 5))
    entities = (
        project.document.entities[0],
        Entity(
            id="disc",
            position=(9, 1, 0),
            shape=Box(),
            body=BodySettings(motion=Motion.KINEMATIC),
            mover=Mover(travel=(0, 1, 0), orbit_radius=1, spin_degrees=(0, 30, 0)),
        ),
        Entity(id="rider", parent="disc", position=(2, 0, 0), shape=Sphere(), body=STATIC),
        Entity(id="flap", position=(-9, 3, 0), attachments=(Attachment(joint=hinge),), **loose),
        Entity(
            id="ram",
            position=(-9, 3, 3),
            attachments=(Attachment(joint=Slider(motor_speed=0.2, motor_strength=500)),),
            **loose,
        ),
        Entity(id="crate", position=(-15, 1, 0), shape=Box(), material="wood_prop"),
        Entity(id="guard", position=(20, 0, 0), character=Character(behaviour="patrol")),
        Entity(
            id=odd,
            position=(-20, 3, 0),
            sign=odd[:9],
            attachments=(Attachment(joint=Distance(other_anchor=(0, 1, 0))),),
            **loose,
        ),
    )
    project = with_values(
        project,
        {
            "name": odd,
            "entities": entities,
            "player.scale": 0.8,
            "player.attachments": (BoneAttachment(bone="RightHand", shape=Sphere(0.1)),),
            "player.animator": replace(graph, planting=planting, layers=(*graph.layers, breathing)),
        },
    )
    legs = [(60, AHEAD | {"wave": 1.0}), (60, {"move_y": 0.7}), (45, {"strafe": 1.0, "move_x": -1.0})]
    take = take_of((0.0, 0.0, 0.0), *legs, (30, {"dodge": 1.0}), (70, {}), (15, JUMP))
    report = export_godot(project, tmp_path)
    assert any("distance joint" in line for line in report.left_out)
    play(godot, tmp_path, [reference_of(project, take.trimmed(1))])
    ticks = [{"actions": each.as_dict(), "commands": []} for each in take._actions]
    (tmp_path / "in.json").write_text(json.dumps([{"position": [0, 0, 0], "heading": 0, "ticks": ticks}]))
    shutil.copy(HERE / "poses.gd", tmp_path)
    script = ["--script", "poses.gd", "--", tmp_path / "in.json", tmp_path / "out.json"]
    subprocess.run(
        [godot, "--headless", "--path", tmp_path, "--fixed-fps", "60", "--quit-after", "400", *script],
        capture_output=True,
        timeout=300,
    )
    (rows,) = json.loads((tmp_path / "out.json").read_text())["takes"]

    assert rows[-1]["buses"].count("effects") == 1  # The crate has come down.
    playback = Playback(project, take)
    with cinder.Simulation(project) as sim:
        playback.begin(sim)
        bones = [
            (index, name)
            for index, name in enumerate(sim.animator.rig.skeleton.names)
            if "Hand" in name or "Foot" in name
        ]
        for tick, row in enumerate(rows, 1):
            playback.step(sim)
            if tick in (50, 120, 165, 190, 265, 280):  # none is in a fade
                matrix, pose = sim.player_pose()
                places = pose.bones[:, :, 3] @ matrix[:3, :3].T + matrix[:3, 3]
                gaps = [math.dist(places[index], row["bones"][name]) for index, name in bones]
                assert max(gaps) < 0.03, (tick, row["states"])
        assert (len(rows), len(bones)) == (280, 4)
        for id in ("disc", "rider", "flap", "ram", "guard"):
            there = sim.transform(id)[:3, 3]
            assert np.linalg.norm(there - project.document.scene.transform(id)[:3, 3]) > 0.2
            assert math.dist(there, rows[-1]["bodies"][id]) < 0.03, id
