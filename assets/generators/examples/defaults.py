"""What every example shares: the player and the sounds."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from assets.generators.examples.bindings import bindings
from assets.generators.examples.graph import mannequin
from cinder.audio import AudioSource, BusSettings, Ducking, Material, MixerSettings, Route, Variant
from cinder.project import AudioSettings, Document, Entity


def example(name: str, entities: Iterable[Entity], **settings: Any) -> Document:
    return Document(
        name=name,
        player=mannequin(),
        audio=audio(),
        bindings=bindings(),
        entities=tuple(entities),
        **settings,
    )


def with_music(document: Document) -> Document:
    source = AudioSource(path="../../sounds/music.wav", bus="music", stream=True, spatial=False, fade_in=2)
    return replace(document, entities=(*document.entities, Entity(id="music", audio_source=source)))


def audio() -> AudioSettings:
    def sound(name: str, bus: str, volume_db: float) -> Material:
        variants = tuple(Variant(f"../../sounds/{name}_{n}.wav") for n in range(1, 5))
        return Material(name, variants=variants, bus=bus, volume_db=volume_db)

    grounds, props = ("stone", "wood", "metal"), ("wood", "metal", "stone", "rubber")
    return AudioSettings(
        mixer=MixerSettings(
            buses=(
                BusSettings("music", volume_db=-12, duck=Ducking("effects", depth_db=-5, threshold_db=-26)),
                BusSettings("effects", volume_db=-3, reverb_db=-22, max_voices=24),
                BusSettings("footsteps", max_voices=8),
                BusSettings("ui", name="UI", volume_db=-12, max_voices=2),
            )
        ),
        chime=AudioSource(path="../../sounds/chime.wav", bus="ui", loop=False, spatial=False),
        materials=(
            Material("boot"),
            *(Material(f"{family}_ground", family) for family in grounds),
            *(Material(f"{family}_prop", family) for family in props),
            *(sound(f"step_{family}", "footsteps", -3) for family in grounds),
            *(sound(f"impact_{family}", "effects", -4) for family in props),
        ),
        routes=(
            *(Route(source="boot", target=f"{family}_ground", output=f"step_{family}") for family in grounds),
            *(Route(source="boot", target=f"{family}_prop", output=f"step_{family}") for family in grounds),
            *(Route(source_family=family, output=f"impact_{family}") for family in props),
            Route(output="step_stone"),
        ),
    )
