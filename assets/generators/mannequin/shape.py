"""The figure as implicit surfaces: negative inside, and close to a distance near the surface."""

import numpy as np

from .maths import Floats, Spline, length, vector
from .skeleton import ANKLE, HEEL_CENTRE_Z, HEEL_RADIUS, HEIGHT, HIP, TOE_TIP_Z, arm_space

PLATE_THICKNESS = 0.004

# Cross-sections: position along the part, then the extents inner, outer, back and front.
TORSO = Spline([
    (0.84, -0.040, 0.040, -0.050, 0.035),
    (0.90, -0.105, 0.105, -0.085, 0.072),
    (0.97, -0.146, 0.146, -0.098, 0.090),
    (1.03, -0.146, 0.146, -0.090, 0.096),
    (1.11, -0.130, 0.130, -0.072, 0.098),
    (1.19, -0.139, 0.139, -0.080, 0.106),
    (1.28, -0.162, 0.162, -0.102, 0.117),
    (1.37, -0.174, 0.174, -0.116, 0.120),
    (1.44, -0.170, 0.170, -0.114, 0.098),
    (1.495, -0.142, 0.142, -0.098, 0.055),
    (1.56, -0.055, 0.055, -0.070, 0.010),
])  # fmt: skip
LEG = Spline([
    (0.05, -0.032, 0.032, -0.042, 0.038),
    (0.13, -0.032, 0.032, -0.040, 0.036),
    (0.22, -0.040, 0.041, -0.052, 0.039),
    (0.32, -0.054, 0.053, -0.075, 0.045),
    (0.39, -0.057, 0.059, -0.081, 0.049),
    (0.47, -0.048, 0.050, -0.058, 0.053),
    (0.52, -0.052, 0.051, -0.052, 0.063),
    (0.59, -0.061, 0.059, -0.055, 0.068),
    (0.70, -0.072, 0.079, -0.074, 0.090),
    (0.81, -0.080, 0.087, -0.086, 0.096),
    (0.92, -0.076, 0.083, -0.084, 0.084),
    (1.02, -0.050, 0.052, -0.050, 0.050),
])  # fmt: skip
ARM = Spline([
    (0.00, -0.044, 0.048, -0.050, 0.050),
    (0.10, -0.043, 0.047, -0.054, 0.050),
    (0.17, -0.044, 0.045, -0.053, 0.055),
    (0.24, -0.040, 0.040, -0.046, 0.046),
    (0.29, -0.038, 0.038, -0.043, 0.037),
    (0.36, -0.042, 0.046, -0.047, 0.048),
    (0.44, -0.034, 0.035, -0.039, 0.040),
    (0.52, -0.023, 0.023, -0.030, 0.030),
    (0.57, -0.019, 0.019, -0.026, 0.026),
])  # fmt: skip
# Along Z, with bottom and top in place of back and front. The floor cuts the bottom flat.
FOOT = Spline([
    (-0.08, -0.028, 0.028, -0.030, 0.070),
    (-0.03, -0.038, 0.038, -0.040, 0.100),
    (0.03, -0.040, 0.042, -0.050, 0.104),
    (0.08, -0.045, 0.048, -0.040, 0.074),
    (0.135, -0.051, 0.052, -0.026, 0.051),
    (0.18, -0.049, 0.043, -0.020, 0.042),
    (0.22, -0.038, 0.020, -0.014, 0.032),
])  # fmt: skip
_FACE = Spline([
    (1.565, -0.032, 0.032, 0.020, 0.094),
    (1.600, -0.055, 0.055, -0.028, 0.099),
    (1.640, -0.067, 0.067, -0.064, 0.103),
    (1.690, -0.072, 0.072, -0.078, 0.104),
    (1.740, -0.062, 0.062, -0.066, 0.088),
])  # fmt: skip


def blend(a: Floats, b: Floats, radius: float) -> Floats:
    """A union whose crease is filleted."""
    overlap = np.maximum(radius - np.abs(a - b), 0.0) / radius
    return np.asarray(np.minimum(a, b) - overlap**3 * radius / 6.0)


def trim(a: Floats, b: Floats, radius: float) -> Floats:
    """An intersection whose edge is rounded."""
    return -blend(-a, -b, radius)


