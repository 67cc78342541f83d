// From a behaviour to actions, and from actions to a controller.
#include "sim/api.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cinder::sim {
namespace {

constexpr double kLongestFall = 100, kArrived = 0.3, kFollowsWithin = 1.8, kRunsBeyond = 4;

Actions head_for(const Role& role, const Float3& here, const Double3& leader, Gait& gait) {
    const bool patrols = role.behaviour == Behaviour::patrol;
    const Double3& goal = !patrols ? leader : gait.returning ? role.home : role.patrol_end;
    const double east = goal[0] - here[0], south = goal[2] - here[2], distance = std::hypot(east, south);
    if (distance < (patrols ? kArrived : kFollowsWithin)) {
        gait.returning = patrols && !gait.returning;
        return {};
    }
    return {.move_y = 1, .heading = std::atan2(-east, -south), .walk = patrols || distance < kRunsBeyond};
}

} // namespace

std::vector<uint32_t> fallen(const Troupe& troupe, const States& states) {
    std::vector<uint32_t> rows;
    for (size_t i = 0, count = count_of(troupe, states); i < count; ++i)
        if (states[i].position[1] < troupe.roles[i].home[1] - kLongestFall)
            rows.push_back(uint32_t(i));
    return rows;
}

std::tuple<Records<Actions>, Records<Gait>> decide(const Troupe& troupe, const States& states,
                                                   Records<Gait> gaits, const Actions& wishes,
                                                   Double3 leader) {
    Records<Actions> actions(count_of(troupe, states, gaits));
    for (size_t i = 0; i < actions.size(); ++i) {
        const Role& role = troupe.roles[i];
        if (role.behaviour == Behaviour::mirror)
            actions[i] = wishes;
        else if (role.behaviour != Behaviour::stand)
            actions[i] = head_for(role, states[i].position, leader, gaits[i]);
    }
    return {std::move(actions), std::move(gaits)};
}

std::array<double, 2> wanted_velocity(const Role& role, const Actions& actions, bool crouched) {
    double speed = actions.walk || actions.strafe ? role.walk_speed : role.run_speed;
    if (crouched)
        speed = role.crouch_speed;
    else if (actions.sprint && !actions.strafe)
        speed = role.sprint_speed;
    speed /= std::max(1.0, std::hypot(actions.move_x, actions.move_y));
    const double sine = std::sin(actions.heading), cosine = std::cos(actions.heading);
    return {(actions.move_x * cosine - actions.move_y * sine) * speed,
            (-actions.move_x * sine - actions.move_y * cosine) * speed};
}

Records<physics::Steering> steer(const Troupe& troupe, const States& states, const Records<Gait>& gaits,
                                 const Records<Actions>& all_actions) {
    Records<physics::Steering> steerings(count_of(troupe, states, gaits, all_actions));
    for (size_t i = 0; i < steerings.size(); ++i) {
        const Actions& actions = all_actions[i];
        const Drive& drive = gaits[i].drive;
        auto [east, south] = wanted_velocity(troupe.roles[i], actions, states[i].crouched);
        if (drive.active) {
            east = drive.east + east * (1 - drive.share);
            south = drive.south + south * (1 - drive.share);
        }
        const bool faces = drive.faces || (actions.strafe && !states[i].crouched);
        const double facing = drive.faces ? drive.heading : faces ? actions.heading : 0;
        steerings[i] = {.velocity = {float(east), 0, float(south)},
                        .jump = actions.jump && !drive.committed,
                        .crouch = actions.crouch,
                        .has_facing = faces,
                        .facing = float(std::remainder(facing, 2 * std::numbers::pi)),
                        .exact = bool(drive.active)};
    }
    return steerings;
}

} // namespace cinder::sim
