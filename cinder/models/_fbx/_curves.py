"""Bakes an FBX file's animation stacks, which FBX tools also call takes, into linear keys."""

from msgspec import Struct

from cinder._errors import BadValueError, quoted
from cinder._maths import Float32s
from cinder.models._fbx._file import FbxFile
from cinder.models._limits import LONGEST_CLIP

TRANSLATION, ROTATION, SCALE, BLEND_WEIGHT = range(4)
_BYTES_A_CURVE = 512


class Curve(Struct, frozen=True, gc=False):
    target: int
    """The ID of a node or a blend channel."""
    path: int
    times: Float32s
    values: Float32s


class AnimStack(Struct, frozen=True):
    name: str
    curves: list[Curve]


def bake_stack(file: FbxFile, index: int, name: str) -> AnimStack:
    label = f"the animation {quoted(name)}"
    try:
        baked = file.scene.take(index, file.budget.left)
    except BadValueError as error:
        raise BadValueError(f"in {label}, {error}") from None
    if baked is None:
        raise file.budget.exceeded(label)
    rows, times, vectors, turns = baked.curves.tolist(), baked.times, baked.vectors, baked.turns
    if rows and not times[-1] <= LONGEST_CLIP:
        raise BadValueError(
            f"{label} lasts {times[-1]:.3g} s, over the limit of {LONGEST_CLIP // 3600} hours"
        )
    file.budget.spend(2 * (vectors.nbytes + turns.nbytes) + _BYTES_A_CURVE * len(rows), label)
    start, curves = times[:1], []
    for target, path, keys, first in rows:
        values = (turns if path == ROTATION else vectors)[first : first + keys]
        curves.append(Curve(target, path, times if keys > 1 else start, values))
    return AnimStack(name, curves)
