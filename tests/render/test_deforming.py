"""What the vertex shader makes of each vertex, read back, against the CPU."""

import moderngl
import numpy as np
import pytest
from numpy.testing import assert_allclose

from cinder.gltf import load_model
from cinder.render._gpu import Gpu, Scope, _source
from cinder.render._models import ModelPass
from cinder.sim import SkinnedModel
from tests.gltf.building import arm, matrix, turn

PLACE = matrix((3, -1, 2), turn((1, 2, 0), 40), (1.5, 1, 0.5))


class AllSeeing:
    def overlaps(self, boxes):
        self.asked = boxes
        return np.ones(len(boxes[0]), bool)


@pytest.fixture
def read_back(window, monkeypatch):
    """Draws through the real pass, with each draw call's corners caught by transform feedback."""
    gpu, caught = Gpu(window.gl_function), []
    scope = Scope(gpu, "the test")

    def program(vertex, fragment, *defines):
        head = "#version 330 core\n" + "".join(f"#define {define}\n" for define in defines)
        return scope.own(gpu.context.program(head + _source(vertex), varyings=["point", "world_normal"]))

    def catch(array, first, vertices, instances):
        out = scope.own(gpu.context.buffer(reserve=24 * vertices * instances))
        array.transform(out, moderngl.TRIANGLES, vertices, first=first, instances=instances)
        caught.append(np.frombuffer(out.read(), np.float32).reshape(instances, -1, 2, 3))

    monkeypatch.setattr(scope, "program", program)
    monkeypatch.setattr(moderngl.VertexArray, "render", catch)
    models, volume = ModelPass(gpu, scope), AllSeeing()

    def draw(model, clip, time):
        rest, pose = model.rig.sample(), model.rig.sample(clip, time)
        # The one that counts is second, so that its pose does not begin at the start of the texture.
        both = [SkinnedModel(model, PLACE, each.palette, each.morphs) for each in (rest, pose)]
        models.prepare(both, volume)
        models.draw_solid({})
        corners, normals = np.concatenate([each[-1] for each in caught]).swapaxes(0, 1)
        low, high = (each[-1] for each in volume.asked)
        assert ((low - 1e-4 <= corners) & (corners <= high + 1e-4)).all(), "culling's box must hold it"
        return corners, normals

    yield draw
    gpu.sweep()


def cpu_corners(model, clip, time):
    pose = model.sample(clip, time)
    corners = np.concatenate([pose.vertices(part)[part.triangles.ravel()] for part in model.parts])
    return corners @ PLACE[:3, :3].T + PLACE[:3, 3]


def test_skinning_and_sixty_morphs_at_once(read_back, tmp_path):
    random, gltf, count = np.random.default_rng(1), arm(scale=[1, 2, -1]), 300
    del gltf.json["nodes"][3]
    targets = [{"POSITION": random.normal(0, 0.1, (count, 3))} for _ in range(60)]
    influences = {"JOINTS_0": random.integers(0, 3, (count, 4)), "WEIGHTS_0": random.random((count, 4))}
    mesh = gltf.mesh(random.normal(size=(count, 3)), targets=targets, **influences)
    node = gltf.node(mesh=mesh, skin=gltf.skin([2, 0, 1]), translation=[5, 0, 0])
    bend = (2, "rotation", [0, 1], [(0, 0, 0, 1), turn((1, 0, 1), 120)])
    gltf.clip("All", bend, (node, "weights", [0, 1], random.uniform(-1, 1, 120)))
    model = load_model(gltf.save(tmp_path / "a.glb"))
    assert np.abs(cpu_corners(model, "All", 0.7) - cpu_corners(model, None, 0)).mean() > 0.1
    assert_allclose(read_back(model, "All", 0.7)[0], cpu_corners(model, "All", 0.7), atol=2e-5)


@pytest.mark.parametrize("scale", [(1, 4, 0.5), (-1, 4, 0.5)])
def test_morphed_normals_stay_square_to_a_stretched_or_mirrored_surface(read_back, tmp_path, scale):
    gltf = arm(skinned=False)
    slope = [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    mesh = gltf.mesh(slope, NORMAL=[(0, 0, 1)] * 3, targets=[{"NORMAL": [(2, 2, 0)] * 3}])
    gltf.node(2, mesh=mesh, scale=scale, weights=[0.5])
    (a, b, c), normals = read_back(load_model(gltf.save(tmp_path / "a.glb")), "Bend", 0.5)
    outward = np.cross(b - a, c - a) * np.sign(scale[0])
    assert_allclose(normals, [outward / np.linalg.norm(outward)] * 3, atol=1e-5)


@pytest.mark.parametrize(("name", "clip"), [("RobotExpressive.glb", "Dance"), ("KayKit_Knight.glb", "Cheer")])
def test_other_peoples_characters(read_back, corpus, name, clip):
    model = load_model(corpus / "characters" / name)
    # The GPU draws parts in its own order.
    on_gpu, on_cpu = read_back(model, clip, 0.6)[0], cpu_corners(model, clip, 0.6)
    assert_allclose(np.sort(on_gpu, axis=0), np.sort(on_cpu, axis=0), atol=1e-4)
