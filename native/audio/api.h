// The audio engine as Python sees it.
#pragma once

#include "common/column.h"
#include "common/pool.h"

#include <optional>
#include <span>
#include <tuple>

namespace cinder::audio {

struct Engine;

// A whole sound, decoded at its own rate and channel count.
struct Sample {
    explicit Sample(std::span<const uint8_t> file);
    Column<float> interleaved() const { return {*pcm}; }
    std::shared_ptr<const std::vector<float>> pcm;
    uint32_t channels = 0;
    uint32_t rate = 0;
};

struct VoiceDesc {
    float gain = 1;
    float pitch = 1;
    bool loop = false;
    std::optional<Float3> position; // none: not spatial
    float full_volume_distance = 1;
};

constexpr Handle kMaster = 0;

std::shared_ptr<Engine> make_engine(bool headless, uint32_t sample_rate);
std::vector<Tally> tally(Engine&, bool with_labels);
// Empty if there is no sound card, in which case the mix is still pulled in real time, and thrown away.
std::string device_name(Engine&);
void set_listener(Engine&, Float3 position, Float3 forward, Float3 up);
Column<float, 2> render(Engine&, uint32_t frames);
// Releases the voices that have ended, and returns them.
std::vector<Handle> update(Engine&);

Handle add_bus(Engine&, Handle parent, const Label&);
void remove_bus(Engine&, Handle);
void set_bus_gain(Engine&, Handle, float gain);
// The peak since the last call, and the recent RMS.
std::tuple<float, float> read_meter(Engine&, Handle bus);

Handle play(Engine&, const Sample&, Handle bus, const VoiceDesc&, const Label&);
bool is_playing(Engine&, Handle voice);
void stop(Engine&, Handle voice, float fade);
void release(Engine&, Handle voice);

} // namespace cinder::audio
