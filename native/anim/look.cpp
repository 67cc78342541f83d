// Turns the neck and the head toward a target.
#include "anim/secondary.h"

namespace cinder::anim::secondary {
namespace {

constexpr double kBehind = 2.6; // radians: past this it gives up, or the head would whip from side to side
constexpr double kHeadShare = 0.55;

struct Bearing {
    double yaw, pitch;
};

Bearing bearing_of(Vec way, Vec ahead) {
    return {std::atan2(dot(way, cross(kUp, ahead)), dot(way, ahead)), std::atan2(way.y, length(flat(way)))};
}

// From looking ahead. The head stays level.
Transform turn_to(Bearing to, Vec ahead) {
    return turn_by(kUp * to.yaw) * turn_by(cross(ahead, kUp) * to.pitch);
}

// A critically damped spring.
void follow(double& value, double& rate, double wanted, double speed, double dt) {
    const double k = speed * dt;
    rate = (rate + (wanted - value) * speed * k) / ((1 + k) * (1 + k));
    value += rate * dt;
}

} // namespace

void look(Glance& own, const Gaze& gaze, const RigData& rig, const Moment& moment, std::optional<Vec> target,
          Pose& pose) {
    if (gaze.bones.empty() || (!target && own.weight == 0)) {
        own = {};
        return;
    }
    const double dt = moment.stance.dt;
    const Transform head = rigid(pose[gaze.bones.back()]);
    const Vec posed = head.turn(vec_of(gaze.forward));
    Bearing wanted = target ? bearing_of(*target - head.origin, moment.ahead) : Bearing{};
    if (target && std::abs(wanted.yaw) < std::max(kBehind, gaze.most_yaw)) {
        wanted = {std::clamp(wanted.yaw, -gaze.most_yaw, gaze.most_yaw),
                  std::clamp(wanted.pitch, -gaze.most_pitch, gaze.most_pitch)};
        if (own.weight == 0)
            own = {0, wanted.yaw, wanted.pitch, 0, 0};
        own.weight = std::min(own.weight + dt / gaze.seconds, 1.0);
        follow(own.yaw, own.yaw_rate, wanted.yaw, 5 / gaze.seconds, dt);
        follow(own.pitch, own.pitch_rate, wanted.pitch, 5 / gaze.seconds, dt);
    } else {
        own.weight = std::max(own.weight - dt / gaze.seconds, 0.0);
    }

    // A clip that has the head far from ahead, as a roll does, is left to it.
    const double share = gaze.strength * eased(own.weight) * eased(dot(posed, moment.ahead) / 0.5);
    const Transform whole = turn_to({own.yaw, own.pitch}, moment.ahead) *
                            turn_to(bearing_of(posed, moment.ahead), moment.ahead).inverse();
    const Vec turn = turn_of(whole) * share;
    const size_t necks = gaze.bones.size() - 1;
    for (size_t i = 0; i <= necks; ++i) {
        const uint32_t joint = gaze.bones[i];
        const double part = !necks ? 1 : i == necks ? kHeadShare : (1 - kHeadShare) / double(necks);
        const Transform move = turn_by(turn * part).taking(pose[joint].origin, pose[joint].origin);
        std::vector<bool> moved(pose.size());
        for (size_t bone = joint; bone < pose.size(); ++bone)
            if (bone == joint || (rig.parents[bone] >= 0 && moved[rig.parents[bone]]))
                moved[bone] = true, pose[bone] = move * pose[bone];
    }
}

} // namespace cinder::anim::secondary
