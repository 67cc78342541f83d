"""A sound file that is not whole plays as far as it goes, and says so."""

import json

import numpy as np
import pytest

import cinder
from cinder.audio import AudioSource, load_sound
from cinder.project import Entity, save_project
from cinder.sim import Camera, Soundscape
from tests.audio.files import OGGS, flac, heard, rf64, rifx, silent_mp3, wav, wave64
from tests.support.commands import cinder_command
from tests.support.scenes import scene

SAMPLES = 0.5 * np.sin(np.arange(12_000) / 3)[:, None]
OGG = (OGGS / "8.ogg").read_bytes()
WHOLE = {
    **{write.__name__: write(SAMPLES, 4000) for write in (wav, rifx, rf64, wave64, flac)},
    "mp3": silent_mp3(125, counted=True),
    "uncounted mp3": silent_mp3(125, counted=False),
    "ogg": OGG,
}


def warnings_of(tmp_path, data):
    (tmp_path / "a").write_bytes(data)
    loaded = load_sound(tmp_path / "a").warnings
    assert heard(tmp_path / "a", 0.01, stream=True)[1] == loaded
    return loaded


@pytest.mark.parametrize("kind", WHOLE)
def test_a_file_is_known_to_be_whole_or_cut(tmp_path, kind):
    data = WHOLE[kind]
    assert warnings_of(tmp_path, data) == ()
    for kept in (len(data) * 2 // 3 + 1, len(data) // 2 + 400, len(data) - 3):
        (warning,) = warnings_of(tmp_path, data[:kept])
        assert warning.startswith(f"{tmp_path / 'a'}: this sound is cut short")


def test_a_cut_between_frames_shows_wherever_there_is_a_count_or_a_last_page(tmp_path):
    assert "cut short" in warnings_of(tmp_path, WHOLE["mp3"][: -60 * 192])[0]
    assert warnings_of(tmp_path, WHOLE["uncounted mp3"][: -60 * 192]) == ()
    assert "cut short" in warnings_of(tmp_path, OGG[: OGG.rindex(b"OggS")])[0]
    assert "cut short" in warnings_of(tmp_path, WHOLE["flac"][: WHOLE["flac"].rindex(b"\xff\xf8\x70")])[0]


def test_tags_at_the_end_and_the_open_length_of_a_pipe_are_no_fault(tmp_path):
    for data in WHOLE.values():
        assert warnings_of(tmp_path, data + b"TAG" + bytes(125)) == ()
    for length in (0xFFFF_FFFF, 0x7FFF_F000):
        assert warnings_of(tmp_path, wav(SAMPLES, 4000, length=length)) == ()


def test_an_ogg_that_is_damaged_or_chained_says_so(tmp_path):
    assert "is damaged" in warnings_of(tmp_path, OGG[:-500] + bytes(8) + OGG[-492:])[0]
    assert "only the first plays" in warnings_of(tmp_path, OGG + OGG)[0]


@pytest.fixture
def cut(tmp_path):
    (tmp_path / "cut.wav").write_bytes(WHOLE["wav"][:12_000])
    return tmp_path / "cut.wav"


def test_inspect_warns_of_a_sound_and_of_a_projects(cut, tmp_path):
    source = Entity(id="hum", audio_source=AudioSource(path=str(cut)))
    save_project(scene(source), tmp_path / "game")
    for path in (cut, tmp_path / "game"):
        done = cinder_command("inspect", path, "--json")
        (warning,) = json.loads(done.stdout)["warnings"]
        assert (done.returncode, done.stderr) == (0, f"cinder: warning: {warning}\n")
        assert "cut.wav: this sound is cut short" in warning


@pytest.mark.parametrize("use", ["source", "stream", "impact"])
def test_a_soundscape_reports_it_until_it_is_mended(make_sim, audio, cut, use):
    if use == "impact":
        project = scene(audio__materials__step_stone__variants__0__path=str(cut))
    else:
        project = scene(Entity(id="hum", audio_source=AudioSource(path=str(cut), stream=use == "stream")))
    sim, camera = make_sim(project), Camera(position=(0, 0, 0))
    with Soundscape(audio, project) as soundscape:
        for data, count in ((None, 1), (None, 1), (WHOLE["wav"], 0)):
            if data:
                cut.write_bytes(data)
            soundscape.reload()
            soundscape.update(camera, sim)
            assert ["cut short" in each for each in soundscape.problems] == [True] * count
            assert list(soundscape.warnings_about(str(cut))) == soundscape.problems
            assert soundscape.problem_with(str(cut)) is None


@pytest.mark.parametrize("stream", [False, True])
def test_a_file_that_is_cut_before_its_first_sample_is_refused(audio, tmp_path, stream):
    for data in (WHOLE["wav"][:56], OGG[:2000], WHOLE["flac"][:200]):
        (tmp_path / "a").write_bytes(data)
        with pytest.raises(cinder.BadFileError, match="cut short"):
            audio.play(tmp_path / "a", stream=stream)
