// Which way round each blend takes a bone. The short arc between two moving rotations swaps sides as they
// pass 180 degrees apart, which would pop, so a blend remembers its arc from one update to the next.
#pragma once

#include "anim/pose.h"

namespace cinder::anim {

// One of the blends that make an animator's pose.
struct Blend {
    enum Kind : uint32_t { fade, leaf, layer };
    Kind kind;
    uint32_t layer_index;
    uint32_t serial = 0; // of the playing state that fades in, or whose leaf this is
    uint32_t node = 0;
    auto operator<=>(const Blend&) const = default;
};

// Four-byte members only: it is hashed as bytes.
struct Arc {
    Blend blend;
    uint32_t bone;
    Float4 turn; // from the one rotation to the other
    bool is_long() const { return turn[3] < 0; }
};

// The bones that two of these poses and clips may turn nearly 180 degrees apart. No others need arcs.
std::vector<uint32_t> wide_bones(const RigData&, const std::vector<const ClipData*>&,
                                 const std::vector<float>* pose = nullptr);
// For each bone, a ball that holds all its rotations in a clip, or their negatives.
std::vector<Ball> rotation_bounds(const ClipData&);

// Carries the arcs of the last update through the blends of one pose.
class ArcTracker {
public:
    // Both lists are in the order of their blends and bones, once `finish` has been called.
    ArcTracker(const std::vector<Arc>* last, std::vector<Arc>* found) : last_(last), found_(found) {}

    bool is_active() const { return last_ || found_; }
    // Call this before the kernel blends `other` into `pose`, and `correct` afterwards. For a leaf, `pose` is
    // the sum that `weight` of it is added to.
    void measure(Blend, std::span<const uint32_t> bones, const float* pose, const float* other, float weight,
                 const float* mask = nullptr, bool additive = false);
    // Replaces the rotations that the kernel took the short way.
    void correct(float* pose);
    // Returns whether any arc has grown too long to keep.
    bool finish();

private:
    const std::vector<Arc>* last_;
    std::vector<Arc>* found_;
    std::vector<std::pair<uint32_t, Float4>> corrections_;
};

} // namespace cinder::anim
