"""Models as levels, props and the player's clips, and the commands that take them."""

import json
import shutil

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Leaf
from cinder.gltf import cook_model, load_model
from cinder.project import Entity, PlacedModel, save_project, set_value
from cinder.sim import Edit, Overlays, build_render_scene
from cinder_app.cli import main
from tests.gltf.building import QUAD, QUAD_UVS, Gltf, arm, block, image_bytes, turn
from tests.support.commands import SMALL, cinder_command
from tests.support.scenes import STATIC, playground, run, scene


def level(file, **more):
    return Entity(id="level", model=PlacedModel(path=str(file), collider="mesh", **more), body=STATIC)


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_player_climbs_a_level_and_passes_under_its_arch(make_sim, tmp_path, mirror):
    gltf = block(Gltf(), (2, 0.1, 20), translation=[0, 0, -11], scale=[mirror, 1, 1])
    block(gltf, (2, 0.2, 1), translation=[0, 1.5, -2])
    sim = make_sim(scene(level(gltf.save(tmp_path / "a.glb"), scale=2), player__position=(0, 0, 0)))
    run(sim, 150, move_y=1)
    assert sim.player.position[1] == pytest.approx(0.2, abs=0.03)
    assert sim.player.position[2] < -6
    assert sim.physics.cast_ray((1, 1, -4), (0, -1, 0)).normal == pytest.approx((0, 1, 0), abs=1e-4)


def test_a_prop_falls_on_its_hull_and_is_drawn_where_its_body_is(make_sim, tmp_path):
    file = block(Gltf(), (1, 1, 1), translation=[3, 2, 0]).save(tmp_path / "a.glb")
    sim = make_sim(scene(Entity(id="prop", position=(5, 0, 0), model=PlacedModel(path=str(file), scale=0.5))))
    start = sim.snapshot()
    run(sim, 120)
    assert sim.body("prop").mass == pytest.approx(25, rel=0.01)
    drawn = build_render_scene(sim, overlays=Overlays(colliders=True))
    assert drawn.models[1].transform @ (3, 2, 0, 1) == pytest.approx((6.5, 0, 0, 1), abs=0.03)
    assert np.linalg.norm(drawn.lines[..., :3] - (6.75, 0.5, 0.25), axis=-1).min() < 0.05
    end = sim.state_hash()
    sim.restore(start)
    run(sim, 120)
    assert sim.state_hash() == end


def test_a_flat_prop_still_has_a_hull(make_sim, gltf, tmp_path):
    gltf.node(mesh=gltf.mesh(QUAD), rotation=turn((1, 2, 3), 50))
    model = PlacedModel(path=str(gltf.save(tmp_path / "a.glb")))
    sim = make_sim(scene(Entity(id="sheet", position=(5, 3, 0), model=model)))
    assert sim.body("sheet").mass == pytest.approx(2 * 2 * 0.01 * 200, rel=0.01)


def test_what_cannot_be_placed_is_refused_and_the_game_goes_on(make_sim, tmp_path):
    with pytest.raises(cinder.BadValueError, match="cannot be dynamic"):
        Entity(id="level", model=PlacedModel(path="a.glb", collider="mesh"))
    sim = make_sim(scene())
    for file, cause in (
        (arm(skinned=False).save(tmp_path / "a.glb"), "no triangles"),
        ("b.glb", "no such file"),
    ):
        sim.submit(Edit(scene(level(file)).document))
        with pytest.raises(cinder.CinderError, match=cause):
            sim.step()
    sim.step()
    assert sim.entities() == ["floor"]


def test_the_players_graph_plays_a_cooked_clip(make_sim, tmp_path):
    model = load_model(playground().path_of(playground().document.player.model))
    cooked = next(file for file in cook_model(model, tmp_path) if file.name.endswith(".Run.cclip"))
    palettes = []
    for clip in ("Run", "Run (2)", "Idle"):
        project = scene(player__clips=(str(cooked),))
        state = replace(
            project.document.player.animator.states[0], tree=Leaf(clip=clip), match_ground_speed=None
        )
        sim = make_sim(
            replace(project, document=set_value(project.document, "player.animator.states.0", state))
        )
        run(sim, 10)
        palettes.append(build_render_scene(sim).models[0].palette)
    assert np.array_equal(palettes[0], palettes[1])
    assert not np.allclose(palettes[0], palettes[2])


def test_saving_brings_in_a_model_with_files_above_its_folder(gltf, tmp_path):
    pack = tmp_path / "pack"
    for folder in ("models", "textures"):
        (pack / folder).mkdir(parents=True)
    (pack / "textures" / "wall.png").write_bytes(image_bytes([[(1, 2, 3)]]))
    texture = gltf.add("textures", source=gltf.add("images", uri="../textures/wall.png"))
    material = gltf.add("materials", emissiveTexture={"index": texture})
    gltf.node(mesh=gltf.mesh(QUAD, TEXCOORD_0=QUAD_UVS, material=material))
    (pack / "models" / "wall.bin").write_bytes(gltf.blob)
    file = gltf.save(pack / "models" / "wall.gltf", "wall.bin")

    game = save_project(scene(), tmp_path / "game")
    edited = replace(game, document=replace(game.document, entities=(level(file),)))
    assert save_project(edited).document.entities[0].model.path == "assets/pack/models/wall.gltf"
    shutil.rmtree(pack)
    save_project(edited)
    moved = save_project(cinder.load_project(tmp_path / "game"), tmp_path / "moved")
    shutil.rmtree(tmp_path / "game")
    model = load_model(moved.path_of(moved.document.entities[0].model.path))
    assert model.parts[0].surface.maps["emissive"].pixels.tolist() == [[[1, 2, 3, 255]]]


def test_clip_files_may_be_typed_with_backslashes(tmp_path):
    file = save_project(scene(), tmp_path).folder / "project.toml"
    file.write_text(
        file.read_text().replace("[player]", "[player]\n" + r'clips = ["new\run.glb", "a\b.cclip"]')
    )
    assert cinder.load_project(tmp_path).document.player.clips == ("new/run.glb", "a/b.cclip")


def test_cook_and_inspect(tmp_path, capsys):
    def facts(file):
        assert main(["inspect", str(file), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    file = arm().save(tmp_path / "hero.glb")
    assert facts(file)["report"] == [
        {"kind": "corrected", "text": 'Meshes with no normals are shaded flat: "Body".'}
    ]
    assert main(["cook", str(file), "--out", str(tmp_path / "out")]) == 0
    skeleton, clip = capsys.readouterr().out.splitlines()
    assert facts(skeleton) == {"kind": "skeleton", "joints": 2, "bones": ["Armature", "Lower", "Upper"]}
    assert facts(clip) == {"kind": "clip", "name": "Bend", "duration": 1, "channels": 1}
    assert main(["cook", str(file), "--out", str(file)]) == 2
    assert main(["cook", clip, "--out", str(tmp_path / "out")]) == 2


def test_run_opens_a_model(tmp_path):
    file = arm().save(tmp_path / "hero.glb")
    done = cinder_command("run", file, "--offscreen", "--frames", 4, *SMALL)
    assert (done.returncode, done.stderr) == (0, "")
    file.write_bytes(file.read_bytes()[:100])
    done = cinder_command("run", file, "--offscreen")
    assert done.returncode == 2
    assert "hero.glb: it is cut short" in done.stderr
