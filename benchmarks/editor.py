"""The editor: how soon it shows its first frame, and what each frame costs outside the GL driver."""

import contextlib
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.harness import CannotRunError, Result, benchmark

_SIZE = (1600, 900)
_FIRST_FRAME = """
import sys
from cinder.platform import Window
from cinder_app.cli import main

present = Window.present

def present_and_say_so(window):
    present(window)
    print("shown", flush=True)

Window.present = present_and_say_so
sys.exit(main(["run", "--offscreen", "--frames", "3"]))
"""


@benchmark(at_most=2, absolute=True)
def editor_first_frame_s() -> Result:
    """From starting Python to the playground on screen. ImGui spends one frame on laying out, so two."""

    def seconds() -> float:
        began = time.perf_counter()
        with subprocess.Popen([sys.executable, "-P", "-c", _FIRST_FRAME], stdout=subprocess.PIPE) as process:
            assert process.stdout
            if [process.stdout.readline().strip() for _ in range(2)] != [b"shown"] * 2:
                raise CannotRunError("the sandbox did not open")
            taken = time.perf_counter() - began
            process.communicate()
        return taken

    runs = [seconds() for _ in range(5)]
    return Result(min(runs), {"slowest_s": max(runs)})


@contextlib.contextmanager
def _driver_seconds() -> Iterator[list[float]]:
    """This thread's time in the calls that draw or upload. The driver's time in any other counts as ours."""
    import moderngl
    from imgui_bundle import imgui

    spent = [0.0]

    def counted(call: Callable[..., Any]) -> Callable[..., Any]:
        def count(*args: Any, **kwargs: Any) -> Any:
            began = time.thread_time()
            result = call(*args, **kwargs)
            spent[0] += time.thread_time() - began
            return result

        return count

    calls = {
        moderngl.VertexArray: ("render",),
        moderngl.Context: ("copy_framebuffer",),
        moderngl.Framebuffer: ("use", "clear"),
        moderngl.Buffer: ("write", "orphan"),
        moderngl.Texture: ("write",),
        imgui.backends: ("opengl3_render_draw_data",),
    }
    with contextlib.ExitStack() as patches:
        for owner, names in calls.items():
            for name in names:
                patches.enter_context(mock.patch.object(owner, name, counted(getattr(owner, name))))
        yield spent


@benchmark(at_most=5, absolute=True)
def editor_frame_ms() -> Result:
    """The median of each frame's best in five runs, with Mesa told to draw nothing.

    Drawing in software empties the processor's caches in every frame, which slows our own code as no GPU
    would. The figure beside such drawing is given too. Any other driver passes over the setting.
    """

    def frames(noop: bool) -> list[float]:
        program = "from benchmarks.editor import _frame_times; print(*_frame_times())"
        variables = os.environ | {"GALLIUM_NOOP": str(int(noop))}
        root = Path(__file__).parents[1]
        done = subprocess.run(
            [sys.executable, "-c", program], cwd=root, env=variables, stdout=subprocess.PIPE
        )
        if done.returncode:
            raise CannotRunError("the sandbox did not open")
        return list(map(float, done.stdout.split()))

    runs = [frames(noop=True) for _ in range(5)]
    alone = [min(each) for each in zip(*runs, strict=True)]
    details = {
        "worst_ms": max(alone),
        "best_run_ms": min(map(statistics.median, runs)),
        "beside_drawing_ms": statistics.median(frames(noop=False)),
    }
    return Result(statistics.median(alone), details)


def _frame_times() -> list[float]:
    """Milliseconds, of the scripted run through the playground: a tick a frame, with the default panels."""
    from cinder import load_project
    from cinder.platform import Window
    from cinder.sim import TICK
    from cinder_app.window import demo
    from cinder_app.window.pacing import GarbageCollector
    from cinder_app.window.sandbox import Sandbox
    from cinder_panels.state.transport import Actions

    def script(tick: int) -> Actions:
        return demo.actions_at(tick % demo.FRAMES)

    frames = []
    with (
        Window("Cinder", _SIZE, offscreen=True) as window,
        contextlib.closing(Sandbox(load_project(), window)) as sandbox,
        contextlib.closing(GarbageCollector()) as collector,
        _driver_seconds() as driver,
    ):
        for _ in range(45):  # until the Timeline is full, which is when it costs most
            sandbox.frame(15 * TICK, script)
        for _ in range(200):
            began = time.thread_time() - driver[0]
            sandbox.frame(TICK, script)
            collector.update(TICK, unseen=False)
            frames.append((time.thread_time() - driver[0] - began) * 1000)
            window.present()
    return frames
