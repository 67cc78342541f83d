import pytest

from cinder import CinderError
from cinder.export._godot._running import find_godot


@pytest.fixture(scope="session")
def godot():
    try:
        return find_godot()
    except CinderError as error:
        pytest.skip(f"{error} scripts/fetch_godot.py gets one.")
