// From a controller to its animator's parameters.
#include "sim/api.h"

#include <algorithm>
#include <cmath>

namespace cinder::sim {
namespace {

using physics::CharacterState, physics::Ground;

constexpr double kLongestAirTime = 3600;

uint16_t bit_of(Signal button) { return uint16_t(1 << (int(button) - int(Signal::dodge))); }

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

void advance(Gait& gait, const CharacterState& state, const Actions& actions, double tick) {
    const double east = own_velocity(state, 0), south = own_velocity(state, 2);
    const double sine = std::sin(double(state.heading)), cosine = std::cos(double(state.heading));
    ease(gait.speed, own_speed(state));
    ease(gait.right_speed, east * cosine - south * sine);
    ease(gait.forward_speed, -east * sine - south * cosine);
    gait.air_time = state.ground == Ground::Walkable ? 0 : gait.air_time + tick;
    const auto held = uint16_t(actions.dodge * bit_of(Signal::dodge) | actions.wave * bit_of(Signal::wave) |
                               actions.limp * bit_of(Signal::limp));
    gait.pressed = uint16_t(held & ~gait.held);
    gait.held = held;
}

double value_of(Signal signal, const Role& role, const CharacterState& state, const Gait& gait,
                const Actions& actions) {
    switch (signal) {
    case Signal::speed:
        return gait.speed;
    case Signal::right_speed:
        return gait.right_speed;
    case Signal::forward_speed:
        return gait.forward_speed;
    case Signal::wanted_speed: {
        const auto [east, south] = wanted_velocity(role, actions, state.crouched);
        return std::hypot(east, south);
    }
    case Signal::vertical_speed:
        return state.velocity[1];
    case Signal::grounded:
        return state.ground == Ground::Walkable;
    case Signal::crouched:
        return state.crouched;
    case Signal::strafing:
        return actions.strafe && !state.crouched;
    case Signal::root_motion:
        return gait.drive.faces;
    case Signal::jumped:
        return state.jumped;
    case Signal::air_time:
        return std::min(gait.air_time, kLongestAirTime);
    default:
        return (gait.held & bit_of(signal)) != 0;
    }
}

} // namespace

bool was_pressed(const Gait& gait, Signal button) { return gait.pressed & bit_of(button); }

States as_if_still(States states, bool crouched) {
    for (CharacterState& state : states) {
        state.velocity = state.ground_velocity;
        state.ground = Ground::Walkable;
        state.crouched = crouched;
        state.jumped = false;
    }
    return states;
}

std::tuple<Records<anim::Assignment>, Records<Gait>>
animate(const Troupe& troupe, const States& states, Records<Gait> gaits, const Records<Actions>& actions) {
    Records<anim::Assignment> assignments;
    for (size_t i = 0, count = count_of(troupe, states, gaits, actions); i < count; ++i) {
        const Role& role = troupe.roles[i];
        advance(gaits[i], states[i], actions[i], troupe.tick);
        for (const auto [signal, parameter, is_trigger] : role.wires) {
            // A trigger stays set until it is used, so a button sets it once and never clears it.
            if (is_trigger && signal >= Signal::dodge && !was_pressed(gaits[i], signal))
                continue;
            const double value = value_of(signal, role, states[i], gaits[i], actions[i]);
            assignments.push_back({role.animator, parameter, float(value)});
        }
    }
    return {std::move(assignments), std::move(gaits)};
}

} // namespace cinder::sim
