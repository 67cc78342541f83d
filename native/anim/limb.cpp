#include "anim/limb.h"

#include <algorithm>

namespace cinder::anim {
namespace {

// As shares of the straight leg.
constexpr double kEasyReach = 0.97, kLongestReach = 0.996, kShortestReach = 0.25, kStraightKnee = 0.04;

} // namespace

double Spans::longest() const { return std::max(own, kLongestReach * full()); }

double allowed_reach(const Spans& spans, double distance, double strictness) {
    const double easy = kEasyReach * spans.full(), longest = kLongestReach * spans.full();
    const double lenient = soften(distance, std::max(spans.own, easy), longest);
    return lenient + (soften(distance, easy, longest) - lenient) * strictness;
}

Bend swing_peg(const Limb& pose, Vec hip, Vec target) {
    const Rotor swing = rotor_between(pose.ankle - pose.hip, target - hip);
    return {swing, swing, target - swing(pose.ankle - pose.hip)};
}

Bend bend_limb(const Limb& pose, const Spans& spans, Vec hip, Vec target, Vec ahead, double twist) {
    const auto [thigh, shin, own] = spans;
    const double wanted = std::max(length(target - hip), 1e-12);
    const Vec old_axis = (pose.ankle - pose.hip) * (1 / std::max(own, 1e-12)),
              axis = (target - hip) * (1 / wanted);
    const double shortest =
        std::max({std::abs(thigh - shin), std::min(own, kShortestReach * spans.full()), 1e-9});
    const double distance = std::max(std::min(wanted, spans.longest()), shortest);

    const auto across = [&](Vec v) { return v - old_axis * dot(v, old_axis); };
    const Vec bulge = across(pose.knee - pose.hip);
    const double doubt = std::max(kStraightKnee * spans.full() - length(bulge), 0.0);
    const Vec side = unit(bulge + across(ahead) * (2 * doubt));

    // It bends about the old axis, and then all of it swings.
    const double along = (thigh * thigh - shin * shin + distance * distance) / (2 * distance);
    const Vec knee = old_axis * along + side * std::sqrt(std::max(thigh * thigh - along * along, 0.0));
    const Rotor swing =
        rotor_about(axis, twist * axis.y * axis.y * axis.y) * rotor_between(old_axis, axis, 1);
    return {swing * rotor_between(pose.knee - pose.hip, knee, thigh * thigh),
            swing * rotor_between(pose.ankle - pose.knee, old_axis * distance - knee, shin * shin),
            hip + axis * ((wanted - distance) / 2)};
}

} // namespace cinder::anim
