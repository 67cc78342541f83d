// Rigs and clips as the pose kernel reads them, and the kernel, which owns no buffers.
//
// A pose is a flat array: bones in groups of eight, each group ten rows of eight floats (translation xyz,
// rotation xyzw, scale xyz), then the morph weights. The loops over a row compile to single vector
// operations.
#pragma once

#include "anim/api.h"

namespace cinder::anim {

constexpr size_t kLanes = 8;
constexpr size_t kChannels = 10, kRotation = 3, kScale = 7;

// Where one channel of a bone lies in a pose.
constexpr size_t place_of(size_t bone, size_t channel) {
    return (bone / kLanes * kChannels + channel) * kLanes + bone % kLanes;
}

// Among quaternions.
struct Ball {
    Float4 centre;
    float radius;
};

struct Affine {
    float m[3][4];
};

struct RigData {
    struct Skin {
        size_t joints;
        std::optional<Affine> to_mesh; // none: the identity
    };

    struct Link {
        uint32_t bone, parent;
    };

    size_t bones() const { return parents.size(); }
    size_t groups() const { return (bones() + kLanes - 1) / kLanes; }
    size_t morph_start() const { return groups() * kChannels * kLanes; }
    size_t pose_size() const { return morph_start() + morphs; }

    std::vector<int32_t> parents;
    // Shallowest first. Neighbours then seldom depend on each other, so the processor overlaps them.
    std::vector<Link> links;
    size_t morphs = 0;
    std::vector<float> rest;
    std::vector<float> no_difference; // the pose that adds nothing
    std::vector<Skin> skins;
    std::vector<int32_t> joint_bones;
    std::vector<Affine> inverse_binds;
};

struct ClipData {
    float start() const { return times.front(); }
    float duration() const { return times.back() - times.front(); }

    std::shared_ptr<const RigData> rig;
    std::vector<float> times;
    std::vector<float> poses;
    std::vector<float> curves; // two poses a key, or empty
    std::vector<float> travel; // x, z and yaw a key, or empty
    std::vector<Ball> bounds;  // see `rotation_bounds`
};

// The keys either side of a time, and how far it is from one to the other.
struct Between {
    size_t from, to;
    float t;
};
Between keys_at(const ClipData&, float time);

struct Kernel {
    const char* name;
    // Adds `weight` of the clip's pose at `time` to `sum`, which starts as zeros.
    void (*add_sample)(const ClipData&, float time, float weight, float* sum);
    // Both move `pose` by `weight`, times the mask if there is one: a weight a lane, then one a morph.
    void (*blend_towards)(const RigData&, const float* target, float weight, const float* mask, float* pose);
    void (*add_difference)(const RigData&, const float* change, float weight, const float* mask, float* pose);
    // Turns a sum whose weights add up to one into model-space matrices, one a bone.
    void (*to_model_space)(const RigData&, const float* sum, Affine* bones);
    void (*to_palette)(const RigData&, const Affine* bones, Affine* palette);
};

extern const Kernel portable_kernel, avx2_kernel, neon_kernel;
// The fastest that was built, unless the environment has CINDER_POSE_KERNEL=portable.
extern const Kernel& kernel;

Sampled to_sampled(const RigData&, const float* sum, const Affine* bones);

} // namespace cinder::anim
