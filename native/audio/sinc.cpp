#include "audio/sinc.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace cinder::audio {
namespace {

constexpr size_t kTaps = 2 * kHalfTaps, kLanes = 8;
constexpr int kPhaseBits = 6;
constexpr size_t kPhases = 1 << kPhaseBits;
constexpr double kCutoff = 0.908, kKaiserBeta = 6.8;
constexpr double kOne = 4294967296.0; // places have 32 bits of fraction

double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; k < 24; ++k)
        sum += term *= x * x / (4 * k * k);
    return sum;
}

double impulse_at(double time) {
    const double angle = std::numbers::pi * kCutoff * time, edge = time / kHalfTaps;
    const double window = bessel_i0(kKaiserBeta * std::sqrt(std::max(1 - edge * edge, 0.0)));
    return kCutoff * (angle == 0 ? 1 : std::sin(angle) / angle) * window / bessel_i0(kKaiserBeta);
}

// The taps for one fraction of a sample, and how they change on the way to the next.
struct alignas(64) Phase {
    float taps[kTaps], slopes[kTaps];
};

const std::array<Phase, kPhases> phases = [] {
    std::array<Phase, kPhases> all;
    for (size_t phase = 0; phase < kPhases; ++phase)
        for (size_t tap = 0; tap < kTaps; ++tap) {
            const double time = double(tap) - (kHalfTaps - 1) - double(phase) / kPhases;
            all[phase].taps[tap] = float(impulse_at(time));
            all[phase].slopes[tap] = float(impulse_at(time - 1.0 / kPhases) - impulse_at(time));
        }
    return all;
}();

const Phase& phase_at(uint64_t place) { return phases[uint32_t(place) >> (32 - kPhaseBits)]; }
float past_phase(uint64_t place) { return float(uint32_t(place << kPhaseBits) >> 8) * 0x1p-24f; }

// Each output gathers the inputs around it.
void interpolate(const float* __restrict in, double first, double step, std::span<float> out) {
    const auto stride = uint64_t(step * kOne);
    auto place = uint64_t((first - (kHalfTaps - 1)) * kOne);
    float sums[kMostResampled][kLanes];
    for (size_t i = 0; i < out.size(); ++i, place += stride) {
        const Phase& phase = phase_at(place);
        const float t = past_phase(place);
        const float* const near = in + (place >> 32);
        for (size_t lane = 0; lane < kLanes; ++lane) {
            const auto term = [&](size_t k) { return near[k] * (phase.taps[k] + t * phase.slopes[k]); };
            float sum = term(lane);
            for (size_t k = kLanes; k < kTaps; k += kLanes)
                sum += term(k + lane);
            sums[i][lane] = sum;
        }
    }
    for (size_t i = 0; i < out.size(); ++i) {
        const float* s = sums[i];
        out[i] = ((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7]));
    }
}

// Each input is spread over the outputs around it. The filter then narrows with the step by itself, where
// gathering would need a table for every step.
void decimate(std::span<const float> in, double first, double step, std::span<float> out) {
    float sums[kMostResampled + 2 * kTaps + 2] = {};
    const double reach = reach_at(step);
    const auto begin = size_t(std::max(std::ceil(first - reach), 0.0));
    const size_t end = std::min(size_t(first + double(out.size() - 1) * step + reach) + 1, in.size());
    const auto stride = uint64_t(kOne / step);
    const auto start = uint64_t(((double(begin) - first) / step + kHalfTaps + 1) * kOne);
    // Inputs are taken far apart, since loading from across the last one's stores would stall.
    const auto apart = size_t(2 * reach) + 1;
    for (size_t offset = 0; offset < apart; ++offset)
        for (size_t i = offset; begin + i < end; i += apart) {
            const uint64_t place = start + i * stride;
            const Phase& phase = phase_at(place);
            const float t = past_phase(place), value = in[begin + i];
            float* const near = sums + (place >> 32);
            for (size_t k = 0; k < kTaps; ++k)
                near[k] += value * (phase.taps[k] + t * phase.slopes[k]);
        }
    for (size_t i = 0; i < out.size(); ++i)
        out[i] = sums[kTaps + i] * float(1 / step);
}

} // namespace

void resample(std::span<const float> in, double first, double step, std::span<float> out) {
    if (step == 1 && first == std::floor(first))
        std::ranges::copy(in.subspan(size_t(first), out.size()), out.begin());
    else if (step <= 1)
        interpolate(in.data(), first, step, out);
    else
        decimate(in, first, step, out);
}

} // namespace cinder::audio
