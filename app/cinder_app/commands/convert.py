"""`cinder convert`: writes any model or file of clips as a GLB."""

import argparse
import contextlib
from pathlib import Path

from msgspec.structs import replace

from cinder import BadFileError, check_outputs, printable
from cinder.anim import ClipEdit, Rig, edit_clip
from cinder.models import Model, add_clips, load_model, model_files, save_model
from cinder_app.console import Exit, say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="IN", help="a model, or a file of clips")
    parser.add_argument("target", type=Path, metavar="OUT.glb")
    parser.add_argument(
        "--onto", type=Path, metavar="RIG", help="write this model, with IN's clips retargeted to it"
    )
    tools = parser.add_argument_group("clip tools", "They change every clip that is written.")
    tools.add_argument(
        "--clip", action="append", metavar="NAME", help="write only this clip; it may be given again"
    )
    tools.add_argument("--trim", type=_time_range, metavar="START:END", help="keep only these seconds")
    tools.add_argument("--mirror", action="store_true", help="swap left and right")
    tools.add_argument("--in-place", action="store_true", help="take out the steady travel over the ground")
    tools.add_argument("--no-rise", action="store_true", help="take out the rise of a jump")
    tools.add_argument("--loop", action="store_true", help="keep only the best loop, and close its seam")


def _time_range(text: str) -> tuple[float, float | None]:
    start, colon, end = text.partition(":")
    with contextlib.suppress(ValueError):
        if colon:
            return float(start or 0), float(end) if end else None
    raise argparse.ArgumentTypeError(f"give seconds such as 1.5:3, 1.5: or :3, not {text!r}")


def run(options: argparse.Namespace) -> Exit:
    target: Path = options.target
    if target.suffix.lower() != ".glb":
        raise BadFileError(f"{printable(target)}: only GLB files are written. Give a name that ends in .glb.")
    model = load_model(options.onto or options.source)
    given = filter(None, (options.source, options.onto))
    check_outputs([(target, ".glb")], (file for each in given for file in model_files(each)))
    if options.onto:
        model = add_clips(model, options.source, keep_own=False)
    model = _with_tools(model, options)
    for note in model.report:
        say(f"{note.kind}: {note.text}")
    save_model(model, target)
    print(f"Wrote {printable(target)}: {_contents(model)}.")
    return Exit.FINE


def _with_tools(model: Model, options: argparse.Namespace) -> Model:
    rig, (start, end) = model.rig, options.trim or (0.0, None)
    clips = (
        [rig.clips[rig.clip_index(name)] for name in dict.fromkeys(options.clip)]
        if options.clip
        else rig.clips
    )
    tools = {name: getattr(options, name) for name in ("mirror", "in_place", "no_rise", "loop")}
    if options.trim or any(tools.values()):
        if not clips:
            raise BadFileError(f"{printable(options.source)}: it has no clips for the clip tools to change.")
        clips = [
            edit_clip(rig, ClipEdit(name=each.name, source=each.name, start=start, end=end, **tools))
            for each in clips
        ]
    return model if clips is rig.clips else replace(model, rig=Rig(rig.skeleton, clips, name=rig.name))


def _contents(model: Model) -> str:
    counts = {
        "node": len(model.rig.skeleton.nodes),
        "triangle": sum(len(part.triangles) for part in model.parts),
        "clip": len(model.rig.clips),
    }
    return ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
