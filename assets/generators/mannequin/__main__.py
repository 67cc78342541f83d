"""python -m assets.generators.mannequin [FOLDER]"""

import argparse
from pathlib import Path

from . import actions, strafing
from .dodge import dodge
from .figure import Figure, build_figure
from .gaits import GAITS
from .glb import write_glb
from .low_poly import build_low_poly_figure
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


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Write the default character and its crowd version as binary glTF."
    )
    parser.add_argument("folder", nargs="?", type=Path, default=_MODELS)
    folder, figure = parser.parse_args().folder, build_figure()
    clips = build_clips(figure)
    write_glb(folder / "mannequin.glb", figure, clips)
    few = [clip for clip in clips if clip.name in _CROWD_CLIPS]
    write_glb(folder / "mannequin_low.glb", build_low_poly_figure(), few)


if __name__ == "__main__":
    main()
