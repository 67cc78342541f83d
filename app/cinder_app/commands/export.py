"""`cinder export`: writes a project's character for Godot, or for any other engine."""

import argparse
import json
from pathlib import Path

from msgspec.structs import asdict, replace

from cinder import load_project, printable
from cinder.export import export_bundle, export_godot
from cinder_app.commands._options import add_json_option
from cinder_app.console import Exit, say
from cinder_app.files.export_text import summary, warnings_of
from cinder_app.files.preferences import Preferences, UserFolders


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT")
    kind = parser.add_mutually_exclusive_group(required=True)
    kind.add_argument(
        "--godot", type=Path, metavar="DIR", help="write a Godot 4 project, or add cinder/ to the one there"
    )
    kind.add_argument(
        "--bundle",
        type=Path,
        metavar="DIR",
        help="write one GLB, the values as JSON, and traces of the takes",
    )
    parser.add_argument(
        "--overwrite",
        action="store_true",
        help="replace files that have been edited since the last export, and keep a copy of each",
    )
    parser.add_argument(
        "--rules", type=Path, metavar="FILE", help="list this file of rules as not carried; it is never run"
    )
    add_json_option(parser)


def run(options: argparse.Namespace) -> Exit:
    project = load_project(options.project)
    export = export_godot if options.godot else export_bundle
    report = export(project, options.godot or options.bundle, overwrite=options.overwrite)
    if options.rules and options.rules.resolve().parent != project.folder.resolve():
        report = replace(report, left_out=(*report.left_out, f"{printable(options.rules)}: rules in Python"))
    if options.godot and not project.built_in:
        Preferences(UserFolders.usual()).set_godot_link(project.file, report.folder)
    for warning in warnings_of(report, "Export with --overwrite to replace it."):
        say(f"warning: {warning}")
    if options.json:
        print(json.dumps(asdict(report) | {"folder": str(report.folder)}, indent=2))
        return Exit.FINE
    print(summary(report))
    for heading, lines in (
        ("Kept as you have them", report.kept),
        ("Removed", report.removed),
        ("Not carried", report.left_out),
    ):
        if lines:
            print(f"{heading}:", *(f"  {printable(line)}" for line in lines), sep="\n")
    if options.godot:
        print("Open its project.godot in Godot. The character is res://cinder/player.tscn.")
    return Exit.FINE
