#include "anim/arcs.h"

#include <cmath>

namespace cinder::anim {
namespace {

constexpr Float4 kIdentity{0, 0, 0, 1};
constexpr float kRootHalf = 0.70710678f;
// The cosines of half of 270 and 200 degrees. An arc has no axis at 360, so it cannot be kept for ever. A
// fade soon ends, but a tree or a layer may stay as it is, and must come back to the short arc.
constexpr float kLongestFade = -kRootHalf, kLongestOther = -0.17364818f;
// An arc that changes by over 90 degrees in one update is between other poses, not the same ones moved on.
constexpr float kLeastLikeness = kRootHalf;
// Unit quaternions that are 180 degrees apart are twice the root of a half from each other.
constexpr float kWideRadius = 0.7f;

float dot(Float4 a, Float4 b) { return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]); }
float length(Float4 q) { return std::sqrt(dot(q, q)); }
Float4 scaled(Float4 q, float k) { return {k * q[0], k * q[1], k * q[2], k * q[3]}; }
Float4 unit(Float4 q) { return scaled(q, 1 / std::max(length(q), 1e-18f)); }
Float4 on_side_of(Float4 q, Float4 other) { return scaled(q, dot(q, other) < 0 ? -1.0f : 1.0f); }
Float4 inverse(Float4 q) { return {-q[0], -q[1], -q[2], q[3]}; }

Float4 mix(Float4 a, Float4 b, float t) {
    for (size_t c = 0; c < 4; ++c)
        a[c] += t * (b[c] - a[c]);
    return a;
}

float distance(Float4 a, Float4 b) { return length({a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}); }

Float4 product(Float4 a, Float4 b) {
    const auto [ax, ay, az, aw] = a;
    const auto [bx, by, bz, bw] = b;
    return {aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz};
}

Float4 rotation_of(const float* pose, size_t bone) {
    const float* q = pose + place_of(bone, kRotation);
    return {q[0], q[kLanes], q[2 * kLanes], q[3 * kLanes]};
}

// At 180 degrees this is nlerp. Past that, nlerp's chord nears zero and hurries through its middle, so the
// middle is held where it was.
Float4 part_of_long_turn(Float4 turn, float t) {
    const Float4 middle = scaled(unit(mix(kIdentity, turn, 0.5f)), kRootHalf);
    return unit(t < 0.5f ? mix(kIdentity, middle, 2 * t) : mix(middle, turn, 2 * t - 1));
}

Ball around(Ball a, Ball b) {
    b.centre = on_side_of(b.centre, a.centre);
    const float apart = distance(a.centre, b.centre);
    if (apart <= std::abs(a.radius - b.radius))
        return a.radius >= b.radius ? a : b;
    const float radius = (a.radius + apart + b.radius) / 2;
    return {mix(a.centre, b.centre, (radius - a.radius) / apart), radius};
}

bool is_before(const Arc& a, const Arc& b) { return std::tie(a.blend, a.bone) < std::tie(b.blend, b.bone); }

} // namespace

std::vector<Ball> rotation_bounds(const ClipData& clip) {
    const size_t size = clip.rig->pose_size();
    std::vector<Ball> bounds(clip.rig->bones());
    for (size_t key = 0; key < clip.times.size(); ++key)
        for (size_t bone = 0; bone < bounds.size(); ++bone) {
            Ball ball{unit(rotation_of(&clip.poses[key * size], bone)), 0};
            if (!clip.curves.empty()) // how far they can bulge, on the way from this key and on the way to it
                for (size_t row = 2 * std::max<size_t>(key, 1) - 2; row < 2 * key + 2; ++row)
                    ball.radius += length(rotation_of(&clip.curves[row * size], bone)) / 4;
            bounds[bone] = key == 0 ? ball : around(bounds[bone], ball);
        }
    return bounds;
}

std::vector<uint32_t> wide_bones(const RigData& rig, const std::vector<const ClipData*>& clips,
                                 const std::vector<float>* pose) {
    std::vector<uint32_t> wide;
    if (clips.size() + (pose != nullptr) < 2)
        return wide;
    for (uint32_t bone = 0; bone < rig.bones(); ++bone) {
        Ball all = clips[0]->bounds[bone];
        for (const ClipData* clip : clips)
            all = around(all, clip->bounds[bone]);
        if (pose)
            all = around(all, {unit(rotation_of(pose->data(), bone)), 0});
        if (all.radius > kWideRadius)
            wide.push_back(bone);
    }
    return wide;
}

void ArcTracker::measure(Blend blend, std::span<const uint32_t> bones, const float* pose, const float* other,
                         float weight, const float* mask, bool additive) {
    if (!is_active())
        return;
    for (const uint32_t bone : bones) {
        const float share = mask ? weight * mask[bone] : weight;
        const float t = blend.kind == Blend::leaf ? share / (share + length(rotation_of(pose, bone))) : share;
        if (t <= 0 || t >= 1)
            continue;
        const Float4 from = unit(rotation_of(pose, bone)), to = unit(rotation_of(other, bone));
        Arc arc{blend, bone, on_side_of(additive ? to : product(inverse(from), to), kIdentity)};
        if (last_) {
            const auto old = std::ranges::lower_bound(*last_, arc, is_before);
            if (old != last_->end() && !is_before(arc, *old) && dot(arc.turn, old->turn) < -kLeastLikeness)
                arc.turn = scaled(arc.turn, -1);
        }
        if (arc.is_long())
            corrections_.emplace_back(bone, product(from, part_of_long_turn(arc.turn, t)));
        if (found_)
            found_->push_back(arc);
    }
}

void ArcTracker::correct(float* pose) {
    for (const auto& [bone, rotation] : corrections_) {
        // The next leaf is weighed against this length, which at 180 degrees must be what the kernel left.
        const float kept = length(rotation_of(pose, bone));
        for (size_t c = 0; c < 4; ++c)
            pose[place_of(bone, kRotation + c)] = kept * rotation[c];
    }
    corrections_.clear();
}

bool ArcTracker::finish() {
    std::ranges::sort(*found_, is_before);
    return std::ranges::any_of(*found_, [](const Arc& arc) {
        return arc.turn[3] < (arc.blend.kind == Blend::fade ? kLongestFade : kLongestOther);
    });
}

} // namespace cinder::anim
