"""Importing a large character, against pygltflib."""

from pathlib import Path

import pygltflib

from benchmarks.harness import CannotRunError, Result, benchmark, best_of, require_agreement, timed
from cinder.gltf import load_model

_KNIGHT = Path(__file__).parents[2] / "shared" / "corpus" / "characters" / "KayKit_Knight.glb"


def _ours() -> tuple[int, int]:
    """Everything: meshes, the decoded texture, and every clip cooked for the kernel."""
    model = load_model(_KNIGHT)
    for clip in range(len(model.rig.clips)):
        model.sample(clip)
    channels = sum(len(clip.channels) for clip in model.rig.clips)
    return sum(len(part.positions) for part in model.parts), channels


def _theirs() -> tuple[int, int]:
    file = pygltflib.GLTF2.load(_KNIGHT)
    primitives = (
        each for node in file.nodes if node.mesh is not None for each in file.meshes[node.mesh].primitives
    )
    channels = sum(len(animation.channels) for animation in file.animations)
    return sum(file.accessors[each.attributes.POSITION].count for each in primitives), channels


@benchmark(at_least=30)
def import_vs_pygltflib() -> Result:
    if not _KNIGHT.is_file():
        raise CannotRunError(f"it needs {_KNIGHT.name}, from the corpus beside this checkout")
    (ours, our_counts), (theirs, their_counts) = best_of(3, lambda: timed(_ours), lambda: timed(_theirs))
    for what, *counts in zip(("vertices", "channels"), our_counts, their_counts, strict=True):
        require_agreement(f"the number of {what}", counts[0], counts[1], 0)
    return Result(theirs / ours, {"cinder_ms": 1000 * ours, "pygltflib_ms": 1000 * theirs})
