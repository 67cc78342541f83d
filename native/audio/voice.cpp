#include "audio/voice.h"

namespace cinder::audio {
namespace {

constexpr float kShortestFade = 0.005f; // any more abrupt is a click
constexpr float kVolumeSeconds = 0.01f;
// miniaudio's fader clips at one, so it works this far down, and the sound's own volume makes that up.
constexpr float kHeadroom = 256;

ma_resource_manager_data_source_config reading(ma_uint32 flags, const VoiceDesc& desc) {
    ma_resource_manager_data_source_config config = ma_resource_manager_data_source_config_init();
    config.flags = flags | (desc.loop ? MA_RESOURCE_MANAGER_DATA_SOURCE_FLAG_LOOPING : 0);
    return config;
}

} // namespace

// The manager counts registrations of a name, so all the voices of a sample share one buffer.
Voice::Registration::Registration(ma_engine& engine, const Sample& sample)
    : resources(ma_engine_get_resource_manager(&engine)), pcm(sample.pcm),
      name("decoded " + std::to_string(reinterpret_cast<uintptr_t>(pcm.get()))) {
    if (ma_resource_manager_register_decoded_data(resources, name.c_str(), pcm->data(), sample.frames(),
                                                  ma_format_f32, sample.channels, sample.rate) != MA_SUCCESS)
        throw std::bad_alloc();
}

Voice::Registration::~Registration() { ma_resource_manager_unregister_data(resources, name.c_str()); }

Voice::Voice(ma_engine& engine, const Sample& sample, Bus& output, const VoiceDesc& wanted)
    : desc(wanted), engine_(engine), registration_(std::in_place, engine, sample) {
    auto config = reading(MA_RESOURCE_MANAGER_DATA_SOURCE_FLAG_DECODE, desc);
    config.pFilePath = registration_->name.c_str();
    open(config, output);
}

Voice::Voice(ma_engine& engine, const SoundFile& file, Bus& output, const VoiceDesc& wanted)
    : desc(wanted), engine_(engine) {
    auto config = reading(MA_RESOURCE_MANAGER_DATA_SOURCE_FLAG_STREAM, desc);
#ifdef _WIN32
    config.pFilePathW = file.path.c_str();
#else
    config.pFilePath = file.path.c_str();
#endif
    open(config, output);
}

Voice::~Voice() { ma_sound_uninit(&sound_); }

void Voice::open(const ma_resource_manager_data_source_config& name, Bus& output) {
    playhead_.emplace(engine_, name, desc.downmix);
    playhead_->doppler_pitch = &sound_.engineNode.spatializer.dopplerPitch;
    const ma_uint32 flags = MA_SOUND_FLAG_NO_PITCH | (desc.spatial ? 0 : MA_SOUND_FLAG_NO_SPATIALIZATION);
    if (const ma_result result =
            ma_sound_init_from_data_source(&engine_, playhead_->source(), flags, output.input(), &sound_);
        result != MA_SUCCESS)
        throw Error("PlatformError",
                    std::string("could not start a sound: ") + ma_result_description(result));
    // This runs on the audio thread, so it only leaves word for update().
    ma_sound_set_end_callback(
        &sound_, [](void* self, ma_sound*) { static_cast<Voice*>(self)->ended_ = true; }, this);
    ma_sound_set_volume(&sound_, kHeadroom);
    // miniaudio's own "none" does not pan either.
    const bool fades = desc.attenuation != ma_attenuation_model_none;
    ma_sound_set_attenuation_model(&sound_, fades ? ma_attenuation_model(desc.attenuation)
                                                  : ma_attenuation_model_inverse);
    ma_sound_set_rolloff(&sound_, fades ? desc.rolloff : 0);
    ma_sound_set_min_distance(&sound_, desc.min_distance);
    ma_sound_set_max_distance(&sound_, desc.max_distance);
    ma_sound_set_doppler_factor(&sound_, desc.doppler);
    faded_in_at_ = now() + frames_in(desc.fade_in);
}

ma_uint64 Voice::frames_in(float seconds) const {
    return ma_uint64(seconds * float(ma_engine_get_sample_rate(&engine_)));
}

void Voice::control(const VoiceControls& controls) {
    gain_ = controls.gain;
    set_audible(audible_);
    playhead_->pitch = controls.pitch;
    ma_sound_set_position(&sound_, controls.position[0], controls.position[1], controls.position[2]);
    ma_sound_set_velocity(&sound_, controls.velocity[0], controls.velocity[1], controls.velocity[2]);
}

void Voice::set_audible(bool audible) {
    audible_ = audible;
    const float level = audible ? gain_ : 0;
    if (std::exchange(level_, level) == level || (is_stopping() && level > 0))
        return;
    const ma_uint64 time = now(),
                    rest_of_fade_in = level > 0 && faded_in_at_ > time ? faded_in_at_ - time : 0;
    fade_to(level, std::max(frames_in(kVolumeSeconds), rest_of_fade_in));
}

// The fader carries the whole volume: miniaudio's own smoothing of that costs a third as much again.
void Voice::fade_to(float level, ma_uint64 frames) {
    constexpr float kPresentVolume = -1;
    const bool unheard = ma_node_get_time(&sound_) == 0;
    const float from = !unheard ? kPresentVolume : desc.fade_in > 0 ? 0 : level_ / kHeadroom;
    ma_sound_set_fade_in_pcm_frames(&sound_, from, level / kHeadroom, frames);
}

void Voice::fade_out(float seconds, uint32_t lag) {
    // Not miniaudio's stop with a fade, which sends no end event.
    const ma_uint64 frames = frames_in(std::max(seconds, kShortestFade));
    if (silent_at_ && *silent_at_ <= now() + frames + lag)
        return;
    fade_to(0, frames);
    silent_at_ = now() + frames + lag;
}

} // namespace cinder::audio
