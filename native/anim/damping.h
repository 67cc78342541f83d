// Ways for a value to follow another without a jolt.
#pragma once

#include "anim/space.h"

#include <algorithm>

namespace cinder::anim {

inline double saturated(double value) { return std::clamp(value, 0.0, 1.0); }
inline double smooth(double t) { return t * t * (3 - 2 * t); }
// The share of the way that an exponential approach goes in a step.
inline double ease(double rate, double dt) { return rate * dt / (1 + rate * dt); }

inline Vec limited(Vec v, double most) {
    const double squared = dot(v, v);
    return squared > most * most ? v * (most / std::sqrt(squared)) : v;
}

// The next velocity of a critically damped spring that is `stretch` from rest. It is stable at any `rate`.
template <class T>
T sprung(T stretch, T velocity, double rate, double dt) {
    const double k = 1 + rate * dt;
    return (velocity - stretch * (rate * rate * dt)) * (1 / (k * k));
}

template <class T>
struct Damped {
    T value{}, velocity{};

    void pull(T goal, double rate, double dt) {
        velocity = sprung(value - goal, velocity, rate, dt);
        value = value + velocity * dt;
    }
};

// How far to go in this step, so as to stop after `distance` when each step can be `braking` shorter.
inline double closing(double distance, double braking) {
    return distance <= braking ? distance : std::sqrt(braking * (2 * distance + braking / 4)) - braking / 2;
}

} // namespace cinder::anim
