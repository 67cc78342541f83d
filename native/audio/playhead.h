#pragma once

#include "audio/api.h"

#include <miniaudio.h>

#include <atomic>

namespace cinder::audio {

// Reads a sound from the resource manager, and gives it out in mono or stereo, at the engine's rate and at
// its pitch. miniaudio would do both, but it resamples with no filter and ignores a file's speaker layout.
// It keeps this object's address.
class Playhead {
public:
    // `name` is a file to stream, or else that of data which is registered with the resource manager.
    Playhead(ma_engine&, ma_resource_manager_data_source_config name, const Downmix&);
    Playhead(const Playhead&) = delete;
    ~Playhead();

    ma_data_source* source() { return &source_; }

    std::atomic<float> pitch{1};
    const float* doppler_pitch = nullptr; // which only the audio thread writes

private:
    struct Source {
        ma_data_source_base base; // first: miniaudio hands its address back
        Playhead* playhead;
    };

    ma_result read(float* frames, size_t count, ma_uint64& done);
    void forget_before(size_t frame);
    // Returns false if a stream is late.
    bool fill_to(size_t frames);
    void append(const float* frames, size_t count);
    float* window(size_t channel) { return &windows_[channel * capacity_]; }

    Source source_;
    ma_resource_manager_data_source sound_;
    Downmix downmix_;
    ma_uint32 channels_in_ = 0, channels_out_ = 0, rate_out_;
    double own_step_ = 1, longest_step_ = 1; // in the sound's frames to one of the engine's

    // A stretch of the sound, one channel after the other. Places count from its start.
    std::unique_ptr<float[]> windows_;
    size_t capacity_ = 0, filled_ = 0;
    double place_ = 0;
    std::optional<double> end_;
};

} // namespace cinder::audio
