"""Assembling the body, head and hands into one skinned mesh."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from . import shape
from .cutting import Panel, cut_panels
from .hand import left_hand
from .maths import Floats
from .mesh import Field, Mesh, join, mesh_surface
from .panels import BODY_INLAYS, BODY_PANELS, HEAD_PANELS
from .plating import raise_shell
from .skeleton import MIRROR
from .skinning import body_weights, rigid_weights


@dataclass(frozen=True)
class Figure:
    mesh: Mesh
    weights: Floats
    """One row for each vertex and one column for each bone."""


def _samples(*runs: tuple[float, float], end: float) -> Floats:
    """Grid positions from (start, spacing) runs."""
    stops = [start for start, _ in runs[1:]] + [end]
    pieces = [
        np.linspace(start, stop, round((stop - start) / spacing), endpoint=False)
        for (start, spacing), stop in zip(runs, stops, strict=True)
    ]
    return np.concatenate([*pieces, [end]])


def _both_sides(samples: Floats) -> Floats:
    return np.concatenate([-samples[:0:-1], samples])


def _panelled(
    surface: Field, axes: Sequence[Floats], panels: Iterable[Panel], inlays: Iterable[Panel] = ()
) -> Mesh:
    mesh = cut_panels(mesh_surface(surface, axes), surface, panels, inlays)
    return raise_shell(mesh, shape.PLATE_THICKNESS)


def build_figure() -> Figure:
    # Samples on the midline keep the thighs apart. Rows are closest at the soles and the knees.
    body_grid = [
        _both_sides(_samples((0.0, 0.02), end=0.55)),
        _samples(
            (-0.007, 0.012), (0.03, 0.02), (0.15, 0.032), (0.44, 0.02), (0.6, 0.032), (0.8, 0.023), end=1.7
        ),
        _samples((-0.151, 0.0195), end=0.24),
    ]
    head_grid = [
        _both_sides(_samples((0.0, 0.016), end=0.1)),
        _samples((1.551, 0.016), end=1.823),
        _samples((-0.121, 0.017), end=0.13),
    ]
    body = _panelled(shape.body, body_grid, BODY_PANELS.values(), BODY_INLAYS.values())
    left = left_hand()
    right = Mesh(left.positions * MIRROR, left.normals * MIRROR, left.triangles[:, ::-1], left.accented)
    rigid = {
        "Head": _panelled(shape.head, head_grid, HEAD_PANELS.values()),
        "LeftHand": left,
        "RightHand": right,
    }
    weights = [rigid_weights(len(part.positions), bone) for bone, part in rigid.items()]
    return Figure(join([body, *rigid.values()]), np.vstack([body_weights(body.positions), *weights]))
