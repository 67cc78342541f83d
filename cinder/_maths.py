"""Vectors and quaternions (x, y, z, w), and the checks that keep bad numbers out of native code."""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinder._errors import BadValueError, printable
from cinder._schema import FARTHEST

Vec3: TypeAlias = tuple[float, float, float]
Quat: TypeAlias = tuple[float, float, float, float]
Floats: TypeAlias = NDArray[np.floating[Any]]
Float32s: TypeAlias = NDArray[np.float32]
Float64s: TypeAlias = NDArray[np.float64]
VectorLike: TypeAlias = Sequence[float] | NDArray[Any]

ZERO: Vec3 = (0.0, 0.0, 0.0)
IDENTITY: Quat = (0.0, 0.0, 0.0, 1.0)
UP = np.array([0.0, 1.0, 0.0])
GROUND = np.array([1.0, 0.0, 1.0])
"""Multiplies a vector to leave its part along the ground."""


def _refuse(name: str, wanted: str, value: object) -> BadValueError:
    return BadValueError(f"{name} must be {wanted}, not {printable(repr(value))[:80]}")


def scalar(value: Any, name: str, low: float = -FARTHEST, high: float = FARTHEST) -> float:
    """The value as a float. It raises unless that is from `low` to `high`; `name` is for the message."""
    try:
        if low <= value <= high:
            return float(value)
    except (TypeError, ValueError):
        pass
    raise _refuse(name, f"a number from {low:g} to {high:g}", value)


def whole(value: object, name: str, low: int, high: int) -> int:
    """The value as an int. It raises unless that is a whole number from `low` to `high`."""
    if isinstance(value, int | np.integer) and low <= value <= high:
        return int(value)
    raise _refuse(name, f"a whole number from {low} to {high}", value)


def vec3(value: Any, name: str, limit: float = FARTHEST) -> Vec3:
    """The value as three floats. It raises unless each is within `limit` of zero."""
    try:
        x, y, z = value
        if abs(x) <= limit and abs(y) <= limit and abs(z) <= limit:
            return (float(x), float(y), float(z))
    except (TypeError, ValueError):
        pass
    raise _refuse(name, f"three numbers, each within {limit:g} of zero", value)


def direction(value: Any, name: str) -> Vec3:
    """The value as a unit vector. It raises if that has no length."""
    x, y, z = vec3(value, name)
    length = math.hypot(x, y, z)
    if length < 1e-12:
        raise _refuse(name, "a direction", value)
    return (x / length, y / length, z / length)


def quat(value: Any, name: str = "rotation") -> Quat:
    """The value as a unit quaternion. It raises if that has no length."""
    try:
        x, y, z, w = value
        length = math.hypot(x, y, z, w)
        if 1e-6 < length < math.inf:
            return (float(x / length), float(y / length), float(z / length), float(w / length))
    except (TypeError, ValueError, OverflowError):
        pass
    raise _refuse(name, "a quaternion (x, y, z, w) that is not all zeros", value)


def rows(value: ArrayLike, width: int, name: str, count: int | None = None) -> Float32s:
    """The value as a contiguous (n, width) array of bounded numbers.

    With `count`, one row may stand for all.
    """
    try:
        with np.errstate(over="ignore"):
            array = np.asarray(value, dtype=np.float32)
        if array.size == 0:
            array = array.reshape(0, width)
        if count is not None:
            array = np.broadcast_to(array, (count, width))
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0, np.float32)
    if array.ndim != 2 or array.shape[1] != width:
        raise BadValueError(
            f"{name} must be numbers in the shape ({'n' if count is None else count}, {width})"
        )
    if not -FARTHEST <= array.min(initial=0) <= array.max(initial=0) <= FARTHEST:
        row = int(np.argmin((np.abs(array) <= FARTHEST).all(axis=1)))
        raise _refuse(f"row {row} of {name}", f"numbers within {FARTHEST:g} of zero", array[row].tolist())
    return np.ascontiguousarray(array)


