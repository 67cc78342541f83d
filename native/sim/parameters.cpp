// From a character's controller and actions to its animator's parameters.
#include "sim/api.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cinder::sim {
namespace {

using physics::CharacterState, physics::Ground;

constexpr double kLongestAirTime = 3600;

double own_velocity(const CharacterState& state, size_t axis) {
    return double(state.velocity[axis]) - state.ground_velocity[axis];
}

// Over the ground under it, so that riding a platform is standing still.
double own_speed(const CharacterState& state) {
    const double climb = state.ground == Ground::Walkable ? own_velocity(state, 1) : 0;
    return std::hypot(own_velocity(state, 0), climb, own_velocity(state, 2));
}

// A short lag hides the single slow ticks of meeting a step or a prop, which would make the legs twitch.
void ease(double& value, double target) {
    value += (target - value) * 0.3;
    if (std::abs(value) <= 1e-4)
        value = 0;
}

void advance(Locomotion& locomotion, const CharacterState& state, double tick) {
    const double east = own_velocity(state, 0), south = own_velocity(state, 2);
    const double sine = std::sin(double(state.heading)), cosine = std::cos(double(state.heading));
    ease(locomotion.speed, own_speed(state));
    ease(locomotion.right_speed, east * cosine - south * sine);
    ease(locomotion.forward_speed, -east * sine - south * cosine);
    locomotion.air_time = state.ground == Ground::Walkable ? 0 : locomotion.air_time + tick;
}

double value_of(Signal signal, const CharacterConfig& config, const CharacterState& state,
                const physics::Course& course, const Locomotion& locomotion, ActionRow actions) {
    switch (signal) {
    case Signal::speed:
        return locomotion.speed;
    case Signal::right_speed:
        return locomotion.right_speed;
    case Signal::forward_speed:
        return locomotion.forward_speed;
    case Signal::wanted_speed: {
        const auto [east, south] = wanted_velocity(config, actions, state.crouched);
        return std::hypot(east, south);
    }
    case Signal::vertical_speed:
        return state.velocity[1];
    case Signal::grounded:
        return state.ground == Ground::Walkable;
    case Signal::crouched:
        return state.crouched;
    case Signal::strafing:
        return actions.held(Action::strafe) && !state.crouched;
    case Signal::root_motion:
        return locomotion.root_motion.faces;
    case Signal::jumped:
        return state.jumped;
    case Signal::air_time:
        return std::min(locomotion.air_time, kLongestAirTime);
    case Signal::starting: // the smoothed speed is this far behind only just after a standstill
        return state.ground == Ground::Walkable && !course.exact && own_speed(state) > 0.01 &&
               locomotion.speed < 0.45 * own_speed(state);
    case Signal::angle_to_turn:
        return course.turn * (180 / std::numbers::pi);
    }
    return 0;
}

// Along the way that it is going, until it stands or turns back. Zero if it will do neither.
double distance_to_stop(const physics::Course& course, double tick) {
    const double speed = std::hypot(course.run[0], course.run[2]);
    const double east = course.wanted[0] - course.run[0], south = course.wanted[2] - course.run[2];
    const double loss = -(east * course.run[0] + south * course.run[2]) / speed;
    const double braking = course.acceleration * loss / std::hypot(east, south);
    if (course.exact || !(loss > 0.999 * speed && braking > 0))
        return 0;
    // Each step moves by the speed that it ends with. It is never quite zero, which would mean no stop.
    return std::max(speed * (speed / braking - tick) / 2, 1e-6);
}

void bring_to_rest(CharacterState& state, bool crouched) {
    state.velocity = state.ground_velocity;
    state.ground = Ground::Walkable;
    state.crouched = crouched;
    state.jumped = false;
}

} // namespace

std::tuple<Records<anim::Assignment>, Records<Locomotion>>
set_parameters(const Batch& batch, States states, const Courses& courses, Records<Locomotion> locomotions,
               const ActionTable& table, const std::vector<Ragdolled>& ragdolled) {
    for (const auto [row, crouched] : ragdolled)
        bring_to_rest(states.at(row), crouched);
    Records<anim::Assignment> assignments;
    for (size_t i = 0, count = count_of(batch, states, courses, locomotions); i < count; ++i) {
        const CharacterConfig& config = batch.characters[i];
        const ActionRow actions = row_of(batch, table, i);
        advance(locomotions[i], states[i], batch.tick);
        for (const auto [parameter, signal] : config.signals) {
            const double value = value_of(signal, config, states[i], courses[i], locomotions[i], actions);
            assignments.push_back({config.animator, parameter, float(value)});
        }
        for (const auto [parameter, column, is_trigger] : config.actions) {
            require(column < batch.columns, "there is no such column of actions");
            // A trigger stays set until it is used, so a press sets it once and nothing clears it. An idle
            // action writes nothing: most parameters are no action at all, and are the game's to set.
            const ActionState& action = actions.cells[column];
            if (is_trigger ? action.pressed : action.value != 0 || action.released)
                assignments.push_back({config.animator, parameter, float(action.value)});
        }
    }
    return {std::move(assignments), std::move(locomotions)};
}

Records<anim::Progress> progresses(const Batch& batch, const States& states, const Courses& courses) {
    Records<anim::Progress> all(count_of(batch, states, courses));
    for (size_t i = 0; i < all.size(); ++i) {
        const CharacterConfig& config = batch.characters[i];
        const double speed = own_speed(states[i]);
        all[i] = {config.animator, float(batch.tick),
                  float(speed > 1e-3 ? speed * batch.tick / config.scale : 0),
                  float(distance_to_stop(courses[i], batch.tick) / config.scale)};
    }
    return all;
}

} // namespace cinder::sim
