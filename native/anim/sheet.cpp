#include "anim/sheet.h"

#include <mutex>

namespace cinder::anim {

// Blocks of one size. The last reader of one may be on any thread, and may outlive the system.
struct Sheet::Spares {
    static constexpr size_t kMost = 2;

    explicit Spares(size_t floats) : size(floats) { blocks.reserve(kMost); }

    std::unique_ptr<float[]> take() {
        const std::lock_guard lock(mutex);
        if (blocks.empty())
            return std::unique_ptr<float[]>(new float[size]); // not zeroed
        auto block = std::move(blocks.back());
        blocks.pop_back();
        return block;
    }

    const size_t size;
    std::mutex mutex;
    std::vector<std::unique_ptr<float[]>> blocks;
};

void Sheet::start(Place end) {
    floats_.reset();
    end_ = end;
    const size_t size = 12 * end.joint + end.morph + 1; // numpy wants a real pointer even for no rows
    if (!spares_ || spares_->size != size)
        spares_ = std::make_shared<Spares>(size);
    floats_.reset(spares_->take().release(), [home = std::weak_ptr(spares_)](float* floats) {
        std::unique_ptr<float[]> block(floats);
        if (const auto spares = home.lock()) {
            const std::lock_guard lock(spares->mutex);
            if (spares->blocks.size() < Spares::kMost)
                spares->blocks.push_back(std::move(block));
        }
    });
}

void Sheet::pose(const Animator& animator, Place place, Scratch& scratch) {
    pose_bones(animator, scratch);
    put(animator, place, scratch);
}

void Sheet::put(const Animator& animator, Place place, const Scratch& scratch) {
    const RigData& rig = *animator.graph->rig;
    kernel.to_palette(rig, scratch.bones.data(), palettes() + place.joint);
    std::copy_n(scratch.pose.data() + rig.morph_start(), rig.morphs, morphs() + place.morph);
}

void Sheet::copy(const Sheet& source, Place from, Place to, Place into) {
    std::copy(source.palettes() + from.joint, source.palettes() + to.joint, palettes() + into.joint);
    std::copy(source.morphs() + from.morph, source.morphs() + to.morph, morphs() + into.morph);
}

std::tuple<SharedFloats, SharedFloats> Sheet::share(Place from, Place to) const {
    return {{{floats_, floats_.get() + 12 * from.joint}, 12 * (to.joint - from.joint)},
            {{floats_, morphs() + from.morph}, to.morph - from.morph}};
}

} // namespace cinder::anim
