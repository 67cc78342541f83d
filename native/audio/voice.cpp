#include "audio/voice.h"

#include <filesystem>

namespace cinder::audio {
namespace {

constexpr float kShortestFade = 0.005f; // any more abrupt is a click
constexpr float kVolumeSeconds = 0.01f;
// miniaudio's fader clips at one, so it works this far down, and the sound's own volume makes that up.
constexpr float kHeadroom = 256;

// A stream is read in pages of a second, and miniaudio leaves a gap when one page holds a loop's end twice.
// Under 1 kHz it makes its pages empty.
bool is_unfit_to_stream(const std::filesystem::path& path) {
    const ma_decoder_config config = ma_decoder_config_init(ma_format_f32, 1, 0);
    ma_decoder decoder;
#ifdef _WIN32
    const ma_result opened = ma_decoder_init_file_w(path.c_str(), &config, &decoder);
#else
    const ma_result opened = ma_decoder_init_file(path.c_str(), &config, &decoder);
#endif
    if (opened != MA_SUCCESS)
        return false;
    std::array<float, 1024> scratch;
    ma_uint64 total = 0;
    for (ma_uint64 read = 1; read > 0 && total <= decoder.outputSampleRate; total += read)
        ma_decoder_read_pcm_frames(&decoder, scratch.data(), scratch.size(), &read);
    const ma_uint32 rate = decoder.outputSampleRate;
    ma_decoder_uninit(&decoder);
    if (total == 0)
        throw Error("BadFileError", "this sound has no samples in it; export it again");
    return total <= rate || rate < 1000;
}

} // namespace

Voice::Voice(ma_engine& engine, const Sample& sample, Bus& output, const VoiceDesc& wanted)
    : desc(wanted), engine_(engine), pcm_(sample.pcm),
      resource_name_("decoded " + std::to_string(reinterpret_cast<uintptr_t>(pcm_.get()))) {
    // The manager counts registrations of a name, so all the voices of a sample share one buffer.
    ma_resource_manager* resources = ma_engine_get_resource_manager(&engine);
    if (ma_resource_manager_register_decoded_data(resources, resource_name_.c_str(), pcm_->data(),
                                                  pcm_->size() / sample.channels, ma_format_f32,
                                                  sample.channels, sample.rate) != MA_SUCCESS)
        throw std::bad_alloc();
    ma_sound_config config = ma_sound_config_init_2(&engine);
    config.pFilePath = resource_name_.c_str();
    config.flags = MA_SOUND_FLAG_DECODE;
    if (const ma_result result = open(config, output); result != MA_SUCCESS) {
        ma_resource_manager_unregister_data(resources, resource_name_.c_str());
        throw Error("PlatformError",
                    std::string("could not start a sound: ") + ma_result_description(result));
    }
}

Voice::Voice(ma_engine& engine, const Bytes& streamed_path, Bus& output, const VoiceDesc& wanted)
    : desc(wanted), engine_(engine) {
    ma_sound_config config = ma_sound_config_init_2(&engine);
    const std::filesystem::path path(std::u8string(streamed_path.begin(), streamed_path.end()));
#ifdef _WIN32
    config.pFilePathW = path.c_str();
#else
    config.pFilePath = path.c_str();
#endif
    config.flags = is_unfit_to_stream(path) ? MA_SOUND_FLAG_DECODE : MA_SOUND_FLAG_STREAM;
    if (open(config, output) != MA_SUCCESS)
        throw Error("BadFileError", "this is not a WAV, FLAC, MP3 or Ogg Vorbis sound, or it is damaged; "
                                    "export it again as one of them");
}

Voice::~Voice() {
    ma_sound_uninit(&sound_);
    if (pcm_)
        ma_resource_manager_unregister_data(ma_engine_get_resource_manager(&engine_), resource_name_.c_str());
}

ma_result Voice::open(ma_sound_config config, Bus& output) {
    if (desc.loop)
        config.flags |= MA_SOUND_FLAG_LOOPING;
    if (!desc.spatial)
        config.flags |= MA_SOUND_FLAG_NO_SPATIALIZATION;
    config.pInitialAttachment = output.input();
    if (const ma_result result = ma_sound_init_ex(&engine_, &config, &sound_); result != MA_SUCCESS)
        return result;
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
    return MA_SUCCESS;
}

ma_uint64 Voice::frames_in(float seconds) const {
    return ma_uint64(seconds * float(ma_engine_get_sample_rate(&engine_)));
}

void Voice::control(const VoiceControls& controls) {
    gain_ = controls.gain;
    set_audible(audible_);
    ma_sound_set_pitch(&sound_, controls.pitch);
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
