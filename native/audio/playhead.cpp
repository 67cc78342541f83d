#include "audio/playhead.h"

#include "audio/sinc.h"

#include <cmath>

namespace cinder::audio {
namespace {

constexpr double kHighestPitch = 16;
// The work grows with the step. At this one, only what was under 100 Hz can still be heard.
constexpr double kLongestStep = 256;
constexpr size_t kScratchValues = 4096;
// A stream is never checked whole, and one NaN or infinity would silence its bus for good.
constexpr float kLoudest = 1e6f;

float tamed(float value) { return std::abs(value) < kLoudest ? value : 0; }

} // namespace

Playhead::Playhead(ma_engine& engine, ma_resource_manager_data_source_config name, const Downmix& downmix)
    : downmix_(downmix), rate_out_(ma_engine_get_sample_rate(&engine)) {
    name.flags |= MA_RESOURCE_MANAGER_DATA_SOURCE_FLAG_WAIT_INIT;
    if (ma_resource_manager_data_source_init_ex(ma_engine_get_resource_manager(&engine), &name, &sound_) !=
        MA_SUCCESS)
        throw Error("BadFileError", kUnreadable);
    ma_data_source_set_looping(&sound_, (name.flags & MA_RESOURCE_MANAGER_DATA_SOURCE_FLAG_LOOPING) != 0);
    try {
        ma_uint32 rate = 0;
        ma_data_source_get_data_format(&sound_, nullptr, &channels_in_, &rate, nullptr, 0);
        if (rate == 0 || channels_in_ == 0 || (!downmix.empty() && downmix.size() != channels_in_) ||
            (downmix.empty() && channels_in_ > 2))
            throw Error("BadFileError", kUnreadable);
        channels_out_ = downmix.empty() ? channels_in_ : 2;
        own_step_ = double(rate) / rate_out_;
        longest_step_ = std::min(4 * kHighestPitch * own_step_, kLongestStep);
        capacity_ = size_t(4 * reach_at(longest_step_)) + 2 * kMostResampled;
        windows_.reset(new float[capacity_ * channels_out_]);
    } catch (...) {
        ma_resource_manager_data_source_uninit(&sound_);
        throw;
    }
    place_ = double(filled_ = kHalfTaps);
    for (size_t channel = 0; channel < channels_out_; ++channel)
        std::fill_n(window(channel), filled_, 0.0f);

    static const ma_data_source_vtable methods = [] {
        ma_data_source_vtable table{};
        table.onRead = [](ma_data_source* self, void* frames, ma_uint64 count, ma_uint64* done) {
            return static_cast<Source*>(self)->playhead->read(static_cast<float*>(frames), count, *done);
        };
        table.onGetDataFormat = [](ma_data_source* self, ma_format* format, ma_uint32* channels,
                                   ma_uint32* rate, ma_channel*, size_t) {
            const Playhead& playhead = *static_cast<Source*>(self)->playhead;
            *format = ma_format_f32;
            *channels = playhead.channels_out_;
            *rate = playhead.rate_out_;
            return MA_SUCCESS;
        };
        return table;
    }();
    const ma_data_source_config config{&methods};
    ma_data_source_init(&config, &source_);
    source_.playhead = this;
}

Playhead::~Playhead() {
    ma_data_source_uninit(&source_);
    ma_resource_manager_data_source_uninit(&sound_);
}

ma_result Playhead::read(float* frames, size_t count, ma_uint64& done) {
    const double wanted = own_step_ * pitch * *doppler_pitch;
    const double step = wanted > 1e-9 ? std::min(wanted, longest_step_) : own_step_ / kHighestPitch;
    const double reach = reach_at(step);
    // Enough is kept for the wider filter of a pitch that leaps up.
    const double kept = std::max(reach, reach_at(std::min(kHighestPitch * own_step_, longest_step_)));
    for (done = 0; done < count;) {
        forget_before(size_t(std::max(place_ - kept, 0.0)));
        const auto room = size_t((double(capacity_) - place_ - reach - 2) / step);
        size_t size = std::min({count - size_t(done), kMostResampled, room});
        if (!fill_to(size_t(place_ + double(size) * step + reach) + 1))
            return done > 0 ? MA_SUCCESS : MA_BUSY;
        if (end_) // the filter rings on past the last sample
            size = std::min(size, size_t(std::max(std::ceil((*end_ + reach - place_) / step), 0.0)));
        if (size == 0)
            return done > 0 ? MA_SUCCESS : MA_AT_END;
        float* const out = frames + done * channels_out_;
        if (channels_out_ == 1)
            resample({window(0), filled_}, place_, step, {out, size});
        else
            for (size_t channel = 0; channel < 2; ++channel) {
                float samples[kMostResampled];
                resample({window(channel), filled_}, place_, step, {samples, size});
                for (size_t i = 0; i < size; ++i)
                    out[2 * i + channel] = samples[i];
            }
        place_ += double(size) * step;
        done += size;
    }
    return MA_SUCCESS;
}

void Playhead::forget_before(size_t frame) {
    if (frame == 0)
        return;
    for (size_t channel = 0; channel < channels_out_; ++channel)
        std::copy(window(channel) + frame, window(channel) + filled_, window(channel));
    filled_ -= frame;
    place_ -= double(frame);
    if (end_)
        *end_ -= double(frame);
}

bool Playhead::fill_to(size_t frames) {
    while (filled_ < frames && !end_) {
        float scratch[kScratchValues];
        ma_uint64 count = 0;
        const ma_result result = ma_data_source_read_pcm_frames(
            &sound_, scratch, std::min(frames - filled_, kScratchValues / channels_in_), &count);
        append(scratch, count);
        if (count == 0 && result == MA_BUSY)
            return false;
        if (count == 0)
            end_ = double(filled_);
    }
    if (filled_ < frames) {
        for (size_t channel = 0; channel < channels_out_; ++channel)
            std::fill(window(channel) + filled_, window(channel) + frames, 0.0f);
        filled_ = frames;
    }
    return true;
}

void Playhead::append(const float* frames, size_t count) {
    for (size_t channel = 0; channel < channels_out_; ++channel) {
        float* const out = window(channel) + filled_;
        if (channels_out_ == 1)
            std::transform(frames, frames + count, out, [](float value) { return tamed(value); });
        else if (downmix_.empty())
            for (size_t i = 0; i < count; ++i)
                out[i] = tamed(frames[2 * i + channel]);
        else
            for (size_t i = 0; i < count; ++i) {
                float sum = 0;
                for (size_t from = 0; from < channels_in_; ++from)
                    sum += downmix_[from][channel] * tamed(frames[i * channels_in_ + from]);
                out[i] = sum;
            }
    }
    filled_ += count;
}

} // namespace cinder::audio
