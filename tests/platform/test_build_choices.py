"""What the build would choose on each platform, asked of the real CMake files."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NATIVE = Path(__file__).parents[2] / "native"
CMAKE = shutil.which("cmake")
pytestmark = pytest.mark.skipif(not CMAKE, reason="CMake is not installed")


def cmake(*words):
    return subprocess.run([CMAKE, *map(str, words)], capture_output=True, text=True)


def choose(folder, system, processor, **more):
    names = "CONDA_PLATFORM SDL_PACKAGES SDL_NAME MODULE_RPATH"
    names += " KERNEL_DEFINITION VECTOR_OPTIONS EXACT_FLOATS NO_RTTI"
    lines = ["cmake_minimum_required(VERSION 3.25)", f'include("{NATIVE.as_posix()}/platform.cmake")']
    lines += [f'message(STATUS "${{{name}}}|")' for name in names.split()]
    (folder / "ask.cmake").write_text("\n".join(lines))
    given = {
        "CMAKE_SYSTEM_NAME": system,
        "CMAKE_SYSTEM_PROCESSOR": processor,
        "CMAKE_SIZEOF_VOID_P": 8,
        **more,
    }
    done = cmake(*(f"-D{name}={value}" for name, value in given.items()), "-P", folder / "ask.cmake")
    return " ".join(done.stderr.split()) or [line[3:-1] for line in done.stdout.splitlines()]


LINUX, MAC = (
    ["sdl3;libiconv", "libSDL3.so", "$ORIGIN/lib"],
    ["sdl3;libiconv", "libSDL3.dylib", "@loader_path/lib"],
)
AVX2, NEON = ["CINDER_HAS_AVX2_KERNEL", "-mavx2"], ["CINDER_HAS_NEON_KERNEL", ""]
GNU = ["-ffp-contract=off", "-fno-rtti"]
WINDOWS = ["win-64", "sdl3", "SDL3.dll", "", "CINDER_HAS_AVX2_KERNEL", "/arch:AVX2", "/fp:precise", "/GR-"]
MSVC = {"MSVC": 1, "CMAKE_CXX_COMPILER_ARCHITECTURE_ID": "x64"}


@pytest.mark.parametrize(
    ("system", "processor", "more", "chosen"),
    [
        ("Linux", "x86_64", {}, ["linux-64", *LINUX, *AVX2, *GNU]),
        ("Linux", "aarch64", {}, ["linux-aarch64", *LINUX, *NEON, *GNU]),
        ("Darwin", "x86_64", {}, ["osx-64", *MAC, *AVX2, *GNU]),
        ("Darwin", "arm64", {}, ["osx-arm64", *MAC, *NEON, *GNU]),
        ("Windows", "AMD64", MSVC, WINDOWS),
        # Built for another processor than the machine's.
        ("Darwin", "arm64", {"CMAKE_OSX_ARCHITECTURES": "x86_64"}, ["osx-64", *MAC, *AVX2, *GNU]),
        ("Darwin", "x86_64", {"CMAKE_OSX_ARCHITECTURES": "arm64"}, ["osx-arm64", *MAC, *NEON, *GNU]),
        ("Windows", "ARM64", MSVC, WINDOWS),
        # These must bring their own Jolt.
        ("Linux", "riscv64", {}, ["", *LINUX, "", "", *GNU]),
        ("FreeBSD", "amd64", {}, ["", *LINUX, *AVX2, *GNU]),
    ],
)
def test_each_platform_gets_its_packages_and_flags(tmp_path, system, processor, more, chosen):
    assert choose(tmp_path, system, processor, **more) == chosen


def test_what_cannot_be_built_is_refused_with_the_cure(tmp_path):
    assert "needs a 64-bit Python" in choose(tmp_path, "Windows", "AMD64", CMAKE_SIZEOF_VOID_P=4)
    assert "Set ARCHFLAGS" in choose(tmp_path, "Darwin", "arm64", CMAKE_OSX_ARCHITECTURES="arm64;x86_64")


def test_only_linux_on_x86_64_pins_its_builds_and_every_platform_pins_versions():
    pytest.importorskip("rattler")
    spec = importlib.util.spec_from_file_location("fetching", NATIVE / "fetch_dependencies.py")
    spec.loader.exec_module(fetching := importlib.util.module_from_spec(spec))
    names = ["jolt-physics", "sdl3", "libiconv"]
    assert not any("*" in each for each in fetching.conda_specs("linux-64", names))
    for platform in ("linux-aarch64", "osx-64", "osx-arm64", "win-64"):
        specs = fetching.conda_specs(platform, names)
        assert specs == ["jolt-physics ==5.5.0 *", "sdl3 ==3.4.16 *", "libiconv ==1.18 *"]


def configure(folder, *lines, config="Release"):
    head = ["cmake_minimum_required(VERSION 3.25)", "project(trial NONE)"]
    (folder / "CMakeLists.txt").write_text("\n".join([*head, *lines]))
    return cmake("-S", folder, "-B", folder / "build", f"-DCMAKE_BUILD_TYPE={config}")


ALWAYS = {"JPH_SHARED_LIBRARY"}
TOOLS = {"JPH_FLOATING_POINT_EXCEPTIONS_ENABLED", "JPH_PROFILE_ENABLED", "JPH_DEBUG_RENDERER"}


@pytest.mark.parametrize(
    ("built", "ours", "expected"),
    [
        ("DISTRIBUTION", "Release", {"NDEBUG"}),
        ("DISTRIBUTION", "Debug", {"NDEBUG"}),
        ("RELEASE", "Release", {"NDEBUG", *TOOLS}),
        ("DEBUG", "Release", {"JPH_DEBUG=", *TOOLS}),
        ("RELEASEASAN", "Release", {"NDEBUG", "JPH_PROFILE_ENABLED", "JPH_DEBUG_RENDERER", "A", "B"}),
        ("DEBUG;DISTRIBUTION;RELEASE", "Release", {"NDEBUG"}),
    ],
)
def test_jolts_defines_are_those_that_it_was_built_with(tmp_path, built, ours, expected):
    """The target has the conditions that Jolt exports when MSVC builds it."""
    definitions = (
        "JPH_SHARED_LIBRARY;$<$<CONFIG:Release,Distribution,ReleaseASAN>:NDEBUG>;"
        "$<$<CONFIG:ReleaseASAN>:A;B>;"
        "$<$<CONFIG:Debug,Release>:JPH_FLOATING_POINT_EXCEPTIONS_ENABLED>;"
        "$<$<CONFIG:Debug,Release,ReleaseASAN>:JPH_DEBUG_RENDERER>;"
        "$<$<CONFIG:Debug,Release,ReleaseASAN>:JPH_PROFILE_ENABLED>"
    )
    (tmp_path / "Jolt/Core").mkdir(parents=True)
    parts = {"MAJOR": 5, "MINOR": 12, "PATCH": 0, "FEATURE_BIT_1": 1}
    (tmp_path / "Jolt/Core/Core.h").write_text(
        "".join(f"#define JPH_VERSION_{k} {v}\n" for k, v in parts.items())
    )
    done = configure(
        tmp_path,
        "add_library(Jolt::Jolt STATIC IMPORTED)",
        f'set_target_properties(Jolt::Jolt PROPERTIES IMPORTED_CONFIGURATIONS "{built}"',
        f'  INTERFACE_INCLUDE_DIRECTORIES "{tmp_path.as_posix()}"',
        f'  INTERFACE_COMPILE_DEFINITIONS "{definitions}")',
        f'include("{NATIVE.as_posix()}/jolt_target.cmake")',
        'file(GENERATE OUTPUT found CONTENT "$<TARGET_PROPERTY:Jolt::Jolt,VERSION>;'
        '$<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_COMPILE_DEFINITIONS>")',
        config=ours,
    )
    assert done.returncode == 0, done.stderr
    version, *found = filter(None, (tmp_path / "build/found").read_text().split(";"))
    assert (version, set(found)) == ("5.12.0", ALWAYS | expected)


def llvm(name):
    found = shutil.which(name) or max(Path("/usr/lib").glob(f"llvm-*/bin/{name}"), default=None)
    return Path(found).as_posix() if found else pytest.skip(f"{name} is not installed")


@pytest.mark.skipif(sys.platform != "linux", reason="LLVM's tools stand in for Apple's")
def test_macos_libraries_are_relinked_to_the_systems_libcxx_and_to_each_other(tmp_path):
    clang, linker, otool, renamer = map(llvm, ("clang", "ld64.lld", "llvm-otool", "llvm-install-name-tool"))
    compiling = [clang, "--target=arm64-apple-macos14", "-c", "-xc", "-", "-o", "a.o"]
    subprocess.run(compiling, input=b"int a;", cwd=tmp_path, check=True)
    libraries = {"libc++.1.dylib": [], "libiconv.2.dylib": []}
    libraries |= {"libJolt.dylib": ["libc++.1.dylib"], "libSDL3.0.dylib": ["libiconv.2.dylib"]}
    for name, links in libraries.items():
        options = ["-dylib", "-arch", "arm64", "-platform_version", "macos", "14", "14", "-headerpad", "1000"]
        linking = [linker, *options, "-install_name", f"@rpath/{name}", "-o", name, "a.o", *links]
        subprocess.run(linking, cwd=tmp_path, check=True)
    lines = (
        "set(CMAKE_SYSTEM_NAME Darwin)\nset(PACKAGE out)",
        f"set(OTOOL {otool})\nset(CMAKE_INSTALL_NAME_TOOL {renamer})",
        f'include("{NATIVE}/bundling.cmake")',
        "bundle_library(${CMAKE_SOURCE_DIR}/libJolt.dylib libJolt.dylib)",
        "bundle_library(${CMAKE_SOURCE_DIR}/libSDL3.0.dylib libSDL3.dylib)",
    )
    assert configure(tmp_path, *lines).stderr == ""
    cmake("--install", tmp_path / "build", "--prefix", tmp_path)
    listings = {
        each.name: subprocess.check_output([otool, "-L", each], text=True)
        for each in tmp_path.glob("out/lib/*")
    }
    assert {name: [line.split()[0] for line in text.splitlines()[2:]] for name, text in listings.items()} == {
        "libJolt.dylib": ["/usr/lib/libc++.1.dylib"],
        "libSDL3.dylib": ["@loader_path/libiconv.2.dylib"],
        "libiconv.2.dylib": [],
    }

    (tmp_path / "libiconv.2.dylib").unlink()
    assert "links libiconv.2.dylib, which is not in" in " ".join(configure(tmp_path, *lines).stderr.split())
