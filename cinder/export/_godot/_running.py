"""Finds Godot, and has it play takes in an export."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from cinder._errors import BadFileError, printable
from cinder._files import PathLike, file_error, read_bytes
from cinder._writing import write_file
from cinder.export._traces import Reference, Row

_OLDEST = (4, 4)
_REPLAY = Path(__file__).with_name("replay.gd")
_IMPORT_SECONDS = 600
_SECONDS_A_TICK = 0.1  # far more than any takes, so that only a game that hangs runs out of time
_ERROR = re.compile(r"^(?:SCRIPT|SHADER) ERROR: .*\n.*|^ERROR: .*(?:res://|[Aa]nimation).*", re.MULTILINE)


class Played(Struct, frozen=True):
    version: str
    takes: list[list[Row]]


def find_godot(executable: PathLike | None = None) -> Path:
    """The one that is named, or else the one in the variable GODOT, or else one on the PATH."""
    named = executable or os.environ.get("GODOT")
    found = next(filter(None, map(shutil.which, [named] if named else ["godot", "godot4"])), None)
    if found is None:
        cure = "Give the path of Godot 4's executable, or set the variable GODOT to it."
        raise (
            file_error(named, f"this is not a program. {cure}")
            if named
            else BadFileError(f"Godot is not on the PATH. {cure}")
        )
    godot = Path(found).absolute()
    version = re.search(r"^(\d+)\.(\d+)\.\w", _run(godot, ["--headless", "--version"], 60), re.MULTILINE)
    if not version or (int(version[1]), int(version[2])) < _OLDEST:
        what = f"Godot {version[1]}.{version[2]}" if version else "not Godot"
        raise file_error(godot, f"this is {what}. Name Godot {_OLDEST[0]}.{_OLDEST[1]} or later.")
    return godot


def play(godot: Path, folder: Path, takes: Sequence[Reference]) -> Played:
    """Imports the export in that folder, and plays each take's input in its main scene."""
    given, result = folder / "takes.json", folder / "played.json"
    write_file(folder / _REPLAY.name, read_bytes(_REPLAY))
    inputs = [{"position": each.position, "heading": each.heading, "ticks": each.ticks} for each in takes]
    write_file(given, msgspec.json.encode(inputs))
    project, ticks = ["--headless", "--path", str(folder)], sum(len(each.ticks) for each in takes)
    _run(godot, [*project, "--import"], _IMPORT_SECONDS)
    # A script that fails goes on running, so the frames are counted too.
    frames = ["--fixed-fps", "60", "--quit-after", str(ticks + 10 * len(takes) + 10)]
    script = ["--script", _REPLAY.name, "--", str(given), str(result)]
    output = _run(godot, [*project, *frames, *script], 120 + ticks * _SECONDS_A_TICK)
    if (errors := _ERROR.findall(output)) or not result.exists():
        said = printable(" ".join((errors[0] if errors else output[-400:]).split()))
        raise file_error(
            godot, f"it could not play the export: {said}. Try the version that the manual names."
        )
    return msgspec.json.decode(read_bytes(result), type=Played)


def _run(godot: Path, arguments: list[str], seconds: float) -> str:
    try:
        done = subprocess.run(
            [godot, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise file_error(
            godot, f"it was still running after {seconds:.0f} s. Check that it is Godot 4."
        ) from None
    except OSError as error:
        raise file_error(godot, f"it cannot be run ({error.strerror}). Name Godot 4's executable.") from None
    return done.stdout.decode(errors="replace")
