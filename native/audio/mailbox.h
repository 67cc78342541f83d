#pragma once

#include "audio/api.h"

#include <array>
#include <atomic>
#include <string_view>

namespace cinder::audio {

// Carries text from miniaudio's threads to the game. Posting never waits or allocates; a full box drops it.
class Mailbox {
public:
    void post(std::string_view text) {
        for (Slot& slot : slots_) {
            State empty = kEmpty;
            if (slot.state.compare_exchange_strong(empty, kWriting)) {
                slot.length = text.copy(slot.text.data(), slot.text.size());
                slot.state = kFull;
                return;
            }
        }
    }

    std::vector<Bytes> take() {
        std::vector<Bytes> messages;
        for (Slot& slot : slots_)
            if (slot.state == kFull) {
                messages.emplace_back(slot.text.data(), slot.text.data() + slot.length);
                slot.state = kEmpty;
            }
        return messages;
    }

private:
    enum State { kEmpty, kWriting, kFull };
    struct Slot {
        std::atomic<State> state{kEmpty};
        std::array<char, 240> text;
        size_t length = 0;
    };
    std::array<Slot, 16> slots_;
};

} // namespace cinder::audio
