#pragma once

#include "common/error.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace cinder {

// Generation in the high half, then four bits of kind, then the slot's index. Zero means none.
using Handle = uint64_t;

inline uint32_t index_of(Handle handle) { return uint32_t(handle) & 0x0fffffff; }
inline uint32_t kind_of(Handle handle) { return uint32_t(handle) >> 28; }

// What the leak report says of an object: its name, and where it was made.
using Label = std::pair<std::string, std::string>;

struct Tally {
    std::string kind;
    uint64_t made = 0;
    uint64_t released = 0;
    std::vector<Label> live; // filled only on request
};

// One counter for the process, never rewound by a restore. So no handle from another owner, or from a
// future that was undone, can name a different object. Generations must therefore never affect results.
inline uint32_t next_generation() {
    static std::atomic<uint32_t> last{0};
    const uint32_t generation = ++last;
    return generation ? generation : ++last;
}

template <class T>
class Pool {
public:
    struct Slot {
        Handle handle = 0;
        std::shared_ptr<const Label> label;
        T item{};
    };

    Pool(uint32_t kind, const char* noun, const char* plural) : kind_(kind), noun_(noun), plural_(plural) {}

    // The lowest free index, so that the choice follows from what is alive and not from history.
    uint32_t next_index() const {
        while (first_free_ < slots_.size() && slots_[first_free_].handle)
            ++first_free_;
        return first_free_;
    }

    Handle add(T item, std::shared_ptr<const Label> label) {
        const uint32_t index = next_index();
        if (index == slots_.size())
            slots_.emplace_back();
        const Handle handle = Handle(next_generation()) << 32 | kind_ << 28 | index;
        slots_[index] = {handle, std::move(label), std::move(item)};
        ++made_;
        return handle;
    }

    void remove(Handle handle) {
        slot(handle) = {};
        first_free_ = std::min(first_free_, index_of(handle));
        ++released_;
    }

    bool contains(Handle handle) const { return handle && handle_at(index_of(handle)) == handle; }
    Handle handle_at(size_t index) const { return index < slots_.size() ? slots_[index].handle : 0; }
    size_t size() const { return made_ - released_; }

    Slot& slot(Handle handle) {
        if (!contains(handle))
            throw bad_handle(std::string("this ") + noun_ +
                             " no longer exists: it was removed, or a snapshot from before it was restored");
        return slots_[index_of(handle)];
    }
    T& operator[](Handle handle) { return slot(handle).item; }
    const Slot& slot_at(size_t index) const { return slots_[index]; }

    // In index order. `visit` may remove, but must not add.
    template <class Visit>
    void for_each(Visit visit) {
        for (Slot& each : slots_)
            if (each.handle)
                visit(each.handle, each.item);
    }
    template <class Visit>
    void for_each(Visit visit) const {
        for (const Slot& each : slots_)
            if (each.handle)
                visit(each.handle, each.item);
    }

    // Takes the contents of a saved copy, and counts what that makes and releases.
    void restore(const Pool& saved) {
        for_each([&](Handle handle, const T&) { released_ += !saved.contains(handle); });
        saved.for_each([&](Handle handle, const T&) { made_ += !contains(handle); });
        slots_ = saved.slots_;
        first_free_ = 0;
    }

    Tally tally(bool with_labels) const {
        Tally result{plural_, made_, released_, {}};
        if (with_labels)
            for (const Slot& each : slots_)
                if (each.handle)
                    result.live.push_back(*each.label);
        return result;
    }

private:
    uint32_t kind_;
    const char* noun_;
    const char* plural_;
    std::vector<Slot> slots_;
    mutable uint32_t first_free_ = 0;
    uint64_t made_ = 0;
    uint64_t released_ = 0;
};

inline std::shared_ptr<const Label> share(const Label& label) { return std::make_shared<const Label>(label); }

} // namespace cinder
