#include "physics/locomotion.h"
#include "physics/seams.h"
#include "physics/world.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace cinder::physics {
namespace {

float stance_height(const CharacterDesc& desc, bool crouched) {
    return std::max(crouched ? std::min(desc.crouch_height, desc.height) : desc.height,
                    2 * desc.radius + 0.01f);
}

JPH::ShapeRefC inner_shape(float height, float radius) {
    return new JPH::CapsuleShape(height / 2 - radius, radius - kPadding);
}

Vec3 shape_offset(float height) { return {0, height / 2 - kPadding, 0}; }

const OtherBodies kSolid(BodyID(), false);

// The nearest hit on the leading end of a capsule that moves up or down. A wall that is only brushed along is
// not one. The normal is taken from the capsule, since on a mesh Jolt's may be that of a triangle's back.
class NearestFacing final : public JPH::CastShapeCollector {
public:
    NearestFacing(float leading_centre, float distance)
        : leading_centre_(leading_centre), distance_(distance) {}
    void AddHit(const JPH::ShapeCastResult& hit) override {
        const Vec3 centre(0, leading_centre_ + hit.mFraction * distance_, 0);
        const Vec3 normal = (centre - hit.mContactPointOn2).NormalizedOr(Vec3::sZero());
        // Ties go by ID, since the broad phase's order is not the same on every run.
        const std::tuple rank(hit.mFraction, hit.mBodyID2, hit.mSubShapeID2.GetValue());
        if (normal.GetY() * std::copysign(1.0f, distance_) > -0.02f || (surface && rank >= best))
            return;
        best = rank;
        surface = Surface{hit.mContactPointOn2, normal};
        // With a margin, so that a tie is still reported.
        UpdateEarlyOutFraction(std::min(GetEarlyOutFraction(), hit.mFraction + 0.01f));
    }

    std::tuple<float, BodyID, uint32_t> best{1, {}, 0};
    std::optional<Surface> surface;

private:
    float leading_centre_, distance_;
};

} // namespace

Capsule::Capsule(World& world, const CharacterRecord& record, Vec3 feet)
    : world_(world), layer_(record.layer), radius_(record.desc->radius), strength_(record.desc->strength),
      height_(stance_height(*record.desc, record.motion.crouched)) {
    const CharacterDesc& desc = *record.desc;
    JPH::CharacterVirtualSettings settings;
    settings.mID = JPH::CharacterID(record.id.GetIndex());
    settings.mShape = settings.mInnerBodyShape = inner_shape(height_, radius_);
    settings.mShapeOffset = shape_offset(height_);
    settings.mInnerBodyIDOverride = record.id;
    settings.mInnerBodyLayer = object_layer(layer_, true);
    world.moving_layers |= 1u << layer_;
    settings.mCharacterPadding = kPadding;
    settings.mPredictiveContactDistance = kForesight;
    // Only the lower hemisphere supports.
    settings.mSupportingVolume = JPH::Plane(Vec3::sAxisY(), -radius_);
    // Jolt takes an angle under a degree to mean no limit. A slope at exactly the limit is walkable.
    settings.mMaxSlopeAngle = JPH::DegreesToRadians(std::max(desc.max_slope_degrees + 0.2f, 1.0f));
    settings.mMass = desc.mass;
    settings.mEnhancedInternalEdgeRemoval = true;
    jolt_ = new JPH::CharacterVirtual(&settings, feet, Quat::sIdentity(), &world.system);
    jolt_->SetListener(this);
}

uint32_t Capsule::mask() const { return world_.scene.running.masks[layer_]; }

const JPH::BroadPhaseLayerFilter& Capsule::trees() const { return trees_for(world_, mask()); }

void Capsule::begin_step(float dt) {
    dt_ = dt;
    pushed_.clear();
    jolt_->SetMaxStrength(dt > 0 ? strength_ : 0);
}

void Capsule::move_with(const JPH::Body* carrier, Vec3 velocity) {
    carrier_ = carrier;
    carried_ = velocity;
}

void Capsule::sweep(Vec3 velocity) { slide(jolt_->CancelVelocityTowardsSteepSlopes(velocity), kSolid); }

void Capsule::sweep_from(Vec3 feet, Vec3 velocity) {
    jolt_->SetPosition(feet);
    slide(velocity, kSolid);
}

void Capsule::slide(Vec3 velocity, const JPH::BodyFilter& bodies) {
    jolt_->SetLinearVelocity(velocity);
    jolt_->Update(dt_, Vec3::sZero(), trees(), InMask(mask()), bodies, {}, world_.scratch);
}

