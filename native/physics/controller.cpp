#include "physics/locomotion.h"
#include "physics/stride.h"
#include "physics/world.h"

namespace cinder::physics {
namespace {

constexpr float kStepSmoothing = 14; // per second: how fast step_offset dies away

void leave_ground(CharacterMotion& motion, Vec3 ground_velocity) {
    motion.grounded = false;
    motion.inherited = from_jolt(horizontal(ground_velocity));
    motion.vertical = ground_velocity.GetY();
}

} // namespace

bool Controller::place(const CharacterRecord& record, Vec3 feet) {
    capsule_.begin_step(0); // what it pushed in the last one may have been removed since
    capsule_.place(feet);
    return has_footing(capsule_, *record.desc);
}

void Controller::move(CharacterRecord& record, float dt) {
    const CharacterDesc& desc = *record.desc;
    CharacterMotion& motion = record.motion;
    capsule_.begin_step(dt);
    motion.landing_speed = 0;
    motion.step_offset =
        std::abs(motion.step_offset) < 1e-4f ? 0 : motion.step_offset / (1 + kStepSmoothing * dt);
    if (motion.crouch_held != motion.crouched && capsule_.set_crouched(desc, motion.crouch_held))
        motion.crouched = motion.crouch_held;
    steer(desc, motion, dt);

    const Vec3 underfoot = motion.grounded ? platform_velocity() : Vec3::sZero();
    const Vec3 before = to_jolt(motion.ground_velocity);
    motion.jumped = starts_jump(desc, motion, dt);
    if (motion.jumped) {
        if (motion.grounded)
            leave_ground(motion, underfoot);
        // A late jump gets its full height, however far the fall has got.
        motion.vertical = underfoot.GetY() + takeoff_speed(desc);
        motion.in_jump = true;
    } else if (motion.grounded && !desc.stick_to_lifts &&
               before.GetY() - underfoot.GetY() > rising_gravity(desc) * desc.fall_multiplier * dt) {
        leave_ground(motion, before);
    }

    if (motion.grounded)
        walk(record, dt);
    else
        fly(record, dt);
}

// There is no gravity here: it would make the character creep down slopes and slip off the edges of steps.
void Controller::walk(CharacterRecord& record, float dt) {
    const CharacterDesc& desc = *record.desc;
    CharacterMotion& motion = record.motion;
    const Vec3 carried = platform_velocity();
    if ((carrier_ = platform()))
        carrier_before_ = {carrier_->GetPosition(), carrier_->GetRotation()};

    const Vec3 start = capsule_.feet(), run = to_jolt(motion.run);
    const Vec3 velocity = along_ground(capsule_, desc, run);
    capsule_.move_with(carrier_, carried);
    const bool grounded = take_stride(capsule_, desc, velocity, dt);
    capsule_.move_with(nullptr, Vec3::sZero());
    if (grounded)
        capsule_.press_on_ground();

    // Of the change in height, only what the slope accounts for is velocity. The rest is steps.
    const Vec3 moved = capsule_.feet() - start, travel = horizontal(moved) / dt;
    const float planned = horizontal(velocity).Length();
    const float climb = planned > 0 ? velocity.GetY() * std::min(1.0f, travel.Length() / planned) : 0;
    motion.velocity = from_jolt(travel + Vec3(0, climb, 0) + carried);
    motion.ground_velocity = from_jolt(carried);
    motion.blocked = from_jolt(planned > 0 ? run - travel * (run.Length() / planned) : Vec3::sZero());
    if (!grounded) {
        leave_ground(motion, carried);
    } else if (planned > 0) {
        const float most = highest_step(desc);
        motion.step_offset = JPH::Clamp(motion.step_offset - (moved.GetY() - climb * dt), -most, most);
    }
}

void Controller::fly(CharacterRecord& record, float dt) {
    CharacterMotion& motion = record.motion;
    const JPH::CharacterVirtual& jolt = capsule_.jolt();
    const float rise = fall(*record.desc, motion, dt);
    const Vec3 start = capsule_.feet(), inherited = to_jolt(motion.inherited);
    const Vec3 across = to_jolt(motion.run) + inherited;
    capsule_.sweep(across + Vec3(0, rise, 0), 0, 0);
    const Vec3 travel = (capsule_.feet() - start) / dt;

    // A flat ceiling ends the rise, and a glancing one only slows it.
    if (rise > 0 && travel.GetY() < rise - 0.01f)
        for (const auto& contact : jolt.GetActiveContacts())
            if (const float down = -contact.mContactNormal.GetY(); contact.mHadCollision && down > 0.1f)
                motion.vertical = std::min(motion.vertical, motion.vertical * (1 - down * down));

    const float closing = jolt.GetGroundVelocity().GetY() - motion.vertical;
    if (jolt.GetGroundState() != JPH::CharacterBase::EGroundState::OnGround || closing < 0) {
        const Vec3 blocked = across - horizontal(travel);
        motion.blocked = from_jolt(blocked);
        motion.inherited = from_jolt(without_push(inherited, blocked, 0));
        motion.velocity =
            from_jolt(horizontal(travel) + Vec3(0, jolt.IsSupported() ? travel.GetY() : motion.vertical, 0));
        motion.ground_velocity = {};
        return;
    }
    const Vec3 underfoot = platform_velocity();
    motion.grounded = true;
    motion.in_jump = false;
    motion.landing_speed = closing;
    motion.run = from_jolt(across - horizontal(underfoot));
    motion.inherited = motion.blocked = {};
    motion.vertical = 0;
    motion.velocity = from_jolt(horizontal(travel) + Vec3(0, underfoot.GetY(), 0));
    motion.ground_velocity = from_jolt(underfoot);
}

void Controller::ride(CharacterRecord& record) {
    const JPH::Body* carrier = std::exchange(carrier_, nullptr);
    if (!carrier || (carrier->GetPosition() == carrier_before_.position &&
                     carrier->GetRotation() == carrier_before_.rotation))
        return;
    Vec3 feet = capsule_.feet();
    if (carrier->GetRotation() != carrier_before_.rotation) {
        const Quat turn = (carrier->GetRotation() * carrier_before_.rotation.Conjugated()).Normalized();
        feet = carrier_before_.position + turn * (feet - carrier_before_.position);
        record.motion.heading = wrap_angle(record.motion.heading + turn.GetRotationAngle(Vec3::sAxisY()));
    }
    capsule_.place(feet + (carrier->GetPosition() - carrier_before_.position));
}

// Never a dynamic body: that reports its reaction to our own weight, and inheriting it is a launch.
const JPH::Body* Controller::platform() const {
    const JPH::Body* ground = world_.find(capsule_.jolt().GetGroundBodyID());
    return ground && ground->IsKinematic() ? ground : nullptr;
}

Vec3 Controller::platform_velocity() const {
    const JPH::Body* ground = platform();
    return ground ? ground->GetPointVelocity(capsule_.feet()) : Vec3::sZero();
}

} // namespace cinder::physics
