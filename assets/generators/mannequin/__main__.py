"""python -m assets.generators.mannequin [FOLDER]"""

import argparse
from pathlib import Path

from . import actions, air_moves, attacks, get_up, ground_moves, strafing
from .dodge import dodge
from .figure import Figure, build_figure
from .gaits import GAITS
from .glb import write_clips, write_glb
from .low_poly import build_low_poly_figure
from .mantle import mantle
from .pose import Clip, bake

_MODELS = Path(__file__).resolve().parents[2] / "models"
_CROWD_CLIPS = ("Idle", "Walk", "Run")


def build_clips(figure: Figure) -> list[Clip]:
    return [
        bake("Idle", actions.idle, 3.2, keys_per_second=15),
        *(bake(gait.name, gait.pose, gait.duration, ground_speed=gait.speed) for gait in GAITS),
        bake("CrouchIdle", actions.crouch_idle, 2.8, keys_per_second=15),
        bake("Jump", actions.jump, 0.4),
        bake("Fall", actions.fall, 0.8, keys_per_second=30),
        bake("Land", actions.land, 0.35),
        *(bake(way.name, way.pose, way.duration, ground_speed=strafing.SPEED) for way in strafing.STRAFES),
        bake("Wave", actions.wave_hello, 1.8, keys_per_second=30),
        dodge(figure),
    ]


def build_move_clips() -> list[Clip]:
    return [
        air_moves.double_jump(),
        bake("Dash", ground_moves.dash, 0.25),
        bake("WallSlide", air_moves.wall_slide, 0.6, keys_per_second=30),
        bake("WallJump", air_moves.wall_jump, 0.4),
        bake("Mantle", mantle, 1.0),
        bake("Attack1", attacks.jab, 0.45),
        bake("Attack2", attacks.hook, 0.45),
        bake("Attack3", attacks.cross, 0.65),
        bake("Slide", ground_moves.slide, 0.7),
        bake("Glide", air_moves.glide, 1.6, keys_per_second=15),
        bake("GroundPound", air_moves.ground_pound, 1.0, keys_per_second=40),
        bake("GroundPoundLand", ground_moves.ground_pound_land, 0.35),
        bake("Stagger", ground_moves.stagger, 0.4),
    ]


def build_get_up_clips() -> list[Clip]:
    return [
        bake("GetUpFaceUp", get_up.face_up, get_up.SECONDS, keys_per_second=30),
        bake("GetUpFaceDown", get_up.face_down, get_up.SECONDS, keys_per_second=30),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Write the default character, its crowd version and its other clips as binary glTF."
    )
    parser.add_argument("folder", nargs="?", type=Path, default=_MODELS)
    folder, figure = parser.parse_args().folder, build_figure()
    clips = build_clips(figure)
    write_glb(folder / "mannequin.glb", figure, clips)
    few = [clip for clip in clips if clip.name in _CROWD_CLIPS]
    write_glb(folder / "mannequin_low.glb", build_low_poly_figure(), few)
    write_clips(folder / "mannequin_moves.glb", build_move_clips())
    write_clips(folder / "mannequin_get_up.glb", build_get_up_clips())


if __name__ == "__main__":
    main()
