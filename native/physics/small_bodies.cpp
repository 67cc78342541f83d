#include "physics/small_bodies.h"

#include "physics/world.h"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>

namespace cinder::physics {
namespace {

constexpr float kSmall = 0.1f;         // half the thickness of the thinnest body that Jolt's tolerances suit
constexpr float kSmallIfHeld = 0.025f; // a door or a limb is thin, but joints hold it up
constexpr float kSunkShare = 0.1f;     // of a small body's half thickness
constexpr float kFastest = 55;         // m/s, about the fastest that anything falls; bullets ask for `ccd`

struct Entry {
    float fraction;
    BodyID id;
    Vec3 point, normal;
};

// The first surface that a body's centre went through, by more than Jolt would push it back from.
std::optional<Entry> find_entry(const World& world, const JPH::Body& body, Vec3 start, bool small, float dt) {
    const Vec3 end = body.GetCenterOfMassPosition();
    const JPH::AABox swept = JPH::AABox::sFromTwoPoints(start, end);
    JPH::AllHitCollisionCollector<JPH::CollideShapeBodyCollector> near;
    world.system.GetBroadPhaseQuery().CollideAABox(swept, near, {}, InMask(world.mask_of(body)));
    JPH::RayCastSettings settings;
    settings.mTreatConvexAsSolid = false;
    std::optional<Entry> first;
    for (const BodyID id : near.mHits) {
        const JPH::Body& other = *world.find(id);
        // The broad phase's boxes may be looser after a restore, so the true one decides.
        if (id == body.GetID() || !other.GetWorldSpaceBounds().Overlaps(swept) || other.IsSensor() ||
            (other.IsDynamic() && !small) ||
            world.uncolliding.contains(std::minmax(world.thing_of(body), world.thing_of(other))))
            continue;
        const Vec3 from = start + other.GetPointVelocity(end) * dt;
        const JPH::RRayCast path(from, end - from);
        JPH::ClosestHitCollisionCollector<JPH::CastRayCollector> found;
        other.GetTransformedShape().CastRay(path, settings, found);
        const float fraction = found.mHit.mFraction;
        if (!found.HadHit() || (first && std::tie(first->fraction, first->id) < std::tie(fraction, id)))
            continue;
        const Vec3 point = path.GetPointOnRay(fraction);
        const Vec3 normal = other.GetWorldSpaceSurfaceNormal(found.mHit.mSubShapeID2, point);
        const float depth = (point - end).Dot(normal); // negative through the back of a triangle
        if (small || std::abs(depth) > other.GetShape()->GetInnerRadius())
            first = {fraction, id, point, depth < 0 ? -normal : normal};
    }
    return first;
}

} // namespace

void keep_small_inertia(JPH::Body& body, JPH::MassProperties properties) {
    if (properties.mInertia.GetDiagonal3().Length() > 2e-6f)
        return;
    const float mass = properties.mMass;
    properties.ScaleToMass(mass / properties.mInertia.GetDiagonal3().Length());
    body.GetMotionProperties()->SetMassProperties(JPH::EAllowedDOFs::All, properties);
    body.GetMotionProperties()->ScaleToMass(mass);
}

SinkGuard::SinkGuard(World& world) : world_(world) {
    JPH::PhysicsSettings settings;
    starts_.reserve(world.awake_bodies().size());
    for (const BodyID id : world.awake_bodies()) {
        const JPH::Body& body = *world.find(id);
        if (!body.IsDynamic() || body.IsSensor())
            continue;
        const float half = body.GetShape()->GetInnerRadius();
        const bool small = half < kSmall && (half < kSmallIfHeld || !has_joints(world, world.thing_of(body)));
        // Jolt has one depth to which bodies may sink, so the smallest that is awake decides it for all.
        if (small)
            settings.mPenetrationSlop = std::min(settings.mPenetrationSlop, half * kSunkShare);
        starts_.push_back({&body, body.GetCenterOfMassPosition(), half, small});
    }
    world.system.SetPhysicsSettings(settings);
}

// It keeps its velocity, so the next step sees an ordinary impact, with its bounce and its event.
void SinkGuard::pull_back(float dt) const {
    std::vector<std::pair<const JPH::Body*, Vec3>> moves; // made last, so that the order does not matter
    for (const auto& [body, start, half, small] : starts_) {
        const Vec3 travel = body->GetCenterOfMassPosition() - start;
        if (travel.IsNearZero(JPH::Square(small ? half / 4 : half)) || travel.Length() > kFastest * dt)
            continue;
        if (const auto entry = find_entry(world_, *body, start, small, dt))
            moves.emplace_back(body, entry->point + entry->normal * half - body->GetCenterOfMassPosition());
    }
    for (const auto& [body, move] : moves)
        world_.bodies().SetPosition(body->GetID(), body->GetPosition() + move, JPH::EActivation::Activate);
}

} // namespace cinder::physics
