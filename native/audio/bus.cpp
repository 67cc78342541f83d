#include "audio/bus.h"

#include <algorithm>
#include <cmath>
#include <new>

namespace cinder::audio {
namespace {

constexpr float kFaderSeconds = 0.01f; // for a change of one; any faster is heard as a click
constexpr float kMeterSeconds = 0.15f;
constexpr float kLoudnessSeconds = 0.03f;
constexpr float kLargestSample = 1e6f;

} // namespace

Bus::Bus(ma_engine& engine, std::atomic<float>& loudness, bool limited)
    : sample_rate_(float(ma_engine_get_sample_rate(&engine))), loudness_(loudness),
      low_pass_(Filter::kLowPass, sample_rate_), high_pass_(Filter::kHighPass, sample_rate_),
      reverb_(sample_rate_) {
    constexpr auto on_process = [](ma_node* node, const float** in, ma_uint32*, float** out,
                                   ma_uint32* frames) {
        const Block block(out[0], *frames * kChannels);
        // A streamed file is not checked ahead, and one NaN would silence the filters for good.
        std::transform(in[0], in[0] + block.size(), out[0],
                       [](float value) { return std::abs(value) < kLargestSample ? value : 0; });
        if (!block.empty())
            static_cast<Node*>(node)->bus->process(block);
    };
    // Continuous, so that the meter falls and the reverb rings when nothing is playing.
    static const ma_node_vtable vtable{on_process, nullptr, 1, 1, MA_NODE_FLAG_CONTINUOUS_PROCESSING};
    if (limited)
        limiter_.emplace(sample_rate_);
    loudness_ = 0;
    node_.bus = this;
    ma_node_config config = ma_node_config_init();
    config.vtable = &vtable;
    config.pInputChannels = config.pOutputChannels = &kChannels;
    if (ma_node_init(ma_engine_get_node_graph(&engine), &config, nullptr, &node_) != MA_SUCCESS)
        throw std::bad_alloc();
    const ma_uint32 flags =
        MA_SOUND_FLAG_NO_DEFAULT_ATTACHMENT | MA_SOUND_FLAG_NO_PITCH | MA_SOUND_FLAG_NO_SPATIALIZATION;
    if (ma_sound_group_init(&engine, flags, nullptr, &group_) != MA_SUCCESS) {
        ma_node_uninit(&node_, nullptr);
        throw std::bad_alloc();
    }
    ma_node_attach_output_bus(&group_, 0, &node_, 0);
}

Bus::~Bus() {
    ma_node_detach_all_output_buses(&node_);
    ma_sound_group_uninit(&group_);
    ma_node_uninit(&node_, nullptr);
}

void Bus::set(const BusDesc& desc, std::span<const Bus* const> ducked_by) {
    fader_ = desc.gain;
    low_pass_hz_ = desc.low_pass_hz;
    high_pass_hz_ = desc.high_pass_hz;
    send_ = desc.reverb;
    duck_gain_ = desc.duck_gain;
    duck_threshold_ = desc.duck_threshold;
    duck_attack_ = desc.duck_attack;
    duck_release_ = desc.duck_release;
    for (size_t i = 0; i < duck_keys_.size(); ++i)
        duck_keys_[i] = i < ducked_by.size() ? &ducked_by[i]->loudness_ : nullptr;
}

std::tuple<float, float, float> Bus::read_meter() {
    return {peak_.exchange(0), lowest_gain_.exchange(1), std::sqrt(mean_square_.load())};
}

void Bus::process(Block block) {
    const bool silent = unused_ && std::ranges::all_of(block, [](float value) { return value == 0; });
    high_pass_.process(block, high_pass_hz_, unused_);
    low_pass_.process(block, low_pass_hz_, unused_);
    reverb_.process(block, send_, unused_);
    apply_gains(block);
    measure(block, float(ducking_) * (limiter_ ? limiter_->process(block) : 1));
    unused_ = silent;
}

bool Bus::is_ducked() const {
    for (const std::atomic<float>* key : duck_keys_) {
        if (!key)
            break;
        if (*key > duck_threshold_)
            return true;
    }
    return false;
}

void Bus::apply_gains(Block block) {
    const float fader = fader_;
    if (unused_)
        gain_ = fader;
    const float slew = std::max({gain_, fader, 1.f}) / (kFaderSeconds * sample_rate_);
    const double ducked = is_ducked() ? duck_gain_.load() : 1;
    if (gain_ == fader && ducking_ == ducked) {
        const float gain = gain_ * float(ducking_);
        for (float& value : block)
            value *= gain;
        return;
    }
    const double rate = 1 / ((ducked < ducking_ ? duck_attack_ : duck_release_) * sample_rate_);
    for (size_t i = 0; i < block.size(); i += kChannels) {
        gain_ += std::clamp(fader - gain_, -slew, slew);
        ducking_ += (ducked - ducking_) * rate;
        block[i] *= gain_ * float(ducking_);
        block[i + 1] *= gain_ * float(ducking_);
    }
    if (std::abs(ducked - ducking_) < 1e-6)
        ducking_ = ducked;
}

void Bus::measure(Block block, float lowest_gain) {
    float peak = 0, energy = 0;
    for (const float value : block) {
        peak = std::max(peak, std::abs(value));
        energy += value * value;
    }
    for (float held = peak_; held < peak && !peak_.compare_exchange_weak(held, peak);) {
    }
    for (float held = lowest_gain_;
         held > lowest_gain && !lowest_gain_.compare_exchange_weak(held, lowest_gain);) {
    }
    const float seconds = float(block.size() / kChannels) / sample_rate_;
    const float keep = std::exp(-seconds / kMeterSeconds);
    const float mean = keep * mean_square_ + (1 - keep) * energy / float(block.size());
    mean_square_ = mean < 1e-12f ? 0 : mean;
    const float loudness = std::max(peak, loudness_ * std::exp(-seconds / kLoudnessSeconds));
    loudness_ = loudness < 1e-9f ? 0 : loudness;
}

} // namespace cinder::audio
