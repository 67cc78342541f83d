#include "physics/crossings.h"

#include "physics/world.h"

#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

namespace cinder::physics {
namespace {

// The pairs of which Jolt itself would report an overlap.
class SensedWith final : public JPH::BodyFilter {
public:
    explicit SensedWith(const JPH::Body& mover) : mover_(mover) {}
    bool ShouldCollideLocked(const JPH::Body& body) const override {
        return &body != &mover_ &&
               (body.IsSensor() || (mover_.IsSensor() && (mover_.IsDynamic() || !body.IsStatic())));
    }

private:
    const JPH::Body& mover_;
};

bool overlap(const JPH::Body& a, const JPH::Body& b) {
    JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> found;
    b.GetTransformedShape().CollideShape(a.GetShape(), Vec3::sOne(), a.GetCenterOfMassTransform(), {},
                                         a.GetCenterOfMassPosition(), found);
    return found.HadHit();
}

} // namespace

Crossings::Crossings(World& world) : world_(world) {
    if (world.sensors == 0)
        return;
    const auto note = [&](BodyID id) {
        starts_.emplace_back(world.find(id), world.find(id)->GetCenterOfMassPosition());
    };
    world.scene.characters.for_each([&](Handle, const CharacterRecord& record) { note(record.id); });
    world.scene.bodies.for_each([&](Handle, const BodyRecord& record) {
        if (record.desc->motion != Motion::Static && is_solid(*record.desc->shape.data))
            note(record.id);
    });
}

std::set<BodyPair, ByIndex> Crossings::find() const {
    constexpr float kGraze = 0.001f; // a touch this near the end of the path is left to the next step
    std::set<BodyPair, ByIndex> pairs;
    for (const auto& [mover, start] : starts_) {
        const Vec3 travel = mover->GetCenterOfMassPosition() - start;
        const float distance = travel.Length();
        if (distance < mover->GetShape()->GetInnerRadius())
            continue;
        const JPH::RShapeCast cast(mover->GetShape(), Vec3::sOne(),
                                   JPH::Mat44::sRotationTranslation(mover->GetRotation(), start), travel);
        JPH::AllHitCollisionCollector<JPH::CastShapeCollector> met;
        world_.queries().CastShape(cast, {}, start, met, {}, InMask(world_.mask_of(*mover)),
                                   SensedWith(*mover));
        for (const JPH::ShapeCastResult& hit : met.mHits)
            if ((1 - hit.mFraction) * distance > kGraze && !overlap(*mover, *world_.find(hit.mBodyID2)))
                pairs.insert(ordered(mover->GetID(), hit.mBodyID2));
    }
    return pairs;
}

} // namespace cinder::physics
