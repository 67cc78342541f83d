"""Builds Cinder with another compiler, installs it in that platform's Python, and runs tests there."""

import asyncio
import importlib.metadata
import shlex
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

import nanobind
import rattler

from platforms.shell import PROJECT, ROOT, mirror, run, tool

_PYTHON = "3.11"
_FETCHED = Path(sys.prefix) / "build" / "fetched"
_MODULES = ("anim", "audio", "fbx", "sim")
# The tests' shared fixtures import the physics, even where no test uses it.
_NO_PHYSICS = "import sys, unittest.mock\nsys.modules[__name__] = unittest.mock.MagicMock()\n"
_WINDOW_PACKAGES = ("imgui-bundle", "moderngl")


@dataclass
class Target:
    conda: str
    """conda-forge's name for the platform, whose Python is used."""
    wheel_tags: list[str]
    suffix: str
    """Python's SOABI there."""
    cmake: dict[str, str]
    runner: list[str] = field(default_factory=list)
    environment: dict[str, str] = field(default_factory=dict)
    runtime: list[str] = field(default_factory=list)
    """The compiler's own DLLs."""
    stock_jolt: bool = False
    """Whether Jolt is built as it comes, static and with its profiler, and not as conda-forge builds it."""


class Installation:
    """Cinder, built for a target in a folder that is kept, so that a second run builds only what changed."""

    def __init__(self, target: Target, folder: Path, jolt: Path | None, sdl: Path | None) -> None:
        self._target, self._folder = target, folder
        self._is_windows = target.conda == "win-64"
        self._prefix = folder / "python"
        inside = "Lib" if self._is_windows else f"lib/python{_PYTHON}"
        self._site = self._prefix / inside / "site-packages"
        wanted = [*PROJECT["project"]["dependencies"], *PROJECT["project"]["optional-dependencies"]["test"]]
        stamp = self._prefix / "ready"
        if not stamp.exists() or stamp.read_text() != repr(wanted):
            self._install_python(list(wanted))
            stamp.write_text(repr(wanted))
        self._build(self._stand_in_jolt(jolt), self._stand_in_sdl(sdl), is_whole=jolt is not None)

    def python(self, *arguments: object) -> str:
        """Runs the target's Python, in a folder that holds what the wheels' workflow gives the tests."""
        program = self._prefix / ("python.exe" if self._is_windows else "bin/emulated")
        runner = self._target.runner if self._is_windows else []
        environment = {**self._target.environment, "PYTHONUTF8": "1", "PYTHONPATH": ""}
        return run(*runner, program, "-P", *arguments, cwd=self._folder / "tests", env=environment)

    def _install_python(self, wanted: list[str]) -> None:
        target, platform = self._target, rattler.Platform(self._target.conda)
        has = {"__win": "10"} if self._is_windows else {"__unix": "0", "__linux": "5", "__glibc": "2.28"}
        system = [
            rattler.GenericVirtualPackage(
                rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0")
            )
            for name, version in has.items()
        ]
        solving = rattler.solve(
            ["conda-forge"], [f"python {_PYTHON}.*"], platforms=[platform, "noarch"], virtual_packages=system
        )
        asyncio.run(
            rattler.install(asyncio.run(solving), self._prefix, platform=platform, show_progress=False)
        )
        if self._is_windows:
            wanted.append("colorama")  # pip reads the conditions on a dependency as if for this machine
        elif target.runner:
            wanted = [each for each in wanted if not each.startswith(_WINDOW_PACKAGES)]
        tags = [f"--platform={tag}" for tag in target.wheel_tags]
        options = ("--only-binary=:all:", f"--python-version={_PYTHON}", "--no-compile", "--upgrade")
        run(sys.executable, "-m", "pip", "install", "--target", self._site, *options, *tags, *wanted)
        if self._is_windows:  # Wine's XInput has a thread that crashes if SDL unloads it
            (self._site / "keep_xinput.pth").write_text('import ctypes; ctypes.WinDLL("xinput1_4")\n')
        else:
            # The tests start sys.executable, which must be something that this machine can run.
            runner = f'{shlex.join(target.runner)} -0 "$0"' if target.runner else ""
            script = self._prefix / "bin/emulated"
            script.write_text(f'#!/bin/sh\nexec {runner} "${{0%/*}}/python{_PYTHON}" "$@"\n')
            script.chmod(0o755)

    def _cmake(self, source: Path, name: str, config: str, *targets: str, **defines: object) -> Path:
        build = self._folder / f"{name}-build"
        settings = {
            **self._target.cmake,
            **{f"CMAKE_{each}_FLAGS_RELEASE": "-DNDEBUG" for each in ("C", "CXX")},
            **{f"CMAKE_{each}_COMPILER_LAUNCHER": shutil.which("ccache") or "" for each in ("C", "CXX")},
            "CMAKE_BUILD_TYPE": config,
            "CMAKE_INSTALL_PREFIX": self._folder / name,
            **defines,
        }
        run("cmake", "-GNinja", "-S", source, "-B", build, *(f"-D{key}={settings[key]}" for key in settings))
        run("cmake", "--build", build, "--parallel", 1, "--target", *targets, "--", "-k", 0, "--quiet")
        return self._folder / name

    def _stand_in_jolt(self, source: Path | None) -> Path:
        is_stock = self._target.stock_jolt
        return self._cmake(
            Path(__file__).parent,
            "jolt" if source else "jolt-headers",
            "Release" if is_stock else "Distribution",
            "install",
            SOURCE=source or _FETCHED / "prefix/include",
            BUILD_SHARED_LIBS=bool(source) and not is_stock,
        )

    def _stand_in_sdl(self, source: Path | None) -> Path:
        if source and self._is_windows:
            unused = ("AUDIO", "CAMERA", "GPU", "RENDER", "TEST_LIBRARY", "VULKAN")
            return self._cmake(
                source, "sdl", "Release", "install", **{f"SDL_{each}": "OFF" for each in unused}
            )
        return _FETCHED / "prefix"  # nothing links SDL, so this machine's will do where no window opens

    def _build(self, jolt: Path, sdl: Path, *, is_whole: bool) -> None:
        for each in ("miniaudio", "ufbx", "licenses", "miniaudio.stamp", "ufbx.stamp"):
            if not (self._folder / "fetched" / each).exists():
                mirror(_FETCHED / each, self._folder / "fetched" / each)
        if self._is_windows:
            python = {
                "Python_INCLUDE_DIR": self._prefix / "include",
                "Python_LIBRARY": next(self._prefix.glob("libs/python3??.lib")),
            }
        else:
            python = {"Python_INCLUDE_DIR": self._prefix / f"include/python{_PYTHON}"}
        shutil.rmtree(self._folder / "cinder", ignore_errors=True)
        built = self._cmake(
            ROOT / "native",
            "cinder",
            "Release",
            *(["install"] if is_whole else [*_MODULES, "physics_core"]),
            CINDER_WERROR="ON",
            CINDER_JOLT=jolt,
            CINDER_SDL=sdl,
            FETCHED=self._folder / "fetched",
            CMAKE_PROJECT_INCLUDE=Path(__file__).with_name("optimised_kernels.cmake"),
            nanobind_DIR=nanobind.cmake_dir(),
            Python_EXECUTABLE=sys.executable,
            SKBUILD_SOABI=self._target.suffix,
            NB_SUFFIX=f".{self._target.suffix}.{'pyd' if self._is_windows else 'so'}",
            **python,
        )
        self._install(built, is_whole)

    def _install(self, built: Path, is_whole: bool) -> None:
        for name, source in PROJECT["tool"]["scikit-build"]["wheel"]["packages"].items():
            mirror(ROOT / source, self._site / name)
        native = self._site / "cinder/_native"
        if is_whole:
            shutil.copytree(built, self._site, dirs_exist_ok=True)
        else:
            mirror(ROOT / "assets", self._site / "cinder/assets")
            (native / "lib").mkdir()
            (native / "physics.py").write_text(_NO_PHYSICS)
            for name in _MODULES:
                shutil.copy(
                    next((self._folder / "cinder-build").glob(f"{name}.{self._target.suffix}.*")), native
                )
        for name in self._target.runtime:
            found = run(self._target.cmake["CMAKE_CXX_COMPILER"], f"-print-file-name={name}").strip()
            shutil.copy(found, native / "lib")
        distribution = importlib.metadata.distribution(PROJECT["project"]["name"])
        (described := self._site / f"cinder_sandbox-{distribution.version}.dist-info").mkdir(exist_ok=True)
        (described / "METADATA").write_text(distribution.read_text("METADATA") or "", encoding="utf-8")
        for each in PROJECT["tool"]["cibuildwheel"]["test-sources"]:
            mirror(ROOT / each, self._folder / "tests" / each)


