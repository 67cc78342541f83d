// How the body is carried about the capsule, whose own path nothing here changes.
#include "anim/planter.h"

#include <numbers>

namespace cinder::anim {
namespace {

// A second, for legs a metre long.
constexpr double kLagRate = 17, kYawRate = 26, kLeanRate = 13, kSquatRate = 13;
constexpr double kSlopeRate = 14, kRiseRate = 16, kCatchingUp = 70;
constexpr double kFastestYaw = 7;  // radians a second, with the feet a metre from the middle
constexpr double kHardestYaw = 60; // at the feet, in metres a second, each second
// As shares of the leg.
constexpr double kLongestLag = 0.22, kSquatASpeed = 0.016, kDeepestSquat = 0.3;
constexpr double kMostLean = 0.3, kSteepest = 0.8; // tangents
constexpr double kHipsShare = 0.6;                 // of the snap that an ankle is allowed
constexpr double kGravity = 9.81, kSoftLanding = 1;

struct Gradient {
    double value, weight; // the weight is the share of it that the body takes up, and not the legs
};

// How steeply the ground rises along a direction, by least squares over the places where the feet stand.
Gradient gradient_along(const Planter& planter, Vec way) {
    double sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    for (size_t i = 0; i < planter.legs.size(); ++i) {
        const Working& leg = planter.legs[i];
        const double x = dot(leg.home, way);
        const double y =
            planter.footing.feet[i].ground.height_at(planter.middle + leg.home) + leg.tread - planter.base;
        sum_x += x, sum_y += y, sum_xx += x * x, sum_xy += x * y;
    }
    const double count = double(planter.legs.size()),
                 spread = std::max(sum_xx - sum_x * sum_x / count, 1e-12);
    // Feet that are close together, as they are across a dog, do not tilt it.
    const double wide = saturated(5 * std::sqrt(spread / count) / planter.size - 1.5);
    return {std::clamp((sum_xy - sum_x * sum_y / count) / spread, -kSteepest, kSteepest), smooth(wide)};
}

} // namespace

void Planter::lag_behind(const Affine* bones) {
    upright = model_to_world(stance);
    const Vec origin{stance.origin[0], base, stance.origin[2]}, facing = unit(upright.z);
    for (size_t i = 0; i < legs.size(); ++i) {
        const Leg& leg = planting.legs[i];
        legs[i].pose = legs[i].model = limb_of(leg, bones);
        const auto [thigh, shin, own] = spans_of(legs[i].model);
        const double scale = upright.y.y;
        legs[i].spans = {thigh * scale, shin * scale, own * scale};
        legs[i].full = legs[i].spans.full();
        legs[i].home = flat(upright({leg.home[0], leg.home[1], leg.home[2]}) - origin);
        size += legs[i].full / double(legs.size());
        radius = std::max(radius, length(legs[i].home));
    }
    size = std::max(size, 1e-6);
    pace = 1 / std::sqrt(std::sqrt(std::clamp(size, 0.25, 16.0)));
    // Feet that are allowed more snap can follow a quicker turn.
    const double vigour = std::max(body.snap / kSnap, 1.0);
    fastest_yaw = kFastestYaw /
                  (std::sqrt(1 / vigour) * std::sqrt(std::max(radius, 0.25)) * std::max(planting.lag, 0.01));

    const bool goes_on = body.age > 0;
    const double sine = cross(body.facing, facing).y, cosine = dot(body.facing, facing);
    const double turn = goes_on && (sine != 0 || cosine < 0) ? std::atan2(sine, cosine) : 0;
    const Vec moved = goes_on ? flat(origin - body.origin) : velocity * dt;
    const double before = body.yaw.value;
    if (goes_on && plans && planting.lag > 0.01) {
        // A move aims its blows by the capsule, so the body catches up with that at once.
        const double haste = kCatchingUp * (1 - body.free), own = pace / planting.lag;
        const Vec pulled =
            sprung(body.lag.value, body.lag.velocity - moved * (1 / dt), kLagRate * own + haste, dt);
        const Vec lag = body.lag.value + pulled * dt;
        const double most = kLongestLag * size * planting.lag, far = length(lag);
        const Vec kept = far > most ? lag * (most / far) : lag;
        body.lag = {kept, (kept - body.lag.value + moved) * (1 / dt)};

        body.yaw.value = before - turn;
        if (std::abs(body.yaw.value) > std::numbers::pi)
            body.yaw.value -= std::copysign(2 * std::numbers::pi, body.yaw.value);
        const double rate = kYawRate * own / std::sqrt(std::max(2 * radius / vigour, 1.0)) + haste;
        const double fastest = fastest_yaw + haste;
        const double hardest = (kHardestYaw * vigour / (radius * planting.lag + 1e-6) + haste / dt) * dt;
        const double braked = closing(std::abs(body.yaw.value), hardest * dt) / dt;
        const double most_speed = std::min(fastest, braked);
        const double wanted =
            footfall.turn_share
                ? (stance.intent.turn - body.yaw.value) * *footfall.turn_share / dt
                : std::clamp(sprung(body.yaw.value, body.yaw.velocity, rate, dt), -most_speed, most_speed);
        body.yaw.velocity += std::clamp(wanted - body.yaw.velocity, -hardest, hardest);
        turned = body.yaw.velocity * dt;
        body.yaw.value += turned;
        if (std::abs(body.yaw.value) + std::abs(turned) < 1e-7)
            body.yaw = {};
    } else {
        body.lag = {{}, moved * (1 / dt)};
        body.yaw = {0, turn / dt};
        turned = turn - before;
    }
    body.origin = origin;
    body.facing = facing;

    middle = origin + body.lag.value;
    lagging = rotor_about(kUp, body.yaw.value);
    to_world = lagging.taking(origin, middle) * upright;
    for (size_t i = 0; i < legs.size(); ++i) {
        Working& leg = legs[i];
        const auto [x, y, z] = planting.legs[i].home_sole;
        leg.home_sole = flat(to_world.turn({x, y, z}));
        for (Vec* joint : {&leg.pose.hip, &leg.pose.knee, &leg.pose.ankle, &leg.pose.toe})
            *joint = to_world(*joint);
        leg.home = lagging(leg.home);
    }
    ahead = unit(cross(legs[0].home - legs[1].home, kUp));
}

Transform Planter::body_after(double time) const {
    const double most = fastest_yaw * time, caught_up = saturated(time / 0.2);
    const double turn = footfall.turn_share
                            ? body.yaw.velocity * time
                            : forecast.turn(std::max(time - 0.05, 0.0)) - body.yaw.value * caught_up;
    const Vec travel = forecast.travel(time) - body.lag.value * caught_up;
    return rotor_about(kUp, std::clamp(turn, -most, most)).taking(flat(middle), flat(middle) + travel);
}

void Planter::carry_body() {
    const double count = double(legs.size());
    Vec hips, homes;
    double level = 0;
    for (size_t i = 0; i < legs.size(); ++i) {
        hips = hips + legs[i].pose.hip * (1 / count);
        homes = homes + legs[i].home * (1 / count);
        level += (footing.feet[i].ground.height_at(middle + legs[i].home) + legs[i].tread) / count;
    }
    const Vec left = cross(kUp, ahead);
    Vec tilt;
    if (legs.size() > 2) {
        // On stairs, the feet find a different slope at every step.
        const double rate = kSlopeRate * (1 - 0.55 * saturated(4 * body.rough / std::max(radius, 1e-6)));
        // The whole slope is remembered, so that a body that turns on it is not late to pitch.
        const Gradient along = gradient_along(*this, ahead), across = gradient_along(*this, left);
        body.slope.pull((ahead * along.value + left * across.value) * body.grip, rate, dt);
        tilt = ahead * (dot(body.slope.value, ahead) * along.weight) +
               left * (dot(body.slope.value, left) * across.weight);
    }
    level += dot(body.slope.value, flat(hips - middle) - homes);
    body.rise.pull((level - base) * body.grip, kRiseRate, dt);

    const Vec run{stance.intent.run[0], 0, stance.intent.run[1]};
    const Vec push = body.age > 0 && stance.grounded && body.free == 1 ? (run - body.run) * (1 / dt) : Vec{};
    body.run = run;
    body.lean.pull(push * (kMostLean * planting.lean / (length(push) + kGravity)), kLeanRate * pace, dt);

    // The spring's deepest point is its first speed over e times its rate.
    const double depth =
        soften(kSquatASpeed * std::max(stance.landing_speed - kSoftLanding, 0.0) * planting.landing,
               kDeepestSquat / 2, kDeepestSquat * std::max(planting.landing, 1.0));
    body.squat.velocity += depth * size * std::numbers::e * kSquatRate * pace;
    body.squat.pull(0, kSquatRate * pace, dt);

    // A long body has feet at both ends, and so it hardly leans along itself.
    const double stocky = std::min(0.4 * size / std::max(radius, 1e-9), 1.0);
    const Vec lean = body.lean.value + ahead * (dot(body.lean.value, ahead) * (stocky - 1));
    const Vec pivot = flat(hips) + kUp * ((hips.y + base) / 2);
    leaning = rotor_between(kUp, kUp + lean);
    const Vec goal = pivot + leaning(hips - pivot) + kUp * (body.rise.value - body.squat.value);
    if (legs.size() > 2)
        leaning = leaning * rotor_between(kUp, kUp - tilt);

    // A quick change of speed runs through a blend in a few steps, and would throw the hips about.
    if (body.age == 0)
        body.hips = {goal, goal, {}};
    body.hips.move(goal,
                   limited(body.hips.pursuit(goal, kHipsShare * snap) - body.hips.motion, kHipsShare * snap));
    carriage = leaning.taking(hips, body.hips.place);
}

} // namespace cinder::anim
