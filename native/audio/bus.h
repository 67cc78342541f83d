#pragma once

#include <miniaudio.h>

#include <atomic>

namespace cinder::audio {

// A sound group feeding a fader and a meter. miniaudio keeps pointers into it, so it must not move.
class Bus {
public:
    Bus(ma_engine&, ma_node* output);
    Bus(const Bus&) = delete;
    ~Bus();

    ma_sound_group* input() { return &group_; }
    void set_gain(float gain) { strip_.target = gain; }
    float take_peak() { return strip_.peak.exchange(0); }
    float mean_square() const { return strip_.mean_square; }

private:
    // Shared with the audio thread through atomics alone, so that it never waits for the game.
    struct Strip {
        ma_node_base node; // first: miniaudio hands its address back
        float sample_rate = 0;
        float gain = -1; // negative until it has passed any sound
        std::atomic<float> target{1};
        std::atomic<float> peak{0};
        std::atomic<float> mean_square{0};
    };
    static void process(ma_node*, const float** in, ma_uint32* in_frames, float** out, ma_uint32* out_frames);

    ma_sound_group group_;
    Strip strip_;
};

} // namespace cinder::audio
