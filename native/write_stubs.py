"""Writes the native modules' type stubs from the built modules, or with --check says if they are stale."""

import importlib
import subprocess
import sys
from pathlib import Path

from nanobind.stubgen import StubGen

PACKAGE = Path(__file__).resolve().parent.parent / "cinder" / "_native"
HEADER = "# Written by native/write_stubs.py.\n# ruff: noqa: C408, I001, RUF100\n\n"


def stub_of(name: str) -> str:
    module = importlib.import_module(f"cinder._native.{name}")
    generator = StubGen(module)
    generator.put(module)
    command = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(PACKAGE / f"{name}.pyi")]
    return subprocess.check_output(command, input=HEADER + generator.get(), encoding="utf-8")


def main() -> None:
    for name in ("anim", "audio", "fbx", "physics", "sim"):
        path, text = PACKAGE / f"{name}.pyi", stub_of(name)
        if "--check" not in sys.argv:
            path.write_text(text, encoding="utf-8", newline="\n")
        elif path.read_text(encoding="utf-8") != text:
            sys.exit(f"{path} is stale; run native/write_stubs.py with the Python in .venv")


if __name__ == "__main__":
    main()
