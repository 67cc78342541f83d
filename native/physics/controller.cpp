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
    steer(desc, motion, drive, dt);

    const Vec3 underfoot = motion.grounded ? platform_velocity() : Vec3::sZero();
    const Vec3 before = to_jolt(motion.ground_velocity);
    motion.jumped = starts_jump(desc, motion, drive, dt);
    if (motion.jumped) {
        jump(record, underfoot);
    } else if (drive.vertical && (*drive.vertical > 0 || !motion.grounded)) {
        push_off(record, *drive.vertical, underfoot);
    } else if (motion.grounded && !desc.stick_to_lifts &&
               before.GetY() - underfoot.GetY() > rising_gravity(desc) * desc.fall_multiplier * dt) {
        leave_ground(motion, before);
    }

    // Between faces that it does not fit between, Jolt would spend the whole step pushing it to and fro.
    const bool overlapped = may_overlap(capsule_);
    jolt().SetPenetrationRecoverySpeed(overlapped && !free_place(capsule_) ? 0 : 1);
    const Vec3 velocity = to_jolt(motion.velocity);
    if (motion.grounded)
        walk(record, dt);
    else
        fly(record, dt);
    // Jolt has had a step to get it out.
    if (overlapped && may_overlap(capsule_))
        if (const auto place = free_place(capsule_); place && *place != capsule_.feet())
            capsule_.place(*place);
    capsule_.report_touches(velocity);
    drive = {};
}

void Controller::jump(CharacterRecord& record, Vec3 underfoot) {
    const CharacterDesc& desc = *record.desc;
    CharacterMotion& motion = record.motion;
    float climb = 0;
    if (motion.grounded) {
        const Vec3 run = to_jolt(motion.run), planned = along_ground(capsule_, desc, run);
        if (planned.GetY() > 0) {
            // Running uphill against a wall is no climb.
            const Vec3 across = horizontal(planned), travel = to_jolt(motion.velocity) - underfoot;
            const float kept =
                desc.climb_kept * JPH::Clamp(travel.Dot(across) / across.LengthSq(), 0.0f, 1.0f);
            climb = planned.GetY() * kept;
            motion.run = from_jolt(run + (across - run) * kept); // what goes upward no longer goes forward
        }
        leave_ground(motion, underfoot);
    }
    // A late jump gets its full height, however far the fall has got.
    motion.vertical = underfoot.GetY() + takeoff_speed(desc) + climb;
    motion.in_jump = true;
}

void Controller::push_off(CharacterRecord& record, float speed, Vec3 underfoot) {
    CharacterMotion& motion = record.motion;
    if (motion.grounded)
        leave_ground(motion, underfoot);
    const JPH::Body* carrier = drive_carrier();
    motion.vertical = speed + (carrier ? carrier->GetPointVelocity(capsule_.feet()) : underfoot).GetY();
    motion.in_jump = false;
    motion.coyote_left = 0;
}

