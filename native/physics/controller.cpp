#include "physics/locomotion.h"
#include "physics/world.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>

namespace cinder::physics {
namespace {

using GroundState = JPH::CharacterBase::EGroundState;

constexpr float kPadding = 0.02f;    // Jolt keeps the capsule this far from everything
constexpr float kStepSlack = 0.01f;  // a step of exactly step_height must still be climbed
constexpr float kStepSmoothing = 14; // per second: how fast step_offset dies away
constexpr float kShortestStride = 0.002f;

float stance_height(const CharacterDesc& desc, bool crouched) {
    return std::max(crouched ? std::min(desc.crouch_height, desc.height) : desc.height,
                    2 * desc.radius + 0.1f);
}

// With its padding, the character is as wide and as tall as its settings say.
JPH::ShapeRefC capsule(const CharacterDesc& desc, bool crouched) {
    return new JPH::CapsuleShape(stance_height(desc, crouched) / 2 - desc.radius, desc.radius - kPadding);
}

Vec3 capsule_offset(const CharacterDesc& desc, bool crouched) {
    return {0, stance_height(desc, crouched) / 2 - kPadding, 0};
}

void leave_ground(CharacterMotion& motion, Vec3 ground_velocity) {
    motion.grounded = false;
    motion.inherited = from_jolt(horizontal(ground_velocity));
    motion.vertical = ground_velocity.GetY();
}

} // namespace

Controller::Controller(World& world, const CharacterRecord& record, Vec3 position) : world_(world) {
    const CharacterDesc& desc = *record.desc;
    JPH::CharacterVirtualSettings settings;
    settings.mID = JPH::CharacterID(record.id.GetIndex());
    settings.mShape = settings.mInnerBodyShape = capsule(desc, record.motion.crouched);
    settings.mShapeOffset = capsule_offset(desc, record.motion.crouched);
    settings.mInnerBodyIDOverride = record.id;
    settings.mInnerBodyLayer = object_layer(record.layer, true);
    settings.mCharacterPadding = kPadding;
    // Only the lower hemisphere supports.
    settings.mSupportingVolume = JPH::Plane(Vec3::sAxisY(), -desc.radius);
    // Jolt takes an angle under a degree to mean no limit. A slope at exactly the limit is walkable.
    settings.mMaxSlopeAngle = JPH::DegreesToRadians(std::max(desc.max_slope_degrees + 0.05f, 1.0f));
    settings.mMass = desc.mass;
    settings.mMaxStrength = desc.strength;
    settings.mEnhancedInternalEdgeRemoval = true;
    character_ = new JPH::CharacterVirtual(&settings, position, Quat::sIdentity(), &world.system);
    character_->SetListener(this);
}

uint32_t Controller::mask(const CharacterRecord& record) const {
    return world_.scene.running.masks[record.layer];
}

void Controller::settle(CharacterRecord& record) {
    refresh_contacts(record);
    record.motion.grounded = character_->GetGroundState() == GroundState::OnGround;
}

void Controller::move(CharacterRecord& record, float dt) {
    const CharacterDesc& desc = *record.desc;
    CharacterMotion& motion = record.motion;
    motion.landing_speed = 0;
    motion.step_offset /= 1 + kStepSmoothing * dt;
    if (std::abs(motion.step_offset) < 1e-4f)
        motion.step_offset = 0;
    change_stance(record);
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
    lose_speed_to_walls(motion);
}

void Controller::walk(CharacterRecord& record, float dt) {
    const CharacterDesc& desc = *record.desc;
    CharacterMotion& motion = record.motion;
    carrier_ = platform();
    carried_ = platform_velocity();
    if (carrier_)
        carrier_before_ = {carrier_->GetPosition(), carrier_->GetRotation()};

    // No gravity here: it would make the character creep down slopes and slip off the edges of steps.
    Vec3 velocity = to_jolt(motion.run);
    const float speed = velocity.Length();
    const Vec3 normal = character_->GetGroundNormal();
    if (speed > 0 && normal.GetY() < 0.9999f) {
        // Follow a real slope at the same speed and bearing. The edge of a step only looks like one.
        if (const auto floor = floor_below(record); floor && floor->normal.Dot(normal) > 0.99f) {
            velocity.SetY(-velocity.Dot(floor->normal) / floor->normal.GetY());
            velocity *= speed / velocity.Length();
        }
    }

    const Vec3 start = character_->GetPosition();
    const float foothold = character_->GetGroundPosition().GetY();
    const float step = desc.step_height > 0 ? desc.step_height + kStepSlack : 0;
    // Far enough to follow the steepest walkable slope, up to a cliff of 60 degrees, at this speed.
    const float reach = step + kPadding +
                        speed * dt * JPH::Tan(JPH::DegreesToRadians(std::min(desc.max_slope_degrees, 60.0f)));
    const auto retry = [&](float step_up, float step_down) {
        pushes_ = false; // the props have had their push
        character_->SetPosition(start);
        refresh_contacts(record);
        sweep(record, velocity, dt, step_up, step_down);
        pushes_ = true;
    };
    sweep(record, velocity, dt, step, reach);

    // The round bottom can catch the edge of a ledge well above step_height, and climb on from there.
    const float expected_rise = std::max(velocity.GetY() * dt, 0.0f);
    if (character_->GetPosition().GetY() > start.GetY() + expected_rise + 1e-4f &&
        character_->GetGroundPosition().GetY() - foothold > step + expected_rise)
        retry(0, reach);

    bool grounded = has_footing(record);
    if (!grounded && character_->GetPosition().GetY() < start.GetY() - 1e-3f) {
        // Sticking to the floor pulled it down the side of a drop, which it should fall from instead.
        retry(0, 0);
        grounded = has_footing(record);
    }

    const Vec3 moved = character_->GetPosition() - start;
    const Vec3 travel = horizontal(moved) / dt;
    const float climb =
        speed > 0 ? velocity.GetY() * std::min(1.0f, travel.Length() / horizontal(velocity).Length()) : 0;
    motion.velocity = from_jolt(travel + Vec3(0, climb, 0) + carried_);
    motion.ground_velocity = from_jolt(carried_);
    if (!grounded) {
        leave_ground(motion, carried_);
    } else if (speed > 0) {
        const float jolt = moved.GetY() - climb * dt;
        motion.step_offset = JPH::Clamp(motion.step_offset - jolt, -step, step);
    }
}

void Controller::fly(CharacterRecord& record, float dt) {
    CharacterMotion& motion = record.motion;
    const float rise = fall(*record.desc, motion, dt);
    const Vec3 start = character_->GetPosition();
    const Vec3 across = to_jolt(motion.run) + to_jolt(motion.inherited);
    sweep(record, across + Vec3(0, rise, 0), dt, 0, 0);
    const Vec3 travel = (character_->GetPosition() - start) / dt;
    if (rise > 0 && travel.GetY() < rise - 1e-2f)
        for (const auto& contact : character_->GetActiveContacts())
            if (contact.mHadCollision && contact.mContactNormal.GetY() < -0.1f)
                motion.vertical = std::min(motion.vertical, std::max(travel.GetY(), 0.0f) *
                                                                (1 + contact.mContactNormal.GetY()));

    const float closing = character_->GetGroundVelocity().GetY() - motion.vertical;
    motion.ground_velocity = {};
    if (character_->GetGroundState() != GroundState::OnGround || closing < 0) {
        motion.velocity = from_jolt(horizontal(travel) +
                                    Vec3(0, character_->IsSupported() ? travel.GetY() : motion.vertical, 0));
        return;
    }
    const Vec3 underfoot = platform_velocity();
    motion.grounded = true;
    motion.in_jump = false;
    motion.landing_speed = closing;
    motion.run = from_jolt(across - horizontal(underfoot));
    motion.inherited = {};
    motion.vertical = 0;
    motion.velocity = from_jolt(horizontal(travel) + Vec3(0, underfoot.GetY(), 0));
    motion.ground_velocity = from_jolt(underfoot);
}

void Controller::ride(CharacterRecord& record) {
    if (carrier_) {
        const Vec3 position = carrier_->GetPosition();
        const Quat rotation = carrier_->GetRotation();
        Vec3 feet = character_->GetPosition();
        if (rotation != carrier_before_.rotation) {
            const Quat turn = (rotation * carrier_before_.rotation.Conjugated()).Normalized();
            feet = carrier_before_.position + turn * (feet - carrier_before_.position);
            record.motion.heading = wrap_angle(record.motion.heading + turn.GetRotationAngle(Vec3::sAxisY()));
        }
        character_->SetPosition(feet + (position - carrier_before_.position));
        carrier_ = nullptr;
        carried_ = Vec3::sZero();
        // The ground point has moved too, and the next step measures ledges from it.
        if (position != carrier_before_.position || rotation != carrier_before_.rotation)
            refresh_contacts(record);
    }
}

void Controller::sweep(const CharacterRecord& record, Vec3 velocity, float dt, float step_up,
                       float step_down) {
    JPH::CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mWalkStairsStepUp = Vec3(0, step_up, 0);
    settings.mStickToFloorStepDown = Vec3(0, -step_down, 0);
    // Jolt's default of 2 cm would speed up a slow walk, the more so at a high rate.
    settings.mWalkStairsMinStepForward = kShortestStride;
    settings.mWalkStairsStepForwardTest = record.desc->radius / 2;
    const InMask layers(mask(record));
    const OtherBodies solid(BodyID(), false);
    character_->SetLinearVelocity(velocity);
    const Vec3 weight = pushes_ ? world_.system.GetGravity() : Vec3::sZero();
    character_->ExtendedUpdate(dt, weight, settings, {}, layers, solid, {}, world_.scratch);
    // Jolt does not stick while moving up, which would make a ski jump of the top of every ramp.
    if (step_down > 0 && !character_->IsSupported())
        character_->StickToFloor(settings.mStickToFloorStepDown, {}, layers, solid, {}, world_.scratch);
}

void Controller::refresh_contacts(const CharacterRecord& record) {
    character_->RefreshContacts({}, InMask(mask(record)), OtherBodies(BodyID(), false), {}, world_.scratch);
}

void Controller::change_stance(CharacterRecord& record) {
    CharacterMotion& motion = record.motion;
    if (motion.crouch_held == motion.crouched)
        return;
    const JPH::ShapeRefC shape = capsule(*record.desc, motion.crouch_held);
    character_->SetShapeOffset(capsule_offset(*record.desc, motion.crouch_held));
    // Jolt measures this from the padding, not the capsule. Crouching always fits.
    const float overlap = motion.crouch_held ? FLT_MAX : kPadding;
    if (character_->SetShape(shape, overlap, {}, InMask(mask(record)), OtherBodies(BodyID(), false), {},
                             world_.scratch)) {
        character_->SetInnerBodyShape(shape);
        motion.crouched = motion.crouch_held;
    } else {
        character_->SetShapeOffset(capsule_offset(*record.desc, motion.crouched));
    }
}

// Never a dynamic body: that reports its reaction to our own weight, and inheriting it is a launch.
const JPH::Body* Controller::platform() const {
    const JPH::Body* ground = world_.find(character_->GetGroundBodyID());
    return ground && ground->IsKinematic() ? ground : nullptr;
}

Vec3 Controller::platform_velocity() const {
    const JPH::Body* ground = platform();
    return ground ? ground->GetPointVelocity(character_->GetPosition()) : Vec3::sZero();
}

// Speed into a wall is kept only while it is asked for: it is what climbs steps and pushes props. Beyond
// that it would hold the character to the wall, or be let loose where the wall ends.
void Controller::lose_speed_to_walls(CharacterMotion& motion) const {
    Vec3 run = to_jolt(motion.run), inherited = to_jolt(motion.inherited);
    for (const auto& contact : character_->GetActiveContacts()) {
        if (!contact.mHadCollision || !character_->IsSlopeTooSteep(contact.mSurfaceNormal))
            continue;
        const Vec3 away = horizontal(contact.mContactNormal).NormalizedOr(Vec3::sZero());
        const float allowed = std::min(
            {0.0f, to_jolt(motion.wanted).Dot(away), (to_jolt(motion.velocity) - carried_).Dot(away)});
        run += away * std::max(0.0f, allowed - run.Dot(away));
        inherited +=
            away * std::max(0.0f, std::min(0.0f, contact.mLinearVelocity.Dot(away)) - inherited.Dot(away));
    }
    motion.run = from_jolt(run);
    motion.inherited = from_jolt(inherited);
}

// Part way over the edge of a step the contact is steep, but there is a floor just below.
bool Controller::has_footing(const CharacterRecord& record) const {
    const GroundState state = character_->GetGroundState();
    return state == GroundState::OnGround || (state == GroundState::OnSteepGround && floor_below(record));
}

std::optional<Controller::Floor> Controller::floor_below(const CharacterRecord& record) const {
    const CharacterDesc& desc = *record.desc;
    const Vec3 centre = character_->GetPosition() + Vec3(0, desc.radius, 0);
    const float depth = desc.radius + std::max(desc.step_height + kStepSlack, desc.radius);
    const JPH::RRayCast ray(centre, Vec3(0, -depth, 0));
    JPH::RayCastResult hit;
    if (!world_.queries().CastRay(ray, hit, {}, InMask(mask(record)), OtherBodies(record.id, false)))
        return {};
    const Vec3 point = ray.GetPointOnRay(hit.mFraction);
    const Vec3 normal = world_.find(hit.mBodyID)->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point);
    if (character_->IsSlopeTooSteep(normal))
        return {};
    return Floor{point, normal};
}

