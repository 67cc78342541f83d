#include "audio/api.h"
#include "audio/bus.h"

#include <cmath>

namespace cinder::audio {
namespace {

constexpr float kShortestFade = 0.005f; // a stop any more abrupt is a click

void check(ma_result result, const char* doing) {
    if (result != MA_SUCCESS)
        throw Error("PlatformError",
                    std::string("could not ") + doing + ": " + ma_result_description(result));
}

struct Voice {
    Voice(ma_engine& engine, const Sample& sample, Bus& output, Handle bus_handle, bool spatial)
        : pcm(sample.pcm), bus(bus_handle) {
        ma_audio_buffer_ref_init(ma_format_f32, sample.channels, pcm->data(), pcm->size() / sample.channels,
                                 &cursor);
        cursor.sampleRate = sample.rate;
        check(ma_sound_init_from_data_source(&engine, &cursor, spatial ? 0 : MA_SOUND_FLAG_NO_SPATIALIZATION,
                                             output.input(), &sound),
              "start a sound");
        // This runs on the audio thread, so it only leaves word for update().
        ma_sound_set_end_callback(
            &sound, [](void* self, ma_sound*) { static_cast<Voice*>(self)->ended = true; }, this);
    }
    Voice(const Voice&) = delete;
    ~Voice() {
        ma_sound_uninit(&sound);
        ma_audio_buffer_ref_uninit(&cursor);
    }

    // A sound that is stopped with a fade sends no end event.
    bool is_over() const { return ended || (stopping && !ma_sound_is_playing(&sound)); }

    std::shared_ptr<const std::vector<float>> pcm;
    Handle bus;
    ma_audio_buffer_ref cursor;
    ma_sound sound;
    std::atomic<bool> ended{false};
    bool stopping = false;
};

struct BusRecord {
    std::unique_ptr<Bus> bus;
    Handle parent = kMaster;
};

} // namespace

struct Engine {
    Engine(bool without_device, uint32_t sample_rate) : headless(without_device) {
        ma_engine_config config = ma_engine_config_init();
        config.channels = 2;
        config.sampleRate = sample_rate;
        config.noDevice = headless;
        if (ma_engine_init(&config, &engine) != MA_SUCCESS) {
            // A sound server can answer and still have no card, which miniaudio does not fall back from.
            const ma_backend null_backend = ma_backend_null;
            check(ma_context_init(&null_backend, 1, nullptr, &fallback.emplace()), "start the audio engine");
            config.pContext = &*fallback;
            check(ma_engine_init(&config, &engine), "start the audio engine");
        }
        master = std::make_unique<Bus>(engine, ma_engine_get_endpoint(&engine));
    }

    ~Engine() {
        if (!headless)
            ma_engine_stop(&engine);
        voices.for_each([](Handle, std::unique_ptr<Voice>& voice) { voice.reset(); });
        buses.for_each([](Handle, BusRecord& record) { record.bus.reset(); });
        master.reset();
        ma_engine_uninit(&engine);
        if (fallback)
            ma_context_uninit(&*fallback);
    }

    Bus& bus(Handle handle) { return handle == kMaster ? *master : *buses[handle].bus; }