def unit_rows(value: ArrayLike, width: int, name: str, count: int) -> Float32s:
    """The value as an array of `count` checked rows, each scaled to a length of one."""
    array = rows(value, width, name, count)
    lengths = np.sqrt(np.einsum("ij,ij->i", array, array))[:, None]
    if count and lengths.min() < 1e-12:
        raise BadValueError(f"row {int(lengths.argmin())} of {name} is all zeros; it must have a direction")
    return np.asarray(array / lengths, dtype=np.float32)


def shortest_float(single: float) -> float:
    """Undoes the trip through a 32-bit float, so that a setting of 1.8 reads back as 1.8."""
    return float(str(np.float32(single)))


def quat_multiply(a: ArrayLike, b: ArrayLike) -> Floats:
    """The rotation `b` followed by `a`. Like the functions below, it takes one or an array of them."""
    first, second = np.asarray(a, float), np.asarray(b, float)
    ax, ay, az, aw = (first[..., axis] for axis in range(4))
    bx, by, bz, bw = (second[..., axis] for axis in range(4))
    parts = (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )
    return np.stack(parts, axis=-1)


def quat_matrix(rotation: ArrayLike) -> Floats:
    """The 3x3 matrix of each unit quaternion."""
    q = np.asarray(rotation, float)
    # For one rotation, Python's floats are ten times faster than numpy's.
    x, y, z, w = q.tolist() if q.ndim == 1 else np.moveaxis(q, -1, 0)
    entries = (
        *(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
        *(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
        *(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
    )
    return (np.array(entries) if q.ndim == 1 else np.stack(entries, axis=-1)).reshape(*q.shape[:-1], 3, 3)


def rotate(rotation: ArrayLike, vector: ArrayLike) -> Floats:
    """Each vector, rotated by its quaternion."""
    return np.asarray((quat_matrix(rotation) @ np.asarray(vector, float)[..., None])[..., 0])


def quat_from_turn(turn: ArrayLike) -> Floats:
    """The quaternion of each rotation vector: an axis scaled by its angle in radians."""
    vector = np.asarray(turn, float)
    half = np.linalg.norm(vector, axis=-1, keepdims=True) / 2
    return np.asarray(np.concatenate([vector / 2 * np.sinc(half / np.pi), np.cos(half)], axis=-1))


def quat_from_degrees(angles: VectorLike) -> Quat:
    """The quaternion of angles about X, Y and Z, applied as roll (Z), then pitch (X), then yaw (Y)."""
    (sx, cx), (sy, cy), (sz, cz) = ((math.sin(h), math.cos(h)) for h in (math.radians(a) / 2 for a in angles))
    x, y = cy * sx * cz + sy * cx * sz, sy * cx * cz - cy * sx * sz
    return quat((x, y, cy * cx * sz - sy * sx * cz, cy * cx * cz + sy * sx * sz))


def degrees_from_matrix(rotation: Floats) -> Vec3:
    """The angles that `quat_from_degrees` takes, for a matrix whose first three columns have unit length."""
    level = math.hypot(rotation[1, 0], rotation[1, 1])
    pitch = math.atan2(-rotation[1, 2], level)
    if level < 1e-6:  # straight up or down, yaw and roll are the same turn
        yaw, roll = math.atan2(-rotation[2, 0], rotation[0, 0]), 0.0
    else:
        yaw, roll = math.atan2(rotation[0, 2], rotation[2, 2]), math.atan2(rotation[1, 0], rotation[1, 1])
    other = (math.remainder(each, math.tau) for each in (math.pi - pitch, yaw + math.pi, roll + math.pi))
    # Two sets of angles give each rotation, and the smaller reads better.
    x, y, z = map(math.degrees, min((pitch, yaw, roll), tuple(other), key=lambda each: sum(map(abs, each))))
    return (x, y, z)


def nlerp(a: Floats, b: Floats, t: float) -> Floats:
    """The normalised blend of quaternions, the share `t` of the way from `a` to `b` on the short arc."""
    mixed = a * (1 - t) + b * np.copysign(t, np.sum(a * b, axis=-1, keepdims=True))
    return np.asarray(mixed / np.linalg.norm(mixed, axis=-1, keepdims=True))


def compose(translation: ArrayLike, rotation: ArrayLike, scale: ArrayLike = 1.0) -> Floats:
    """The 4x4 matrices of these translations, rotations and scales. They act on column vectors."""
    linear = quat_matrix(rotation)
    matrix = np.zeros((*linear.shape[:-2], 4, 4))
    matrix[..., :3, :3] = linear * np.atleast_1d(np.asarray(scale, float))[..., None, :]
    matrix[..., :3, 3] = translation
    matrix[..., 3, 3] = 1
    return matrix


def unit(vectors: Floats) -> Floats:
    """Each vector scaled to a length of one. A zero vector stays zero."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30))


def turned(rotations: Floats, vectors: Floats) -> Floats:
    """Each vector, rotated by its 3x3 matrix."""
    return np.asarray((rotations @ vectors[..., None])[..., 0])


def square(rows: Floats) -> Floats:
    """Full 4x4 matrices, made from their top three rows."""
    matrices = np.zeros((*rows.shape[:-2], 4, 4))
    matrices[..., :3, :], matrices[..., 3, 3] = rows[..., :3, :], 1
    return matrices


def quat_from_matrix(matrices: Floats) -> Floats:
    """The unit quaternion of each 3x3 rotation matrix."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrices, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components; the largest is the best conditioned.
    products = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    products = np.moveaxis(products, (0, 1), (-2, -1))
    best = np.argmax(np.diagonal(products, axis1=-2, axis2=-1), axis=-1)
    rows = np.take_along_axis(products, best[..., None, None], axis=-2)[..., 0, :]
    return np.asarray(rows / np.linalg.norm(rows, axis=-1, keepdims=True))


def rotations_of(matrices: Floats) -> Floats:
    """The 3x3 part of each matrix, without its scale or shear. A mirrored matrix stays mirrored."""
    x = unit(matrices[..., :3, 0])
    y = unit(matrices[..., :3, 1] - x * (matrices[..., :3, 1] * x).sum(axis=-1, keepdims=True))
    z = np.cross(x, y)
    z *= np.where((z * matrices[..., :3, 2]).sum(axis=-1, keepdims=True) < 0, -1, 1)
    return np.stack([x, y, z], axis=-1)


def swing(start: Floats, end: Floats) -> Floats:
    """The 3x3 matrix of the shortest rotation that takes the direction `start` to `end`."""
    start, end = np.broadcast_arrays(unit(start), unit(end))
    cosine = (start * end).sum(axis=-1, keepdims=True)
    # Opposite directions have no shortest turn, and any axis across them will do.
    axis = np.where(cosine < -1 + 1e-9, np.cross(start, (0.36, 0.48, 0.8)), np.cross(start, end))
    return quat_matrix(unit(np.concatenate([axis, 1 + cosine], axis=-1)))


def about_up(angles: Floats | float) -> Floats:
    """The 3x3 matrix of a rotation about +Y by each angle, in radians."""
    return quat_matrix(quat_from_turn(np.multiply.outer(angles, UP)))


def dot(a: Floats, b: Floats) -> Floats:
    """The dot product along the last axis, which is kept with a length of one."""
    return np.asarray(np.einsum("...i,...i->...", a, b)[..., None])


def unit_rotations(quaternions: Floats) -> Floats:
    """Each quaternion scaled to a length of one. One that is all zeros becomes the identity."""
    lengths = np.sqrt(dot(quaternions, quaternions))
    if lengths.min(initial=1) > 1e-12:
        return np.asarray(quaternions / lengths, float)
    return np.where(lengths > 1e-12, quaternions / np.maximum(lengths, 1e-12), (0, 0, 0, 1))


def on_short_arcs(turns: Floats) -> Floats:
    """Negates quaternion keys, in place, so that each blends with the one before by the short arc."""
    if len(turns) > 1 and (opposed := dot(turns[1:], turns[:-1]) < 0).any():
        turns[1:] *= np.cumprod(np.where(opposed, -1, 1), axis=0)
    return turns
