"""What every example shares: the player, its graph and the sounds."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from assets.generators.examples.bindings import bindings
from cinder.anim import AnimatorGraph, Blend1D, Condition, Event, Leaf, Parameter, State, Transition
from cinder.audio import AudioSource, BusSettings, Ducking, Material, MixerSettings, Route, Variant
from cinder.project import AudioSettings, Document, Entity, Player

FOOTSTEPS = (Event("footstep", 0.0), Event("footstep", 0.5))


def example(name: str, entities: Iterable[Entity], **settings: Any) -> Document:
    player = Player(model="../../models/mannequin.glb", material="boot", animator=animator())
    return Document(
        name=name, player=player, audio=audio(), bindings=bindings(), entities=tuple(entities), **settings
    )


def with_music(document: Document) -> Document:
    source = AudioSource(path="../../sounds/music.wav", bus="music", stream=True, spatial=False, fade_in=2)
    return replace(document, entities=(*document.entities, Entity(id="music", audio_source=source)))


def gaits(*clips: tuple[str, float]) -> Blend1D:
    return Blend1D("speed", tuple(Leaf(clip, speed, threshold=speed) for clip, speed in clips))


def animator() -> AnimatorGraph:
    def on(parameter: str) -> Condition:
        return Condition(parameter, above=0.5)

    def off(parameter: str) -> Condition:
        return Condition(parameter, below=0.5)

    def go(
        source: str | None, target: str, duration: float, *conditions: Condition, after: float = 0
    ) -> Transition:
        return Transition(
            source=source, target=target, conditions=conditions, duration=duration, exit_phase=after
        )

    moving, falling = Condition("speed", above=0.8), Condition("air_time", above=0.1)
    upright = gaits(("Idle", 0), ("Walk", 1.5), ("Run", 4), ("Sprint", 6.5))
    landings = [
        transition
        for airborne in ("jump", "fall")
        for transition in (
            go(airborne, "crouch", 0.12, on("grounded"), on("crouched")),
            go(airborne, "move", 0.12, on("grounded"), moving),
            go(airborne, "land", 0.05, on("grounded")),
        )
    ]
    return AnimatorGraph(
        parameters=tuple(Parameter(name) for name in ("speed", "grounded", "crouched", "jumped", "air_time")),
        states=(
            State("move", upright, match_ground_speed="speed", events=FOOTSTEPS),
            State(
                "crouch",
                gaits(("CrouchIdle", 0), ("CrouchWalk", 1.2)),
                match_ground_speed="speed",
                events=FOOTSTEPS,
            ),
            State("jump", Leaf("Jump"), loop=False),
            State("fall", Leaf("Fall")),
            State("land", Leaf("Land"), loop=False),
        ),
        transitions=(
            go(None, "jump", 0.08, on("jumped")),
            *landings,
            go("jump", "fall", 0.15, after=1),
            *(go(grounded, "fall", 0.2, falling) for grounded in ("move", "crouch", "land")),
            go("move", "crouch", 0.18, on("crouched")),
            go("crouch", "move", 0.22, off("crouched")),
            go("land", "crouch", 0.12, on("crouched")),
            go("land", "move", 0.15, moving),
            go("land", "move", 0.15, after=0.85),
        ),
    )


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
