#include "anim/limb.h"

#include "anim/damping.h"

namespace cinder::anim {
namespace {

// As shares of the straight leg.
constexpr double kEasyReach = 0.97, kLongestReach = 0.996, kShortestReach = 0.25, kStraightKnee = 0.04;

} // namespace

double soften(double value, double from, double limit) {
    const double over = value - from, room = std::max(limit - from, 0.0);
    return over <= 0 ? value : from + room * over / (room + over);
}

double allowed_reach(const Limb& pose, double distance, double strictness) {
    const double easy = kEasyReach * pose.full(), own = std::max(length(pose.ankle - pose.hip), easy);
    const double strict = soften(distance, easy, kLongestReach * pose.full());
    const double lenient = soften(distance, own, kLongestReach * pose.full());
    return lenient + (strict - lenient) * strictness;
}

static double shortest_reach(const Limb& pose) {
    const double own = length(pose.ankle - pose.hip);
    return std::max(
        {std::abs(pose.thigh() - pose.shin()), std::min(own, kShortestReach * pose.full()), 1e-9});
}

double longest_reach(const Limb& pose) {
    return std::max(length(pose.ankle - pose.hip), kLongestReach * pose.full());
}

Bend swing_peg(const Limb& pose, Vec hip, Vec target) {
    const Transform swing = turn_between(pose.ankle - pose.hip, target - hip).taking(pose.ankle, target);
    return {swing, swing};
}

Bend bend_limb(const Limb& pose, Vec hip, Vec target, Vec ahead, double twist) {
    const double thigh = pose.thigh(), shin = pose.shin();
    const Vec old_axis = unit(pose.ankle - pose.hip), axis = unit(target - hip);
    const double distance =
        std::max(std::min(length(target - hip), longest_reach(pose)), shortest_reach(pose));

    const auto across = [&](Vec v) { return v - old_axis * dot(v, old_axis); };
    const Vec bulge = across(pose.knee - pose.hip);
    const double doubt = std::max(kStraightKnee * pose.full() - length(bulge), 0.0);
    const Transform swing = turn_about(axis, twist * axis.y * axis.y * axis.y) * turn_between(old_axis, axis);
    const Vec side = swing.turn(unit(bulge + across(ahead) * (2 * doubt)));

    const double along = (thigh * thigh - shin * shin + distance * distance) / (2 * distance);
    const Vec knee = hip + axis * along + side * std::sqrt(std::max(thigh * thigh - along * along, 0.0));
    const Vec ankle = hip + axis * distance;
    const auto moved = [&](Vec top, Vec end, Vec new_top, Vec new_end) {
        return (turn_between(swing.turn(end - top), new_end - new_top) * swing).taking(top, new_top);
    };
    Bend bend{moved(pose.hip, pose.knee, hip, knee), moved(pose.knee, pose.ankle, knee, ankle)};
    bend.thigh.origin = bend.thigh.origin + (target - ankle) * 0.5;
    bend.shin.origin = bend.shin.origin + (target - ankle);
    return bend;
}

} // namespace cinder::anim
