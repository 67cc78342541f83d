// A turn as a unit quaternion, which is much cheaper to make and to chain than a `Transform` is.
#pragma once

#include "anim/space.h"

namespace cinder::anim {

struct Rotor {
    Vec v;
    double w = 1;

    Vec operator()(Vec a) const {
        const Vec twice = cross(v, a) * 2;
        return a + twice * w + cross(v, twice);
    }
    Rotor operator*(const Rotor& first) const {
        return {first.v * w + v * first.w + cross(v, first.v), w * first.w - dot(v, first.v)};
    }
    Rotor inverse() const { return {v * -1, w}; }
    Transform taking(Vec from, Vec to) const {
        const Vec t = v * 2;
        const double xx = t.x * v.x, yy = t.y * v.y, zz = t.z * v.z, xy = t.x * v.y, xz = t.x * v.z,
                     yz = t.y * v.z;
        const double wx = t.x * w, wy = t.y * w, wz = t.z * w;
        const Transform turn{{1 - yy - zz, xy + wz, xz - wy},
                             {xy - wz, 1 - xx - zz, yz + wx},
                             {xz + wy, yz - wx, 1 - xx - yy},
                             {}};
        return turn.taking(from, to);
    }
};

inline Rotor normalised(Vec v, double w) {
    const double squared = dot(v, v) + w * w, k = 1 / std::sqrt(squared);
    return squared > 1e-200 ? Rotor{v * k, w * k} : Rotor{};
}

// The shortest turn between two vectors whose lengths multiply to `lengths`. Between opposites there is none.
inline Rotor rotor_between(Vec from, Vec to, double lengths) {
    return normalised(cross(from, to), lengths + dot(from, to));
}
inline Rotor rotor_between(Vec from, Vec to) {
    return rotor_between(from, to, std::sqrt(dot(from, from) * dot(to, to)));
}

// About an axis of unit length. A ratio of polynomials stands for the tangent of half the angle: it is good
// to a tenth of a degree at two radians, and to one and a half degrees at a half turn.
inline Rotor rotor_about(Vec axis, double angle) {
    if (angle == 0)
        return {};
    const double half = angle / 2, squared = half * half;
    return normalised(axis * (half * (15 - squared)), 15 - 6 * squared);
}

} // namespace cinder::anim
