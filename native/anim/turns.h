// Rotations as vectors, whose length is their angle, for the stages that bend a finished pose.
#pragma once

#include "anim/space.h"

#include <algorithm>

namespace cinder::anim::secondary {

using Double3 = std::array<double, 3>;
using Pose = std::vector<Transform>; // a bone each, in the world

inline Vec vec_of(const Double3& v) { return {v[0], v[1], v[2]}; }
inline Vec between(Vec a, Vec b, double t) { return a + (b - a) * t; }
inline Vec no_longer_than(Vec v, double most) { return v * std::min(1.0, most / std::max(length(v), 1e-12)); }
inline double eased(double t) {
    t = std::clamp(t, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

inline Transform shift_by(Vec by) { return Transform().taking({}, by); }

inline Transform turn_by(Vec turn) {
    const double angle = length(turn), cosine = std::cos(angle), sine = std::sin(angle);
    const Vec axis = unit(turn);
    const auto turned = [&](Vec v) {
        return v * cosine + cross(axis, v) * sine + axis * (dot(axis, v) * (1 - cosine));
    };
    return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}), {}};
}

inline Vec turn_of_quaternion(Vec axis, double w) {
    return unit(axis) * (2 * std::atan2(length(axis), std::abs(w)) * (w < 0 ? -1 : 1));
}

// The inverse of `turn_by`. It starts from the quaternion's largest component, so half turns are as exact.
inline Vec turn_of(const Transform& m) {
    const Vec skew{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x};
    const double trace = m.x.x + m.y.y + m.z.z, largest = std::max({trace, m.x.x, m.y.y, m.z.z});
    const double xy = m.x.y + m.y.x, xz = m.x.z + m.z.x, yz = m.y.z + m.z.y, own = 1 + 2 * largest - trace;
    if (largest == trace)
        return turn_of_quaternion(skew, own);
    if (largest == m.x.x)
        return turn_of_quaternion({own, xy, xz}, skew.x);
    return largest == m.y.y ? turn_of_quaternion({xy, own, yz}, skew.y)
                            : turn_of_quaternion({xz, yz, own}, skew.z);
}

// Without its scale, shear or mirror. One that is scaled to nothing is not turned.
inline Transform rigid(const Transform& m) {
    const Vec x = unit(m.x), z = cross(x, unit(m.y));
    return length(z) > 1e-6 ? Transform{x, cross(unit(z), x), unit(z), m.origin} : shift_by(m.origin);
}

// The point of a segment that is nearest to another.
inline Vec nearest_on(Vec from, Vec to, Vec point) {
    const Vec span = to - from;
    return from + span * std::clamp(dot(point - from, span) / std::max(dot(span, span), 1e-18), 0.0, 1.0);
}

} // namespace cinder::anim::secondary
