"""Runs Cinder from a checkout, after making `.venv` beside this file ready.

python launch.py                           opens the sandbox
python launch.py ARGS                      is `cinder ARGS`
python launch.py test [ARGS]               runs the tests; ARGS go to pytest
python launch.py sanitize [ARGS]           runs the fuzz tests, or ARGS, under AddressSanitizer and UBSan
python launch.py bench [--json] [NAME...]  runs the benchmarks
python launch.py lint                      runs the formatters' checks, the linters and the type checker
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036 (this is the message for those who have an older one)
    sys.stderr.write("error: Cinder needs Python 3.11 or newer. Install one and run this file with it.\n")
    sys.exit(2)

import hashlib
import os
import shutil
import signal
import subprocess
import sysconfig
import time
import tomllib
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
SANITIZED = VENV / "sanitized"
LOG = VENV / "setup.log"

COMPILER_CURES = {
    "linux": "`sudo apt install g++` on Debian or Ubuntu, `sudo dnf install gcc-c++` on Fedora",
    "darwin": "`xcode-select --install`",
    "win32": 'Build Tools for Visual Studio 2022 or later, with "Desktop development with C++"',
}


class SetupError(Exception):
    pass


def say(message: str) -> None:
    print(f"cinder: {message}", file=sys.stderr, flush=True)


def run_logged(*command: str | Path, failure: str) -> None:
    with LOG.open("wb") as log:
        code = subprocess.run(command, stdout=log, stderr=subprocess.STDOUT, cwd=ROOT).returncode
    if code:
        lines = LOG.read_text(errors="replace").splitlines()
        print("\n".join(lines[-40:]), file=sys.stderr)
        raise SetupError(f"{failure}\nThe whole log is in {LOG}.")


def fingerprint(words: Iterable[str], files: Iterable[Path] = ()) -> str:
    digest = hashlib.sha256("\0".join(words).encode())
    for file in sorted(files):
        digest.update(file.relative_to(ROOT).as_posix().encode() + file.read_bytes())
    return digest.hexdigest()


def is_current(step: str, wanted: str) -> bool:
    stamp = VENV / f"{step}.stamp"
    return stamp.exists() and stamp.read_text() == wanted


def mark_current(step: str, wanted: str) -> None:
    (VENV / f"{step}.stamp").write_text(wanted)


def output_of(*command: str | Path) -> bytes:
    """What a program prints, or nothing if it is missing or fails."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError:
        return b""
    return b"" if done.returncode else done.stdout.strip()


def has_compiler() -> bool:
    if chosen := os.environ.get("CXX"):
        return any(shutil.which(name) for name in (chosen, *chosen.split()[:1]))
    if sys.platform == "win32":  # Visual Studio is on PATH only in its own terminal
        finder = Path(
            os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio/Installer/vswhere.exe"
        )
        wanted = (
            "-products",
            "*",
            "-prerelease",
            "-requires",
            "Microsoft.VisualStudio.Component.VC.Tools.x86.x64",
        )
        return bool(shutil.which("cl") or output_of(finder, *wanted, "-property", "installationPath"))
    # They are run, since a Mac without its tools still has a c++, which only offers to install them.
    return any(output_of(name, "--version") for name in ("c++", "g++", "clang++"))


def require_build_tools() -> None:
    if sys.maxsize < 2**32 or sysconfig.get_platform() == "win-arm64":
        raise SetupError("Cinder needs a 64-bit Python, and on Windows one for x64. Run this file with one.")
    if not has_compiler():
        cure = COMPILER_CURES.get(sys.platform, "install g++ or clang")
        raise SetupError(f"no C++ compiler was found. Install one ({cure}), then run this again.")
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        raise SetupError(
            "Python's headers are missing. Install them (`sudo apt install python3-dev` on Debian or "
            "Ubuntu, `sudo dnf install python3-devel` on Fedora), then run this again."
        )


def make_environment() -> None:
    # A moved checkout leaves the environment pointing at the old place.
    wanted = fingerprint([str(ROOT)])
    if PYTHON.exists() and is_current("environment", wanted):
        return
    require_build_tools()
    say(f"creating {VENV}")
    made = subprocess.run(
        [sys.executable, "-m", "venv", "--clear", VENV], capture_output=True, text=True, errors="replace"
    )
    if made.returncode:
        raise SetupError(
            f"could not create {VENV}: {(made.stderr or made.stdout).strip()}\n"
            "The folder must be writable. On Debian or Ubuntu, also `sudo apt install python3-venv`."
        )
    mark_current("environment", wanted)


def install_packages(step: str, requirements: list[str]) -> None:
    wanted = fingerprint(requirements)
    if is_current(step, wanted):
        return
    say(f"installing the {step} packages")
    failure = "pip could not install them. Check the network, then run this again."
    run_logged(PYTHON, "-m", "pip", "install", *requirements, failure=failure)
    mark_current(step, wanted)


