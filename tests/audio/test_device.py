"""Real output, to a PulseAudio server of the test's own, with two null sinks."""

import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

import cinder
from cinder.audio import AudioEngine
from tests.support.tones import RATE, TONE_RMS, rms, strongest_hertz, write_tone

pytestmark = pytest.mark.skipif(
    not (shutil.which("pulseaudio") and shutil.which("parec")), reason="PulseAudio is not installed"
)


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


@pytest.fixture
def server(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # tmp_path can be too long for a socket's name
        socket = Path(folder, "socket")
        for name in ("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"):
            monkeypatch.setenv(name, folder)
        monkeypatch.setenv("PULSE_SERVER", f"unix:{socket}")
        monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={folder}/no-bus")
        sinks = [
            f"module-null-sink sink_name={name} rate={RATE} norewinds=1 "
            f"sink_properties=device.description={name}"
            for name in ("first", "second")
        ]
        modules = [*sinks, f"module-native-protocol-unix socket={socket} auth-anonymous=1"]
        options = ["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
        options += ["--realtime=no", "--high-priority=no", *(f"--load={module}" for module in modules)]
        with subprocess.Popen(["pulseaudio", *options], stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(socket.exists)
                yield process
            finally:
                process.kill()


def record(sink):
    """The loudest quarter of a second in a second, so that a busy machine's gaps do not count."""
    words = ["parec", f"--device={sink}.monitor", "--format=float32le", f"--rate={RATE}", "--latency-msec=20"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as recorder:
        data = recorder.stdout.read(8 * RATE)
        recorder.kill()
    return max(np.frombuffer(data, "<f4").reshape(4, -1, 2), key=lambda frames: rms(frames)[0])


def test_a_streamed_tone_reaches_the_chosen_device(server, tmp_path):
    tone = write_tone(tmp_path / "tone.wav", seconds=1.5)
    with AudioEngine() as audio:
        assert audio.devices() == ["first", "second"]
        audio.play(tone, loop=True, stream=True, volume_db=-20)
        audio.use_device("second")
        heard = record("second")
        assert (audio.device_name, strongest_hertz(heard)) == ("second", pytest.approx(440, abs=4))
        assert rms(heard) == pytest.approx([TONE_RMS / 10] * 2, rel=0.05)
        assert not record("first").any()
        with pytest.raises(cinder.BadValueError, match='Did you mean "first"'):
            audio.use_device("frist")


def test_the_game_goes_on_when_the_server_dies(server, tone):
    with AudioEngine() as audio:
        voice = audio.play(tone, loop=True)
        server.kill()
        voice.stop(fade=60)
        wait_until(audio.update)
        assert (audio.stalled, audio.live_sounds()) == (True, 0)


def test_the_game_goes_on_when_the_device_stops_pulling(server, tone):
    def stalled():
        audio.play(tone)
        audio.update()
        return audio.stalled

    with AudioEngine() as audio:
        music = audio.play(tone, loop=True)
        server.send_signal(signal.SIGSTOP)
        wait_until(stalled)
        assert (audio.voices(), audio.master.read_level().rms, audio.spectrum()[1].max()) == ([music], 0, 0)
        server.send_signal(signal.SIGCONT)
        wait_until(lambda: not stalled())
        server.send_signal(signal.SIGSTOP)
        wait_until(stalled)  # and then closing must return, though the server never answers
