"""The mixer as Godot's bus layout, and the materials with their sounds and routes."""

import functools
import io
import wave
from collections import Counter
from pathlib import Path

import numpy as np

from cinder._files import read_bytes
from cinder.audio import AudioSource, BusSettings, Material, MixerSettings, RouteMap, load_sound
from cinder.export._godot._files import Files
from cinder.export._godot._text import (
    External,
    Name,
    Node,
    Properties,
    Resource,
    resource_file,
    script,
    scripted,
)
from cinder.export._names import Names
from cinder.project import Project

BUS_LAYOUT = "bus_layout.tres"
_PITCH_SPREAD = 1.06
_SILENT_DB = -80
_USUAL_EXCESS_DB = 12  # by which a bus that ducks another is taken to pass the threshold
_ATTENUATION = {"inverse": 0, "exponential": 1, "linear": 2, "none": 3}
_COMPRESSED = {".ogg": b"OggS", ".mp3": b"ID3"}


class GodotAudio:
    def __init__(self, project: Project, files: Files) -> None:
        self._project, self._files = project, files
        self._buses = Names()
        self._buses.of("Master", "master")
        layout = files.add(
            "AudioBusLayout", BUS_LAYOUT, functools.partial(resource_file, self._layout()), is_live=True
        )
        sounds = functools.partial(resource_file, self._sounds(layout), "CinderSounds")
        self.sounds = files.add("Resource", "sounds.tres", sounds, is_live=True)

    def source(self, source: AudioSource) -> Node:
        properties: Properties = {
            "stream": self._stream(source.path),
            "volume_db": source.volume_db,
            "pitch_scale": source.pitch,
            "bus": self._bus(source.bus),
        }
        if source.spatial:
            fading = source.attenuation
            properties |= {"attenuation_model": _ATTENUATION[fading.curve], "unit_size": fading.min_distance}
            properties |= {"max_db": source.volume_db, "attenuation_filter_db": 0.0}
        starter = Node(
            "Start",
            "Node",
            {"script": script("sound/source"), "loops": source.loop, "fade_in": source.fade_in},
        )
        return Node(
            "Sound", "AudioStreamPlayer3D" if source.spatial else "AudioStreamPlayer", properties, [starter]
        )

    def _bus(self, id: str) -> Name:
        return Name(self._buses.of(id))

    def _layout(self) -> Resource:
        """Godot's editor saves this file unasked. It is written just as Godot would, so that is no edit."""
        mixer, properties = self._project.document.audio.mixer, Properties()
        strips: list[MixerSettings | BusSettings] = [mixer, *mixer.under("master")]
        for index, strip in enumerate(strips):
            own: Properties = {
                "name": self._bus(strip.id if isinstance(strip, BusSettings) else "master"),
                "solo": False,
                "mute": strip.muted,
                "bypass_fx": False,
                "volume_db": float(strip.volume_db),
                "send": self._bus(strip.parent) if isinstance(strip, BusSettings) else Name(""),
            }
            if not index:
                own = {key: own[key] for key in ("mute", "volume_db") if own[key]}
            for slot, effect in enumerate(self._effects(strip)):
                own |= {f"effect/{slot}/effect": effect, f"effect/{slot}/enabled": True}
            properties |= {f"bus/{index}/{key}": value for key, value in own.items()}
        return Resource("AudioBusLayout", properties)

    def _effects(self, strip: MixerSettings | BusSettings) -> list[Resource]:
        filters = {"LowPass": strip.low_pass_hz, "HighPass": strip.high_pass_hz}
        effects = [
            Resource(f"AudioEffect{kind}Filter", {"cutoff_hz": float(cutoff)})
            for kind, cutoff in filters.items()
            if cutoff
        ]
        if strip.reverb_db > _SILENT_DB:
            effects.append(Resource("AudioEffectReverb", {"wet": round(10 ** (strip.reverb_db / 20), 4)}))
        if isinstance(strip, MixerSettings):
            return [*effects, Resource("AudioEffectHardLimiter")]
        if duck := strip.duck:
            ratio = _USUAL_EXCESS_DB / max(_USUAL_EXCESS_DB + duck.depth_db, 0.25)
            squeeze = {
                "threshold": duck.threshold_db,
                "ratio": round(ratio, 2),
                "attack_us": min(duck.attack * 1e6, 2000.0),
                "release_ms": duck.release * 1000,
            }
            effects += [
                Resource("AudioEffectCompressor", {**squeeze, "sidechain": self._bus(by)})
                for by in duck.sources
            ]
        return effects

    def _sounds(self, layout: External) -> Resource:
        document = self._project.document
        materials, routes = document.audio.materials, RouteMap(document.audio.routes)
        worn = {each.material for each in (document.player, *document.characters)}
        worn |= {each.material for each in document.entities}
        surfaces = [each for each in materials if each.id in worn or not each.variants]
        floors = Counter(each.material for each in document.entities if each.material and each.has_body)
        return scripted(
            "sound/sounds",
            materials={Name(each.id): self._sound(each) for each in materials if each.variants},
            routes={
                Name(source.id): {
                    Name(target.id): Name(output)
                    for target in surfaces
                    if (output := routes.resolve(source, target).output)
                }
                for source in surfaces
            },
            usual_surface=Name(max(floors, key=floors.__getitem__, default="")),
            bus_layout=layout,
        )

    def _sound(self, material: Material) -> Resource:
        variants: Properties = {"random_pitch": _PITCH_SPREAD, "streams_count": len(material.variants)}
        for index, variant in enumerate(material.variants):
            variants[f"stream_{index}/stream"] = self._stream(variant.path)
            variants[f"stream_{index}/weight"] = float(variant.weight)
        stream = Resource("AudioStreamRandomizer", variants)
        return scripted(
            "sound/sound", stream=stream, bus=self._bus(material.bus), volume_db=float(material.volume_db)
        )

    def _stream(self, asset: str) -> External:
        """Godot goes by a file's suffix, and reads fewer kinds than Cinder, so the rest become plain WAV."""
        file, path = self._project.path_of(asset), self._files.path_for("sounds", asset)
        suffix = file.suffix.lower()
        if suffix in _COMPRESSED and read_bytes(file).startswith(_COMPRESSED[suffix]):
            return self._files.add("AudioStream", path + suffix, functools.partial(_checked, file))
        return self._files.add("AudioStream", f"{path}.wav", functools.partial(_as_wav, file))


def _checked(file: Path) -> bytes:
    load_sound(file)
    return read_bytes(file)


def _as_wav(file: Path) -> bytes:
    sound = load_sound(file)
    samples = sound.samples() if sound.channels <= 2 else sound.samples().mean(axis=1, keepdims=True)
    with wave.open(data := io.BytesIO(), "wb") as writer:
        writer.setparams((samples.shape[1], 2, sound.rate, 0, "NONE", ""))
        writer.writeframes(np.clip(np.round(samples * 32768), -32768, 32767).astype("<i2").tobytes())
    return data.getvalue()
