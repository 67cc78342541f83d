"""Makes the README's moving picture: python scripts/capture.py [WEBP]

It loops the playground's take in the real sandbox, offscreen, and raises the jump.
"""

import contextlib
import sys
import time
from pathlib import Path

from PIL import Image

from cinder import load_project
from cinder.platform import Window
from cinder.sim import TICK
from cinder_app.window.sandbox import Sandbox
from cinder_panels.whatif import WhatIfPanel

_SIZE, _SAVED_SIZE = (1440, 810), (1120, 630)
_TICKS_A_FRAME, _FIRST_TICK, _LAST_TICK = 3, 55, 185


def capture(sandbox: Sandbox) -> list[Image.Image]:
    editor, panel = sandbox.editor, sandbox.host.panel(WhatIfPanel)
    sandbox.frame(TICK)
    next(each for each in panel.commands() if each.shortcut == "Ctrl+L").action()
    sandbox.frame(TICK)
    editor.doc.edit(("player", "character", "jump_height"), 2.0, "Jump height")
    sandbox.frame(0)
    while panel.comparison and panel.comparison.busy:
        time.sleep(0.1)
        sandbox.frame(0)
    frames, last = [], 0
    while last <= editor.sim.ticks < _LAST_TICK:
        last = editor.sim.ticks
        sandbox.frame(_TICKS_A_FRAME * TICK)
        if last >= _FIRST_TICK:
            frames.append(Image.fromarray(sandbox.screenshot()).resize(_SAVED_SIZE, Image.Resampling.LANCZOS))
    return frames


if __name__ == "__main__":
    file = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "docs" / "capture.webp"
    with (
        Window("Cinder", _SIZE, offscreen=True) as window,
        contextlib.closing(Sandbox(load_project(), window)) as opened,
    ):
        first, *rest = capture(opened)
    milliseconds = round(1000 * _TICKS_A_FRAME * TICK)
    first.save(file, save_all=True, append_images=rest, duration=milliseconds, loop=0, quality=70, method=6)
