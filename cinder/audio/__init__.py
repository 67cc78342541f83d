"""Sounds on a tree of buses, through miniaudio, and the routing of impacts by material pair."""

from cinder.audio._bus import Bus, Level
from cinder.audio._components import AudioListener, AudioSource, ImpactEmitter, NamedRoutes, PartMaterial
from cinder.audio._engine import AudioEngine
from cinder.audio._impacts import Cue, ImpactEvent, ImpactLog, ImpactSnapshot
from cinder.audio._mixer import BusSettings, Ducking, Mixer, MixerSettings
from cinder.audio._player import ImpactPlayer
from cinder.audio._routes import Drop, Material, Resolution, Route, RouteMap, Tier, Variant
from cinder.audio._sound import Sound, load_sound, write_wav
from cinder.audio._voice import Attenuation, Voice

__all__ = [
    "Attenuation",
    "AudioEngine",
    "AudioListener",
    "AudioSource",
    "Bus",
    "BusSettings",
    "Cue",
    "Drop",
    "Ducking",
    "ImpactEmitter",
    "ImpactEvent",
    "ImpactLog",
    "ImpactPlayer",
    "ImpactSnapshot",
    "Level",
    "Material",
    "Mixer",
    "MixerSettings",
    "NamedRoutes",
    "PartMaterial",
    "Resolution",
    "Route",
    "RouteMap",
    "Sound",
    "Tier",
    "Variant",
    "Voice",
    "load_sound",
    "write_wav",
]
