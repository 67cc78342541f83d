// The tree of buses, and the voices on it: solo, limits and stealing.
#include "audio/engine.h"

#include <limits>

namespace cinder::audio {
namespace {

constexpr float kStealSeconds = 0.01f;

// Whether `test` holds for this bus or any that it feeds, nearest first.
template <class Test>
bool any_upward(Engine& audio, Handle bus, Test test) {
    for (; !test(bus); bus = audio.record(bus).desc.parent)
        if (bus == kMaster)
            return false;
    return true;
}

bool is_within(Engine& audio, Handle bus, Handle ancestor) {
    return any_upward(audio, bus, [&](Handle each) { return each == ancestor; });
}

// Solo acts on voices, so that a soloed bus's parent passes it on while its own voices fall silent.
bool is_audible(Engine& audio, Handle bus) {
    bool any_solo = false;
    audio.buses.for_each([&](Handle, const BusRecord& each) { any_solo |= each.desc.solo; });
    return !any_solo || any_upward(audio, bus, [&](Handle each) { return audio.record(each).desc.solo; });
}

void apply_solo(Engine& audio) {
    audio.voices.for_each([&](Handle, const std::unique_ptr<Voice>& voice) {
        voice->set_audible(is_audible(audio, voice->bus));
    });
}

bool is_unheard(Engine& audio, const Voice& voice) {
    return voice.pulls_at_start % 2 == 0 && voice.pulls_at_start == audio.pulls;
}

// Steals the least important voices under a bus, oldest first, until `room` more fit its limit.
bool make_room(Engine& audio, Handle bus, uint32_t room, int priority) {
    const uint32_t limit = audio.record(bus).desc.max_voices;
    if (limit == 0 || audio.voices.size() + room <= limit)
        return true;
    std::vector<std::tuple<bool, int, uint64_t, Handle>> rivals;
    audio.voices.for_each([&](Handle handle, const std::unique_ptr<Voice>& voice) {
        if (!voice->stolen && !voice->is_over() && is_within(audio, voice->bus, bus))
            rivals.emplace_back(!voice->is_stopping(), voice->desc.priority, voice->serial, handle);
    });
    std::ranges::sort(rivals);
    for (size_t n = 0; rivals.size() - n + room > limit; ++n) {
        const auto [wanted, rival_priority, serial, handle] = rivals[n];
        if (wanted && rival_priority > priority)
            return false;
        audio.voices[handle]->stolen = true;
        // One that has made no sound needs no fade, and so a burst of plays cannot pile up.
        if (is_unheard(audio, *audio.voices[handle]))
            audio.retire(handle);
        else
            stop(audio, handle, kStealSeconds);
    }
    return true;
}

Handle start(Engine& audio, std::unique_ptr<Voice> voice, Handle bus, const VoiceControls& controls,
             const Label& label) {
    if (any_upward(audio, bus, [&](Handle each) { return !make_room(audio, each, 1, voice->desc.priority); }))
        return 0;
    voice->bus = bus;
    voice->serial = audio.voices_started++;
    voice->set_audible(is_audible(audio, bus));
    voice->control(controls);
    voice->pulls_at_start = audio.pulls;
    voice->start();
    return audio.voices.add(std::move(voice), share(label));
}

} // namespace

Handle add_bus(Engine& audio, Handle parent, const Label& label) {
    Bus& output = *audio.record(parent).bus;
    if (audio.buses.size() >= kMostBuses)
        throw over_capacity("an engine has room for " + std::to_string(kMostBuses) + " buses; remove some");
    BusRecord record{std::make_unique<Bus>(audio.engine, audio.loudness[audio.buses.next_index()], false),
                     {}};
    record.desc.parent = parent;
    record.bus->feed(output.input());
    return audio.buses.add(std::move(record), share(label));
}

void remove_bus(Engine& audio, Handle handle) {
    require(handle != kMaster, "the master bus belongs to the engine, and goes when that is closed");
    audio.buses.for_each([&](Handle, const BusRecord& record) {
        require(record.desc.parent != handle, "other buses feed this one; remove them first");
    });
    audio.voices.for_each([&](Handle voice, const std::unique_ptr<Voice>& playing) {
        if (playing->bus == handle)
            audio.retire(voice);
    });
    audio.buses.remove(handle);
    apply_solo(audio);
}

void set_bus(Engine& audio, Handle handle, const BusDesc& desc) {
    BusRecord& record = audio.record(handle);
    std::vector<const Bus*> ducked_by;
    for (const Handle other : desc.ducked_by)
        ducked_by.push_back(audio.record(other).bus.get());
    if (desc.parent != record.desc.parent) {
        require(!is_within(audio, desc.parent, handle),
                "a bus cannot feed itself, or a bus that feeds it; choose another parent");
        record.bus->feed(audio.record(desc.parent).bus->input());
    }
    record.desc = desc;
    record.bus->set(desc, ducked_by);
    apply_solo(audio);
    any_upward(audio, handle,
               [&](Handle each) { return !make_room(audio, each, 0, std::numeric_limits<int>::max()); });
}

std::tuple<float, float, float> read_meter(Engine& audio, Handle bus) {
    return audio.record(bus).bus->read_meter();
}

Handle play(Engine& audio, const Sample& sample, Handle bus, const VoiceDesc& desc,
            const VoiceControls& controls, const Label& label) {
    auto voice = std::make_unique<Voice>(audio.engine, sample, *audio.record(bus).bus, desc);
    return start(audio, std::move(voice), bus, controls, label);
}

Handle stream(Engine& audio, const SoundFile& file, Handle bus, const VoiceDesc& desc,
              const VoiceControls& controls, const Label& label) {
    auto voice = std::make_unique<Voice>(audio.engine, file, *audio.record(bus).bus, desc);
    return start(audio, std::move(voice), bus, controls, label);
}

bool is_playing(Engine& audio, Handle handle) {
    return audio.voices.contains(handle) && !audio.voices[handle]->is_over();
}

void control(Engine& audio, Handle handle, const VoiceControls& controls) {
    if (audio.voices.contains(handle))
        audio.voices[handle]->control(controls);
}

void stop(Engine& audio, Handle handle, float fade) {
    if (!is_playing(audio, handle))
        return;
    audio.voices[handle]->fade_out(fade, audio.headless ? 0 : 2 * kBlockFrames);
}

void release(Engine& audio, Handle handle) {
    if (audio.voices.contains(handle))
        audio.voices.remove(handle);
}

} // namespace cinder::audio
