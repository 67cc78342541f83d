"""The compiled modules: physics (Jolt), anim (poses), audio (miniaudio), fbx (ufbx) and sim (characters)."""

import importlib
import os
import sys
from pathlib import Path

from cinder._errors import PlatformError


def _require_avx2() -> None:
    # Without this check the first instruction that the processor lacks would kill the process unexplained.
    features = getattr(importlib.import_module("numpy._core._multiarray_umath"), "__cpu_features__", {})
    if features.get("SSE2") and not features.get("AVX2", True):
        raise PlatformError(
            "this processor has no AVX2, which Cinder's physics and animation are built for. "
            "In a virtual machine, pass the host's processor through. On Apple Silicon, use an arm64 Python."
        )


def library_folder() -> Path:
    """Where the bundled shared libraries lie. In a checkout that is not beside this file."""
    places = [*__path__, *(str(Path(entry, "cinder", "_native")) for entry in sys.path)]
    for place in places:
        if (folder := Path(place, "lib")).is_dir():
            return folder
    raise PlatformError("Cinder's native libraries are missing. Run `python launch.py` to build them.")


def build_info() -> dict[str, str]:
    """Describes the native build, for a bug report: its platform, compiler, libraries and pose kernel."""
    lines = (library_folder() / "build.txt").read_text(encoding="utf-8").splitlines()
    facts = {name: value for name, _, value in (line.partition(": ") for line in lines)}
    return {**facts, "Pose kernel": importlib.import_module("cinder._native.anim").kernel_name()}


_require_avx2()
if sys.platform == "win32":
    os.add_dll_directory(str(library_folder()))