void Capsule::glide(Vec3 velocity) {
    gliding_ = true;
    sweep(velocity);
    gliding_ = false;
}

void Capsule::shove(Vec3 distance, const JPH::Body& mover) {
    constexpr int kMostTries = 6; // a slope turns part of each aside
    const Vec3 way = distance.Normalized(), goal = feet() + distance;
    shoved_ = true;
    for (int tries = 0; tries < kMostTries && (goal - feet()).Dot(way) > 0.001f; ++tries)
        slide(way * (goal - feet()).Dot(way) / dt_, OtherBodies(mover.GetID(), false));
    shoved_ = false;
    place(feet());
}

void Capsule::report_touches(Vec3 velocity) const {
    for (const Prop& prop : pushed_) {
        // Only the prop's share of the closing speed counts, so that to push one is not to be struck by it.
        const float speed =
            std::max(0.0f, std::min(0.0f, velocity.Dot(prop.normal)) - prop.point_velocity.Dot(prop.normal));
        world_.contacts.add_touch(jolt_->GetInnerBodyID(), *prop.body, prop.part, prop.point, prop.normal,
                                  speed, speed / prop.body->GetMotionProperties()->GetInverseMass());
    }
    for (const auto& contact : jolt_->GetActiveContacts())
        if (contact.mMotionTypeB == JPH::EMotionType::Dynamic)
            world_.contacts.keep_touch(jolt_->GetInnerBodyID(), contact.mBodyB);
}

// Jolt would do this, but not in a step that began with a gap underfoot, as on anything that is giving way.
void Capsule::press_on_ground() {
    constexpr float kMostMassRatio = 20; // past this the solver cannot hold the lighter body still
    const JPH::Body* ground = world_.find(jolt_->GetGroundBodyID());
    if (!ground || !ground->IsDynamic())
        return;
    const float mass =
        std::min(jolt_->GetMass(), kMostMassRatio / ground->GetMotionProperties()->GetInverseMass());
    world_.bodies().AddForce(ground->GetID(), world_.system.GetGravity() * mass, jolt_->GetGroundPosition());
}

void Capsule::place(Vec3 feet) {
    jolt_->SetPosition(feet);
    jolt_->RefreshContacts(trees(), InMask(mask()), kSolid, {}, world_.scratch);
}

bool Capsule::set_crouched(const CharacterDesc& desc, bool crouched) {
    const float height = stance_height(desc, crouched);
    if (height > height_ && clearance(feet(), height - height_ - 0.001f).second)
        return false;
    height_ = height;
    const JPH::ShapeRefC shape = inner_shape(height_, radius_);
    jolt_->SetShapeOffset(shape_offset(height_));
    jolt_->SetShape(shape, FLT_MAX, {}, {}, {}, {}, world_.scratch);
    jolt_->SetInnerBodyShape(shape);
    return true;
}

std::pair<float, std::optional<Surface>> Capsule::clearance(Vec3 feet, float distance) const {
    JPH::CapsuleShape padded(height_ / 2 - radius_, radius_);
    padded.SetEmbedded();
    const JPH::RShapeCast cast(&padded, Vec3::sOne(),
                               JPH::Mat44::sTranslation(feet + Vec3(0, height_ / 2, 0)),
                               Vec3(0, distance, 0));
    JPH::ShapeCastSettings settings;
    settings.mBackFaceModeTriangles = JPH::EBackFaceMode::CollideWithBackFaces;
    settings.mUseShrunkenShapeAndConvexRadius = settings.mReturnDeepestPoint = true;
    settings.mCollisionTolerance = 1e-5f;
    NearestFacing nearest(distance > 0 ? height_ - radius_ : radius_, distance);
    world_.queries().CastShape(cast, settings, feet, nearest, trees(), InMask(mask()),
                               OtherBodies(jolt_->GetInnerBodyID(), false));
    if (nearest.surface)
        nearest.surface->point += feet;
    return {std::get<0>(nearest.best) * std::abs(distance), nearest.surface};
}

std::vector<JPH::Plane> Capsule::planes_around(Vec3 feet) const {
    JPH::AllHitCollisionCollector<JPH::CollideShapeCollector> found;
    jolt_->CheckCollision(feet, Quat::sIdentity(), Vec3::sZero(), kForesight, jolt_->GetShape(), feet, found,
                          trees(), InMask(mask()), OtherBodies(BodyID(), false, false), {});
    // The broad phase's order is not the same on every run.
    std::ranges::sort(found.mHits, {}, [](const JPH::CollideShapeResult& hit) {
        return std::pair(hit.mBodyID2, hit.mSubShapeID2.GetValue());
    });
    std::vector<JPH::Plane> planes;
    for (const JPH::CollideShapeResult& hit : found.mHits)
        if (kind_of(world_.thing_at(hit.mBodyID2)) == kBody)
            planes.emplace_back(-hit.mPenetrationAxis.NormalizedOr(Vec3::sZero()),
                                -hit.mPenetrationDepth - kPadding);
    return planes;
}

