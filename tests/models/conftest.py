import pytest

from cinder.models import load_model


@pytest.fixture(params=["text", "binary"])
def load_fbx(request, tmp_path):
    return lambda fbx, name="hero.fbx": load_model(fbx.save(tmp_path / name, request.param == "binary"))
