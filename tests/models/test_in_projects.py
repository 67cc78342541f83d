"""FBX, BVH and VRM in the commands, in projects and in the window."""

import json
import shutil

import pytest

import cinder
from cinder.anim import Rig, load_clip, load_skeleton
from cinder.models import load_model
from cinder.project import Entity, PlacedModel, save_project
from cinder_app.cli import main
from tests.abuse import specimens
from tests.editor.test_assets import drop
from tests.gltf.building import image_bytes
from tests.models.checks import clip_names, place
from tests.models.fbx_building import SQUARE_UVS, Fbx, arm
from tests.models.test_vrm import BONES, new
from tests.support.scenes import STATIC, run, scene


def printed(capsys, *words):
    assert main([*map(str, words)]) == 0
    return capsys.readouterr().out


def ledge(file, texture, height=30):
    """A level square of 8 m about the origin."""
    fbx = Fbx()
    points = [(x, height, z) for x, z in ((-400, 400), (400, 400), (400, -400), (-400, -400))]
    fbx.mesh(node := fbx.node("Ledge"), points, uvs={"map1": SQUARE_UVS})
    fbx.texture(fbx.material(node), texture)
    return Entity(id="ledge", model=PlacedModel(path=str(fbx.save(file, True)), collider="mesh"), body=STATIC)


def paint(file, color):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(image_bytes([[color]], "TGA"))


def color_of(model):
    return tuple(model.parts[0].surface.maps["color"].pixels[0, 0, :3])


def walker(file):
    fbx = Fbx()
    bones = {"Hips": (fbx.node("Hips", at=(0, 100, 0)), (0, 100, 0))}
    limbs = {"UpLeg": (10, 0, 0), "Leg": (0, -45, 3), "Foot": (0, -45, -3), "ToeBase": (0, -10, 15)}
    chains = [("", 1, {"Spine": (0, 30, 0), "Head": (0, 40, 0)}), ("Left", 1, limbs), ("Right", -1, limbs)]
    for side, sign, chain in chains:
        bone, (x, y, z) = bones["Hips"]
        for name, (across, up, ahead) in chain.items():
            bone, x, y, z = (
                fbx.node(side + name, bone, (sign * across, up, ahead)),
                x + sign * across,
                y + up,
                z + ahead,
            )
            bones[side + name] = bone, (x, y, z)
    points = [(x + a, y + b, z) for _, (x, y, z) in bones.values() for a, b in ((0, 0), (5, 0), (0, 5))]
    mesh = fbx.mesh(fbx.node("Body"), points, [(i, i + 1, i + 2) for i in range(0, len(points), 3)])
    fbx.skin(
        mesh, *((*each, dict.fromkeys(range(3 * i, 3 * i + 3), 1)) for i, each in enumerate(bones.values()))
    )
    swings = (
        (
            bones[f"{side}UpLeg"][0],
            "Lcl Rotation",
            [0, 0.5, 1],
            [(angle, 0, 0), (-angle, 0, 0), (angle, 0, 0)],
        )
        for side, angle in (("Left", 20), ("Right", -20))
    )
    fbx.take("Walk", 0, 1, *swings)
    return fbx.save(file, binary=True)


def test_inspect_and_cook_take_each_format(tmp_path, capsys):
    (tmp_path / "kick").write_text(specimens.BVH)
    facts = json.loads(printed(capsys, "inspect", tmp_path / "kick", "--json"))
    assert (facts["size"], facts["clips"]) == ([0.1, 2.1, 0], [{"name": "kick", "duration": 1}])
    vrm = specimens.character()
    vrm.json["extensions"] = new(BONES)
    file = vrm.save(tmp_path / "a.glb").rename(tmp_path / "a.vrm")
    assert json.loads(printed(capsys, "inspect", file, "--json"))["humanoid_bones"] == 4
    skeleton, clip = printed(capsys, "cook", arm().save(tmp_path / "arm.fbx"), "--out", tmp_path).splitlines()
    elbow = Rig(load_skeleton(skeleton), [load_clip(clip)]).sample("Bend", 1).bones[1]
    assert elbow @ (1, 0, 0, 1) == pytest.approx((0, 1.5, 0), abs=1e-5)


def test_an_fbx_player_is_fitted_replayed_and_exported(tmp_path, capsys):
    game, model = tmp_path / "game", walker(tmp_path / "hero.fbx")
    printed(capsys, "new", game, "--character", model)
    model.unlink()
    printed(capsys, "replay", game, "course", "--export", tmp_path / "take.glb")
    printed(capsys, "gait", game, "--speed", "1", "--export", tmp_path / "gait.glb")
    take, gait = (load_model(tmp_path / name) for name in ("take.glb", "gait.glb"))
    assert (clip_names(take), len(take.parts[0].triangles)) == (["Take"], 11)
    assert (place(gait, "Hips", 0, 5) - place(gait, "Hips", 0, 1))[2] == pytest.approx(4, rel=0.03)


@pytest.mark.parametrize(
    "texture", ["pack/Textures/rock.tga", "pack/models/ledge.fbm/rock.tga", "far/away/rock.tga"]
)
def test_a_level_is_stood_on_and_saved_with_its_texture(make_sim, tmp_path, texture):
    paint(tmp_path / texture, (1, 2, 3))
    level = ledge(tmp_path / "pack/models/ledge.fbx", str(tmp_path / "far/away/rock.tga"))
    save_project(scene(level, player__position=(0, 1, 0)), tmp_path / "game")
    for folder in ("pack", "far"):
        shutil.rmtree(tmp_path / folder, ignore_errors=True)
    game = cinder.load_project(tmp_path / "game")
    assert color_of(load_model(game.path_of(game.document.entities[-1].model.path))) == (1, 2, 3)
    run(sim := make_sim(game), 60)
    assert sim.player.position[1] == pytest.approx(0.3, abs=0.03)


def test_a_placed_fbx_and_its_texture_are_reloaded(open_sandbox, tmp_path):
    paint(tmp_path / "rock.tga", (1, 2, 3))
    ui = open_sandbox(scene(ledge(tmp_path / "ledge.fbx", "rock.tga"), player__position=(9, 0, 0)))
    paint(tmp_path / "rock.tga", (4, 5, 6))
    ui.wait(1)
    assert color_of(ui.editor.view.scene.models[1].model) == (4, 5, 6)
    ledge(tmp_path / "ledge.fbx", "rock.tga", height=50)
    ui.wait(1)
    assert ui.editor.sim.physics.cast_ray((0, 2, 0), (0, -1, 0)).distance == pytest.approx(1.5, abs=1e-3)


def test_dropped_files_open(open_sandbox, tmp_path):
    ui = open_sandbox(scene(), size=(1100, 620))
    (tmp_path / "Kick.bvh").write_text(specimens.BVH)
    assert drop(ui, tmp_path / "Kick.bvh").clip.name == "Kick"
    assert drop(ui, arm().save(tmp_path / "ARM.FBX")).clip.name == "Bend"
