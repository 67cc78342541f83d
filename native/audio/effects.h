// The effects of a bus. They work in place on interleaved stereo, and only their constructors allocate.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace cinder::audio {

constexpr uint32_t kChannels = 2;
using Block = std::span<float>;

// Second-order Butterworth, in state-variable form: a biquad would click when its cutoff is dragged.
class Filter {
public:
    enum Kind { kLowPass, kHighPass };
    Filter(Kind kind, float sample_rate) : kind_(kind), sample_rate_(sample_rate) {}
    // A cutoff of zero fades it out. With `at_once` it jumps to the setting.
    void process(Block, float cutoff_hz, bool at_once);

private:
    void run(Block, float wanted_mix);

    Kind kind_;
    float sample_rate_;
    float cutoff_ = 0;
    float mix_ = 0;
    std::array<float, kChannels> band_{}, low_{};
};

// A feedback delay network. Every bus has the same room, which sounds as one shared room would, and lets a
// bus's tail follow the faders above it.
class Reverb {
public:
    explicit Reverb(float sample_rate);
    void process(Block, float send, bool at_once);

private:
    struct Line {
        std::vector<float> samples;
        size_t at = 0;
        float feedback = 0;
        float damped = 0;
    };
    std::array<Line, 8> lines_;
    float sample_rate_;
    float damping_;
    float send_ = 0;
    float seconds_to_ring_ = 0;
};

// Turns down within the very sample that would pass the ceiling, so it adds no latency.
class Limiter {
public:
    explicit Limiter(float sample_rate) : sample_rate_(sample_rate) {}
    // Returns the lowest gain that it used.
    float process(Block);

private:
    float sample_rate_;
    double gain_ = 1;
    float frames_to_hold_ = 0;
};

} // namespace cinder::audio
