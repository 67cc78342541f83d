#include "physics/locomotion.h"

namespace cinder::physics {
namespace {

float acceleration_of(const CharacterDesc& desc, const CharacterMotion& motion, Vec3 run, Vec3 wanted) {
    const bool slowing = wanted.Dot(run) < run.LengthSq();
    // Reversing is at least as quick as starting, however soft the brakes are.
    const float brake = wanted.LengthSq() >= run.LengthSq() || wanted.Dot(run) < 0
                            ? std::max(desc.braking, desc.acceleration)
                            : desc.braking;
    return (slowing ? brake : desc.acceleration) * (motion.grounded ? 1 : desc.air_control);
}

std::optional<float> turn_left(const CharacterMotion& motion, Vec3 wanted) {
    if (!(motion.has_facing || wanted.LengthSq() > 1e-6f))
        return std::nullopt;
    const float aim = motion.has_facing ? motion.facing : JPH::ATan2(-wanted.GetX(), -wanted.GetZ());
    return wrap_angle(aim - motion.heading);
}

} // namespace

float rising_gravity(const CharacterDesc& desc) {
    // A character that cannot jump must still fall.
    return desc.jump_height > 0 ? 2 * desc.jump_height / JPH::Square(desc.time_to_apex) : 9.81f;
}

float takeoff_speed(const CharacterDesc& desc) { return 2 * desc.jump_height / desc.time_to_apex; }

Vec3 without_push(Vec3 velocity, Vec3 blocked, float allowed) {
    constexpr float kRounding = 0.05f; // m/s
    if (blocked.Length() < kRounding)
        return velocity;
    const Vec3 way = blocked.Normalized();
    return velocity - way * JPH::Clamp(velocity.Dot(way) - allowed, 0.0f, blocked.Length());
}

void steer(const CharacterDesc& desc, CharacterMotion& motion, const Drive& drive, float dt) {
    // Speed into an obstacle is kept only while it is asked for: it is what climbs steps and pushes props.
    // Beyond that it would hold the character to a wall, or be let loose where the wall ends.
    const Vec3 wanted = horizontal(to_jolt(motion.wanted)), blocked = to_jolt(motion.blocked);
    const float asked = std::max(0.0f, wanted.Dot(blocked.NormalizedOr(Vec3::sZero())));
    const Vec3 run = without_push(to_jolt(drive.run.value_or(motion.run)), blocked, asked);
    const Vec3 change = wanted - run;
    const float most = acceleration_of(desc, motion, run, wanted) * dt * drive.control;
    const float needed = change.Length();
    motion.run = from_jolt(motion.exact || needed <= most ? wanted : run + change * (most / needed));

    if (const std::optional<float> turn = turn_left(motion, wanted)) {
        const float limit = JPH::DegreesToRadians(desc.turn_rate_degrees) * dt * drive.control;
        motion.heading = wrap_angle(motion.heading + JPH::Clamp(*turn, -limit, limit));
    }
}

Course course_of(const CharacterDesc& desc, const CharacterMotion& motion) {
    const Vec3 wanted = horizontal(to_jolt(motion.wanted));
    return {motion.run,
            from_jolt(wanted),
            acceleration_of(desc, motion, to_jolt(motion.run), wanted),
            turn_left(motion, wanted).value_or(0),
            JPH::DegreesToRadians(desc.turn_rate_degrees),
            bool(motion.exact)};
}

bool starts_jump(const CharacterDesc& desc, CharacterMotion& motion, const Drive& drive, float dt) {
    // Half a step of slack keeps a window of a whole number of steps from hanging on rounding.
    const bool pressed = motion.jump_held && !motion.jump_was_held;
    motion.jump_was_held = motion.jump_held;
    motion.buffer_left = pressed ? desc.jump_buffer + dt / 2 : std::max(0.0f, motion.buffer_left - dt);
    motion.coyote_left =
        motion.grounded ? desc.coyote_time + dt / 2 : std::max(0.0f, motion.coyote_left - dt);
    if (drive.takes_jump)
        motion.buffer_left = 0;
    if (drive.blocks_jump || motion.buffer_left == 0 || motion.coyote_left == 0 || desc.jump_height == 0)
        return false;
    motion.buffer_left = motion.coyote_left = 0;
    return true;
}

float fall(const CharacterDesc& desc, CharacterMotion& motion, const Drive& drive, float dt) {
    // Each part of the step is an exact parabola, so the apex is the same at any step length.
    const float gravity = rising_gravity(desc) * drive.gravity;
    float speed = motion.vertical, left = dt, travel = 0;
    if (speed > 0) {
        const float pull = gravity * (motion.in_jump && !motion.jump_held ? desc.release_multiplier : 1);
        const float time = pull > 0 ? std::min(dt, speed / pull) : dt;
        travel = (speed - pull * time / 2) * time;
        speed = time < dt ? 0 : speed - pull * dt;
        left -= time;
    }
    const float end = std::max(speed - gravity * desc.fall_multiplier * left,
                               -drive.fall_speed.value_or(desc.max_fall_speed));
    travel += (speed + end) / 2 * left;
    motion.vertical = end;
    return travel / dt;
}

} // namespace cinder::physics
