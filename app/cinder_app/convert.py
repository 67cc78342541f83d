"""`cinder convert`: writes any model or file of clips as a GLB."""

import argparse
from collections.abc import Callable
from pathlib import Path

from cinder import BadFileError, printable
from cinder.models import Model, load_model, save_model
from cinder_app.console import Exit, say


def add_command(add: Callable[..., argparse.ArgumentParser]) -> None:
    about = "write a glTF, VRM, FBX or BVH file as a GLB, in metres with Y up"
    command = add("convert", help=about, description=f"{about[0].upper()}{about[1:]}.")
    command.add_argument("source", type=Path, metavar="IN", help="a model, or a file of clips")
    command.add_argument("target", type=Path, metavar="OUT.glb")


def convert(options: argparse.Namespace) -> Exit:
    target: Path = options.target
    # Also what keeps two swapped arguments from costing someone their FBX.
    if target.suffix.lower() != ".glb":
        raise BadFileError(f"{printable(target)}: only GLB files are written. Give a name that ends in .glb.")
    model = load_model(options.source)
    for note in model.report:
        say(f"{note.kind}: {note.text}")
    save_model(model, target)
    print(f"Wrote {printable(target)}: {_contents(model)}.")
    return Exit.FINE


def _contents(model: Model) -> str:
    counts = {
        "node": len(model.rig.skeleton.nodes),
        "triangle": sum(len(part.triangles) for part in model.parts),
        "clip": len(model.rig.clips),
    }
    return ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
