"""Draws how characters move, to be judged by eye: python scripts/contact_sheet.py FOLDER [MODEL ...]

Each model is fitted and gets one picture, with a row of moments for each of `SHOTS`. With no model, it is the
mannequin. The camera is at the player's side, and each moment is labelled with its tick.
"""

import argparse
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from PIL import Image, ImageDraw

from cinder import Simulation, load_project
from cinder.fit import fit_character, suggest_springs
from cinder.physics import BodySettings, Box, Compound, Motion, Part
from cinder.platform import Window
from cinder.project import Entity, Project, set_value
from cinder.render import Renderer
from cinder.sim import Camera, Edit, Shove, build_render_scene

_MOMENTS, _CELL_HEIGHT = 10, 200
_STATIC = BodySettings(motion=Motion.STATIC)
_FLOOR = Entity(id="floor", position=(0, -0.5, 0), shape=Box((60, 0.5, 60)), body=_STATIC)
_STAIRS = Entity(
    id="stairs",
    shape=Compound(tuple(Part(Box((3, 0.5, 0.175)), (0, 0.2 * n - 0.5, -0.35 * n)) for n in range(-60, 61))),
    body=_STATIC,
    color="#d98c59",
)
Actions = Mapping[str, float]
_AHEAD, _BACK = {"move_y": 1.0}, {"move_y": -1.0}
# Holding the button keeps it down, and the next press gets it up.
_LYING: list[tuple[int, Actions]] = [(30, {}), (200, {"limp": 1}), (1, {}), (1, {"limp": 1})]


class Shot(Struct, frozen=True):
    """A row of a sheet."""

    before: Sequence[tuple[int, Actions]]
    """What leads up to it: so many ticks of each set of actions."""
    during: Actions
    every: int
    """The ticks from one moment to the next."""
    ground: Entity = _FLOOR
    shove: tuple[int, Shove] | None = None
    """A shove, and how many of the sets in `before` come before it."""
    springs: bool = False
    """Whether it is given the springs that its bones' names suggest."""


SHOTS = {
    "start": Shot([(30, {})], _AHEAD, 3),
    "reversal": Shot([(70, _AHEAD)], _BACK, 4),
    "stop": Shot([(70, _AHEAD)], {}, 4),
    "turn": Shot([(30, {})], {"strafe": 1, "heading": 0.9 * math.pi}, 4),
    "stairs up": Shot([(70, {**_AHEAD, "walk": 1})], {**_AHEAD, "walk": 1}, 4, _STAIRS),
    "stairs down": Shot([(70, _BACK)], _BACK, 3, _STAIRS),
    "landing": Shot([(30, {}), (42, {"jump": 1})], {}, 3),
    "stagger": Shot([(30, {})], {}, 5, shove=(1, Shove((0, 0, 3)))),
    "get-up, pushed back": Shot(_LYING, {}, 12, shove=(1, Shove((0, 0, 6.5)))),
    "get-up, pushed on": Shot(_LYING, {}, 12, shove=(1, Shove((0, 0, -6)))),
    "springs": Shot([(70, _AHEAD)], {}, 4, springs=True),
}


def moments(project: Project, shot: Shot, renderer: Renderer) -> Iterator[Image.Image]:
    player = replace(project.document.player, position=(0, 0.05, 0), heading_degrees=0)
    document = replace(project.document, player=player, entities=(shot.ground,))
    with Simulation(replace(project, document=document), workers=0) as sim:
        sim.step()
        joints = sim.player_pose()[1].bones[:, :, 3] * player.scale
        height = player.character.height
        size = max(height, 1.15 * float(np.ptp(joints[:, ::2], axis=0).max()))
        if shot.springs:
            springs = suggest_springs(build_render_scene(sim).models[0].model, player)
            sim.submit(Edit(set_value(document, "player.springs", springs)))
        for done, (ticks, actions) in enumerate(shot.before, 1):
            for _ in range(ticks):
                sim.step(actions)
            if shot.shove and shot.shove[0] == done:
                sim.submit(shot.shove[1])
        for moment in range(_MOMENTS):
            scene = build_render_scene(sim)
            eye = np.add(scene.player_position, (4 * size, 0.45 * height + 0.6 * size, 0))
            camera = Camera(position=tuple(eye), heading=math.pi / 2, pitch=0.15, field_of_view_degrees=18)
            renderer.render(scene, camera, (_CELL_HEIGHT, _CELL_HEIGHT))
            picture = Image.fromarray(renderer.read_picture())
            ImageDraw.Draw(picture).text((4, 2), str(moment * shot.every), fill="black")
            yield picture
            for _ in range(shot.every):
                sim.step(shot.during)


def sheet(project: Project, shots: Sequence[str], renderer: Renderer) -> Image.Image:
    whole = Image.new("RGB", (_MOMENTS * _CELL_HEIGHT, len(shots) * _CELL_HEIGHT))
    for row, name in enumerate(shots):
        for column, picture in enumerate(moments(project, SHOTS[name], renderer)):
            whole.paste(picture, (column * _CELL_HEIGHT, row * _CELL_HEIGHT))
        ImageDraw.Draw(whole).text((16, row * _CELL_HEIGHT + 2), name, fill="black")
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the pictures go")
    parser.add_argument("models", type=Path, nargs="*")
    parser.add_argument("--shots", nargs="+", choices=SHOTS, default=list(SHOTS))
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with Window("Cinder", (64, 64), offscreen=True) as window, Renderer(window.gl_function) as renderer:
        for model in options.models or [None]:
            project = fit_character(load_project(), model) if model else load_project()
            file = options.folder / f"{model.stem if model else 'mannequin'}.png"
            sheet(project, options.shots, renderer).save(file)
            print(file)


if __name__ == "__main__":
    main()
