"""Importing a large character, against panda3d-gltf and against bare ufbx."""

from collections.abc import Callable
from pathlib import Path

import gltf
from panda3d.core import NodePath

from benchmarks.harness import Result, benchmark, best_of, corpus_file, require_agreement, timed
from benchmarks.native import run_baseline
from cinder.gltf import load_model


def _ours(knight: Path) -> tuple[int, int]:
    """Everything: meshes, the decoded texture, and every clip cooked for the kernel."""
    model = load_model(knight)
    for clip in range(len(model.rig.clips)):
        model.sample(clip)
    return sum(len(part.triangles) for part in model.parts), len(model.rig.clips)


def _theirs(knight: Path) -> tuple[int, int]:
    root = NodePath(gltf.load_model(str(knight)))
    meshes = (each.node() for each in root.find_all_matches("**/+GeomNode"))
    primitives = (each for mesh in meshes for geom in mesh.get_geoms() for each in geom.get_primitives())
    return sum(each.get_num_faces() for each in primitives), len(root.find_all_matches("**/+AnimBundleNode"))


@benchmark(at_least=12)
def import_vs_panda3d() -> Result:
    knight = corpus_file("characters/KayKit_Knight.glb")
    (ours, our_counts), (theirs, their_counts) = best_of(
        10, lambda: timed(lambda: _ours(knight)), lambda: timed(lambda: _theirs(knight))
    )
    for what, *counts in zip(("triangles", "clips"), our_counts, their_counts, strict=True):
        require_agreement(f"the number of {what}", counts[0], counts[1], 0)
    return Result(theirs / ours, {"cinder_ms": 1000 * ours, "panda3d_ms": 1000 * theirs})


def _our_fbx(file: Path) -> list[float]:
    model = load_model(file)
    for clip in range(len(model.rig.clips)):
        model.sample(clip)
    return [sum(len(part.triangles) for part in model.parts), sum(clip.end for clip in model.rig.clips)]


def _warm(work: Callable[[], list[float]]) -> tuple[float, list[float]]:
    """The best of three in a row, as the baseline takes."""
    return best_of(3, lambda: timed(work))[0]


@benchmark(at_most=2)
def fbx_overhead() -> Result:
    file = corpus_file("formats/quaternius_character.fbx")
    (ours, our_figures), (bare, bare_figures), (loading, _) = best_of(
        10,
        lambda: _warm(lambda: _our_fbx(file)),
        lambda: run_baseline("fbx_baseline", str(file)),
        lambda: _warm(lambda: [float(len(load_model(file).parts))]),
    )
    for what, *figures in zip(
        ("the number of triangles", "the clips' length"), our_figures, bare_figures, strict=True
    ):
        require_agreement(what, figures[0], figures[1], 1e-3)
    return Result(
        ours / bare, {"cinder_ms": 1000 * ours, "load_model_ms": 1000 * loading, "ufbx_ms": 1000 * bare}
    )
