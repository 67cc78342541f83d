#include "audio/bus.h"

#include <algorithm>
#include <cmath>
#include <new>

namespace cinder::audio {
namespace {

constexpr ma_uint32 kChannels = 2;
constexpr float kFaderSeconds = 0.01f; // for a change of one; any faster is heard as a click
constexpr float kMeterSeconds = 0.15f;

} // namespace

Bus::Bus(ma_engine& engine, ma_node* output) {
    // Continuous, so that the meter falls when nothing is playing.
    static const ma_node_vtable vtable{process, nullptr, 1, 1, MA_NODE_FLAG_CONTINUOUS_PROCESSING};
    ma_node_config config = ma_node_config_init();
    config.vtable = &vtable;
    config.pInputChannels = config.pOutputChannels = &kChannels;
    strip_.sample_rate = float(ma_engine_get_sample_rate(&engine));
    if (ma_node_init(ma_engine_get_node_graph(&engine), &config, nullptr, &strip_.node) != MA_SUCCESS)
        throw std::bad_alloc();
    const ma_uint32 flags =
        MA_SOUND_FLAG_NO_DEFAULT_ATTACHMENT | MA_SOUND_FLAG_NO_PITCH | MA_SOUND_FLAG_NO_SPATIALIZATION;
    if (ma_sound_group_init(&engine, flags, nullptr, &group_) != MA_SUCCESS) {
        ma_node_uninit(&strip_.node, nullptr);
        throw std::bad_alloc();
    }
    ma_node_attach_output_bus(&group_, 0, &strip_.node, 0);
    ma_node_attach_output_bus(&strip_.node, 0, output, 0);
}

Bus::~Bus() {
    ma_node_detach_all_output_buses(&strip_.node);
    ma_sound_group_uninit(&group_);
    ma_node_uninit(&strip_.node, nullptr);
}

void Bus::process(ma_node* node, const float** in, ma_uint32*, float** out, ma_uint32* out_frames) {
    Strip& strip = *static_cast<Strip*>(node);
    const float target = strip.target, slew = 1 / (kFaderSeconds * strip.sample_rate);
    // Until it has passed any sound there is nothing to click, and a ramp would blunt the first attack.
    float gain = strip.gain < 0 ? target : strip.gain;
    float loudest_in = 0, peak = 0, energy = 0;
    for (ma_uint32 i = 0; i < *out_frames * kChannels; i += kChannels) {
        gain += std::clamp(target - gain, -slew, slew);
        for (ma_uint32 c = i; c < i + kChannels; ++c) {
            const float value = out[0][c] = in[0][c] * gain;
            loudest_in = std::max(loudest_in, std::abs(in[0][c]));
            peak = std::max(peak, std::abs(value));
            energy += value * value;
        }
    }
    if (strip.gain >= 0 || loudest_in > 0)
        strip.gain = gain;
    if (*out_frames == 0)
        return;
    float held = strip.peak;
    while (held < peak && !strip.peak.compare_exchange_weak(held, peak)) {
    }
    const float keep = std::exp(-float(*out_frames) / (kMeterSeconds * strip.sample_rate));
    const float mean = keep * strip.mean_square + (1 - keep) * energy / float(*out_frames * kChannels);
    strip.mean_square = mean < 1e-12f ? 0 : mean;
}

} // namespace cinder::audio
