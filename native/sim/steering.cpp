// From a character's actions to its controller.
#include "sim/api.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cinder::sim {
namespace {

constexpr double kLongestFall = 100;

} // namespace

std::vector<uint32_t> fallen(const Batch& batch, const States& states) {
    std::vector<uint32_t> rows;
    for (size_t i = 0, count = count_of(batch, states); i < count; ++i)
        if (states[i].position[1] < batch.characters[i].home[1] - kLongestFall)
            rows.push_back(uint32_t(i));
    return rows;
}

std::array<double, 2> wanted_velocity(const CharacterConfig& config, ActionRow actions, bool crouched) {
    const bool strafes = actions.held(Action::strafe);
    double speed = actions.held(Action::walk) || strafes ? config.walk_speed : config.run_speed;
    if (crouched)
        speed = config.crouch_speed;
    else if (actions.held(Action::sprint) && !strafes)
        speed = config.sprint_speed;
    const double right = actions[Action::move_x], ahead = actions[Action::move_y];
    speed /= std::max(1.0, std::hypot(right, ahead));
    const double sine = std::sin(actions[Action::heading]), cosine = std::cos(actions[Action::heading]);
    return {(right * cosine - ahead * sine) * speed, (-right * sine - ahead * cosine) * speed};
}

Records<physics::Steering> steer(const Batch& batch, const States& states,
                                 const Records<Locomotion>& locomotions, const ActionTable& table) {
    Records<physics::Steering> steerings(count_of(batch, states, locomotions));
    for (size_t i = 0; i < steerings.size(); ++i) {
        const ActionRow actions = row_of(batch, table, i);
        const RootMotion& root = locomotions[i].root_motion;
        auto [east, south] = wanted_velocity(batch.characters[i], actions, states[i].crouched);
        if (root.active) {
            east = root.east + east * (1 - root.share);
            south = root.south + south * (1 - root.share);
        }
        const bool faces = root.faces || (actions.held(Action::strafe) && !states[i].crouched);
        const double facing = root.faces ? root.heading : faces ? actions[Action::heading] : 0;
        steerings[i] = {.velocity = {float(east), 0, float(south)},
                        .jump = actions.held(Action::jump) && !root.committed,
                        .crouch = actions.held(Action::crouch),
                        .has_facing = faces,
                        .facing = float(std::remainder(facing, 2 * std::numbers::pi)),
                        .exact = bool(root.active)};
    }
    return steerings;
}

} // namespace cinder::sim
