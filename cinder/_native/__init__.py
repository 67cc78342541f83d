"""The compiled modules: physics (Jolt), anim (poses), audio (miniaudio), fbx (ufbx) and sim (characters)."""

import importlib
import os
import platform
import sys
from pathlib import Path

from cinder._errors import PlatformError


def _require_avx2() -> None:
    # Without this check the first instruction that the processor lacks would kill the process unexplained.
    features = getattr(importlib.import_module("numpy._core._multiarray_umath"), "__cpu_features__", {})
    if platform.machine().lower() in {"x86_64", "amd64"} and not features.get("AVX2", True):
        raise PlatformError(
            "this processor has no AVX2, which Cinder's physics and animation are built for. "
            "In a virtual machine, pass the host's processor through."
        )


def library_folder() -> Path:
    """Where the bundled shared libraries lie. In a checkout that is not beside this file."""
    places = [*__path__, *(str(Path(entry, "cinder", "_native")) for entry in sys.path)]
    for place in places:
        if (folder := Path(place, "lib")).is_dir():
            return folder
    raise PlatformError("Cinder's native libraries are missing. Run `python launch.py` to build them.")


_require_avx2()
if sys.platform == "win32":
    os.add_dll_directory(str(library_folder()))
