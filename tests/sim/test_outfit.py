"""Hidden meshes, and attachments to bones."""

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.fit import fit_character
from cinder.models import Pose, load_model
from cinder.physics import Box
from cinder.project import BoneAttachment, Character, Entity, save_project, set_value
from cinder.sim import Edit, MotionLog, Overlays, build_render_scene
from tests.fit.rigs import walker
from tests.gltf.building import Gltf, block
from tests.support.scenes import run, scene

FOOT = "mixamorig:LeftFoot"
BRICK = BoneAttachment(bone=FOOT, shape=Box((0.1, 0.2, 0.3)), position=(0, 0.5, 0))


def hero(tmp_path, *entities, unit=1.0, **player):
    project = fit_character(scene(*entities), walker(tmp_path / "hero.glb", unit=unit))
    return replace(
        project, document=set_value(project.document, "player", replace(project.document.player, **player))
    )


def from_the_bone(sim, bone):
    """The least and greatest corners of the last attachment, in metres along the bone's axes."""
    (matrix, pose), piece = sim.player_pose(), build_render_scene(sim).models[0].outfit[-1]
    points = Pose(piece, pose).vertices(piece.parts[0]) @ matrix[:3, :3].T + matrix[:3, 3]
    socket = matrix[:3] @ np.vstack([pose.bones[piece.rig.skeleton.find(bone)], (0, 0, 0, 1)])
    local = (points - socket[:, 3]) @ (socket[:, :3] / np.linalg.norm(socket[:, :3], axis=0))
    return np.array([local.min(axis=0), local.max(axis=0)])


@pytest.mark.parametrize(("unit", "scale"), [(1.0, 1.0), (0.01, 1.0), (1.0, 2.5)])
@pytest.mark.parametrize("bone", [FOOT, "mixamorig:LeftToeBase_End"], ids=["skinned", "unskinned"])
def test_an_attachment_follows_its_bone_in_metres_running_and_limp(make_sim, tmp_path, unit, scale, bone):
    sim = make_sim(hero(tmp_path, unit=unit, scale=scale, attachments=(replace(BRICK, bone=bone),)))
    for actions in ({"move_y": 1}, {"limp": True}):
        run(sim, 25, **actions)
        assert from_the_bone(sim, bone) == pytest.approx(
            np.array([(-0.1, 0.3, -0.3), (0.1, 0.7, 0.3)]), abs=2e-3
        )


def test_an_attached_model_is_copied_on_save_and_reloaded(make_sim, tmp_path):
    sword = block(Gltf(), (0.1, 1, 0.1), translation=[0, 0.25, 0]).save(tmp_path / "sword.glb")
    held = BoneAttachment(bone=FOOT, model=sword.as_posix(), angles=(90, 0, 0), scale=2)
    save_project(hero(tmp_path, attachments=(held,)), tmp_path / "game")
    sword.unlink()
    sim = make_sim(project := cinder.load_project(tmp_path / "game"))
    assert from_the_bone(sim, FOOT)[:, 2] == pytest.approx([0.5, 2.5], abs=1e-3)
    block(Gltf(), (0.1, 2, 0.1)).save(project.path_of(project.document.player.attachments[0].model))
    sim.reload()
    assert from_the_bone(sim, FOOT)[:, 2] == pytest.approx([0, 4], abs=1e-3)


def test_the_outfit_reaches_placed_characters_and_outlines_but_never_the_state(make_sim, tmp_path):
    project = hero(tmp_path, Entity(id="twin", position=(2, 0, 0), character=Character(behaviour="mirror")))
    plain, dressed = make_sim(project), make_sim(project)
    for sim in (plain, dressed):
        run(sim, 20, move_y=1)
    player = replace(project.document.player, hidden=("Body",), attachments=(BRICK,))
    dressed.submit(Edit(replace(project.document, player=player)))
    for sim in (plain, dressed):
        run(sim, 20, move_y=1)
    assert dressed.state_hash() == plain.state_hash()
    drawn = build_render_scene(dressed, overlays=Overlays(outlined=(None, "twin")))
    everyone = (*drawn.models, *drawn.outlined.models)
    assert [[len(piece.parts[0].triangles) for piece in each.outfit] for each in everyone] == [[12]] * 4


def test_a_name_that_the_model_lacks_is_reported_and_a_missing_file_is_refused(make_sim, tmp_path):
    slip = replace(BRICK, bone="mixamorig:LeftFot")
    sim = make_sim(hero(tmp_path, hidden=("Bdy",), attachments=(slip, BRICK)))
    assert sim.outfit_problems == (
        'player.hidden: no mesh "Bdy" in hero.glb. Did you mean "Body"?',
        f'player.attachments[0].bone: no bone "{slip.bone}" in hero.glb. Did you mean "{FOOT}"?',
    )
    assert len(build_render_scene(sim).models[0].outfit) == 2
    before = sim.project.document
    sim.submit(Edit(set_value(before, "player.attachments", (BoneAttachment(bone=FOOT, model="lost.glb"),))))
    with pytest.raises(cinder.BadFileError, match=r"lost\.glb"):
        sim.step()
    assert sim.project.document is before
    with pytest.raises(cinder.BadValueError, match="either a model or a shape"):
        BoneAttachment(bone=FOOT)


def test_hidden_meshes_are_left_out_of_an_export_even_if_a_clip_morphs_them(make_sim, tmp_path):
    gltf = block(Gltf(), (1, 2, 1), name="Body")
    face = gltf.node(name="Face", mesh=gltf.mesh(targets=[{"POSITION": [(0, 0, 1)] * 3}]))
    gltf.clip("Idle", (face, "weights", [0, 1], [0, 1]))
    project = fit_character(scene(), gltf.save(tmp_path / "hero.glb"))
    sim = make_sim(replace(project, document=set_value(project.document, "player.hidden", ("Face",))))
    log = MotionLog()
    for _ in range(3):
        sim.step()
        log.note(sim)
    log.save(tmp_path / "out.glb")
    assert [len(part.triangles) for part in load_model(tmp_path / "out.glb").parts] == [12]
    assert b'"weights"' not in (tmp_path / "out.glb").read_bytes()
