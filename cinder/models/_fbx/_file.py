"""An open FBX file."""

from pathlib import Path

import numpy as np

from cinder._errors import BadValueError, printable
from cinder._files import read_bytes
from cinder._native import fbx as native
from cinder._text import decode_text
from cinder.models._formats import BINARY_FBX
from cinder.models._limits import DEEPEST_FBX, MOST_CLIPS, MOST_NODES, Budget, LimitError, require_within
from cinder.models._report import Report

_TAIL = 1 << 16


class FbxFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.report = Report()
        self.budget = Budget()
        self.scene = _load(path, self.budget)
        self.summary = self.scene.summary()
        require_within(self.summary.nodes - 1, MOST_NODES, "nodes")
        require_within(len(self.summary.takes), MOST_CLIPS, "animations")
        for warning in self.summary.warnings[:20]:
            self.report.corrected("Faults in the file that were worked round", printable(warning)[:100])
        for kind, count in self.summary.unused.items():
            if count:
                self.report.ignored(f"{kind}, of which it has {count}.")


def _load(path: Path, budget: Budget) -> native.Scene:
    data = read_bytes(path)
    binary = data.startswith(BINARY_FBX)
    if not binary:
        data = decode_text(data, path).encode()
    scene = native.Scene(np.frombuffer(data, np.uint8), budget.left, DEEPEST_FBX)
    if failure := scene.failure:
        if failure.too_large:
            limits = f"{budget.left >> 30} GiB of memory, or of nodes {DEEPEST_FBX:,} levels deep"
            raise LimitError(f"it is over the limit of {limits} ({failure.reason.lower()})")
        line = data.count(b"\n", 0, failure.offset) + 1
        place = f"byte {failure.offset:,} of {len(data):,}" if binary else f"line {line:,}"
        reason = f" ({printable(failure.reason).lower()})" if failure.reason else ""
        raise BadValueError(f"it is damaged or cut short, near {place}{reason}")
    # ufbx accepts a text file that is cut off between two sections, and returns a scene with nothing
    # connected.
    if not binary and not (b"Connections:" in data and _ends_whole(data)):
        line = data.count(b"\n") + 1
        raise BadValueError(f"it is cut short: it stops at line {line:,}, before its last section is closed")
    return scene


def _ends_whole(text: bytes) -> bool:
    lines = (line.strip() for line in text[-_TAIL:].split(b"\n"))
    return [b"", *(line for line in lines if line and not line.startswith(b";"))][-1].endswith(b"}")
