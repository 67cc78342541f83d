#pragma once

#include "audio/output.h"
#include "audio/voice.h"

#include <chrono>

namespace cinder::audio {

// miniaudio notices the end of a sound, and a change to it, only between reads. It cuts up longer ones.
constexpr uint32_t kBlockFrames = 480;

struct BusRecord {
    std::unique_ptr<Bus> bus;
    BusDesc desc;
};

// miniaudio's engine never owns the device, so that one can be swapped or abandoned while the graph lives.
struct Engine {
    Engine(bool headless, uint32_t sample_rate);
    Engine(const Engine&) = delete;
    ~Engine();

    void pull(float* frames, uint32_t count);
    void play_to(std::unique_ptr<Output>);
    BusRecord& record(Handle bus) { return bus == kMaster ? master : buses[bus]; }
    // Releases a voice, and remembers to tell update()'s caller.
    void retire(Handle voice);

    const bool headless;
    const std::shared_ptr<Mailbox> mailbox = std::make_shared<Mailbox>();
    ma_log log;
    ma_resource_manager resources;
    ma_engine engine;
    std::unique_ptr<Output> output;

    std::array<std::atomic<float>, kMostBuses + 1> loudness{}; // by slot, and then the master's
    BusRecord master;
    Pool<BusRecord> buses{1, "bus", "buses"};
    Pool<std::unique_ptr<Voice>> voices{2, "sound", "sounds"};
    std::vector<Handle> retired;
    uint64_t voices_started = 0;

    std::atomic<uint64_t> pulls{0}; // odd during one
    std::array<std::atomic<float>, 4096> recent{};
    std::atomic<size_t> recent_at{0};

    uint64_t pulls_seen = 0;
    std::chrono::steady_clock::time_point pulls_seen_at;
    bool stalled = false;
};

} // namespace cinder::audio
