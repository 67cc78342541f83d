"""Many instances of one model, against the same ones drawn singly."""

import moderngl
import numpy as np
import pytest

from cinder.gltf import load_model
from cinder.sim import Camera, RenderScene, SkinnedModel
from tests.assets.conftest import ASSETS
from tests.gltf.building import matrix, turn

CAMERA = Camera(position=(0, 2, 7), pitch=0.15)


@pytest.fixture(scope="module")
def model():
    return load_model(ASSETS / "models" / "mannequin_low.glb")


def walkers(model, count, mirrored=()):
    singles = []
    for n in range(count):
        pose = model.rig.sample("Walk", n * 0.17 % 1)
        place = matrix((n % 5 - 2, 0, -(n // 5)), turn((0, 1, 0), 50 * n), (-1 if n in mirrored else 1, 1, 1))
        singles.append(SkinnedModel(model, place, pose.palette, np.float32([n % 3 * 5])))
    fields = (
        np.stack([getattr(each, name) for each in singles]) for name in ("transform", "palette", "morphs")
    )
    return tuple(singles), SkinnedModel(model, *fields)


def picture(renderer, *models):
    renderer.render(RenderScene(models=models), CAMERA, (160, 120))
    return renderer.read_picture().astype(int)


def test_instances_look_as_they_do_singly_even_when_some_are_mirrored(renderer, model):
    singles, together = walkers(model, 7, mirrored=(1, 4))
    expected = picture(renderer, *singles)
    assert (expected != picture(renderer, singles[0])).any(axis=2).sum() > 500
    assert np.abs(picture(renderer, together) - expected).mean() < 0.01


def test_draw_calls_and_uploads_do_not_grow_with_their_number(renderer, model, monkeypatch):
    few, many = walkers(model, 2)[1], walkers(model, 60)[1]
    picture(renderer, many)
    calls = []
    monkeypatch.setattr(moderngl.VertexArray, "render", lambda *_, **__: calls.append("draw"))
    monkeypatch.setattr(moderngl.Texture, "write", lambda *_, **__: calls.append("upload"))
    picture(renderer, few)
    picture(renderer, many)
    assert calls[: len(calls) // 2] == calls[len(calls) // 2 :]
    assert calls.count("upload") == 2
