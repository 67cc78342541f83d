"""project.godot. It is the user's as much as Cinder's, so it is brought up to date a setting at a time."""

import hashlib
import math
import re
from collections.abc import Mapping

from msgspec import Struct

from cinder._errors import printable
from cinder.export._godot._audio import BUS_LAYOUT
from cinder.export._godot._input import GodotInput
from cinder.export._godot._text import ROOT, Code, Properties, literal, vector
from cinder.project import Document

SETTINGS = "project.godot"
_EMPTY = "config_version=5\n"
_STRING = r'"(?:[^"\\]|\\.)*+"'
# A value runs to the end of its line, or of a dictionary or a string that begins on it.
_ENTRY = re.compile(
    rf"^\[(?P<section>[^\]\n]+)\]$|^(?P<key>{_STRING}|[^\s=;\"]+)=(?P<value>\{{\n.*?\n\}}|(?:{_STRING}|[^\n])*+)\n?",
    re.MULTILINE | re.DOTALL,
)
# When Godot saves an input event, it spells out every field that is at its default.
_UNSET = re.compile(r',"\w+":(?:false|null|""|0(?:\.0)?)(?=[,)])')
_DECIMAL = re.compile(r"-?\d+\.\d+(?:e-?\d+)?")


class Merged(Struct, frozen=True):
    text: str
    hashes: dict[str, str]
    """A hash of each setting as Cinder last wrote it."""
    clashes: list[str]
    """The settings that both the user and the project have changed."""


def settings_of(document: Document, controls: GodotInput) -> dict[str, str]:
    """The text of each setting, by its section and key, such as "input/jump"."""
    gravity, layers = document.physics.gravity, document.physics.collision.layers
    pull = math.hypot(*gravity)
    sections: dict[str, Properties] = {
        "application": {
            "config/name": printable(document.name),
            "run/main_scene": f"res://{ROOT}/main.tscn",
            "config/features": Code('PackedStringArray("4.6", "GL Compatibility")'),
        },
        "audio": {"buses/default_bus_layout": f"res://{ROOT}/{BUS_LAYOUT}"},
        "input": controls.settings(),
        "layer_names": {f"3d_physics/layer_{number}": name for number, name in enumerate(layers, 1)},
        "physics": {
            "3d/physics_engine": "Jolt Physics",
            "3d/default_gravity": pull,
            "3d/default_gravity_vector": vector([each / pull for each in gravity] if pull else (0, -1, 0)),
            "common/physics_interpolation": True,
        },
        "rendering": {"renderer/rendering_method": "gl_compatibility", "anti_aliasing/quality/msaa_3d": 1},
    }
    return {
        f"{section}/{key if re.fullmatch(r'[a-z0-9_/.-]+', key) else literal(key)}": literal(value)
        for section, settings in sections.items()
        for key, value in settings.items()
    }


def merged(
    text: str | None, wanted: Mapping[str, str], written: Mapping[str, str], overwrite: bool
) -> Merged:
    """Changes those settings that differ from what was `written`, unless the user has changed them too."""
    if text is None:
        text, written = _EMPTY, {}
    hashes, clashes = dict(written), []
    for name in {**wanted, **written}:
        new = _digest(wanted[name]) if name in wanted else None
        if new == written.get(name):
            continue
        start, end, value = _find(text, name)
        if value is not None and _digest(value) not in (written.get(name), new):
            clashes.append(name)
            if not overwrite:
                continue
        section, key = name.split("/", 1)
        if new is None:
            text = text if value is None else text[:start] + text[end:]
            del hashes[name]
            continue
        heading = "" if start >= 0 else f"\n[{section}]\n\n"
        before, after = (text, "") if heading else (text[:start], text[end:])
        gap = "" if before.endswith("\n") else "\n"
        text, hashes[name] = f"{before}{gap}{heading}{key}={wanted[name]}\n{after}", new
    return Merged(text, hashes, clashes)


def _find(text: str, name: str) -> tuple[int, int, str | None]:
    """Where a setting is, and its value. A missing one is at the end of its section, or with none at -1."""
    section, place = "", -1
    for entry in _ENTRY.finditer(text):
        section = entry["section"] or section
        if f"{section}/{entry['key']}" == name:
            return entry.start(), entry.end(), entry["value"]
        if name.startswith(f"{section}/"):
            place = entry.end()
    return place, place, None


def _digest(value: str) -> str:
    """It is the same however Godot lays the value out."""
    bare = _UNSET.sub("", "".join(value.split()))
    return hashlib.sha256(_DECIMAL.sub(lambda found: f"{float(found[0]):.5g}", bare).encode()).hexdigest()[
        :16
    ]
