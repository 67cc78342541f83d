#include "sim/falls.h"

#include "anim/space.h"

#include <algorithm>

namespace cinder::sim {
namespace {

using anim::Vec;

constexpr double kFollowTime = 0.12, kFastest = 50;

template <class T>
Vec rotated(const T* quaternion, double way, Vec v) {
    const Vec axis = Vec{quaternion[0], quaternion[1], quaternion[2]} * way;
    return v + cross(axis, cross(axis, v) + v * quaternion[3]) * 2;
}

physics::Steering exactly(double east, double south, float facing) {
    physics::Steering steering{};
    steering.velocity = {float(east), 0, float(south)};
    steering.exact = true;
    steering.has_facing = !std::isnan(facing);
    steering.facing = steering.has_facing ? facing : 0;
    return steering;
}

} // namespace

std::tuple<Records<physics::Steering>, std::vector<uint32_t>>
chase_ragdolls(const States& states, anim::Ints rows, anim::Floats positions, anim::Floats rotations,
               std::span<const double> standing, std::span<const double> leashes) {
    const size_t count = rows.size();
    require(positions.size() == 3 * count && rotations.size() == 4 * count && standing.size() == 4 * count &&
                leashes.size() == count,
            "give one pose and one leash for each character");
    Records<physics::Steering> steerings;
    std::vector<uint32_t> lost;
    for (size_t i = 0; i < count; ++i) {
        const physics::CharacterState& state = states.at(size_t(rows[i]));
        Vec away = Vec{positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]} -
                   Vec{state.position[0], state.position[1], state.position[2]};
        if (length(away) > leashes[i]) {
            lost.push_back(uint32_t(i));
            away = {};
        }
        // It gets up toward its head if it lies on its face, and toward its feet if on its back.
        const auto axis = [&](Vec v) {
            return rotated(&rotations[4 * i], 1, rotated(&standing[4 * i], -1, v));
        };
        const Vec front = axis({0, 0, 1}), way = flat(front - axis(anim::kUp) * front.y);
        const auto speed = [](double gap) { return std::clamp(gap / kFollowTime, -kFastest, kFastest); };
        steerings.push_back(exactly(speed(away.x), speed(away.z),
                                    length(way) > 0.3 ? float(std::atan2(-way.x, -way.z)) : state.heading));
    }
    return {std::move(steerings), std::move(lost)};
}

Records<physics::Steering> steer_rising(anim::Floats demands) {
    Records<physics::Steering> steerings;
    for (size_t i = 0; i + 3 < demands.size(); i += 4)
        steerings.push_back(exactly(demands[i + 1], demands[i + 2], demands[i + 3]));
    return steerings;
}

} // namespace cinder::sim
