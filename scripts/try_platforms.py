"""Gets as near to Windows, macOS and Arm as Debian on x86-64 can. docs/platforms.md says what to install.

nice .venv/bin/python scripts/try_platforms.py [--jolt SOURCE] [--sdl SOURCE] [TRIAL...]

Without Jolt's source, the physics is compiled but not linked, and only the tests that need none are run.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from platforms import cross
from platforms.shell import PROJECT, ROOT, TrialError, run, tool

MANYLINUX = (2, 35)
"""The level that a wheel built on Debian 12 must meet. The workflow's image gives 2_28."""
# Few, since the builds are unoptimised and emulated.
_WITHOUT_JOLT = ["tests/anim/test_kernels.py", "tests/anim/test_states.py", "tests/audio/test_layouts.py"]
_WITH_JOLT = [
    "tests/physics/test_joints.py",
    "tests/test_package.py::test_a_world_and_a_simulation_are_used_as_promised",
]
_WINDOWS = ["tests/test_launcher.py", "tests/platform/test_windows_files.py", "tests/input/test_state.py"]
_WINDOWS_WITH_JOLT = ["tests/app/test_outputs.py"]
_WINDOWS_WITH_SDL = ["tests/platform/test_desktop.py", "tests/app/test_doctor.py"]
# Where pip has to compile a dependency, as docs/platforms.md says.
_WHEELS = {
    "Windows": (["win_amd64"], []),
    "Apple Silicon": (["macosx_14_0_arm64"], []),
    "Intel Mac": (["macosx_14_0_x86_64"], ["imgui-bundle"]),
    "Linux on x86-64": (cross.manylinux("x86_64"), []),
    "Linux on Arm": (cross.manylinux("aarch64"), ["moderngl"]),
}


def _tested(target: cross.Target, folder: Path, options: argparse.Namespace, more: list[str]) -> str:
    cinder = cross.Installation(target, folder, options.jolt, options.sdl)
    tests = options.tests or [*_WITHOUT_JOLT, *(_WITH_JOLT if options.jolt else ()), *more]
    return cinder.python("-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", *tests).splitlines()[
        -1
    ]


def clang(folder: Path, options: argparse.Namespace) -> str:
    """Builds with clang and libc++, against a Jolt with its profiler and debug renderer, and tests that."""
    # glibc ends a daemon thread with GCC's unwinder, which LLVM's cannot follow. macOS does not unwind it.
    return _tested(cross.clang(), folder, options, ["-k", "not daemon"])


def arm(folder: Path, options: argparse.Namespace) -> str:
    """Builds for Arm Linux, and tests that under qemu: the NEON kernel against the portable one, for one."""
    return _tested(cross.arm(), folder, options, [])


def windows(folder: Path, options: argparse.Namespace) -> str:
    """Builds with mingw-w64, and tests that on Windows Python under Wine."""
    more = [*_WINDOWS, *(_WINDOWS_WITH_JOLT if options.jolt else ())]
    if options.jolt and options.sdl:
        if "DISPLAY" not in os.environ:
            raise TrialError("Wine needs a display for OpenGL. Run this under xvfb-run.")
        more += _WINDOWS_WITH_SDL
    return _tested(cross.windows(folder), folder, options, more)


def types(folder: Path, _: argparse.Namespace) -> str:
    """Checks the Python against the standard library of Windows and of macOS."""
    for platform in ("win32", "darwin"):
        options = ("--platform", platform, "--cache-dir", folder / platform)
        run(sys.executable, "-m", "mypy", *options, "launch.py", "native", "cinder", "app", "panels")
    return "nothing is used that either lacks"


def dependencies(folder: Path, _: argparse.Namespace) -> str:
    """Checks that the packages that Cinder needs have wheels on each platform, but for the known gaps."""
    pip = (sys.executable, "-m", "pip", "install", "--dry-run", "--only-binary=:all:", "--target", folder)
    for tags, gaps in _WHEELS.values():
        wanted = [each for each in PROJECT["project"]["dependencies"] if not each.startswith(tuple(gaps))]
        run(*pip, *(f"--platform={tag}" for tag in tags), *wanted)
    return "all but " + " and ".join(f"{gap} ({name})" for name, (_, gaps) in _WHEELS.items() for gap in gaps)


def wheel(folder: Path, _: argparse.Namespace) -> str:
    """Builds this machine's wheel, and asks auditwheel which Linux systems can run it."""
    auditwheel, build = tool("auditwheel", "it with pip"), Path(sys.prefix, "build")
    with tempfile.TemporaryDirectory(dir=folder) as out:
        options = ("--no-deps", "--no-build-isolation", f"--config-settings=build-dir={build}")
        run(sys.executable, "-m", "pip", "wheel", *options, "--wheel-dir", out, ROOT)
        said = " ".join(run(auditwheel, "show", *Path(out).iterdir()).split())
    found = re.search(r'consistent with the following platform tag: "(manylinux_(\d+)_(\d+)\w*)"', said)
    if not found or (int(found[2]), int(found[3])) > MANYLINUX:
        raise TrialError(said)
    return found[1]


def workflow(folder: Path, _: argparse.Namespace) -> str:
    """Checks the GitHub workflow with actionlint, and its settings with cibuildwheel."""
    run(tool("actionlint", "it from conda-forge"))
    listing = (tool("cibuildwheel", "it with pip"), "--print-build-identifiers", "--archs", "auto64")
    return " ".join(run(*listing, "--platform", each).split()[0] for each in ("linux", "macos", "windows"))


TRIALS: dict[str, Callable[[Path, argparse.Namespace], str]] = {
    each.__name__: each for each in (workflow, dependencies, types, wheel, clang, arm, windows)
}


def main() -> int:
    listing = "\n".join(f"  {name:<14}{trial.__doc__}" for name, trial in TRIALS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=f"trials:\n{listing}", formatter_class=argparse.RawTextHelpFormatter
    )

    def folder(text: str) -> Path:
        return Path(text).resolve()

    parser.add_argument("trials", nargs="*", metavar="TRIAL", help="default: all")
    parser.add_argument(
        "--jolt", type=folder, metavar="SOURCE", help="the folder that holds Jolt's `Jolt` folder"
    )
    parser.add_argument(
        "--sdl", type=folder, metavar="SOURCE", help="SDL3's source, to open windows under Wine"
    )
    parser.add_argument(
        "--test", dest="tests", action="append", metavar="PATH", help="instead of the usual tests"
    )
    parser.add_argument(
        "--work", type=folder, default=Path(sys.prefix, "platforms"), help="where builds are kept"
    )
    options = parser.parse_args()
    if unknown := set(options.trials) - TRIALS.keys():
        parser.error(f"there is no trial {min(unknown)!r}; give some of {', '.join(TRIALS)}")
    os.environ["PATH"] = (
        f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # for CMake and Ninja
    )
    failed = False
    for name in options.trials or TRIALS:
        (work := options.work / name).mkdir(parents=True, exist_ok=True)
        began = time.monotonic()
        try:
            result = f"fine: {TRIALS[name](work, options)}"
        except TrialError as error:
            result, failed = f"FAILED: {error}", True
        print(f"{name}, in {time.monotonic() - began:.0f} s, {result}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