    const bool headless;
    std::optional<ma_context> fallback;
    ma_engine engine;
    std::unique_ptr<Bus> master;
    Pool<BusRecord> buses{1, "bus", "buses"};
    Pool<std::unique_ptr<Voice>> voices{2, "sound", "sounds"};
};

std::shared_ptr<Engine> make_engine(bool headless, uint32_t sample_rate) {
    return std::make_shared<Engine>(headless, sample_rate);
}

std::vector<Tally> tally(Engine& audio, bool with_labels) {
    return {audio.voices.tally(with_labels), audio.buses.tally(with_labels)};
}

std::string device_name(Engine& audio) {
    const ma_device* device = ma_engine_get_device(&audio.engine);
    return device && device->pContext->backend != ma_backend_null ? device->playback.name : "";
}

void set_listener(Engine& audio, Float3 position, Float3 forward, Float3 up) {
    ma_engine_listener_set_position(&audio.engine, 0, position[0], position[1], position[2]);
    ma_engine_listener_set_direction(&audio.engine, 0, forward[0], forward[1], forward[2]);
    ma_engine_listener_set_world_up(&audio.engine, 0, up[0], up[1], up[2]);
}

Column<float, 2> render(Engine& audio, uint32_t frames) {
    require(audio.headless, "this engine plays to a device; make one with headless=True to render from it");
    Column<float, 2> out;
    out.values.resize(2 * size_t(frames));
    // In short blocks, as a device would pull: miniaudio notices the end of a sound only between them.
    constexpr uint32_t kBlock = 256;
    for (uint32_t done = 0; done < frames; done += kBlock)
        ma_engine_read_pcm_frames(&audio.engine, &out.values[2 * size_t(done)],
                                  std::min(kBlock, frames - done), nullptr);
    return out;
}

std::vector<Handle> update(Engine& audio) {
    std::vector<Handle> ended;
    audio.voices.for_each([&](Handle handle, const std::unique_ptr<Voice>& voice) {
        if (voice->is_over())
            ended.push_back(handle);
    });
    for (const Handle handle : ended)
        audio.voices.remove(handle);
    return ended;
}

Handle add_bus(Engine& audio, Handle parent, const Label& label) {
    return audio.buses.add({std::make_unique<Bus>(audio.engine, audio.bus(parent).input()), parent},
                           share(label));
}

void remove_bus(Engine& audio, Handle handle) {
    require(handle != kMaster, "the master bus belongs to the engine, and goes when that is closed");
    audio.buses.for_each([&](Handle, const BusRecord& record) {
        require(record.parent != handle, "other buses feed this one; remove them first");
    });
    audio.voices.for_each([&](Handle voice, const std::unique_ptr<Voice>& playing) {
        if (playing->bus == handle)
            audio.voices.remove(voice);
    });
    audio.buses.remove(handle);
}

void set_bus_gain(Engine& audio, Handle handle, float gain) { audio.bus(handle).set_gain(gain); }

std::tuple<float, float> read_meter(Engine& audio, Handle handle) {
    Bus& bus = audio.bus(handle);
    return {bus.take_peak(), std::sqrt(bus.mean_square())};
}

Handle play(Engine& audio, const Sample& sample, Handle bus, const VoiceDesc& desc, const Label& label) {
    auto voice =
        std::make_unique<Voice>(audio.engine, sample, audio.bus(bus), bus, desc.position.has_value());
    ma_sound* sound = &voice->sound;
    ma_sound_set_volume(sound, desc.gain);
    ma_sound_set_pitch(sound, desc.pitch);
    ma_sound_set_looping(sound, desc.loop);
    if (const auto& at = desc.position) {
        ma_sound_set_position(sound, (*at)[0], (*at)[1], (*at)[2]);
        ma_sound_set_min_distance(sound, desc.full_volume_distance);
    }
    check(ma_sound_start(sound), "start a sound");
    return audio.voices.add(std::move(voice), share(label));
}

bool is_playing(Engine& audio, Handle handle) {
    return audio.voices.contains(handle) && !audio.voices[handle]->is_over();
}

void stop(Engine& audio, Handle handle, float fade) {
    // A one-shot may end at any moment, so stopping one that is gone is no mistake.
    if (!is_playing(audio, handle) || std::exchange(audio.voices[handle]->stopping, true))
        return;
    const float frames = std::max(fade, kShortestFade) * float(ma_engine_get_sample_rate(&audio.engine));
    ma_sound_stop_with_fade_in_pcm_frames(&audio.voices[handle]->sound, ma_uint64(frames));
}

void release(Engine& audio, Handle handle) {
    if (audio.voices.contains(handle))
        audio.voices.remove(handle);
}

} // namespace cinder::audio
