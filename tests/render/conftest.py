import pytest

from cinder.platform import Window
from cinder.render import Renderer


@pytest.fixture(scope="module")
def window():
    with Window("Cinder", (320, 240), offscreen=True) as opened:
        yield opened


@pytest.fixture(scope="module")
def renderer(window):
    made = Renderer(window.gl_function)
    yield made
    report = made.close()
    assert report.clean, str(report)
