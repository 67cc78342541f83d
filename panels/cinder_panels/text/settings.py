"""Settings' names in words."""

_TITLES = {
    "climb_kept": "Uphill boost",
    "fall_multiplier": "Fall gravity",
    "release_multiplier": "Release gravity",
    "stick_to_lifts": "Stick to platforms",
}


def title(name: str) -> str:
    """Returns a field's name as a label, such as "Turn rate" for `turn_rate_degrees`."""
    return (
        _TITLES.get(name) or name.removesuffix("_degrees").removesuffix("_db").replace("_", " ").capitalize()
    )
