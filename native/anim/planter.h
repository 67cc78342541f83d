// One step of one character's footing. The stages run in this order:
//
//   posture.cpp  the body lags behind the capsule, and turns after it
//   steps.cpp    each foot is held, swung with its clip, or takes a step of its own
//   ground.cpp   each foot finds the ground under it
//   posture.cpp  the body pitches with that ground, leans, and squats
//   reach.cpp    the hips come down, and the legs bend to the feet
#pragma once

#include "anim/footing.h"
#include "anim/forecast.h"

namespace cinder::anim {

// A foot is locked whenever it is lower than this, which is more than the centimetre that counts as down.
constexpr double kClearance = 0.015;
// An ankle's motion changes by no more than this from one sixtieth of a second to the next.
constexpr double kSnap = 0.054;
constexpr double kUnlimited = 1e6;
constexpr double kAiming =
    0.16;                       // on uneven ground, a foot makes straight for its landing for so many seconds
constexpr double kLunge = 0.13; // how far the hips may come down on level ground, as a share of the leg
constexpr double kWalking = 0.06; // the share of marked clips from which their plants decide

// What the stages work out about a leg, in the world unless it says otherwise.
struct Working {
    Limb model;     // in model space, as the clips have it
    Limb pose;      // on the body as it lags, before it leans
    Limb carried;   // and once it has
    Vec home;       // where the ankle stands at rest, from the body's middle
    Vec home_sole;  // and from there to the toe
    double tread;   // what is really under the foot, above its `Ground`, which only goes there by degrees
    double full;    // the length of the straight leg
    double lowest;  // the height of the pose's foot above a flat one
    Vec ankle, toe; // where they are wanted, before the leg has had its say
    Spans spans;
    Rotor twist, tilt, heel;
    double reach;
};

struct Planter {
    Footing& footing;
    Body& body;
    const Planting& planting;
    const Footfall& footfall;
    const Stance& stance;
    const std::span<Working> legs;
    const double dt, base;
    const Vec velocity;
    const Forecast forecast;
    const bool plans; // its steps; otherwise a foot only reacts

    Transform upright{};              // from the model to the capsule
    Rotor lagging{}, leaning{};       // the turns of the next two
    Transform to_world{};             // from the model, as it lags
    Transform carriage{};             // from there to where it leans
    Vec middle{};                     // of the lagging body, on the ground
    Vec ahead{};                      // the way that it faces
    double pace = 1, fastest_yaw = 0; // a larger creature is slower, as a longer pendulum is
    double size = 0;                  // the mean length of a leg
    double radius = 0;                // of the feet about the middle
    double turned = 0;                // by the body in this step
    double walking = 0;
    double snap = 0; // the most that an ankle's motion may change in this step

    void lag_behind(const Affine* bones);
    // How the body will have moved and turned after a time.
    Transform body_after(double time) const;
    void plan_steps();
    void follow_ground(size_t leg, Floats points, Floats normals);
    void carry_body();
    void reach_feet();
    void aim_probes(size_t leg);
};

} // namespace cinder::anim