def manylinux(processor: str) -> list[str]:
    return [f"manylinux2014_{processor}", *(f"manylinux_2_{minor}_{processor}" for minor in range(17, 29))]


def clang() -> Target:
    """The compiler and the C++ library of macOS, on this machine's system."""
    compilers = {
        "CMAKE_C_COMPILER": tool("clang", "clang-16"),
        "CMAKE_CXX_COMPILER": tool("clang++", "clang-16, libc++-16-dev and libc++abi-16-dev"),
    }
    cmake = {**compilers, "CMAKE_CXX_FLAGS": "-stdlib=libc++"}
    return Target("linux-64", manylinux("x86_64"), "cpython-311-x86_64-linux-gnu", cmake, stock_jolt=True)


def arm() -> Target:
    cmake = {
        "CMAKE_SYSTEM_NAME": "Linux",
        "CMAKE_SYSTEM_PROCESSOR": "aarch64",
        "CMAKE_C_COMPILER": tool("aarch64-linux-gnu-gcc", "g++-aarch64-linux-gnu"),
        "CMAKE_CXX_COMPILER": tool("aarch64-linux-gnu-g++", "g++-aarch64-linux-gnu"),
        "CMAKE_CXX_FLAGS": "-Wno-psabi",
    }
    # The default processor has pointer authentication, which is very slow to emulate.
    qemu = [tool("qemu-aarch64", "qemu-user"), "-cpu", "neoverse-n1", "-L", "/usr/aarch64-linux-gnu"]
    return Target("linux-aarch64", manylinux("aarch64"), "cpython-311-aarch64-linux-gnu", cmake, qemu)