void Controller::OnAdjustBodyVelocity(const JPH::CharacterVirtual*, const JPH::Body& body, Vec3& linear,
                                      Vec3& angular) {
    if (&body == carrier_)
        linear = angular = Vec3::sZero();
    else
        linear -= carried_;
}

void Controller::OnContactAdded(const JPH::CharacterVirtual*, const BodyID& id, const JPH::SubShapeID&,
                                JPH::RVec3Arg, JPH::Vec3Arg normal, JPH::CharacterContactSettings& settings) {
    settings.mCanReceiveImpulses = pushes_;
    // To Jolt anything that moves is irresistible. Let a prop shove only if it is the heavier, or underfoot.
    const JPH::Body& body = *world_.find(id);
    if (body.IsDynamic() && character_->IsSlopeTooSteep(-normal) &&
        body.GetMotionProperties()->GetInverseMass() * character_->GetMass() > 1 &&
        body.GetLinearVelocity().Dot(normal) < 0)
        settings.mCanPushCharacter = false;
}

void Controller::OnContactPersisted(const JPH::CharacterVirtual* character, const BodyID& id,
                                    const JPH::SubShapeID& part, JPH::RVec3Arg point, JPH::Vec3Arg normal,
                                    JPH::CharacterContactSettings& settings) {
    OnContactAdded(character, id, part, point, normal, settings);
}

} // namespace cinder::physics