def build(step: str = "build", python: Path = PYTHON, settings: Iterable[str] = ()) -> None:
    sources = [p for p in (ROOT / "native").rglob("*") if p.is_file() and "__pycache__" not in p.parts]
    # An editable install maps each module to its file, so it goes stale when a module becomes a package.
    inits = (path for folder in ("cinder", "app", "panels") for path in (ROOT / folder).rglob("__init__.py"))
    packages = sorted(path.parent.relative_to(ROOT).as_posix() for path in inits)
    wanted = fingerprint([os.environ.get("CMAKE_ARGS", ""), *packages], [*sources, ROOT / "pyproject.toml"])
    if is_current(step, wanted):
        return
    require_build_tools()
    say("building the native modules (a minute or two the first time, which also fetches Jolt and SDL)")
    started = time.monotonic()
    # The build folder is kept, and the build tools stay installed, so that a rebuild compiles only changes.
    install = [str(python), "-m", "pip", "install", "--verbose", "--no-deps", "--no-build-isolation"]
    install += [f"--config-settings={each}" for each in (f"build-dir={VENV / step}", *settings)]
    failure = "the build failed, for the reason above."
    if sys.platform == "win32":
        failure += (
            " Close any running Cinder, whose files cannot be replaced, and keep this folder's path short."
        )
    run_logged(*install, "--editable", ROOT, failure=failure)
    mark_current(step, wanted)
    say(f"built in {time.monotonic() - started:.0f} s")


def build_sanitized() -> Path:
    """Makes an environment that borrows the packages of `.venv` but has its own native modules."""
    if sys.platform != "linux":
        raise SetupError("the sanitizers are set up for Linux and GCC only.")
    python = SANITIZED / "bin/python"
    if not python.exists():
        run_logged(PYTHON, "-m", "venv", "--without-pip", SANITIZED, failure=f"could not create {SANITIZED}.")
    packages = next(VENV.glob("lib/*/site-packages"))
    (SANITIZED / packages.relative_to(VENV) / "borrowed.pth").write_text(str(packages))
    # Unoptimised, it compiles in a fraction of the time.
    defines = {
        "CINDER_SANITIZE": "ON",
        "FETCHED": VENV / "build/fetched",
        "CMAKE_C_FLAGS_RELEASE": "-DNDEBUG",
        "CMAKE_CXX_FLAGS_RELEASE": "-DNDEBUG",
    }
    settings = [f"cmake.define.{name}={value}" for name, value in defines.items()]
    build("sanitized-build", python, ["install.strip=false", *settings])
    return python


def sanitize(arguments: list[str]) -> int:
    python = build_sanitized()
    # Python was not linked with the sanitizer, which must come first, and must find C++'s throw at start-up.
    compiler = os.environ.get("CXX", "c++").split()
    os.environ["LD_PRELOAD"] = " ".join(
        subprocess.check_output([*compiler, f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    )
    # Python frees little at exit; and a request for too much memory is to fail as it does unsanitized.
    os.environ.setdefault("ASAN_OPTIONS", "detect_leaks=0:allocator_may_return_null=1:abort_on_error=1")
    os.environ.setdefault("UBSAN_OPTIONS", "print_stacktrace=1:abort_on_error=1")
    os.chdir(ROOT)
    # pytest's usual capture would swallow a sanitizer's report along with the process.
    chosen = arguments or ["tests/abuse/test_fuzz.py", "tests/abuse/test_findings.py"]
    return become(python, "-P", "-m", "pytest", "--capture=sys", *chosen)


def prepare(extra: str | None) -> None:
    config = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    make_environment()
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    install_packages("build-tool", [*config["build-system"]["requires"], "cmake", "ninja"])
    install_packages("run-time", config["project"]["dependencies"])
    if extra:
        install_packages(extra, config["project"]["optional-dependencies"][extra])
    build()


def lint() -> int:
    sources = (path for folder in ("native", "benchmarks") for path in (ROOT / folder).rglob("*"))
    native = [path for path in sources if path.suffix in {".c", ".cpp", ".h"}]
    checks: list[list[str | Path]] = [
        ["ruff", "check"],
        ["ruff", "format", "--check"],
        ["mypy"],
        ["lint-imports"],
        ["python", "scripts/check_imports.py"],
        ["clang-format", "--dry-run", "--Werror", *native],
        ["python", "native/write_stubs.py", "--check"],
        ["gdlint", "cinder/export", "tests/export"],
        ["gdformat", "--check", "cinder/export", "tests/export"],
    ]
    codes = [subprocess.run([PYTHON.parent / tool, *rest], cwd=ROOT).returncode for tool, *rest in checks]
    return 1 if any(codes) else 0


def become(*command: str | Path) -> int:
    if os.name == "nt":  # exec there detaches from the console and loses the exit code
        # The console sends these to both processes. The child's answer is the one that counts.
        for name in ("SIGINT", "SIGBREAK"):
            signal.signal(getattr(signal, name), lambda *_: None)
        return subprocess.run(command).returncode
    os.execv(command[0], [str(word) for word in command])


def main(arguments: list[str]) -> int:
    verb = arguments[0] if arguments[:1] in (["test"], ["sanitize"], ["lint"], ["bench"]) else None
    try:
        prepare(extra="test" if verb == "sanitize" else verb)
        if verb == "sanitize":
            return sanitize(arguments[1:])
    except SetupError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    if verb == "lint":
        return lint()
    if verb == "bench":
        os.chdir(ROOT)
        return become(PYTHON, "-m", "benchmarks", *arguments[1:])
    # -P keeps the working folder off sys.path, where a folder named cinder would hide the installed package.
    if verb == "test":
        os.chdir(ROOT)
        if sys.platform == "win32":  # or the tests would read their own files and pipes in a code page
            os.environ["PYTHONUTF8"] = "1"
        return become(PYTHON, "-P", "-m", "pytest", *arguments[1:])
    return become(PYTHON, "-P", "-m", "cinder_app", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
