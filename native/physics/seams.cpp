#include "physics/seams.h"

#include "physics/world.h"

#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>

namespace cinder::physics {
namespace {

constexpr float kNearEdge = 0.03f; // a little more than bodies may sink into each other
constexpr float kAcross = 0.01f;   // the widest gap that still counts as a seam
constexpr float kFlush = 0.002f;   // the greatest difference in height that still counts as flush

bool is_inside_scenery(const World& world, const JPH::Body& mover, Vec3 point) {
    JPH::AnyHitCollisionCollector<JPH::CollidePointCollector> found;
    world.queries().CollidePoint(point, found, JPH::SpecifiedBroadPhaseLayerFilter(JPH::BroadPhaseLayer(0)),
                                 InMask(world.scene.running.masks[mover.GetObjectLayer() / 2]),
                                 OtherBodies(BodyID(), false));
    return found.HadHit();
}

} // namespace

bool is_buried_edge(const World& world, const JPH::Body& mover, const JPH::Body& scenery,
                    JPH::SubShapeID part, Vec3 point, Vec3 normal) {
    JPH::SubShapeID rest;
    const JPH::TransformedShape leaf = scenery.GetTransformedShape().GetSubShapeTransformedShape(part, rest);
    if (leaf.mShape->GetSubType() != JPH::EShapeSubType::Box)
        return false;
    const Vec3 half = static_cast<const JPH::BoxShape*>(leaf.mShape.GetPtr())->GetHalfExtent();
    const JPH::Mat44 to_box = leaf.GetInverseCenterOfMassTransform();
    const Vec3 at = to_box * point, centre = to_box * mover.GetCenterOfMassPosition();
    const Vec3 sign = at.GetSign(), inset = half - at.Abs(), push = to_box.Multiply3x3(normal) * sign;

    for (int side = 0; side < 3; ++side) {
        // The mover must be beyond this side, so that the neighbour is there to hold it up.
        if (inset[side] > kNearEdge || push[side] < 0.01f || centre[side] * sign[side] < half[side])
            continue;
        for (int top = 0; top < 3; ++top) {
            if (top == side || inset[top] > kNearEdge || centre[top] * sign[top] < half[top])
                continue;
            const auto is_filled = [&](float above) {
                Vec3 probe =
                    Vec3::sClamp(at, -half + Vec3::sReplicate(kFlush), half - Vec3::sReplicate(kFlush));
                probe.SetComponent(side, sign[side] * (half[side] + kAcross));
                probe.SetComponent(top, sign[top] * (half[top] + above));
                return is_inside_scenery(world, mover, leaf.GetCenterOfMassTransform() * probe);
            };
            if (is_filled(-kFlush) && !is_filled(kFlush))
                return true;
        }
    }
    return false;
}

} // namespace cinder::physics
