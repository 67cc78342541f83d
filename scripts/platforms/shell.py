"""Running the tools that a trial needs."""

import os
import shutil
import subprocess
import tomllib
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


class TrialError(Exception):
    """A trial found a fault, or lacks a tool."""


def tool(name: str, package: str) -> str:
    """Finds a program, under Debian's numbered names too."""
    for each in (name, *(f"{name}-{version}" for version in range(30, 15, -1))):
        if found := shutil.which(each):
            return found
    raise TrialError(f"{name} is missing. Install {package}.")


def run(*command: object, cwd: Path = ROOT, env: Mapping[str, str] | None = None) -> str:
    """Returns what a command printed. If it fails, the error has the end of that."""
    words = list(map(str, command))
    done = subprocess.run(
        words,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        raise TrialError(f"{' '.join(words)}\n{done.stdout[-30_000:]}")
    return done.stdout


def mirror(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    if source.is_dir():
        shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
