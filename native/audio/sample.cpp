#include "audio/api.h"

#include <miniaudio.h>

#include <cmath>

extern "C" void cinder_keep_vorbis_channels(); // in miniaudio.c

namespace cinder::audio {
namespace {

[[maybe_unused]] const bool vorbis_is_mended = (cinder_keep_vorbis_channels(), true);

constexpr size_t kChunkFrames = 1 << 14;
constexpr size_t kMostValues = size_t(1) << 28;
constexpr size_t kManyValues = size_t(1) << 22;
constexpr const char* kTooLong = "this sound is over 1 GiB once decoded; shorten it, or stream it";

struct Decoder : ma_decoder {
    static ma_decoder_config in_floats() { return ma_decoder_config_init(ma_format_f32, 0, 0); }

    explicit Decoder(std::span<const uint8_t> file) {
        const ma_decoder_config config = in_floats();
        require(ma_decoder_init_memory(file.data(), file.size(), &config, this) == MA_SUCCESS, kUnreadable);
    }
    explicit Decoder(const std::filesystem::path& path) {
        const ma_decoder_config config = in_floats();
#ifdef _WIN32
        require(ma_decoder_init_file_w(path.c_str(), &config, this) == MA_SUCCESS, kUnreadable);
#else
        require(ma_decoder_init_file(path.c_str(), &config, this) == MA_SUCCESS, kUnreadable);
#endif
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
    require(!values.empty() && rate > 0,
            "this sound is empty, or cut short before its first sample; export it again");
    // One NaN would silence its bus for good.
    require(std::ranges::all_of(values, [](float value) { return std::isfinite(value); }),
            "this sound holds samples that are not numbers; export it again");
    values.shrink_to_fit();
    pcm = std::make_shared<const std::vector<float>>(std::move(values));
}

SoundFile::SoundFile(const Bytes& name) : path(std::u8string(name.begin(), name.end())) {
    Decoder decoder(path);
    channels = decoder.outputChannels;
    // A stream is read in pages of a second, and miniaudio leaves a gap when one page holds a loop's end
    // twice. Under 1 kHz it makes its pages empty.
    const size_t rate = decoder.outputSampleRate;
    std::vector<float> chunk;
    size_t frames = 0;
    for (bool more = true; more && frames <= rate; chunk.clear()) {
        more = decoder.append_chunk(chunk);
        frames += chunk.size() / channels;
    }
    can_stream = frames > rate && rate >= 1000;
}

bool SoundFile::has_frame(uint64_t index) const {
    Decoder decoder(path);
    std::vector<float> chunk;
    if (ma_decoder_seek_to_pcm_frame(&decoder, index) == MA_SUCCESS)
        decoder.append_chunk(chunk);
    return !chunk.empty();
}

} // namespace cinder::audio
