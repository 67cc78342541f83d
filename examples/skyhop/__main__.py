"""Skyhop: collect the gems across moving platforms. Run it with `python examples/skyhop`."""

import argparse
import sys

import platformdirs

from cinder import CinderError
from cinder.platform import Window
from cinder.takes import load_take
from game import PROJECT, play

parser = argparse.ArgumentParser(prog="skyhop", description=__doc__)
parser.add_argument("--watch", action="store_true", help="watch a recorded take win it")
watch = parser.parse_args().watch
try:
    take = load_take(PROJECT / "takes" / "win.take") if watch else None
    with Window("Skyhop", (1280, 720)) as window:
        state = play(window, platformdirs.user_config_path("skyhop"), take)
except CinderError as error:
    sys.exit(f"error: {error}")
print(f"{len(state.taken)} of {state.gems} gems in {state.seconds:.1f} s")
