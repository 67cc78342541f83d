// The engine's life, its output and its events.
#include "audio/engine.h"

#include "audio/unlocked_files.h"

namespace cinder::audio {
namespace {

constexpr auto kLongestPause = std::chrono::milliseconds(750);

void check(ma_result result) {
    if (result != MA_SUCCESS)
        throw Error("PlatformError",
                    std::string("could not start the audio engine: ") + ma_result_description(result));
}

void post_log(void* mailbox, ma_uint32 level, const char* text) {
    if (level <= MA_LOG_LEVEL_WARNING)
        static_cast<Mailbox*>(mailbox)->post(text);
}

void watch_output(Engine& audio) {
    const auto now = std::chrono::steady_clock::now();
    if (const uint64_t pulls = audio.pulls; std::exchange(audio.pulls_seen, pulls) != pulls)
        audio.pulls_seen_at = now;
    audio.stalled = !audio.headless && now - audio.pulls_seen_at > kLongestPause;
}

} // namespace

Engine::Engine(bool without_device, uint32_t sample_rate) : headless(without_device) {
    check(ma_log_init(nullptr, &log));
    ma_log_register_callback(&log, ma_log_callback_init(post_log, mailbox.get()));

    ma_resource_manager_config managing = ma_resource_manager_config_init();
    managing.pLog = &log;
    managing.pVFS = unlocked_files();
    managing.decodedFormat = ma_format_f32;
    if (headless) { // a render outruns a job thread, so it does the jobs itself
        managing.jobThreadCount = 0;
        managing.flags = MA_RESOURCE_MANAGER_FLAG_NO_THREADING;
    }
    check(ma_resource_manager_init(&managing, &resources));

    ma_engine_config config = ma_engine_config_init();
    config.channels = kChannels;
    config.sampleRate = sample_rate;
    config.noDevice = true;
    config.pLog = &log;
    config.pResourceManager = &resources;
    if (const ma_result result = ma_engine_init(&config, &engine); result != MA_SUCCESS) {
        ma_resource_manager_uninit(&resources);
        check(result);
    }
    master.bus = std::make_unique<Bus>(engine, loudness.back(), true);
    master.bus->feed(ma_engine_get_endpoint(&engine));
}

Engine::~Engine() {
    output.reset();
    voices.for_each([](Handle, std::unique_ptr<Voice>& voice) { voice.reset(); });
    buses.for_each([](Handle, BusRecord& each) { each.bus.reset(); });
    master.bus.reset();
    ma_engine_uninit(&engine);
    ma_resource_manager_uninit(&resources);
    ma_log_uninit(&log);
}

void Engine::pull(float* frames, uint32_t count) {
    ++pulls;
    for (uint32_t done = 0; done < count; done += kBlockFrames) {
        ma_engine_read_pcm_frames(&engine, frames + kChannels * size_t(done),
                                  std::min(kBlockFrames, count - done), nullptr);
        while (headless && ma_resource_manager_process_next_job(&resources) != MA_NO_DATA_AVAILABLE) {
        }
    }
    size_t at = recent_at;
    for (size_t i = count - std::min<size_t>(count, recent.size()); i < count; ++i)
        recent[at++ % recent.size()].store((frames[2 * i] + frames[2 * i + 1]) / 2,
                                           std::memory_order_relaxed);
    recent_at = at;
    ++pulls;
}

void Engine::play_to(std::unique_ptr<Output> next) {
    output = std::move(next); // the old one has stopped pulling before the new one begins
    output->begin([this](float* frames, uint32_t count) { pull(frames, count); });
    pulls_seen_at = std::chrono::steady_clock::now();
    stalled = false;
}

void Engine::retire(Handle voice) {
    voices.remove(voice);
    retired.push_back(voice);
}

std::shared_ptr<Engine> make_engine(bool headless, uint32_t sample_rate) {
    auto audio = std::make_shared<Engine>(headless, sample_rate);
    if (!headless && !use_device(*audio, {}))
        audio->play_to(Output::open_null(sample_rate, audio->mailbox));
    return audio;
}

std::vector<Tally> tally(Engine& audio, bool with_labels) {
    return {audio.voices.tally(with_labels), audio.buses.tally(with_labels)};
}

void set_listener(Engine& audio, Float3 position, Float3 forward, Float3 up, Float3 velocity) {
    ma_engine_listener_set_position(&audio.engine, 0, position[0], position[1], position[2]);
    ma_engine_listener_set_direction(&audio.engine, 0, forward[0], forward[1], forward[2]);
    ma_engine_listener_set_world_up(&audio.engine, 0, up[0], up[1], up[2]);
    ma_engine_listener_set_velocity(&audio.engine, 0, velocity[0], velocity[1], velocity[2]);
}

Column<float, 2> render(Engine& audio, uint32_t frames) {
    require(audio.headless, "this engine plays to a device; make one with headless=True to render from it");
    Column<float, 2> out;
    out.values.resize(kChannels * size_t(frames));
    if (frames > 0)
        audio.pull(out.values.data(), frames);
    return out;
}

Column<float> recent_output(Engine& audio) {
    Column<float> out;
    for (size_t i = 0, at = audio.recent_at; i < audio.recent.size(); ++i)
        out.values.push_back(audio.recent[(at + i) % audio.recent.size()].load(std::memory_order_relaxed));
    return out;
}

std::vector<Handle> update(Engine& audio) {
    watch_output(audio);
    audio.voices.for_each([&](Handle handle, const std::unique_ptr<Voice>& voice) {
        // With nothing pulling, one-shots would pile up, and then all sound at once.
        if (voice->is_over() || (audio.stalled && (!voice->desc.loop || voice->is_stopping())))
            audio.retire(handle);
    });
    return std::exchange(audio.retired, {});
}

std::vector<Bytes> take_messages(Engine& audio) { return audio.mailbox->take(); }

Bytes device_name(Engine& audio) { return audio.output ? audio.output->name() : Bytes(); }

std::vector<Bytes> device_names(Engine& audio) {
    return audio.headless ? std::vector<Bytes>() : Output::names();
}

bool use_device(Engine& audio, const Bytes& name) {
    require(!audio.headless, "a headless engine has no device; make one with headless=False to hear it");
    auto output = Output::open(name, ma_engine_get_sample_rate(&audio.engine), audio.mailbox);
    if (!output)
        return false;
    audio.play_to(std::move(output));
    return true;
}

bool is_stalled(Engine& audio) { return audio.stalled; }

} // namespace cinder::audio
