"""The Inspector's words, where the keys and choices of project.toml would not be understood as labels."""

from cinder_panels.text.settings import title

_LABELS = {
    "angles": "Rotation",
    "heading_degrees": "Facing",
    "seed": "Random seed",
    "id": "ID",
    "chime": "Notice sound",
    "body": "Physics body",
    "half_extents": "Half size",
    "restitution": "Bounciness",
    "ccd": "Continuous collision",
    "sensor": "Sensor (trigger)",
    "material": "Sound material",
    "part_materials": "Sound materials of parts",
    "finish": "Pattern",
    "stable_id": "Stable ID",
    "path": "File",
    "travel": "Path end",
    "eased": "Ease in and out",
    "to": "Joined to",
    "collide": "Bodies collide",
    "other_anchor": "Far anchor",
    "patrol": "Patrol end",
    "spatial": "3D sound",
    "slowest": "Lowest speed",
    "fastest": "Highest speed",
}
_CHOICES = {
    "hull": "Convex hull",
    "mesh": "Triangle mesh",
    "weld": "Weld (fixed)",
    "stand": "Stand still",
    "follow": "Follow the player",
    "mirror": "Copy your input",
}
_WHEN_NOT_SET = {
    "mass": "from its volume",
    "anchor": "its own origin",
    "other_anchor": "other body's origin",
    "limits": "no limits",
    "limits_degrees": "no limits",
    "controller": "inherited",
    "animator": "inherited",
    "pivot": "automatic",
    "axis": "automatic",
}


def label_of(name: str) -> str:
    """Returns the label of a setting, given its key."""
    return _LABELS.get(name) or title(name)


def choice_of(value: str) -> str:
    """Returns the text for one choice of a dropdown."""
    return _CHOICES.get(value) or title(value)


def when_not_set(name: str) -> str:
    """Returns what an optional setting means while it has no value of its own."""
    return _WHEN_NOT_SET.get(name, "none")
