"""Starting points for a character's feel. None changes the size of its body."""

import functools

from msgspec.structs import replace

from cinder.physics import CharacterSettings
from cinder.project import describe_fields

_FEEL = [field for field in describe_fields(CharacterSettings) if field.group != "Body"]

PRESETS: dict[str, dict[str, float]] = {
    "Action": {},
    "Platformer": {
        "run_speed": 5.5,
        "sprint_speed": 8,
        "acceleration": 60,
        "braking": 70,
        "turn_rate_degrees": 1400,
        "air_control": 0.9,
        "jump_height": 2.1,
        "time_to_apex": 0.38,
        "fall_multiplier": 1.9,
        "release_multiplier": 3.5,
        "coyote_time": 0.14,
        "jump_buffer": 0.14,
    },
    "Realistic": {
        "run_speed": 3.4,
        "sprint_speed": 6,
        "acceleration": 7,
        "braking": 11,
        "turn_rate_degrees": 380,
        "air_control": 0.05,
        "jump_height": 0.55,
        "time_to_apex": 0.335,
        "fall_multiplier": 1,
        "release_multiplier": 1,
        "coyote_time": 0.05,
    },
    "Moon": {
        "run_speed": 3,
        "sprint_speed": 5,
        "acceleration": 6,
        "braking": 5,
        "turn_rate_degrees": 300,
        "air_control": 0.25,
        "jump_height": 2.5,
        "time_to_apex": 0.9,
        "fall_multiplier": 1,
        "release_multiplier": 1.3,
    },
    "Ice": {"acceleration": 4, "braking": 2, "air_control": 0.3},
}


def with_preset(settings: CharacterSettings, name: str) -> CharacterSettings:
    """Returns the settings with a preset's speeds, handling and jump."""
    return replace(settings, **{field.name: PRESETS[name].get(field.name, field.default) for field in _FEEL})


@functools.lru_cache(1)
def matching_preset(settings: CharacterSettings) -> str | None:
    """Returns the name of the preset that the settings are equal to, if any."""
    return next((name for name in PRESETS if with_preset(settings, name) == settings), None)
