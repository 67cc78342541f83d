// 128 looping spatial voices on a bare ma_engine, with no buses.
// It prints the seconds that each block took, and the mix's RMS.
#include <miniaudio.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <vector>

int main() {
    constexpr ma_uint32 kRate = 48000, kVoices = 128, kFrames = 800, kUpdates = 300;
    std::vector<float> tone(kRate);
    for (ma_uint32 i = 0; i < kRate; ++i)
        tone[i] = float(0.5 * std::sin(2 * std::numbers::pi * 440 * i / kRate));

    ma_engine_config config = ma_engine_config_init();
    config.noDevice = true;
    config.channels = 2;
    config.sampleRate = kRate;
    ma_engine engine;
    if (ma_engine_init(&config, &engine) != MA_SUCCESS)
        return 1;
    std::vector<ma_audio_buffer_ref> cursors(kVoices);
    std::vector<ma_sound> sounds(kVoices);
    for (ma_uint32 n = 0; n < kVoices; ++n) {
        ma_audio_buffer_ref_init(ma_format_f32, 1, tone.data(), tone.size(), &cursors[n]);
        cursors[n].sampleRate = kRate;
        if (ma_sound_init_from_data_source(&engine, &cursors[n], 0, nullptr, &sounds[n]) != MA_SUCCESS)
            return 1;
        ma_sound_set_position(&sounds[n], 5 * std::cos(float(n)), 0, 5 * std::sin(float(n)));
        ma_sound_set_pitch(&sounds[n], 0.75f + float(n) / 256);
        ma_sound_set_volume(&sounds[n], 0.1f);
        ma_sound_set_looping(&sounds[n], true);
        ma_sound_start(&sounds[n]);
    }

    std::vector<float> mix(2 * kFrames * kUpdates);
    for (ma_uint32 update = 0; update < kUpdates; ++update) {
        const auto began = std::chrono::steady_clock::now();
        ma_engine_read_pcm_frames(&engine, &mix[2 * kFrames * update], kFrames, nullptr);
        const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
        std::printf("%.9f ", took.count());
    }

    double energy = 0;
    for (const float value : mix)
        energy += value * value;
    std::printf("%.9f\n", std::sqrt(energy / double(mix.size())));
    for (ma_sound& sound : sounds)
        ma_sound_uninit(&sound);
    ma_engine_uninit(&engine);
}
