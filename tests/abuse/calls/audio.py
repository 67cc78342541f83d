"""Random calls on an audio engine."""

import functools

import numpy as np

from cinder import audio
from tests.abuse.calls.caller import Caller, assert_numbers
from tests.support.tones import write_tone


@functools.cache
def _tones(folder):
    kinds = ((1 / 8000, 8000), (0.05, 48_000), (1.3, 8000), (0.01, 384_000), (3, 500))
    return [write_tone(folder / f"{i}.wav", 200, *kind) for i, kind in enumerate(kinds)]


class Audio(Caller):
    def new_owner(self):
        engine = audio.AudioEngine(headless=True, sample_rate=self.pick(48_000, 48_000, 8000, 384_000))
        self.made.append(engine.master)
        return engine

    def check_tidy(self, engine):
        for voice in engine.voices():
            voice.stop()
        engine.render(engine.sample_rate // 20)
        engine.update()
        assert engine.live_sounds() == 0

    def try_add_bus(self):
        return self.call(self.owner.add_bus, "bus", self.any(audio.Bus))

    def try_remove_bus(self):
        self.call(self.owner.remove_bus, self.any(audio.Bus))

    def try_change_bus(self):
        values = {
            "parent": self.any(audio.Bus),
            "volume_db": self.number(-100, 24),
            "muted": self.pick(True, False),
            "solo": self.pick(True, False),
            "low_pass_hz": self.pick(None, self.number(10, 20_000, 9000)),
            "high_pass_hz": self.pick(None, self.number(10, 20_000, 9000)),
            "reverb_db": self.number(-80, 0),
            "max_voices": self.pick(None, 1, 3),
        }
        bus = self.any(audio.Bus)
        for name in self.rng.sample(sorted(values), 3):
            self.call(functools.partial(setattr, bus, name), values[name])

    def try_duck(self):
        levels = {"depth_db": self.number(-80, 0), "threshold_db": self.number(-80, 0, 80)}
        times = {"attack": self.number(0.001, 10), "release": self.number(0.001, 10)}
        self.call(self.any(audio.Bus).duck, self.pick(None, self.any(audio.Bus)), **levels, **times)

    def try_play(self):
        return self.call(
            self.owner.play,
            self.pick(*_tones(self.folder)),
            bus=self.any(audio.Bus),
            position=self.pick(None, self.vector()),
            velocity=self.vector(),
            loop=self.pick(True, False),
            stream=self.pick(True, False),
            volume_db=self.number(-80, 24),
            pitch=self.number(1 / 16, 16),
            fade_in=self.pick(0, self.number(0, 3600)),
            priority=self.pick(0, 1),
            attenuation=self.settings(audio.Attenuation),
        )

    try_play_again = try_play

    def try_change_voice(self):
        voice = self.any(audio.Voice)
        voice.volume_db, voice.pitch, voice.velocity = (
            self.number(-80, 24),
            self.number(1 / 16, 16),
            self.vector(),
        )
        voice.position = self.vector()

    def try_end_voice(self):
        self.call(self.any(audio.Voice).stop, self.number(0, 3600, 0.1))
        self.call(self.owner.release, self.any(audio.Voice))

    def try_listen(self):
        self.call(self.owner.set_listener, self.vector(), self.vector(), self.vector(), self.vector())

    def try_render(self):
        assert np.abs(self.call(self.owner.render, self.pick(0, 1, 127, 2000))).max(initial=0) <= 1
        assert_numbers(*self.owner.spectrum(), self.any(audio.Bus).read_level().rms)

    def try_update(self):
        self.owner.update()
        self.owner.voices()
