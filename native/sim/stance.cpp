// From a controller to where its model stands.
#include "sim/api.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cinder::sim {
namespace {

// On a slope or on stairs, the leading foot is above the highest step from the capsule.
constexpr double kSpare = 0.15;

anim::Stance stance_of(const CharacterConfig& config, const physics::CharacterState& state, bool aloft,
                       double tick) {
    const bool grounded = state.ground == physics::Ground::Walkable && !aloft;
    const double east = state.ground_velocity[0], up = state.ground_velocity[1];
    const double south = state.ground_velocity[2], heading = state.heading;
    const auto [left, above, ahead] = config.offset;
    const double sine = -std::sin(heading), cosine = -std::cos(heading);
    const double turn = heading + std::numbers::pi - config.facing;
    return {.dt = tick,
            .origin = {state.position[0], double(state.position[1]) + state.step_offset, state.position[2]},
            .shift = {left * cosine + ahead * sine, above, ahead * cosine - left * sine},
            .across = {config.scale * std::cos(turn), -config.scale * std::sin(turn)},
            .velocity = {state.velocity[0] - east, 0, state.velocity[2] - south},
            .carry = {east * tick, up * tick, south * tick},
            .carry_turn = grounded && (east != 0 || south != 0) ? state.ground_spin * tick : 0,
            .step_height = config.step_height + kSpare - std::min(state.step_offset, 0.0f),
            .grounded = grounded,
            .landing_speed = aloft ? 0 : state.landing_speed,
            .intent = {}};
}

} // namespace

std::tuple<Records<anim::Stance>, Column<float>> stances(const Batch& batch, const States& states,
                                                         const std::vector<Ragdolled>& ragdolled) {
    Records<anim::Stance> all(count_of(batch, states));
    std::vector<bool> aloft(all.size());
    for (const Ragdolled& each : ragdolled)
        aloft.at(each.row) = true;
    Column<float> depths;
    for (size_t i = 0; i < all.size(); ++i) {
        all[i] = stance_of(batch.characters[i], states[i], aloft[i], batch.tick);
        depths.push(float(all[i].step_height + batch.characters[i].height));
    }
    return {std::move(all), std::move(depths)};
}

anim::Intent intent_of(const physics::Course& course) {
    return {.run = {course.run[0], course.run[2]},
            .wanted = {course.wanted[0], course.wanted[2]},
            .acceleration = course.acceleration,
            .turn = course.turn,
            .turn_rate = course.turn_rate,
            .exact = course.exact};
}

Column<double, 4> places(const States& states) {
    Column<double, 4> rows;
    for (const physics::CharacterState& state : states) {
        const auto [x, y, z] = state.position;
        rows.push(std::array<double, 4>{x, double(y) + state.step_offset, z, state.heading});
    }
    return rows;
}

} // namespace cinder::sim
