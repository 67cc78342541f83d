"""Puts a Godot export together, and writes it."""

import functools
import math
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from cinder._errors import printable
from cinder._files import PathLike, read_bytes
from cinder._maths import compose, quat_from_degrees
from cinder.export._folder import ExportFolder, ExportReport
from cinder.export._godot._audio import BUS_LAYOUT, GodotAudio
from cinder.export._godot._carried import CARRIED
from cinder.export._godot._characters import CharacterScenes
from cinder.export._godot._files import Files
from cinder.export._godot._input import GodotInput
from cinder.export._godot._level import Level
from cinder.export._godot._text import (
    ROOT,
    Code,
    External,
    Node,
    Properties,
    Resource,
    color,
    literal,
    resource_file,
    scene_file,
    script,
    transform,
    vector,
)
from cinder.export._godot._values import value_scripts
from cinder.export._left_out import left_out
from cinder.project import Document, Project
from cinder.sim import Simulation
from cinder.sim._internal import models_of

MANIFEST = f"{ROOT}/manifest.json"
_SETTINGS = "project.godot"
_SCRIPTS = Path(__file__).with_name("scripts")


def export_godot(project: Project, folder: PathLike, *, overwrite: bool = False) -> ExportReport:
    """Writes a Godot 4 project that plays as this one does, or adds the folder `cinder` to one that is there.

    A file that has been edited since the last export is kept, or with `overwrite` is backed up and replaced.
    A project.godot that Cinder did not write is never touched.
    """
    target, files = ExportFolder(folder, MANIFEST), Files()
    with Simulation(project, workers=0) as sim:
        document = project.document
        audio, controls = GodotAudio(project, files), GodotInput(document, files.note)
        characters = CharacterScenes(document, models_of(sim), files, audio.sounds)
        bindings = functools.partial(resource_file, controls.resource(), "CinderBindings")
        player = characters.player(files.add("Resource", "bindings.tres", bindings))
        level = functools.partial(scene_file, Level(sim, files, characters, audio).root)
        main = _main(
            document, player, characters.collision(None), files.add("PackedScene", "level.tscn", level)
        )
        files.add("PackedScene", "main.tscn", functools.partial(scene_file, main))
        notes = (*left_out(project, CARRIED), *files.notes, *sim.outfit_problems)
    contents = {f"{ROOT}/{path}": make() for path, make in files.makers.items()}
    contents |= {f"{ROOT}/scripts/{path}": source for path, source in _scripts()}
    if _SETTINGS in target.hashes or not (target.path / _SETTINGS).exists():
        contents[_SETTINGS] = _settings(document, controls)
    seeds = {path for path in contents if path.endswith(".import")}
    report = target.write(contents, inputs=project.files(), overwrite=overwrite, seeds=seeds)
    return replace(report, left_out=notes)


def _scripts() -> Iterator[tuple[str, bytes]]:
    for file in sorted(_SCRIPTS.rglob("*.gd*")):
        yield file.relative_to(_SCRIPTS).as_posix(), read_bytes(file)
    yield from value_scripts().items()


def _main(document: Document, player: External, collision: dict[str, int], level: External) -> Node:
    colors = {
        "sky_top": "#5d87bd",
        "sky_horizon": "#c4d2e0",
        "ground_horizon": "#c4d2e0",
        "ground_bottom": "#7d8590",
    }
    sky = Resource("ProceduralSkyMaterial", {f"{key}_color": color(code) for key, code in colors.items()})
    environment = {
        "background_mode": 2,
        "sky": Resource("Sky", {"sky_material": sky}),
        "ambient_light_source": 2,
        "ambient_light_color": color("#c4d2e0"),
        "ambient_light_energy": 0.45,
    }
    sun = {"transform": transform(compose((0, 10, 0), quat_from_degrees((-52, 35, 0)))), "light_energy": 0.45}
    start = compose(document.player.position, quat_from_degrees((0, document.player.heading_degrees, 0)))
    children = [
        Node("WorldEnvironment", "WorldEnvironment", {"environment": Resource("Environment", environment)}),
        Node(
            "Sun",
            "DirectionalLight3D",
            {**sun, "shadow_enabled": True, "directional_shadow_max_distance": 60.0},
        ),
        Node("Player", player, {"transform": transform(start), **collision}),
        Node("Level", level),
    ]
    return Node("Game", "Node3D", {"script": script("level/game")}, children)


def _settings(document: Document, controls: GodotInput) -> bytes:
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
    lines = ["config_version=5"]
    for name, settings in sections.items():
        lines += ["", f"[{name}]", ""]
        lines += (
            f"{key if key.isascii() else literal(key)}={literal(value)}" for key, value in settings.items()
        )
    return "\n".join([*lines, ""]).encode()
