// Band-limited resampling of one channel, by a windowed sinc. It keeps no state, so the step may change
// from one call to the next.
#pragma once

#include <cstddef>
#include <span>

namespace cinder::audio {

// The filter is flat to 82% of the lower rate's Nyquist frequency, and 70 dB down from there on.
constexpr size_t kHalfTaps = 24;
constexpr size_t kMostResampled = 512;

// How many input samples either side of its own place an output sample depends on.
inline double reach_at(double step) { return kHalfTaps * (step > 1 ? step : 1); }

// Fills `out`, which holds up to kMostResampled, with what lies at `first`, `first + step` and so on in `in`.
// That must hold kHalfTaps samples before the first place, and the reach after the last.
void resample(std::span<const float> in, double first, double step, std::span<float> out);

} // namespace cinder::audio
