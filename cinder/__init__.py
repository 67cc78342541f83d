"""Cinder: physics, animation, audio and input for a game character, stepped by one deterministic tick."""

import importlib
from typing import TYPE_CHECKING

from cinder._errors import (
    BadFileError,
    BadValueError,
    CapacityError,
    CinderError,
    HandleError,
    PlatformError,
    printable,
)
from cinder._ledger import Leak, LeakReport, ResourceCount
from cinder._writing import check_outputs, write_file

if TYPE_CHECKING:
    from cinder._native import build_info
    from cinder.project import load_project
    from cinder.sim import Simulation

__all__ = [
    "BadFileError",
    "BadValueError",
    "CapacityError",
    "CinderError",
    "HandleError",
    "Leak",
    "LeakReport",
    "PlatformError",
    "ResourceCount",
    "Simulation",
    "build_info",
    "check_outputs",
    "load_project",
    "printable",
    "write_file",
]

# Imported on first use, so that `import cinder.input` does not bring in every other subsystem.
_LAZY = {"build_info": "cinder._native", "load_project": "cinder.project", "Simulation": "cinder.sim"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'cinder' has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)
