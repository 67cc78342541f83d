"""python -m assets.generators.mannequin [OUT]"""

import argparse
from pathlib import Path

from . import actions
from .figure import build_figure
from .gaits import GAITS
from .glb import write_glb
from .pose import Clip, bake

_DEFAULT_OUT = Path(__file__).resolve().parents[2] / "models" / "mannequin.glb"


def build_clips() -> list[Clip]:
    return [
        bake("Idle", actions.idle, 3.2, keys_per_second=15),
        *(bake(gait.name, gait.pose, gait.duration, ground_speed=gait.speed) for gait in GAITS),
        bake("CrouchIdle", actions.crouch_idle, 2.8, keys_per_second=15),
        bake("Jump", actions.jump, 0.4),
        bake("Fall", actions.fall, 0.8, keys_per_second=30),
        bake("Land", actions.land, 0.35),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description="Write the default character as binary glTF.")
    parser.add_argument("out", nargs="?", type=Path, default=_DEFAULT_OUT)
    write_glb(parser.parse_args().out, build_figure(), build_clips())


if __name__ == "__main__":
    main()
