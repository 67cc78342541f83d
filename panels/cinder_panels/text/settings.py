"""Settings' names in words."""


def title(name: str) -> str:
    """Returns a field's name as a label, such as "Turn rate" for `turn_rate_degrees`."""
    return name.removesuffix("_degrees").removesuffix("_db").replace("_", " ").capitalize()
