#pragma once

#include "audio/api.h"
#include "audio/effects.h"

#include <miniaudio.h>

#include <array>
#include <atomic>

namespace cinder::audio {

// A sound group feeding a strip: filters, reverb, ducking, fader, the master's limiter, and meter. The strip
// is shared with the audio thread through atomics alone, so that it never waits for the game. miniaudio
// keeps pointers into a bus, so it must not move.
class Bus {
public:
    // It publishes its level in `loudness`, for other buses to duck under. That must outlive them all.
    Bus(ma_engine&, std::atomic<float>& loudness, bool limited);
    Bus(const Bus&) = delete;
    ~Bus();

    ma_sound_group* input() { return &group_; }
    void feed(ma_node* output) { ma_node_attach_output_bus(&node_, 0, output, 0); }
    void set(const BusDesc&, std::span<const Bus* const> ducked_by);
    std::tuple<float, float, float> read_meter();

private:
    struct Node {
        ma_node_base base; // first: miniaudio hands its address back
        Bus* bus;
    };
    void process(Block);
    bool is_ducked() const;
    void apply_gains(Block);
    void measure(Block, float lowest_gain);

    ma_sound_group group_;
    Node node_;
    const float sample_rate_;

    // Written by the game.
    std::atomic<float> fader_{1}, low_pass_hz_{0}, high_pass_hz_{0}, send_{0};
    std::atomic<float> duck_gain_{1}, duck_threshold_{0}, duck_attack_{1}, duck_release_{1};
    // The loudness of each bus that ducks this one, up to the first null.
    std::array<std::atomic<const std::atomic<float>*>, kMostBuses> duck_keys_{};

    // Written by the audio thread.
    std::atomic<float> peak_{0}, lowest_gain_{1}, mean_square_{0};
    std::atomic<float>& loudness_;

    // The audio thread's alone.
    Filter low_pass_, high_pass_;
    Reverb reverb_;
    std::optional<Limiter> limiter_;
    float gain_ = 1;
    double ducking_ = 1;
    // Until it has passed any sound there is nothing to click, and a ramp would blunt the first attack.
    bool unused_ = true;
};

} // namespace cinder::audio
