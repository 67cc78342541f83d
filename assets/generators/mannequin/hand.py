"""A relaxed left hand, lofted because fingers are thinner than the body's meshing grid.

It is modelled hanging from the origin: fingers down, thumb towards +Z, palm towards -X.
"""

import numpy as np

from .maths import Floats, rotation, unit, vector
from .mesh import Mesh, join, mesh_rings
from .skeleton import ARM_FRAME, WRIST

# Distance below the wrist, sideways shift, half thickness, half width.
_PALM = [
    (-0.006, 0.000, 0.012, 0.018),
    (0.004, 0.000, 0.019, 0.026),
    (0.024, -0.001, 0.021, 0.035),
    (0.050, 0.000, 0.020, 0.042),
    (0.078, 0.000, 0.017, 0.045),
    (0.094, -0.002, 0.015, 0.044),
    (0.101, -0.004, 0.009, 0.038),
]
# Position across the palm, length, curl at each joint.
_FINGERS = [(0.031, 0.088, 27.0), (0.0105, 0.096, 32.0), (-0.0105, 0.090, 36.0), (-0.031, 0.074, 40.0)]


def _palm() -> Mesh:
    angles = np.linspace(0.0, 2.0 * np.pi, 14, endpoint=False) + 0.5 * np.pi / 7
    circle = np.stack([np.cos(angles), np.zeros_like(angles), np.sin(angles)], axis=1)
    rounded_box = circle / (np.abs(circle) ** 3).sum(axis=1, keepdims=True) ** (1 / 3)
    rings = [vector(x, -down, 0) + rounded_box * vector(thick, 0, wide) for down, x, thick, wide in _PALM]
    return mesh_rings(np.array(rings), accented=False)


def _digit(joints: list[Floats], base_radius: float, tip_radius: float) -> Mesh:
    path = np.array(joints)
    tip = unit(path[-1] - path[-2])
    path = np.vstack([path, path[-1] + tip * tip_radius * 0.75])
    radii = np.append(np.linspace(base_radius, tip_radius, len(joints)), tip_radius * 0.55)
    along = unit(np.gradient(path, axis=0))
    u = unit(np.cross(vector(0, 0, 1), along))
    v = np.cross(along, u)
    angles = np.linspace(0.0, 2.0 * np.pi, 7, endpoint=False)[:, None]
    circles = np.cos(angles) * u[:, None] + np.sin(angles) * v[:, None]
    return mesh_rings(path[:, None] + circles * radii[:, None, None], accented=True)


def _finger(across: float, reach: float, curl: float) -> Mesh:
    joints = [vector(0.0, -0.078, across), vector(-0.003, -0.096, across)]
    for bends, share in enumerate((0.42, 0.30, 0.20), start=1):
        joints.append(joints[-1] + rotation(roll=-curl * bends) @ vector(0, -reach * share, across * 0.04))
    return _digit(joints, 0.0118, 0.0088)


def _thumb() -> Mesh:
    joints = [
        (-0.004, -0.028, 0.010),
        (-0.016, -0.048, 0.039),
        (-0.028, -0.078, 0.051),
        (-0.039, -0.102, 0.048),
    ]
    return _digit([vector(*joint) for joint in joints], 0.016, 0.0098)


def left_hand() -> Mesh:
    hand = join([_palm(), _thumb(), *(_finger(*finger) for finger in _FINGERS)])
    return Mesh(
        hand.positions @ ARM_FRAME.T + WRIST, hand.normals @ ARM_FRAME.T, hand.triangles, hand.accented
    )
