#include "audio/api.h"

#include <miniaudio.h>

#include <cmath>

namespace cinder::audio {
namespace {

constexpr size_t kChunkFrames = 1 << 14;
constexpr size_t kMostValues = size_t(1) << 28;
constexpr size_t kManyValues = size_t(1) << 22;
constexpr const char* kTooLong = "this sound is over 1 GiB once decoded; shorten it, or stream it";

struct Decoder : ma_decoder {
    explicit Decoder(std::span<const uint8_t> file) {
        const ma_decoder_config config = ma_decoder_config_init(ma_format_f32, 0, 0);
        require(ma_decoder_init_memory(file.data(), file.size(), &config, this) == MA_SUCCESS,
                "this is not a WAV, FLAC, MP3 or Ogg Vorbis sound, or it is damaged; "
                "export it again as one of them");
    }
    Decoder(const Decoder&) = delete;
    ~Decoder() { ma_decoder_uninit(this); }

    // Returns whether there may be more. The length in a header may be wrong or missing.
    bool append_chunk(std::vector<float>& values) {
        const size_t filled = values.size();
        ma_uint64 frames = 0;
        values.resize(filled + kChunkFrames * outputChannels);
        ma_decoder_read_pcm_frames(this, &values[filled], kChunkFrames, &frames);
        values.resize(filled + frames * outputChannels);
        return frames == kChunkFrames;
    }
};

// A few kilobytes of FLAC can hold gigabytes of silence. One that says so is counted without being kept.
void refuse_if_too_long(std::span<const uint8_t> file) {
    Decoder decoder(file);
    ma_uint64 claimed = 0;
    ma_decoder_get_length_in_pcm_frames(&decoder, &claimed);
    if (claimed > 0 && claimed <= kMostValues / decoder.outputChannels)
        return;
    std::vector<float> chunk;
    for (size_t count = 0; decoder.append_chunk(chunk); chunk.clear())
        require((count += chunk.size()) < kMostValues, kTooLong);
}

} // namespace

Sample::Sample(std::span<const uint8_t> file) {
    Decoder decoder(file);
    channels = decoder.outputChannels;
    rate = decoder.outputSampleRate;

    std::vector<float> values;
    for (bool checked = false; decoder.append_chunk(values);) {
        require(values.size() < kMostValues, kTooLong);
        if (values.size() > kManyValues && !std::exchange(checked, true))
            refuse_if_too_long(file);
    }
    require(!values.empty() && rate > 0, "this sound has no samples in it; export it again");
    // One NaN would silence its bus for good.
    require(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
            "this sound holds samples that are not numbers; export it again");
    values.shrink_to_fit();
    pcm = std::make_shared<const std::vector<float>>(std::move(values));
}

} // namespace cinder::audio
