"""The audio engine on its own: a sound to the listener's right, through a bus, with no sound card."""

from pathlib import Path

import numpy as np

from cinder.audio import AudioEngine

CHIME = Path(__file__).parent / "skyhop" / "project" / "assets" / "sounds" / "chime.wav"

with AudioEngine(headless=True) as audio:  # leave `headless` out to hear it
    effects = audio.add_bus("effects")
    effects.volume_db = -6
    audio.play(CHIME, bus=effects, position=(3, 0, 0))
    left, right = np.abs(audio.render(frames=24_000)).max(axis=0)
    print(f"It is louder in the {'right' if right > left else 'left'} ear")
