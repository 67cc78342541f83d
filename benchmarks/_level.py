"""A level of many triangles, and the things that are done to one in the editor."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import cinder
from cinder.physics import BodySettings, Motion
from cinder.project import Entity, PlacedModel, Project, set_value
from cinder.sim import Edit, build_render_scene
from cinder.takes import Timeline


def level_project(folder: Path, triangles: int) -> Project:
    """Rolling hills as a placed model, with the playground's player."""
    side = max(round((triangles / 2) ** 0.5), 1) + 1
    x, z = np.meshgrid(np.linspace(-100, 100, side), np.linspace(-100, 100, side))
    points = np.stack([x, 0.3 * np.sin(x / 3) * np.sin(z / 4), z], axis=-1).astype("<f4")
    grid = np.arange(side * side, dtype="<u4").reshape(side, side)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    corners = np.stack([a, b, c, a, c, d], axis=-1)
    (folder / "level.bin").write_bytes(points.tobytes() + corners.tobytes())
    gltf = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "level.bin", "byteLength": points.nbytes + corners.nbytes}],
        "bufferViews": [
            {"buffer": 0, "byteLength": points.nbytes},
            {"buffer": 0, "byteOffset": points.nbytes, "byteLength": corners.nbytes},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": grid.size, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5125, "count": corners.size, "type": "SCALAR"},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "nodes": [{"mesh": 0}],
    }
    (folder / "level.gltf").write_text(json.dumps(gltf))
    model = PlacedModel(path=(folder / "level.gltf").as_posix(), collider="mesh")
    level = Entity(id="level", position=(0, -0.3, 0), model=model, body=BodySettings(motion=Motion.STATIC))
    project = cinder.load_project()
    return replace(project, document=set_value(project.document, "entities", (level,)))


def level_actions(sim: cinder.Simulation) -> dict[str, Callable[[], None]]:
    """Each does one thing, runs a tick, and gathers what there is to draw. They must run in this order."""
    timeline = Timeline(sim)

    def then_a_frame(action: Callable[[], object]) -> Callable[[], None]:
        def run() -> None:
            action()
            timeline.step({"move_y": 1})
            build_render_scene(sim)

        return run

    def edit(path: str, value: object) -> Callable[[], None]:
        return lambda: sim.submit(Edit(set_value(sim.project.document, f"entities.level.{path}", value)))

    actions = {
        "friction": edit("body.friction", 0.9),
        "move": edit("position", (0, -0.4, 0)),
        "rewind": lambda: timeline.seek(0),
        "record": timeline.record,
    }
    return {name: then_a_frame(action) for name, action in actions.items()}
