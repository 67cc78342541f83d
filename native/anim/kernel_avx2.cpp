// The pose kernel for x86-64. Only this file is compiled with AVX2.
#ifdef CINDER_HAS_AVX2_KERNEL

#include "anim/pose.h"

#include <immintrin.h>

namespace cinder::anim {
namespace {

struct Lanes {
    Lanes(float all) : v(_mm256_set1_ps(all)) {}
    Lanes(__m256 values) : v(values) {}
    __m256 v;
};

inline Lanes operator+(Lanes a, Lanes b) { return _mm256_add_ps(a.v, b.v); }
inline Lanes operator-(Lanes a, Lanes b) { return _mm256_sub_ps(a.v, b.v); }
inline Lanes operator*(Lanes a, Lanes b) { return _mm256_mul_ps(a.v, b.v); }
inline Lanes operator/(Lanes a, Lanes b) { return _mm256_div_ps(a.v, b.v); }
inline Lanes root(Lanes a) { return _mm256_sqrt_ps(a.v); }
inline Lanes load(const float* from) { return _mm256_loadu_ps(from); }
inline void store(Lanes a, float* to) { _mm256_storeu_ps(to, a.v); }

inline Lanes with_sign_of(Lanes size, Lanes sign) {
    const __m256 bit = _mm256_set1_ps(-0.0f);
    return _mm256_or_ps(_mm256_andnot_ps(bit, size.v), _mm256_and_ps(bit, sign.v));
}

inline Lanes where_below(Lanes a, Lanes limit, Lanes then, Lanes otherwise) {
    return _mm256_blendv_ps(otherwise.v, then.v, _mm256_cmp_ps(a.v, limit.v, _CMP_LT_OQ));
}

inline void prefetch(const void* address, size_t further) {
    _mm_prefetch(reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(address) + further), _MM_HINT_T0);
}

// Two rows of the product at once, one in each half.
__m256 times_rows(__m256 a, __m256 b0, __m256 b1, __m256 b2) {
    const __m256 x = _mm256_mul_ps(_mm256_shuffle_ps(a, a, 0x00), b0);
    const __m256 y = _mm256_mul_ps(_mm256_shuffle_ps(a, a, 0x55), b1);
    const __m256 z = _mm256_mul_ps(_mm256_shuffle_ps(a, a, 0xaa), b2);
    const __m256 shift = _mm256_blend_ps(_mm256_setzero_ps(), a, 0x88);
    return _mm256_add_ps(_mm256_add_ps(x, y), _mm256_add_ps(z, shift));
}

__m256 in_both_halves(const float* row) { return _mm256_broadcast_ps(reinterpret_cast<const __m128*>(row)); }

inline void multiply(const Affine& a, const Affine& b, Affine& out) {
    const __m256 b0 = in_both_halves(b.m[0]), b1 = in_both_halves(b.m[1]), b2 = in_both_halves(b.m[2]);
    const __m256 upper = times_rows(_mm256_loadu_ps(a.m[0]), b0, b1, b2);
    const __m256 lower = times_rows(in_both_halves(a.m[2]), b0, b1, b2);
    _mm256_storeu_ps(out.m[0], upper);
    _mm_storeu_ps(out.m[2], _mm256_castps256_ps128(lower));
}

inline void to_affines(const Lanes (&entries)[12], Affine* out) {
    for (size_t row = 0; row < 3; ++row) {
        const Lanes* const own = entries + 4 * row;
        const __m256 x = own[0].v, y = own[1].v, z = own[2].v, w = own[3].v;
        const __m256 xy_low = _mm256_unpacklo_ps(x, y), xy_high = _mm256_unpackhi_ps(x, y);
        const __m256 zw_low = _mm256_unpacklo_ps(z, w), zw_high = _mm256_unpackhi_ps(z, w);
        const auto put = [&](size_t i, __m256 rows) {
            _mm256_storeu2_m128(out[i + 4].m[row], out[i].m[row], rows);
        };
        put(0, _mm256_shuffle_ps(xy_low, zw_low, 0x44));
        put(1, _mm256_shuffle_ps(xy_low, zw_low, 0xee));
        put(2, _mm256_shuffle_ps(xy_high, zw_high, 0x44));
        put(3, _mm256_shuffle_ps(xy_high, zw_high, 0xee));
    }
}

} // namespace
} // namespace cinder::anim

#include "anim/kernel_body.h"

constinit const cinder::anim::Kernel cinder::anim::avx2_kernel = kernel_named("avx2");

#endif
