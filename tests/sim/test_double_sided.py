"""What is drawn from both sides is solid from both sides."""

import numpy as np
import pytest

from cinder.physics import TriangleMesh
from cinder.project import Entity, PlacedModel, load_project, save_project
from cinder.sim import FollowCamera, build_render_scene
from tests.gltf.building import Gltf
from tests.support.scenes import STATIC, crate, run, scene

DOWNWARD = [(x, 0, z) for x, z in ((-9, -9), (9, -9), (-9, 9), (9, -9), (9, 9), (-9, 9))]


@pytest.mark.parametrize("double_sided", [True, False])
def test_a_floor_that_is_wound_downward_holds_props_if_it_is_drawn(make_sim, tmp_path, double_sided):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(DOWNWARD, material=gltf.add("materials", doubleSided=double_sided)))
    model = PlacedModel(path=str(gltf.save(tmp_path / "level.glb")), collider="mesh")
    sim = make_sim(scene(crate("box", (3, 1, 0)), floor=Entity(id="level", model=model, body=STATIC)))
    run(sim, 60)
    assert (sim.body("box").position[1] > 0.22) == double_sided
    assert sim.player.grounded

    camera = FollowCamera(sim)
    camera.turn(0, -9)
    assert camera.follow(sim.player.position, 1).position[1] == pytest.approx(0.21, abs=0.01)


def test_a_double_sided_shape_is_saved_and_is_drawn_from_both_sides(make_sim, tmp_path):
    mesh = TriangleMesh(tuple(DOWNWARD), ((0, 1, 2), (3, 4, 5)), double_sided=True)
    save_project(scene(floor=Entity(id="level", shape=mesh, body=STATIC)), tmp_path / "game")
    project = load_project(tmp_path / "game")
    assert project.document.entities[0].shape == mesh
    (batch,) = build_render_scene(make_sim(project)).batches
    a, b, c = batch.geometry.positions[batch.geometry.triangles.T]
    faces = np.sign(np.cross(b - a, c - a)[:, 1])
    assert sorted(faces) == [-1, -1, 1, 1]
    assert (batch.geometry.normals[batch.geometry.triangles[:, 0], 1] == faces).all()
