"""The figure in few triangles, for crowds: tubes through the full figure's cross-sections."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from . import shape
from .figure import Figure
from .maths import Floats, Spline, vector
from .mesh import Mesh, join, mesh_rings
from .skeleton import ANKLE, ARM_FRAME, HIP, MIRROR, SHOULDER
from .skinning import body_weights, rigid_weights

_HEAD = Spline([
    (1.575, -0.030, 0.030, 0.010, 0.085),
    (1.610, -0.058, 0.058, -0.040, 0.100),
    (1.655, -0.072, 0.072, -0.076, 0.104),
    (1.730, -0.076, 0.076, -0.096, 0.100),
    (1.775, -0.054, 0.054, -0.068, 0.070),
    (1.800, -0.020, 0.020, -0.026, 0.028),
])  # fmt: skip
_ARM_AND_HAND = Spline([
    (-0.055, -0.020, 0.020, -0.025, 0.025),
    (-0.01, -0.055, 0.056, -0.060, 0.060),
    *((down, *shape.ARM(down)) for down in (0.10, 0.25, 0.33, 0.44, 0.52)),
    (0.62, -0.022, 0.020, -0.046, 0.052),
    (0.71, -0.040, -0.010, -0.034, 0.034),
])  # fmt: skip


def _tube(
    sections: Spline,
    stations: Sequence[float],
    sides: int,
    place: Callable[[float, float, float], Floats],
    dark: Callable[[float, float], bool],
) -> Mesh:
    """`place` takes a point from (along, u, v) into the model, and `dark` picks faces by (along, v)."""
    angles = (np.arange(sides) + 0.5) * 2.0 * np.pi / sides
    local = []
    for along in stations:
        low_u, high_u, low_v, high_v = sections(along)
        # A polygon inside the section would look thinner than it.
        u = (low_u + high_u + 1.06 * (high_u - low_u) * np.sin(angles)) / 2.0
        v = (low_v + high_v + 1.06 * (high_v - low_v) * np.cos(angles)) / 2.0
        local.append(np.stack([np.full(sides, along), u, v], axis=1))
    mesh = mesh_rings(np.array([[place(*point) for point in ring] for ring in local]), accented=False)
    first, second, third = (mesh.positions - mesh.positions.mean(axis=0))[mesh.triangles.T]
    if (first * np.cross(second, third)).sum() < 0.0:
        mesh = replace(mesh, normals=-mesh.normals, triangles=mesh.triangles[:, ::-1])
    corners = np.vstack([*local, local[0].mean(axis=0), local[-1].mean(axis=0)])[mesh.triangles]
    middles = (corners.min(axis=1) + corners.max(axis=1)) / 2.0
    return replace(mesh, accented=np.array([dark(along, v) for along, _, v in middles]))


def _upright(y: float, x: float, z: float) -> Floats:
    return vector(x, y, z)


def _on_the_leg(y: float, x: float, z: float) -> Floats:
    return vector(x + ANKLE[0] + (HIP[0] - ANKLE[0]) * (y - ANKLE[1]) / (HIP[1] - ANKLE[1]), y, z)


def build_low_poly_figure() -> Figure:
    torso = _tube(
        shape.TORSO,
        (0.84, 0.90, 0.97, 1.04, 1.13, 1.22, 1.33, 1.43, 1.495, 1.53, 1.56, 1.61),
        12,
        lambda y, x, z: vector(x, y, z + 0.4 * max(y - 1.55, 0.0)),
        lambda y, _: not 1.22 < y < 1.53,
    )
    leg = _tube(
        shape.LEG,
        (0.06, 0.14, 0.24, 0.37, 0.46, 0.515, 0.57, 0.70, 0.82, 0.92, 1.0),
        10,
        _on_the_leg,
        lambda y, _: y < 0.14 or 0.46 < y < 0.57 or y > 0.92,
    )
    foot = _tube(
        shape.FOOT,
        (-0.065, -0.02, 0.05, 0.135, 0.205),
        8,
        lambda z, x, y: vector(x + ANKLE[0], max(y, 0.0), z),
        lambda z, _: z > 0.135,
    )
    arm = _tube(
        _ARM_AND_HAND,
        (-0.055, -0.01, 0.10, 0.25, 0.295, 0.335, 0.42, 0.52, 0.56, 0.62, 0.71),
        8,
        lambda down, outward, forward: SHOULDER + ARM_FRAME @ vector(outward, -down, forward),
        lambda down, _: 0.25 < down < 0.335 or down > 0.52,
    )
    head = _tube(
        _HEAD, (1.575, 1.61, 1.655, 1.73, 1.775, 1.8), 10, _upright, lambda y, z: 1.655 < y < 1.73 and z > 0.0
    )
    left = join([leg, foot, arm])
    right = Mesh(left.positions * MIRROR, left.normals * MIRROR, left.triangles[:, ::-1], left.accented)
    body = join([torso, left, right])
    weights = np.vstack([body_weights(body.positions), rigid_weights(len(head.positions), "Head")])
    return Figure(join([body, head]), weights)
