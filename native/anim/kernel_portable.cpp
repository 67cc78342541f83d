// The pose kernel for any processor.
#include "anim/pose.h"

#include <cmath>

namespace cinder::anim {
namespace {

struct Lanes {
    Lanes(float all = 0) { std::fill_n(v, kLanes, all); }
    float v[kLanes];
};

template <class Make>
Lanes each_lane(Make make) {
    Lanes out;
    for (size_t i = 0; i < kLanes; ++i)
        out.v[i] = make(i);
    return out;
}

// clang-format off
inline Lanes operator+(Lanes a, Lanes b) { return each_lane([&](size_t i) { return a.v[i] + b.v[i]; }); }
inline Lanes operator-(Lanes a, Lanes b) { return each_lane([&](size_t i) { return a.v[i] - b.v[i]; }); }
inline Lanes operator*(Lanes a, Lanes b) { return each_lane([&](size_t i) { return a.v[i] * b.v[i]; }); }
inline Lanes operator/(Lanes a, Lanes b) { return each_lane([&](size_t i) { return a.v[i] / b.v[i]; }); }
inline Lanes root(Lanes a) { return each_lane([&](size_t i) { return std::sqrt(a.v[i]); }); }
inline Lanes load(const float* from) { return each_lane([&](size_t i) { return from[i]; }); }
// clang-format on
inline void store(Lanes a, float* to) { std::copy_n(a.v, kLanes, to); }

inline Lanes with_sign_of(Lanes size, Lanes sign) {
    return each_lane([&](size_t i) { return std::copysign(size.v[i], sign.v[i]); });
}

inline Lanes where_below(Lanes a, Lanes limit, Lanes then, Lanes otherwise) {
    return each_lane([&](size_t i) { return a.v[i] < limit.v[i] ? then.v[i] : otherwise.v[i]; });
}

void prefetch(const void*, size_t) {}

void multiply(const Affine& a, const Affine& b, Affine& out) {
    Affine product;
    for (size_t row = 0; row < 3; ++row) {
        const float* const own = a.m[row];
        const float shift[4] = {0, 0, 0, own[3]};
        for (size_t c = 0; c < 4; ++c)
            product.m[row][c] = (own[0] * b.m[0][c] + own[1] * b.m[1][c]) + (own[2] * b.m[2][c] + shift[c]);
    }
    out = product;
}

void to_affines(const Lanes (&entries)[12], Affine* out) {
    for (size_t i = 0; i < kLanes; ++i)
        for (size_t c = 0; c < 12; ++c)
            out[i].m[c / 4][c % 4] = entries[c].v[i];
}

} // namespace
} // namespace cinder::anim

#include "anim/kernel_body.h"

constinit const cinder::anim::Kernel cinder::anim::portable_kernel = kernel_named("portable");
