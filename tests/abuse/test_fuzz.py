"""Whatever a file holds and whatever is called, the outcome is a result or a CinderError.

Each case follows from its number. CINDER_FUZZ=1000:9000 runs those cases instead of the first few.
"""

import os
import random

import pytest

from cinder import CinderError
from tests.abuse import files
from tests.abuse.calls.animation import Animation
from tests.abuse.calls.audio import Audio
from tests.abuse.calls.moves import play_moves
from tests.abuse.calls.physics import Physics
from tests.abuse.calls.play import Play

READERS = {
    files.gltf: 250,
    files.draco: 150,
    files.meshopt: 150,
    files.vrm: 80,
    files.fbx: 300,
    files.bvh: 300,
    files.cskel: 150,
    files.cclip: 150,
    files.sound: 100,
    files.bindings: 200,
    files.project: 80,
    files.fitting: 50,
    files.take: 50,
}
CALLERS = {Physics: 40, Animation: 8, Audio: 25, Play: 5}


def refusals(fuzz, count, folder):
    """For each case, whether it was refused."""
    for case in range(*map(int, os.environ.get("CINDER_FUZZ", f"0:{count}").split(":"))):
        print(f"case {case}")
        try:
            fuzz(random.Random(case), folder)
        except CinderError as error:
            assert str(error).isprintable()  # noqa: PT017 (a result will do as well)
            yield True
        else:
            yield False


@pytest.mark.parametrize("fuzz", READERS, ids=lambda fuzz: fuzz.__name__)
def test_a_damaged_file_is_used_or_refused(fuzz, tmp_path):
    refused = list(refusals(fuzz, READERS[fuzz], tmp_path))
    # Or the damage is too light, or too heavy, to be testing much.
    assert len(refused) < 50 or 0.05 < sum(refused) / len(refused) < 0.95


@pytest.mark.parametrize("caller", CALLERS, ids=lambda caller: caller.__name__.lower())
def test_random_calls_leave_an_owner_sound(caller, tmp_path):
    assert not any(refusals(caller.fuzz, CALLERS[caller], tmp_path))


def test_random_moves_leave_a_game_sound(tmp_path):
    assert not any(refusals(play_moves, 12, tmp_path))