def windows(folder: Path) -> Target:
    package = "g++-mingw-w64-x86-64-posix"
    cmake = {
        "CMAKE_SYSTEM_NAME": "Windows",
        "CMAKE_SYSTEM_PROCESSOR": "AMD64",
        "CMAKE_C_COMPILER": tool("x86_64-w64-mingw32-gcc-posix", package),
        "CMAKE_CXX_COMPILER": tool("x86_64-w64-mingw32-g++-posix", package),
        "CMAKE_RC_COMPILER": tool("x86_64-w64-mingw32-windres", package),
        # Python's header knows only MSVC for 64-bit, and GCC does not align Windows' stack for AVX.
        "CMAKE_CXX_FLAGS": "-DMS_WIN64 -Wa,-mbig-obj,-muse-unaligned-vector-move",
    }
    environment = {
        "WINEPREFIX": str(folder / "wine"),
        "WINEDEBUG": "-all",
        # Wine's own C library lacks functions that numpy calls. The rest would offer to download things.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    }
    runtime = ["libstdc++-6.dll", "libgcc_s_seh-1.dll", "libwinpthread-1.dll"]
    return Target(
        "win-64",
        ["win_amd64"],
        "cp311-win_amd64",
        cmake,
        [tool("wine", "wine and wine64")],
        environment,
        runtime,
    )