def ellipsoid(points: Floats, centre: Floats, radii: Floats) -> Floats:
    scaled = (points - centre) / radii
    size = length(scaled) + 1e-9
    return size * (size - 1.0) / (length(scaled / radii) + 1e-9)


def left_side(points: Floats) -> Floats:
    return np.stack([np.abs(points[:, 0]), points[:, 1], points[:, 2]], axis=1)


def _loft(sections: Spline, along: Floats, u: Floats, v: Floats, squareness: float) -> Floats:
    low_u, high_u, low_v, high_v = sections(along)
    half_u, half_v = (high_u - low_u) / 2.0, (high_v - low_v) / 2.0
    size = np.abs((u - low_u) / half_u - 1.0) ** squareness
    size += np.abs((v - low_v) / half_v - 1.0) ** squareness
    return np.asarray((size ** (1.0 / squareness) - 1.0) * np.minimum(half_u, half_v))


def torso(left: Floats) -> Floats:
    x, y, z = left.T
    trunk = trim(_loft(TORSO, y, x, z, 2.4), np.maximum(0.845 - y, y - 1.56), 0.04)
    # Rounding |x| keeps paired muscles from meeting in a crease too sharp for the mesh.
    paired = np.stack([np.hypot(x, 0.012), y, z], axis=1)
    pectoral = ellipsoid(paired, vector(0.070, 1.385, 0.066), vector(0.098, 0.080, 0.051))
    shoulder_blade = ellipsoid(paired, vector(0.072, 1.385, -0.070), vector(0.085, 0.110, 0.043))
    buttock = ellipsoid(paired, vector(0.058, 0.94, -0.040), vector(0.085, 0.095, 0.068))
    collar = ellipsoid(left, vector(0.11, 1.465, -0.02), vector(0.10, 0.038, 0.055))
    neck = np.hypot(x, (z + 0.014 - 0.16 * (y - 1.55)) / 1.06) - 0.052
    trunk = blend(blend(trunk, pectoral, 0.025), shoulder_blade, 0.025)
    trunk = blend(blend(trunk, buttock, 0.03), collar, 0.03)
    return blend(trunk, trim(neck, np.abs(y - 1.56) - 0.10, 0.02), 0.04)


def arm(left: Floats) -> Floats:
    local = arm_space(left)
    outward, down, forward = local.T
    limb = trim(_loft(ARM, down, outward, forward, 2.0), np.maximum(-down, down - 0.572), 0.03)
    deltoid = ellipsoid(local, vector(0.002, 0.022, 0.0), vector(0.060, 0.082, 0.066))
    return blend(limb, deltoid, 0.025)


def leg(left: Floats) -> Floats:
    x, y, z = left.T
    axis_x = ANKLE[0] + (HIP[0] - ANKLE[0]) * (y - ANKLE[1]) / (HIP[1] - ANKLE[1])
    limb = trim(_loft(LEG, y, x - axis_x, z, 2.1), np.maximum(0.04 - y, y - 1.02), 0.04)
    foot = _loft(FOOT, z, x - ANKLE[0], y, 2.6)
    foot = trim(foot, np.maximum(HEEL_CENTRE_Z - HEEL_RADIUS - z, z - TOE_TIP_Z), 0.05)
    behind, below = np.maximum(HEEL_CENTRE_Z - z, 0.0), np.maximum(HEEL_RADIUS - y, 0.0)
    return trim(blend(limb, foot, 0.035), np.hypot(behind, below) - HEEL_RADIUS, 0.014)


def body(points: Floats) -> Floats:
    """Everything but the head and the hands."""
    left = left_side(points)
    return blend(blend(torso(left), leg(left), 0.03), arm(left), 0.025)


def head(points: Floats) -> Floats:
    x, y, z = points.T
    skull = ellipsoid(points, vector(0.0, HEIGHT - PLATE_THICKNESS - 0.09, 0.002), vector(0.076, 0.09, 0.098))
    face = trim(_loft(_FACE, y, x, z, 2.1), np.maximum(1.574 - y, y - 1.74), 0.03)
    return blend(skull, face, 0.025)
