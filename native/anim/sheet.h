// Many animators' palettes and morph weights, side by side.
#pragma once

#include "anim/animator.h"

namespace cinder::anim {

// Python's arrays share its memory, so it is written once. Memory that nothing reads any more is used
// again: fresh pages for a crowd's palettes would cost more than posing it.
class Sheet {
public:
    struct Place {
        size_t joint = 0, morph = 0;
        bool operator==(const Place&) const = default;
        Place after(const Animator& animator) const {
            const RigData& rig = *animator.graph->rig;
            return {joint + rig.joint_bones.size(), morph + rig.morphs};
        }
    };

    // Lets go of what it held, and makes room for everything before `end`.
    void start(Place end);
    // These three may run on many threads at once, for different places.
    void pose(const Animator&, Place, Scratch&);
    void put(const Animator&, Place, const Scratch& posed);
    void copy(const Sheet& source, Place from, Place to, Place into);

    Place end() const { return end_; }
    std::tuple<SharedFloats, SharedFloats> share(Place from, Place to) const;

private:
    struct Spares;

    Affine* palettes() const { return reinterpret_cast<Affine*>(floats_.get()); }
    float* morphs() const { return floats_.get() + 12 * end_.joint; }

    Place end_;
    std::shared_ptr<float> floats_;
    std::shared_ptr<Spares> spares_;
};

} // namespace cinder::anim
