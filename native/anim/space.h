// Vectors, rotations and transforms in doubles, for the few joints that are placed in the world.
#pragma once

#include "anim/pose.h"

#include <cmath>

namespace cinder::anim {

struct Vec {
    double x = 0, y = 0, z = 0;
};

constexpr Vec kUp{0, 1, 0};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec operator*(Vec a, double k) { return {a.x * k, a.y * k, a.z * k}; }
inline double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vec cross(Vec a, Vec b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(Vec a) { return std::sqrt(dot(a, a)); }
inline Vec flat(Vec a) { return {a.x, 0, a.z}; }
// Of no length, it stays so.
inline Vec unit(Vec a) { return a * (1 / std::max(length(a), 1e-12)); }

struct Transform {
    Vec x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;

    Vec turn(Vec v) const { return x * v.x + y * v.y + z * v.z; }
    Vec operator()(Vec point) const { return turn(point) + origin; }
    Transform operator*(const Transform& first) const {
        return {turn(first.x), turn(first.y), turn(first.z), (*this)(first.origin)};
    }
    // The same turn, placed so that it takes one point to another.
    Transform taking(Vec from, Vec to) const { return {x, y, z, to - turn(from)}; }
    // Only for a turn with an even scale.
    Transform inverse() const {
        const double k = 1 / std::max(dot(x, x), 1e-300);
        const Transform back{Vec{x.x, y.x, z.x} * k, Vec{x.y, y.y, z.y} * k, Vec{x.z, y.z, z.z} * k, {}};
        return back.taking(origin, {});
    }
};

// The shortest turn from one direction to another. Between opposites there is none, and it does not turn.
inline Transform turn_between(Vec from, Vec to) {
    const Vec axis = cross(unit(from), unit(to));
    const double cosine = dot(unit(from), unit(to));
    if (cosine < -0.9999)
        return {};
    const auto turned = [&](Vec v) {
        return v + cross(axis, v) + cross(axis, cross(axis, v)) * (1 / (1 + cosine));
    };
    return {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}), {}};
}

inline Transform widened(const Affine& a) {
    const auto column = [&](size_t c) { return Vec{a.m[0][c], a.m[1][c], a.m[2][c]}; };
    return {column(0), column(1), column(2), column(3)};
}

inline Affine narrowed(const Transform& t) {
    return {{{float(t.x.x), float(t.y.x), float(t.z.x), float(t.origin.x)},
             {float(t.x.y), float(t.y.y), float(t.z.y), float(t.origin.y)},
             {float(t.x.z), float(t.y.z), float(t.z.z), float(t.origin.z)}}};
}

} // namespace cinder::anim