// There is no gravity here: it would make the character creep down slopes and slip off the edges of steps.
void Controller::walk(CharacterRecord& record, float dt) {
    const CharacterDesc& desc = *record.desc;
    CharacterMotion& motion = record.motion;
    const Vec3 carried = enter_frame_of(platform());

    const Vec3 start = capsule_.feet(), run = to_jolt(motion.run);
    const Vec3 velocity = along_ground(capsule_, desc, run);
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
    const JPH::Body* carrier = drive_carrier();
    float rise = 0;
    if (carrier) {
        const Vec3 own = carrier->GetPointVelocity(capsule_.feet());
        motion.inherited = from_jolt(horizontal(own));
        motion.vertical -= own.GetY();
        rise = fall(*record.desc, motion, drive, dt) + own.GetY();
        motion.vertical += own.GetY();
    } else {
        rise = fall(*record.desc, motion, drive, dt);
    }
    const Vec3 start = capsule_.feet(), inherited = to_jolt(motion.inherited);
    const Vec3 across = to_jolt(motion.run) + inherited;
    const Vec3 velocity = across + Vec3(0, rise, 0);
    const Vec3 carried =
        enter_frame_of(carrier && carrier->IsKinematic() ? carrier : platform_below(velocity, dt));
    capsule_.glide(velocity - carried);
    capsule_.move_with(nullptr, Vec3::sZero());
    const Vec3 travel = (capsule_.feet() - start) / dt + carried;

    // A flat ceiling ends the rise, and a glancing one only slows it.
    if (rise > 0 && travel.GetY() < rise - 0.01f)
        for (const auto& contact : jolt.GetActiveContacts())
            if (const float down = -contact.mContactNormal.GetY(); contact.mHadCollision && down > 0.1f)
                motion.vertical = std::min(motion.vertical, motion.vertical * (1 - down * down));

    const float closing = (jolt.GetGroundVelocity() + carried).GetY() - motion.vertical;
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

void Controller::follow(CharacterRecord& record, std::span<const Mover> fast, float dt) {
    const Mover carrier = std::exchange(carrier_, {});
    const Vec3 start = capsule_.feet();
    const bool carried = carrier.body && (carrier.body->GetPosition() != carrier.before.position ||
                                          carrier.body->GetRotation() != carrier.before.rotation);
    if (carried) {
        capsule_.place(ride(record, carrier));
        // With a gap underfoot, however slight, the next step would not know what carries it.
        if (record.motion.grounded && !jolt().IsSupported())
            if (const auto [drop, landing] = capsule_.clearance(capsule_.feet(), -kForesight); landing)
                capsule_.place(capsule_.feet() - Vec3(0, drop, 0));
    }
    const Vec3 unshoved = capsule_.feet();
    if (make_way(world_, capsule_, start, fast, carrier.body))
        record.motion.velocity =
            from_jolt(to_jolt(record.motion.velocity) + (capsule_.feet() - unshoved) / dt);
}

// Turns the character with its carrier, and returns where that has taken its feet.
Vec3 Controller::ride(CharacterRecord& record, const Mover& carrier) const {
    const Pose& before = carrier.before;
    const Vec3 feet = capsule_.feet(), travel = carrier.body->GetPosition() - before.position;
    if (carrier.body->GetRotation() == before.rotation)
        return feet + travel;
    const Quat turn = (carrier.body->GetRotation() * before.rotation.Conjugated()).Normalized();
    const auto carry = [&](Vec3 point) {
        return before.position + turn * (point - before.position) + travel;
    };
    const Vec3 normal = capsule_.jolt().GetGroundNormal(), tilted = turn * normal;
    const bool tilts = turn.GetX() != 0 || turn.GetZ() != 0;
    float& heading = record.motion.heading;
    if (!tilts || std::min(normal.GetY(), tilted.GetY()) < 0.1f) {
        heading = wrap_angle(heading + turn.GetRotationAngle(Vec3::sAxisY()));
        return carry(feet);
    }

    // The ground tilts and the capsule does not. All that follows is undone when the ground tilts back, or a
    // rocking deck would walk the character off its side. Its gaze keeps to a line on the ground.
    const Vec3 gaze(-JPH::Sin(heading), 0, -JPH::Cos(heading));
    const Vec3 line = turn * (gaze - Vec3(0, gaze.Dot(normal) / normal.GetY(), 0));
    heading = JPH::ATan2(-line.GetX(), -line.GetZ());

    // On a face it keeps to the point below its feet. On an edge, it keeps its distance from the edge.
    const Vec3 up(0, capsule_.radius(), 0), centre = carry(feet + up);
    const auto floor = capsule_.floor_below(centre, capsule_.radius() / tilted.GetY() + 0.002f);
    if (!floor || floor->normal.Dot(tilted) < 0.9999f)
        return centre - up;
    const auto hover = [&](Vec3 ground) { return up * (1 / ground.GetY() - 1); };
    return carry(feet - hover(normal)) + hover(tilted);
}

// Returns the velocity of the platform, if there is one.
Vec3 Controller::enter_frame_of(const JPH::Body* body) {
    if (!body)
        return Vec3::sZero();
    const Vec3 velocity = body->GetPointVelocity(capsule_.feet());
    carrier_ = {body, {body->GetPosition(), body->GetRotation()}};
    capsule_.move_with(body, velocity);
    return velocity;
}

// One that it is about to meet in the air, and that sinks or slopes. Jolt sweeps against a body where it is
// now, so in the world's frame such a platform would be met in the wrong place.
const JPH::Body* Controller::platform_below(Vec3 velocity, float dt) const {
    constexpr float kAbove = 0.05f, kSearched = 3;
    const Vec3 feet = capsule_.feet();
    const auto floor = capsule_.floor_below(feet + Vec3(0, kAbove, 0), kSearched);
    const JPH::Body* body = floor ? world_.find(floor->body) : nullptr;
    if (!body || !body->IsKinematic() || !is_moving(*body))
        return nullptr;
    const Vec3 own = body->GetPointVelocity(feet), normal = floor->normal;
    const float closing = std::max({0.0f, (own - velocity).Dot(normal), -velocity.Dot(normal)});
    const float gap = (feet + Vec3(0, capsule_.radius(), 0) - floor->point).Dot(normal) - capsule_.radius();
    return (own.GetY() < 0 || normal.GetY() < kLevel) && gap < kForesight + closing * dt ? body : nullptr;
}

// Never a dynamic body: that reports its reaction to our own weight, and inheriting it is a launch.
const JPH::Body* Controller::platform() const {
    const JPH::Body* ground = world_.find(capsule_.jolt().GetGroundBodyID());
    return ground && ground->IsKinematic() ? ground : nullptr;
}

const JPH::Body* Controller::drive_carrier() const {
    return drive.carrier && contains(world_, drive.carrier) ? &world_.body(drive.carrier) : nullptr;
}

Vec3 Controller::platform_velocity() const {
    const JPH::Body* ground = platform();
    return ground ? ground->GetPointVelocity(capsule_.feet()) : Vec3::sZero();
}

} // namespace cinder::physics
