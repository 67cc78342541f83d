// The audio engine as Python sees it.
#pragma once

#include "common/column.h"
#include "common/pool.h"

#include <filesystem>
#include <optional>
#include <span>
#include <tuple>

namespace cinder::audio {

struct Engine;

// Text from outside is in no known encoding, so it crosses as bytes.
using Bytes = std::vector<uint8_t>;
// For each channel of a sound, its share of the left and of the right. Empty for plain mono and stereo.
using Downmix = std::vector<std::array<float, 2>>;

constexpr const char* kUnreadable =
    "this is not a WAV, FLAC, MP3 or Ogg Vorbis sound, or it is damaged; export it again as one of them";

// A whole sound, decoded at its own rate and channel count.
struct Sample {
    explicit Sample(std::span<const uint8_t> file);
    Column<float> interleaved() const { return {*pcm}; }
    size_t frames() const { return pcm->size() / channels; }
    std::shared_ptr<const std::vector<float>> pcm;
    uint32_t channels = 0;
    uint32_t rate = 0;
};

// A sound that stays in its file.
struct SoundFile {
    explicit SoundFile(const Bytes& path);
    // It seeks there, and so decodes little.
    bool has_frame(uint64_t index) const;
    std::filesystem::path path;
    uint32_t channels = 0;
    bool can_stream = false; // or else it must be decoded whole
};

// What may change while a voice plays.
struct VoiceControls {
    float gain = 1;
    float pitch = 1;
    Float3 position{};
    Float3 velocity{};
};

struct VoiceDesc {
    bool loop = false;
    bool spatial = false;
    int priority = 0;
    float fade_in = 0;
    int attenuation = 1; // an ma_attenuation_model
    float min_distance = 1;
    float max_distance = 1;
    float rolloff = 1;
    float doppler = 1;
    Downmix downmix;
};

constexpr Handle kMaster = 0;
constexpr uint32_t kMostBuses = 128;

struct BusDesc {
    Handle parent = kMaster;
    float gain = 1;
    bool solo = false;
    float low_pass_hz = 0; // zero: off
    float high_pass_hz = 0;
    float reverb = 0;
    uint32_t max_voices = 0; // zero: no limit
    std::vector<Handle> ducked_by;
    float duck_gain = 1;
    float duck_threshold = 0;
    float duck_attack = 0.02f;
    float duck_release = 0.3f;
};

std::shared_ptr<Engine> make_engine(bool headless, uint32_t sample_rate);
std::vector<Tally> tally(Engine&, bool with_labels);
void set_listener(Engine&, Float3 position, Float3 forward, Float3 up, Float3 velocity);
Column<float, 2> render(Engine&, uint32_t frames);
// The last few thousand frames of the mix, in mono.
Column<float> recent_output(Engine&);
// Releases the voices that have ended, and returns all that the engine has released since the last call.
std::vector<Handle> update(Engine&);

// What the log and device callbacks have posted since the last call.
std::vector<Bytes> take_messages(Engine&);
// Empty if there is no sound card, in which case the mix is still pulled in real time, and thrown away.
Bytes device_name(Engine&);
std::vector<Bytes> device_names(Engine&);
// An empty name asks for the default. If it will not open, this returns false and the old one plays on.
bool use_device(Engine&, const Bytes& name);
bool is_stalled(Engine&);

Handle add_bus(Engine&, Handle parent, const Label&);
void remove_bus(Engine&, Handle);
void set_bus(Engine&, Handle, const BusDesc&);
// Since the last call, the peak and the lowest gain of its ducking and limiter; and the recent RMS.
std::tuple<float, float, float> read_meter(Engine&, Handle bus);

// These return zero if a voice limit is filled by voices of higher priority.
Handle play(Engine&, const Sample&, Handle bus, const VoiceDesc&, const VoiceControls&, const Label&);
Handle stream(Engine&, const SoundFile&, Handle bus, const VoiceDesc&, const VoiceControls&, const Label&);
// A one-shot may end at any moment, so it is no mistake to give these a voice that is gone.
bool is_playing(Engine&, Handle voice);
void control(Engine&, Handle voice, const VoiceControls&);
void stop(Engine&, Handle voice, float fade);
void release(Engine&, Handle voice);

} // namespace cinder::audio
