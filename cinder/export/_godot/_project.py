"""Puts a Godot export together, and writes it."""

import functools
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from cinder._files import LARGEST_TEXT, PathLike, file_error, read_bytes
from cinder._maths import compose, quat_from_degrees
from cinder.export._folder import ExportFolder, ExportReport
from cinder.export._godot._audio import GodotAudio
from cinder.export._godot._carried import CARRIED
from cinder.export._godot._characters import CharacterScenes
from cinder.export._godot._files import Files
from cinder.export._godot._input import GodotInput
from cinder.export._godot._level import Level
from cinder.export._godot._settings import SETTINGS, merged, settings_of
from cinder.export._godot._text import (
    ROOT,
    External,
    Node,
    Resource,
    color,
    resource_file,
    scene_file,
    script,
    transform,
)
from cinder.export._godot._values import value_scripts
from cinder.export._left_out import left_out
from cinder.project import Document, Project
from cinder.sim import Simulation
from cinder.sim._internal import models_of

MANIFEST = f"{ROOT}/manifest.json"
_SCRIPTS = Path(__file__).with_name("scripts")


def export_godot(project: Project, folder: PathLike, *, overwrite: bool = False) -> ExportReport:
    """Writes a Godot 4 project that plays as this one does, or adds the folder `cinder` to one that is there.

    A file that has been edited since the last export is kept, or with `overwrite` is backed up and replaced.
    A project.godot that Cinder did not begin is never touched.
    """
    target, files = ExportFolder(folder, MANIFEST), Files()
    if (target.path / ROOT / "__init__.py").exists():
        raise file_error(target.path, f"its folder {ROOT} is a Python package. Choose another folder.")
    with Simulation(project, workers=0) as sim:
        document = project.document
        audio, controls = GodotAudio(project, files), GodotInput(document, files.note)
        characters = CharacterScenes(document, models_of(sim), files, audio.sounds, {})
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
    seeds = {path for path in contents if path.endswith(".import")}
    clashes = _merge_settings(target, settings_of(document, controls), contents, overwrite)
    report = target.write(contents, inputs=project.files(), overwrite=overwrite, seeds=seeds)
    kept = [] if overwrite else [f"{SETTINGS} ({name})" for name in clashes]
    return replace(report, kept=(*report.kept, *kept), left_out=notes)


def _merge_settings(
    target: ExportFolder, wanted: dict[str, str], contents: dict[str, bytes], overwrite: bool
) -> list[str]:
    """Adds project.godot to the contents, unless it is someone else's. Returns the settings that clash."""
    file = target.path / SETTINGS
    old = read_bytes(file, LARGEST_TEXT) if file.exists() else None
    if old is not None and not target.settings:
        return []
    text = None if old is None else old.decode(errors="surrogateescape").replace("\r\n", "\n")
    result = merged(text, wanted, target.settings, overwrite)
    contents[SETTINGS], target.settings = result.text.encode(errors="surrogateescape"), result.hashes
    target.adopt(SETTINGS)
    if overwrite and result.clashes:
        del target.hashes[SETTINGS]  # so that it counts as edited, and is backed up
    return result.clashes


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
