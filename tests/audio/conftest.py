import pytest

from tests.support.tones import write_tone


@pytest.fixture(scope="session")
def tone(tmp_path_factory):
    """A tenth of a second of 440 Hz, which loops without a seam."""
    return write_tone(tmp_path_factory.mktemp("sounds") / "tône.wav")