std::optional<Surface> Capsule::floor_below(Vec3 from, float depth) const {
    // A ray that grazes an edge may be given the normal of the side, or slip between two triangles. A second
    // one, just beside it, will not.
    for (int attempt = 0; attempt < 2; ++attempt) {
        const JPH::RRayCast ray(from, Vec3(0, -depth, 0));
        JPH::RayCastResult hit;
        if (!world_.queries().CastRay(ray, hit, trees(), InMask(mask()),
                                      OtherBodies(jolt_->GetInnerBodyID(), false))) {
            from += Vec3(3e-4f, 0, 1e-4f);
            continue;
        }
        if (hit.mFraction <= 0)
            break;
        const Vec3 point = ray.GetPointOnRay(hit.mFraction);
        Vec3 normal = world_.find(hit.mBodyID)->GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point);
        if (normal.GetY() < -0.01f) // the back of a triangle
            normal = -normal;
        if (is_walkable(normal))
            return Surface{point, normal, hit.mBodyID};
        from -= normal * 0.002f;
    }
    return {};
}

void Capsule::OnAdjustBodyVelocity(const JPH::CharacterVirtual*, const JPH::Body& body, Vec3& linear,
                                   Vec3& angular) {
    if (&body == carrier_ || shoved_)
        linear = angular = Vec3::sZero();
    else
        linear -= carried_;
}

bool Capsule::OnContactValidate(const JPH::CharacterVirtual*, const BodyID& id, const JPH::SubShapeID& part) {
    const JPH::Body& body = *world_.find(id);
    return !body.IsStatic() ||
           !is_buried_edge(world_, mask(), feet() + Vec3(0, radius_, 0), height_ - 2 * radius_, body, part);
}

void Capsule::OnContactAdded(const JPH::CharacterVirtual*, const BodyID& id, const JPH::SubShapeID& part,
                             JPH::RVec3Arg point, JPH::Vec3Arg normal,
                             JPH::CharacterContactSettings& settings) {
    const JPH::Body& body = *world_.find(id);
    if (!body.IsDynamic())
        return;
    if (std::ranges::none_of(pushed_, [&](const Prop& prop) { return prop.body == &body; }))
        pushed_.push_back(
            {&body, part, point, normal, body.GetLinearVelocity(), body.GetPointVelocity(point)});
    // To Jolt anything that moves is irresistible. Let a prop shove only if it is the heavier, or underfoot.
    const bool lighter = body.GetMotionProperties()->GetInverseMass() * jolt_->GetMass() > 1;
    if (lighter && !is_walkable(-normal) && body.GetLinearVelocity().Dot(normal) < 0)
        settings.mCanPushCharacter = false;
}

void Capsule::OnContactPersisted(const JPH::CharacterVirtual* character, const BodyID& id,
                                 const JPH::SubShapeID& part, JPH::RVec3Arg point, JPH::Vec3Arg normal,
                                 JPH::CharacterContactSettings& settings) {
    OnContactAdded(character, id, part, point, normal, settings);
}

void Capsule::OnContactSolve(const JPH::CharacterVirtual*, const BodyID&, const JPH::SubShapeID&,
                             JPH::RVec3Arg, JPH::Vec3Arg normal, JPH::Vec3Arg ground_velocity,
                             const JPH::PhysicsMaterial*, JPH::Vec3Arg velocity, Vec3& solved) {
    if (gliding_ && normal.GetY() < kLevel && is_walkable(normal) &&
        velocity.GetY() < ground_velocity.GetY()) {
        const Vec3 across = horizontal(velocity - ground_velocity);
        solved = ground_velocity + across - normal * std::min(0.0f, across.Dot(normal));
    }

    // Jolt gives each contact the whole strength, and again in each round of its solver. Make it a budget.
    float spent = 0;
    for (const Prop& prop : pushed_)
        spent += horizontal(prop.body->GetLinearVelocity() - prop.velocity).Length() /
                 prop.body->GetMotionProperties()->GetInverseMass();
    jolt_->SetMaxStrength(dt_ > 0 ? std::max(0.0f, strength_ - spent / dt_) : 0);
}

} // namespace cinder::physics
