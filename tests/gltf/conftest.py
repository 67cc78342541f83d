import pytest

from cinder.gltf import load_model
from tests.gltf.building import Gltf


@pytest.fixture
def gltf():
    return Gltf()


@pytest.fixture
def load(tmp_path):
    return lambda gltf, name="hero.glb": load_model(gltf.save(tmp_path / name))
