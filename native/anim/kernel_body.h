// The pose kernel's loops, compiled once for each instruction set. Every build does the same arithmetic in
// the same order, so all give the same bits.
//
// The including file first defines:
// - Lanes, eight floats with arithmetic, and load, store, root, with_sign_of and where_below for them;
// - multiply(a, b, out) for matrices, where `out` may be `b`;
// - to_affines(entries, out), which turns twelve Lanes into eight matrices;
// - prefetch(address, bytes further on), which may do nothing.
#pragma once

namespace cinder::anim {
namespace {

constexpr size_t kGroup = kChannels * kLanes;
constexpr size_t kLinear[] = {0, 1, 2, kScale, kScale + 1, kScale + 2};

// Of eight bones.
struct Rotations {
    Lanes x, y, z, w;
};

inline Rotations operator+(const Rotations& a, const Rotations& b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
inline Rotations operator-(const Rotations& a, const Rotations& b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}
inline Rotations operator*(Lanes k, const Rotations& a) { return {k * a.x, k * a.y, k * a.z, k * a.w}; }
inline Lanes dot(const Rotations& a, const Rotations& b) {
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

inline Lanes channel(const float* group, size_t c) { return load(group + c * kLanes); }
inline void set_channel(float* group, size_t c, Lanes value) { store(value, group + c * kLanes); }

inline Rotations rotations(const float* group) {
    return {channel(group, 3), channel(group, 4), channel(group, 5), channel(group, 6)};
}

inline void set_rotations(float* group, const Rotations& q) {
    set_channel(group, 3, q.x);
    set_channel(group, 4, q.y);
    set_channel(group, 5, q.z);
    set_channel(group, 6, q.w);
}

inline void add_rotations(const Rotations& q, Lanes weight, float* sum) {
    const Rotations so_far = rotations(sum);
    // The sign puts q on the short arc from what is already there.
    set_rotations(sum, so_far + with_sign_of(weight / root(dot(q, q)), dot(q, so_far)) * q);
}

void add_straight(const RigData& rig, const float* a, const float* b, float t, float weight, float* sum) {
    // A straight line between quaternions lags near the keys. This bend of t cancels that to third order,
    // so the result is slerp's within 1e-5 for the turns that cooking leaves between keys.
    const Lanes bend = t * (1 - t) * (1 - 2 * t) / 3;
    for (const float* const end = a + rig.morph_start(); a < end; a += kGroup, b += kGroup, sum += kGroup) {
        for (const size_t c : kLinear)
            set_channel(sum, c,
                        channel(sum, c) + weight * (channel(a, c) + t * (channel(b, c) - channel(a, c))));
        const Rotations from = rotations(a), to = rotations(b);
        add_rotations(from + (t + bend * (1 - dot(from, to))) * (to - from), weight, sum);
    }
    for (size_t i = 0; i < rig.morphs; ++i)
        sum[i] += weight * (a[i] + t * (b[i] - a[i]));
}

void add_curved(const RigData& rig, const float* a, const float* b, const float* c, float t, float weight,
                float* sum) {
    const float* d = c + rig.pose_size();
    const auto on_curve = [&](size_t i) {
        return a[i] + t * (b[i] - a[i]) + t * (1 - t) * (c[i] + t * d[i]);
    };
    for (size_t first = 0; first < rig.morph_start(); first += kGroup) {
        float point[kGroup];
        for (size_t i = 0; i < kGroup; ++i)
            point[i] = on_curve(first + i);
        for (const size_t each : kLinear)
            set_channel(sum + first, each, channel(sum + first, each) + weight * channel(point, each));
        // A spline from q to -q passes through zero, which is no rotation and cannot be normalised.
        Rotations q = rotations(point);
        q.w = where_below(dot(q, q), 1e-24f, 1, q.w);
        add_rotations(q, weight, sum + first);
    }
    for (size_t i = rig.morph_start(); i < rig.pose_size(); ++i)
        sum[i] += weight * on_curve(i);
}

void add_sample(const ClipData& clip, float time, float weight, float* sum) {
    const RigData& rig = *clip.rig;
    const auto [from, to, t] = keys_at(clip, time);
    const float* a = clip.poses.data() + from * rig.pose_size();
    const float* b = clip.poses.data() + to * rig.pose_size();
    if (clip.curves.empty())
        add_straight(rig, a, b, t, weight, sum);
    else
        add_curved(rig, a, b, clip.curves.data() + 2 * from * rig.pose_size(), t, weight, sum);
}

void blend_group(const float* target, Lanes t, float* pose) {
    for (const size_t c : kLinear)
        set_channel(pose, c, channel(pose, c) + t * (channel(target, c) - channel(pose, c)));
    const Rotations a = rotations(pose), b = rotations(target);
    set_rotations(pose, (1 - t) / root(dot(a, a)) * a + with_sign_of(t / root(dot(b, b)), dot(a, b)) * b);
}

void add_difference_group(const float* change, Lanes t, float* pose) {
    for (size_t c = 0; c < 3; ++c) {
        set_channel(pose, c, channel(pose, c) + t * channel(change, c));
        set_channel(pose, kScale + c,
                    channel(pose, kScale + c) * (1 + t * (channel(change, kScale + c) - 1)));
    }
    const Rotations a = rotations(pose), whole = rotations(change);
    Rotations b = with_sign_of(t / root(dot(whole, whole)), whole.w) * whole;
    b.w = b.w + 1 - t;
    set_rotations(
        pose, {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
               a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z});
}

template <class OnGroup, class OnMorph>
void combine(const RigData& rig, const float* other, float weight, const float* mask, float* pose,
             OnGroup on_group, OnMorph on_morph) {
    size_t at = 0;
    for (size_t first = 0; first < rig.morph_start(); first += kGroup, at += kLanes)
        on_group(other + first, mask ? weight * load(mask + at) : Lanes(weight), pose + first);
    for (size_t i = rig.morph_start(); i < rig.pose_size(); ++i, ++at)
        pose[i] += (mask ? weight * mask[at] : weight) * on_morph(pose[i], other[i]);
}

void blend_towards(const RigData& rig, const float* target, float weight, const float* mask, float* pose) {
    combine(rig, target, weight, mask, pose, blend_group, [](float from, float to) { return to - from; });
}

void add_difference(const RigData& rig, const float* change, float weight, const float* mask, float* pose) {
    combine(rig, change, weight, mask, pose, add_difference_group, [](float, float by) { return by; });
}

void to_local_matrices(const float* group, Affine* out) {
    const Rotations q = rotations(group);
    const auto [x, y, z, w] = q;
    const Lanes k = 2 / dot(q, q);
    const Lanes sx = channel(group, kScale), sy = channel(group, kScale + 1), sz = channel(group, kScale + 2);
    // clang-format off
    const Lanes entries[12] = {
        (1 - k * (y * y + z * z)) * sx, k * (x * y - z * w) * sy, k * (x * z + y * w) * sz, channel(group, 0),
        k * (x * y + z * w) * sx, (1 - k * (x * x + z * z)) * sy, k * (y * z - x * w) * sz, channel(group, 1),
        k * (x * z - y * w) * sx, k * (y * z + x * w) * sy, (1 - k * (x * x + y * y)) * sz, channel(group, 2)};
    // clang-format on
    to_affines(entries, out);
}

void to_model_space(const RigData& rig, const float* sum, Affine* bones) {
    const size_t count = rig.bones();
    for (size_t first = 0; first < count; first += kLanes, sum += kGroup) {
        Affine last[kLanes];
        const bool is_whole = first + kLanes <= count;
        to_local_matrices(sum, is_whole ? bones + first : last);
        if (!is_whole)
            std::copy_n(last, count - first, bones + first);
    }
    for (const RigData::Link link : rig.links)
        multiply(bones[link.parent], bones[link.bone], bones[link.bone]);
}

void to_palette(const RigData& rig, const Affine* bones, Affine* palette) {
    const int32_t* joint_bones = rig.joint_bones.data();
    const Affine* inverse_binds = rig.inverse_binds.data();
    for (const RigData::Skin& skin : rig.skins) {
        const size_t joints = skin.joints;
        for (size_t i = 0; i < joints; ++i) {
            // A large crowd's palettes outgrow the caches, and the next animator's follows this one's.
            prefetch(palette + i, sizeof(Affine) * rig.joint_bones.size());
            multiply(bones[joint_bones[i]], inverse_binds[i], palette[i]);
        }
        if (skin.to_mesh)
            for (size_t i = 0; i < joints; ++i)
                multiply(*skin.to_mesh, palette[i], palette[i]);
        joint_bones += joints;
        inverse_binds += joints;
        palette += joints;
    }
}

constexpr Kernel kernel_named(const char* name) {
    return {name, add_sample, blend_towards, add_difference, to_model_space, to_palette};
}

} // namespace
} // namespace cinder::anim
