// From an animator's root motion to its controller.
#include "sim/api.h"

#include <algorithm>
#include <cmath>

namespace cinder::sim {
namespace {

constexpr double kFastest = 100; // m/s; a clip in centimetres must not stop the game

double heading_of(const Drive& last, const anim::RootStatus& root, const Actions& actions, double own) {
    if (last.active && (!root.drives || (last.state == root.state && !root.loops)))
        return last.heading;
    if (actions.move_x != 0 || actions.move_y != 0)
        return actions.heading - std::atan2(actions.move_x, actions.move_y);
    return last.faces ? last.heading : own;
}

Drive next_drive(const Drive& last, const anim::RootStatus& root, const Role& role, const Actions& actions,
                 double own_heading, double tick) {
    const double left = root.travel[0], ahead = root.travel[1], yaw = root.travel[2];
    const bool is_still = left == 0 && ahead == 0 && yaw == 0;
    if ((!last.active && is_still) || (!root.drives && root.share == 0) || !std::isfinite(left + ahead + yaw))
        return {};
    const double heading = heading_of(last, root, actions, own_heading);
    // Once it is turned, a model's +Z is ahead and its +X is to its left.
    const double scale = 1 / std::max(tick / role.scale, std::hypot(left, ahead) / kFastest);
    const double sine = std::sin(heading - role.facing) * scale;
    const double cosine = std::cos(heading - role.facing) * scale;
    return {.heading = heading + yaw,
            .east = -left * cosine - ahead * sine,
            .south = left * sine - ahead * cosine,
            .share = root.share,
            .state = root.state,
            .active = true,
            .faces = root.drives,
            .committed = root.drives && !root.loops && root.phase < 1};
}

} // namespace

Records<Gait> take_root_motion(const Troupe& troupe, const States& states, Records<Gait> gaits,
                               const Records<Actions>& actions, const Records<anim::RootStatus>& roots) {
    for (size_t i = 0, count = count_of(troupe, states, gaits, actions, roots); i < count; ++i)
        gaits[i].drive =
            next_drive(gaits[i].drive, roots[i], troupe.roles[i], actions[i], states[i].heading, troupe.tick);
    return gaits;
}

} // namespace cinder::sim
