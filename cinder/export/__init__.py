"""Takes a tuned character to other engines: as a Godot project, or as a bundle of neutral files."""

from cinder.export._bundle import export_bundle
from cinder.export._folder import ExportReport
from cinder.export._godot._compare import FigurePair, GodotComparison, compare_in_godot
from cinder.export._godot._link import GodotLink
from cinder.export._godot._project import export_godot

__all__ = [
    "ExportReport",
    "FigurePair",
    "GodotComparison",
    "GodotLink",
    "compare_in_godot",
    "export_bundle",
    "export_godot",
]
