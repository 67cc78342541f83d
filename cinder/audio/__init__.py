"""Sounds on a tree of buses, through miniaudio, and the routing of impacts by material pair."""

from cinder.audio._engine import AudioEngine, Bus, Level, Voice
from cinder.audio._mixer import BusSettings, Mixer, MixerSettings
from cinder.audio._routes import Material, Resolution, Route, RouteMap, Tier, Variant
from cinder.audio._sound import Sound, load_sound

__all__ = [
    "AudioEngine",
    "Bus",
    "BusSettings",
    "Level",
    "Material",
    "Mixer",
    "MixerSettings",
    "Resolution",
    "Route",
    "RouteMap",
    "Sound",
    "Tier",
    "Variant",
    "Voice",
    "load_sound",
]
