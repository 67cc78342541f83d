#include "audio/api.h"

#include <miniaudio.h>

#include <cmath>

namespace cinder::audio {

Sample::Sample(std::span<const uint8_t> file) {
    constexpr size_t kChunkFrames = 1 << 14;
    constexpr size_t kMostValues = size_t(1) << 28;
    const ma_decoder_config config = ma_decoder_config_init(ma_format_f32, 0, 0);
    ma_decoder decoder;
    require(
        ma_decoder_init_memory(file.data(), file.size(), &config, &decoder) == MA_SUCCESS,
        "this is not a WAV, FLAC, MP3 or Ogg Vorbis sound, or it is damaged; export it again as one of them");
    const std::unique_ptr<ma_decoder, decltype(&ma_decoder_uninit)> closer(&decoder, ma_decoder_uninit);
    channels = decoder.outputChannels;
    rate = decoder.outputSampleRate;

    // The length in a header may be wrong or missing, so read until the data ends.
    std::vector<float> values;
    for (ma_uint64 frames = kChunkFrames; frames == kChunkFrames;) {
        const size_t filled = values.size();
        require(filled < kMostValues, "this sound is over 1 GiB once decoded; shorten it");
        values.resize(filled + kChunkFrames * channels);
        ma_decoder_read_pcm_frames(&decoder, &values[filled], kChunkFrames, &frames);
        values.resize(filled + frames * channels);
    }
    require(!values.empty() && rate > 0, "this sound has no samples in it; export it again");
    // One NaN would silence its bus for good.
    require(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
            "this sound holds samples that are not numbers; export it again");
    values.shrink_to_fit();
    pcm = std::make_shared<const std::vector<float>>(std::move(values));
}

} // namespace cinder::audio
