#pragma once

#include "audio/bus.h"
#include "audio/playhead.h"

namespace cinder::audio {

// One playing sound, which reads through the resource manager. miniaudio keeps its address.
class Voice {
public:
    Voice(ma_engine&, const Sample&, Bus&, const VoiceDesc&);
    Voice(ma_engine&, const SoundFile& streamed, Bus&, const VoiceDesc&);
    Voice(const Voice&) = delete;
    ~Voice();

    void start() { ma_sound_start(&sound_); }
    void control(const VoiceControls&);
    // False while a solo leaves it out.
    void set_audible(bool);
    // `lag`: the frames that may pass before the fade begins.
    void fade_out(float seconds, uint32_t lag);
    bool is_stopping() const { return silent_at_.has_value(); }
    bool is_over() const { return ended_ || (silent_at_ && now() >= *silent_at_); }

    const VoiceDesc desc;
    Handle bus = kMaster;
    uint64_t serial = 0;
    uint64_t pulls_at_start = 0;
    bool stolen = false;

private:
    // Makes a sample known to the resource manager.
    struct Registration {
        Registration(ma_engine&, const Sample&);
        Registration(const Registration&) = delete;
        ~Registration();
        ma_resource_manager* resources;
        std::shared_ptr<const std::vector<float>> pcm;
        std::string name;
    };

    void open(const ma_resource_manager_data_source_config&, Bus&);
    void fade_to(float level, ma_uint64 frames);
    ma_uint64 now() const { return ma_engine_get_time_in_pcm_frames(&engine_); }
    ma_uint64 frames_in(float seconds) const;

    ma_engine& engine_;
    std::optional<Registration> registration_;
    std::optional<Playhead> playhead_;
    ma_sound sound_;
    float gain_ = 1;
    bool audible_ = true;
    float level_ = -1; // what its fader is set to reach, unless it is stopping
    ma_uint64 faded_in_at_ = 0;
    std::atomic<bool> ended_{false};
    std::optional<ma_uint64> silent_at_;
};

} // namespace cinder::audio
