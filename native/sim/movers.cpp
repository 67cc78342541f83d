#include "sim/movers.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cinder::sim {
namespace {

using Vector = std::array<double, 3>;
using Quat = std::array<double, 4>;
using std::numbers::pi;

// `b`, and then `a`.
Quat multiply(const Quat& a, const Quat& b) {
    const auto [ax, ay, az, aw] = a;
    const auto [bx, by, bz, bw] = b;
    return {aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz};
}

Vector rotate(const Quat& q, const Vector& v) {
    const Quat turned = multiply(multiply(q, {v[0], v[1], v[2], 0}), {-q[0], -q[1], -q[2], q[3]});
    return {turned[0], turned[1], turned[2]};
}

Quat turn_of(const Mover& mover, double time) {
    const double x = mover.spin[0] * time, y = mover.spin[1] * time, z = mover.spin[2] * time;
    const double half = std::sqrt(x * x + y * y + z * z) / 2, sinc = half > 0 ? std::sin(half) / half : 1;
    return {x / 2 * sinc, y / 2 * sinc, z / 2 * sinc, std::cos(half)};
}

Vector position_of(const Mover& mover, double time) {
    const double phase = std::fmod(time / mover.period, 1), cosine = std::cos(2 * pi * phase);
    const double along = mover.eased ? (1 - cosine) / 2 : 1 - std::abs(2 * phase - 1);
    return {mover.place[0] + mover.travel[0] * along + mover.radius * cosine,
            mover.place[1] + mover.travel[1] * along,
            mover.place[2] + mover.travel[2] * along - mover.radius * std::sin(2 * pi * phase)};
}

Float4 unit(const Quat& q) {
    const float x = float(q[0]), y = float(q[1]), z = float(q[2]), w = float(q[3]);
    const float length = std::sqrt((x * x + y * y) + (z * z + w * w));
    return {x / length, y / length, z / length, w / length};
}

} // namespace

std::tuple<Column<float, 3>, Column<float, 4>> poses_at(const Movers& all, double time) {
    std::vector<Vector> places;
    std::vector<Quat> turns;
    for (const Mover& mover : all.movers) {
        places.push_back(position_of(mover, time));
        turns.push_back(turn_of(mover, time));
    }
    for (const uint32_t rider : all.riders) {
        const auto carrier = size_t(all.movers.at(rider).carrier);
        const Vector &from = all.movers.at(carrier).place, &to = places[carrier], own = places[rider];
        const Vector arm = rotate(turns[carrier], {own[0] - from[0], own[1] - from[1], own[2] - from[2]});
        places[rider] = {to[0] + arm[0], to[1] + arm[1], to[2] + arm[2]};
        turns[rider] = multiply(turns[carrier], turns[rider]);
    }
    Column<float, 3> positions;
    Column<float, 4> rotations;
    for (size_t i = 0; i < places.size(); ++i) {
        for (const double each : places[i])
            positions.push(float(std::clamp(each, -all.farthest, all.farthest)));
        rotations.push(unit(multiply(turns[i], all.movers[i].rotation)));
    }
    return {std::move(positions), std::move(rotations)};
}

void aim_at(const Movers& all, double time) {
    const auto [positions, rotations] = poses_at(all, time);
    all.physics.move_bodies(all.bodies, positions.values, rotations.values);
}

} // namespace cinder::sim
