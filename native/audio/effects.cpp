#include "audio/effects.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cinder::audio {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kBlendSeconds = 0.02f;
constexpr size_t kGlideSamples = 16 * kChannels;
constexpr float kReverbSeconds = 1.4f; // to fall by 60 dB
constexpr float kReverbTrebleHz = 5000;
constexpr std::array kDelaySeconds{0.0233f, 0.0293f, 0.0359f, 0.0419f, 0.0487f, 0.0557f, 0.0631f, 0.0719f};
constexpr float kCeiling = 0.98f;
constexpr float kHoldSeconds = 0.025f; // half a cycle of the lowest note, so that the gain does not ripple
constexpr float kReleaseSeconds = 0.12f;

// A decaying value would otherwise become denormal, which is many times slower.
float flushed(float value) { return std::abs(value) < 1e-12f ? 0 : value; }

} // namespace

void Filter::process(Block block, float cutoff_hz, bool at_once) {
    const float wanted_mix = cutoff_hz > 0 ? 1.f : 0.f;
    if (at_once)
        mix_ = wanted_mix;
    if (mix_ == 0 && wanted_mix == 0) {
        band_ = low_ = {};
        return;
    }
    if (cutoff_hz > 0 && (at_once || mix_ == 0))
        cutoff_ = cutoff_hz;
    // A cutoff that glided a whole block at a time would be heard to step.
    for (size_t first = 0; first < block.size(); first += kGlideSamples) {
        const Block part = block.subspan(first, std::min(kGlideSamples, block.size() - first));
        const float glide = float(part.size() / kChannels) / (kBlendSeconds * sample_rate_);
        if (cutoff_hz > 0 && cutoff_hz != cutoff_)
            cutoff_ *= std::pow(cutoff_hz / cutoff_, std::min(glide, 1.f));
        run(part, wanted_mix);
    }
}

void Filter::run(Block block, float wanted_mix) {
    const float g = std::tan(kPi * std::min(cutoff_ / sample_rate_, 0.49f));
    const float k = std::numbers::sqrt2_v<float>, scale = 1 / (1 + g * (g + k));
    const float slew = 1 / (kBlendSeconds * sample_rate_);
    for (size_t i = 0; i < block.size(); i += kChannels) {
        mix_ += std::clamp(wanted_mix - mix_, -slew, slew);
        for (size_t c = 0; c < kChannels; ++c) {
            float& value = block[i + c];
            const float high = (value - (g + k) * band_[c] - low_[c]) * scale;
            const float band = g * high + band_[c], low = g * band + low_[c];
            band_[c] = flushed(g * high + band);
            low_[c] = flushed(g * band + low);
            value = mix_ * (kind_ == kLowPass ? low : high) + (1 - mix_) * value;
        }
    }
}

Reverb::Reverb(float sample_rate)
    : sample_rate_(sample_rate), damping_(1 - std::exp(-2 * kPi * kReverbTrebleHz / sample_rate)) {
    for (size_t n = 0; n < lines_.size(); ++n) {
        lines_[n].samples.resize(size_t(kDelaySeconds[n] * sample_rate) | 1);
        lines_[n].feedback = std::pow(1e-3f, kDelaySeconds[n] / kReverbSeconds);
    }
}

void Reverb::process(Block block, float send, bool at_once) {
    if (at_once)
        send_ = send;
    if (std::max(send, send_) > 0 && std::ranges::any_of(block, [](float value) { return value != 0; }))
        seconds_to_ring_ = 2 * kReverbSeconds;
    if (seconds_to_ring_ <= 0) {
        send_ = send;
        return;
    }
    seconds_to_ring_ -= float(block.size() / kChannels) / sample_rate_;
    const float slew = 1 / (kBlendSeconds * sample_rate_);
    for (size_t i = 0; i < block.size(); i += kChannels) {
        send_ += std::clamp(send - send_, -slew, slew);
        const float in = 0.5f * send_ * (block[i] + block[i + 1]);
        float sum = 0;
        for (Line& line : lines_)
            sum += line.damped = flushed(line.damped + damping_ * (line.samples[line.at] - line.damped));
        for (size_t n = 0; n < lines_.size(); ++n) {
            Line& line = lines_[n];
            block[i + n % kChannels] += 0.35f * line.damped;
            // A Householder reflection mixes every line into every other, and keeps their energy.
            const float mixed = line.damped - 2 * sum / float(lines_.size());
            line.samples[line.at] = line.feedback * mixed + (n & 2 ? -in : in);
            line.at = line.at + 1 == line.samples.size() ? 0 : line.at + 1;
        }
    }
}

float Limiter::process(Block block) {
    const double release = 1 / (kReleaseSeconds * sample_rate_);
    double lowest = 1;
    for (size_t i = 0; i < block.size(); i += kChannels) {
        if (frames_to_hold_ > 0)
            --frames_to_hold_;
        else
            gain_ += (1 - gain_) * release;
        const float peak = std::max(std::abs(block[i]), std::abs(block[i + 1]));
        if (peak * gain_ > 0.99 * kCeiling) {
            gain_ = std::min(gain_, double(kCeiling / peak));
            frames_to_hold_ = kHoldSeconds * sample_rate_;
        }
        block[i] *= float(gain_);
        block[i + 1] *= float(gain_);
        lowest = std::min(lowest, gain_);
    }
    return float(lowest);
}

} // namespace cinder::audio
