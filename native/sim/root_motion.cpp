// From an animator's root motion to its controller.
#include "sim/api.h"

#include <algorithm>
#include <cmath>

namespace cinder::sim {
namespace {

constexpr double kFastest = 100; // m/s; a clip in centimetres must not stop the game

double heading_of(const RootMotion& last, const anim::RootStatus& root, ActionRow actions, double own) {
    if (last.active && (!root.drives || (last.state == root.state && !root.loops)))
        return last.heading;
    if (actions[Action::move_x] != 0 || actions[Action::move_y] != 0)
        return actions[Action::heading] - std::atan2(actions[Action::move_x], actions[Action::move_y]);
    return last.faces ? last.heading : own;
}

RootMotion next_root_motion(const RootMotion& last, const anim::RootStatus& root,
                            const CharacterConfig& config, ActionRow actions, double own_heading,
                            double tick) {
    const double left = root.travel[0], ahead = root.travel[1], yaw = root.travel[2];
    const bool is_still = left == 0 && ahead == 0 && yaw == 0;
    if ((!last.active && is_still) || (!root.drives && root.share == 0) || !std::isfinite(left + ahead + yaw))
        return {};
    const double heading = heading_of(last, root, actions, own_heading);
    // Once it is turned, a model's +Z is ahead and its +X is to its left.
    const double scale = 1 / std::max(tick / config.scale, std::hypot(left, ahead) / kFastest);
    const double sine = std::sin(heading - config.facing) * scale;
    const double cosine = std::cos(heading - config.facing) * scale;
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

Records<Locomotion> take_root_motion(const Batch& batch, const States& states,
                                     Records<Locomotion> locomotions, const ActionTable& actions,
                                     const Records<anim::RootStatus>& roots) {
    for (size_t i = 0, count = count_of(batch, states, locomotions, roots); i < count; ++i)
        locomotions[i].root_motion =
            next_root_motion(locomotions[i].root_motion, roots[i], batch.characters[i],
                             row_of(batch, actions, i), states[i].heading, batch.tick);
    return locomotions;
}

} // namespace cinder::sim
