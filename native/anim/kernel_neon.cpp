// The pose kernel for 64-bit Arm. Its registers hold four floats, so eight lanes take two.
#ifdef CINDER_HAS_NEON_KERNEL

#include "anim/pose.h"

#include <arm_neon.h>

namespace cinder::anim {
namespace {

struct Lanes {
    Lanes(float all) : low(vdupq_n_f32(all)), high(low) {}
    Lanes(float32x4_t first, float32x4_t second) : low(first), high(second) {}
    float32x4_t low, high;
};

inline Lanes operator+(Lanes a, Lanes b) { return {vaddq_f32(a.low, b.low), vaddq_f32(a.high, b.high)}; }
inline Lanes operator-(Lanes a, Lanes b) { return {vsubq_f32(a.low, b.low), vsubq_f32(a.high, b.high)}; }
inline Lanes operator*(Lanes a, Lanes b) { return {vmulq_f32(a.low, b.low), vmulq_f32(a.high, b.high)}; }
inline Lanes operator/(Lanes a, Lanes b) { return {vdivq_f32(a.low, b.low), vdivq_f32(a.high, b.high)}; }
inline Lanes root(Lanes a) { return {vsqrtq_f32(a.low), vsqrtq_f32(a.high)}; }
inline Lanes load(const float* from) { return {vld1q_f32(from), vld1q_f32(from + 4)}; }

inline void store(Lanes a, float* to) {
    vst1q_f32(to, a.low);
    vst1q_f32(to + 4, a.high);
}

inline Lanes with_sign_of(Lanes size, Lanes sign) {
    const uint32x4_t bit = vdupq_n_u32(0x80000000);
    return {vbslq_f32(bit, sign.low, size.low), vbslq_f32(bit, sign.high, size.high)};
}

inline Lanes where_below(Lanes a, Lanes limit, Lanes then, Lanes otherwise) {
    return {vbslq_f32(vcltq_f32(a.low, limit.low), then.low, otherwise.low),
            vbslq_f32(vcltq_f32(a.high, limit.high), then.high, otherwise.high)};
}

inline void prefetch(const void*, size_t) {}

inline void multiply(const Affine& a, const Affine& b, Affine& out) {
    const float32x4_t b0 = vld1q_f32(b.m[0]), b1 = vld1q_f32(b.m[1]), b2 = vld1q_f32(b.m[2]);
    for (size_t row = 0; row < 3; ++row) {
        const float32x4_t own = vld1q_f32(a.m[row]);
        const float32x4_t x = vmulq_laneq_f32(b0, own, 0), y = vmulq_laneq_f32(b1, own, 1);
        const float32x4_t z = vmulq_laneq_f32(b2, own, 2);
        const float32x4_t shift = vcopyq_laneq_f32(vdupq_n_f32(0), 3, own, 3);
        vst1q_f32(out.m[row], vaddq_f32(vaddq_f32(x, y), vaddq_f32(z, shift)));
    }
}

// Transposes the four entries of one row of four matrices.
inline void put_rows(float32x4_t x, float32x4_t y, float32x4_t z, float32x4_t w, size_t row, Affine* out) {
    const float32x4_t xz_low = vzip1q_f32(x, z), xz_high = vzip2q_f32(x, z);
    const float32x4_t yw_low = vzip1q_f32(y, w), yw_high = vzip2q_f32(y, w);
    vst1q_f32(out[0].m[row], vzip1q_f32(xz_low, yw_low));
    vst1q_f32(out[1].m[row], vzip2q_f32(xz_low, yw_low));
    vst1q_f32(out[2].m[row], vzip1q_f32(xz_high, yw_high));
    vst1q_f32(out[3].m[row], vzip2q_f32(xz_high, yw_high));
}

inline void to_affines(const Lanes (&entries)[12], Affine* out) {
    for (size_t row = 0; row < 3; ++row) {
        const Lanes* const own = entries + 4 * row;
        put_rows(own[0].low, own[1].low, own[2].low, own[3].low, row, out);
        put_rows(own[0].high, own[1].high, own[2].high, own[3].high, row, out + 4);
    }
}

} // namespace
} // namespace cinder::anim

#include "anim/kernel_body.h"

constinit const cinder::anim::Kernel cinder::anim::neon_kernel = kernel_named("neon");

#endif
