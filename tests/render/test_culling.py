"""What is out of sight is not drawn, and the picture is none the worse."""

import moderngl
import numpy as np
import pytest

from cinder.gltf import load_model
from cinder.physics import Sphere
from cinder.project import Entity
from cinder.render._culling import CullingVolume
from cinder.sim import Camera, RenderScene, build_render_scene
from tests.assets.conftest import ASSETS
from tests.render.test_instancing import walkers
from tests.support.scenes import STATIC, scene

SIZE = (160, 120)


@pytest.fixture
def drawn_counts(monkeypatch):
    counts, render = [], moderngl.VertexArray.render

    def counting(*arguments, instances=1, **options):
        counts.append(instances)
        render(*arguments, instances=instances, **options)

    monkeypatch.setattr(moderngl.VertexArray, "render", counting)
    return counts


def balls(make_sim, count):
    places = np.random.default_rng(5).uniform((-40, 0.5, -40), (40, 6, 40), (count, 3)).tolist()
    entities = (
        Entity(id=f"{n}", position=tuple(p), shape=Sphere(1), body=STATIC) for n, p in enumerate(places)
    )
    return build_render_scene(make_sim(scene(*entities)))


@pytest.mark.parametrize(("heading", "pitch"), [(0, 0.1), (1.2, 0.6), (2.9, 0), (4.4, 1.3)])
def test_fewer_are_drawn_for_the_same_picture(renderer, make_sim, drawn_counts, monkeypatch, heading, pitch):
    field, model = balls(make_sim, 150), load_model(ASSETS / "models" / "mannequin_low.glb")
    field = RenderScene(field.batches, (walkers(model, 60)[1],))
    camera = Camera(position=(1, 4, -5), heading=heading, pitch=pitch)

    def picture():
        drawn_counts.clear()
        renderer.render(field, camera, SIZE)
        return renderer.read_picture(), sum(drawn_counts)

    culled, few = picture()
    monkeypatch.setattr(CullingVolume, "overlaps", lambda _, boxes: np.ones(len(boxes[0]), bool))
    whole, many = picture()
    assert np.array_equal(culled, whole)
    assert few < many - 50


def test_draw_calls_do_not_grow_from_a_hundred_bodies_and_models_to_a_thousand(
    renderer, make_sim, drawn_counts
):
    model, calls = load_model(ASSETS / "models" / "mannequin_low.glb"), []
    for count in (100, 1000):
        drawn_counts.clear()
        field = RenderScene(balls(make_sim, count).batches, walkers(model, count)[0])
        renderer.render(field, Camera(position=(0, 2, 9)), (16, 12))
        calls.append(len(drawn_counts))
    assert calls[0] == calls[1] < 20
