#include "anim/inertia.h"

#include <cmath>

namespace cinder::anim {
namespace {

// What `add_difference` would add to `base` to give `pose`, less the difference that adds nothing.
// Each rotation is taken on the side of that in `like`.
std::vector<float> difference(const RigData& rig, const std::vector<float>& pose,
                              const std::vector<float>& base, const std::vector<float>& like) {
    std::vector<float> out(pose.size());
    for (size_t i = 0; i < out.size(); ++i)
        out[i] = pose[i] - base[i];
    for (size_t bone = 0; bone < rig.groups() * kLanes; ++bone) {
        const auto at = [&](size_t c) { return place_of(bone, c); };
        for (size_t c = kScale; c < kChannels; ++c)
            out[at(c)] = std::abs(base[at(c)]) > 1e-6f ? out[at(c)] / base[at(c)] : 0;
        const float ax = -base[at(3)], ay = -base[at(4)], az = -base[at(5)], aw = base[at(6)];
        const float bx = pose[at(3)], by = pose[at(4)], bz = pose[at(5)], bw = pose[at(6)];
        const float turn[4] = {aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
                               aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz};
        float size = 0, side = turn[3];
        for (size_t c = 0; c < 4; ++c) {
            size += turn[c] * turn[c];
            side += turn[c] * like[at(kRotation + c)];
        }
        for (size_t c = 0; c < 4; ++c)
            out[at(kRotation + c)] =
                turn[c] / std::copysign(std::sqrt(std::max(size, 1e-24f)), side) - float(c == 3);
    }
    return out;
}

float largest_change(const std::vector<float>& from, const std::vector<float>& to) {
    float largest = 0;
    for (size_t i = 0; i < from.size(); ++i)
        largest = std::max(largest, std::abs(to[i] - from[i]));
    return largest;
}

} // namespace

Inertia inertia_between(const RigData& rig, const Glimpse& shown, const Glimpse& next, float moment,
                        float duration) {
    std::vector<float> terms = difference(rig, shown[0], next[0], std::vector<float>(rig.pose_size()));
    const std::vector<float> later = difference(rig, shown[1], next[1], terms);
    const std::vector<float> last = difference(rig, shown[2], next[2], later);
    // A stepped key or the seam of a loop is a jump. Taken for a velocity, it would fling the bone.
    const bool jumps = largest_change(terms, later) > 0.01f + 8 * largest_change(later, last);
    for (size_t i = 0; i < later.size(); ++i)
        terms.push_back((jumps ? last[i] - later[i] : later[i] - terms[i]) / moment);
    return {std::make_shared<const std::vector<float>>(std::move(terms)), 0, duration};
}

void add_inertia(const RigData& rig, const Inertia& inertia, std::vector<float>& spare, float* pose) {
    // The velocity is spent within a quarter of a second, or a long transition would fling a limb round.
    const float spent = std::min(inertia.duration, 0.25f);
    const float t = inertia.elapsed / inertia.duration, left = std::max(1 - inertia.elapsed / spent, 0.0f);
    const float of_difference = (1 + 2 * t) * (1 - t) * (1 - t),
                of_rate = inertia.elapsed * left * left * left;
    const std::vector<float>& terms = *inertia.terms;
    spare = rig.no_difference;
    for (size_t i = 0; i < spare.size(); ++i)
        spare[i] += of_difference * terms[i] + of_rate * terms[spare.size() + i];
    kernel.add_difference(rig, spare.data(), 1, nullptr, pose);
}

} // namespace cinder::anim
